package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// factorizer gives multiplicities to the rows of the planned steps before a consumer. It has an Expand count
// the edges that nothing reads, and puts a Combine where the search has asked for one.
type factorizer struct {
	*planner
	// consumer has what the steps after the one in hand need, besides what only rechecks read.
	consumer
	rechecked batch.SlotSet
	attempts  []*plan.Attempt

	calls []weightedCall
	// factors are the slots whose product is a row's multiplicity.
	factors []plan.Slot
}

type weightedCall struct {
	*plan.AggregateCall
	// Once a Combine has done part of its work, it has factors of its own.
	isFolded bool
	factors  []plan.Slot
	// count is, for a mean that is folded, the factors of how many values it has. Its own are then those of their sum.
	count []plan.Slot
	// resume, if set, raises the errors that its argument met when it was folded.
	resume *plan.Expr
}

// factorize takes the planned steps of a pipeline.
func (p *planner) factorize(steps []plan.Step) []plan.Step {
	if p.Plain || !slices.ContainsFunc(steps, takesMultiplicities) {
		return steps
	}
	var done []plan.Step
	first := 0 // of the steps that are not in done
	for at, step := range steps {
		if keepsMultiplicities(step) {
			continue
		}
		span := steps[first:at]
		if takesMultiplicities(step) {
			span = p.factorizeBefore(span, step)
		}
		done, first = append(append(done, span...), step), at+1
	}
	return append(done, steps[first:]...)
}

func (p *planner) factorizeBefore(steps []plan.Step, consumer plan.Step) []plan.Step {
	f := &factorizer{planner: p}
	p.noteNeeds(&f.consumer, consumer)
	if aggregate, isAggregate := consumer.(*plan.Aggregate); isAggregate {
		for i := range aggregate.Calls {
			f.calls = append(f.calls, weightedCall{AggregateCall: &aggregate.Calls[i]})
		}
	}
	steps = f.count(steps)
	f.weigh(steps)
	for _, call := range f.calls {
		if needsWeight(call.AggregateCall) {
			call.Weight = f.weightOf(&call)
		}
		if call.resume != nil {
			call.resume.Args[0], call.Args[0] = call.Args[0], call.resume
		}
		if call.count != nil {
			call.Args = append(call.Args, f.product(call.count))
		}
	}
	return steps
}

// count goes from the last step to the first, and marks the expansions that need only count.
func (f *factorizer) count(steps []plan.Step) []plan.Step {
	var reversed []plan.Step
	for _, step := range slices.Backward(steps) {
		if rows, isAsked := f.combineAfter[step]; isAsked {
			combine := &plan.Combine{Origin: plan.Origin{Clause: step.Source()}, Keys: f.read.List(), Attempts: slices.Clone(f.attempts)}
			combine.Rechecked = slices.DeleteFunc(f.rechecked.List(), f.read.Has)
			*combine.Estimate(), reversed = rows, append(reversed, combine)
		}
		switch s := step.(type) {
		case *plan.Expand:
			f.countEdges(s)
		case *plan.Optional:
			step = f.countOptional(s)
		}
		if filter, isFilter := step.(*plan.Filter); isFilter && filter.Repeats != nil {
			f.rechecked.Add(usageOfStep(step).slots...)
			f.attempts = append(f.attempts, filter.Repeats)
		} else {
			f.read.Add(usageOfStep(step).slots...)
		}
		reversed = append(reversed, step)
	}
	slices.Reverse(reversed)
	return reversed
}

func (f *factorizer) countEdges(step *plan.Expand) {
	found := step.Yields()
	if slices.ContainsFunc(found, func(slot plan.Slot) bool { return f.read.Has(slot) || f.rechecked.Has(slot) || f.folded.Has(slot) }) {
		return
	}
	step.Counts, step.Count, step.Shortcut = true, f.statement.NewSlot("", datum.TypeInt), nil
	for _, call := range f.calls {
		if slices.Contains(found, countedSlot(call.AggregateCall)) {
			call.Args = []*plan.Expr{f.statement.Ref(step.Count, call.Args[0].Offset)}
		}
	}
}

// countOptional returns the step to take its place.
func (f *factorizer) countOptional(step *plan.Optional) plan.Step {
	step.Body.Steps = f.count(step.Body.Steps)
	step.Fresh = slices.Concat(step.Fresh, countsOf(step))
	if only, isExpand := step.Body.Steps[0].(*plan.Expand); isExpand && only.Counts && len(step.Body.Steps) == 1 {
		only.Optional, *only.Estimate() = true, *step.Estimate()
		return only
	}
	return step
}

