package engine

import (
	"time"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/explain"
	"github.com/ebbgraph/ebb/executor"
)

// explain gives a query's plan. With ANALYZE it first runs the query, writes
// included, and drops its rows.
func (s *statement) explain(c *ast.Explain) {
	began := time.Now()
	clock := func() time.Duration { return time.Since(began) - s.paused }
	query := c.Query
	if s.columns = []string{"plan"}; c.Execute != nil {
		p := s.db.byName(c.Execute.Name)
		s.enterPrepared(p, c.Execute)
		query = p.parsed.(*ast.Query)
	}
	s.enterGraphOf(query)
	bound := s.db.bind(query)
	s.onlyReads = !c.Analyze || !bound.Body.Writes()
	s.useOperatorsOf(s.ownWorkspace())
	figures := explain.Figures{Planning: s.replan(&planned{}, bound), PlanningTime: clock()}
	if c.Analyze {
		s.requireParameters(bound)
		environment := s.environment()
		environment.Profile = executor.NewProfile(clock, s.Spill.Written)
		executor.Open(bound, s.Run, environment).Execute(nil)
		figures.Profile, figures.ExecutionTime = environment.Profile, clock()-figures.PlanningTime
	}
	s.explained = explain.Describe(bound, figures)
	for _, line := range explain.Lines(s.explained, c.Analyze) {
		s.emitRow(line)
	}
}
