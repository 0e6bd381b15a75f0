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

	satisfied *bool      // see op.Builder
	input     batch.Held // only if it must survive errors
}

func (b *builder) project(bindings []plan.Binding, next op.Operator) *project {
	o := &project{Program: b.Program, scratch: b.Scratch(), next: next, satisfied: b.Satisfied}
	o.slots, o.values = make([]plan.Slot, len(bindings)), make([]expr.Eval, len(bindings))
	for i, binding := range slices.Backward(bindings) {
		b.Live.Take(binding.Slot)
		o.slots[i], o.values[i] = binding.Slot, b.compiler().Compile(binding.Value)
	}
	if o.satisfied != nil {
		o.input = batch.NewHeld(b.LiveSlots())
	}
	return o
}

func (o *project) Push(n int) (more bool) {
	mark := o.scratch.Mark()
	if o.satisfied == nil {
		o.compute(n)
		more = o.next.Push(n)
	} else {
		more = o.pushOnlyWhatIsNeeded(n)
	}
	o.scratch.Release(mark)
	return more
}

func (o *project) compute(n int) {
	for i, value := range o.values {
		o.Run.Frame[o.slots[i]] = value(batch.First(n))
	}
	o.Run.Spend(n)
}

// tryToCompute reports false if a row raised an error. The frame is then in input.
func (o *project) tryToCompute(n int) bool {
	o.input.Hold(o.Run)
	raised := fault.Catch(func() { o.compute(n) })
	if raised != nil && !op.IsRowError(raised) {
		panic(raised)
	}
	return raised == nil
}

// pushOnlyWhatIsNeeded goes back over a batch that failed, a row at a time: the
// LIMIT may have all its rows before the one that is at fault.
func (o *project) pushOnlyWhatIsNeeded(n int) bool {
	if o.tryToCompute(n) {
		return o.next.Push(n)
	}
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

// tentativeProject computes the inputs of a step that has called DeferErrors. After an
// error it sets their flag, and passes the rows on without them.
type tentativeProject struct {
	*project
	failed *bool
}

func (b *builder) tentativeProject(inputs []plan.Binding, failed *bool, next op.Operator) op.Operator {
	o := tentativeProject{b.project(inputs, next), failed}
	o.input = batch.NewHeld(b.LiveSlots())
	return o
}

func (o tentativeProject) Push(n int) bool {
	mark := o.scratch.Mark()
	if !*o.failed && !o.tryToCompute(n) {
		*o.failed = true
		o.input.Restore(o.Run)
	}
	more := o.next.Push(n)
	o.scratch.Release(mark)
	return more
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