// countsOf returns the slots in which a step gives the multiplicities of its rows.
func countsOf(step plan.Step) (slots []plan.Slot) {
	switch s := step.(type) {
	case *plan.Expand:
		if s.Counts {
			return []plan.Slot{s.Count}
		}
	case *plan.Optional:
		for _, inner := range s.Body.Steps {
			slots = append(slots, countsOf(inner)...)
		}
	}
	return slots
}

// weigh goes from the first step to the last, and follows the factors of each call's multiplicity.
func (f *factorizer) weigh(steps []plan.Step) {
	var bound batch.SlotSet
	for _, step := range steps {
		if combine, isCombine := step.(*plan.Combine); isCombine {
			f.addPartials(combine, &bound)
		}
		bound.Add(step.Yields()...)
		counts := countsOf(step)
		f.factors = append(f.factors, counts...)
		for i := range f.calls {
			call := &f.calls[i]
			call.factors = append(call.factors, counts...)
			if call.count != nil {
				call.count = append(call.count, counts...)
			}
		}
	}
}

func (f *factorizer) addPartials(combine *plan.Combine, bound *batch.SlotSet) {
	countsRows := false
	for i := range f.calls {
		call := &f.calls[i]
		slot := f.foldedSlot(call.AggregateCall)
		if call.isFolded || bound.Has(slot) && !slices.Contains(combine.Keys, slot) {
			combine.Partials = append(combine.Partials, f.fold(call)...)
			continue
		}
		countsRows = countsRows || needsWeight(call.AggregateCall)
		for _, arg := range call.Args {
			read := usageOf(arg).slots
			combine.Rechecked = slices.DeleteFunc(combine.Rechecked, func(slot plan.Slot) bool { return slices.Contains(read, slot) })
		}
	}
	if countsRows {
		rows := plan.Partial{Kind: function.PartialCount, Weight: f.product(f.factors), Result: f.statement.NewSlot("", datum.TypeInt), ResultWeight: plan.NoSlot}
		combine.Partials, f.factors = append(combine.Partials, rows), []plan.Slot{rows.Result}
	}
	combine.Keys = slices.DeleteFunc(combine.Keys, func(slot plan.Slot) bool { return !bound.Has(slot) })
}

// fold has a call read the results of partials in place of its argument.
func (f *factorizer) fold(call *weightedCall) []plan.Partial {
	arg := call.Args[0]
	partial := plan.Partial{Kind: call.Func.Aggregate.Partial, Value: arg, Result: f.statement.NewSlot("", arg.Type), ResultWeight: plan.NoSlot}
	if needsWeight(call.AggregateCall) {
		partial.Weight = f.weightOf(call)
	}
	if !call.isFolded && f.mayRaiseEarly(arg) {
		slot := f.foldedSlot(call.AggregateCall)
		again := f.statement.NewSlot("", f.statement.Slots[slot].Type)
		partial.Value = &plan.Expr{Op: plan.Defer, Type: datum.TypeAny, Offset: arg.Offset, Args: []*plan.Expr{arg, f.statement.Ref(slot, arg.Offset)}}
		call.resume = &plan.Expr{Op: plan.Resume, Type: arg.Type, Offset: arg.Offset, Slot: again, Args: []*plan.Expr{nil, bind(arg, slot, f.statement.Ref(again, 0))}}
	}
	var others []plan.Partial
	if partial.Kind == function.PartialMean {
		count := plan.Partial{Kind: function.PartialCount, Value: partial.Value, Weight: partial.Weight, Result: f.statement.NewSlot("", datum.TypeInt), ResultWeight: plan.NoSlot}
		if call.isFolded {
			count.Weight = f.product(call.count)
		}
		partial.Kind, call.count, others = function.PartialSum, []plan.Slot{count.Result}, []plan.Partial{count}
	}
	switch partial.Kind {
	case function.PartialCount:
		f.statement.Slots[partial.Result].Type, call.factors = datum.TypeInt, []plan.Slot{partial.Result}
	case function.PartialSum:
		partial.ResultWeight = f.statement.NewSlot("", datum.TypeInt)
		call.factors = []plan.Slot{partial.ResultWeight}
	default:
	}
	call.isFolded, call.Args = true, []*plan.Expr{f.statement.Ref(partial.Result, arg.Offset)}
	return append(others, partial)
}

func (f *factorizer) weightOf(call *weightedCall) *plan.Expr {
	if call.isFolded {
		return f.product(call.factors)
	}
	return f.product(f.factors)
}

// product is nil if there are no factors.
func (f *factorizer) product(factors []plan.Slot) *plan.Expr {
	product := &plan.Expr{Op: plan.Product, Type: datum.TypeInt}
	for _, slot := range factors {
		product.Args = append(product.Args, f.statement.Ref(slot, 0))
	}
	switch len(factors) {
	case 0:
		return nil
	case 1:
		return product.Args[0]
	default:
		return product
	}
}
