package sqlbinder

import (
	"strconv"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) values(written *sqlast.Values) relation {
	b.begin("VALUES", written.Offset())
	rows := b.valueRows(written, func(_ int, cell ast.Expr) typed { return b.expr(cell) })
	cells := make([]typed, len(rows))
	for i := range rows[0] {
		for r, row := range rows {
			cells[r] = row[i]
		}
		b.unify("VALUES", cells)
		for r, row := range rows {
			row[i] = cells[r]
		}
	}
	return b.unwindRows(rows, written.Offset())
}

func (b *binder) valueRows(written *sqlast.Values, bind func(position int, cell ast.Expr) typed) (rows [][]typed) {
	b.refusingAggregates("VALUES", func() {
		for _, cells := range written.Rows {
			if len(cells) != len(written.Rows[0]) {
				panic(syntaxError(cells[0].Offset(), "VALUES lists must all be the same length"))
			}
			row := make([]typed, len(cells))
			for i, cell := range cells {
				row[i] = bind(i, cell)
			}
			rows = append(rows, row)
		}
	})
	return rows
}

// unwindRows gives rows whose columns each have one type.
func (b *binder) unwindRows(rows [][]typed, offset int) (columns relation) {
	row := b.newVariable("", agtype, offset)
	for i, value := range rows[0] {
		if len(rows) > 1 {
			value = b.item(row, i, value.of)
		}
		columns = append(columns, column{name: "column" + strconv.Itoa(i+1), typed: value})
	}
	if len(rows) > 1 {
		lists := make([]typed, len(rows))
		for i, cells := range rows {
			lists[i] = list(cells[0].Offset, cells...)
		}
		b.emit(&plan.Unwind{Origin: b.origin, List: list(offset, lists...).Expr, Item: row.Slot})
	}
	return columns
}
