package path

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/plan"
)

// walker is a path under construction. It holds the path to everything that the pattern asks:
// its mode, its quantifiers, and its conditions on repetitions and on the whole. Its stack is its
// own, since a path may be far longer than the machine's stack is deep.
type walker struct {
	*searcher
	way    way
	frames ctx.Vec[frame]
	// goal is where the path must end, or anyVertex.
	goal datum.Ref
	// tip is the vertex from which a way to the goal is being looked for.
	tip datum.Ref
	// crossed has the path's edges or, under a mode that restricts vertices, those too.
	crossed refSet
	// restrictsVertices is set under ACYCLIC and SIMPLE.
	restrictsVertices bool
	// mostVisits, unless it is 0, limits how often a walk may come back to the same place in a segment.
	mostVisits int64
}

// frame is one vertex of the path, in one state.
type frame struct {
	vertex datum.Ref
	move
	state, segment int32
	// edges counts those of the segment so far, and length those of the path.
	edges, length int32
	distance      float64
	choices
}

const anyVertex = datum.Ref(math.MaxUint32)

func (w *walker) top() *frame { return &w.frames.Items()[w.frames.Len()-1] }

// begin starts a path. The last one may have been cut short.
func (w *walker) begin(way way, vertex, goal datum.Ref) {
	for w.frames.Len() > 0 {
		w.retreat()
	}
	w.way, w.goal = way, goal
	w.frames.Append(w.mem, frame{vertex: vertex, state: w.ends[way], segment: int32(way) * int32(len(w.segments)-1), move: move{transition: -1}})
	if w.restrictsVertices {
		w.crossed.add(w.mem, vertex)
	}
}

// mayGoOn reports whether the path could take another edge at all.
func (w *walker) mayGoOn(f *frame) bool {
	if int64(f.edges) >= w.segments[f.segment].maxEdges || !w.weighted && float64(f.length) >= w.longest {
		return false
	}
	if !w.restrictsVertices {
		return true
	}
	// It would have to come back to its goal, or it has closed a cycle.
	if f.length == 0 {
		return w.Mode == plan.Simple || f.vertex != w.goal
	}
	return f.vertex != w.goal && f.vertex != w.frames.Items()[0].vertex
}

// advance extends the path by a move that has passed its transition's tests, if the rest of the pattern allows.
// For an edge, mayGoOn must have been true.
func (w *walker) advance(m move, vertex datum.Ref, distance float64) bool {
	from, step := w.top(), &w.transitions[m.transition]
	next := frame{vertex: vertex, move: m, state: step.to[w.way], segment: from.segment, edges: from.edges, length: from.length, distance: distance}
	s := &w.segments[from.segment]
	if step.hop == nil {
		if step.isJunction {
			if int64(from.edges) < s.minEdges {
				return false
			}
			next.segment, next.edges = next.segment+1-2*int32(w.way), 0
		}
		w.frames.Append(w.mem, next)
		return true
	}
	if w.UniqueEdges && w.crossed.has(m.edge) || w.restrictsVertices && w.revisits(vertex) {
		return false
	}
	next.edges++
	next.length++
	w.frames.Append(w.mem, next)
	w.cross(&next)
	if (s.condition != nil || w.mostVisits > 0) && int(next.edges)%len(s.hops) == 0 && !w.acceptsRepetition(s) {
		w.retreat()
		return false
	}
	return true
}

// revisits reports whether going to a vertex would break an acyclic or a simple path.
func (w *walker) revisits(vertex datum.Ref) bool {
	return w.crossed.has(vertex) && (w.Mode == plan.Acyclic || vertex != w.frames.Items()[0].vertex)
}

func (w *walker) retreat() {
	last := w.frames.Len() - 1
	w.uncross(last)
	w.frames.Truncate(last)
}

// cross notes what the path uses up by its move to a frame.
func (w *walker) cross(f *frame) {
	if w.UniqueEdges {
		w.crossed.add(w.mem, f.edge)
	}
	if w.restrictsVertices {
		w.crossed.add(w.mem, f.vertex)
	}
}

