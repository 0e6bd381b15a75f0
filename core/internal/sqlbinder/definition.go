package sqlbinder

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// This file serves the statements that change a table's definition.

// overRows makes a statement that goes through a table's rows.
func (e Environment) overRows(table *catalog.Table, offset int, write func(b *binder, row *plan.Expr, columns relation)) *plan.Statement {
	return e.bind(func(b *binder) {
		b.begin("ALTER TABLE", offset)
		row, columns := b.scanTable(table, table.Name, offset)
		write(b, row, columns)
	})
}

// DeleteRows makes the statement that empties a table.
func (e Environment) DeleteRows(table *catalog.Table) *plan.Statement {
	return e.overRows(table, fault.Nowhere, func(b *binder, row *plan.Expr, _ relation) { b.deleteRow(row) })
}

// FillColumn makes the statement that gives a column its default or its generated value in every row.
func (e Environment) FillColumn(table *catalog.Table, c *catalog.Column, offset int) *plan.Statement {
	return e.overRows(table, offset, func(b *binder, row *plan.Expr, columns relation) {
		value := b.defaultOf(c, offset)
		if c.Generated.Expr != nil {
			value = b.stored(columns, offset, func() typed { return b.assigned(b.expr(c.Generated.Expr), c) })
		}
		b.emit(&plan.Set{Origin: b.origin, Items: []plan.SetItem{b.setItem(row, c.Name, value)}})
	})
}

// ConvertColumn makes the statement that gives a column of a table values of a new type: those of an
// expression, or without one its own.
func (e Environment) ConvertColumn(table *catalog.Table, converted *catalog.Column, using ast.Expr, offset int) *plan.Statement {
	return e.overRows(table, offset, func(b *binder, row *plan.Expr, columns relation) {
		value := columns[table.Position(converted.Name)].typed
		if using != nil {
			b.within(columns, func() { value = b.expr(using) })
		}
		if sqltype.Needs(value.of, converted.Type) > sqltype.Assignment {
			panic(mismatch("DatatypeMismatch", offset, `column "%s" cannot be cast automatically to type %s; add USING %[1]s::%s`, converted.Name, converted.Type))
		}
		b.emit(&plan.Set{Origin: b.origin, Items: []plan.SetItem{b.setItem(row, converted.Name, b.assigned(value, converted))}})
	})
}

// VerifyNotNull makes the statement that fails if a column has a null.
func (e Environment) VerifyNotNull(table *catalog.Table, name ast.Name) *plan.Statement {
	return e.overRows(table, name.Offset, func(b *binder, row *plan.Expr, _ relation) {
		b.enforce(b.assert(test(plan.IsNotNull, property(row, table.Column(name.Text))), "NotNullViolation",
			fmt.Sprintf(`column "%s" of relation "%s" contains null values`, name.Text, table.Name)))
	})
}

// VerifyCheck makes the statement that fails if a row breaks a new CHECK.
func (e Environment) VerifyCheck(table *catalog.Table, check catalog.Check) *plan.Statement {
	offset := check.Condition.Expr.Offset()
	return e.overRows(table, offset, func(b *binder, _ *plan.Expr, columns relation) {
		b.enforce(b.assert(b.stored(columns, offset, func() typed { return b.condition(check.Condition.Expr, "CHECK") }), "CheckViolation",
			fmt.Sprintf(`check constraint "%s" of relation "%s" is violated by some row`, check.Name, table.Name)))
	})
}

// VerifyForeignKey makes the statement that fails if a row breaks a new foreign key.
func (e Environment) VerifyForeignKey(table *catalog.Table, key catalog.ForeignKey, offset int) *plan.Statement {
	return e.overRows(table, offset, func(b *binder, row *plan.Expr, _ relation) {
		b.requireParent(reference{key, table, e.Catalog.Table(key.Parent)}, row)
	})
}

// CheckDefault fails unless a column's default, if it has one, will do.
func (e Environment) CheckDefault(c *catalog.Column) {
	if c.Default.Expr != nil {
		e.checkStored(&catalog.Table{}, withinDefault, c.Default.Expr, func(b *binder, value typed) { b.assigned(value, c) })
	}
}

// CheckCondition fails unless an expression will do for a CHECK, and returns the columns that it reads.
func (e Environment) CheckCondition(table *catalog.Table, written ast.Expr) []string {
	return e.checkStored(table, "check constraint", written, func(b *binder, value typed) { b.asCondition(value, "CHECK") })
}

// CheckGenerated fails unless a generated column's expression will do, and returns the columns that it reads.
func (e Environment) CheckGenerated(table *catalog.Table, c *catalog.Column) []string {
	return e.checkStored(table, "column generation expression", c.Generated.Expr, func(b *binder, value typed) {
		walk(b.assigned(value, c).Expr, func(e *plan.Expr) {
			if e.Func != nil && (e.Func.Volatile || len(e.Args) == 0 && e.Type&datum.TypeTemporal != 0) {
				panic(invalid("InvalidObjectDefinition", e.Offset, "generation expression is not immutable"))
			} else if e.Op == plan.Property && table.Column(e.Name).Generated.Expr != nil {
				panic(invalid("InvalidObjectDefinition", e.Offset, `cannot use generated column "%s" in column generation expression`, e.Name))
			}
		})
	})
}

func (e Environment) checkStored(table *catalog.Table, user string, written ast.Expr, check func(*binder, typed)) (reads []string) {
	bind := func(b *binder, _ *plan.Expr, columns relation) {
		b.scope.columns, b.place, b.isStored = columns, user+"s", true
		value := b.expr(written)
		value.Walk(func(e *plan.Expr) {
			switch {
			case e.Query != nil:
				panic(unsupported(e.Offset, "cannot use subquery in %s", user))
			case e.Op == plan.Parameter:
				panic(invalid("UndefinedParameter", e.Offset, "there is no parameter $%s", e.Name))
			case e.Op == plan.Property && !slices.Contains(reads, e.Name):
				reads = append(reads, e.Name)
			}
		})
		check(b, value)
	}
	_ = e.deferTypeError(func() { e.overRows(table, written.Offset(), bind) }) // each use raises it again
	return reads
}

// ColumnsOf returns the names and types of a query's columns, for CREATE TABLE AS.
func (e Environment) ColumnsOf(query *sqlast.Query) (definitions []sqlast.ColumnDefinition) {
	e.bind(func(b *binder) {
		for _, c := range b.query(query) {
			if c.of.Kind == sqltype.Unknown {
				c.of = text
			}
			c.typed = unpadded(c.typed)
			definitions = append(definitions, sqlast.ColumnDefinition{Name: ast.Name{Offset: c.Offset, Text: c.name}, Type: c.of})
		}
	})
	return definitions
}
