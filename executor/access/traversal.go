package access

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// traversal is the rows that an expand takes and gives.
type traversal struct {
	out             op.FanOut // its columns are the edge and the far vertex
	step            *plan.Expand
	graph           *store.Graph
	edges, vertices *store.Selector
	ends            batch.Held         // From, and To if the row has it
	matched         batch.Held         // the edges, and lists of them, that edge uniqueness rules out
	used            ctx.Vec[datum.Ref] // the edges in matched, for one row
}

// anyVertex stands for a far end that is not given.
const anyVertex = datum.Ref(math.MaxUint32)

func newTraversal(b *op.Builder, step *plan.Expand, next op.Operator) traversal {
	t := traversal{step: step, graph: b.Run.Graph, edges: selectorOf(b, step.Edge), vertices: selectorOf(b, step.To)}
	if step.Into {
		t.out = b.FanOut(next, step.Edge.Slot, plan.NoSlot)
		t.ends = b.Held(step.From, step.To.Slot)
	} else {
		t.out = b.FanOut(next, step.Edge.Slot, step.To.Slot)
		t.ends = b.Held(step.From)
	}
	t.matched = b.Held(step.UsedEdges...)
	return t
}

func (t *traversal) hold() {
	t.ends.Hold(t.out.Run)
	t.matched.Hold(t.out.Run)
	t.refresh()
}

// refresh must follow a push, after which there may be new labels.
func (t *traversal) refresh() {
	t.edges.Refresh()
	t.vertices.Refresh()
}

// begin readies a row, and returns its ends. A null end has no edges.
func (t *traversal) begin(row int) (from, to datum.Ref, ok bool) {
	start := t.ends.Vectors[0][row]
	from, to, ok = start.Ref(), anyVertex, !start.IsNull()
	if t.step.Into {
		end := t.ends.Vectors[1][row]
		to, ok = end.Ref(), ok && !end.IsNull()
	}
	t.used.Truncate(0)
	for _, vector := range t.matched.Vectors {
		edges := vector[row : row+1]
		if edges[0].Kind() == datum.KindList {
			edges = edges[0].Items()
		}
		for _, edge := range edges {
			t.used.Append(t.out.Run.Mem, edge.Ref())
		}
	}
	return from, to, ok
}

// sides returns the first and last of the lists that a direction reads.
func sides(direction plan.Direction) (first, last store.Side) {
	switch direction {
	case plan.Outgoing:
		return store.Out, store.Out
	case plan.Incoming:
		return store.In, store.In
	default:
		return store.Out, store.In
	}
}

func (t *traversal) degree(vertex datum.Ref, direction plan.Direction) (degree int) {
	for side, last := sides(direction); side <= last; side++ {
		degree += len(t.graph.Links(vertex, side))
	}
	return degree
}
