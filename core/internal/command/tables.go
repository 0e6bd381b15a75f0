package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/ddl"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

func showTables(c *Context) {
	c.Describe("name", "rows", "columns", "definition")
	state := c.State()
	for _, name := range slices.Sorted(slices.Values(state.Tables.Names())) {
		table := state.Tables.Table(name)
		if table.IsSequence {
			continue
		}
		columns := make([]string, len(table.Columns))
		for i, column := range table.Columns {
			columns[i] = column.Name
		}
		var rows any
		if table.View == nil && table.Allows(state.Role, sqlast.MaySelect) {
			rows = state.Rows().Count(datum.KindVertex, []string{name})
		}
		definition := append(catalog.Catalog{table}.SequenceStatements(), table.Statements()...)
		for _, key := range table.ForeignKeys {
			definition = append(definition, key.Statement(name))
		}
		c.EmitRow(name, rows, columns, strings.Join(definition, ";\n"))
	}
}

func changeTables(c *Context, parsed ast.Statement) {
	dropDependentGraphs(c, parsed)
	change := ddl.Apply(parsed, sqlEnvironment(c))
	added := useTables(c, change.Catalog)
	if change.Then != nil {
		rewriteRows(c, change.Then)
	}
	// The rows must have their new values first.
	for _, rule := range added {
		if rule.Unique {
			write.CheckConstraint(c.Run, rule)
		}
	}
}

// rewriteRows runs the statements that fill, convert and verify columns. They fire no triggers.
func rewriteRows(c *Context, statements []*plan.Statement) {
	c.EnterTables()
	environment := c.Environment()
	untriggered := *environment.Schema
	environment.Schema, untriggered[schema.Trigger] = &untriggered, nil
	for _, bound := range statements {
		execute(c, bound, environment, nil)
	}
}

// useTables makes some tables the catalog's, with a rule of the rows' graph for each of their indexes and foreign keys.
// It returns the rules of the new indexes.
func useTables(c *Context, tables catalog.Catalog) (added []*schema.Rule) {
	if slices.Equal(tables, c.State().Tables) {
		return nil
	}
	c.Enter(makeRows(c))
	// A rule that stays must stay the same, with its index and any events that wait for it.
	type identity struct {
		kind       schema.Kind
		name, text string
	}
	old := map[identity]*schema.Rule{}
	for _, rules := range c.SchemaOf(c.Graph) {
		for _, rule := range rules {
			old[identity{rule.Kind, rule.Name, rule.Text}] = rule
		}
	}
	var rules schema.Schema
	for _, rule := range rulesOf(c.Shared, tables) {
		if kept := old[identity{rule.Kind, rule.Name, rule.Text}]; kept != nil {
			rule = kept
		} else if rule.Kind != schema.Trigger {
			added = append(added, rule)
		}
		rules[rule.Kind] = append(rules[rule.Kind], rule)
	}
	for kind := range rules {
		slices.SortFunc(rules[kind], func(a, b *schema.Rule) int { return strings.Compare(a.Name, b.Name) })
	}
	c.ChangeCatalog(func(next *database.Catalog) {
		next.Tables, next.Graphs[catalog.Graph] = tables, database.Graph{Graph: c.Graph, Schema: &rules}
	})
	for _, rule := range added {
		buildIndex(c, rule)
	}
	return added
}

// rulesOf gives each rule a Text that differs whenever its meaning does.
func rulesOf(shared *Shared, tables catalog.Catalog) (rules []*schema.Rule) {
	program := func(bind func(sqlbinder.Environment) *plan.Statement) schema.Program {
		if bind == nil {
			return nil
		}
		return ruleProgram(shared, func(c *Context) *plan.Statement { return bind(sqlEnvironment(c)) })
	}
	for _, table := range tables {
		for _, index := range table.Indexes {
			rules = append(rules, sqlbinder.IndexRule(table, index, func() catalog.Catalog { return shared.Running.State().Tables }))
		}
		for _, key := range table.ForeignKeys {
			for i, trigger := range sqlbinder.KeyTriggers(table.Name, key) {
				rules = append(rules, &schema.Rule{
					Declaration: schema.Declaration{
						Kind: schema.Trigger, Name: fmt.Sprintf("%q %q %d", table.Name, key.Name, i), Entity: datum.KindVertex, Label: trigger.Table,
						Commands: trigger.Command, Deferred: trigger.Deferred, Internal: true,
					},
					Text: key.Statement(table.Name), Value: program(trigger.When), Body: program(trigger.Body),
				})
			}
		}
	}
	return rules
}
