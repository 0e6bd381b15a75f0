// Package executor runs a plan. Each step becomes an operator, which is pushed
// batches of rows and pushes its own on to the next. A statement is a coroutine,
// so an operator is a plain loop: it keeps its place on the stack, and pauses at
// a checkpoint wherever it is.
//
// This package has the builder and the relational operators. Those that read the
// graph are in access and path, and those that change it in write.
package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

// Environment is what a statement runs under.
type Environment struct {
	Schema *schema.Schema
	// Role is empty for the owner.
	Role string
	// Deferred takes the events of triggers that wait for the commit.
	Deferred *write.Queue
	Profile  *Profile // or nil
	Trace    *Trace   // or nil
	Graphs   Graphs
	// Transactions is for a statement that commits in batches.
	Transactions Transactions
}

// Portal is a statement's operators. After a run that succeeded it can be run again,
// for as long as the Environment and the contexts that it was opened with last.
type Portal struct {
	program  *program
	body     *op.Pipeline
	frame    []batch.Vector
	columns  batch.Held
	emit     Emit
	rowByRow bool
}

// Emit takes rows of a result, as vectors that last for the call, with the way to read their entities.
type Emit func(columns []batch.Vector, n int, entities datum.Entities)

// Open builds a statement's operators, in run.Mem.
func Open(statement *plan.Statement, run *batch.Run, environment Environment) *Portal {
	if statement.RowByRow {
		run.BatchRows = 1
	}
	return newProgram(op.NewProgram(run, len(statement.Slots)), environment).portal(statement)
}

func (p *program) portal(statement *plan.Statement) *Portal {
	slots := make([]plan.Slot, len(statement.Columns))
	for i, column := range statement.Columns {
		slots[i] = column.Slot
	}
	p.openGraphs(statement.Graphs)
	b := p.newBuilder()
	portal, entities := &Portal{program: p, columns: b.Held(slots...), rowByRow: statement.RowByRow}, p.reader.Entities()
	portal.body = b.pipeline(statement.Body, op.Sink(func(n int) bool {
		if len(slots) > 0 && portal.emit != nil {
			portal.columns.Hold(b.Run)
			portal.emit(portal.columns.Vectors, n, entities)
		}
		return true
	}))
	portal.frame = make([]batch.Vector, b.Slots)
	return portal
}

// DeferTo replaces the Environment's Deferred, for a run in another transaction.
func (p *Portal) DeferTo(queue *write.Queue) { p.program.rules.Deferred = queue }

// Execute runs the statement. emit may be nil. It fails by panicking, and then the caller rolls back.
func (p *Portal) Execute(emit Emit) {
	state := p.program.state
	state.Run.Frame, p.emit = p.frame, emit
	if p.rowByRow { // a later run of the portal has the connection's settings again
		state.Run.BatchRows = 1
	}
	if raised := fault.Catch(p.runToEnd); raised != nil {
		if raised.Offset == fault.Nowhere && op.IsRowError(raised) {
			raised.Offset = state.At
		}
		panic(raised)
	}
	state.Reset()
}

func (p *Portal) runToEnd() {
	began := p.program.state.Run.Txn.Now()
	p.body.Run(1)
	p.program.rules.AfterWrites(began)
}

// NewReader returns the way to read the graph that run is in, for work that has no plan.
func NewReader(run *batch.Run, environment Environment) *access.Reader {
	return newProgram(op.NewProgram(run, 0), environment).reader
}

// NewRules is NewReader for the rules that writes obey.
func NewRules(run *batch.Run, environment Environment) *write.Rules {
	return newProgram(op.NewProgram(run, 0), environment).rules
}
