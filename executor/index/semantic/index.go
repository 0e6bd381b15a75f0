// Package semantic has the vector and full-text indexes, whose structures are dear to change and cannot be undone.
//
// So they do not follow each write. A structure only grows, by numbered entries, and each entry has a
// digest of what it was made from. An entity that differs from its entry, or lacks one, is pending: its
// entry is hidden, and searches read the entity itself. A commit absorbs the pending entities as new entries.
// The hidden ones stay as tombstones, until there are enough to start again. A rollback only decides
// afresh what is pending, which takes no memory, and is right even after some of its writes were absorbed.
package semantic

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
	"github.com/ebbgraph/ebb/executor/store"
)

// Method is a kind of index. The zero Method is an ordered index, which is not this package's.
type Method uint8

// The methods.
const (
	Vector Method = 1 + iota
	FullText
)

func (m Method) String() string { return [...]string{"range", "vector", "full-text"}[m] }

// Definition says what an index covers, and how.
type Definition struct {
	Name   string
	Method Method
	Kind   datum.Kind
	// An entity is covered if it has any of the Labels and any of the Keys.
	Labels, Keys []string
	Settings
}

// structure is what a method keeps of its entries.
type structure interface {
	// add makes a hidden entry of an entity's values, whose number is above all the others.
	// It may fail at any point, and that number is then never shown.
	add(number uint32, values []datum.Value, scratch *ctx.Context, spend func(units int))
	// show follows the showing or hiding of an entry. It takes no memory.
	show(number uint32, isShown bool)
	search(s *search)
	// write leaves out all that it can of hidden entries.
	write(w *image.Writer)
	// read fills an empty structure. The index has its entries by then, of which it has yet to show those that are to be.
	read(r *image.Reader, scratch *ctx.Context, spend func(units int))
}

// Index is a vector or a full-text index.
type Index struct {
	Definition
	graph *store.Graph
	// mem has the pages. entryMem, below it, has the entries and the structure.
	mem, entryMem *ctx.Context
	structure     structure
	entries       ctx.Vec[entry]
	pages         ctx.Vec[ctx.Ptr] // by row group; zero where nothing was ever covered

	shown, pending int
	// seen is how much of the undo log has been applied, and touched how much has been begun on.
	seen, touched store.Position
	// hasGained is whether the transaction has written something that needs an entry.
	hasGained bool
	// searching counts the searches under way, and detours those that have read pending entities.
	searching, detours int
	// unsaved counts the entries made or buried since a file last got an image. It is negative if none has.
	unsaved int
}

type entry struct {
	digest  uint64
	ref     datum.Ref
	isShown bool
}

// page is about one row group.
type page struct {
	pending [store.GroupRows / 64]uint64
	entries [store.GroupRows]uint32 // each is a number plus one, or zero
}

// New makes an empty index, for Build to fill.
func New(t *store.Txn, definition Definition) *Index {
	x := &Index{Definition: definition, graph: t.Graph(), seen: t.Now(), touched: t.Now()}
	x.mem = x.graph.Track(x.Method.String()+" index "+x.Name, x)
	x.empty()
	return x
}

// Drop gives the index's memory back.
func (x *Index) Drop() { x.mem.Delete() }

// empty drops every entry, and makes the entities that had one pending. It takes no memory.
func (x *Index) empty() {
	for _, e := range x.entries.Items() {
		p := x.pageOf(e.ref)
		if p != nil && p.entries[e.ref%store.GroupRows] != 0 {
			p.entries[e.ref%store.GroupRows] = 0
			x.setPending(p, e.ref, true)
		}
	}
	if x.entryMem != nil {
		x.entryMem.Delete()
	}
	x.entryMem = x.mem.NewChild("entries", ctx.AllocSet, ctx.Sizes{First: 1 << 10, Max: 256 << 10})
	x.entries, x.shown, x.unsaved = ctx.Vec[entry]{}, 0, -1
	if x.Method == Vector {
		x.structure = newVectors(x)
	} else {
		x.structure = newTexts(x)
	}
}

func (x *Index) pageOf(ref datum.Ref) *page {
	if group := int(ref / store.GroupRows); group < x.pages.Len() && x.pages.Items()[group] != 0 {
		return ctx.At[page](x.pages.Items()[group])
	}
	return nil
}

