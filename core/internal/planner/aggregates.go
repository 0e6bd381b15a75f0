package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// simplifyAggregates has an aggregate over a pattern read the pattern's own elements, or nothing, so that
// the search can see which of them need not be listed.
func simplifyAggregates(_ *plan.Statement, steps []plan.Step) []plan.Step {
	var found batch.SlotSet // and so never null
	first := 0              // of the projects just before
	for at, step := range steps {
		switch s := step.(type) {
		case *plan.Project:
			continue
		case *plan.Match:
			for _, edge := range s.Edges {
				found.Add(edge.Slot, edge.Left, edge.Right)
			}
		case *plan.Aggregate:
			if len(found.List()) > 0 {
				inlineArguments(steps[first:at], s, &found)
			}
			found = batch.SlotSet{}
		}
		first = at + 1
	}
	return dropEmptyProjects(steps)
}

func inlineArguments(projects []plan.Step, aggregate *plan.Aggregate, found *batch.SlotSet) {
	sources := map[plan.Slot]*plan.Expr{}
	for _, step := range projects {
		for _, binding := range step.(*plan.Project).Bindings {
			sources[binding.Slot] = binding.Value
		}
	}
	for i := range aggregate.Calls {
		call := &aggregate.Calls[i]
		if len(call.Args) == 1 && call.Args[0].Op == plan.Variable {
			if source := substitute(call.Args[0], sources); source != nil && !mayRaise(source) {
				call.Args = []*plan.Expr{source}
			}
		}
		if found.Has(countedSlot(call)) {
			call.Args = nil
		}
	}
	// No later step can read a binding, since an Aggregate passes on only its keys and results.
	var read batch.SlotSet
	read.Add(usageOfStep(aggregate).slots...)
	for _, step := range slices.Backward(projects) {
		project := step.(*plan.Project)
		for i, binding := range slices.Backward(project.Bindings) {
			if read.Has(binding.Slot) || mayRaise(binding.Value) {
				read.Add(usageOf(binding.Value).slots...)
			} else {
				project.Bindings = slices.Delete(project.Bindings, i, i+1)
			}
		}
	}
}

// noteStoredKeys finds the aggregates that need not copy their keys. A statement that writes may buffer rows on the way.
func (p *planner) noteStoredKeys(steps []plan.Step) {
	for at := 1; at < len(steps) && p.isSteady && !p.AlwaysBuffer; at++ {
		aggregate, isAggregate := steps[at].(*plan.Aggregate)
		if !isAggregate || len(aggregate.Keys) == 0 {
			continue
		}
		aggregate.HasStoredKeys = !slices.ContainsFunc(aggregate.Keys, func(key plan.Slot) bool {
			e := bindingOf(steps[at-1:at], key)
			return e == nil || e.Op != plan.Property || e.Args[0].Type&^datum.TypeEntity != 0 || p.Schema.IsVirtual(e.Name)
		})
	}
}
