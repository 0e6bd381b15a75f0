package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

// tableCommand runs a statement about tables, and reports whether it was one.
func (s *statement) tableCommand(parsed ast.Statement) bool {
	switch c := parsed.(type) {
	case *sqlast.CreateTable, *sqlast.AlterTable, *sqlast.CreateIndex, *sqlast.Drop, *sqlast.Truncate, *sqlast.Grant:
		s.changeTables(parsed)
		return true
	case *ast.ShowSetting:
		switch c.Name {
		case "tables":
			s.showTables()
			return true
		case "grants", "privileges":
			s.showGrants()
			return true
		}
	case *ast.DropRule: // DROP INDEX reads alike in both languages, and the graph's comes first
		name := ast.Name{Offset: c.Name.Offset, Text: strings.ToLower(c.Name.Text)}
		if table, _ := s.db.catalog.Index(name.Text); table != nil && c.Kind == schema.Index && s.db.graph().schema.Find(c.Kind, c.Name.Text) == nil {
			s.changeTables(&sqlast.Drop{Index: true, Names: []ast.Name{name}})
			return true
		}
	}
	return false
}

func (s *statement) showTables() {
	s.columns = []string{"name", "rows", "columns", "definition"}
	for _, name := range slices.Sorted(slices.Values(s.db.catalog.Names())) {
		table := s.db.catalog.Table(name)
		columns := datum.NewItems(s.Mem, len(table.Columns))
		for i, column := range table.Columns {
			columns[i] = datum.String(s.Mem, column.Name)
		}
		var rows any
		if table.Allows(s.db.role, sqlast.MaySelect) {
			rows = s.db.graphs[catalog.Graph].Count(datum.KindVertex, []string{name})
		}
		definition := table.Statements()
		for _, key := range table.ForeignKeys {
			definition = append(definition, key.Statement(name))
		}
		s.emitRow(name, rows, datum.List(columns), strings.Join(definition, ";\n"))
	}
}

func (s *statement) changeTables(parsed ast.Statement) {
	db := s.db
	if _, truncates := parsed.(*sqlast.Truncate); !truncates {
		db.mustBeOwner()
	}
	change := ddl.Apply(parsed, db.sqlEnvironment())
	if db.dropDependentGraphs(parsed); change.Then == nil && slices.Equal(change.Catalog, db.catalog) {
		return
	}
	db.createGraph(&ast.CreateGraph{Name: catalog.Graph, IfNotExists: true})
	s.part = db.enterGraph(db.graphs[catalog.Graph].Graph)
	if !slices.Equal(change.Catalog, db.catalog) {
		s.useCatalog(change.Catalog)
	}
	if db.restoring {
		return
	}
	environment, untriggered := s.environment(), *db.schemaOf(s.Graph)
	environment.Schema, untriggered[schema.Trigger] = &untriggered, nil
	s.readParams()
	for _, bound := range change.Then {
		s.requireParameters(bound)
		s.replan(&planned{}, bound)
		executor.Open(bound, s.Run, environment).Execute(nil)
	}
}

// useCatalog makes a catalog the database's, with a rule of the tables' graph for each of its indexes and foreign keys.
func (s *statement) useCatalog(tables catalog.Catalog) {
	db := s.db
	old, rules := db.schemaOf(s.Graph), &schema.Schema{}
	var added []*schema.Rule
	for _, rule := range db.rulesOf(tables) {
		// One that stays must stay the same, with its index and any events that wait for it.
		if kept := old.Find(rule.Kind, rule.Name); kept != nil && kept.Text == rule.Text {
			rule = kept
		} else {
			added = append(added, rule)
		}
		rules[rule.Kind] = append(rules[rule.Kind], rule)
	}
	for kind := range rules {
		slices.SortFunc(rules[kind], func(a, b *schema.Rule) int { return strings.Compare(a.Name, b.Name) })
	}
	for _, rule := range old.Indexed() {
		db.txn.own(s.Graph, rule.Tree) // so that it is freed if it has gone
	}
	db.change(func(next *state) {
		next.catalog, next.graphs[catalog.Graph] = tables, namedGraph{Graph: s.Graph, schema: rules}
	})
	for _, rule := range added {
		if rule.Kind == schema.Trigger {
			continue
		}
		rule.Tree = s.Txn.NewIndex(rule.Name, rule.Entity, rule.Label, rule.Keys)
		rule.Tree.OrderBy(rule.Order)
		db.txn.own(s.Graph, rule.Tree)
		if rule.Tree.Build(s.Spend); rule.Unique && !db.restoring {
			write.CheckConstraint(s.Run, rule)
		}
	}
}

// rulesOf gives each rule a Text that differs whenever its meaning does.
func (db *database) rulesOf(tables catalog.Catalog) (rules []*schema.Rule) {
	for _, table := range tables {
		for _, index := range table.Indexes {
			rules = append(rules, sqlbinder.IndexRule(table, index, func() catalog.Catalog { return db.catalog }))
		}
		for _, key := range table.ForeignKeys {
			for i, guard := range sqlbinder.Guards(table.Name, key) {
				rules = append(rules, &schema.Rule{
					Declaration: schema.Declaration{
						Kind: schema.Trigger, Name: fmt.Sprintf("%q %q %d", table.Name, key.Name, i), Entity: datum.KindVertex, Label: guard.Table,
						Commands: guard.Command, Deferred: guard.Deferred, Internal: true,
					},
					Text: key.Statement(table.Name), Value: db.tableProgram(guard.When), Body: db.tableProgram(guard.Body),
				})
			}
		}
	}
	return rules
}

// tableProgram binds a trigger of a foreign key whenever its plan is stale.
func (db *database) tableProgram(bind func(sqlbinder.Environment) *plan.Statement) schema.Program {
	if bind == nil {
		return nil
	}
	var p planned
	return func() *plan.Statement {
		if !db.isCurrent(&p) {
			db.running.replan(&p, bind(db.sqlEnvironment()))
		}
		return p.plan
	}
}
