package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Index keeps the entities of one label in the order of some properties, nulls last.
//
// It is a treap with a node for each entity, found by the entity's ref, and it holds
// no copy of a key. So moving an entity takes no memory, which a rollback needs and
// a B-tree's splits could not promise. Writes leave it alone: it catches up from the
// undo log before it is read, and when the statement ends.
type Index struct {
	graph    *Graph
	mem      *ctx.Context
	selector *Selector
	keys     []Key
	order    func(a, b datum.Value) int // or nil for datum.Order
	curved   bool

	root  datum.Ref
	pages ctx.Vec[indexPage] // by row group
	// seen is how much of the log has been applied, and touched how much has been begun on.
	seen, touched Position
	// emptied is whether a page may have no linked node.
	emptied bool
	// borrowed is set for an index of a property graph, which has no nodes of its own.
	borrowed *borrowed
}

// NoRef is the end of an index.
const NoRef = datum.Ref(math.MaxUint32)

type indexPage struct {
	nodes  lane[indexNode]
	linked int
}

type indexNode struct {
	prefix   uint64 // of the first key; it settles most comparisons
	parent   datum.Ref
	children [2]datum.Ref
	linked   bool
}

// NewIndex makes an empty index, for Build to fill.
func (t *Txn) NewIndex(name string, kind datum.Kind, label string, keys []string) *Index {
	x := &Index{graph: t.graph, selector: t.graph.Select(kind, []string{label}), root: NoRef, seen: t.Now(), touched: t.Now()}
	for _, key := range keys {
		x.keys = append(x.keys, t.Key(key))
	}
	x.mem = t.graph.mem.NewChild("index "+name, ctx.AllocSet, graphSizes)
	return x
}

// OrderBy gives an empty index another order, which may differ from datum.Order only among
// durations and among lists. Nil is datum.Order.
func (x *Index) OrderBy(order func(a, b datum.Value) int) { x.order = order }

func (x *Index) compareValues(a, b datum.Value) int {
	if x.curved && a.Kind() == datum.KindPoint && b.Kind() == datum.KindPoint {
		if order := cmp.Compare(curvePrefix(a), curvePrefix(b)); order != 0 {
			return order
		}
	}
	if x.order != nil {
		return x.order(a, b)
	}
	return datum.Order(a, b)
}

func (x *Index) prefixOf(v datum.Value) uint64 {
	if x.curved && v.Kind() == datum.KindPoint {
		return curvePrefix(v)
	}
	if x.order != nil && (datum.TypeDuration | datum.TypeList).Has(v.Kind()) {
		least, _ := datum.ComparablePrefixes(v)
		return least
	}
	return datum.SortPrefix(v)
}

// Build adds every entity that is there now.
func (x *Index) Build(spend func(units int)) {
	x.selector.Each(spend, func(entity datum.Value) {
		x.add(entity.Ref())
		spend(indexWork)
	})
}

// indexWork is the work of adding or removing an entity.
const indexWork = 8

// Drop gives the index's memory back.
func (x *Index) Drop() { x.mem.Delete() }

// follows reports whether a change to a key, or to NoKey, may move an entity.
func (x *Index) follows(key Key) bool { return key == NoKey || slices.Contains(x.keys, key) }

// CatchUp applies the transaction's writes since it last did.
func (x *Index) CatchUp(t *Txn, spend func(units int)) {
	if now := t.Now(); now != x.seen {
		x.touched = now
		x.redo(t, x.seen, spend)
		x.seen = now
	}
}

// rollBackTo follows the undoing of writes. It has nothing to do if it never began to apply them.
func (x *Index) rollBackTo(t *Txn, to Position) {
	if x.touched > to {
		x.redo(t, to, t.Spend)
	}
	x.seen, x.touched = to, to
}

// redo takes out every entity written to since a position before it puts any back,
// because comparisons read the graph, where the others' keys have changed too.
func (x *Index) redo(t *Txn, since Position, spend func(units int)) {
	x.selector.Refresh()
	for _, change := range [...]func(*Index, datum.Ref){(*Index).remove, (*Index).add} {
		t.Replay(since, func(ref datum.Ref, key Key) {
			if x.follows(key) {
				change(x, ref)
				spend(indexWork)
			}
		})
	}
}