func (x *Index) makePage(ref datum.Ref) *page {
	if x.pageOf(ref) == nil {
		group := int(ref / store.GroupRows)
		clear(x.pages.Extend(x.mem, max(0, group+1-x.pages.Len())))
		x.pages.Items()[group] = x.mem.AllocZero(ctx.SizeOf[page]())
	}
	return x.pageOf(ref)
}

func (p *page) isPending(ref datum.Ref) bool {
	return p.pending[ref%store.GroupRows/64]>>(ref%64)&1 != 0
}

func (x *Index) setPending(p *page, ref datum.Ref, isPending bool) {
	if p.isPending(ref) != isPending {
		p.pending[ref%store.GroupRows/64] ^= 1 << (ref % 64)
		x.pending += change(isPending)
	}
}

func (x *Index) show(number uint32, isShown bool) {
	if e := &x.entries.Items()[number]; e.isShown != isShown {
		e.isShown = isShown
		x.shown += change(isShown)
		x.structure.show(number, isShown)
	}
}

func change(isGain bool) int {
	if isGain {
		return 1
	}
	return -1
}

// eachPending visits the pending entities, which visit may settle.
func (x *Index) eachPending(visit func(p *page, ref datum.Ref)) {
	for group := 0; x.pending > 0 && group < x.pages.Len(); group++ {
		first := datum.Ref(group * store.GroupRows)
		p := x.pageOf(first)
		for i := 0; p != nil && i < len(p.pending); i++ {
			for word := p.pending[i]; word != 0; word &= word - 1 {
				visit(p, first+datum.Ref(64*i+bits.TrailingZeros64(word)))
			}
		}
	}
}

// reader reads what an index covers of entities. It is good until the next write.
type reader struct {
	*Index
	keys   []store.Key
	values []datum.Value
}

func (x *Index) newReader() reader {
	r := reader{x, make([]store.Key, len(x.Keys)), make([]datum.Value, len(x.Keys))}
	for i, name := range x.Keys {
		r.keys[i] = x.graph.Key(name)
	}
	return r
}

// read fills values, and reports whether the entity is covered.
func (r *reader) read(ref datum.Ref) (isCovered bool) {
	if !r.graph.Holds(ref) {
		return false
	}
	entity := r.graph.Entity(ref)
	if entity.Kind() != r.Kind || !slices.ContainsFunc(r.graph.Labels(entity), func(label string) bool { return slices.Contains(r.Labels, label) }) {
		return false
	}
	for i, key := range r.keys {
		r.values[i] = r.graph.PropertyAt(ref, key)
		isCovered = isCovered || !r.values[i].IsNull()
	}
	return isCovered
}

// digest sums up the values that were read. Files hold digests, so imageVersion must change with this.
func (r *reader) digest() (digest uint64) {
	for _, v := range r.values {
		digest = mix(digest, v)
		for i := 0; v.Kind() == datum.KindList && !v.IsPacked() && i < v.Len(); i++ {
			digest = mix(digest, v.Item(i))
		}
	}
	return digest
}

func mix(digest uint64, v datum.Value) uint64 {
	var word uint64
	switch {
	case v.IsPacked():
		word = xxhash.Sum64(ctx.Slice[byte](ctx.AddressOf(v.Floats()), 4*v.Len()))
	case v.Kind() == datum.KindString:
		word = xxhash.Sum64String(v.Str())
	case v.Kind() == datum.KindList:
		word = uint64(v.Len())
	case v.IsNumber():
		word = uint64(datum.Float(v.AsFloat()).Int())
	}
	for _, part := range [...]uint64{uint64(v.Kind()) + 1, word} {
		digest = (digest ^ part) * 0x9E3779B97F4A7C15
		digest ^= digest >> 29
	}
	return digest
}

// work is that of going through the values that were read.
func (r *reader) work() (units int) {
	for _, v := range r.values {
		units += 2 + v.PayloadSize()/64
	}
	return units
}

// review decides whether an entity is pending. It takes memory only for a page, and only if it may.
func (r *reader) review(ref datum.Ref, mayAllocate bool) {
	p, isCovered := r.pageOf(ref), r.read(ref)
	if p == nil && isCovered && mayAllocate {
		p = r.makePage(ref)
	} else if p == nil {
		return
	}
	isPending := isCovered
	if slot := p.entries[ref%store.GroupRows]; slot != 0 {
		isPending = !isCovered || r.digest() != r.entries.Items()[slot-1].digest
		r.show(slot-1, !isPending)
	}
	r.setPending(p, ref, isPending)
	r.hasGained = r.hasGained || isPending && isCovered && mayAllocate
}

