package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// intersection keeps an expand to the neighbours of a second vertex, with which a later step will close
// a cycle. It only drops rows that the later step would, so edge uniqueness and policies are left to that.
type intersection struct {
	neighbours // from the second vertex
	second     batch.Held
	hop        *store.Hop

	// These are for one batch.
	vertices, from, to []datum.Ref
	degrees            []store.Degree
	room               []Arc
}

func newIntersection(b *op.Builder, step *plan.Expand) *intersection {
	second, direction := step.Closes.Across(step.To.Slot)
	hop := newHop(selectorOf(b, step.Closes.Edge), direction)
	hop.Mem = b.Mem()
	x := &intersection{neighbours: newNeighbours(b.Run, hop), second: b.Held(second)}
	x.hop = &x.ends[0].hop
	return x
}

// begin readies n rows, whose arcs will come so many at a time.
func (x *intersection) begin(scratch *batch.Scratch, n, arcs int) {
	x.second.Hold(x.run)
	x.hop.Refresh()
	x.neighbours.begin(scratch, arcs)
	x.vertices, x.degrees = refsOf(scratch, x.second.Vectors[0][:n]), ctx.Make[store.Degree](scratch.Context, n)
	x.from, x.to, x.room = ctx.Make[datum.Ref](scratch.Context, arcs), ctx.Make[datum.Ref](scratch.Context, arcs), ctx.Make[Arc](scratch.Context, arcs)
	x.hop.Degrees(x.vertices, x.degrees)
}

// keep returns the arcs that lead to a neighbour of their rows' second vertices.
func (x *intersection) keep(arcs []Arc) []Arc {
	from, to, kept := x.from[:len(arcs)], x.to[:len(arcs)], 0
	for i := range arcs {
		from[i], to[i] = x.vertices[arcs[i].Origin], arcs[i].To
	}
	x.each(from, to, pairSearch{isAny: true, room: x.room}, func(found []Arc) bool {
		for i := range found {
			arcs[kept] = arcs[found[i].Origin]
			kept++
		}
		return true
	})
	return arcs[:kept]
}

// find lists the neighbours of a row's second vertex, if they are far fewer than the links of its first.
func (x *intersection) find(row, links int, candidates *ctx.Vec[datum.Ref]) bool {
	const searchWork = 16 // for a candidate, in links
	own := x.degrees[row].Links()
	if own*searchWork > links || own > mostHashedLinks {
		return false
	}
	candidates.Truncate(0)
	for cursor := (ArcCursor{}); cursor.Vertex == 0; {
		n, work := x.hop.Read(x.vertices[row:][:1], &cursor, x.room)
		for _, arc := range x.room[:n] {
			candidates.Append(x.run.Mem, arc.To)
		}
		x.run.Spend(work)
	}
	slices.Sort(candidates.Items())
	candidates.Truncate(len(slices.Compact(candidates.Items())))
	return true
}
