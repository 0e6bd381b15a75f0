package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// rewrite changes the steps of one pipeline, and never the rows that they give.
type rewrite struct {
	// name is also that of its golden file in testdata.
	name  string
	apply func(statement *plan.Statement, steps []plan.Step) []plan.Step
	// isOptional marks one that a plain plan does without.
	isOptional bool
}

// rewrites run in this order, before any Match is planned.
var rewrites = []rewrite{
	{name: "push_down_filters", apply: pushDownFilters},
	{name: "push_filters_into_joins", apply: pushFiltersIntoJoins},
	{name: "choose_join_keys", apply: chooseJoinKeys},
	{name: "stream_recursions", apply: streamRecursions},
	{name: "push_into_graphs", apply: pushIntoGraphs},
	{name: "fuse_creates", apply: fuseCreates},
	{name: "absorb_filters", apply: absorbFilters},
	{name: "join_matches", apply: joinMatches, isOptional: true},
	{name: "simplify_aggregates", apply: simplifyAggregates, isOptional: true},
	{name: "run_calls_once", apply: runCallsOnce, isOptional: true},
	{name: "limit_sorts", apply: limitSorts},
}

// applyRewrites calls applied after each one has been through every pipeline.
func applyRewrites(statement *plan.Statement, isPlain bool, applied func(name string)) {
	pipelines := pipelinesOf(statement.Body)
	if !isPlain {
		describeSubqueries(statement, pipelines)
	}
	for _, r := range rewrites {
		if isPlain && r.isOptional {
			continue
		}
		for _, pipeline := range pipelines {
			pipeline.Steps = r.apply(statement, pipeline.Steps)
		}
		applied(r.name)
	}
}

// fuseCreates makes one step of a run of CREATEs, such as a dump has thousands of.
func fuseCreates(_ *plan.Statement, steps []plan.Step) []plan.Step {
	var open *plan.Create
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		create, isCreate := step.(*plan.Create)
		switch {
		case !isCreate || slices.ContainsFunc(plan.Exprs(step), hasSubquery):
			open = nil
		case open == nil:
			open = create
		default:
			open.Elements = append(open.Elements, create.Elements...)
			return true
		}
		return false
	})
}

// absorbFilters makes the filters after a Match part of its condition, which can then choose its indexes and joins.
func absorbFilters(_ *plan.Statement, steps []plan.Step) []plan.Step {
	var open *plan.Match
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		filter, isFilter := step.(*plan.Filter)
		if !isFilter || open == nil {
			open, _ = step.(*plan.Match)
			return false
		}
		addConjunct(&open.Condition, filter.Condition)
		return true
	})
}

// limitSorts makes a top-k sort of one that a LIMIT follows. The columns that
// the sort does not need are then computed after the LIMIT.
func limitSorts(_ *plan.Statement, steps []plan.Step) []plan.Step {
	for i := 1; i < len(steps); i++ {
		sort, isSort := steps[i-1].(*plan.Sort)
		limit, isLimit := steps[i].(*plan.Limit)
		if !isSort || !isLimit || limit.Count == nil {
			continue
		}
		sort.Page = limit
		needed, late := sort.Reads().Slots, &plan.Project{Origin: sort.Origin}
		for at := i - 2; at >= 0; at-- {
			project, isProject := steps[at].(*plan.Project)
			if !isProject || project.Clause != sort.Clause {
				break
			}
			for n, binding := range slices.Backward(project.Bindings) {
				if slices.Contains(needed, binding.Slot) {
					needed = append(needed, usageOf(binding.Value).slots...)
				} else {
					late.Bindings, project.Bindings = append(late.Bindings, binding), slices.Delete(project.Bindings, n, n+1)
				}
			}
		}
		slices.Reverse(late.Bindings)
		steps = slices.Insert(steps, i+1, plan.Step(late))
	}
	return dropEmptyProjects(steps)
}

func dropEmptyProjects(steps []plan.Step) []plan.Step {
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		project, isProject := step.(*plan.Project)
		return isProject && len(project.Bindings) == 0
	})
}
