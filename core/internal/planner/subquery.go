package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// subqueries plans those in the expressions of some steps, which are given about this many rows.
func (p *planner) subqueries(steps []plan.Step, rows float64) {
	for _, step := range steps {
		if join, isJoin := step.(*plan.Join); isJoin {
			p.subqueries(join.Inner.Steps, rows)
		}
		walkOwnExprs(step, func(e *plan.Expr) {
			if e.Query != nil && !p.planned[e.Query] {
				remember(&p.planned, e.Query, true)
				p.subquery(e, rows)
			}
		})
	}
}

func (p *planner) subquery(e *plan.Expr, rows float64) {
	if e.Uncorrelated {
		rows = 1
	}
	// EXISTS stops at its first row, so it must not meet the errors of others.
	if p.Plain || e.Op == plan.Collect || e.Op == plan.Exists && !e.Query.Infallible {
		p.pipeline(e.Query, rows)
		p.sortBodyByIndex(e.Query)
		return
	}
	p.pipelineBefore(e.Query, rows, &consumer{})
	if !slices.ContainsFunc(e.Query.Steps, isExpand) || slices.ContainsFunc(e.Query.Steps, needsOneRow) {
		return
	}
	f := &factorizer{planner: p}
	e.Query.Steps, e.Query.Batched = f.count(e.Query.Steps), true
	f.weigh(e.Query.Steps)
	if e.Op == plan.Count {
		e.Query.Weight = f.product(f.factors)
	}
}

func isExpand(step plan.Step) bool {
	_, is := step.(*plan.Expand)
	return is
}

// needsOneRow reports whether a subquery with this step must run for each row apart.
func needsOneRow(step plan.Step) bool {
	switch step.(type) {
	case *plan.Expand, *plan.Filter, *plan.Project:
		return !keepsMultiplicities(step)
	default:
		return true
	}
}

// describeSubqueries notes which cannot fail, and which give the same for every row. It takes each pipeline before those within it.
func describeSubqueries(statement *plan.Statement, pipelines []*plan.Pipeline) {
	if len(pipelines) == 1 {
		return
	}
	steady := isSteady(statement)
	for _, pipeline := range slices.Backward(pipelines) {
		for _, step := range pipeline.Steps {
			walkOwnExprs(step, func(e *plan.Expr) {
				if e.Query != nil {
					e.Query.Infallible = !slices.ContainsFunc(e.Query.Steps, func(step plan.Step) bool { return stepMayRaise(statement, step) })
					e.Uncorrelated = e.Uncorrelated || steady && isUncorrelated(e.Query, usageOf(e))
				}
			})
		}
	}
}

func stepMayRaise(statement *plan.Statement, step plan.Step) bool {
	switch s := step.(type) {
	case *plan.Match:
		return !isSimple(statement, s) || slices.ContainsFunc(s.Condition.Conjuncts(), mayFail)
	case *plan.Filter:
		return mayFail(s.Condition)
	case *plan.Project:
		return slices.ContainsFunc(plan.Exprs(s), mayRaise)
	default:
		return true
	}
}

// isSimple reports whether a pattern has single edges alone, and is given nothing but vertices.
func isSimple(statement *plan.Statement, match *plan.Match) bool {
	return len(match.Paths)+len(match.Chains) == 0 &&
		!slices.ContainsFunc(match.Edges, func(edge plan.PatternEdge) bool { return edge.Path != nil || edge.Cost != nil }) &&
		!slices.ContainsFunc(match.Vertices, func(vertex plan.PatternVertex) bool { return statement.Slots[vertex.Slot].Type != datum.TypeVertex })
}

// isSteady reports whether the graph stays as it is for as long as a statement's operators last.
func isSteady(statement *plan.Statement) bool {
	return len(statement.Inputs) == 0 && !statement.CallsWriter && !statement.Body.Writes()
}

// runCallsOnce keeps the rows of a CALL { } that reads nothing of its input. All of them are then
// computed, so it leaves alone one that a LIMIT might cut short.
func runCallsOnce(statement *plan.Statement, steps []plan.Step) []plan.Step {
	isCall := func(step plan.Step) bool {
		apply, isApply := step.(*plan.Apply)
		return isApply && apply.Returns && !apply.Optional && len(apply.Body.Steps) > 0
	}
	if len(steps) < 2 || !slices.ContainsFunc(steps[1:], isCall) || !isSteady(statement) {
		return steps
	}
	isAllRead := statement.Body.Steps[0] == steps[0] && !slices.ContainsFunc(steps, isLimit)
	rewritten := steps[:1:1]
	for _, step := range steps[1:] {
		if call, _ := step.(*plan.Apply); isCall(step) && (isAllRead || endsInAggregate(call.Body)) {
			used := usage{slots: slices.Clone(call.Fresh)}
			used.pipeline(call.Body)
			if isUncorrelated(call.Body, used) {
				with := &plan.With{Origin: call.Origin, Name: "call", Body: call.Body, Results: call.Fresh}
				rewritten, step = append(rewritten, with), &plan.ScanWith{Origin: call.Origin, With: with, Fresh: call.Fresh}
			}
		}
		rewritten = append(rewritten, step)
	}
	return rewritten
}

func endsInAggregate(p *plan.Pipeline) bool {
	aggregate, isAggregate := p.Steps[len(p.Steps)-1].(*plan.Aggregate)
	return isAggregate && len(aggregate.Keys) == 0
}

// isUncorrelated reports whether a subquery, which has some usage, reads only slots of its own, and the graph.
func isUncorrelated(body *plan.Pipeline, used usage) bool {
	if used.volatile {
		return false
	}
	var own batch.SlotSet
	for _, step := range allSteps(body) {
		switch step.(type) {
		case *plan.CallProcedure, *plan.LoadCSV, *plan.ScanWith, *plan.InGraph:
			return false
		}
		own.Add(step.Yields()...)
		walkOwnExprs(step, func(e *plan.Expr) {
			if e.Binds() {
				own.Add(e.Slot)
			}
			if e.Op == plan.Reduce {
				own.Add(e.Total)
			}
		})
	}
	return !slices.ContainsFunc(used.slots, func(slot plan.Slot) bool { return !own.Has(slot) })
}
