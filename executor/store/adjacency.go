package store

import (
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

// adjacency is one side of a group's vertices. Their lists share one pool, so they
// need no headers and neighbours lie together. A list that outgrows its room moves to
// the pool's end, and a full pool is copied to a larger one, without the gaps.
type adjacency struct {
	spans      lane[span]
	pool       ctx.Ptr
	used, size uint32 // in links
	count      uint32 // of all the lists
}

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
func (a *adjacency) truncate(mem *ctx.Context, row, count int) {
	if row >= a.spans.rows {
		return
	}
	s := &a.spans.all()[row]
	a.count -= s.count - uint32(count)
	if s.count = uint32(count); a.count == 0 {
		a.release(mem)
	}
}

func (a *adjacency) release(mem *ctx.Context) {
	mem.Free(a.pool)
	a.spans.release(mem)
	*a = adjacency{}
}

// Links views one side of a vertex, until the next edge is made. Edges that this
// transaction has deleted are still there; Selector.Picks refuses them.
func (g *Graph) Links(vertex datum.Ref, side Side) []Link {
	a := &g.groups[vertex>>groupShift].adjacency[side&1]
	if int(vertex&rowMask) >= a.spans.rows {
		return nil
	}
	s := ctx.At[span](a.spans.data + spanSize*ctx.Ptr(vertex&rowMask))
	return ctx.Slice[Link](a.pool+linkSize*ctx.Ptr(s.first), int(s.count))
}

func (g *group) hasLinks() bool { return g.adjacency[Out].count > 0 || g.adjacency[In].count > 0 }

// Ends returns the vertices that an edge leaves and enters.
func (g *Graph) Ends(edge datum.Ref) (start, end datum.Ref) {
	both := &g.groups[edge>>groupShift].ends.all()[edge&rowMask]
	return both[Out], both[In]
}

// Endpoints implements datum.Entities.
func (g *Graph) Endpoints(edge datum.Value) (start, end datum.Value) {
	from, to := g.Ends(edge.Ref())
	return g.Vertex(from), g.Vertex(to)
}

// link enters edges that lie side by side in the lists of their vertices.
func (g *Graph) link(first datum.Ref, edges []ends) {
	for side := Out; side <= In; side++ {
		g.Prefetch(ctx.Slice[datum.Ref](ctx.AddressOf(edges), 2*len(edges))[side:], 2, side)
		for i := range edges {
			grp, row := g.locate(edges[i][side&1])
			grp.adjacency[side&1].add(g.linkMem, row, grp.used, Link{first + datum.Ref(i), edges[i][side.Opposite()&1]})
		}
	}
}

// Prefetch brings into the cache one side of every stride-th of some vertices. Nothing here depends on what
// it reads, so the waits for memory overlap, as they cannot between the branches of a loop that uses the lists.
func (g *Graph) Prefetch(vertices []datum.Ref, stride int, side Side) {
	var sum datum.Ref
	for i := 0; i < len(vertices); i += stride {
		if links := g.Links(vertices[i], side); len(links) > 0 {
			sum += links[len(links)-1].Edge
		}
	}
	g.fetched = sum
}
