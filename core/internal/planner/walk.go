package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// pipelinesOf lists each pipeline once, before those within it.
func pipelinesOf(root *plan.Pipeline) []*plan.Pipeline {
	pipelines := []*plan.Pipeline{root}
	listed := map[*plan.Pipeline]bool{} // several expressions may share a subquery
	list := func(e *plan.Expr) {
		if e.Query != nil && !listed[e.Query] {
			pipelines, listed[e.Query] = append(pipelines, e.Query), true
		}
	}
	for i := 0; i < len(pipelines); i++ {
		for _, step := range pipelines[i].Steps {
			pipelines = append(pipelines, step.Bodies()...)
			walkOwnExprs(step, list)
		}
	}
	return pipelines
}

// allSteps lists the steps of a pipeline at any depth, with those of its subqueries.
func allSteps(root *plan.Pipeline) (steps []plan.Step) {
	for _, pipeline := range pipelinesOf(root) {
		steps = append(steps, pipeline.Steps...)
	}
	return steps
}

// walkOwnExprs does not go into a step's bodies or subqueries.
func walkOwnExprs(step plan.Step, visit func(*plan.Expr)) {
	for _, e := range plan.Exprs(step) {
		e.Walk(visit)
	}
}

// usage gathers what an expression depends on, inside its subqueries too. Those
// must not have been planned yet.
type usage struct {
	slots    []plan.Slot
	volatile bool
	// subqueries is how many hold the part being read, and deepest the most that did.
	subqueries, deepest int
}

func usageOfStep(step plan.Step) usage {
	var u usage
	u.step(step)
	return u
}

func usageOf(e *plan.Expr) usage {
	var u usage
	u.expr(e)
	return u
}

// isOnly reports whether the expression reads one slot and nothing else.
func (u usage) isOnly(slot plan.Slot) bool {
	return len(u.slots) > 0 && u.deepest == 0 && !slices.ContainsFunc(u.slots, func(other plan.Slot) bool { return other != slot })
}

func (u *usage) expr(e *plan.Expr) {
	e.Walk(func(e *plan.Expr) {
		switch {
		case e.Op == plan.Variable:
			u.slots = append(u.slots, e.Slot)
		case e.Func != nil:
			u.volatile = u.volatile || e.Func.Volatile
		case e.Query != nil:
			u.subqueries++
			u.deepest = max(u.deepest, u.subqueries)
			u.pipeline(e.Query)
			u.subqueries--
			if e.Op == plan.Collect {
				u.slots = append(u.slots, e.Slot)
			}
		}
	})
}

func (u *usage) pipeline(p *plan.Pipeline) {
	for _, step := range p.Steps {
		u.step(step)
	}
}

func (u *usage) step(step plan.Step) {
	for _, e := range plan.Exprs(step) {
		u.expr(e)
	}
	for _, body := range step.Bodies() {
		u.pipeline(body)
	}
	u.slots = append(u.slots, step.Reads().Slots...)
	if scan, isScan := step.(*plan.ScanWith); isScan && scan.Varies() { // its rows change, though no slot tells
		u.volatile = true
	}
}

func isVolatile(p *plan.Pipeline) bool {
	var u usage
	u.pipeline(p)
	return u.volatile
}