func (x *Index) replay(t *store.Txn, since store.Position, mayAllocate bool, spend func(units int)) {
	r := x.newReader()
	t.Replay(since, func(ref datum.Ref, key store.Key) {
		if key == store.NoKey || slices.Contains(r.keys, key) {
			clear(r.values)
			r.review(ref, mayAllocate)
			spend(r.work())
		}
	})
}

// CatchUp notes the transaction's writes since it last did.
func (x *Index) CatchUp(t *store.Txn, spend func(units int)) {
	if now := t.Now(); now != x.seen {
		x.touched = now
		x.replay(t, x.seen, true, spend)
		x.seen = now
	}
}

// RolledBack implements store.Tracker. An entity that was covered before has its page.
func (x *Index) RolledBack(t *store.Txn, to store.Position) {
	if x.touched > to {
		x.replay(t, to, false, t.Spend)
	}
	x.seen, x.touched = min(x.seen, to), min(x.touched, to)
}

// Ending implements store.Tracker.
func (x *Index) Ending(spend func(units int)) {
	if x.pending > 0 {
		x.buryUncovered(spend)
	}
	if x.shown == 0 && x.entries.Len() > 0 {
		x.empty()
	}
	x.seen, x.touched, x.hasGained, x.detours = 0, 0, false, 0
}

// bury makes a tombstone of a pending entity's entry, if it has one.
func (x *Index) bury(p *page, ref datum.Ref) {
	if slot := &p.entries[ref%store.GroupRows]; *slot != 0 {
		*slot = 0
		x.noteUnsaved()
	}
}

func (x *Index) buryUncovered(spend func(units int)) {
	r := x.newReader()
	x.eachPending(func(p *page, ref datum.Ref) {
		if !r.read(ref) {
			x.bury(p, ref)
			x.setPending(p, ref, false)
		}
		spend(1)
	})
}

// Build covers every entity that is there now. It starts from an image, if it is given one that it can use.
func (x *Index) Build(saved []byte, spend func(units int)) {
	if saved != nil {
		x.load(saved, spend)
	}
	r := x.newReader()
	for _, label := range x.Labels {
		x.graph.Select(x.Kind, []string{label}).Each(spend, func(entity datum.Value) {
			if p := x.pageOf(entity.Ref()); p == nil || p.entries[entity.Ref()%store.GroupRows] == 0 {
				r.review(entity.Ref(), true)
			}
		})
	}
	x.absorb(spend)
	x.hasGained = false
}

// PrepareCommit absorbs what the transaction has written. Unless memory is plentiful, one that needs
// no entry itself leaves other work undone, so that a full database can always be deleted from.
func (x *Index) PrepareCommit(t *store.Txn, isPlentiful bool, spend func(units int)) {
	x.CatchUp(t, spend)
	if x.hasGained || isPlentiful {
		x.refresh(spend)
	}
}

// refresh absorbs the pending entities, and first starts again if there are many tombstones.
// That then costs at most two entries for each tombstone.
func (x *Index) refresh(spend func(units int)) {
	if x.pending > 0 {
		x.buryUncovered(spend)
	}
	if tombstones := x.entries.Len() - x.shown; tombstones > (x.shown+x.pending)/2+leastTombstones {
		x.empty()
	}
	x.absorb(spend)
}

const leastTombstones = 64

// absorb gives each pending entity a new entry. Wherever it fails, the rest are still pending.
func (x *Index) absorb(spend func(units int)) {
	if x.pending == 0 {
		return
	}
	r, scratch := x.newReader(), x.mem.NewChild("absorbing", ctx.Bump, ctx.SmallSizes)
	defer scratch.Delete()
	x.eachPending(func(p *page, ref datum.Ref) {
		x.bury(p, ref)
		if r.read(ref) {
			number := uint32(x.entries.Len())
			x.entries.Append(x.entryMem, entry{digest: r.digest(), ref: ref})
			x.structure.add(number, r.values, scratch, spend)
			scratch.Rewind(ctx.Mark{})
			p.entries[ref%store.GroupRows] = number + 1
			x.show(number, true)
			x.noteUnsaved()
		}
		x.setPending(p, ref, false)
		spend(1)
	})
	x.detours = 0
}
