package engine

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/store"
)

// A property graph is one of the state's graphs, whose store is a join index over the tables.

// propertyGraphCommand runs a statement about property graphs, or one of AGE's preamble, and reports whether it was one.
func (s *statement) propertyGraphCommand(parsed ast.Statement) bool {
	switch c := parsed.(type) {
	case *sqlast.Preamble:
	case *sqlast.CreatePropertyGraph:
		s.db.createPropertyGraph(c)
	case *sqlast.DropPropertyGraph:
		s.db.dropPropertyGraphs(c)
	case *ast.CreateRule:
		mustHoldItsData(s.Graph, c.Offset)
		return false
	case *ast.DropRule:
		mustHoldItsData(s.Graph, c.Name.Offset)
		return false
	default:
		return false
	}
	return true
}

func (db *database) createPropertyGraph(c *sqlast.CreatePropertyGraph) {
	db.mustBeOwner()
	name := c.Name.Text
	old, exists := db.graphs[name]
	switch {
	case exists && c.IfNotExists:
		return
	case exists && (!c.OrReplace || old.JoinIndex() == nil):
		panic(fault.New(fault.Semantic, "GraphExists", "there is already a graph named %q", name).At(c.Name.Offset))
	case exists:
		db.txn.ownGraph(old.Graph)
	}
	bound := sqlbinder.BindPropertyGraph(c, db.sqlEnvironment())
	db.createGraph(&ast.CreateGraph{Name: catalog.Graph, IfNotExists: true})
	graph := store.NewPropertyGraph(db.graphMem, name, db.graphs[catalog.Graph].Graph, bound.JoinIndex)
	db.txn.ownGraph(graph)
	db.change(func(next *state) {
		next.graphs[name] = namedGraph{Graph: graph, schema: bound.Rules, propertyTypes: bound.Types}
	})
}

func (db *database) dropPropertyGraphs(c *sqlast.DropPropertyGraph) {
	db.mustBeOwner()
	for _, name := range c.Names {
		if graph, exists := db.graphs[name.Text]; exists && graph.JoinIndex() == nil {
			panic(fault.New(fault.Semantic, "WrongObjectType", "%q is not a property graph; use DROP GRAPH", name.Text).At(name.Offset))
		}
		db.dropGraph(&ast.DropGraph{Offset: name.Offset, Name: name.Text, IfExists: c.IfExists})
	}
}

// propertyGraphs lists their names in order.
func (s *state) propertyGraphs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.graphs)), func(name string) bool { return s.graphs[name].JoinIndex() == nil })
}

// propertyGraphStatements returns the SQL that makes each again, once the tables are there.
func (s *state) propertyGraphStatements() (statements []string) {
	for _, name := range s.propertyGraphs() {
		statements = append(statements, s.graphs[name].JoinIndex().Text)
	}
	return statements
}

// dropDependentGraphs goes with a statement that may drop tables or columns.
func (db *database) dropDependentGraphs(parsed ast.Statement) {
	switch c := parsed.(type) {
	case *sqlast.Drop:
		for i := 0; !c.Index && i < len(c.Names); i++ {
			db.dropGraphsOver(c.Names[i], "", c.Cascade)
		}
	case *sqlast.AlterTable:
		for _, change := range c.Changes {
			if change.Kind == sqlast.DropColumn {
				db.dropGraphsOver(c.Name, change.Column.Name.Text, change.Cascade)
			} else if change.Kind == sqlast.ChangeType {
				db.refuseGraphsOver(c.Name, change.Column.Name)
			}
		}
	}
}

// dropGraphsOver drops those that use a table or, with one given, its column.
func (db *database) dropGraphsOver(table ast.Name, column string, cascade bool) {
	for _, name := range db.propertyGraphs() {
		if !db.graphs[name].JoinIndex().Uses(table.Text, column) {
			continue
		}
		if what := "table " + table.Text; !cascade {
			if column != "" {
				what = "column " + column + " of " + what
			}
			panic(fault.New(fault.Semantic, "DependentObjectsStillExist",
				"cannot drop %s because property graph %s depends on it; CASCADE drops that too", what, name).At(table.Offset))
		}
		db.dropGraph(&ast.DropGraph{Name: name})
	}
}

// refuseGraphsOver fails if a property graph relies on the type of a column.
func (db *database) refuseGraphsOver(table, column ast.Name) {
	for _, name := range db.propertyGraphs() {
		if db.graphs[name].JoinIndex().Uses(table.Text, column.Text) {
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
