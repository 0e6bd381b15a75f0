package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// screenEnds tells each search for every path what the filters just after it ask of its far end. It comes
// after the buffers have been placed, since a filter behind one of those may see other data than the search.
func screenEnds(statement *plan.Statement) {
	for _, pipeline := range pipelinesOf(statement.Body) {
		for at, step := range pipeline.Steps {
			search, isSearch := step.(*plan.PathSearch)
			if isSearch && !search.Into && search.Pattern.Selector.Keeps == plan.EveryPath && search.Pattern.MaxLength() >= plan.LongPath {
				search.Screen = conditionOnEnd(search, pipeline.Steps[at+1:])
			}
		}
	}
}

func conditionOnEnd(search *plan.PathSearch, later []plan.Step) (condition *plan.Expr) {
	yields := search.Yields()
	for _, step := range later {
		filter, isFilter := step.(*plan.Filter)
		if !isFilter || filter.Repeats != nil {
			break
		}
		isUnfit := slices.ContainsFunc(usageOf(filter.Condition).slots, func(slot plan.Slot) bool {
			return slot != search.To.Slot && slices.Contains(yields, slot)
		})
		plan.WalkExprs([]plan.Step{filter}, func(e *plan.Expr) { isUnfit = isUnfit || e.Func != nil && (e.Func.Volatile || e.Func.Writes) })
		if !isUnfit {
			condition = and(condition, filter.Condition)
		}
	}
	return condition
}
