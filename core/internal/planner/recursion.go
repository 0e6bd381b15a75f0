package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// streamRecursions drops a Join that only keeps a second copy of a recursion's rows for a pipeline
// to start from. It would ask for them all, where the pipeline may need a few of an endless number.
func streamRecursions(_ *plan.Statement, steps []plan.Step) []plan.Step {
	at := slices.IndexFunc(steps, func(step plan.Step) bool {
		_, isWith := step.(*plan.With)
		return !isWith
	})
	if at < 0 {
		return steps
	}
	join, isJoin := steps[at].(*plan.Join)
	if !isJoin || len(join.Keys) > 0 || len(join.Inner.Steps) == 0 || isVolatile(join.Inner) {
		return steps
	}
	scan, isScan := join.Inner.Steps[0].(*plan.ScanWith)
	if !isScan || scan.With.Recursion == nil || slices.ContainsFunc(join.Inner.Steps[1:], needsOneRow) {
		return steps
	}
	return slices.Concat(steps[:at], join.Inner.Steps, steps[at+1:])
}
