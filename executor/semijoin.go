package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// CountEach implements expr.Subqueries. The subquery runs on a whole batch, with each row's number in a slot.
func (b *builder) CountEach(e *plan.Expr) (func(*batch.Scratch, int) []int64, []plan.Slot) {
	run, inner, semi, weight := b.Run, b.nested(nil), &op.SemiJoin{Number: b.NewSlot()}, plan.NoSlot
	inner.Live.Add(semi.Number)
	var tally op.Operator = op.Sink(func(n int) bool {
		counts := semi.Counts
		for row, number := range run.Frame[semi.Number][:n] {
			more := int64(1)
			if weight != plan.NoSlot {
				more = function.Weight(run.Frame[weight][row])
			}
			counts[number.Int()] = function.Plus(counts[number.Int()], more)
		}
		return true
	})
	if e.Op == plan.Exists {
		inner.Semi = semi
	} else if e.Query.Weight != nil {
		weight, inner.Clause = b.NewSlot(), e.Query.Steps[0].Source()
		tally = inner.project([]plan.Binding{{Slot: weight, Value: e.Query.Weight}}, tally)
	}
	body := inner.pipeline(e.Query, tally)
	inner.Live.Take(semi.Number)
	return func(scratch *batch.Scratch, n int) []int64 {
		semi.Counts, run.Frame[semi.Number] = ctx.MakeZero[int64](scratch.Context, n), rowNumbers(scratch, n)
		body.Run(n)
		return semi.Counts
	}, inner.LiveSlots()
}

func rowNumbers(scratch *batch.Scratch, n int) batch.Vector {
	numbers := scratch.Vector(n)
	for row := range numbers {
		numbers[row] = datum.Int(int64(row))
	}
	return numbers
}
