package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// inGraph plans the steps that run on another graph, by that graph's counts and rules.
func (p *planner) inGraph(step *plan.InGraph, rows float64) float64 {
	inner := *p
	inner.Graph, inner.Schema, inner.writes = step.Graph, p.SchemaOf(step.Graph), step.Body.Writes()
	inner.adaptToPropertyGraph(step.Body)
	rows = inner.pipeline(step.Body, rows)
	p.Report, p.planned = inner.Report, inner.planned
	if inner.writes {
		orderReadsAndWrites(&plan.Statement{Body: step.Body, Slots: p.statement.Slots}, p.AlwaysBuffer, inner.ruleEffects())
	}
	return rows
}

// pushIntoGraphs moves the steps that follow an InGraph into it, as far as they read
// no graph. Its pattern is then planned with the conditions and the counting around it.
func pushIntoGraphs(_ *plan.Statement, steps []plan.Step) []plan.Step {
	var open *plan.InGraph
	return slices.DeleteFunc(steps, func(step plan.Step) bool {
		if open == nil || !needsNoGraph(step) {
			open, _ = step.(*plan.InGraph)
			if open != nil && open.Body.Writes() {
				open = nil
			}
			return false
		}
		switch s := step.(type) {
		case *plan.Filter:
			open.Body.Steps = filterEarlier(open.Body.Steps, s)
		case *plan.Aggregate:
			open.Body.Steps = dropUnread(append(open.Body.Steps, s))
		default:
			open.Body.Steps = append(open.Body.Steps, step)
		}
		return true
	})
}

// dropUnread removes the unread columns of the projects just before a final Aggregate.
// No later step can read them, since an Aggregate passes on only its keys and results.
func dropUnread(steps []plan.Step) []plan.Step {
	var read usage
	for _, step := range slices.Backward(steps) {
		project, isProject := step.(*plan.Project)
		if _, isFilter := step.(*plan.Filter); isFilter || step == steps[len(steps)-1] {
			read.step(step)
			continue
		} else if !isProject {
			break
		}
		for i, binding := range slices.Backward(project.Bindings) {
			if slices.Contains(read.slots, binding.Slot) || usageOf(binding.Value).volatile {
				read.expr(binding.Value)
			} else {
				project.Bindings = slices.Delete(project.Bindings, i, i+1)
			}
		}
	}
	return steps
}

func needsNoGraph(step plan.Step) bool {
	switch step.(type) {
	case *plan.Project, *plan.Filter, *plan.Aggregate, *plan.Distinct, *plan.Sort, *plan.Limit:
		return !slices.ContainsFunc(plan.Exprs(step), func(e *plan.Expr) bool {
			return contains(e, func(e *plan.Expr) bool { return e.Op == plan.Property || e.Query != nil })
		})
	default:
		return false
	}
}

// filterEarlier adds a filter to steps. Conditions on plain properties go before the
// projects that end them, where a Match may take them in.
func filterEarlier(steps []plan.Step, filter *plan.Filter) []plan.Step {
	at, sources := len(steps), map[plan.Slot]*plan.Expr{}
	for ; at > 0; at-- {
		project, isProject := steps[at-1].(*plan.Project)
		if !isProject {
			break
		}
		for _, binding := range project.Bindings {
			sources[binding.Slot] = binding.Value
		}
	}
	var early, late *plan.Expr
	for _, condition := range filter.Condition.Conjuncts() {
		// One that may fail must not overtake its guard.
		if moved := substitute(condition, sources); moved != nil && (late == nil || !mayFail(moved)) {
			addConjunct(&early, moved)
		} else {
			addConjunct(&late, condition)
		}
	}
	if early != nil {
		steps = slices.Insert(steps, at, plan.Step(&plan.Filter{Origin: filter.Origin, Condition: early}))
	}
	filter.Condition = late
	if late != nil {
		steps = append(steps, filter)
	}
	return steps
}

// substitute returns a copy of e with sources in the place of their slots, or nil if one is more than a property.
func substitute(e *plan.Expr, sources map[plan.Slot]*plan.Expr) *plan.Expr {
	if source := sources[e.Slot]; e.Op == plan.Variable && source != nil {
		if source.Op != plan.Variable && source.Op != plan.Property {
			return nil
		}
		return substitute(source, sources)
	}
	copied := *e
	copied.Args = make([]*plan.Expr, len(e.Args))
	for i, arg := range e.Args {
		copied.Args[i] = substitute(arg, sources)
		if copied.Args[i] == nil {
			return nil
		}
	}
	return &copied
}
