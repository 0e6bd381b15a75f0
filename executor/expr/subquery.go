package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// subquery runs its pipeline once for each row, so that EXISTS can stop at the first match.
func (c Compiler) subquery(e *plan.Expr) Eval {
	if e.Query.Batched {
		return c.batchedSubquery(e)
	}
	var (
		count int64
		items datum.ListBuilder
	)
	result := plan.NoSlot
	if e.Op == plan.Collect {
		result = e.Slot
	}
	run, needs := c.Subqueries.Subquery(e, result, func(n int) bool {
		count += int64(n)
		if e.Op == plan.Collect {
			for _, value := range c.Run.Frame[result][:n] {
				items.Append(c.Scratch.Context, datum.Copy(c.Scratch.Context, value))
			}
		}
		return e.Op != plan.Exists
	})
	c.Live.Add(needs...)
	outer := batch.NewHeld(needs)
	return func(rows batch.Rows) batch.Vector {
		out := c.Scratch.Vector(len(rows))
		outer.Hold(c.Run)
		for place, row := range rows {
			count, items = 0, datum.ListBuilder{}
			outer.BindRow(c.Run, int(row))
			run()
			switch e.Op {
			case plan.Exists:
				out[place] = datum.Bool(count > 0)
			case plan.Count:
				out[place] = datum.Int(count)
			default:
				out[place] = items.List(c.Scratch.Context)
				if place+1 < len(rows) {
					outer.Restore(c.Run)
					c.Scratch.CheckSize(place)
				}
			}
		}
		outer.Restore(c.Run)
		return out
	}
}

//go:noinline
func (c Compiler) batchedSubquery(e *plan.Expr) Eval {
	count, needs := c.Subqueries.CountEach(e)
	c.Live.Add(needs...)
	outer := batch.NewHeld(needs)
	return func(rows batch.Rows) batch.Vector {
		out := c.Scratch.Vector(len(rows))
		mark := c.Scratch.Mark()
		outer.Hold(c.Run)
		for i, slot := range outer.Slots {
			c.Run.Frame[slot] = c.Scratch.Pick(outer.Vectors[i], rows)
		}
		counts := count(c.Scratch, len(rows))
		outer.Restore(c.Run)
		*c.At = e.Offset
		for i, n := range counts {
			if e.Op == plan.Exists {
				out[i] = datum.Bool(n > 0)
			} else {
				out[i] = function.CountValue(n)
			}
		}
		c.Scratch.Release(mark)
		return out
	}
}

// product multiplies multiplicities.
//
//go:noinline
func (c Compiler) product(factors []Eval) Eval {
	return func(rows batch.Rows) batch.Vector {
		out, left := c.Scratch.Vector(len(rows)), factors[0](rows)
		for _, factor := range factors[1:] {
			for i, right := range factor(rows) {
				out[i] = datum.Int(function.Times(function.Weight(left[i]), function.Weight(right)))
			}
			left = out
		}
		return left
	}
}
