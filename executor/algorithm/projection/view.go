package projection

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

// View is the part of a projection that has some of its labels and types. Its vertices are numbered anew.
type View struct {
	Projection *Projection
	IDs        []int64
	Types      []*Edges
	// vertices has the projection's number for each, and numbers is the way back. Both are nil if all are there.
	vertices, numbers []int32
}

// View takes the vertices that have any of some labels, and the edges of some types. With none or a star, it takes all.
func (p *Projection) View(w *kernel.Work, labels, types []string) *View {
	v := &View{Projection: p, IDs: p.IDs}
	var known []string
	for _, edges := range p.Types {
		known = append(known, edges.Name)
		if len(types) == 0 || slices.Contains(types, "*") || slices.Contains(types, edges.Name) {
			v.Types = append(v.Types, edges)
		}
	}
	for _, name := range types {
		if name != "*" && p.Type(name) == nil {
			panic(Invalid("the projection has no type %q; it has %q", name, known))
		}
	}
	if len(labels) > 0 && !slices.Contains(labels, "*") {
		v.pickVertices(w, labels)
	}
	return v
}

func (v *View) pickVertices(w *kernel.Work, labels []string) {
	p, n := v.Projection, len(v.IDs)
	isPicked := w.Flags(n)
	for _, name := range labels {
		has := p.Label(name).Has
		for i := range isPicked {
			isPicked[i] = isPicked[i] || has == nil || has[i]
		}
		w.Tick(n)
	}
	v.IDs, v.vertices, v.numbers = ctx.Make[int64](w.Mem, n)[:0], w.Ints(n)[:0], w.Ints(n)
	for i, picked := range isPicked {
		v.numbers[i] = kernel.None
		if picked {
			v.numbers[i] = int32(len(v.IDs))
			v.IDs, v.vertices = append(v.IDs, p.IDs[i]), append(v.vertices, int32(i))
		}
	}
}

// InProjection returns the number that a vertex has there.
func (v *View) InProjection(vertex int32) int32 {
	if v.numbers == nil {
		return vertex
	}
	return v.vertices[vertex]
}

// Arcs is the most that there are, counting an undirected edge twice.
func (v *View) Arcs() int { return countArcs(v.Types) }

// UndirectedTypes counts the types whose edges are undirected.
func (v *View) UndirectedTypes() (count int) {
	for _, edges := range v.Types {
		if edges.Undirected {
			count++
		}
	}
	return count
}

// Shape says how an algorithm wants its arcs.
type Shape uint8

// The shapes.
const (
	// AsProjected has an arc for a directed edge, and two for an undirected one.
	AsProjected Shape = iota
	// Backward is that, turned round.
	Backward
	// BothWays has two for every edge.
	BothWays
	// OneWay has one for every edge.
	OneWay
)

// ways says which arcs an edge has.
func (s Shape) ways(undirected bool) (forward, backward bool) {
	both := s == BothWays || undirected && s != OneWay
	return both || s != Backward, both || s == Backward
}

func (s Shape) cost(edges int, undirected bool) (arcs int, copies bool) {
	forward, backward := s.ways(undirected)
	if forward && backward {
		edges *= 2
	}
	return edges, backward
}

// Cost returns the most arcs that Graph gives, and whether it copies them.
func (v *View) Cost(shape Shape) (arcs int, copies bool) {
	for _, edges := range v.Types {
		own, isCopied := shape.cost(len(edges.Targets), edges.Undirected)
		arcs, copies = arcs+own, copies || isCopied
	}
	return arcs, copies || len(v.Types) != 1 || v.numbers != nil
}

// Graph gives the arcs, weighted by a property unless that is empty. Each must have it.
func (v *View) Graph(w *kernel.Work, shape Shape, weight string) kernel.Graph {
	var parts []kernel.Part
	for _, edges := range v.Types {
		part := kernel.Part{Graph: edges.Graph}
		part.Forward, part.Backward = shape.ways(edges.Undirected)
		if weight != "" {
			part.Weights = edges.Values(weight)
		}
		parts = append(parts, part)
	}
	if _, copies := v.Cost(shape); !copies {
		return parts[0].Graph
	}
	return w.Combine(len(v.IDs), parts, v.numbers)
}

// Values returns each edge's value of a property. It fails if there is no such property.
func (e *Edges) Values(name string) []float64 {
	if column := e.Column(name); column != nil {
		return column.Values
	}
	var known []string
	for _, column := range e.Columns {
		known = append(known, column.Name)
	}
	panic(Invalid("the projection's edges of the type %q have no property %q; they have %q. Project it with relationshipProperties", e.Name, name, known))
}

// CheckWeights refuses a graph with an arc that has no weight, or one below a bound. A sum must not overflow either.
func (v *View) CheckWeights(w *kernel.Work, g kernel.Graph, name string, least float64, rule string) {
	const heaviest = 1e150
	w.Tick(len(g.Weights))
	for arc, weight := range g.Weights {
		if weight >= least && math.Abs(weight) <= heaviest {
			continue
		}
		from := 0
		for int(g.Offsets[from+1]) <= arc {
			from++
		}
		start, end := v.IDs[from], v.IDs[g.Targets[arc]]
		switch {
		case math.IsNaN(weight):
			panic(Invalid("the edge between the vertices %d and %d has no number for the weight %q; project that with a defaultValue", start, end, name))
		case weight >= least || least == math.Inf(-1):
			rule = "must be within 1e150 of zero"
		}
		panic(Invalid("a weight %s, but %q is %v on the edge between the vertices %d and %d", rule, name, weight, start, end))
	}
}

// Values returns those of a vertex property.
func (v *View) Values(w *kernel.Work, name string) []datum.Value {
	all := v.Projection.Values(name)
	if v.numbers == nil {
		return all
	}
	values := ctx.Make[datum.Value](w.Mem, len(v.vertices))
	for i, vertex := range v.vertices {
		values[i] = all[vertex]
	}
	return values
}
