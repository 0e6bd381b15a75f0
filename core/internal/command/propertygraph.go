package command

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/store"
)

func createPropertyGraph(c *Context, s *sqlast.CreatePropertyGraph) {
	name := s.Name.Text
	old, exists := c.State().Graphs[name]
	switch {
	case exists && s.IfNotExists:
		return
	case exists && (!s.OrReplace || old.JoinIndex() == nil):
		panic(fault.New(fault.Semantic, "GraphExists", "there is already a graph named %q", name).At(s.Name.Offset))
	}
	putPropertyGraph(c, s.Name, sqlbinder.BindPropertyGraph(s, sqlEnvironment(c)), false)
}

func alterPropertyGraph(c *Context, s *sqlast.AlterPropertyGraph) {
	if _, exists := c.State().Graphs[s.Name.Text]; !exists && s.IfExists {
		return
	}
	old := c.State().Graph(s.Name.Text, s.Name.Offset).JoinIndex()
	if old == nil {
		panic(fault.New(fault.Semantic, "WrongObjectType", "%q is not a property graph", s.Name.Text).At(s.Name.Offset))
	}
	var bound sqlbinder.PropertyGraph
	altered := ddl.AlteredGraph(old.Text, s)
	if raised := fault.Catch(func() { bound = sqlbinder.BindPropertyGraph(altered, sqlEnvironment(c)) }); raised != nil {
		panic(raised.At(s.Name.Offset)) // its own place may be in the old definition's text
	}
	putPropertyGraph(c, s.Name, bound, s.Cascade)
}

// putPropertyGraph drops the views that the new definition harms, if it may cascade.
func putPropertyGraph(c *Context, named ast.Name, bound sqlbinder.PropertyGraph, cascade bool) {
	name := named.Text
	graph := store.NewPropertyGraph(c.DB.Memory.Graphs, name, makeRows(c), bound.JoinIndex)
	c.ChangeCatalog(func(next *database.Catalog) {
		next.Graphs[name] = database.Graph{Graph: graph, Schema: bound.Rules, PropertyTypes: bound.Types}
	})
	recheckViews(c, name, named.Offset, cascade)
}

func dropPropertyGraphs(c *Context, s *sqlast.DropPropertyGraph) {
	for _, name := range s.Names {
		if graph, exists := c.State().Graphs[name.Text]; exists && graph.JoinIndex() == nil {
			panic(fault.New(fault.Semantic, "WrongObjectType", "%q is not a property graph; use DROP GRAPH", name.Text).At(name.Offset))
		}
		dropGraph(c, &ast.DropGraph{Offset: name.Offset, Name: name.Text, IfExists: s.IfExists}, s.Cascade)
	}
}

// dropDependentGraphs goes with a statement that may drop tables or columns.
func dropDependentGraphs(c *Context, parsed ast.Statement) {
	switch s := parsed.(type) {
	case *sqlast.Drop:
		for i := 0; !s.Index && !s.View && !s.Sequence && i < len(s.Names); i++ {
			dropGraphsOver(c, s.Names[i], "", s.Cascade)
		}
	case *sqlast.AlterTable:
		for _, change := range s.Changes {
			switch change.Kind {
			case sqlast.DropColumn:
				dropGraphsOver(c, s.Name, change.Column.Name.Text, change.Cascade)
			case sqlast.ChangeType:
				refuseGraphsOver(c.State(), s.Name, change.Column.Name)
			default:
			}
		}
	}
}

// dropGraphsOver drops those that use a table or, with one given, its column.
func dropGraphsOver(c *Context, table ast.Name, column string, cascade bool) {
	state := c.State()
	for _, name := range state.PropertyGraphs() {
		if !state.Graphs[name].JoinIndex().Uses(table.Text, column) {
			continue
		}
		if !cascade {
			what := "table " + table.Text
			if column != "" {
				what = "column " + column + " of " + what
			}
			panic(fault.New(fault.Semantic, "DependentObjectsStillExist",
				"cannot drop %s because property graph %s depends on it; CASCADE drops that too", what, name).At(table.Offset))
		}
		dropGraph(c, &ast.DropGraph{Name: name}, true)
	}
}

// refuseGraphsOver fails if a property graph relies on the type of a column.
func refuseGraphsOver(state State, table, column ast.Name) {
	for _, name := range state.PropertyGraphs() {
		if state.Graphs[name].JoinIndex().Uses(table.Text, column.Text) {
			panic(fault.New(fault.Semantic, "DependentObjectsStillExist",
				`cannot alter the type of column "%s", which the property graph %s uses; drop that first`, column.Text, name).At(column.Offset))
		}
	}
}

// mustHoldItsData refuses to change a property graph but through its tables.
func mustHoldItsData(graph *store.Graph, offset int) {
	if graph.JoinIndex() != nil {
		panic(fault.New(fault.Semantic, "ReadOnlyGraph", "a property graph is a view, and cannot be changed; change its tables instead").At(offset))
	}
}
