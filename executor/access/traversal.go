package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// traversal is what listing the edges of an Expand and counting them have in common.
type traversal struct {
	run        *batch.Run
	step       *plan.Expand
	hop        store.Hop
	neighbours neighbours
	ends       batch.Held // From, and To if the row has it
	used       batch.Held // the edges, and lists of them, that edge uniqueness rules out

	// These are for one batch. They hold refs, a quarter of the size of values.
	from, to []datum.Ref
	room     []Arc
}

// newTraversal must follow the making of the operator's output.
func newTraversal(b *op.Builder, step *plan.Expand) traversal {
	t := traversal{run: b.Run, step: step, hop: newHop(selectorOf(b, step.Edge), step.Direction), used: b.Held(step.UsedEdges...)}
	t.hop.Mem = b.Mem()
	t.neighbours = newNeighbours(b.Run, t.hop)
	if len(step.To.Labels) > 0 {
		t.hop.Far = selectorOf(b, step.To)
	}
	if step.Into {
		t.ends = b.Held(step.From, step.To.Slot)
	} else {
		t.ends = b.Held(step.From)
	}
	return t
}

// begin readies a batch, in scratch that must last until it is done.
func (t *traversal) begin(scratch *batch.Scratch, n int) {
	const fewestArcs, mostArcs = 16, 512
	t.ends.Hold(t.run)
	t.used.Hold(t.run)
	t.hop.Refresh()
	t.from, t.room = refsOf(scratch, t.ends.Vectors[0][:n]), ctx.Make[Arc](scratch.Context, min(max(8*n, fewestArcs), mostArcs))
	if t.step.Into {
		t.to = refsOf(scratch, t.ends.Vectors[1][:n])
		t.neighbours.begin(scratch, n)
	} else {
		t.hop.Expect(n)
	}
}

// refsOf gives NoRef for null.
func refsOf(scratch *batch.Scratch, vertices batch.Vector) []datum.Ref {
	refs := ctx.Make[datum.Ref](scratch.Context, len(vertices))[:len(vertices)]
	for i := range vertices {
		refs[i] = vertices[i].Ref()
		if vertices[i].IsNull() {
			refs[i] = store.NoRef
		}
	}
	return refs
}

// read gives the next arcs of the rows before end.
func (t *traversal) read(cursor *ArcCursor, end int) []Arc {
	n, work := t.hop.Read(t.from[:end], cursor, t.room)
	t.run.Spend(1 + work>>2)
	return t.room[:n]
}

// unused drops the arcs whose rows have already matched their edges.
func (t *traversal) unused(arcs []Arc) []Arc {
	for _, used := range t.used.Vectors {
		kept := 0
		if used[0].Kind() == datum.KindList {
			for _, arc := range arcs {
				if !t.isAmong(arc.Edge, used[arc.Origin].Items()) {
					arcs[kept] = arc
					kept++
				}
			}
			arcs = arcs[:kept]
			continue
		}
		for kept < len(arcs) && used[arcs[kept].Origin].Ref() != arcs[kept].Edge {
			kept++
		}
		for i := kept + 1; i < len(arcs); i++ {
			if used[arcs[i].Origin].Ref() != arcs[i].Edge {
				arcs[kept] = arcs[i]
				kept++
			}
		}
		arcs = arcs[:kept]
	}
	return arcs
}

func (t *traversal) isAmong(edge datum.Ref, edges []datum.Value) bool {
	t.run.Spend(len(edges) >> 3)
	for i := range edges {
		if edges[i].Ref() == edge {
			return true
		}
	}
	return false
}
