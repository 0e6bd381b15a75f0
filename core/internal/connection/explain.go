package connection

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/explain"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor"
)

const planColumn = "plan"

// explainQuery gives a query's plan. With ANALYZE it first runs the query, writes
// included, and drops its rows. PROFILE gives those rows, and the plan only as a structure.
func explainQuery(s *statement, written *ast.Explain) {
	c, began, pausedBefore := s.context(), time.Now(), s.paused
	clock := func() time.Duration { return time.Since(began) - (s.paused - pausedBefore) }
	if written.Profile {
		s.started = false // until its columns are known
	} else {
		c.Describe(planColumn)
	}
	query := written.Query
	if written.Execute != nil {
		p := s.conn.prepared.byName(written.Execute.Name)
		passArguments(s, p, written.Execute)
		query = p.parsed.(*ast.Query)
	}
	enterGraphOf(c, query)
	bound := command.Bind(c, query)
	if written.Analyze && bound.Copy != nil && bound.Copy.In {
		panic(fault.New(fault.Syntax, "UnsupportedFeature", "EXPLAIN ANALYZE of COPY FROM STDIN is not supported").At(written.Offset))
	}
	var emit executor.Emit
	if written.Profile {
		describeQuery(s, query, columnNames(bound), bound)
		emit = s.Emit
	}
	useOperatorsOf(s, s.own)
	figures := explain.Figures{Planning: command.Plan(c, bound), PlanningTime: clock()}
	if written.Analyze {
		command.RequireParameters(c, bound)
		environment := c.Environment()
		environment.Profile = executor.NewProfile(clock, s.Spill.Written)
		openOperators(s, bound, environment).Execute(emit)
		figures.Profile, figures.ExecutionTime = environment.Profile, clock()-figures.PlanningTime
	}
	described := explain.Describe(bound, figures)
	s.extra = func(reply *wire.Reply) { reply.Plan = described }
	if written.Profile {
		return
	}
	for _, line := range described.Lines(written.Analyze) {
		c.EmitRow(line)
	}
}
