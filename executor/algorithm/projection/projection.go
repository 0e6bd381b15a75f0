// Package projection is the snapshots that the graph algorithms run on: how they are
// held, how they are read from a graph or built from rows, and how they are viewed.
package projection

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

// Projection is a snapshot of part of a graph, as one role saw it. Its vertices are numbered
// in the order of their ids. It is immutable: to add to it is to make another, which shares its parts.
type Projection struct {
	Name, Role, GraphName string
	GraphSerial           int64
	// Created and Modified are in nanoseconds since 1970.
	Created, Modified int64
	// Configuration is a map that says how it was asked for.
	Configuration datum.Value

	IDs        []int64
	Labels     []Label
	Properties []Property
	Types      []*Edges

	// Mem has it as it was made, and is the parent of the contexts in added.
	Mem   *ctx.Context
	added []*ctx.Context
}

// All is the name of the label or the type that a star stands for.
const All = "__ALL__"

// Label says which vertices have one. Has is nil if all do.
type Label struct {
	Name string
	Has  []bool
}

// Property has a number, a list of numbers or null for each vertex.
type Property struct {
	Name   string
	Values []datum.Value
}

// Edges is those of one type. An undirected edge is held once, like any other.
type Edges struct {
	Name string
	kernel.Graph
	Undirected bool
	Columns    []Column
	// StoredTypes are those that the edges have in the graph, or none for any. Reversed ones lead the
	// other way there. Those FromRows may stand for any edges, or for none.
	StoredTypes        []string
	Reversed, FromRows bool
}

// Column has a property of each edge, or NaN where it has none. Key is its name in the graph.
type Column struct {
	Name, Key string
	Values    []float64
}

// Invalid makes the error for a projection that cannot be made or used as it was asked.
func Invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidProjection", format, args...)
}

// Arcs counts an undirected edge twice.
func (e *Edges) Arcs() int {
	if e.Undirected {
		return 2 * len(e.Targets)
	}
	return len(e.Targets)
}

// Column returns the one with a name, or nil.
func (e *Edges) Column(name string) *Column {
	for i := range e.Columns {
		if e.Columns[i].Name == name {
			return &e.Columns[i]
		}
	}
	return nil
}

// Arcs counts those of all types.
func (p *Projection) Arcs() int { return countArcs(p.Types) }

func countArcs(types []*Edges) (count int) {
	for _, edges := range types {
		count += edges.Arcs()
	}
	return count
}

// Type returns the edges of one, or nil.
func (p *Projection) Type(name string) *Edges {
	for _, edges := range p.Types {
		if edges.Name == name {
			return edges
		}
	}
	return nil
}

// Label returns the one with a name, or fails.
func (p *Projection) Label(name string) *Label {
	var known []string
	for i := range p.Labels {
		if p.Labels[i].Name == name {
			return &p.Labels[i]
		}
		known = append(known, p.Labels[i].Name)
	}
	panic(Invalid("the projection has no label %q; it has %q", name, known))
}

// Property returns the vertex property with a name, or nil.
func (p *Projection) Property(name string) *Property {
	for i := range p.Properties {
		if p.Properties[i].Name == name {
			return &p.Properties[i]
		}
	}
	return nil
}

// Values returns each vertex's value of a property. It fails if there is no such property.
func (p *Projection) Values(name string) []datum.Value {
	if property := p.Property(name); property != nil {
		return property.Values
	}
	var known []string
	for _, property := range p.Properties {
		known = append(known, property.Name)
	}
	panic(Invalid("the projection has no vertex property %q; it has %q. Project it with nodeProperties", name, known))
}

// Number returns the position of an id among some that are in order, or kernel.None.
func Number(ids []int64, id int64) int32 {
	at, found := slices.BinarySearch(ids, id)
	if !found {
		return kernel.None
	}
	return int32(at)
}

// Contexts makes the contexts of a database's projections, and frees those that none has any more.
type Contexts struct {
	Parent *ctx.Context
	made   []*ctx.Context
}

// Arrays get blocks of their own, so that little is wasted.
var sizes = ctx.Sizes{First: 1 << 10, Max: 8 << 10}

// New starts a projection.
func (c *Contexts) New(name string) *Projection {
	mem := c.Parent.NewChild("projection "+name, ctx.Bump, sizes)
	c.made = append(c.made, mem)
	return &Projection{Name: name, Mem: mem}
}

// Extend returns a copy of a projection, which may be appended to, and the context for what it gains.
func (c *Contexts) Extend(p *Projection, name string) (*Projection, *ctx.Context) {
	mem, next := p.Mem.NewChild(name, ctx.Bump, sizes), *p
	c.made = append(c.made, mem)
	next.added = append(slices.Clip(p.added), mem)
	next.Properties, next.Types = slices.Clip(p.Properties), slices.Clip(p.Types)
	return &next, mem
}

// Without returns a copy of a projection that lacks a property. If that was added later, its memory will be freed.
func (p *Projection) Without(name string) *Projection {
	next := *p
	next.Properties, next.added = nil, nil
	for _, property := range p.Properties {
		if property.Name != name {
			next.Properties = append(next.Properties, property)
		}
	}
	for _, mem := range p.added {
		if mem.Name() != PropertyContext+name {
			next.added = append(next.added, mem)
		}
	}
	return &next
}

// PropertyContext starts the name of the context of a property that is added.
const PropertyContext = "property "

// KeepOnly frees all else. It is for the end of a transaction, when no statement can be using that.
func (c *Contexts) KeepOnly(projections []*Projection) {
	if len(c.made) == 0 {
		return
	}
	isKept := map[*ctx.Context]bool{}
	for _, p := range projections {
		isKept[p.Mem] = true
		for _, mem := range p.added {
			isKept[mem] = true
		}
	}
	for at := len(c.made) - 1; at >= 0; at-- { // children first
		if mem := c.made[at]; !isKept[mem] {
			mem.Delete()
			c.made = append(c.made[:at], c.made[at+1:]...)
		}
	}
}
