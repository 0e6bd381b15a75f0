package sqlbinder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	cypher "github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// from joins FROM items to some columns that are there already, and returns them all.
func (b *binder) from(columns relation, items []sqlast.FromItem) relation {
	for _, item := range items {
		columns = joined(columns, b.fromItem(item, columns), item.Offset())
	}
	return columns
}

func joined(left, right relation, offset int) relation {
	for i, c := range right {
		if c.table != "" && (i == 0 || c.table != right[i-1].table) && left.hasTable(c.table) {
			panic(invalid("DuplicateAlias", offset, `table name "%s" specified more than once`, c.table))
		}
	}
	return slices.Concat(left, right)
}

// fromItem pairs the pipeline's rows with an item's. A lateral item may read the columns before it.
func (b *binder) fromItem(written sqlast.FromItem, before relation) (columns relation) {
	b.enter(written.Offset())
	defer b.leave()
	switch item := written.(type) {
	case *sqlast.Table:
		return b.namedRelation(item)
	case *sqlast.Join:
		return b.join(item, before)
	}
	item := written.(*sqlast.Aliased)
	if !item.Lateral {
		before = nil
	}
	alias := item.Alias
	b.within(before, func() {
		switch source := item.Source.(type) {
		case *sqlast.Query:
			columns = b.derived(alias.Name.Text, func() relation { return b.commonRows(source) })
		case *sqlast.GraphTable:
			columns = b.derived(alias.Name.Text, func() relation { return b.graphTable(source, alias.Name.Text) })
		case *sqlast.Cypher:
			columns = b.derived(alias.Name.Text, func() relation { return b.cypher(source, alias) })
		case *sqlast.Call:
			alias.Name.Text = cmp.Or(alias.Name.Text, source.Name)
			columns = b.functionRows(source, alias, item.WithOrdinality)
		default:
			columns = b.fromItem(source, nil)
		}
	})
	return aliased(columns, alias)
}

func aliased(columns relation, alias sqlast.Alias) relation {
	if alias.Name.Text == "" && alias.Columns == nil {
		return columns
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.hidden })
	if len(alias.Columns) > len(columns) {
		panic(invalid("InvalidColumnReference", alias.Columns[0].Offset, `table "%s" has %d columns available but %d columns specified`,
			alias.Name.Text, len(columns), len(alias.Columns)))
	}
	for i := range columns {
		columns[i].table = alias.Name.Text
		if i < len(alias.Columns) {
			columns[i].name = alias.Columns[i].Text
		}
	}
	return columns
}

func (b *binder) namedRelation(written *sqlast.Table) relation {
	alias := cmp.Or(written.Alias.Name.Text, written.Name)
	if written.Common != nil {
		return b.commonRelation(written, alias)
	}
	if columns := b.systemRelation(written, alias); columns != nil {
		return aliased(columns, written.Alias)
	}
	return b.storedRelation(written, alias)
}

func (b *binder) target(written *sqlast.Table) *catalog.Table {
	if written.Schema == "pg_catalog" || written.Schema == "information_schema" {
		panic(invalid("WrongObjectType", written.Offset(), "%s can only be read, by a query", written.Schema))
	}
	return b.Table(ast.Name{Offset: written.Offset(), Text: written.Name})
}

// scanTable pairs the pipeline's rows with a table's, and returns the table's row and its columns.
func (b *binder) scanTable(table *catalog.Table, alias string, offset int) (row *plan.Expr, columns relation) {
	row = b.newRow(alias, offset)
	if b.tableOf == nil {
		b.tableOf = map[plan.Slot]*catalog.Table{}
	}
	b.tableOf[row.Slot] = table
	b.addToMatch(row)
	return row, columnsOf(table, alias, row)
}

// addToMatch has a table's row found by the last Match, so that the planner orders them together.
// It starts a new Match if anything but conditions has followed that one.
func (b *binder) addToMatch(row *plan.Expr) {
	var match *plan.Match
	for _, step := range slices.Backward(b.steps) {
		if !isCondition(step) {
			match, _ = step.(*plan.Match)
			break
		}
	}
	if match == nil {
		match = &plan.Match{Origin: b.origin, Condition: node(plan.And, boolean, row.Offset).Expr}
		b.emit(match)
	}
	if len(match.Vertices) == cypher.MaxPatternElements {
		panic(tooLarge(row.Offset, "a FROM clause may join at most %d tables", cypher.MaxPatternElements))
	}
	isInTable := test(plan.HasLabel, typed{Expr: row}.copy())
	isInTable.Name = b.tableOf[row.Slot].Name
	match.Vertices, match.Condition.Args = append(match.Vertices, plan.PatternVertex{Slot: row.Slot}), append(match.Condition.Args, isInTable.Expr)
	b.inputs.Add(row.Slot)
}

func (b *binder) newRow(alias string, offset int) *plan.Expr {
	return b.statement.Ref(b.statement.NewSlot(alias, datum.TypeVertex), offset)
}

// columnsOf returns a table's columns, read from the row that an expression gives.
func columnsOf(table *catalog.Table, alias string, row *plan.Expr) (columns relation) {
	for i, c := range table.Columns {
		columns = append(columns, column{table: alias, name: c.Name, typed: property(row, &table.Columns[i])})
	}
	return columns
}
