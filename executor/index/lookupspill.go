package index

import (
	"math/bits"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

const (
	// bytesEach is about what the table takes for an entity.
	bytesEach = 24
	// leastSpilled leaves room for the nodes of several row groups, however small work_mem is.
	leastSpilled = 256 << 10
)

// isFull is asked before the table takes the nodes of another row group.
func (t *Lookup) isFull() bool {
	bytes := t.mem.TreeBytes()
	return t.run.MustSpill(&t.claim, bytes) && bytes > leastSpilled
}

// spill moves the table's entities to a new run. No search is then under way, since the planner keeps
// those apart from writes that give an entity a key.
func (t *Lookup) spill() {
	if t.spilled == nil {
		t.spilled = &runs{statement: t.run, mem: t.parent.NewChild("spilled look-up table", ctx.AllocSet, ctx.SmallSizes)}
	}
	run, shift := t.spilled.newRun(t.count), 32-bits.TrailingZeros(uint(len(t.buckets)))
	var entries ctx.Vec[entry]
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
			run.add(e)
		}
		t.run.Spend(entries.Len())
	}
	run.seal()
	t.makeTable(int64(t.count))
	t.spilled.list = append(t.spilled.list, run)
	t.spilled.balance()
}

// dropStale rewrites the runs once searches have passed over more stale entries than there are entries.
func (t *Lookup) dropStale() {
	if t.stale <= t.spilled.count() {
		return
	}
	t.stale = 0
	t.spilled.merge(0, func(e entry) bool {
		hash, _, belongs := t.hashOf(e.ref())
		t.run.Spend(1)
		return belongs && e == entryOf(hash, e.ref())
	})
}

func (s *Search) nextSpilled() bool {
	for t := s.table; ; t.stale++ {
		e, found := t.spilled.seek(s.from)
		if !found {
			return false
		}
		s.Found, s.from = e.ref(), e+1
		t.selector.Refresh()
		if t.selector.Picks(s.Found) && t.matches(s.Found, s.values, s.row) {
			return true
		}
	}
}
