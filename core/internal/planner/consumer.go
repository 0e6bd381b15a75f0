package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

// consumer is a later step for which one row may stand for many: an Aggregate, a Distinct, or the
// end of an EXISTS or a COUNT. It has what the steps up to there want of a row.
type consumer struct {
	// read has the slots that each row must keep. folded has those that only an aggregate reads, which a Combine can do for it.
	read, folded batch.SlotSet
	// mayCombine is whether rows may be held back, and isFar whether there is much to do after the step in question.
	mayCombine, isFar bool
}

// farthestConsumer keeps the planning of a very long statement linear.
const farthestConsumer = 32

// consumerAfter returns the consumer of the rows that go into some steps, or nil. end is that of the rows that come out.
func (p *planner) consumerAfter(steps []plan.Step, end *consumer, isOutermost bool) *consumer {
	at := slices.IndexFunc(steps[:min(len(steps), farthestConsumer)], func(step plan.Step) bool { return !keepsMultiplicities(step) })
	c := &consumer{}
	switch {
	case p.Plain:
		return nil
	case at >= 0 && takesMultiplicities(steps[at]):
		p.noteNeeds(c, steps[at])
		_, isAggregate := steps[at].(*plan.Aggregate)
		c.mayCombine = isAggregate || isOutermost && !slices.ContainsFunc(steps[at:min(len(steps), at+farthestConsumer)], isLimit)
	case at >= 0 || end == nil || len(steps) > farthestConsumer:
		return nil
	default:
		at = len(steps)
		c.read.Add(end.read.List()...)
		c.folded.Add(end.folded.List()...)
	}
	for _, step := range slices.Backward(steps[:at]) {
		c.read.Add(usageOfStep(step).slots...)
		for _, slot := range step.Yields() {
			c.read.Take(slot)
		}
		switch step.(type) {
		case *plan.Project, *plan.Filter:
		default:
			c.isFar = true
		}
	}
	return c
}

// isOnlyFolded reports whether an aggregate reads some slots, and nothing else does.
func isOnlyFolded(slots []plan.Slot, c *consumer) bool {
	return slices.ContainsFunc(slots, c.folded.Has) && !slices.ContainsFunc(slots, c.read.Has)
}

func isLimit(step plan.Step) bool {
	_, is := step.(*plan.Limit)
	return is
}

// keepsMultiplicities reports whether a step gives the same for equal rows, whichever others it is given.
func keepsMultiplicities(step plan.Step) bool {
	switch step.(type) {
	case *plan.Match, *plan.Project, *plan.Filter, *plan.Unwind, *plan.Optional,
		*plan.Scan, *plan.IndexScan, *plan.Lookup, *plan.Seek, *plan.Join, *plan.Endpoints, *plan.Expand, *plan.PathSearch:
		return !usageOfStep(step).volatile
	default:
		return false
	}
}

func takesMultiplicities(step plan.Step) bool {
	switch s := step.(type) {
	case *plan.Distinct:
		return true
	case *plan.Aggregate:
		return !usageOfStep(step).volatile && !slices.ContainsFunc(s.Calls, func(call plan.AggregateCall) bool {
			return needsWeight(&call) && call.Func.Aggregate.AddWeighted == nil
		})
	default:
		return false
	}
}

func needsWeight(call *plan.AggregateCall) bool {
	return !call.Distinct && !call.Func.Aggregate.Partial.IgnoresDuplicates()
}

// noteNeeds takes a step that takes multiplicities.
func (p *planner) noteNeeds(c *consumer, step plan.Step) {
	c.read.Add(step.Reads().Slots...)
	aggregate, _ := step.(*plan.Aggregate)
	for i := 0; aggregate != nil && i < len(aggregate.Calls); i++ {
		call := &aggregate.Calls[i]
		switch slot := p.foldedSlot(call); {
		case countedSlot(call) != plan.NoSlot:
		case slot != plan.NoSlot:
			c.folded.Add(slot)
		default:
			for _, arg := range call.Args {
				c.read.Add(usageOf(arg).slots...)
			}
		}
	}
}

// countedSlot returns x for count(x), which asks only whether x is null, and otherwise NoSlot.
func countedSlot(call *plan.AggregateCall) plan.Slot {
	if call.Distinct || call.Func.Aggregate.Partial != function.PartialCount || len(call.Args) != 1 || call.Args[0].Op != plan.Variable {
		return plan.NoSlot
	}
	return call.Args[0].Slot
}

// foldedSlot returns the one slot that a call reads, if a Combine can do part of its work, and otherwise NoSlot.
func (p *planner) foldedSlot(call *plan.AggregateCall) plan.Slot {
	partial := call.Func.Aggregate.Partial
	if call.Distinct || partial == function.NoPartial || len(call.Args) != 1 {
		return plan.NoSlot
	}
	arg := call.Args[0]
	used := usageOf(arg)
	if len(used.slots) == 0 || !used.isOnly(used.slots[0]) {
		return plan.NoSlot
	}
	// A deferred error travels as the entity itself, which a count would not keep.
	if p.mayRaiseEarly(arg) && (partial == function.PartialCount || p.statement.Slots[used.slots[0]].Type&^datum.TypeEntity != 0 ||
		arg.Type&datum.TypeEntity != 0 && mayGiveEntity(arg)) {
		return plan.NoSlot
	}
	return used.slots[0]
}

// mayRaiseEarly reports whether an argument could fail for a row that a later step drops.
func (p *planner) mayRaiseEarly(arg *plan.Expr) bool {
	return mayRaise(arg) || contains(arg, func(e *plan.Expr) bool {
		return e.Op == plan.Property && (p.writes || p.Schema.IsVirtual(e.Name)) // its entity may have been deleted
	})
}

// mayGiveEntity reports whether an expression uses its entity for more than its properties, which hold none.
func mayGiveEntity(e *plan.Expr) bool {
	isProperty := e.Op == plan.Property && e.Args[0].Op == plan.Variable
	return e.Op == plan.Variable || !isProperty && slices.ContainsFunc(e.Args, mayGiveEntity)
}
