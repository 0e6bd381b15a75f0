package command

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/planner"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// CachedPlan is a plan, with what it takes to tell whether it is still good.
type CachedPlan struct {
	Plan *plan.Statement
	// Graph is the one that the run was in.
	Graph *store.Graph
	state State
	// staleAt is the churn at which the counts that it was planned for are too old.
	staleAt int64
}

// IsCurrent is false for the zero CachedPlan.
func (p *CachedPlan) IsCurrent(c *Context) bool {
	return c.DB.Churn < p.staleAt && p.state == c.State()
}

// Replan keeps a new plan, which lasts until the state changes or a tenth of the graph has come or gone.
func (p *CachedPlan) Replan(c *Context, bound *plan.Statement) {
	const leastChurn = 16
	Plan(c, bound)
	size := c.Graph.Count(datum.KindVertex, nil) + c.Graph.Count(datum.KindEdge, nil)
	*p = CachedPlan{bound, c.Graph, c.State(), c.DB.Churn + leastChurn + size/10}
}

// Plan plans a bound statement in place, for the graph that the run is in.
func Plan(c *Context, bound *plan.Statement) planner.Report {
	if len(bound.Inputs) == 0 { // a rule is planned amid its statement
		RefreshJoinIndexes(c, bound)
	}
	state := c.State()
	return planner.Plan(bound, planner.Options{
		Settings: state.Planner, Graph: c.Graph, Schema: state.SchemaOf(c.Graph), Role: state.Role, Mem: c.Mem, Spend: c.Spend,
		SchemaOf: state.SchemaOf,
	})
}

// ruleProgram binds and plans a part of a rule whenever the statement that calls it finds the last plan stale.
func ruleProgram(shared *Shared, bind func(*Context) *plan.Statement) schema.Program {
	var cached CachedPlan
	return func() *plan.Statement {
		if c := shared.Running; !cached.IsCurrent(c) {
			cached.Replan(c, bind(c))
		}
		return cached.Plan
	}
}

// execute plans and runs a statement that a command has bound.
func execute(c *Context, bound *plan.Statement, environment executor.Environment, emit executor.Emit) {
	RequireParameters(c, bound)
	Plan(c, bound)
	executor.Open(bound, c.Run, environment).Execute(emit)
}

// Evaluate returns the one row of a statement from BindList.
func Evaluate(c *Context, bound *plan.Statement) (values []datum.Value) {
	execute(c, bound, c.Environment(), func(columns []batch.Vector, _ int, _ datum.Entities) {
		for _, column := range columns {
			values = append(values, datum.Copy(c.Values, column[0]))
		}
	})
	return values
}

// RequireParameters fails unless the run has a value for each of a statement's.
func RequireParameters(c *Context, bound *plan.Statement) {
	for _, parameter := range bound.Parameters {
		given := false
		if !c.Params.IsNull() {
			_, given = c.Params.Get(parameter.Name)
		}
		if !given {
			panic(fault.New(fault.ParameterMissing, "MissingParameter", "the parameter $%s has no value", parameter.Name).At(parameter.Offset))
		}
	}
}

// RefreshJoinIndexes brings the property graphs that a statement reads up to date, before it reads any.
func RefreshJoinIndexes(c *Context, bound *plan.Statement) {
	refreshJoinIndex(c, c.Graph)
	for _, graph := range bound.Graphs { // the binder has checked the privileges, which within a view are the owner's
		catchUp(c, graph.JoinIndex())
	}
}

// refreshJoinIndex is for a read of a property graph that no binder has seen, so it also checks the role's privileges.
func refreshJoinIndex(c *Context, graph *store.Graph) {
	if joinIndex := graph.JoinIndex(); joinIndex != nil {
		sqlEnvironment(c).RequirePropertyGraph(joinIndex, fault.Nowhere)
		catchUp(c, joinIndex)
	}
}

// catchUp does nothing to a nil join index.
func catchUp(c *Context, joinIndex *store.JoinIndex) {
	if joinIndex != nil {
		tables, _ := c.Join(joinIndex.Tables())
		joinIndex.Refresh(tables, c.Spend)
	}
}

// MayRead is false for a property graph that uses a column which the role may not read.
func MayRead(c *Context, graph *store.Graph) bool {
	joinIndex := graph.JoinIndex()
	return joinIndex == nil || fault.Catch(func() { sqlEnvironment(c).RequirePropertyGraph(joinIndex, fault.Nowhere) }) == nil
}
