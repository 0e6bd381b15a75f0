package sqlbinder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func givesSet(name string) bool {
	return name == "generate_series" || name == "unnest" || sqlfunction.GivesSet(name)
}

// functionRows binds any function in FROM, whose rows may be numbered.
func (b *binder) functionRows(written *sqlast.Call, alias sqlast.Alias, withOrdinality bool) relation {
	rows := func() relation {
		if written.Name == "pg_available_extensions" && len(written.Args) == 0 {
			return b.systemRelation(&sqlast.Table{At: written.At, Schema: "pg_catalog", Name: written.Name + "()"}, alias.Name.Text)
		}
		if columns := b.recordFunction(written, alias); columns != nil {
			return columns
		}
		return b.tableFunction(written, alias.Name.Text)
	}
	if !withOrdinality {
		return rows()
	}
	return b.derived(alias.Name.Text, func() relation {
		columns := rows()
		columns[0].isWholeRow = false
		return append(columns, column{name: "ordinality", typed: b.rankRows(plan.RowNumber, nil, written.Offset())})
	})
}

// tableFunction binds a function in FROM. One that gives no set gives one row.
func (b *binder) tableFunction(written *sqlast.Call, name string) (columns relation) {
	before, floor := len(b.steps), b.nextSlot()
	b.refusingAggregates("functions in FROM", func() {
		if givesSet(written.Name) {
			columns = b.setFunction(written)
		} else {
			columns = relation{{typed: b.expr(written)}}
		}
	})
	columns[0].name, columns[0].isWholeRow = cmp.Or(columns[0].name, name), len(columns) == 1
	columns = b.computed(columns)
	// A function that reads nothing of the row is called once. Only a volatile one could show the difference.
	if own := (&plan.Pipeline{Steps: slices.Clone(b.steps[before:])}); (before > 0 || b.batched) && hasVolatile(own.Steps) && !readsBelow(own, floor) {
		b.steps = b.steps[:before]
		return b.joinOnce(name, own, columns)
	}
	b.inputs.Add(columns.slots()...)
	return columns
}

// recordFunction binds jsonb_to_record or jsonb_to_recordset in FROM, or returns nil. The alias declares its columns.
func (b *binder) recordFunction(written *sqlast.Call, alias sqlast.Alias) (columns relation) {
	name, offset := strings.Replace(written.Name, "jsonb", "json", 1), written.Offset()
	if name != "json_to_record" && name != "json_to_recordset" {
		return nil
	}
	if len(alias.Types) == 0 {
		panic(syntaxError(offset, `a column definition list is required for functions returning "record"`))
	}
	source := &sqlast.Call{At: written.At, Name: "jsonb", Args: written.Args}
	if name == "json_to_recordset" {
		source.Name = "jsonb_array_elements"
	}
	record := b.tableFunction(source, name)[0]
	for i, t := range alias.Types {
		value := call(&sqlfunction.RecordField, jsonb, offset, record.copy(), b.literal(alias.Columns[i].Text, offset), b.literal(!t.IsDynamic() && !t.IsArray(), offset))
		if !t.IsDynamic() && !t.IsArray() {
			value = value.as(text)
		}
		columns = append(columns, column{typed: b.cast(value, t, sqltype.Assignment)})
	}
	columns = b.computed(columns)
	b.inputs.Add(columns.slots()...)
	return columns
}

// setOrValue binds an item of a SELECT. One that gives a set repeats each row for its values.
func (b *binder) setOrValue(written ast.Expr) typed {
	c, isCall := written.(*sqlast.Call)
	if !isCall || !givesSet(c.Name) {
		return b.expr(written)
	}
	columns := b.setFunction(c)
	if len(columns) > 1 {
		panic(unsupported(c.Offset(), "%s gives several columns, so it is supported only in FROM", c.Name))
	}
	return columns[0].typed
}

// setFunction emits the step that gives a function's rows. A column has a name only if the function declares one.
func (b *binder) setFunction(written *sqlast.Call) relation {
	if written.Over != nil {
		b.windowFunction(written) // which says why it is none
	}
	b.refuseAggregateSyntax(written)
	name, args, offset := written.Name, b.exprs(written.Args), written.Offset()
	unwind := func(items typed, t sqltype.Type) typed {
		item := b.newVariable(name, t, offset)
		b.emit(&plan.Unwind{Origin: b.origin, List: items.Expr, Item: item.Slot})
		return item
	}
	if name == "unnest" && len(args) == 1 {
		items := b.array(args[0], sqltype.Type{})
		return relation{{typed: unwind(flattened(items), items.of.ItemType())}}
	}
	if name == "unnest" && len(args) > 1 {
		return b.unnestTogether(args, offset)
	}
	def, args := b.resolve(name, offset, args)
	switch {
	case len(def.Columns) == 1:
		return relation{{name: def.Columns[0], typed: unwind(call(def.Def, agtype, offset, args...), def.Gives)}}
	case len(def.Columns) == 2:
		row := unwind(call(def.Def, agtype, offset, args...), agtype)
		return relation{{name: def.Columns[0], typed: b.item(row, 0, text)}, {name: def.Columns[1], typed: b.item(row, 1, def.Gives)}}
	case def.Gives.Kind.IsInteger():
		return relation{{typed: unwind(call(function.Lookup("range"), agtype, offset, args...), def.Gives)}}
	}
	value := b.newVariable(name, def.Gives, offset)
	b.emit(&plan.CallProcedure{Origin: b.origin, Procedure: &sqlfunction.Series, Args: exprsOf(args), Results: []plan.Slot{value.Slot}})
	return relation{{typed: value}}
}
