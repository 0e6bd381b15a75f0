package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// project adds computed slots to each row.
type project struct {
	*op.Program
	scratch *batch.Scratch
	next    op.Operator
	slots   []plan.Slot
	values  []expr.Eval

	satisfied *bool // see op.Builder
	// failed is set for the inputs of a step that has called DeferErrors. After an error, rows are passed on without them.
	failed *bool
	input  batch.Held // only if it must survive errors

	inPieces bool
	whole    batch.Held // the batch that the pieces are of
}

func (b *builder) project(bindings []plan.Binding, next op.Operator) *project {
	o := &project{Program: b.Program, scratch: b.Scratch(), next: next, satisfied: b.Satisfied}
	o.slots, o.values = make([]plan.Slot, len(bindings)), make([]expr.Eval, len(bindings))
	exprs := make([]*plan.Expr, len(bindings))
	for i, binding := range slices.Backward(bindings) {
		b.Live.Take(binding.Slot)
		exprs[i], o.slots[i], o.values[i] = binding.Value, binding.Slot, b.compiler().Compile(binding.Value)
	}
	if o.satisfied != nil {
		o.input = batch.NewHeld(b.LiveSlots())
	}
	o.inPieces = expr.NeedsPieces(exprs...)
	if o.inPieces {
		o.whole = batch.NewHeld(b.LiveSlots())
	}
	return o
}

func (b *builder) tentativeProject(inputs []plan.Binding, failed *bool, next op.Operator) op.Operator {
	o := b.project(inputs, next)
	o.failed, o.input = failed, batch.NewHeld(b.LiveSlots())
	return o
}

func (o *project) Push(n int) bool {
	if o.inPieces && n > 1 {
		return o.pushInPieces(n)
	}
	mark := o.scratch.Mark()
	more := o.passOn(n, o.tryToCompute(n))
	o.scratch.Release(mark)
	return more
}

func (o *project) pushInPieces(n int) bool {
	var isComputed bool
	o.whole.Hold(o.Run)
	return o.scratch.InPieces(n, func(from, to int) {
		if to-from < n {
			o.whole.BindRange(o.Run, from, to)
		}
		isComputed = o.tryToCompute(to - from)
	}, func(from, to int) bool { return o.passOn(to-from, isComputed) })
}

func (o *project) compute(n int) {
	for i, value := range o.values {
		o.Run.Frame[o.slots[i]] = value(batch.First(n))
	}
	o.Run.Spend(n)
}

// tryToCompute reports false if a row raised an error that may not count. The frame is then in input.
func (o *project) tryToCompute(n int) bool {
	switch {
	case o.failed == nil && o.satisfied == nil:
		o.compute(n)
		return true
	case o.failed != nil && *o.failed:
		return true
	}
	o.input.Hold(o.Run)
	raised := fault.Catch(func() { o.compute(n) })
	if raised != nil && !op.IsRowError(raised) {
		panic(raised)
	}
	return raised == nil
}

func (o *project) passOn(n int, isComputed bool) bool {
	switch {
	case isComputed:
	case o.failed == nil:
		return o.pushOnlyWhatIsNeeded(n)
	default:
		*o.failed = true
		o.input.Restore(o.Run)
	}
	return o.next.Push(n)
}

// pushOnlyWhatIsNeeded goes back over a batch that failed, a row at a time: the
// LIMIT may have all its rows before the one that is at fault.
func (o *project) pushOnlyWhatIsNeeded(n int) bool {
	for row := 0; row < n && !*o.satisfied; row++ {
		mark := o.scratch.Mark()
		o.input.BindRow(o.Run, row)
		o.compute(1)
		if !o.next.Push(1) {
			return false
		}
		o.scratch.Release(mark)
	}
	return !*o.satisfied
}

func (b *builder) pin(step *plan.Pin, next op.Operator) op.Operator {
	run := b.Run
	b.Live.Add(step.Slots...)
	return op.Sink(func(n int) bool {
		for _, slot := range step.Slots {
			remember(&run.Pinned, slot, datum.Copy(run.Values, run.Frame[slot][0]))
		}
		return next.Push(n)
	})
}
