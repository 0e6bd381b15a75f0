package sqlbinder

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// A foreign key is upheld by triggers, as in PostgreSQL: they run when a statement's
// writes are done, so that its rows may refer to each other in any order.

// KeyTrigger is one of the triggers of a foreign key.
type KeyTrigger struct {
	Table   string
	Command schema.Commands
	// When, if set, picks the rows for which Body must run. Both take the row and its old values.
	When, Body func(Environment) *plan.Statement
	Deferred   bool
}

// reference is a foreign key with its two tables, as they are when a trigger is bound.
type reference struct {
	catalog.ForeignKey
	child, parent *catalog.Table
}

// KeyTriggers returns the triggers of a table's foreign key.
func KeyTriggers(table string, key catalog.ForeignKey) []KeyTrigger {
	program := func(write func(b *binder, r reference, row, old *plan.Expr)) func(Environment) *plan.Statement {
		return func(e Environment) *plan.Statement {
			return e.bind(func(b *binder) {
				b.begin("FOREIGN KEY", fault.Nowhere)
				row, old := b.newRow("new", fault.Nowhere), b.statement.Ref(b.statement.NewSlot("old", datum.TypeMap), fault.Nowhere)
				b.statement.Inputs, b.once = []plan.Slot{row.Slot, old.Slot}, false
				write(b, reference{key, e.Catalog.Table(table), e.Catalog.Table(key.Parent)}, row, old)
			})
		}
	}
	return []KeyTrigger{
		{
			Table: table, Command: schema.Insert | schema.Update, Deferred: key.Deferred,
			When: program(func(b *binder, r reference, row, old *plan.Expr) {
				b.computedValue(test(plan.And, changed(r.child, r.Columns, row, old), b.isOrphan(r, row)))
			}),
			Body: program(func(b *binder, r reference, row, _ *plan.Expr) {
				b.filter(test(plan.IsLiveVertex, typed{Expr: row}.copy()))
				b.requireParent(r, row)
			}),
		},
		{
			Table: key.Parent, Command: schema.Delete, Deferred: key.Deferred && key.OnDelete == sqlast.NoAction,
			Body: program(func(b *binder, r reference, _, old *plan.Expr) { b.applyAction(r, key.OnDelete, nil, old) }),
		},
		{
			Table: key.Parent, Command: schema.Update, Deferred: key.Deferred && key.OnUpdate == sqlast.NoAction,
			When: program(func(b *binder, r reference, row, old *plan.Expr) {
				b.computedValue(changed(r.parent, r.ParentColumns, row, old))
			}),
			Body: program(func(b *binder, r reference, row, old *plan.Expr) { b.applyAction(r, key.OnUpdate, row, old) }),
		},
	}
}

func keyOf(table *catalog.Table, names []string, row *plan.Expr) (values []typed) {
	for _, name := range names {
		values = append(values, property(row, table.Column(name)))
	}
	return values
}

func changed(table *catalog.Table, names []string, row, old *plan.Expr) typed {
	var tests []typed
	for _, name := range names {
		c := table.Column(name)
		tests = append(tests, call(&sqlfunction.DistinctFrom, boolean, row.Offset, property(row, c), property(old, c)))
	}
	return test(plan.Or, tests...)
}

func (b *binder) hasRow(table *catalog.Table, names []string, values []typed) typed {
	return b.exists(values[0].Offset, func() { b.findRows(table, table.Name, names, values) })
}

// isOrphan is whether a row refers to one that is not there. With a null in its key, it refers to none.
func (b *binder) isOrphan(r reference, row *plan.Expr) typed {
	key := keyOf(r.child, r.Columns, row)
	var tests []typed
	for _, value := range key {
		tests = append(tests, test(plan.IsNotNull, value.copy()))
	}
	return test(plan.And, append(tests, test(plan.Not, b.hasRow(r.parent, r.ParentColumns, key)))...)
}

func (b *binder) requireParent(r reference, row *plan.Expr) {
	message := fmt.Sprintf(`insert or update on table "%s" violates foreign key constraint "%s"`, r.child.Name, r.Name) +
		b.keyDetail(r.child, r.Columns, `is not present in table "`+r.Parent+`"`)
	b.enforce(b.assert(test(plan.Not, b.isOrphan(r, row)), "ForeignKeyViolation", message, keyOf(r.child, r.Columns, row)...))
}

// applyAction applies ON DELETE or ON UPDATE to the rows that refer to a parent's old key. The parent is nil if it has been deleted.
func (b *binder) applyAction(r reference, action sqlast.Action, parent, old *plan.Expr) {
	key := keyOf(r.parent, r.ParentColumns, old)
	if action == sqlast.NoAction || action == sqlast.Restrict {
		b.requireUnused(r, action, key)
		return
	}
	row, columns := b.findRows(r.child, r.child.Name, r.Columns, key)
	if action == sqlast.Cascade && parent == nil {
		b.deleteRow(row)
		return
	}
	values := make([]typed, len(columns))
	for i, name := range r.Columns {
		c, value := r.child.Column(name), b.literal(nil, row.Offset)
		switch action {
		case sqlast.Cascade:
			value = property(parent, r.parent.Column(r.ParentColumns[i]))
		case sqlast.SetDefault:
			value = b.defaultOf(c, row.Offset)
		default:
		}
		values[r.child.Position(name)] = b.assigned(value, c)
	}
	b.setRow(r.child, row, columns, values)
	if action == sqlast.SetDefault { // the default may be the key that was just removed
		b.requireParent(r, row)
	}
}

func (b *binder) requireUnused(r reference, action sqlast.Action, key []typed) {
	allowed, broken := test(plan.Not, b.hasRow(r.child, r.Columns, key)), "RESTRICT setting of foreign key"
	if action == sqlast.NoAction { // another row may have taken the key over
		allowed, broken = test(plan.Or, allowed, b.hasRow(r.parent, r.ParentColumns, key)), "foreign key"
	}
	message := fmt.Sprintf(`update or delete on table "%s" violates %s constraint "%s" on table "%s"`, r.Parent, broken, r.Name, r.child.Name) +
		b.keyDetail(r.parent, r.ParentColumns, `is still referenced from table "`+r.child.Name+`"`)
	b.enforce(b.assert(allowed, "ForeignKeyViolation", message, copies(key)...))
}
