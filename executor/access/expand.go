package access

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

const linksPerCheckpoint = 4096

// expand follows one edge.
type expand struct {
	traversal
	neighbours [2]neighbours // by the side of From

	table      *index.Lookup // of the step's Shortcut
	values     batch.Held
	failed     *bool // see op.Builder.DeferErrors
	hubDegree  int   // from which the shortcut is worth asking
	candidates ctx.Vec[datum.Ref]
}

func (r *Reader) newExpand(b *op.Builder, step *plan.Expand, next op.Operator) op.Operator {
	o := &expand{traversal: newTraversal(b, step, next)}
	if step.Shortcut != nil {
		o.table, o.values = r.lookupIndex(b, step.Shortcut), b.HeldInputs(step.Shortcut.Values...)
		o.failed = b.DeferErrors(step.Shortcut.Attempt)
	}
	return o
}

func (o *expand) Push(n int) bool {
	const leastHub = 32
	o.hold()
	o.values.Hold(o.out.Run)
	switch {
	case o.table == nil || o.failed != nil && *o.failed:
		o.hubDegree = math.MaxInt
	case len(o.values.Slots) == 0:
		o.hubDegree = max(leastHub, 4*int(o.table.Candidates()+1))
	default:
		o.hubDegree = leastHub
	}
	if o.step.Into {
		return o.out.Each(n, o.join)
	}
	return o.out.Each(1, func(int) bool { return o.spread(n) })
}

func (o *expand) join(row int) bool {
	from, to, ok := o.begin(row)
	if ok && o.hubDegree != math.MaxInt && o.findCandidates(row, from, to) {
		return o.throughCandidates(row, from, to)
	}
	return !ok || o.between(row, from, to)
}

// linkCursor is a place in the links of a batch's vertices.
type linkCursor struct {
	row, at int
	side    store.Side
}

// spread gives the edges of n rows whose far ends are not given.
func (o *expand) spread(n int) bool {
	first, _ := sides(o.step.Direction)
	for place := (linkCursor{side: first}); place.row < n; {
		if place.at == 0 && place.side == first {
			if from, _, ok := o.begin(place.row); ok && o.findCandidates(place.row, from, anyVertex) {
				place.row++
				if !o.throughCandidates(place.row-1, from, anyVertex) {
					return false
				}
				continue
			}
		}
		o.out.Open()
		o.out.Run.Spend(o.sweep(&place, n) >> 2)
		if !o.flushIfFull() {
			return false
		}
	}
	return true
}

func (o *expand) flushIfFull() bool {
	if o.out.N < len(o.out.Origins) {
		return true
	}
	more := o.out.Flush()
	o.refresh()
	return more
}

