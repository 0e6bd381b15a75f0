package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Arc is an edge as it is followed, from one vertex to another.
type Arc = store.Arc

// Adjacency reads the visible edges of some types, in one direction, for searches that
// keep their own frontiers. It gives them in batches, so that policies run on vectors.
type Adjacency struct {
	run      *batch.Run
	types    *store.Selector
	security *RowSecurity // or nil
}

// NewAdjacency makes an Adjacency for the edges of any of some types, or with none, for all.
// security is the reader's RowSecurity, which several may share.
func (r *Reader) NewAdjacency(types []string, security *RowSecurity) *Adjacency {
	return &Adjacency{run: r.run, types: r.run.Graph.Select(datum.KindEdge, types), security: security}
}

// ArcCursor is a place in the edges of a list of vertices. The zero ArcCursor is the start.
type ArcCursor = store.ArcCursor

// Read fills the start of room with the next arcs from some vertices, and returns that
// part. Its work is bounded, so it may give none although the cursor has not passed them all.
func (a *Adjacency) Read(vertices []datum.Ref, direction plan.Direction, cursor *ArcCursor, room []Arc) []Arc {
	hop := newHop(a.types, direction)
	hop.Refresh()
	if len(vertices) > 1 && *cursor == (ArcCursor{}) {
		hop.Prefetch(vertices)
	}
	n, work := hop.Read(vertices, cursor, room)
	a.run.Spend(1 + work>>1)
	if a.security != nil && n > 0 {
		return a.security.keepVisible(room[:n])
	}
	return room[:n]
}

// Prefetch readies the cache for vertices, or nulls, that will be read one at a time.
func (a *Adjacency) Prefetch(scratch *batch.Scratch, vertices batch.Vector, direction plan.Direction) {
	hop, mark := newHop(a.types, direction), scratch.Mark()
	hop.Refresh()
	hop.Prefetch(refsOf(scratch, vertices))
	scratch.Release(mark)
}

func newHop(edges *store.Selector, direction plan.Direction) store.Hop {
	switch direction {
	case plan.Outgoing:
		return store.Hop{Edges: edges, First: store.Out, Last: store.Out}
	case plan.Incoming:
		return store.Hop{Edges: edges, First: store.In, Last: store.In}
	default:
		return store.Hop{Edges: edges, First: store.Out, Last: store.In}
	}
}

func (s *RowSecurity) keepVisible(arcs []Arc) []Arc {
	mark, edges := s.scratch.Mark(), s.scratch.Vector(len(arcs))
	for i, arc := range arcs {
		edges[i] = s.run.Graph.Edge(arc.Edge)
	}
	kept := arcs[:0]
	for i, isHidden := range s.hidden(edges) {
		if !isHidden {
			kept = append(kept, arcs[i])
		}
	}
	s.scratch.Release(mark)
	return kept
}

// LabelTest tests whether vertices that have been found have some labels.
type LabelTest struct{ selector *store.Selector }

// NewLabelTest makes a test for all of some labels.
func (r *Reader) NewLabelTest(labels []string) *LabelTest {
	return &LabelTest{r.run.Graph.Select(datum.KindVertex, labels)}
}

// Passes tests one vertex.
func (t *LabelTest) Passes(vertex datum.Ref) bool {
	t.selector.Refresh()
	return t.selector.PicksAll() || t.selector.Picks(vertex)
}

// Keep returns the arcs that lead to a vertex that passes, in their own room.
func (t *LabelTest) Keep(arcs []Arc) []Arc {
	t.selector.Refresh()
	if t.selector.PicksAll() {
		return arcs
	}
	return slices.DeleteFunc(arcs, func(arc Arc) bool { return !t.selector.Picks(arc.To) })
}
