package sqlbinder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// assigned casts a value for storing in a column.
func (b *binder) assigned(value typed, c *catalog.Column) typed {
	if sqltype.Needs(value.of, c.Type) > sqltype.Assignment {
		panic(mismatch("DatatypeMismatch", value.Offset, `column "%s" is of type %s but expression is of type %s`, c.Name, c.Type.Unsized(), value.of.Unsized()))
	}
	return b.cast(value, c.Type, sqltype.Assignment)
}

// stored binds an expression of the catalog's, which sees some columns and nothing else. Its errors point at offset.
func (b *binder) stored(columns relation, offset int, bind func() typed) typed {
	outer := b.scope
	b.scope = &scope{columns: columns}
	defer func() { b.scope = outer }()
	var value typed
	if mistyped := b.deferTypeError(func() { value = bind() }); mistyped != nil {
		value = b.raising(mistyped, offset)
	}
	return value.at(offset)
}

// deferTypeError runs bind. While Restoring, it returns an error about types instead of raising it:
// an expression that an earlier release typed otherwise must fail its users, and not the whole file.
func (e Environment) deferTypeError(bind func()) *fault.Error {
	raised := fault.Catch(bind)
	if raised != nil && (!e.Restoring || raised.Class != fault.Type && raised.Class != fault.Argument) {
		panic(raised)
	}
	return raised
}

// raising makes an expression that fails with an error whenever it is computed.
func (b *binder) raising(e *fault.Error, offset int) typed {
	def := &function.Def{Name: e.Code, Params: sqltype.TakesAny, Call: func(*function.Env, []datum.Value) datum.Value {
		panic(fault.New(e.Class, e.Code, "%s", e.Message))
	}}
	return call(def, agtype, offset, b.literal(true, offset))
}

// defaultOf returns what a column takes when it is given nothing.
func (b *binder) defaultOf(c *catalog.Column, offset int) typed {
	switch {
	case c.Identity != sqlast.NoIdentity:
		return b.assigned(b.sequenceCall("nextval", c.Sequence, offset), c)
	case c.Default.Expr != nil:
		b.inDefault = true
		defer func() { b.inDefault = false }()
		return b.stored(nil, offset, func() typed { return b.assigned(b.expr(c.Default.Expr), c) })
	default:
		return b.literal(nil, offset).as(c.Type)
	}
}

// completeRow returns the whole row that a write is to leave, with its generated columns,
// once it has passed NOT NULL and CHECK. changed marks the columns that may have new values.
func (b *binder) completeRow(table *catalog.Table, row relation, changed []bool) relation {
	offset := b.origin.Clause.Offset
	compute := func(generated bool) {
		var fresh relation
		for i := range row {
			if changed[i] && (table.Columns[i].Generated.Expr != nil) == generated {
				fresh = append(fresh, row[i])
			}
		}
		for _, c := range b.computed(fresh) {
			row[table.Position(c.name)] = c
		}
	}
	compute(false)
	for i := range table.Columns {
		if c := &table.Columns[i]; c.Generated.Expr != nil {
			row[i].typed, changed[i] = b.stored(row, offset, func() typed { return b.assigned(b.expr(c.Generated.Expr), c) }), true
		}
	}
	compute(true)
	var checks []typed
	for i, c := range table.Columns {
		if value := row[i].copy(); c.NotNull && changed[i] {
			checks = append(checks, b.assert(test(plan.IsNotNull, value), "NotNullViolation",
				fmt.Sprintf(`null value in column "%s" of relation "%s" violates not-null constraint`, c.Name, table.Name)))
		}
	}
	for _, check := range table.Checks {
		checks = append(checks, b.assert(b.stored(row, offset, func() typed { return b.condition(check.Condition.Expr, "CHECK") }), "CheckViolation",
			fmt.Sprintf(`new row for relation "%s" violates check constraint "%s"`, table.Name, check.Name)))
	}
	b.enforce(checks...)
	return row
}

// assert makes an expression that fails with a message where a condition is false. Any details fill the message's blanks.
func (b *binder) assert(condition typed, code, message string, details ...typed) typed {
	failure := call(sqlfunction.Violation(code, message), boolean, condition.Offset, details...)
	return test(plan.Case, test(plan.Not, condition), failure, b.literal(true, condition.Offset))
}

// enforce computes assertions in a Project. In a Filter, the planner could move them to rows that the statement does not write.
func (b *binder) enforce(assertions ...typed) {
	if len(assertions) > 0 {
		b.computedValue(test(plan.And, assertions...))
	}
}

