package executor

import (
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// optional is OPTIONAL MATCH. It runs its body on whole batches, with each row's
// number in a slot. Matches come back in that order, so the gaps are the rows
// that have none.
type optional struct {
	op.Nesting
	body     *op.Pipeline
	number   plan.Slot
	answered int // the input rows before this one have been given
}

func (b *builder) optional(step *plan.Optional, next op.Operator) op.Operator {
	if b.Satisfied != nil {
		// A batch's gaps are known too late to spare a LIMIT the errors of later rows.
		return b.apply(&plan.Apply{Origin: step.Origin, Body: step.Body, Returns: true, Optional: true, Fresh: step.Fresh}, next)
	}
	o := &optional{Nesting: b.Nesting(next, step.Fresh), number: b.NewSlot()}
	inner := b.nested(nil)
	gather, numbers := o.Gatherer(&inner.Builder, step.Fresh), inner.Held(o.number)
	o.body = inner.pipeline(step.Body, op.Sink(func(n int) bool {
		gather.Results.Hold(b.Run)
		numbers.Hold(b.Run)
		for row := 0; row < n && o.More; row++ {
			origin := int(numbers.Vectors[0][row].Int())
			o.More = o.answerUpTo(origin) && gather.Add(origin, row)
			o.answered = origin + 1
		}
		return o.More
	}))
	inner.Live.Take(o.number)
	b.Live.Add(inner.LiveSlots()...)
	return o
}

// expand spells out an optional count where row security has to see each edge.
func (b *builder) expand(step *plan.Expand, next op.Operator) op.Operator {
	if !step.Optional || !b.reader.IsRestricted() {
		return b.reader.NewOperator(&b.Builder, step, next)
	}
	plain := *step
	plain.Optional = false
	return b.optional(&plan.Optional{Origin: step.Origin, Body: &plan.Pipeline{Steps: []plan.Step{&plain}}, Fresh: step.Yields()}, next)
}

func (o *optional) Push(n int) bool {
	scratch := o.Out.Scratch
	mark := scratch.Mark()
	o.Out.Run.Frame[o.number], o.answered, o.More = rowNumbers(scratch, n), 0, true
	more := o.Out.Each(1, func(int) bool {
		o.body.Run(n)
		return o.More && o.answerUpTo(n)
	})
	scratch.Release(mark)
	return more
}

func (o *optional) answerUpTo(row int) bool {
	for ; o.answered < row; o.answered++ {
		if !o.AddNulls(o.answered) {
			return false
		}
	}
	return true
}
