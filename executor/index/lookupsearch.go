package index

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/lsm"
	"github.com/ebbgraph/ebb/executor/store"
)

// Search goes through the entities whose keys equal one row's values.
type Search struct {
	table     *Lookup
	index     *store.Index // or nil
	values    []batch.Vector
	row       int
	hash      uint32
	first, at datum.Ref
	more      bool
	// from is the next place in the spilled runs, which come first, or lsm.NoEntry.
	from  lsm.Entry
	Found datum.Ref
}

// Search starts a search, for which the Lookup must have caught up.
func (t *Lookup) Search(values []batch.Vector, row int) Search {
	s := Search{table: t, index: t.index, values: values, row: row}
	if s.index != nil {
		if !slices.ContainsFunc(s.probe(), datum.Value.IsNull) {
			s.at, s.more = s.index.Seek(t.probe, store.Forward), true
		}
		return s
	}
	s.hash = batch.HashRow(values, row)
	s.from = lsm.NoEntry
	if t.spilled != nil {
		s.from = entryOf(s.hash, 0)
	}
	bucket := *t.bucket(s.hash)
	s.first, s.at, s.more = datum.Ref(bucket-1), datum.Ref(bucket-1), bucket != 0
	return s
}

// probe fills a buffer that other searches of the table share.
func (s *Search) probe() []datum.Value {
	for i := range s.table.probe {
		s.table.probe[i] = s.values[i][s.row]
	}
	return s.table.probe
}

func (s *Search) nextInIndex() bool {
	for s.more && s.at != store.NoRef && s.index.CompareTo(s.at, s.probe()) == 0 {
		s.Found, s.at = s.at, s.index.Step(s.at, store.Forward)
		s.more = s.at != store.NoRef && s.index.Prefix(s.at) == s.index.Prefix(s.Found) // which spares reading its keys
		s.table.spend(2)
		s.table.selector.Refresh()
		if s.table.selector.Picks(s.Found) && s.table.matches(s.Found, s.values, s.row) {
			return true
		}
		s.table.avoided++
	}
	return false
}

// Next moves on to the next entity, and reports whether there is one.
func (s *Search) Next() bool {
	if s.index != nil {
		return s.nextInIndex()
	}
	if s.from != lsm.NoEntry {
		if s.nextSpilled() {
			return true
		}
		s.from = lsm.NoEntry
	}
	for s.more {
		node := s.table.node(s.at)
		s.Found, s.at, s.more = s.at, node.next, node.next != s.first
		s.table.run.Spend(1)
		if node.hash == s.hash && s.table.matches(s.Found, s.values, s.row) {
			return true
		}
	}
	return false
}

func (t *Lookup) matches(entity datum.Ref, values []batch.Vector, row int) bool {
	for i, key := range t.keys {
		if t.step.Comparison.Equal(t.run.Graph.PropertyAt(entity, key), values[i][row]) != datum.True {
			return false
		}
	}
	return true
}

// Several stands for the entities of a row that has more than one, which need a search.
const Several = store.NoRef - 1

// ringWalk is one row's place in the ring of its bucket.
type ringWalk struct {
	row       int32
	first, at datum.Ref
	node      lookupNode
}

// FindAll gives, for each of n rows, its one entity, store.NoRef or Several. The rows
// go round their rings together, reading before deciding, so that their waits for memory overlap.
func (t *Lookup) FindAll(scratch *batch.Scratch, values []batch.Vector, n int) []datum.Ref {
	found := ctx.Make[datum.Ref](scratch.Context, n)
	t.CatchUp()
	if t.index != nil || t.spilled != nil {
		t.findEach(values, found)
		return found
	}
	hashes := batch.HashRows(scratch, values, n)
	for row, hash := range hashes {
		found[row] = datum.Ref(*t.bucket(hash) - 1)
	}
	walks := ctx.Make[ringWalk](scratch.Context, n)[:0]
	for row, first := range found {
		found[row] = store.NoRef
		if first != store.NoRef {
			walks = append(walks, ringWalk{row: int32(row), first: first, at: first})
		}
	}
	for len(walks) > 0 {
		for i := range walks {
			walks[i].node = *t.node(walks[i].at)
		}
		t.run.Spend(len(walks))
		going := 0
		for i := range walks {
			walk := &walks[i]
			row := int(walk.row)
			if walk.node.hash == hashes[row] &&
				(walk.node.ownHash && len(values) == 1 && values[0][row].HasOwnHash() || t.matches(walk.at, values, row)) {
				found[row] = another(found[row], walk.at)
			}
			if walk.node.next != walk.first && found[row] != Several {
				walks[going].row, walks[going].first, walks[going].at = walk.row, walk.first, walk.node.next
				going++
			}
		}
		walks = walks[:going]
	}
	return found
}

func (t *Lookup) findEach(values []batch.Vector, found []datum.Ref) {
	for row := range found {
		t.CatchUp()
		found[row] = store.NoRef
		for search := t.Search(values, row); found[row] != Several && search.Next(); {
			found[row] = another(found[row], search.Found)
		}
	}
}

func another(known, next datum.Ref) datum.Ref {
	if known == store.NoRef {
		return next
	}
	return Several
}
