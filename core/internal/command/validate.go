package command

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/dialect"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
)

// ValidateDDL replays the SQL definitions of what has changed, before a file gets them. Unlike
// a rule's text they are the engine's own writing, and one mistake would lock up all the data.
func ValidateDDL(c *Context) {
	now, before := c.State().Catalog, c.validated
	if now == before {
		return
	}
	isValid := map[*catalog.Table]bool{}
	for _, table := range before.Tables {
		isValid[table] = true
	}
	environment := sqlEnvironment(c)
	environment.Catalog, environment.Role, environment.Restoring = nil, "", true
	var changed catalog.Catalog
	for _, table := range now.Tables {
		if isValid[table] {
			environment.Catalog = append(environment.Catalog, table)
		} else {
			changed = append(changed, table)
		}
	}
	for _, text := range changed.Statements() {
		mustReplay(text, func(parsed ast.Statement) { environment.Catalog = ddl.Apply(parsed, environment).Catalog })
	}
	for _, name := range now.PropertyGraphs() {
		graph := now.Graphs[name]
		usesChanged := slices.ContainsFunc(changed, func(t *catalog.Table) bool { return graph.JoinIndex().Uses(t.Name, "") })
		if usesChanged || graph.Graph != before.Graphs[name].Graph {
			mustReplay(graph.JoinIndex().Text, func(parsed ast.Statement) {
				sqlbinder.BindPropertyGraph(parsed.(*sqlast.CreatePropertyGraph), environment)
			})
		}
	}
	c.validated = now
}

func mustReplay(text string, replay func(ast.Statement)) {
	if failure := fault.Catch(func() { replay(dialect.Parse(text, nil)) }); failure != nil {
		panic(fault.New(fault.Semantic, "UnstorableSchema",
			"this schema cannot be stored, since on opening, %.200q would fail: %s", text, failure.Message))
	}
}
