package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/hashtable"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// rowSet is the distinct rows that it has been shown, in order. Each has some
// bytes of state before it, zeroed at first.
type rowSet struct {
	run       *batch.Run
	mem, rows *ctx.Context
	table     hashtable.Table
	tuples    ctx.Vec[tuplestore.Tuple]
	stateSize int
	claim     batch.Claim
	bytes     int64 // when it last made its claim
	// integers is for a user who needs no tuples. It has the first rows, as far as it can.
	integers integerSet
	// borrows is set while the payloads of new rows will outlast the set, which then need not copy them.
	borrows bool
	// full is set once it has passed its share of memory. It then takes no new rows.
	full bool
}

func (b *builder) rowSet(name string, stateSize int) rowSet {
	sizes := b.Run.Spill.Sizes()
	mem := b.Mem().NewChild(name, ctx.AllocSet, sizes)
	return rowSet{run: b.Run, mem: mem, rows: mem.NewChild("tuples", ctx.Bump, sizes), stateSize: stateSize}
}

func (s *rowSet) clear() {
	s.mem.ResetOnly()
	s.rows.ResetOnly()
	s.table, s.tuples, s.full = hashtable.Table{}, ctx.Vec[tuplestore.Tuple]{}, false
	s.integers, s.bytes = integerSet{}, 0
	s.run.GiveUp(&s.claim)
}

// add returns the set's copy of a row, or 0 if it has no room, and whether it is new.
func (s *rowSet) add(keys []batch.Vector, row int) (tuple tuplestore.Tuple, added bool) {
	return s.addHashed(keys, row, batch.HashRow(keys, row))
}

// findAll gives the hash of each of n rows, and the set's copy of it, or 0 where a quick look finds none.
func (s *rowSet) findAll(scratch *batch.Scratch, keys []batch.Vector, n int) (hashes []uint32, found []tuplestore.Tuple) {
	hashes, found = batch.HashRows(scratch, keys, n), ctx.Make[tuplestore.Tuple](scratch.Context, n)
	s.table.Prefetch(hashes)
	tuples := s.tuples.Items()
	for row, hash := range hashes {
		found[row] = 0
		if item, _ := s.table.Next(hash, s.table.Start(hash)); item >= 0 {
			found[row] = tuples[item]
		}
	}
	for i, column := range keys {
		column = column[:len(found)]
		for row, tuple := range found {
			if tuple == 0 {
				continue
			}
			key, known := &column[row], ctx.At[datum.Value](ctx.Ptr(tuple.Skip(i)))
			if *key != *known && (key.Kind() != datum.KindString || known.Kind() != datum.KindString || key.Str() != known.Str()) {
				found[row] = 0
			}
		}
	}
	return hashes, found
}

// findStates gives the states of rows whose one key is an integer or an entity that the set has, in one pass.
// It returns the first row from which it could not.
func (s *rowSet) findStates(keys batch.Vector, row int, states []ctx.Ptr) int {
	tuples, stateSize := s.tuples.Items(), ctx.Ptr(s.stateSize)
	keys = keys[:len(states)]
	for ; row < len(keys); row++ {
		key := keys[row]
		hash := datum.HashInt(key.Int())
		item, _ := s.table.Next(hash, s.table.Start(hash))
		if item < 0 || key.Kind().HasPayload() || *ctx.At[datum.Value](ctx.Ptr(tuples[item])) != key {
			break
		}
		states[row] = ctx.Ptr(tuples[item]) - stateSize
	}
	return row
}

func (s *rowSet) addHashed(keys []batch.Vector, row int, hash uint32) (tuple tuplestore.Tuple, added bool) {
items:
	for item, at := s.table.Next(hash, s.table.Start(hash)); item >= 0; item, at = s.table.Next(hash, at) {
		tuple = s.tuples.Items()[item]
		for i, known := range tuple.Values(len(keys)) {
			if key := keys[i][row]; key != known && !datum.Same(key, known) {
				continue items
			}
		}
		return tuple, false
	}
	if s.full {
		return 0, false
	}
	size := len(keys) * datum.ValueSize
	if !s.borrows {
		size = tuplestore.PackedSize(keys, row)
	}
	room := s.rows.Alloc(s.stateSize + size)
	for at := room; at < room+ctx.Ptr(s.stateSize); at += 8 { // clear would be a call to the host
		*ctx.At[uint64](at) = 0
	}
	tuple = tuplestore.Tuple(room + ctx.Ptr(s.stateSize))
	if s.borrows {
		for i, values := 0, tuple.Values(len(keys)); i < len(values); i++ {
			values[i] = keys[i][row]
		}
	} else {
		tuplestore.PackAt(ctx.Ptr(tuple), keys, row)
	}
	s.table.Insert(s.mem, hash, s.tuples.Len())
	s.tuples.Append(s.mem, tuple)
	// It stops short of a doubling of its arrays that would take it past its share.
	const arrayBytes, checkEvery = 24, 32
	if bytes := s.mem.TreeBytes(); bytes != s.bytes || s.tuples.Len()%checkEvery == 0 {
		s.bytes, s.full = bytes, s.run.MustSpill(&s.claim, bytes+int64(arrayBytes*s.tuples.Len()))
	}
	return tuple, true
}

// addIntegers adds a whole batch to integers, and appends the new rows to fresh. It reports false if it has closed them instead.
func (s *rowSet) addIntegers(scratch *batch.Scratch, groups, values batch.Vector, fresh batch.Rows) (batch.Rows, bool) {
	mark := scratch.Mark()
	defer scratch.Release(mark)
	cells, growth := cellsOf(scratch, groups, values), s.integers.growthFor(len(values))
	if cells == nil || growth > 0 && s.run.MustSpill(&s.claim, s.mem.TreeBytes()+growth) {
		s.integers.isClosed = true
		return nil, false
	}
	return s.integers.addAll(s.mem, cells, fresh), true
}

func (s *rowSet) state(tuple tuplestore.Tuple) ctx.Ptr { return ctx.Ptr(tuple) - ctx.Ptr(s.stateSize) }

func (s *rowSet) usage() tuplestore.Usage { return tuplestore.Usage{Bytes: s.mem.TreePeak()} }
