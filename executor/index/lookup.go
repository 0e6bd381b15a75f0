package index

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/lsm"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Lookup finds the entities of a label whose properties equal some values. It asks an
// ordered index, or a hash table that it builds for one statement once that is cheaper.
//
// The table stores no values, only a node for each entity, found by its ref.
// Chains are rings linked both ways, so an entity whose key the statement changes
// moves in constant time, however many share the key. Past work_mem, the table
// is emptied into sorted runs.
type Lookup struct {
	run         *batch.Run
	step        *plan.Lookup
	selector    *store.Selector
	keys        []store.Key
	parent, mem *ctx.Context

	built   bool
	avoided int64 // the work that having the table would have saved
	seen    store.Position
	changed func(datum.Ref, store.Key)

	buckets []ring
	nodes   ctx.Vec[ctx.Ptr] // by row group
	count   int
	claim   batch.Claim

	// spilled has entries that go stale if their entities change, so a search checks what it finds. It may be nil.
	spilled *lsm.Tree
	stale   int // the stale entries that searches have passed over

	// index is asked instead of a table, unless it covers too few of the keys to narrow them down.
	index    *store.Index
	searches int64
	probe    []datum.Value
	spend    func(units int)
}

// ring is the ref of a bucket's first entity plus one, or zero.
type ring uint32

type lookupNode struct {
	next, previous datum.Ref
	hash           uint32
	linked         bool
	ownHash        bool // its one key is the only such value with its hash
}

// NewLookup makes an empty Lookup, whose table will be a child of parent.
func NewLookup(run *batch.Run, parent *ctx.Context, step *plan.Lookup) *Lookup {
	t := &Lookup{run: run, parent: parent, step: step, selector: run.Graph.Select(step.Kind, step.Labels)}
	t.keys = slices.Repeat([]store.Key{store.NoKey}, len(step.Keys))
	t.spend, t.probe = run.Spend, make([]datum.Value, step.Indexed)
	t.Reset()
	return t
}

// Reset forgets the last run.
func (t *Lookup) Reset() {
	if t.mem != nil {
		t.mem.Delete()
	}
	if t.spilled != nil {
		t.spilled.Delete()
	}
	t.mem, t.buckets, t.nodes, t.count, t.spilled, t.stale = nil, nil, ctx.Vec[ctx.Ptr]{}, 0, nil, 0
	t.index, t.built, t.avoided, t.searches = t.step.Index.Tree, t.step.Index.Tree != nil, 0, 0
}

// Candidates counts the entities that a scan would have to read.
func (t *Lookup) Candidates() int64 { return t.run.Graph.Count(t.step.Kind, t.step.Labels) }

// IsWorthBuilding notes work that the table would save, and builds it once that adds up to
// more than reading every candidate. It reports whether the Lookup can be searched.
func (t *Lookup) IsWorthBuilding(workWithout int64) bool {
	if !t.built {
		t.avoided += workWithout
		if t.avoided > max(1, t.Candidates()) {
			t.build()
		}
	}
	return t.built
}

// makeTable replaces the table by an empty one, with buckets for as many of some entities as can fit.
func (t *Lookup) makeTable(entities int64) {
	size := 16
	for int64(size) < entities && !t.run.Spill.Exceeds(int64(size)*bytesEach*2/3) {
		size *= 2
	}
	mem := t.parent.NewChild("look-up table", ctx.AllocSet, ctx.SmallSizes)
	buckets := ctx.MakeZero[ring](mem, size)
	if t.mem != nil {
		t.mem.Delete()
	}
	t.mem, t.buckets, t.nodes, t.count = mem, buckets, ctx.Vec[ctx.Ptr]{}, 0
}

func (t *Lookup) build() {
	t.makeTable(t.Candidates())
	t.refresh()
	t.selector.Each(t.spend, func(entity datum.Value) { t.update(entity.Ref()) })
	if t.spilled != nil { // a search then reads just one run
		t.spill()
		t.spilled.MergeAll()
		t.makeTable(0)
		t.run.GiveUp(&t.claim)
	}
	t.built, t.seen = true, t.run.Txn.Now()
	t.changed = func(ref datum.Ref, key store.Key) {
		if key == store.NoKey || slices.Contains(t.keys, key) {
			t.update(ref)
		}
		t.run.Spend(1)
	}
}

// refresh catches up with labels and keys that the statement has brought in.
func (t *Lookup) refresh() {
	t.selector.Refresh()
	for i, key := range t.keys {
		if key == store.NoKey {
			t.keys[i] = t.run.Graph.Key(t.step.Keys[i])
		}
	}
}

