package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// expand follows one edge. It finds arcs for many rows at once, and then makes their values a column at a time.
type expand struct {
	traversal
	out          op.FanOut     // its columns are the edge and the far vertex
	shortcut     *shortcut     // or nil
	intersection *intersection // or nil
	semi         *op.SemiJoin  // or nil
	numbers      batch.Held    // those of semi

	// A hub is a row with so many edges that it looks for candidates another way.
	degrees    []store.Degree // of the batch, or nil if it can have no hub
	candidates ctx.Vec[datum.Ref]
	repeated   []datum.Ref // a hub's vertex, once for each of some candidates
}

const leastHub = 32

func (r *Reader) newExpand(b *op.Builder, step *plan.Expand, next op.Operator) op.Operator {
	to := step.To.Slot
	if step.Into {
		to = plan.NoSlot
	}
	o := &expand{out: b.FanOut(next, step.Edge.Slot, to), semi: b.Semi}
	o.traversal = newTraversal(b, step)
	if step.Shortcut != nil {
		o.shortcut = r.newShortcut(b, step.Shortcut)
	}
	if step.Closes != nil {
		o.intersection = newIntersection(b, step)
	}
	if o.semi != nil {
		o.numbers = b.Held(o.semi.Number)
	}
	return o
}

func (o *expand) Push(n int) bool {
	scratch := o.out.Scratch
	mark := scratch.Mark()
	o.begin(scratch, n)
	o.numbers.Hold(o.run)
	o.degrees = nil
	if o.shortcut != nil && o.shortcut.begin(o.run) || o.intersection != nil {
		o.degrees, o.repeated = ctx.Make[store.Degree](scratch.Context, n), ctx.Make[datum.Ref](scratch.Context, len(o.room))
		o.hop.Degrees(o.from, o.degrees)
		o.neighbours.begin(scratch, max(n, len(o.room)))
	}
	if o.intersection != nil {
		o.intersection.begin(scratch, n, len(o.room))
	}
	more := o.out.Each(1, func(int) bool { return o.follow(n) })
	scratch.Release(mark)
	return more
}

// follow takes together the rows between one hub and the next.
func (o *expand) follow(n int) bool {
	first := 0
	for row, degree := range o.degrees {
		if degree.Links() < leastHub {
			continue
		}
		kind := o.findCandidates(row, degree.Links())
		if kind == datum.KindNull {
			continue
		}
		if !o.followAll(first, row) || !o.throughCandidates(row, kind) {
			return false
		}
		first = row + 1
	}
	return o.followAll(first, n)
}

func (o *expand) followAll(first, end int) bool {
	if o.step.Into {
		return o.neighbours.each(o.from[first:end], o.to[first:end], pairSearch{first: first, room: o.room}, o.give)
	}
	for cursor := (ArcCursor{Vertex: int32(first)}); int(cursor.Vertex) < end; {
		if o.semi != nil && o.semi.Counts[o.numbers.Vectors[0][cursor.Vertex].Int()] > 0 {
			cursor = ArcCursor{Vertex: cursor.Vertex + 1}
			continue
		}
		arcs := o.read(&cursor, end)
		if o.intersection != nil {
			arcs = o.intersection.keep(arcs)
		}
		if !o.give(arcs) {
			return false
		}
	}
	return true
}

// give adds a row for each arc that edge uniqueness allows.
func (o *expand) give(arcs []Arc) bool {
	out, graph := &o.out, o.run.Graph
	for arcs = o.unused(arcs); len(arcs) > 0; {
		out.Open()
		part := arcs[:min(len(arcs), len(out.Origins)-out.N)]
		if origins := out.Origins[out.N:][:len(part)]; len(out.Carried.Slots) > 0 {
			for i := range part {
				origins[i] = part[i].Origin
			}
		}
		if out.Columns[0] != nil {
			graph.EdgesOf(part, out.Columns[0][out.N:])
		}
		if out.Columns[1] != nil {
			graph.FarEndsOf(part, out.Columns[1][out.N:])
		}
		arcs, out.N = arcs[len(part):], out.N+len(part)
		if out.N == len(out.Origins) {
			if !out.Flush() {
				return false
			}
			o.hop.Refresh() // there may be new labels
		}
	}
	return true
}

// findCandidates lists far fewer vertices or edges than a hub has links, and returns which kind. Null means that it could not.
func (o *expand) findCandidates(row, links int) datum.Kind {
	if o.step.Into {
		var far [1]store.Degree
		o.neighbours.ends[1].hop.Degrees(o.to[row:][:1], far[:])
		links = min(links, far[0].Links())
	}
	switch {
	case o.shortcut != nil && o.shortcut.find(o.run, row, links, &o.candidates):
		return o.step.Shortcut.Kind
	case o.intersection != nil && o.intersection.find(row, links, &o.candidates):
		return datum.KindVertex
	default:
		return datum.KindNull
	}
}

func (o *expand) throughCandidates(row int, kind datum.Kind) bool {
	for candidates := o.candidates.Items(); len(candidates) > 0; {
		part := candidates[:min(len(candidates), len(o.room))]
		if kind == datum.KindVertex && !o.toVertices(row, part) || kind == datum.KindEdge && !o.alongEdges(row, part) {
			return false
		}
		candidates = candidates[len(part):]
	}
	return true
}

func (o *expand) toVertices(row int, vertices []datum.Ref) bool {
	for i, vertex := range vertices {
		o.repeated[i] = o.from[row]
		if o.hop.Far != nil && !o.hop.Far.Picks(vertex) {
			vertices[i] = store.NoRef
		}
	}
	return o.neighbours.each(o.repeated[:len(vertices)], vertices, pairSearch{room: o.room}, func(arcs []Arc) bool {
		for i := range arcs {
			arcs[i].Origin = int32(row)
		}
		return o.give(arcs)
	})
}

func (o *expand) alongEdges(row int, edges []datum.Ref) bool {
	arcs := o.room[:0]
	for _, edge := range edges {
		if far := o.hop.Leads(o.from[row], edge); far != store.NoRef && (!o.step.Into || far == o.to[row]) {
			arcs = append(arcs, Arc{Edge: edge, To: far, Origin: int32(row)})
		}
	}
	return o.give(arcs)
}
