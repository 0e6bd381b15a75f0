package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

func isMovable(step plan.Step) bool {
	filter, isFilter := step.(*plan.Filter)
	return isFilter && filter.Movable
}

// pushDownFilters puts each conjunct of a movable filter just after the first step that has all its slots.
// Conjuncts that end up together keep their order, since one may guard the next against an error.
func pushDownFilters(_ *plan.Statement, steps []plan.Step) []plan.Step {
	if !slices.ContainsFunc(steps, isMovable) {
		return steps
	}
	var (
		// Each group is a step, and then the filters that follow it. The first has only filters.
		groups    = [][]plan.Step{nil}
		yieldedBy = map[plan.Slot]int{}
		earliest  int // the first group that a filter can reach
	)
	for _, step := range steps {
		if !isMovable(step) {
			groups = append(groups, []plan.Step{step})
			if earliest == 0 || !letsFiltersPass(step) {
				earliest = len(groups) - 1
			}
			for _, slot := range step.Yields() {
				yieldedBy[slot] = len(groups) - 1
			}
			continue
		}
		filter := step.(*plan.Filter)
		for _, conjunct := range filter.Condition.Conjuncts() {
			at, used := earliest, usageOf(conjunct)
			for _, slot := range used.slots {
				at = max(at, yieldedBy[slot])
			}
			if used.volatile { // it must be computed for each of the rows that it was written for
				at = len(groups) - 1
			}
			groups[at] = append(groups[at], &plan.Filter{Origin: filter.Origin, Condition: conjunct, Movable: !used.volatile})
		}
	}
	return slices.Concat(groups...)
}

// letsFiltersPass reports whether a step gives the same for each row, whichever others it is given, and has no other effect.
func letsFiltersPass(step plan.Step) bool {
	switch step.(type) {
	case *plan.Match, *plan.Join, *plan.Optional, *plan.Apply, *plan.Unwind, *plan.CallProcedure, *plan.ScanWith:
		return !plan.Writes(step)
	case *plan.Project:
		return !slices.ContainsFunc(step.Reads().Exprs, func(e *plan.Expr) bool { return usageOf(e).volatile })
	default:
		return false
	}
}

// takeJoinConditions offers take each movable filter that follows a Join, and removes those that it takes.
func takeJoinConditions(steps []plan.Step, take func(*plan.Join, *plan.Filter) bool) []plan.Step {
	var join *plan.Join
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		filter, isFilter := step.(*plan.Filter)
		if !isFilter {
			join, _ = step.(*plan.Join)
		}
		return isFilter && filter.Movable && join != nil && take(join, filter)
	})
}

// pushFiltersIntoJoins has a Join keep only the inner rows that pass the conditions on them alone.
func pushFiltersIntoJoins(_ *plan.Statement, steps []plan.Step) []plan.Step {
	return takeJoinConditions(steps, func(join *plan.Join, filter *plan.Filter) bool {
		isInner := usageOf(filter.Condition).isOnly(join.Slot)
		if isInner {
			join.Inner.Steps = append(join.Inner.Steps, filter)
		}
		return isInner
	})
}

// chooseJoinKeys makes a hash join of a Join whose conditions equate its inner rows with its outer ones.
func chooseJoinKeys(statement *plan.Statement, steps []plan.Step) []plan.Step {
	return takeJoinConditions(steps, func(join *plan.Join, filter *plan.Filter) bool {
		condition := filter.Condition
		if condition.Op != plan.Equal || len(join.Keys) > 0 && join.Comparison != condition.Comparison {
			return false
		}
		for side, inner := range condition.Args {
			outer := condition.Args[1-side]
			if !usageOf(inner).isOnly(join.Slot) || slices.Contains(usageOf(outer).slots, join.Slot) {
				continue
			}
			key := plan.Binding{Slot: statement.NewSlot("", inner.Type), Value: inner}
			join.Inner.Steps = append(join.Inner.Steps, &plan.Project{Origin: join.Origin, Bindings: []plan.Binding{key}})
			join.InnerKeys, join.Keys, join.Comparison = append(join.InnerKeys, key.Slot), append(join.Keys, outer), condition.Comparison
			return true
		}
		return false
	})
}
