package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// NeedsPieces reports whether expressions should be computed under batch.Scratch.InPieces: they
// may make values of any size, and they change nothing, so that they can be computed again.
func NeedsPieces(exprs ...*plan.Expr) bool {
	const anySize = datum.TypeList | datum.TypeMap | datum.TypePath | datum.TypeString | datum.TypeNumeric
	var grows, writes bool
	noteWrites := func(e *plan.Expr) { writes = writes || e.Func != nil && e.Func.Writes }
	for _, e := range exprs {
		e.Walk(func(e *plan.Expr) {
			noteWrites(e)
			switch e.Op {
			case plan.Call, plan.Add, plan.Slice, plan.MapProjection, plan.Path, plan.DistinctItems, plan.Comprehension, plan.Reduce, plan.Collect:
				grows = grows || e.Type&anySize != 0 || e.Type == datum.TypeNull
			case plan.All, plan.Any, plan.None, plan.Single: // which may hash a list
				grows = true
			default:
			}
			if e.Query != nil {
				plan.WalkExprs(e.Query.Steps, noteWrites)
			}
		})
	}
	return grows && !writes
}