// uncross undoes cross for the frame at a position.
func (w *walker) uncross(at int) {
	frames := w.frames.Items()
	f := &frames[at]
	tookEdge := at > 0 && f.length > frames[at-1].length
	if tookEdge && w.UniqueEdges {
		w.crossed.remove(f.edge)
	}
	if w.restrictsVertices && (at == 0 || tookEdge && f.vertex != frames[0].vertex) {
		w.crossed.remove(f.vertex)
	}
}

// acceptsRepetition tests the repetition that the path has just completed.
func (w *walker) acceptsRepetition(s *segment) bool {
	frames := w.frames.Items()
	if w.mostVisits > 0 && w.visits(s) > w.mostVisits {
		return false
	}
	if s.condition == nil {
		return true
	}
	mark, graph, locals := w.scratch.Mark(), w.run.Graph, s.condition.locals
	frames = frames[len(frames)-1-len(s.hops):]
	for i := range locals {
		slot := locals[i]
		if w.way == backward {
			slot = locals[len(locals)-1-i]
		}
		switch {
		case slot == plan.NoSlot:
		case i%2 == 0:
			w.run.Frame[slot] = w.scratch.Single(graph.Vertex(frames[i/2].vertex))
		default:
			w.run.Frame[slot] = w.scratch.Single(graph.Edge(frames[i/2+1].edge))
		}
	}
	holds := s.condition.isTrue()
	w.scratch.Release(mark)
	return holds
}

// visits counts how often the segment has been where it is now, since it had its least repetitions.
// A walk with more than k such visits is not among the best k, since leaving out its cycles gives k that are no worse.
func (w *walker) visits(s *segment) (count int64) {
	frames := w.frames.Items()
	last := &frames[len(frames)-1]
	for back := 0; int64(int(last.edges)-back) >= s.minEdges; back += len(s.hops) {
		if f := &frames[len(frames)-1-back]; f.vertex == last.vertex && f.state == last.state {
			count++
		}
	}
	w.run.Spend(int(last.edges) >> 3)
	return count
}

// hasArrived reports whether the path is one that the automaton and the quantifiers accept.
func (w *walker) hasArrived(f *frame) bool {
	return f.state == w.ends[1-w.way] && (w.goal == anyVertex || f.vertex == w.goal) && int64(f.edges) >= w.segments[f.segment].minEdges
}

// withoutCrossings drops the arcs that the rest of the path could not take. It lets them
// reach the tip and the goal, since searches start from those two and must be able to meet there.
func (w *walker) withoutCrossings(arcs []access.Arc) []access.Arc {
	kept := arcs[:0]
	for _, arc := range arcs {
		if !w.crossed.has(arc.Edge) && (arc.To == w.tip || arc.To == w.goal || !w.crossed.has(arc.To)) {
			kept = append(kept, arc)
		}
	}
	return kept
}

// follow makes the path the walk to a forward tree's node, and then that from a backward tree's, if there
// is one. It reports whether that is a path which the pattern allows, short of its whole condition.
func (w *walker) follow(near *tree, nearPlace int32, far *tree, farPlace int32) bool {
	w.lineage.Truncate(0)
	nodes, vertices := near.nodes.Items(), near.vertices.Items()
	for ; nodes[nearPlace].parent >= 0; nearPlace = nodes[nearPlace].parent {
		w.lineage.Append(w.mem, nearPlace)
	}
	w.begin(forward, vertices[nearPlace], anyVertex)
	for _, place := range slices.Backward(w.lineage.Items()) {
		if !w.take(nodes[place].move, vertices[place]) {
			return false
		}
	}
	if far != nil {
		nodes, vertices = far.nodes.Items(), far.vertices.Items()
		for n := &nodes[farPlace]; n.parent >= 0; n = &nodes[n.parent] {
			if !w.take(n.move, vertices[n.parent]) {
				return false
			}
		}
	}
	w.run.Spend(w.frames.Len())
	return w.hasArrived(w.top())
}

func (w *walker) take(m move, vertex datum.Ref) bool {
	return (w.transitions[m.transition].hop == nil || w.mayGoOn(w.top())) && w.advance(m, vertex, 0)
}
