package path

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/plan"
)

// route is a finished path, from the pattern's left end to its right.
type route struct {
	vertices, edges []datum.Ref
	// lengths counts the edges of each segment.
	lengths []datum.Ref
}

// routeSize is the room that a route of some length takes, in refs.
func (s *searcher) routeSize(length int) int { return 2*length + 1 + len(s.segments) }

func (s *searcher) routeIn(room []datum.Ref) route {
	length := (len(room) - 1 - len(s.segments)) / 2
	return route{room[:length+1], room[length+1:][:length], room[2*length+1:]}
}

// trace writes down the walker's path.
func (w *walker) trace(room []datum.Ref) route {
	r, frames := w.routeIn(room), w.frames.Items()
	r.vertices[0] = frames[0].vertex
	for i := 1; i < len(frames); i++ {
		if f := &frames[i]; f.length > frames[i-1].length {
			r.vertices[f.length], r.edges[f.length-1] = f.vertex, f.edge
		}
	}
	for i := range frames {
		r.lengths[frames[i].segment] = datum.Ref(frames[i].edges)
	}
	if w.reversed != (w.way == backward) {
		slices.Reverse(r.vertices)
		slices.Reverse(r.edges)
	}
	if w.reversed {
		slices.Reverse(r.lengths)
	}
	return r
}

// route views the walker's path, until the next call.
func (w *walker) route() route {
	w.routeRoom.Truncate(0)
	return w.trace(w.routeRoom.Extend(w.mem, w.routeSize(int(w.top().length))))
}

// output is a value that a path yields.
type output struct {
	slot plan.Slot
	kind outputKind
	// segment is in the order written. A junction's is the one after it.
	segment int
	// position is as in plan.Group.
	position int
}

type outputKind uint8

const (
	allEdges outputKind = iota
	totalCost
	segmentEdges
	fixedEdge
	junctionVertex
	groupItems
)

// outputsOf lists everything that a step yields, but for its far end.
func outputsOf(step *plan.PathSearch) []output {
	p := step.Pattern
	outputs := []output{{slot: step.Edges.Slot, kind: allEdges}, {slot: p.Cost, kind: totalCost}}
	for i, s := range p.Segments {
		switch {
		case s.Fixed:
			outputs = append(outputs, output{slot: s.Edges, kind: fixedEdge, segment: i})
		case s.Edges != step.Edges.Slot:
			outputs = append(outputs, output{slot: s.Edges, kind: segmentEdges, segment: i})
		}
		for _, group := range s.Groups {
			outputs = append(outputs, output{group.Slot, groupItems, i, group.Position})
		}
	}
	for i, junction := range p.Junctions {
		outputs = append(outputs, output{slot: junction.Slot, kind: junctionVertex, segment: i + 1})
	}
	return outputs
}

// value builds an output in mem.
func (s *searcher) value(o output, r route, mem *ctx.Context) datum.Value {
	graph, first := s.run.Graph, 0
	for _, length := range r.lengths[:o.segment] {
		first += int(length)
	}
	refs, stride := r.edges[first:][:r.lengths[o.segment]], 1
	count := len(refs)
	switch o.kind {
	case totalCost:
		return s.costOf(r, mem)
	case fixedEdge:
		return graph.Edge(refs[0])
	case junctionVertex:
		return graph.Vertex(r.vertices[first])
	case allEdges:
		refs, count = r.edges, len(r.edges)
	case groupItems:
		stride = len(s.Segments[o.segment].Hops)
		count /= stride
		if o.position%2 == 0 {
			refs = r.vertices[first:]
		}
	}
	items := datum.NewItems(mem, count)
	for i := range items {
		items[i] = graph.Entity(refs[o.position/2+i*stride])
	}
	s.run.Spend(count >> 2)
	return datum.List(items)
}

// costOf adds up a route's costs as the language would, so that integers and numerics stay exact.
func (s *searcher) costOf(r route, mem *ctx.Context) datum.Value {
	mark, total, at, w := s.scratch.Mark(), datum.Int(0), 0, forward
	if s.reversed {
		w = backward
	}
	for written, length := range r.lengths {
		for i := range int(length) {
			cost := datum.Int(1)
			if f := s.writtenHop(written, i).cost; f != nil {
				arc := [1]access.Arc{{From: r.vertices[at], Edge: r.edges[at], To: r.vertices[at+1]}}
				cost = f.onArcs(arc[:], w)[0]
				checkedCost(cost)
			}
			total = datum.Add(s.scratch.Context, total, cost)
			at++
		}
	}
	s.run.Spend(at)
	if mem == s.scratch.Context {
		return total
	}
	total = datum.Copy(mem, total)
	s.scratch.Release(mark)
	return total
}

// writtenHop returns the hop of a segment's nth edge. Both count in the order written.
func (p *pattern) writtenHop(segment, nth int) *hop {
	if !p.reversed {
		hops := p.segments[segment].hops
		return &hops[nth%len(hops)]
	}
	hops := p.segments[len(p.segments)-1-segment].hops
	return &hops[len(hops)-1-nth%len(hops)]
}

// meetsCondition tests the walker's path against the pattern's condition on the whole.
func (w *walker) meetsCondition() bool {
	if w.condition == nil {
		return true
	}
	mark, r := w.scratch.Mark(), w.route()
	// Computing a cost uses the frame, so every value is made before any is bound.
	values := w.scratch.Vector(len(w.outputs))
	for i, slot := range w.condition.locals {
		if slot != plan.NoSlot {
			values[i] = w.value(w.outputs[i], r, w.scratch.Context)
		}
	}
	for i, slot := range w.condition.locals {
		if slot != plan.NoSlot {
			w.run.Frame[slot] = values[i:][:1]
		}
	}
	holds := w.condition.isTrue()
	w.scratch.Release(mark)
	return holds
}
