package connection

import (
	"github.com/ebbgraph/ebb/core/internal/explain"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/plan"
)

// tracer tells a host which operator is at work, and can end a step at a batch. Only a statement that asks has one.
type tracer struct {
	report wire.Trace
	// follower is nil until a query is opened.
	follower *executor.Trace
	// unreported is the operators, until a sample has carried them.
	unreported []wire.TracedOperator
	// writers are the operators that fill the undo log.
	writers []int
	// byBatch is whether this step is to end at the next batch.
	byBatch bool
}

func newTracer() *tracer {
	return &tracer{report: wire.Trace{Stage: wire.StageRunning, Operator: executor.NoStep}}
}

// openOperators builds those of the statement's own query.
func openOperators(s *statement, bound *plan.Statement, environment executor.Environment) *executor.Portal {
	t := s.tracer
	if t == nil {
		return executor.Open(bound, s.Run, environment)
	}
	described, steps := explain.Steps(bound)
	t.follower = executor.NewTrace(steps, s.conn.db.Memory.Arena, s.Spill.Written, func(rows int, given bool) { t.atBatch(s, rows, given) })
	environment.Trace = t.follower
	portal := executor.Open(bound, s.Run, environment)
	for i, step := range steps {
		clause, changes := step.Source(), step.Writes()
		writes := changes.TouchGraph()
		t.unreported = append(t.unreported, wire.TracedOperator{
			Step: described[i], Clause: clause.Keyword, Offset: clause.Offset, Writes: writes, Buffers: t.follower.Buffers[i],
		})
		if writes {
			t.writers = append(t.writers, i)
		}
	}
	return portal
}

func (t *tracer) beginStep(s *statement, byBatch bool) {
	t.byBatch, t.report.Gave, t.report.Took = byBatch, 0, 0
	s.conn.db.Memory.Arena.Tag = 0 // another traced statement may have left its own
	if t.follower != nil {
		t.follower.Resume()
	}
}

func (t *tracer) atBatch(s *statement, rows int, given bool) {
	if !t.byBatch {
		return
	}
	if given {
		t.report.Gave = rows
	} else {
		t.report.Took = rows
	}
	s.pause()
}

// beforeCommit is the last stop of a statement that goes by batches.
func (t *tracer) beforeCommit(s *statement) {
	if t.byBatch {
		t.report.Stage = wire.StageFinished
		s.pause()
	}
	t.report.Stage = wire.StageCommitting
}

// sample returns the trace for a sample that is being taken.
func (t *tracer) sample(s *statement, isLast bool) *wire.Trace {
	report := &t.report
	report.Operators, t.unreported = t.unreported, nil
	report.KeepsScratch = s.conn.session.settings.KeepScratch
	if isLast {
		report.Stage = wire.StageEnded
	}
	if f := t.follower; f != nil {
		f.ChargeSpills()
		report.Operator, report.Batches, report.Rows, report.Spilled = f.Current, f.Batches, f.Rows, f.Spilled
	}
	return report
}

// noteOwners adds the operators that use each of a traced statement's contexts.
func (t *tracer) noteOwners(s *statement, owners map[*ctx.Context][]int) {
	if t.follower == nil || s.operators == nil {
		return
	}
	s.operators.mem.Walk(func(c *ctx.Context, _ int) { owners[c] = t.follower.Owners(c) })
	for _, g := range s.txn.graphs {
		if undo := g.UndoMem(); undo != nil {
			owners[undo] = t.writers
		}
	}
}
