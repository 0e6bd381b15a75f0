package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// rewrites simplify the steps of one pipeline, as the binder left them.
var rewrites = []func([]plan.Step) []plan.Step{sinkIntoGraphs, fuseCreates, absorbFilters, pageSorts}

// fuseCreates makes one step of a run of CREATEs, such as a dump has thousands of.
func fuseCreates(steps []plan.Step) []plan.Step {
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

// absorbFilters gives a MATCH the WHERE of a plain WITH after it, which may then help to find it.
func absorbFilters(steps []plan.Step) []plan.Step {
	var open *plan.Match
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		filter, isFilter := step.(*plan.Filter)
		if !isFilter || open == nil {
			// A shortest path's own WHERE steers its search; a later one must not.
			if open, _ = step.(*plan.Match); open != nil && slices.ContainsFunc(open.Edges, isShortest) {
				open = nil
			}
			return false
		}
		open.Condition = conjunction(open.Condition, filter.Condition)
		return true
	})
}

// pageSorts tells each sort of the LIMIT after it, and puts off until after the
// LIMIT what the sort does not need.
func pageSorts(steps []plan.Step) []plan.Step {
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
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		project, isProject := step.(*plan.Project)
		return isProject && len(project.Bindings) == 0
	})
}
