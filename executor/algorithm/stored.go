package algorithm

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/plan"
)

// edgeFinder finds the edges of the graph that arcs stand for. A projection does not keep them, since few paths are ever asked for.
type edgeFinder struct {
	*job
	reader      *access.Reader
	weight      string
	adjacencies []*access.Adjacency // for each type of the view
	room        []access.Arc
	// For each vertex, after has the last arc that led to it plus one, and found has that arc's edge.
	after []int32
	found []datum.Ref
	// These are a vector of one each.
	vertex      [1]datum.Ref
	edge, value [1]datum.Value
}

// storedPath makes a path of the graph's own entities, or null if one of them is not there. Each
// hop leaves the vertex before it or, if the hops are the branches of a tree, its parent.
func (j *job) storedPath(source int32, hops []kernel.Hop, tree []kernel.Branch) datum.Value {
	if j.finder == nil {
		j.finder = j.newEdgeFinder()
	}
	f, from := j.finder, source
	items := datum.NewItems(j.rowMem, 2*len(hops)+1)[:1]
	items[0] = f.reader.Vertex(j.view.IDs[source])
	if items[0].IsNull() {
		return datum.Null
	}
	for at, hop := range hops {
		arc, to := hop.Arc, hop.To
		if tree != nil {
			from = tree[tree[at+1].Parent].To
		}
		end := f.reader.Vertex(j.view.IDs[to])
		if end.IsNull() || f.after[to] != arc+1 && !f.find(f.reader.Vertex(j.view.IDs[from]), end, arc) {
			return datum.Null
		}
		items, from = append(items, f.reader.Entity(f.found[to]), end), to
	}
	return datum.Path(items)
}

func (j *job) newEdgeFinder() *edgeFinder {
	n := len(j.view.IDs)
	f := &edgeFinder{job: j, reader: readerOf(j.env), weight: j.text(weighted.name), after: j.Ints(n)}
	f.room, f.found = ctx.Make[access.Arc](j.Mem, 256), ctx.Make[datum.Ref](j.Mem, n)
	for _, edges := range j.view.Types {
		f.adjacencies = append(f.adjacencies, f.reader.Edges(edges.StoredTypes))
	}
	return f
}

// find notes the edge that is most like an arc, and reports whether there is any.
func (f *edgeFinder) find(start, end datum.Value, arc int32) bool {
	to, best := f.g.Targets[arc], 0
	f.vertex[0] = end.Ref()
	for at, edges := range f.view.Types {
		direction := plan.Incoming
		if edges.Undirected || edges.FromRows {
			direction = plan.Either
		} else if edges.Reversed {
			direction = plan.Outgoing
		}
		for cursor := (access.ArcCursor{}); cursor.Vertex == 0; {
			for _, stored := range f.adjacencies[at].Read(f.vertex[:], direction, &cursor, f.room) {
				if stored.To != start.Ref() {
					continue
				}
				if likeness := f.likeness(f.reader.Entity(stored.Edge), end, edges, arc); likeness > best {
					best, f.after[to], f.found[to] = likeness, arc+1, stored.Edge
				}
			}
		}
	}
	return best > 0
}

// likeness is above zero. It counts the same weight most, then the same type, and then the same direction.
func (f *edgeFinder) likeness(edge, end datum.Value, edges *projection.Edges, arc int32) int {
	likeness, entities := 1, f.reader.Entities()
	if f.weight != "" {
		f.edge[0] = edge
		f.reader.ReadProperty(f.rowMem, f.edge[:], edges.Column(f.weight).Key, f.value[:])
		if f.value[0].IsNumber() && f.value[0].AsFloat() == f.g.Weight(arc) {
			likeness += 4
		}
	}
	if !edges.FromRows || entities.Labels(edge)[0] == edges.Name {
		likeness += 2
	}
	if _, own := entities.Endpoints(edge); own == end {
		likeness++
	}
	return likeness
}
