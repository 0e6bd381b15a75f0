// Package planner turns a bound statement into one that can run. It rewrites the
// statement in place, in this order:
//
//  1. prepare the path patterns (paths.go), and apply each of the named rewrites
//     to every pipeline (rewrite.go);
//  2. replace each Match with the cheapest steps that find it (search.go, match.go), and
//     let one row stand for many where an aggregate or the like follows (factorize.go);
//  3. let an index do a sort (indexorder.go), or if the statement writes,
//     buffer between steps, and take rows in turn within them, where reads and
//     writes would otherwise interleave (ordering.go);
//  4. keep what all rows share out of those buffers (pin.go), and spare long paths that a filter would drop (pathends.go).
package planner

import (
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// Settings are the user's choices that the planner follows.
type Settings struct {
	// AlwaysBuffer buffers after every clause and writes a row at a time. It gives
	// the answer that every other plan must match.
	AlwaysBuffer bool
	// KeepPaths frees no candidate path before its search is over.
	KeepPaths bool
	// Plain plans each MATCH alone, lists every row, and runs a subquery for each row apart.
	Plain bool
}

// Options is what the planner needs besides the statement.
type Options struct {
	Settings
	Graph  *store.Graph
	Schema *schema.Schema
	Role   string
	// SchemaOf gives those of the statement's other graphs.
	SchemaOf func(*store.Graph) *schema.Schema
	// Mem is the parent of the search's contexts, which are gone when Plan returns.
	Mem *ctx.Context
	// Spend is the statement's checkpoint.
	Spend func(units int)
}

// Report is what the searches cost.
type Report struct {
	PeakBytes             int64
	PathsMade, PathsFreed int64
}

type planner struct {
	Options
	Report
	statement *plan.Statement
	// writes is whether the graph may be larger when a step runs than it is now.
	writes bool
	// isSteady is whether nothing at all is written while the statement runs.
	isSteady bool
	// betweenWrites is whether the graph may change between two runs of the pipeline being planned.
	betweenWrites bool
	planned       map[*plan.Pipeline]bool // subqueries, which steps may share
	// combineAfter has the steps after which the search would merge rows, with about how many that leaves.
	combineAfter map[plan.Step]float64
}

// Plan readies a statement to run.
func Plan(statement *plan.Statement, options Options) Report {
	p := &planner{Options: options, statement: statement, writes: statement.Body.Writes()}
	p.isSteady = isSteady(statement)
	rows, isRule := 1.0, len(statement.Inputs) > 0
	if isRule { // it runs for many entities, and between writes
		rows, p.betweenWrites = unknownLength, true
	}
	preparePaths(statement)
	if !isRule {
		p.adaptToPropertyGraph(statement.Body)
	}
	applyRewrites(statement, p.Plain, func(string) {})
	p.pipeline(statement.Body, rows)
	if p.writes || p.AlwaysBuffer && !isRule {
		orderReadsAndWrites(statement, p.AlwaysBuffer, p.ruleEffects())
	} else if !isRule {
		statement.Body.Steps = p.sortByIndex(statement.Body.Steps)
	}
	if !isRule {
		pinSharedValues(statement)
	}
	if !p.Plain {
		screenEnds(statement)
	}
	return p.Report
}

// pipeline plans steps that will be given about this many rows in all, and
// returns about how many they give.
func (p *planner) pipeline(pipeline *plan.Pipeline, rows float64) float64 {
	return p.pipelineBefore(pipeline, rows, nil)
}

// pipelineBefore takes the consumer of the pipeline's rows, or nil.
func (p *planner) pipelineBefore(pipeline *plan.Pipeline, rows float64, end *consumer) float64 {
	runs, betweenWrites := rows, p.betweenWrites
	var steps []plan.Step
	for at, step := range pipeline.Steps {
		later := func() *consumer { return p.consumerAfter(pipeline.Steps[at+1:], end, pipeline == p.statement.Body) }
		p.betweenWrites = betweenWrites || plan.Writes(step)
		if join, isJoin := step.(*plan.Join); isJoin { // a subquery that runs once, whose keys chooseJoinKeys has found
			if inner := p.pipeline(join.Inner, 1); len(join.Keys) == 0 {
				rows = bounded(rows * inner)
			}
			p.subqueries([]plan.Step{step}, rows)
			*step.Estimate(), steps = rows, append(steps, step)
			continue
		}
		match, isMatch := step.(*plan.Match)
		if !isMatch {
			p.subqueries([]plan.Step{step}, rows)
			rows = p.rowsAfter(step, rows, runs, later)
			*step.Estimate(), steps = rows, append(steps, step)
			continue
		}
		var found []plan.Step
		found, rows = p.match(match, rows, later)
		p.subqueries(found, rows)
		steps = append(steps, found...)
	}
	pipeline.Steps, p.betweenWrites = p.factorize(steps), betweenWrites
	p.noteStoredKeys(pipeline.Steps)
	return rows
}

// rowsAfter plans the pipelines inside a step, and estimates the rows that it gives.
func (p *planner) rowsAfter(step plan.Step, rows, runs float64, later func() *consumer) float64 {
	if other, isOther := step.(*plan.InGraph); isOther {
		return p.inGraph(other, rows)
	}
	if with, isWith := step.(*plan.With); isWith && !with.Correlated {
		for _, body := range with.Bodies() {
			p.pipeline(body, 1)
		}
		p.sortBodyByIndex(with.Body)
		return rows
	}
	var end *consumer
	if _, isOptional := step.(*plan.Optional); isOptional {
		end = later()
		if end != nil && end.mayCombine && end.isFar && isOnlyFolded(step.Yields(), end) {
			remember(&p.combineAfter, step, rows)
		}
	}
	inner := 0.0
	for _, body := range step.Bodies() {
		inner += p.pipelineBefore(body, rows, end)
		if _, isApply := step.(*plan.Apply); isApply || plan.Commits(step) {
			p.sortBodyByIndex(body)
		}
	}
	switch s := step.(type) {
	case *plan.Filter:
		return rows * unknownSelectivity
	case *plan.Unwind:
		return bounded(rows * listLength(s.List))
	case *plan.LoadCSV, *plan.CallProcedure:
		return bounded(rows * unknownLength)
	case *plan.Aggregate:
		if len(s.Keys) == 0 {
			return runs
		}
	case *plan.Limit:
		if count, known := integerLiteral(s.Count); known {
			return min(rows, runs*float64(count))
		}
	case *plan.ScanWith:
		if s.IsWorkingTable {
			return bounded(rows * guessedItems)
		} else if s.With.Recursion != nil {
			return bounded(rows * unknownLength)
		}
		if body := s.With.Body.Steps; len(body) > 0 && s.With.Correlated {
			return bounded(rows * *body[len(body)-1].Estimate() / max(*s.With.Estimate(), 1))
		} else if len(body) > 0 {
			return bounded(rows * *body[len(body)-1].Estimate())
		}
	case *plan.Optional:
		return max(rows, inner)
	case *plan.Union:
		return inner
	case *plan.Apply:
		if s.Returns {
			return inner
		}
	case *plan.InTransactions:
		if s.Returns {
			return inner
		}
	}
	return rows
}

// remember adds to a map that most statements never need to make.
func remember[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
