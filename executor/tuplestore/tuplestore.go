// Package tuplestore buffers rows: a Store in the order given, a Sorter in the
// order of their keys, and an Index by hash. Each has a context of its own, and spills
// when that passes its share of memory. Partitions are for rows that are already known not to fit.
package tuplestore

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Source gives buffered rows one at a time.
type Source interface {
	// Next returns the next tuple, or 0 at the end. Unless lasts is true, it is valid
	// only until the next call.
	Next() (tuple Tuple, lasts bool)
}

// Usage is the most that a buffer has held.
type Usage struct {
	OnDisk bool
	Bytes  int64
}

func (u *Usage) note(bytes int64) { u.Bytes = max(u.Bytes, bytes) }

// Plus is the usage of two buffers together.
func (u Usage) Plus(other Usage) Usage { return Usage{u.OnDisk || other.OnDisk, u.Bytes + other.Bytes} }

// Store keeps rows in order. Past work_mem it moves them all to a tape, and stays
// there until it is cleared.
type Store struct {
	Usage
	run       *batch.Run
	mem, rows *ctx.Context
	width     int
	trims     bool
	readers   []*Reader
	cursors   []*Cursor
	count     int // of the rows since it was cleared

	tuples  ctx.Vec[Tuple]
	dropped int   // rows that have left the front of tuples
	freed   int   // rows at the front of tuples that Trim has freed
	held    int64 // as PostgreSQL counts it: the tuples' chunks, with their headers
	claim   batch.Claim
	spilled bool
	tape    spill.Tape
	writer  rowWriter
	// positions is the tape's directory, for cursors. It starts at the row firstOnTape.
	positions   *spill.Array
	firstOnTape int
}

// New makes an empty store for rows of a width. One that trims cannot rewind.
func New(run *batch.Run, parent *ctx.Context, name string, width int, trims bool) *Store {
	kind := run.TuplestoreKind
	if !run.FixedTuplestoreKind {
		kind = ctx.Bump
		if trims {
			kind = ctx.Generation
		}
	}
	s := &Store{run: run, width: width, trims: trims, mem: parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)}
	s.rows, s.tape = s.mem.NewChild("tuples", kind, run.Spill.Sizes()), run.Spill.NewTape(s.mem)
	return s
}

// Append copies in the first n rows of columns.
func (s *Store) Append(columns []batch.Vector, n int) {
	for row := range n {
		if s.spilled {
			s.appendToTape(columns, row)
			continue
		}
		size := PackedSize(columns, row)
		tuple := PackAt(s.rows.Alloc(size), columns, row)
		s.held += s.cost(tuple, size)
		s.tuples.Append(s.mem, tuple)
		s.count++
		bytes := s.held + int64(s.tuples.Cap()*ctx.SizeOf[Tuple]())
		s.note(bytes)
		if s.run.MustSpill(&s.claim, bytes) {
			s.moveToTape()
		}
	}
}

func (s *Store) appendToTape(columns []batch.Vector, row int) {
	s.notePosition(s.count)
	s.writer.write(s.mem, &s.tape, columns, row)
	s.count++
	s.note(s.tape.Size())
	s.run.Spend(1)
}

// Len counts the rows, with those that have been trimmed.
func (s *Store) Len() int { return s.count }

func (s *Store) cost(tuple Tuple, size int) int64 {
	if s.rows.Kind() != ctx.Bump {
		size = s.rows.ChunkSize(ctx.Ptr(tuple))
	}
	return int64(size + ctx.ChunkOverhead(s.rows.Kind()))
}

func (s *Store) moveToTape() {
	s.firstOnTape = s.dropped + s.freed
	for i, tuple := range s.tuples.Items()[s.freed:] {
		for _, r := range s.readers {
			if r.row == s.firstOnTape+i {
				r.position = s.tape.Size()
			}
		}
		s.notePosition(s.firstOnTape + i)
		writeTuple(&s.tape, tuple, s.width)
		s.run.Spend(1)
	}
	s.spilled, s.OnDisk = true, true
	s.note(s.tape.Size())
	s.forgetTuples()
}

func (s *Store) forgetTuples() {
	s.rows.Reset()
	s.tuples.Free(s.mem)
	s.dropped, s.freed, s.held = 0, 0, 0
	s.run.GiveUp(&s.claim)
}

// Trim frees the rows that every reader has passed.
func (s *Store) Trim() {
	passed := s.count
	for _, r := range s.readers {
		passed = min(passed, r.row)
	}
	s.TrimBefore(passed)
}

// TrimBefore frees the rows before one. It does nothing to a store that may rewind, has spilled, or cannot free single rows.
func (s *Store) TrimBefore(row int) {
	if !s.trims || s.spilled || s.rows.Kind() == ctx.Bump {
		return
	}
	tuples := s.tuples.Items()
	for ; s.freed < row-s.dropped; s.freed++ {
		tuple := tuples[s.freed]
		s.held -= s.cost(tuple, s.width*datum.ValueSize)
		s.rows.Free(ctx.Ptr(tuple))
	}
	if s.freed > len(tuples)/2 {
		s.tuples.Truncate(copy(tuples, tuples[s.freed:]))
		s.dropped, s.freed = s.dropped+s.freed, 0
	}
}

// Clear drops every row, and puts the readers back at the start.
func (s *Store) Clear() {
	s.forgetTuples()
	for _, r := range s.readers {
		r.onTape.close()
		r.row, r.position = 0, 0
	}
	if s.spilled {
		for _, c := range s.cursors {
			c.close()
		}
		s.positions.Clear()
		s.writer.room.Free(s.mem)
	}
	s.tape.Clear()
	s.spilled, s.count = false, 0
}

// Delete gives back the store's context. It needs no memory, so its spilled pages stay taken.
func (s *Store) Delete() {
	s.run.GiveUp(&s.claim)
	s.mem.Delete()
}

// Reader is one read pointer. It sees rows that are appended later.
type Reader struct {
	store    *Store
	row      int   // until the store spills
	position int64 // after
	onTape   tapeReader
}

// NewReader adds a read pointer at the start. Nothing may have been trimmed.
func (s *Store) NewReader() *Reader {
	r := &Reader{store: s}
	s.readers = append(s.readers, r)
	return r
}

// Rewind goes back to the start of a store that does not trim.
func (r *Reader) Rewind() { r.row, r.position = 0, 0 }

// Next implements Source. A tuple that lasts is good until the next Append, Trim or Clear.
func (r *Reader) Next() (tuple Tuple, lasts bool) {
	s := r.store
	switch {
	case !s.spilled && r.row-s.dropped < s.tuples.Len():
		r.row++
		return s.tuples.Items()[r.row-1-s.dropped], true
	case r.position == s.tape.Size():
		return 0, false
	case r.onTape.mem == nil:
		r.onTape = tapeReader{Reader: s.tape.NewReader(s.run.Spill.PageSize()), mem: s.mem, width: s.width}
	}
	r.onTape.MoveTo(r.position)
	tuple = r.onTape.next()
	r.position = r.onTape.Position()
	return tuple, false
}
