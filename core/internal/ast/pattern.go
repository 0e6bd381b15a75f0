package ast

import "slices"

// Path is a path pattern of either language. Edges[i] joins Vertices[i] and Vertices[i+1].
// Parts in parentheses are merged into it, unless they have a quantifier.
type Path struct {
	Offset   int
	Name     Name
	Selector Selector
	// Mode is in lower case, or empty.
	Mode     string
	Vertices []Element
	Edges    []Edge
	// Parts has the name and the WHERE of each part in parentheses that has either.
	Parts []Part
}

// Part is a stretch of a path, from one of its Vertices to another.
type Part struct {
	Name        Name
	Where       Expr
	First, Last int
}

// Selector says which of the paths that have the same ends are wanted.
type Selector struct {
	Search Search
	// Count is a *Literal or a *Parameter, or nil for 1.
	Count Expr
	// IsFunction is set for shortestPath() and allShortestPaths().
	IsFunction bool
}

// Search is the order in which a Selector chooses.
type Search uint8

// The searches.
const (
	EveryPath Search = iota
	Shortest
	ShortestGroups
	Cheapest
)

// AddVertex adds a vertex. One that follows no edge is a further pattern for the last.
func (p *Path) AddVertex(vertex Element) {
	if len(p.Vertices) == len(p.Edges) {
		p.Vertices = append(p.Vertices, vertex)
		return
	}
	last := &p.Vertices[len(p.Vertices)-1]
	earlier := *last
	for *last = vertex; last.Before != nil; {
		last = last.Before
	}
	last.Before = &earlier
}

// AddEdge adds an edge, and any vertex before it that was left out.
func (p *Path) AddEdge(edge Edge) {
	p.End(edge.Offset)
	p.Edges = append(p.Edges, edge)
}

// End adds the last vertex, if that was left out.
func (p *Path) End(offset int) {
	if len(p.Vertices) == len(p.Edges) {
		p.Vertices = append(p.Vertices, Element{Offset: offset})
	}
}

// AddPart adds a part in parentheses that has no quantifier.
func (p *Path) AddPart(part *Path, where Expr) {
	first := len(p.Edges)
	for i, vertex := range part.Vertices {
		if i > 0 {
			p.AddEdge(part.Edges[i-1])
		}
		p.AddVertex(vertex)
	}
	for _, inner := range part.Parts {
		p.Parts = append(p.Parts, Part{inner.Name, inner.Where, first + inner.First, first + inner.Last})
	}
	if part.Name.Text != "" || where != nil {
		p.Parts = append(p.Parts, Part{part.Name, where, first, len(p.Edges)})
	}
}

// Size counts the patterns for vertices and edges, with those within quantifiers.
func (p *Path) Size() int {
	size := len(p.Edges)
	for i := range p.Vertices {
		for vertex := &p.Vertices[i]; vertex != nil; vertex = vertex.Before {
			size++
		}
	}
	for i := range p.Edges {
		if group := p.Edges[i].Group; group != nil {
			size += group.Size()
		}
	}
	return size
}

// HasCost reports whether any edge has a COST.
func (p *Path) HasCost() bool {
	return slices.ContainsFunc(p.Edges, func(edge Edge) bool { return edge.Cost != nil || edge.Group != nil && edge.Group.HasCost() })
}

// Element is a vertex pattern, or what an edge pattern has in common with one.
type Element struct {
	Offset     int
	Name       Name
	Labels     *Labels
	Properties Expr // a *Map or a *Parameter
	Where      Expr
	// Before is the pattern that was written just before it for the same vertex, as in (a)((b)-->(c)).
	Before *Element
}

// Patterns lists all those for the same vertex, in the order written.
func (e *Element) Patterns() (all []*Element) {
	for ; e != nil; e = e.Before {
		all = append(all, e)
	}
	slices.Reverse(all)
	return all
}

// Edge is an edge pattern, or a quantified part in parentheses.
type Edge struct {
	Element
	PointsLeft, PointsRight bool
	Repeats                 bool
	Min, Max                int64 // if it Repeats; Max is math.MaxInt64 when open
	Cost                    Expr
	// Group is the part in parentheses that repeats. It has no quantifier of its own.
	Group *Path
}

// Labels is a label expression.
type Labels struct {
	Offset   int
	Op       LabelOp
	Name     string
	Operands []*Labels
	// Value gives the names of a dynamic label: a string, or a list of them.
	Value Expr
}

// LabelOp is the operation of a label expression.
type LabelOp uint8

// The operations.
const (
	LabelName LabelOp = iota
	LabelWildcard
	LabelNot
	LabelAnd // written with & or with colons
	LabelOr
	LabelsAll // $(value) or $all(value)
	LabelsAny // $any(value)
)
