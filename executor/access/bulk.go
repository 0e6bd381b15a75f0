package access

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

// These serve procedures, which learn only as they run what they are to read.

// Vertex implements function.Finder.
func (r *Reader) Vertex(id int64) datum.Value {
	vertex := r.run.Graph.Find(datum.KindVertex, id)
	if vertex.IsNull() || !r.Sees(vertex) {
		return datum.Null
	}
	return vertex
}

// Entity makes the value of one that has been found.
func (r *Reader) Entity(ref datum.Ref) datum.Value { return r.run.Graph.Entity(ref) }

// Count counts what Each would visit.
func (r *Reader) Count(kind datum.Kind, labels []string) (count int64) {
	if !r.IsRestricted() {
		return r.run.Graph.Count(kind, labels)
	}
	r.Each(kind, labels, func(datum.Value) { count++ })
	return count
}

// Edges is NewAdjacency with the reader's own row security.
func (r *Reader) Edges(types []string) *Adjacency { return r.NewAdjacency(types, r.ownSecurity()) }

// Label returns a label as the graph spells it. SQL has folded a property graph's names to lower case.
func (r *Reader) Label(name string) string {
	if joinIndex := r.run.Graph.JoinIndex(); joinIndex != nil && !joinIndex.HasLabel(name) {
		return strings.ToLower(name)
	}
	return name
}

// ReadProperty fills out with one property of some entities that have been found. What must be computed goes in mem.
func (r *Reader) ReadProperty(mem *ctx.Context, entities batch.Vector, key string, out batch.Vector) {
	graph := r.run.Graph
	if joinIndex := graph.JoinIndex(); joinIndex != nil && !joinIndex.HasProperty(key) {
		key = strings.ToLower(key)
	}
	done := 0
	if !r.Schema.IsVirtual(key) {
		done = graph.ReadProperty(entities, graph.Key(key), out)
	}
	for ; done < len(entities); done++ {
		out[done] = r.Entities().Property(mem, entities[done], key)
	}
	r.run.Spend(len(entities))
}

// GraphSerial tells the graph that is read from every other.
func (r *Reader) GraphSerial() int64 { return r.run.Graph.Serial() }
