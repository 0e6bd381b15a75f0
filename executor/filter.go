package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// filter keeps the rows for which a condition is true.
type filter struct {
	*op.Program
	scratch   *batch.Scratch
	next      op.Operator
	carried   batch.Held
	condition plan.Slot
	offset    int
	failed    *bool // see op.Builder.DeferErrors
}

func (b *builder) filter(step *plan.Filter, next op.Operator) op.Operator {
	o := &filter{Program: b.Program, scratch: b.Scratch(), next: next, carried: batch.NewHeld(b.LiveSlots()), offset: step.Condition.Offset}
	if step.Repeats == nil {
		o.failed = b.DeferErrors(step.Attempt)
		o.condition = b.Input(step.Condition)
		if selection := b.compiler().Selection(step.Condition); selection != nil {
			return &typedFilter{o, selection, b.withInputs(o)}
		}
		return o
	}
	o.condition = b.NewSlot()
	failed, repeated := b.Failure(step.Repeats), b.project([]plan.Binding{{Slot: o.condition, Value: step.Condition}}, o)
	return op.Sink(func(n int) bool {
		if *failed {
			return repeated.Push(n)
		}
		return next.Push(n)
	})
}

func (o *filter) Push(n int) bool {
	if o.failed != nil && *o.failed {
		return o.next.Push(n)
	}
	mark := o.scratch.Mark()
	truths, rows := o.Run.Frame[o.condition][:n], o.scratch.Rows(n)
	kept, row := keepTrue(truths, rows)
	for ; row < n; row++ {
		if truth := truths[row]; truth.IsTrue() || truth.Kind() > datum.KindBool && o.keepsNonBoolean(truth) {
			rows[kept] = int32(row)
			kept++
		}
	}
	more := o.pushOn(rows[:kept], n)
	o.scratch.Release(mark)
	return more
}

func (o *filter) pushOn(kept batch.Rows, n int) bool {
	if len(kept) > 0 && len(kept) < n {
		o.carried.Hold(o.Run)
		o.carried.BindRows(o.scratch, kept)
	}
	return len(kept) == 0 || o.next.Push(len(kept))
}

// typedFilter picks rows straight from typed vectors, and leaves any batch that has none to the general way.
type typedFilter struct {
	*filter
	selection *expr.Typed
	general   op.Operator
}

func (o *typedFilter) Push(n int) (more bool) {
	mark := o.scratch.Mark()
	if kept, ok := o.selection.Select(batch.First(n)); ok {
		more = o.pushOn(kept, n)
	} else {
		more = o.general.Push(n)
	}
	o.scratch.Release(mark)
	return more
}

// keepTrue lists the true rows, up to the first that has no boolean. It does not branch on them, since they are often a toss-up.
func keepTrue(truths batch.Vector, rows batch.Rows) (kept, read int) {
	for row, truth := range truths {
		if truth.Kind() != datum.KindBool {
			return kept, row
		}
		rows[kept] = int32(row)
		kept += int(truth.Int() & 1)
	}
	return kept, len(truths)
}

// keepsNonBoolean deals with a condition that gave no boolean: an error, unless errors are deferred.
func (o *filter) keepsNonBoolean(value datum.Value) bool {
	if o.failed == nil {
		o.At = o.offset
		expr.CheckCondition(value)
	}
	*o.failed = true
	return true
}