// sweep is the inner loop of a traversal, and goes from row to row with no call. It stops
// when the batch is full, a checkpoint is due or a hub comes up, and returns its work.
func (o *expand) sweep(place *linkCursor, rows int) (work int) {
	graph, starts, out := o.graph, o.ends.Vectors[0][:rows], &o.out
	origins, edges, vertices, n := out.Origins, out.Columns[0], out.Columns[1], out.N
	checkEdges, checkVertices := !o.edges.PicksAll(), len(o.step.To.Labels) > 0 && !o.vertices.PicksAll()
	onlyCounts := edges == nil && vertices == nil && len(out.Carried.Slots) == 0 && !checkEdges && !checkVertices
	first, last := sides(o.step.Direction)
	row, side, at := place.row, place.side, place.at
	for ; row < len(starts); row, side = row+1, first {
		if starts[row].IsNull() {
			continue
		}
		from, behind := starts[row].Ref(), store.NoRef
		if matched := o.matched.Vectors; len(matched) == 1 && matched[0][row].Kind() == datum.KindEdge {
			behind = matched[0][row].Ref()
			o.used.Truncate(0)
		} else if len(matched) > 0 {
			o.begin(row)
		}
		for ; side <= last; side, at = side+1, 0 {
			links, loop := graph.Links(from, side), anyVertex
			if side != first {
				loop = from // a loop is on both sides, and must be given once
			} else if row > place.row && (work > linksPerCheckpoint || len(links) >= o.hubDegree ||
				first != last && len(links)+len(graph.Links(from, last)) >= o.hubDegree) {
				goto stop
			}
			work += 4
			if onlyCounts && loop == anyVertex && o.used.Len() == 0 && len(links)-at <= len(origins)-n {
				n += countWithout(links[at:], behind)
				continue
			}
			for ; at < len(links); at++ {
				work++
				if n == len(origins) || work > 2*linksPerCheckpoint {
					goto stop
				}
				link := links[at]
				if link.Edge == behind || link.Other == loop || checkEdges && !o.edges.PicksEdge(link.Edge) ||
					o.used.Len() > 0 && o.isUsed(link.Edge) || checkVertices && !o.vertices.Picks(link.Other) {
					continue
				}
				origins[n] = int32(row)
				if edges != nil {
					edges[n] = graph.Edge(link.Edge)
				}
				if vertices != nil {
					vertices[n] = graph.Vertex(link.Other)
				}
				n++
			}
		}
	}
stop:
	out.N, *place = n, linkCursor{row, at, side}
	return work
}

func countWithout(links []store.Link, edge datum.Ref) int {
	for i := 0; edge != store.NoRef && i < len(links); i++ {
		if links[i].Edge == edge {
			return len(links) - 1
		}
	}
	return len(links)
}

func (o *expand) isUsed(edge datum.Ref) bool { return slices.Contains(o.used.Items(), edge) }

// between gives the edges that join two vertices, those that leave from first.
func (o *expand) between(row int, from, to datum.Ref) bool {
	first, last := sides(o.step.Direction)
	if from == to {
		last = first // a loop is on both sides, and must be given once
	}
	for side := first; side <= last; side++ {
		finder := &o.neighbours[side]
		for search := finder.search(o.out.Run, from, to, side); finder.next(o.out.Run, &search); {
			if !o.give(row, search.edge, to) {
				return false
			}
		}
	}
	return true
}

// give adds a row for an edge, if the pattern allows it.
func (o *expand) give(row int, edge, far datum.Ref) bool {
	if !o.edges.PicksEdge(edge) || o.isUsed(edge) || len(o.step.To.Labels) > 0 && !o.vertices.Picks(far) {
		return true
	}
	more := o.out.Add(row, o.graph.Edge(edge), o.graph.Vertex(far))
	if o.out.N == 0 {
		o.refresh()
	}
	return more
}

// findCandidates asks the shortcut, and reports whether it gives fewer entities
// than there are edges to read.
func (o *expand) findCandidates(row int, from, to datum.Ref) bool {
	degree := o.degree(from, o.step.Direction)
	if to != anyVertex && degree >= o.hubDegree {
		degree = min(degree, o.degree(to, o.step.Direction.Reverse()))
	}
	if degree < o.hubDegree || !o.table.IsWorthBuilding(int64(degree)) {
		return false
	}
	o.table.CatchUp()
	o.candidates.Truncate(0)
	for search := o.table.Search(o.values.Vectors, row); search.Next(); {
		if o.candidates.Len() == degree/4 {
			return false
		}
		o.candidates.Append(o.out.Run.Mem, search.Found)
	}
	return true
}

func (o *expand) throughCandidates(row int, from, to datum.Ref) bool {
	for _, candidate := range o.candidates.Items() {
		if o.step.Shortcut.Kind == datum.KindVertex {
			if !o.between(row, from, candidate) {
				return false
			}
			continue
		}
		near, other := o.graph.Ends(candidate)
		if o.step.Direction == plan.Incoming || o.step.Direction == plan.Either && near != from {
			near, other = other, near
		}
		if near == from && (to == anyVertex || other == to) && !o.give(row, candidate, other) {
			return false
		}
	}
	return true
}
