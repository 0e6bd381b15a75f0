package sqlbinder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) insert(written *sqlast.Insert) relation {
	b.with(written.With)
	table, offset := b.target(written.Table), written.Offset()
	targets := targetsOf(table, written.Columns)
	var values relation
	if written.Source != nil {
		values = b.insertedValues(written, targets)
	}
	b.requireOnTargets(table, targets[:min(len(targets), len(values))], written.Table.Offset())
	b.begin("INSERT", offset)
	row, alias := b.newRowValues(table, targets, values), cmp.Or(written.Table.Alias.Name.Text, table.Name)
	returning := func(row relation) relation {
		return b.returning(written.Returning, aliased(b.masked(table, row), sqlast.Alias{Name: ast.Name{Text: alias}}))
	}
	if written.OnConflict != nil {
		return b.upsert(table, alias, row, written.OnConflict, returning)
	}
	b.createRow(table, row)
	return returning(row)
}

// targetsOf returns the columns that are named, or if none is, all of them.
func targetsOf(table *catalog.Table, names []ast.Name) (targets []*catalog.Column) {
	for _, name := range names {
		if slices.Contains(targets, ColumnOf(table, name)) {
			panic(invalid("DuplicateColumn", name.Offset, `column "%s" specified more than once`, name.Text))
		}
		targets = append(targets, table.Column(name.Text))
	}
	for i := 0; names == nil && i < len(table.Columns); i++ {
		targets = append(targets, &table.Columns[i])
	}
	return targets
}

// insertedValues emits the source of an INSERT, and returns its columns, cast for the first of targets.
func (b *binder) insertedValues(written *sqlast.Insert, targets []*catalog.Column) (values relation) {
	target := func(position, offset int) *catalog.Column {
		if position >= len(targets) {
			panic(syntaxError(offset, "INSERT has more expressions than target columns"))
		}
		return targets[position]
	}
	given := func(position int, value typed) typed {
		c := target(position, value.Offset)
		if c.Generated.Expr != nil || c.Identity == sqlast.Always && !written.Overriding {
			panic(invalid("GeneratedAlways", value.Offset, `cannot insert a non-DEFAULT value into column "%s"`, c.Name))
		}
		return b.assigned(value, c)
	}
	source := written.Source
	if rows, isValues := source.Body.(*sqlast.Values); isValues && source.With == nil && source.OrderBy == nil && source.Limit == nil && source.Skip == nil {
		b.begin("VALUES", rows.Offset())
		values = b.unwindRows(b.valueRows(rows, func(position int, cell ast.Expr) typed {
			if _, isDefault := cell.(*sqlast.Default); isDefault {
				return b.defaultOf(target(position, cell.Offset()), cell.Offset())
			}
			return given(position, b.expr(cell))
		}), rows.Offset())
	} else {
		values = b.query(source)
		for i, value := range values {
			values[i].typed = given(i, value.copy())
		}
	}
	if len(values) < len(written.Columns) {
		panic(syntaxError(written.Columns[len(values)].Offset, "INSERT has more target columns than expressions"))
	}
	return values
}

// newRowValues returns a whole row: values for the first of targets, and defaults for the rest.
func (b *binder) newRowValues(table *catalog.Table, targets []*catalog.Column, values relation) relation {
	row := make(relation, len(table.Columns))
	for i := range row {
		c := &table.Columns[i]
		if at := slices.Index(targets, c); at >= 0 && at < len(values) {
			row[i].typed = values[at].typed
		} else {
			row[i].typed = b.defaultOf(c, b.origin.Clause.Offset)
		}
		row[i].table, row[i].name = table.Name, c.Name
	}
	return b.completeRow(table, row, slices.Repeat([]bool{true}, len(row)))
}

func (b *binder) createRow(table *catalog.Table, row relation) {
	offset := b.origin.Clause.Offset
	properties := node(plan.Map, agtype, offset, row.values()...)
	properties.Type, properties.Keys = datum.TypeMap, table.ColumnNames()
	b.emit(&plan.Create{Origin: b.origin, Elements: []plan.NewEntity{
		{Slot: b.newRow(table.Name, offset).Slot, Labels: []string{table.Name}, Properties: properties.Expr, Offset: offset},
	}})
}

// findRows pairs each row with those of a table whose columns of some names equal values.
func (b *binder) findRows(table *catalog.Table, alias string, names []string, values []typed) (*plan.Expr, relation) {
	row, columns := b.scanTable(table, alias, b.origin.Clause.Offset)
	for i, name := range names {
		b.require(b.compare("=", row.Offset, columns[table.Position(name)].copy(), values[i].copy()).Expr)
	}
	return row, columns
}

// picked returns the values of a table's columns of some names.
func picked(table *catalog.Table, row relation, names []string) (values []typed) {
	for _, name := range names {
		values = append(values, row[table.Position(name)].copy())
	}
	return values
}
