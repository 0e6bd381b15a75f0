package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Arc is an edge as it is followed, from one vertex to another.
type Arc struct {
	From, Edge, To datum.Ref
	// Origin is the position of From among the vertices that were asked about.
	Origin int32
}

// Adjacency reads the visible edges of some types, in one direction, for searches that
// keep their own frontiers. It gives them in batches, so that policies run on vectors.
type Adjacency struct {
	run      *batch.Run
	graph    *store.Graph
	types    *store.Selector
	security *RowSecurity // or nil
}

// NewAdjacency makes an Adjacency for the edges of any of some types, or with none, for all.
// security is the reader's RowSecurity, which several may share.
func (r *Reader) NewAdjacency(types []string, security *RowSecurity) *Adjacency {
	return &Adjacency{run: r.run, graph: r.run.Graph, types: r.run.Graph.Select(datum.KindEdge, types), security: security}
}

// ArcCursor is a place in the edges of a list of vertices. The zero ArcCursor is the start.
type ArcCursor struct {
	// Vertex is how many of the vertices have been read to their end.
	Vertex int32
	at     uint32
	// turned is set once an undirected read has passed from the outgoing edges to the incoming.
	turned bool
}

// Read fills the start of room with the next arcs from some vertices, oldest first, and returns
// that part. Its work is bounded, so it may give none although the cursor has not passed them all.
func (a *Adjacency) Read(vertices []datum.Ref, direction plan.Direction, cursor *ArcCursor, room []Arc) []Arc {
	a.types.Refresh()
	first, last := sides(direction)
	if len(vertices) > 1 && *cursor == (ArcCursor{}) {
		for side := first; side <= last; side++ {
			a.graph.Prefetch(vertices, 1, side)
		}
	}
	n, work, anyType := 0, 0, a.types.PicksAll()
	for int(cursor.Vertex) < len(vertices) && n < len(room) && work < linksPerCheckpoint {
		from, side, loop := vertices[cursor.Vertex], first, store.NoRef
		if cursor.turned {
			side, loop = last, from // a loop is on both sides, and must be given once
		}
		links := a.graph.Links(from, side)[cursor.at:]
		part, origin := links[:min(len(links), len(room)-n)], cursor.Vertex
		for _, link := range part {
			if link.Other != loop && (anyType || a.types.PicksEdge(link.Edge)) {
				room[n] = Arc{from, link.Edge, link.Other, origin}
				n++
			}
		}
		work += 1 + len(part)
		switch {
		case len(part) < len(links):
			cursor.at += uint32(len(part))
		case side != last:
			cursor.at, cursor.turned = 0, true
		default:
			*cursor = ArcCursor{Vertex: origin + 1}
		}
	}
	a.run.Spend(1 + work>>1)
	if a.security != nil && n > 0 {
		return a.security.keepVisible(room[:n])
	}
	return room[:n]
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
