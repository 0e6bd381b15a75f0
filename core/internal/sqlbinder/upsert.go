package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// upsert takes the rows in turn, so that each meets those before it, and gives what returning makes of each that it writes.
func (b *binder) upsert(table *catalog.Table, alias string, proposed relation, written *sqlast.OnConflict, returning func(relation) relation) (result relation) {
	arbiters, offset := arbitersOf(table, written), written.Offset()
	if written.Columns != nil || written.Constraint.Text != "" {
		b.Require(table, sqlast.MaySelect, offset, arbiters[0].Columns...)
	}
	if written.Set != nil && written.Where == nil && !b.isOneRow() {
		proposed = b.requireDistinctKeys(proposed, picked(table, proposed, arbiters[0].Columns))
	}
	findConflict := func(index catalog.Index) (*plan.Expr, relation) {
		return b.findRows(table, alias, index.Columns, picked(table, proposed, index.Columns))
	}
	body, _ := b.nested(frame{}, func() {
		conflicts := []typed{b.literal(false, offset)}
		for _, index := range arbiters {
			conflicts = append(conflicts, b.exists(offset, func() { findConflict(index) }))
		}
		// The choice of insert or update is made first, since either write may change the answer.
		conflict, branches := b.computedValue(test(plan.Or, conflicts...)), min(1+len(written.Set), 2)
		result = b.unionOf("INSERT", branches, func(branch int) (updated relation) {
			if branch == 0 {
				b.filter(test(plan.Not, conflict.copy()))
				b.createRow(table, proposed)
				return returning(proposed)
			}
			b.filter(conflict.copy())
			row, old := findConflict(arbiters[0])
			excluded := aliased(b.masked(table, proposed), sqlast.Alias{Name: ast.Name{Text: "excluded"}})
			b.within(joined(b.masked(table, old), excluded, offset), func() {
				b.where(written.Where, "WHERE")
				b.refusingAggregates("UPDATE", func() { updated = b.assign(table, row, old, written.Set) })
			})
			return returning(updated)
		})
	})
	b.emit(&plan.Apply{Origin: b.origin, Body: body, Returns: true, Fresh: result.slots()})
	return result
}

// isOneRow reports whether the steps so far only compute.
func (f *frame) isOneRow() bool {
	return !slices.ContainsFunc(f.pipeline().Steps, func(step plan.Step) bool {
		_, isProject := step.(*plan.Project)
		return !isProject
	})
}

// arbitersOf returns the unique indexes whose conflicts are meant.
func arbitersOf(table *catalog.Table, written *sqlast.OnConflict) []catalog.Index {
	unique := slices.DeleteFunc(slices.Clone(table.Indexes), func(x catalog.Index) bool { return x.Kind == catalog.PlainIndex })
	switch name := written.Constraint; {
	case written.Columns != nil:
		var names []string
		for _, c := range targetsOf(table, written.Columns) {
			names = append(names, c.Name)
		}
		if index := table.UniqueOn(names); index != nil {
			return []catalog.Index{*index}
		}
		panic(invalid("InvalidColumnReference", written.Offset(), "there is no unique or exclusion constraint matching the ON CONFLICT specification"))
	case name.Text != "":
		if at := slices.IndexFunc(unique, func(x catalog.Index) bool { return x.Name == name.Text }); at >= 0 {
			return unique[at:][:1]
		}
		panic(invalid("UndefinedObject", name.Offset, `constraint "%s" for table "%s" does not exist`, name.Text, table.Name))
	case written.Set != nil:
		panic(syntaxError(written.Offset(), "ON CONFLICT DO UPDATE requires inference specification or constraint name"))
	default:
		return unique
	}
}

// requireDistinctKeys refuses two rows with one key, of which the later would overwrite the earlier.
func (b *binder) requireDistinctKeys(rows relation, key []typed) relation {
	offset := b.origin.Clause.Offset
	var nulls []typed
	for i, value := range key {
		nulls, key[i] = append(nulls, test(plan.IsNull, value.copy())), equalityKey(value)
	}
	// A key with a null in it equals no other.
	unique := call(function.Lookup("randomUUID"), text, offset)
	group := b.computedValue(node(plan.Case, agtype, offset, test(plan.Or, nulls...), unique, list(offset, key...)))
	g := &grouping{step: plan.Aggregate{Origin: b.origin, Keys: []plan.Slot{group.Slot}}}
	count := b.addAggregate(g, function.Lookup("count"), bigint, false)
	packed := b.addAggregate(g, function.Lookup("min"), agtype, false, list(offset, rows.values()...))
	b.emit(&g.step)
	b.enforce(b.assert(test(plan.Equal, count, b.literal(int64(1), offset)), "CardinalityViolation",
		"ON CONFLICT DO UPDATE command cannot affect row a second time"))
	rows = slices.Clone(rows)
	for i, c := range rows {
		rows[i].typed = b.item(packed, i, c.of)
	}
	return b.computed(rows)
}
