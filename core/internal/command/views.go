package command

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/executor/transfer/exporter"
)

// recheckViews follows the dropping or the redefining of a graph. It drops the views that are harmed, if it may.
func recheckViews(c *Context, graph string, offset int, cascade bool) {
	tables := ddl.AfterGraphChange(ast.Name{Offset: offset, Text: graph}, cascade, sqlEnvironment(c))
	if len(tables) != len(c.State().Tables) {
		c.ChangeCatalog(func(next *database.Catalog) { next.Tables = tables })
	}
}

// addViews exports the views that the role may read, if the export has all that they read.
// PostgreSQL has the tables alone under the same names, so a view over a graph is only for Ebb.
func addViews(c *Context, host *exporter.Host, tables catalog.Catalog, isForPostgres bool) {
	state := c.State()
	lacksRelation := func(use catalog.Use) bool { return tables.Table(use.Name) == nil }
	lacksGraph := func(name string) bool {
		return isForPostgres || !slices.ContainsFunc(host.Graphs, func(g exporter.Graph) bool { return g.Name == name })
	}
	readable := state.Tables.ReadableBy(state.Role)
	for _, table := range state.Tables.Views() {
		if readable.Table(table.Name) == nil || slices.ContainsFunc(table.View.Uses, lacksRelation) || slices.ContainsFunc(table.View.Graphs, lacksGraph) {
			host.Notes = append(host.Notes, fmt.Sprintf("The view %q is left out, as the role may not read it or the export cannot give it all that it reads.", table.Name))
			continue
		}
		tables = append(slices.Clip(tables), table)
		host.Tables.Views = append(host.Tables.Views, table.Statements()...)
		host.Tables.Views = append(host.Tables.Views, grantStatements(&host.Tables, catalog.Catalog{table}.GrantsSeenBy(state.Role))...)
	}
}
