package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/transfer/exporter"
)

// export chooses what goes into an export, of what the role may read.
func (s *statement) export(spec exporter.Spec, emit func(row ...datum.Value)) {
	db := s.db
	db.mustHaveGraph(spec.GraphName, fault.Nowhere)
	host := exporter.Host{Run: s.Run, Roles: db.roles, Graphs: []exporter.Graph{s.exportedGraph(spec.GraphName)}, Emit: emit}
	tables := db.catalog.ReadableBy(db.role)
	switch {
	case spec.All && spec.IsScript():
		s.addAllButMain(&host, tables)
	case spec.All && len(tables) > 0:
		panic(fault.New(fault.Argument, "TablesNotExportable", "the database has tables, which the format %s cannot hold: "+
			"export it as cypher or age, or name a graph to export that alone", spec.FormatName()))
	default:
		if others := db.besides(spec.GraphName); others != nil {
			host.Notes = append(host.Notes, fmt.Sprintf("This is one graph. The database also has %s.", strings.Join(others, " and ")))
		}
	}
	exporter.Run(host, spec)
}

func (s *statement) exportedGraph(name string) exporter.Graph {
	graph := s.db.graphs[name]
	exported := exporter.Graph{Name: name, Rules: graph.schema, Enter: func() executor.Environment {
		s.refreshJoinIndex(graph.Graph)
		s.db.enterGraph(graph.Graph)
		return executor.Environment{Schema: graph.schema, Role: s.db.role}
	}}
	if view := graph.JoinIndex(); view != nil {
		exported.Rules, exported.Definition = &noSchema, view.Text // its rules are the engine's own
	}
	return exported
}

func (s *statement) addAllButMain(host *exporter.Host, tables catalog.Catalog) {
	db := s.db
	leaveOut := func(kind, name string) {
		host.Notes = append(host.Notes, fmt.Sprintf("The %s %q is left out, as the role %q may not read all of it.", kind, name, db.role))
	}
	for _, table := range db.catalog {
		if tables.Table(table.Name) == nil {
			leaveOut("table", table.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(db.graphs)) {
		isMissing := func(e *store.ElementTable) bool { return tables.Table(e.Table) == nil }
		if view := db.graphs[name].JoinIndex(); view != nil && slices.ContainsFunc(view.Elements, isMissing) {
			leaveOut("property graph", name)
		} else if name != mainGraph && name != catalog.Graph {
			host.Graphs = append(host.Graphs, s.exportedGraph(name))
		}
	}
	host.Tables.Rows = db.graphs[catalog.Graph].Graph
	for _, table := range tables {
		exported := exporter.Table{Name: table.Name, Definition: table.Statements()}
		for _, c := range table.Columns {
			if c.Generated.Expr == nil {
				exported.Columns = append(exported.Columns, exporter.Column{Name: c.Name, Type: c.Type})
			}
			switch {
			case c.Sequence == nil || c.Sequence.Last == c.Sequence.Start-c.Sequence.Step:
			case c.SequenceACL.Allows(db.role, sqlast.MaySelect|sqlast.MayUse):
				host.Tables.After = append(host.Tables.After, catalog.PositionStatement(c.Sequence))
			default:
				leaveOut("position of the sequence", c.Sequence.Name)
			}
		}
		host.Tables.List = append(host.Tables.List, exported)
	}
	host.Tables.After = append(host.Tables.After, tables.ForeignKeyStatements()...)
	for _, grant := range tables.GrantsSeenBy(db.role) {
		host.Tables.After = append(host.Tables.After, grant.Statement())
		if grant.Grantee != catalog.Public && !slices.Contains(host.Tables.Grantees, grant.Grantee) {
			host.Tables.Grantees = append(host.Tables.Grantees, grant.Grantee)
		}
	}
}

// besides names what the database has apart from one graph.
func (db *database) besides(graph string) (others []string) {
	if len(db.catalog) > 0 {
		others = append(others, "tables")
	}
	for _, name := range slices.Sorted(maps.Keys(db.graphs)) {
		other := db.graphs[name]
		if name != graph && name != catalog.Graph && other.JoinIndex() == nil && other.Count(datum.KindVertex, nil) > 0 {
			others = append(others, fmt.Sprintf("the graph %q", name))
		}
	}
	return others
}
