// Package executor runs a plan. Each step becomes an operator, which is pushed
// batches of rows and pushes its own on to the next. A statement is a coroutine,
// so an operator is a plain loop: it keeps its place on the stack, and pauses at
// a checkpoint wherever it is. See docs/architecture.md.
package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// operator is a step that is running.
type operator interface {
	// push consumes the first n rows of the frame, n > 0. It returns false when no
	// more rows could change the answer.
	push(n int) bool
}

// starter is an operator with state, which a nested pipeline needs anew for each run.
type starter interface{ start() }

// finisher is an operator that holds rows back until its input has ended.
type finisher interface{ finish() }

// sink makes an operator of a function.
type sink func(n int) bool

func (s sink) push(n int) bool { return s(n) }

// pipeline is the operators of a plan.Pipeline.
type pipeline struct {
	head      operator
	starters  []starter
	finishers []finisher
}

// run takes the n rows in the frame through to the end.
func (p *pipeline) run(n int) {
	for _, s := range p.starters {
		s.start()
	}
	p.head.push(n)
	for _, f := range p.finishers {
		f.finish()
	}
}

// Environment is what a statement runs under.
type Environment struct {
	Schema *schema.Schema
	// Role is empty for the owner.
	Role string
	// Deferred takes the events of triggers that wait for the commit.
	Deferred *Queue
	Profile  *Profile // or nil
	Graphs   Graphs
}

// Portal is a statement's operators. After a run that succeeded it can be run again,
// for as long as the Environment and the contexts that it was opened with last.
type Portal struct {
	*shared
	body    *pipeline
	frame   []batch.Vector
	columns batch.Held
	emit    Emit
}

// Emit takes rows of a result, as vectors that last for the call, with the way to read their entities.
type Emit func(columns []batch.Vector, n int, entities datum.Entities)

// Open builds a statement's operators, in run.Mem.
func Open(statement *plan.Statement, run *batch.Run, environment Environment) *Portal {
	return newBuilder(statement, run, environment).portal(statement)
}

func (b *builder) portal(statement *plan.Statement) *Portal {
	slots := make([]plan.Slot, len(statement.Columns))
	for i, column := range statement.Columns {
		slots[i] = column.Slot
	}
	b.openGraphs(statement.Graphs)
	p := &Portal{shared: b.shared, columns: b.held(slots...)}
	entities := b.entities()
	p.body = b.pipeline(statement.Body, sink(func(n int) bool {
		if len(slots) > 0 && p.emit != nil {
			p.columns.Hold(p.run)
			p.emit(p.columns.Vectors, n, entities)
		}
		return true
	}))
	p.frame = make([]batch.Vector, b.slots)
	return p
}

// Execute runs the statement. emit may be nil. It fails by panicking, and then the caller rolls back.
func (p *Portal) Execute(emit Emit) {
	p.run.Frame, p.emit = p.frame, emit
	if raised := fault.Catch(p.runToItsEnd); raised != nil {
		panic(p.place(raised))
	}
	for _, reset := range p.resets {
		reset()
	}
}

func (p *Portal) runToItsEnd() {
	began := p.run.Txn.Now()
	p.body.run(1)
	p.afterWrites(began)
}

// afterWrites does what follows a statement's writes to a graph: checks, then triggers.
func (s *shared) afterWrites(began store.Position) {
	txn := s.run.Txn
	if txn.Now() == began && s.immediate.Count() == 0 {
		return
	}
	s.at = fault.Nowhere
	txn.CheckNoneDangle()
	s.checkWritesSince(began)
	s.fireAll(&s.immediate)
}

// isAboutARow tells the errors that a row causes, and that a row which nothing
// needs must not raise, from those that end the statement regardless.
func isAboutARow(e *fault.Error) bool {
	return e.Class != fault.Cancelled && e.Code != spill.FailedCode
}
