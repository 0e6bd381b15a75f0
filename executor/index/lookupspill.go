package index

import (
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/lsm"
)

const (
	// bytesEach is about what the table takes for an entity.
	bytesEach = 24
	// leastSpilled leaves room for the nodes of several row groups, however small work_mem is.
	leastSpilled = 256 << 10
)

func entryOf(hash uint32, ref datum.Ref) lsm.Entry { return lsm.EntryOf(hash, uint32(ref)) }

// HasSpilled reports whether a search may have to read the temporary file.
func (t *Lookup) HasSpilled() bool { return t.spilled != nil }

// isFull is asked before the table takes the nodes of another row group.
func (t *Lookup) isFull() bool {
	bytes := t.mem.TreeBytes()
	return t.run.MustSpill(&t.claim, bytes) && bytes > leastSpilled
}

// spill moves the table's entities to a new run. No search is then under way, since the planner keeps
// those apart from writes that give an entity a key.
func (t *Lookup) spill() {
	if t.spilled == nil {
		t.spilled = lsm.New(t.run, t.parent, "spilled look-up table")
	}
	run, shift := t.spilled.NewRun(t.count), 32-bits.TrailingZeros(uint(len(t.buckets)))
	var entries ctx.Vec[lsm.Entry]
	for i := range t.buckets {
		bucket := t.buckets[bits.Reverse32(uint32(i))>>shift]
		entries.Truncate(0)
		for ref, more := datum.Ref(bucket-1), bucket != 0; more; more = ref != datum.Ref(bucket-1) {
			node := t.node(ref)
			entries.Append(t.mem, entryOf(node.hash, ref))
			ref = node.next
		}
		if entries.Len() > 1 {
			slices.Sort(entries.Items())
		}
		for _, e := range entries.Items() {
			run.Add(e)
		}
		t.run.Spend(entries.Len())
	}
	t.makeTable(int64(t.count))
	t.spilled.Push(run)
}

// dropStale rewrites the runs once searches have passed over more stale entries than there are entries.
func (t *Lookup) dropStale() {
	if t.stale <= t.spilled.Len() {
		return
	}
	t.stale = 0
	t.spilled.Filter(func(e lsm.Entry) bool {
		ref := datum.Ref(e.Number())
		hash, _, belongs := t.hashOf(ref)
		t.run.Spend(1)
		return belongs && e == entryOf(hash, ref)
	})
}

func (s *Search) nextSpilled() bool {
	for t := s.table; ; t.stale++ {
		e, found := t.spilled.Seek(s.from)
		if !found {
			return false
		}
		s.Found, s.from = datum.Ref(e.Number()), e+1
		t.selector.Refresh()
		if t.selector.Picks(s.Found) && t.matches(s.Found, s.values, s.row) {
			return true
		}
	}
}
