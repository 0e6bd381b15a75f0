package sqlbinder

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// Ebb has no composite types, so a whole row is a value only where it is to become a JSON object, or be counted.

// makesJSON reports whether a function or an aggregate turns its arguments into JSON.
func makesJSON(name string) bool {
	return slices.Contains([]string{"to_json", "row_to_json", "json_build_object", "json_build_array", "json_agg", "json_object_agg"},
		strings.Replace(name, "jsonb", "json", 1))
}

// rowArgument binds an argument that is a table's name, table.* or ROW(...), if the function can take one.
func (b *binder) rowArgument(function string, written ast.Expr) (object typed, found bool) {
	if !makesJSON(function) && (function != "count" || b.wholeRow(written) == nil) {
		return object, false
	}
	var members []typed
	offset := written.Offset()
	if row, isOperation := written.(*sqlast.Operation); isOperation && row.Op == sqlast.Row {
		for i, arg := range b.arguments(function, row.Args) {
			members = append(members, b.literal("f"+strconv.Itoa(i+1), offset), toJSON(b.shown(arg)))
		}
		return call(&sqlfunction.BuildObject, jsonb, offset, members...), true
	}
	columns := b.wholeRow(written)
	if columns == nil {
		return object, false
	}
	for _, c := range columns {
		members = append(members, b.literal(c.name, offset), toJSON(b.shown(c.read(offset))))
	}
	object = call(&sqlfunction.BuildObject, jsonb, offset, members...)
	if columns[0].presence == nil {
		return object, true
	}
	return node(plan.Case, jsonb, offset, test(plan.IsNotNull, columns[0].presence().at(offset)), object, b.literal(nil, offset)), true
}

// arguments binds those of a call.
func (b *binder) arguments(function string, written []ast.Expr) []typed {
	bound := make([]typed, len(written))
	for i, e := range written {
		var isRow bool
		bound[i], isRow = b.rowArgument(function, e)
		if !isRow {
			bound[i] = b.expr(e)
		}
		if bound[i].of.NamesObject() && makesJSON(function) {
			bound[i] = b.shown(bound[i])
		}
	}
	return bound
}

// wholeRow returns the columns of the table that an expression names, or nil. A column of the same name comes first.
func (b *binder) wholeRow(written ast.Expr) (columns relation) {
	var table string
	switch e := written.(type) {
	case *sqlast.Star:
		table = e.Table
	case *sqlast.Column:
		for s := b.scope; s != nil; s = s.parent {
			if e.Table != "" || s.columns.named("", e.Name) != nil {
				return nil
			}
		}
		table = e.Name
	}
	for s := b.scope; s != nil && columns == nil && table != ""; s = s.parent {
		columns = slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return c.table != table || c.isWholeRow })
		if len(columns) == 0 {
			columns = nil
		}
	}
	return columns
}

// notePresence lets the columns of an outer join's optional side tell whether it found a row. The slot that tells is made on demand.
func (b *binder) notePresence(step *plan.Optional, columns relation) {
	f := b.frame
	for i, c := range columns {
		columns[i].presence = func() (marker typed) {
			switch {
			case c.presence != nil:
				marker = c.presence()
			case c.Op == plan.Property && b.tableOf[c.Args[0].Slot] != nil:
				marker = typed{Expr: c.Args[0]}
			default:
				marker = b.newVariable("", boolean, c.Offset)
				binding := plan.Binding{Slot: marker.Slot, Value: b.literal(true, c.Offset).Expr}
				step.Body.Steps = append(step.Body.Steps, &plan.Project{Origin: step.Origin, Bindings: []plan.Binding{binding}})
			}
			if !slices.Contains(step.Fresh, marker.Slot) {
				step.Fresh = append(step.Fresh, marker.Slot)
				f.inputs.Add(marker.Slot)
			}
			return marker
		}
	}
}
