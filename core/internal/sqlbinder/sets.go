package sqlbinder

import (
	"slices"
	"strconv"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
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

func (b *binder) setOperation(written *sqlast.SetOperation) relation {
	b.enter(written.Offset())
	defer b.leave()
	offset, isUnion := written.Offset(), written.Keyword == "UNION"
	b.begin(written.Keyword, offset)
	columns := b.unionOf(written.Keyword, len(written.Operands), func(branch int) relation {
		columns := b.body(written.Operands[branch])
		for side := 0; !isUnion && side < 2; side++ { // null marks the other side's rows, which count skips
			columns = append(columns, column{typed: b.literal([2]any{true, nil}[side^branch], offset).as(boolean)})
		}
		return columns
	})
	if !isUnion {
		return b.intersectOrExcept(written, columns[:len(columns)-2], columns[len(columns)-2:])
	}
	if !written.All {
		b.distinct(columns)
	}
	return columns
}

// intersectOrExcept finishes INTERSECT or EXCEPT, by counting how often each row came from each side.
func (b *binder) intersectOrExcept(written *sqlast.SetOperation, columns, marks relation) relation {
	offset := written.Offset()
	g := &grouping{step: plan.Aggregate{Origin: b.origin}}
	columns = b.groupBy(g, columns)
	left, right := b.addAggregate(g, function.Lookup("count"), bigint, false, marks[0].copy()), b.addAggregate(g, function.Lookup("count"), bigint, false, marks[1].copy())
	b.emit(&g.step)
	one := b.literal(int64(1), offset)
	if !written.All {
		left = call(&sqlfunction.Least, bigint, offset, left, one.copy())
	}
	copies := node(plan.Subtract, bigint, offset, left, right)
	if written.Keyword == "INTERSECT" {
		copies = call(&sqlfunction.Least, bigint, offset, left, right)
	}
	b.emit(&plan.Unwind{
		Origin: b.origin, List: call(function.Lookup("range"), agtype, offset, one, copies).Expr, Item: b.newVariable("", bigint, offset).Slot,
	})
	return columns
}

// unionOf gives the rows of some branches in turn, with the first one's names. It must start a pipeline.
func (b *binder) unionOf(keyword string, branches int, write func(branch int) relation) relation {
	union := &plan.Union{Origin: b.origin, Branches: make([]plan.Branch, branches)}
	results := make([]relation, branches)
	for i := range results {
		union.Branches[i].Body, _ = b.nested(frame{once: b.once}, func() { results[i] = b.computed(write(i)) })
		if len(results[i]) != len(results[0]) {
			panic(syntaxError(b.origin.Clause.Offset, "each %s query must have the same number of columns", keyword))
		}
	}
	columns, values := slices.Clone(results[0]), make([]typed, branches)
	for c := range columns {
		for i := range values {
			values[i] = results[i][c].copy()
		}
		columns[c].typed = b.newVariable(columns[c].name, b.unify(keyword, values), columns[c].Offset)
		for i, value := range values {
			branch, slot := &union.Branches[i], value.Slot
			if value.Op != plan.Variable {
				slot = b.statement.NewSlot("", value.Type)
				branch.Body.Steps = append(branch.Body.Steps, &plan.Project{Origin: b.origin, Bindings: []plan.Binding{{Slot: slot, Value: value.Expr}}})
			}
			branch.Results = append(branch.Results, slot)
		}
	}
	union.Fresh = columns.slots()
	b.emit(union)
	return columns
}
