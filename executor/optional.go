package executor

import (
	"github.com/ebbgraph/ebb/executor/batch"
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
	numbers  batch.Held
	gather   *op.Gatherer
	answered int // the input rows before this one have been given
}

func (b *builder) optional(step *plan.Optional, next op.Operator) op.Operator {
	if b.Satisfied != nil {
		// A batch's gaps are known too late to spare a LIMIT the errors of later rows.
		return b.apply(&plan.Apply{Origin: step.Origin, Body: step.Body, Returns: true, Optional: true, Fresh: step.Fresh}, next)
	}
	o := &optional{Nesting: b.Nesting(next, step.Fresh), number: b.NewSlot()}
	inner := b.nested(nil)
	o.gather, o.numbers = o.Gatherer(&inner.Builder, step.Fresh), inner.Held(o.number)
	o.body = inner.pipeline(step.Body, op.Sink(o.take))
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
		return o.More && o.answer(nil, n)
	})
	scratch.Release(mark)
	return more
}

// take is the end of the body.
func (o *optional) take(n int) bool {
	o.gather.Results.Hold(o.Out.Run)
	o.numbers.Hold(o.Out.Run)
	o.More = o.More && o.answer(o.numbers.Vectors[0][:n], 0)
	return o.More
}

// answer gives the matches with some numbers, and null for each input row before them, or before end, that has none.
func (o *optional) answer(numbers batch.Vector, end int) bool {
	var picks [128]op.Pick
	for row := 0; row < len(numbers) || o.answered < end; {
		n, answered := 0, o.answered
		for ; n < len(picks) && (row < len(numbers) || answered < end); n++ {
			if row == len(numbers) || answered < int(numbers[row].Int()) {
				picks[n] = op.Pick{Origin: int32(answered), Row: op.NoRow}
			} else {
				picks[n] = op.Pick{Origin: int32(numbers[row].Int()), Row: int32(row)}
				row++
			}
			answered = int(picks[n].Origin) + 1
		}
		o.answered = answered
		if !o.gather.AddAll(picks[:n]) {
			return false
		}
	}
	return true
}
