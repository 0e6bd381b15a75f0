package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// JoinIndex makes a property graph of the rows of another Graph's tables.
//
// It holds only the links between rows, and the row behind each entity; every read of a
// property goes to that row. It is empty until Refresh, which brings it up to date.
type JoinIndex struct {
	// Text is the statement that made it.
	Text     string
	Elements []*ElementTable

	graph, tables *Graph
	parent        *ctx.Context
	name          string

	homes   []*ElementTable // by the number of the graph's table
	rows    refMap          // the row behind each entity
	sibling refMap          // the next edge of the same row, where a key finds several vertices
	backlog
	refreshing *refreshing // or nil
}

// ElementTable is a table in the role of vertices or of edges.
type ElementTable struct {
	Alias string
	Kind  datum.Kind
	// Table is the label of its rows.
	Table string
	// Key is the columns that were declared to tell its rows apart.
	Key        []string
	Labels     []ElementLabel
	Properties []ElementProperty
	// Ends is the source and the destination of an edge.
	Ends [2]End

	class    Class
	selector *Selector // of its rows
	columns  []Key     // the column of each of the join index's keys
	entities refMap    // by row
	finders  []*finder // of a vertex table
	// waiting lists the rows of an edge table that name a vertex which is not there.
	waiting ctx.Vec[datum.Ref]
	// queued lists the rows of an edge table whose edges Refresh has yet to make.
	queued ctx.Vec[datum.Ref]
}

// ElementLabel is a label, with the names of the properties that it brings.
type ElementLabel struct {
	Name       string
	Properties []string
}

// ElementProperty is a property of an ElementTable.
type ElementProperty struct {
	Name string
	// Column is empty for one that a rule computes.
	Column string
	// Hidden ones are there for such rules to read.
	Hidden bool
}

// End leads from an edge's row to the vertices whose columns Referenced equal its Columns.
type End struct {
	Vertices            *ElementTable
	Columns, Referenced []string
	// Equalities has one for each column.
	Equalities []*Equality

	keys   []Key
	finder *finder
}

// Equality says which values of a key are equal. Nil goes by datum.Same.
type Equality struct {
	Hash  func(v datum.Value) uint32
	Order func(a, b datum.Value) int
}

// NewPropertyGraph makes a graph that shows the rows of tables. It takes no memory until it is refreshed.
func NewPropertyGraph(parent *ctx.Context, name string, tables *Graph, joinIndex *JoinIndex) *Graph {
	g := NewGraph(parent, name)
	joinIndex.graph, joinIndex.tables, joinIndex.parent, joinIndex.name = g, tables, parent, name
	for _, e := range joinIndex.Elements {
		e.selector = tables.Select(datum.KindVertex, []string{e.Table})
		for side := 0; e.Kind == datum.KindEdge && side < len(e.Ends); side++ {
			end := &e.Ends[side]
			end.keys, end.finder = make([]Key, len(end.Columns)), end.Vertices.finderBy(end.Referenced, end.Equalities)
		}
	}
	g.joinIndex = joinIndex
	return g
}

// JoinIndex returns nil for a graph that holds its own data.
func (g *Graph) JoinIndex() *JoinIndex { return g.joinIndex }

// Tables returns the graph whose rows j indexes.
func (j *JoinIndex) Tables() *Graph { return j.tables }

// HasLabel reports whether any element table has a label.
func (j *JoinIndex) HasLabel(name string) bool {
	return slices.ContainsFunc(j.Elements, func(e *ElementTable) bool { return e.Label(name) != nil })
}

// HasProperty reports whether any element table has a property.
func (j *JoinIndex) HasProperty(name string) bool {
	return slices.ContainsFunc(j.Elements, func(e *ElementTable) bool { return e.Property(name) != nil })
}

// Uses reports whether the join index reads a table or, with one given, that column of it.
func (j *JoinIndex) Uses(table, column string) bool {
	for _, e := range j.Elements {
		columns := slices.Concat([]string{""}, e.Key, e.Ends[Out].Columns, e.Ends[In].Columns)
		for _, property := range e.Properties {
			columns = append(columns, property.Column)
		}
		for _, f := range e.finders {
			columns = append(columns, f.columns...)
		}
		if e.Table == table && slices.Contains(columns, column) {
			return true
		}
	}
	return false
}

// Label returns one of e's labels, or nil.
func (e *ElementTable) Label(name string) *ElementLabel {
	for i := range e.Labels {
		if e.Labels[i].Name == name {
			return &e.Labels[i]
		}
	}
	return nil
}

// Property returns one of e's properties, or nil.
func (e *ElementTable) Property(name string) *ElementProperty {
	for i := range e.Properties {
		if e.Properties[i].Name == name {
			return &e.Properties[i]
		}
	}
	return nil
}

// declare gives each element table a home of its own, whatever labels it shares.
func (j *JoinIndex) declare() {
	g := j.graph
	j.homes = make([]*ElementTable, len(g.tables))
	for _, e := range j.Elements {
		names := make([]string, len(e.Labels))
		for i, label := range e.Labels {
			names[i] = label.Name
		}
		home := &table{number: uint16(len(g.tables)), kind: e.Kind, labels: g.labelSet(e.Kind, names)}
		g.tables, j.homes = append(g.tables, home), append(j.homes, e)
		e.class = Class{table: home, labels: home.labels}
		g.admit(home, home.labels)
	}
}

// discard gives back all the memory. The Graph stays the same one, since plans point at it.
func (j *JoinIndex) discard() {
	g := j.graph
	version := g.version
	g.Drop()
	*g = *NewGraph(j.parent, j.name)
	g.joinIndex, g.version = j, g.version+version
	j.rows, j.sibling, j.backlog = refMap{}, refMap{}, backlog{}
	for _, e := range j.Elements {
		e.entities, e.waiting, e.queued = refMap{}, ctx.Vec[datum.Ref]{}, ctx.Vec[datum.Ref]{}
		for _, f := range e.finders {
			f.chains = chains{}
		}
	}
}

// refMap leads from refs to refs, or to NoRef. It takes memory only for the groups that it has keys in.
type refMap struct{ pages ctx.Vec[lane[datum.Ref]] }

// Each is stored plus one, which makes NoRef the zero that a lane reads past its end.
func (m *refMap) get(key datum.Ref) datum.Ref {
	if group := int(key >> groupShift); group < m.pages.Len() {
		return m.pages.Items()[group].get(int(key&rowMask)) - 1
	}
	return NoRef
}

func (m *refMap) put(mem *ctx.Context, key, value datum.Ref) {
	if value == NoRef && m.get(key) == NoRef {
		return
	}
	group := int(key >> groupShift)
	if group >= m.pages.Len() {
		clear(m.pages.Extend(mem, group+1-m.pages.Len()))
	}
	page := &m.pages.Items()[group]
	page.cover(mem, int(key&rowMask))
	page.all()[key&rowMask] = value + 1
}