func (b *binder) update(written *sqlast.Update) relation {
	table, row, columns := b.targetRows("UPDATE", sqlast.MayUpdate, &written.Write, written.From, written.Where)
	var updated relation
	b.within(b.masked(table, columns), func() {
		b.refusingAggregates("UPDATE", func() { updated = b.assign(table, row, columns[:len(table.Columns)], written.Set) })
	})
	return b.returning(written.Returning, b.masked(table, slices.Concat(updated, columns[len(updated):])))
}

func (b *binder) delete(written *sqlast.Delete) relation {
	table, row, columns := b.targetRows("DELETE", sqlast.MayDelete, &written.Write, written.Using, written.Where)
	b.deleteRow(row)
	return b.returning(written.Returning, b.masked(table, columns))
}

func (b *binder) deleteRow(row *plan.Expr) {
	b.emit(&plan.Delete{Origin: b.origin, Targets: []*plan.Expr{typed{Expr: row}.copy().Expr}})
}

// targetRows finds the rows of an UPDATE or a DELETE, each once. The table's columns come first, unmasked.
func (b *binder) targetRows(keyword string, needs sqlast.Privileges, w *sqlast.Write, from []sqlast.FromItem, where ast.Expr) (*catalog.Table, *plan.Expr, relation) {
	b.with(w.With)
	b.begin("FROM", w.Offset())
	table := b.target(w.Table)
	b.Require(table, needs, w.Table.Offset())
	row, columns := b.scanTable(table, cmp.Or(w.Table.Alias.Name.Text, table.Name), w.Table.Offset())
	named := b.from(b.masked(table, columns), from)
	b.within(named, func() { b.where(where, "WHERE") })
	b.begin(keyword, w.Offset())
	if from != nil {
		b.emit(&plan.Distinct{Origin: b.origin, Keys: []plan.Slot{row.Slot}})
	}
	return table, row, slices.Concat(columns, named[len(columns):])
}

// assign binds a SET of a row whose columns are old, and returns the new ones.
func (b *binder) assign(table *catalog.Table, row *plan.Expr, old relation, set []sqlast.Assignment) relation {
	values := make([]typed, len(table.Columns))
	for _, a := range set {
		c, at := ColumnOf(table, a.Column), table.Position(a.Column.Text)
		b.Require(table, sqlast.MayUpdate, a.Column.Offset, c.Name)
		switch _, isDefault := a.Value.(*sqlast.Default); {
		case values[at].Expr != nil:
			panic(syntaxError(a.Column.Offset, `multiple assignments to same column "%s"`, c.Name))
		case isDefault:
			values[at] = b.defaultOf(c, a.Value.Offset())
		case c.Identity == sqlast.Always || c.Generated.Expr != nil:
			panic(invalid("GeneratedAlways", a.Column.Offset, `column "%s" can only be updated to DEFAULT`, c.Name))
		default:
			values[at] = b.assigned(b.expr(a.Value), c)
		}
	}
	return b.setRow(table, row, old, values)
}

// setRow gives a row's columns new values, where there is one, and returns the columns as they then are.
func (b *binder) setRow(table *catalog.Table, row *plan.Expr, old relation, values []typed) relation {
	updated, changed := slices.Clone(old), make([]bool, len(old))
	for i, value := range values {
		updated[i].table, changed[i] = table.Name, value.Expr != nil
		if changed[i] {
			updated[i].typed = value
		}
	}
	updated = b.completeRow(table, updated, changed)
	step := &plan.Set{Origin: b.origin}
	for i, c := range updated {
		updated[i].table = old[i].table
		if changed[i] {
			step.Items = append(step.Items, b.setItem(row, c.name, c.copy()))
		}
	}
	b.emit(step)
	return updated
}

func (b *binder) setItem(row *plan.Expr, name string, value typed) plan.SetItem {
	return plan.SetItem{Target: typed{Expr: row}.copy().Expr, Key: b.literal(name, row.Offset).Expr, Value: value.Expr}
}

// returning binds the RETURNING of the write that is the last step. It is computed before that step,
// while a deleted row can still be read, and a subquery finds the tables as they were.
func (b *binder) returning(items []sqlast.Item, columns relation) (results relation) {
	last := len(b.steps) - 1
	write := b.steps[last]
	b.steps = b.steps[:last]
	b.within(columns, func() {
		b.refusingAggregates("RETURNING", func() { results = b.computed(b.items(items, true)) })
	})
	b.emit(write)
	return results
}
