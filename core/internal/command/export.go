package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/transfer/exporter"
)

// export chooses what goes into an export, of what the role may read.
func export(c *Context, s *ast.Transfer) {
	options, emit := beginTransfer(c, s)
	state := c.State()
	spec := exporter.ParseSpec(options, state.InUse, database.MainGraph)
	host := exporter.Host{Run: c.Run, Roles: state.KnownRoles(), Graphs: []exporter.Graph{exportedGraph(c, spec.GraphName)}, Emit: emit}
	tables := state.Tables.BaseTables().ReadableBy(state.Role)
	switch {
	case spec.All && spec.IsScript():
		addAllButMain(c, &host, tables)
		addViews(c, &host, tables, spec.FormatName() == "age")
	case spec.All && len(tables) > 0:
		panic(fault.New(fault.Argument, "TablesNotExportable", "the database has tables, which the format %s cannot hold: "+
			"export it as cypher or age, or name a graph to export that alone", spec.FormatName()))
	default:
		if others := besides(state, spec.GraphName); others != nil {
			host.Notes = append(host.Notes, fmt.Sprintf("This is one graph. The database also has %s.", strings.Join(others, " and ")))
		}
	}
	exporter.Run(host, spec)
}

func exportedGraph(c *Context, name string) exporter.Graph {
	graph := c.State().Graph(name, fault.Nowhere)
	exported := exporter.Graph{Name: name, Rules: graph.Schema, Enter: func() executor.Environment {
		refreshJoinIndex(c, graph.Graph)
		c.Enter(graph.Graph)
		return c.Environment()
	}}
	if joinIndex := graph.JoinIndex(); joinIndex != nil {
		exported.Rules, exported.Definition = database.NoSchema, joinIndex.Text // its rules are the engine's own
	}
	return exported
}

func addAllButMain(c *Context, host *exporter.Host, tables catalog.Catalog) {
	state := c.State()
	leaveOut := func(kind, name string) {
		host.Notes = append(host.Notes, fmt.Sprintf("The %s %q is left out, as the role %q may not read all of it.", kind, name, state.Role))
	}
	for _, table := range state.Tables.BaseTables() {
		if tables.Table(table.Name) == nil {
			leaveOut("table", table.Name)
		}
	}
	for _, name := range state.GraphNames() {
		isMissing := func(e *store.ElementTable) bool { return tables.Table(e.Table) == nil }
		if joinIndex := state.Graphs[name].JoinIndex(); joinIndex != nil && slices.ContainsFunc(joinIndex.Elements, isMissing) {
			leaveOut("property graph", name)
		} else if name != database.MainGraph {
			host.Graphs = append(host.Graphs, exportedGraph(c, name))
		}
	}
	host.Tables.Rows = state.Rows()
	for _, table := range tables {
		exported := exporter.Table{Name: table.Name, Definition: table.Statements()}
		for _, column := range table.Columns {
			if column.Generated.Expr == nil {
				exported.Columns = append(exported.Columns, exporter.Column{Name: column.Name, Type: column.Type})
			}
		}
		host.Tables.List = append(host.Tables.List, exported)
	}
	tables = addSequences(state, &host.Tables, tables, leaveOut)
	host.Tables.After = append(host.Tables.After, tables.ForeignKeyStatements()...)
	host.Tables.After = append(host.Tables.After, grantStatements(&host.Tables, tables.GrantsSeenBy(state.Role))...)
}

// grantStatements also notes the roles that the statements name.
func grantStatements(to *exporter.Tables, grants []catalog.Grant) (statements []string) {
	for _, grant := range grants {
		statements = append(statements, grant.Statement())
		if grant.Grantee != catalog.Public && !slices.Contains(to.Grantees, grant.Grantee) {
			to.Grantees = append(to.Grantees, grant.Grantee)
		}
	}
	return statements
}

// addSequences exports every sequence, since any default may name one. It returns the tables, and those that stand for sequences.
func addSequences(state State, to *exporter.Tables, tables catalog.Catalog, leaveOut func(kind, name string)) catalog.Catalog {
	all := state.Tables.WithoutViews()
	to.Sequences = all.SequenceStatements()
	for _, table := range all {
		if table.IsSequence {
			tables, to.After = append(slices.Clip(tables), table), append(to.After, table.Statements()...)
		}
		for _, column := range table.Columns {
			switch {
			case column.Sequence == nil || catalog.PositionStatement(column.Sequence) == "":
			case column.Identity != sqlast.NoIdentity && tables.Table(table.Name) == nil:
			case column.SequenceACL.Allows(state.Role, sqlast.MaySelect|sqlast.MayUse):
				to.After = append(to.After, catalog.PositionStatement(column.Sequence))
			default:
				leaveOut("position of the sequence", column.Sequence.Name)
			}
		}
	}
	return tables
}

// besides names what the database has apart from one graph.
func besides(state State, graph string) (others []string) {
	if len(state.Tables.BaseTables()) > 0 {
		others = append(others, "tables")
	}
	if len(state.Tables.Views()) > 0 {
		others = append(others, "views")
	}
	for _, name := range state.GraphNames() {
		other := state.Graphs[name]
		// A role whose policies may hide every vertex must not learn whether there are any.
		if name != graph && other.JoinIndex() == nil && (other.Schema.Binds(state.Role) || other.Count(datum.KindVertex, nil) > 0) {
			others = append(others, fmt.Sprintf("the graph %q", name))
		}
	}
	return others
}
