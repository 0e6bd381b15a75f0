package database

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// Catalog is every named object of a database. It is immutable: a change makes a new one.
// So a rollback puts the old one back, and a plan is good for the Catalog that it was made with.
type Catalog struct {
	// Graphs has the rows of all tables too, under the name catalog.Graph.
	Graphs map[string]Graph
	Tables catalog.Catalog
	Roles  []string // in order
	// Procedures makes its list when first asked, since that would slow opening. The list must not be changed.
	Procedures func() []*function.Procedure
	// Verifiers has the hashed password of each role that has one. No statement may show them. A change makes a new map.
	Verifiers map[string]string
	// Projections are those of the graph algorithms, in order of name. No file holds them.
	Projections []*projection.Projection
}

// Graph is a graph with its rules. A property graph is one whose store is a join index over the tables.
type Graph struct {
	*store.Graph
	Schema        *schema.Schema
	PropertyTypes sqlbinder.PropertyTypes // of a property graph
}

// MainGraph always exists.
const MainGraph = "main"

// Clone returns a copy whose map and lists may be edited.
func (c *Catalog) Clone() *Catalog {
	next := *c
	next.Graphs, next.Roles, next.Projections = maps.Clone(c.Graphs), slices.Clone(c.Roles), slices.Clone(c.Projections)
	return &next
}

// DropOrphans follows an edit of a clone. It drops the projections whose graph or role has gone,
// and those of a role whose graph's policies have changed.
func (c *Catalog) DropOrphans(before *Catalog) {
	c.Projections = slices.DeleteFunc(c.Projections, func(p *projection.Projection) bool {
		graph, exists := c.Graphs[p.GraphName]
		if !exists || graph.Serial() != p.GraphSerial {
			return true
		}
		return p.Role != "" && (slices.Contains(before.Roles, p.Role) && !slices.Contains(c.Roles, p.Role) ||
			!slices.Equal(graph.Schema[schema.Policy], before.SchemaOf(graph.Graph)[schema.Policy]))
	})
}

// GraphNames lists the graphs that a user can name, in order.
func (c *Catalog) GraphNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Graphs)), func(name string) bool { return name == catalog.Graph })
}

// PropertyGraphs lists their names in order.
func (c *Catalog) PropertyGraphs() []string {
	return slices.DeleteFunc(c.GraphNames(), func(name string) bool { return c.Graphs[name].JoinIndex() == nil })
}

// Graph returns the one with a name, or fails at an offset.
func (c *Catalog) Graph(name string, offset int) Graph {
	if name == catalog.Graph {
		panic(fault.New(fault.Semantic, "GraphNotFound", "a graph's name cannot be empty").At(offset))
	}
	graph, exists := c.Graphs[name]
	if !exists {
		panic(fault.New(fault.Semantic, "GraphNotFound", "there is no graph named %q%s", name, spelling.Hint(name, c.GraphNames())).At(offset))
	}
	return graph
}

// Rows returns the graph that holds the rows of all tables, which is nil until there has been a table.
func (c *Catalog) Rows() *store.Graph { return c.Graphs[catalog.Graph].Graph }

// MustHaveRole fails at an offset for a role that does not exist.
func (c *Catalog) MustHaveRole(name string, offset int) {
	if !slices.Contains(c.Roles, name) {
		panic(fault.New(fault.Semantic, "NotFound", "there is no role named %q%s", name, spelling.Hint(name, c.Roles)).At(offset))
	}
}

// NoSchema is that of a graph which is not in the catalog.
var NoSchema = &schema.Schema{}

// SchemaOf returns a graph's rules.
func (c *Catalog) SchemaOf(graph *store.Graph) *schema.Schema {
	for _, named := range c.Graphs {
		if named.Graph == graph {
			return named.Schema
		}
	}
	return NoSchema
}

// Indexes returns those of a graph.
func (c *Catalog) Indexes(graph *store.Graph) (indexes []*store.Index) {
	for _, rule := range c.SchemaOf(graph).Indexed() {
		indexes = append(indexes, rule.Tree)
	}
	return indexes
}
