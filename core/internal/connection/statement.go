package connection

import (
	"bytes"
	"cmp"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// statement is one statement, from its arrival to its last reply.
type statement struct {
	stepper
	conn   *Connection
	ticket database.Ticket
	// body is what it does on its worker's coroutine.
	body func(*statement)
	// isJob marks open, save and prepare. inOneStep is set if their host takes no steps.
	isJob, inOneStep bool

	text     string
	prepared *prepared // or nil
	binding  binding
	// described is nil unless the request has terms.
	described *described
	// params views the request until the first step has ended.
	params                  []byte
	ownsParams, namesGraphs bool
	refuseBlock             int

	arrivedAt time.Time
	isWaiting bool
	worker    *worker
	// txn is nil until the statement has the lock in its final mode.
	txn    *transaction
	ending ending
	// wroteFile is whether it has written a commit to the database's file.
	wroteFile bool
	// graphBytes is what the data took when it began.
	graphBytes int64
	batches    batches
	// isConcluding is set once only its commit in memory or its rollback is left. Its last sample then stands.
	isConcluding bool
	// leastLimit is a limit on memory that applies if memory_limit is lower.
	leastLimit int64

	workspaces
	input   input
	output  output
	sampler sampler
	tracer  *tracer // or nil
	result
}

// result is what a statement has to tell.
type result struct {
	// columns and graphs are kept until they are reported.
	columns []string
	graphs  []wire.GraphName
	copy    *wire.Copy
	// started is whether they are known.
	started bool

	// work leaves out that of rolling back and compacting, which is no progress through its rows.
	work          int64
	changes       store.Changes
	affected      int64
	blocksTaken   int64
	spilledBefore int64
	memory        wire.Memory
	// extra adds to the last reply of a statement that has succeeded.
	extra   func(*wire.Reply)
	ended   bool
	failure *fault.Error
}

func (c *Connection) newStatement(request *wire.Request, body func(*statement)) *statement {
	if c.manager.statement(request.Statement) != nil {
		panic(database.ProtocolError("Busy", "a statement is still running: step it to its end, or cancel it"))
	}
	s := c.manager.spare
	if s == nil {
		s = new(statement)
	}
	c.manager.spare = nil
	s.conn, s.body, s.output = c, body, newOutput(request.Cells)
	s.ticket = database.Ticket{Statement: request.Statement, Connection: c.number, Owner: request.Transaction}
	s.text, s.params, s.namesGraphs, s.refuseBlock = request.Text, request.Params, request.NameGraphs, request.RefuseBlock
	s.sampler.inspectFrom, s.input.isOffered = request.InspectFrom, request.HasInput
	if request.Trace {
		s.tracer = newTracer()
	}
	if request.Terms != nil || s.output.typed != nil {
		s.described = &described{terms: *cmp.Or(request.Terms, &wire.Terms{})}
	}
	return s
}

// lendsTicket reports whether it is a BEGIN whose transaction is open.
func (s *statement) lendsTicket() bool { return s.conn.open != nil && s.conn.open.ticket == &s.ticket }

func (s *statement) context() *command.Context { return &s.worker.context }

// advance takes a step, if the statement has its turn.
func (s *statement) advance(budget int64) {
	if s.ended || s.worker == nil && !admit(s) {
		return
	}
	arena := s.conn.db.Memory.Arena
	blocksBefore := arena.BlocksTaken()
	s.conn.manager.shared.Running, s.isWaiting = s.context(), false
	s.applyLimits()
	s.grant(budget)
	s.worker.resume()
	s.blocksTaken += arena.BlocksTaken() - blocksBefore
	if !s.isWaiting {
		noteActivity(s)
	}
	if s.sampler.isOn && !s.isConcluding {
		s.sampler.take(s, false)
	}
}

func (s *statement) applyLimits() { s.Spill.SetWorkMem(s.conn.applyLimits(s.leastLimit)) }

// live is the body of the coroutine.
func (s *statement) live() {
	arena := s.conn.db.Memory.Arena
	arena.FailAt(s.refuseBlock, true)
	s.failure = database.Capture(func() {
		mustBeUsable(s)
		s.body(s)
	})
	arena.FailAt(0, false)
	if s.failure != nil {
		s.output.clear()
	}
	if s.sampler.isOn {
		s.sampler.take(s, true)
	}
	s.isConcluding, s.work = true, s.workDone()
	conclude(s)
	s.memory = summarizeMemory(s)
	s.end()
}

func (s *statement) end() {
	if !s.lendsTicket() {
		s.conn.db.Lock.Release(&s.ticket)
	}
	s.ended, s.isWaiting = true, false
}

// afterStep follows the encoding of a step's reply. After the last, it gives back what the statement took.
func (s *statement) afterStep() {
	s.output.clear()
	s.sampler.sample.Inspection = nil
	if s.tracer != nil {
		s.tracer.report.Operators = nil
	}
	if !s.ended && !s.ownsParams {
		s.params, s.ownsParams = bytes.Clone(s.params), true
	}
	if !s.ended || s.worker == nil {
		return
	}
	if s.own != nil {
		s.own.mem.Delete()
	}
	s.conn.prepared.afterRun(s)
	s.Run, s.output.rows, s.workspaces = nil, nil, workspaces{}
	releaseWorker(s.conn, s.worker)
	s.worker = nil
}

func (s *statement) report(reply *wire.Reply) {
	if !s.isConcluding && s.worker != nil {
		s.work = s.workDone()
	}
	reply.Work, reply.Waiting = s.work, s.isWaiting
	if s.sampler.isOn && s.sampler.sample.Contexts != nil {
		reply.Sample = &s.sampler.sample
	}
	if s.ended {
		reply.Transaction = s.conn.status()
	}
	if s.ended && s.failure != nil {
		reply.Error = database.Describe(s.failure, s.text)
		if s.described != nil {
			reply.Error.Command = s.described.description.Command
		}
		return
	}
	reply.Started = s.started || s.ended
	reply.Columns, reply.Graphs, s.columns, s.graphs = s.columns, s.graphs, nil, nil
	reply.Copy, reply.NeedsInput, s.copy = s.copy, s.input.isWanted && !s.isConcluding, nil
	if reply.Started && s.described != nil {
		reply.Description = &s.described.description
	}
	if s.output.count > 0 {
		reply.Rows, reply.RowCount = s.output.rows.Bytes(), s.output.count
	}
	if !s.isConcluding && s.txn != nil {
		s.changes = s.txn.changes()
	}
	reply.Changes, reply.Done = wire.Changes(s.changes), s.ended
	if s.ended && !s.isJob {
		reply.Affected, reply.BlocksTaken, reply.Memory = s.affected, s.blocksTaken, &s.memory
	}
	if s.ended && s.extra != nil {
		s.extra(reply)
	}
}

// State implements command.Statement.
func (s *statement) State() command.State {
	catalog, session := s.conn.db.Catalog, s.conn.session
	if s.txn != nil {
		catalog = s.txn.catalog
	} else if open := s.conn.transactionOf(s.ticket.Owner); open != nil {
		catalog = open.catalog
	}
	return command.State{Catalog: catalog, Role: session.role, InUse: session.graph, Planner: session.settings.planner}
}

// ChangeCatalog implements command.Statement.
func (s *statement) ChangeCatalog(edit func(next *database.Catalog)) {
	next := s.txn.catalog.Clone()
	edit(next)
	next.DropOrphans(s.txn.catalog)
	s.txn.changeCatalog(next)
}

// Join implements command.Statement.
func (s *statement) Join(graph *store.Graph) (*store.Txn, *write.Queue) {
	part := s.txn.join(graph)
	return &part.Txn, &part.deferred
}

// Describe implements command.Statement.
func (s *statement) Describe(columns ...string) {
	s.columns = columns
	if s.described != nil {
		s.described.noteReport(len(columns))
		s.output.useTypes(s.described.description.Types)
	}
}

// Emit implements command.Statement. It pauses whenever enough rows are waiting, so a slow reader holds the statement back.
func (s *statement) Emit(columns []batch.Vector, n int, entities datum.Entities) {
	if s.operators.resultScratch == nil {
		s.operators.resultScratch = s.NewScratch("result")
	}
	scratch := s.operators.resultScratch
	for row := range n {
		s.Spend(s.output.add(columns, row, entities, scratch))
		if s.output.isFull() {
			s.pause()
		}
	}
}
