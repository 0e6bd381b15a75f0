package store

import (
	"iter"
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Link is an edge as one of its vertices sees it. It names the other end too, so
// that a traversal need not visit the edge's row.
type Link struct{ Edge, Other datum.Ref }

// Side is one of a vertex's two lists of links.
type Side uint8

// The sides.
const (
	Out Side = iota
	In
)

// Opposite returns the side on which the other vertex has the same edges.
func (s Side) Opposite() Side { return s ^ 1 }

// adjacency is the edges of one type on one side of a group's vertices. Their lists share one pool,
// so they need no headers and neighbours lie together. A list that outgrows its room moves to
// the pool's end, and a full pool is copied to a larger one, without the gaps.
type adjacency struct {
	spans      lane[span]
	pool       ctx.Ptr
	used, size uint32 // in links
	count      uint32 // of all the lists
	edgeType   labelSetID
	// squares is the sum of the squares of the lists' lengths, by which the planner sees skew.
	squares uint64
	// farTables has the table of every far end that it has had.
	farTables tableSet
	hadLoop   bool
}

const (
	// typesApart is how many types have an adjacency to themselves on one side of a group. Each costs
	// a span for every row, so any further types share one, whose edgeType is mixedTypes.
	typesApart            = 8
	mixedTypes labelSetID = math.MaxUint32
)

// span is a vertex's links, oldest first.
type span struct{ first, count uint32 }

// roomFor is the room that a list has: 1, 2, 4, 6, 8, 12, 16, 24… That saves storing it.
func roomFor(count uint32) uint32 {
	if count <= 2 {
		return count
	}
	step := uint32(1) << (max(bits.Len64(uint64(count-1)), 3) - 2)
	return (count + step - 1) &^ (step - 1)
}

// ends is an edge's vertices: the one whose Out list has it, then the one whose In list does.
type ends [2]datum.Ref

const linkSize, spanSize = 8, 8

func (a *adjacency) in(s span) []Link {
	return ctx.Slice[Link](a.pool+linkSize*ctx.Ptr(s.first), int(s.count))
}

// spanOf is for a row that the spans cover.
func (a *adjacency) spanOf(row int) span { return *ctx.At[span](a.spans.data + spanSize*ctx.Ptr(row)) }

func (a *adjacency) links(row int) []Link { return a.in(a.spans.get(row)) }

// add appends a link to the list of one of a group's rows. A refusal changes no list.
func (a *adjacency) add(mem *ctx.Context, row, rows int, link Link) {
	if row >= a.spans.rows {
		a.spans.grow(mem, rows-1)
	}
	s := &a.spans.all()[row]
	if count := s.count; count == roomFor(count) {
		switch room := roomFor(count + 1); {
		case s.first+count == a.used && s.first+room <= a.size:
			a.used = s.first + room
		case a.used+room <= a.size:
			a.used = move(s, a.pool, a.pool, a.used) + room
		default:
			a.repack(mem, row, room)
		}
	}
	a.squares += 2*uint64(s.count) + 1
	s.count++
	a.count++
	a.in(*s)[s.count-1] = link
}

// move copies a list to a place in a pool, and returns that place. Most lists are too short to repay a call of copy.
func move(s *span, from, to ctx.Ptr, first uint32) uint32 {
	from, to = from+linkSize*ctx.Ptr(s.first), to+linkSize*ctx.Ptr(first)
	for at := ctx.Ptr(0); at < linkSize*ctx.Ptr(s.count); at += linkSize {
		*ctx.At[uint64](to + at) = *ctx.At[uint64](from + at)
	}
	s.first = first
	return first
}

// repack moves the lists to a new pool, in which one of them has more room. The spare
// part pays for the next repacking, which reads every link and every span.
func (a *adjacency) repack(mem *ctx.Context, growing int, room uint32) {
	spans := a.spans.items()
	needed := room - spans[growing].count
	for _, s := range spans {
		needed += roomFor(s.count)
	}
	a.moveTo(mem, needed+max(needed/2, uint32(len(spans)/4)), growing, room)
}

// pack moves the lists to a pool with no spare part.
func (a *adjacency) pack(mem *ctx.Context) {
	var needed uint32
	for _, s := range a.spans.items() {
		needed += roomFor(s.count)
	}
	if needed < a.size {
		a.moveTo(mem, needed, -1, 0)
	}
}

func (a *adjacency) moveTo(mem *ctx.Context, size uint32, growing int, room uint32) {
	spans := a.spans.items()
	pool, used := mem.Alloc(int(size)*linkSize), uint32(0)
	for row := range spans {
		move(&spans[row], a.pool, pool, used)
		if row == growing {
			used += room
		} else {
			used += roomFor(spans[row].count)
		}
	}
	mem.Free(a.pool)
	a.pool, a.used, a.size = pool, used, size
}

// truncate shortens a list. Its room comes back at the next repacking, or with the last link.
func (a *adjacency) truncate(row, count int) {
	if row >= a.spans.rows {
		return
	}
	s := &a.spans.all()[row]
	a.count -= s.count - uint32(count)
	a.squares -= uint64(s.count)*uint64(s.count) - uint64(count)*uint64(count)
	s.count = uint32(count)
}

func (a *adjacency) release(mem *ctx.Context) {
	mem.Free(a.pool)
	a.spans.release(mem)
	*a = adjacency{}
}

// adjacencies visits those of both sides.
func (g *group) adjacencies() iter.Seq[*adjacency] {
	return func(yield func(*adjacency) bool) {
		for side := range g.adjacency {
			for i := range g.adjacency[side].Len() {
				if !yield(&g.adjacency[side].Items()[i]) {
					return
				}
			}
		}
	}
}

// dropEmptyAdjacencies needs no memory.
func (g *group) dropEmptyAdjacencies(mem *ctx.Context) {
	for side := range g.adjacency {
		retain(mem, &g.adjacency[side], func(a *adjacency) bool {
			if a.count == 0 {
				a.release(mem)
			}
			return a.count > 0
		})
	}
}

// Links gives the lists on both sides of a vertex, each good until the next edge is made. Edges that this
// transaction has deleted are still there.
func (g *Graph) Links(vertex datum.Ref) iter.Seq[[]Link] {
	return func(yield func([]Link) bool) {
		grp, row := g.locate(vertex)
		for a := range grp.adjacencies() {
			if !yield(a.links(row)) {
				return
			}
		}
	}
}

func (g *group) hasLinks() bool { return g.adjacency[Out].Len()+g.adjacency[In].Len() > 0 }

// Ends returns the vertices that an edge leaves and enters.
func (g *Graph) Ends(edge datum.Ref) (start, end datum.Ref) {
	both := &g.groups[edge>>groupShift].ends.all()[edge&rowMask]
	return both[Out], both[In]
}

// EndsOf fills out with the vertices that have some edges on a side.
func (g *Graph) EndsOf(edges []datum.Value, side Side, out []datum.Value) {
	groups, out := g.groups, out[:len(edges)]
	for i := range edges {
		edge := edges[i].Ref()
		ref := groups[edge>>groupShift].ends.all()[edge&rowMask][side&1]
		out[i] = datum.Entity(datum.KindVertex, groups[ref>>groupShift].id(int(ref&rowMask)), ref)
	}
}

// Endpoints implements datum.Entities.
func (g *Graph) Endpoints(edge datum.Value) (start, end datum.Value) {
	from, to := g.Ends(edge.Ref())
	return g.Vertex(from), g.Vertex(to)
}

// link enters edges that lie side by side in the lists of their vertices.
func (g *Graph) link(first datum.Ref, edges []ends) {
	g.linkVersion++
	edgeType := g.groups[first>>groupShift].labels
	for side := Out; side <= In; side++ {
		g.prefetch(ctx.Slice[datum.Ref](ctx.AddressOf(edges), 2*len(edges))[side:], 2, side, edgeType)
		for i := range edges {
			near, far := edges[i][side&1], edges[i][side.Opposite()&1]
			grp, row := g.locate(near)
			a := grp.apart(side, edgeType)
			if a == nil {
				a = grp.adjacencyFor(g.linkMem, side, edgeType)
				g.hasMixed = g.hasMixed || a.edgeType == mixedTypes
			}
			a.farTables |= setOfTable(g.groups[far>>groupShift].table)
			a.hadLoop = a.hadLoop || near == far
			a.add(g.linkMem, row, grp.used, Link{first + datum.Ref(i), far})
		}
	}
}

// apart returns the adjacency that a type has to itself, or nil.
func (g *group) apart(side Side, edgeType labelSetID) *adjacency {
	all := g.adjacency[side&1].Items()
	for i := range all {
		if all[i].edgeType == edgeType {
			return &all[i]
		}
	}
	return nil
}

// adjacencyFor places a type that has no adjacency to itself. Once types are mixed no other is
// set apart, so a type is never in two adjacencies.
func (g *group) adjacencyFor(mem *ctx.Context, side Side, edgeType labelSetID) *adjacency {
	if mixed := g.apart(side, mixedTypes); mixed != nil {
		return mixed
	}
	all := &g.adjacency[side&1]
	if all.Len() == typesApart {
		edgeType = mixedTypes
	}
	at := 0
	for at < all.Len() && all.Items()[at].edgeType < edgeType {
		at++
	}
	return insert(mem, all, at, adjacency{edgeType: edgeType})
}

// stage is how many addresses are worked out before any is read. In a loop that does nothing
// but read, the waits for memory overlap, as they cannot in one that branches or does much else.
const stage = 64

// prefetch brings into the cache a list of every stride-th of some vertices.
func (g *Graph) prefetch(vertices []datum.Ref, stride int, side Side, edgeType labelSetID) {
	var (
		spans, pools [stage]ctx.Ptr
		sum          datum.Ref
	)
	for i := 0; i < len(vertices); {
		n := 0
		for ; n < stage && i < len(vertices); i += stride {
			if vertices[i] == NoRef {
				continue
			}
			grp, row := g.locate(vertices[i])
			if a := grp.apart(side, edgeType); a != nil && row < a.spans.rows && a.count > 0 {
				spans[n], pools[n] = a.spans.data+spanSize*ctx.Ptr(row), a.pool
				n++
			}
		}
		for k, at := range spans[:n] {
			s := ctx.At[span](at)
			last := uint64(s.first) + uint64(s.count) - 1
			pools[k] += linkSize * ctx.Ptr(last&uint64(-int64(s.count)>>63)) // the pool's first link stands in for an empty list
		}
		for _, at := range pools[:n] {
			sum += ctx.At[Link](at).Edge
		}
	}
	g.fetched = sum
}
