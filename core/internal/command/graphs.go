package command

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/executor/store"
)

func createGraph(c *Context, s *ast.CreateGraph) {
	if _, exists := c.State().Graphs[s.Name]; !exists {
		c.ChangeCatalog(func(next *database.Catalog) { next.Graphs[s.Name] = c.DB.Memory.NewGraph(s.Name) })
	} else if !s.IfNotExists {
		panic(fault.New(fault.Semantic, "GraphExists", "there is already a graph named %q", s.Name).At(s.Offset))
	}
}

// makeRows returns the graph that holds the rows of all tables, which it makes on first use.
func makeRows(c *Context) *store.Graph {
	createGraph(c, &ast.CreateGraph{Name: catalog.Graph, IfNotExists: true})
	return c.State().Rows()
}

// dropGraph drops the views that read the graph too, if it may cascade.
func dropGraph(c *Context, s *ast.DropGraph, cascade bool) {
	if _, exists := c.State().Graphs[s.Name]; s.IfExists && !exists {
		return
	}
	c.State().Graph(s.Name, s.Offset)
	c.ChangeCatalog(func(next *database.Catalog) {
		delete(next.Graphs, s.Name)
		if s.Name == database.MainGraph {
			next.Graphs[s.Name] = c.DB.Memory.NewGraph(s.Name)
		}
	})
	recheckViews(c, s.Name, s.Offset, cascade)
}

func showGraphs(c *Context) {
	c.Describe("name", "in_use", "vertices", "edges")
	state := c.State()
	for _, name := range state.GraphNames() {
		var vertices, edges any
		if graph := state.Graphs[name].Graph; MayRead(c, graph) {
			seen := takeCensus(c, graph, state.Role)
			vertices, edges = seen.count(datum.KindVertex), seen.count(datum.KindEdge)
		}
		c.EmitRow(name, name == state.InUse, vertices, edges)
	}
}

// GraphFor returns the graph that a statement's USE names, or without one the graph in use.
func GraphFor(c *Context, ref ast.GraphRef) (name string, graph database.Graph) {
	switch {
	case ref.NameFrom != nil:
		name = computeName(c, ref.NameFrom)
	case ref.Text != "":
		name = ref.Text
	default:
		return c.State().InUse, c.State().GraphInUse()
	}
	return name, c.State().Graph(name, ref.Offset)
}

// enteredName is that of the graph which the run is in. The graph of the tables' rows has an empty one.
func enteredName(c *Context) string {
	for name, graph := range c.State().Graphs {
		if graph.Graph == c.Graph {
			return name
		}
	}
	return ""
}
