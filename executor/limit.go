package executor

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// limit is SKIP and LIMIT.
type limit struct {
	run                 *batch.Run
	scratch             *batch.Scratch
	next                op.Operator
	carried             []plan.Slot
	step                *plan.Limit
	skipEval, countEval expr.Eval

	skip, count     int64 // as asked
	skipped, passed int64
	satisfied       bool
}

func (b *builder) limit(step *plan.Limit, next op.Operator) op.Operator {
	o := &limit{run: b.Run, scratch: b.Scratch(), next: next, carried: b.LiveSlots(), step: step}
	if step.Skip != nil {
		o.skipEval = b.compiler().Compile(step.Skip)
	}
	if step.Count != nil {
		o.countEval, b.Satisfied = b.compiler().Compile(step.Count), &o.satisfied
	}
	remember(&b.limits, step, o)
	return o
}

func (o *limit) Start() {
	o.skip, o.count, o.skipped, o.passed = 0, math.MaxInt64, 0, 0
	if o.skipEval != nil {
		o.skip = o.bound("SKIP", o.skipEval, o.step.Skip.Offset)
	}
	if o.countEval != nil {
		o.count = o.bound("LIMIT", o.countEval, o.step.Count.Offset)
	}
	o.satisfied = o.count == 0
}

func (o *limit) bound(keyword string, eval expr.Eval, offset int) int64 {
	mark := o.scratch.Mark()
	value := eval(batch.First(1))[0]
	o.scratch.Release(mark)
	// The TCK counts these as syntax errors, even when a parameter causes them.
	switch {
	case value.Kind() != datum.KindInt:
		panic(fault.New(fault.Syntax, "InvalidArgumentType", "%s needs an integer, not a value of type %s",
			keyword, value.Kind()).At(offset))
	case value.Int() < 0:
		panic(fault.New(fault.Syntax, "NegativeIntegerArgument", "%s cannot be negative, but is %d",
			keyword, value.Int()).At(offset))
	}
	return value.Int()
}

func (o *limit) Push(n int) bool {
	first := min(int64(n), o.skip-o.skipped)
	taken := min(int64(n)-first, o.count-o.passed)
	o.skipped += first
	o.passed += taken
	o.satisfied = o.passed == o.count
	if taken == 0 {
		return !o.satisfied
	}
	for _, slot := range o.carried {
		o.run.Frame[slot] = o.run.Frame[slot][first:]
	}
	return o.next.Push(int(taken)) && !o.satisfied
}
