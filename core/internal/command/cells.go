package command

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
)

// A cell of a report is a string, an int64, a bool, a []string, an object, a datum.Value or nil.

// EmitRow gives a row of cells.
func (c *Context) EmitRow(cells ...any) {
	var columns []batch.Vector
	for _, value := range goValues(c.Mem, cells) {
		columns = append(columns, batch.Vector{value})
	}
	c.Emit(columns, 1, nil)
}

func goValues(mem *ctx.Context, row []any) []datum.Value {
	values := make([]datum.Value, len(row))
	for i, cell := range row {
		values[i] = goValue(mem, cell)
	}
	return values
}

// object is a cell that is a map of cells.
type object = map[string]any

func goValue(mem *ctx.Context, cell any) datum.Value {
	switch cell := cell.(type) {
	case string:
		return datum.String(mem, cell)
	case datum.Value:
		return cell
	case bool:
		return datum.Bool(cell)
	case int64:
		return datum.Int(cell)
	case []string:
		items := datum.NewItems(mem, len(cell))
		for i, text := range cell {
			items[i] = datum.String(mem, text)
		}
		return datum.List(items)
	case object:
		entries := datum.NewEntries(mem, len(cell))[:0]
		for key, inner := range cell {
			entries = append(entries, datum.Entry{Key: datum.String(mem, key), Value: goValue(mem, inner)})
		}
		return datum.Map(entries)
	}
	return datum.Null
}

// emitRows gives a procedure's rows until emit wants no more.
func emitRows(env *function.Env, rows [][]any, emit func(...datum.Value) bool) {
	for _, row := range rows {
		env.Spend(1)
		if !emit(goValues(env.Mem, row)...) {
			return
		}
	}
}

// sortRows orders rows by a column of strings.
func sortRows(rows [][]any, column int) [][]any {
	slices.SortStableFunc(rows, func(a, b []any) int { return strings.Compare(a[column].(string), b[column].(string)) })
	return rows
}

// cellMap makes a map of keys and cells in turn.
func cellMap(mem *ctx.Context, pairs ...any) datum.Value {
	values, entries := goValues(mem, pairs), datum.NewEntries(mem, len(pairs)/2)
	for i := range entries {
		entries[i] = datum.Entry{Key: values[2*i], Value: values[2*i+1]}
	}
	return datum.Map(entries)
}