// endTransaction frees the pages that have emptied, and forgets the undo log.
func (x *Index) endTransaction() {
	for i := 0; x.emptied && i < x.pages.Len(); i++ {
		if page := &x.pages.Items()[i]; page.linked == 0 {
			page.nodes.release(x.mem)
		}
	}
	x.seen, x.touched, x.emptied = 0, 0, false
}

func (x *Index) node(ref datum.Ref) *indexNode {
	return &x.pages.Items()[ref>>groupShift].nodes.all()[ref&rowMask]
}

func (x *Index) has(ref datum.Ref) bool {
	group := int(ref >> groupShift)
	return group < x.pages.Len() && x.pages.Items()[group].nodes.get(int(ref&rowMask)).linked
}

// priority is a hash, so that the tree is balanced whatever order entities come in.
func priority(ref datum.Ref) datum.Ref {
	ref = (ref ^ ref>>16) * 0x7FEB352D
	ref = (ref ^ ref>>15) * 0x846CA68B
	return ref ^ ref>>16
}

// add does nothing for an entity that is there already, or does not belong.
func (x *Index) add(ref datum.Ref) {
	if x.has(ref) || !x.selector.Picks(ref) {
		return
	}
	group := int(ref >> groupShift)
	clear(x.pages.Extend(x.mem, max(0, group+1-x.pages.Len())))
	page := &x.pages.Items()[group]
	page.nodes.cover(x.mem, int(ref&rowMask))
	page.linked++

	node, link := x.node(ref), &x.root
	*node = indexNode{x.prefixOf(x.graph.PropertyAt(ref, x.keys[0])), NoRef, [2]datum.Ref{NoRef, NoRef}, true}
	for *link != NoRef {
		node.parent = *link
		other := x.node(*link)
		link = &other.children[0]
		if node.prefix > other.prefix || node.prefix == other.prefix && x.precedes(node.parent, ref) {
			link = &other.children[1]
		}
	}
	*link = ref
	for node.parent != NoRef && priority(ref) > priority(node.parent) {
		x.rotateUp(ref)
	}
}

func (x *Index) precedes(a, b datum.Ref) bool {
	order := x.compare(a, b)
	return order < 0 || order == 0 && a < b
}

func (x *Index) compare(a, b datum.Ref) int {
	for _, key := range x.keys {
		if first, second := x.graph.PropertyAt(a, key), x.graph.PropertyAt(b, key); first != second {
			if order := x.compareValues(first, second); order != 0 {
				return order
			}
		}
	}
	return 0
}

func (x *Index) remove(ref datum.Ref) {
	if !x.has(ref) {
		return
	}
	node := x.node(ref)
	for node.children != [2]datum.Ref{NoRef, NoRef} {
		child, other := node.children[0], node.children[1]
		if child == NoRef || other != NoRef && priority(other) > priority(child) {
			child = other
		}
		x.rotateUp(child)
	}
	*x.linkTo(ref), node.linked = NoRef, false
	page := &x.pages.Items()[ref>>groupShift]
	page.linked--
	x.emptied = x.emptied || page.linked == 0
}

func (x *Index) linkTo(ref datum.Ref) *datum.Ref {
	if parent := x.node(ref).parent; parent != NoRef {
		return &x.node(parent).children[x.sideOf(ref)]
	}
	return &x.root
}

// sideOf returns which child of its parent a node is.
func (x *Index) sideOf(ref datum.Ref) int {
	if x.node(x.node(ref).parent).children[0] == ref {
		return 0
	}
	return 1
}

// rotateUp swaps a node with its parent, keeping the order.
func (x *Index) rotateUp(ref datum.Ref) {
	node, side := x.node(ref), x.sideOf(ref)
	above := node.parent
	parent, inner := x.node(above), node.children[1-side]
	*x.linkTo(above), node.parent = ref, parent.parent
	node.children[1-side], parent.parent = above, ref
	parent.children[side] = inner
	if inner != NoRef {
		x.node(inner).parent = above
	}
}