// PreferHashing trades the index for a table, which is several times quicker to ask, once
// there have been enough searches to repay building one, if it would fit in work_mem.
func (t *Lookup) PreferHashing(searches int) {
	const leastSearches = 1024
	t.searches += int64(searches)
	if t.index != nil && t.searches > leastSearches {
		if size := t.Candidates(); t.searches > size/4 && !t.run.Spill.Exceeds(bytesEach*size) {
			t.index = nil
			t.build()
		}
	}
}

// KeepUp is CatchUp for a Lookup that may have no table, or one that is out of date for good.
func (t *Lookup) KeepUp() {
	if t.built && t.index == nil && t.run.Txn.CanReplay(t.seen) {
		t.CatchUp()
	}
}

// CatchUp applies the statement's writes since the last search.
func (t *Lookup) CatchUp() {
	const leastWaste = 1024
	if t.index == nil && !t.run.Txn.CanReplay(t.seen) {
		t.Reset()
		if !t.built {
			t.build()
		}
	}
	if t.index != nil && t.avoided > leastWaste && t.avoided > t.Candidates() {
		t.index = nil
		t.build()
	}
	if t.index != nil {
		t.refresh()
		t.index.CatchUp(t.run.Txn, t.spend)
	} else if t.run.Txn.Now() != t.seen {
		t.refresh()
		t.seen = t.run.Txn.Replay(t.seen, t.changed)
	}
	if t.spilled != nil && t.stale > 0 {
		t.dropStale()
	}
}

func (t *Lookup) hashOf(ref datum.Ref) (hash uint32, ownHash, belongs bool) {
	belongs = t.selector.Picks(ref)
	for i := 0; belongs && i < len(t.keys); i++ {
		value := t.run.Graph.PropertyAt(ref, t.keys[i])
		hash, ownHash, belongs = batch.CombineHash(hash, value), i == 0 && value.HasOwnHash(), !value.IsNull()
	}
	return hash, ownHash, belongs
}

// update puts an entity where it now belongs, which may be nowhere.
func (t *Lookup) update(ref datum.Ref) {
	hash, ownHash, belongs := t.hashOf(ref)
	belongs = belongs && (t.spilled == nil || !t.spilled.Has(entryOf(hash, ref)))
	group := int(ref / store.GroupRows)
	if group >= t.nodes.Len() || t.nodes.Items()[group] == 0 {
		if !belongs {
			return
		}
		if t.isFull() {
			t.spill()
		}
		clear(t.nodes.Extend(t.mem, max(0, group+1-t.nodes.Len())))
		t.nodes.Items()[group] = t.mem.AllocZero(store.GroupRows * ctx.SizeOf[lookupNode]())
	}
	node := t.node(ref)
	node.ownHash = ownHash
	if node.linked && (!belongs || node.hash != hash) {
		t.unlink(ref)
	}
	if belongs && !node.linked {
		if t.count == len(t.buckets) {
			t.grow()
		}
		node.hash = hash
		t.link(ref)
		t.count++
	}
}

func (t *Lookup) node(ref datum.Ref) *lookupNode {
	return &ctx.At[[store.GroupRows]lookupNode](t.nodes.Items()[ref/store.GroupRows])[ref%store.GroupRows]
}

func (t *Lookup) bucket(hash uint32) *ring { return &t.buckets[int(hash)&(len(t.buckets)-1)] }

// link adds at the end, so that equal keys are found in the order of a scan.
func (t *Lookup) link(ref datum.Ref) {
	node := t.node(ref)
	node.linked = true
	bucket := t.bucket(node.hash)
	if *bucket == 0 {
		*bucket, node.next, node.previous = ring(ref+1), ref, ref
		return
	}
	first := datum.Ref(*bucket - 1)
	node.next, node.previous = first, t.node(first).previous
	t.node(node.previous).next, t.node(first).previous = ref, ref
}

func (t *Lookup) unlink(ref datum.Ref) {
	node := t.node(ref)
	t.node(node.previous).next, t.node(node.next).previous = node.next, node.previous
	if bucket := t.bucket(node.hash); node.next == ref {
		*bucket = 0
	} else if *bucket == ring(ref+1) {
		*bucket = ring(node.next + 1)
	}
	node.linked = false
	t.count--
}

func (t *Lookup) grow() {
	old := t.buckets
	t.buckets = ctx.MakeZero[ring](t.mem, 2*len(old))
	for _, bucket := range old {
		for ref, more := datum.Ref(bucket-1), bucket != 0; more; {
			next := t.node(ref).next
			t.link(ref)
			ref, more = next, next != datum.Ref(bucket-1)
			t.run.Spend(1)
		}
	}
	t.mem.Free(ctx.AddressOf(old))
}
