package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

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
