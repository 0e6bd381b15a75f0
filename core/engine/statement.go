package engine

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
)

// statement is one statement, from its text to its commit or rollback.
type statement struct {
	*batch.Run
	stepping
	db       *database
	text     string
	prepared *prepared // or nil
	params   []byte    // a view of the request, until the first pause
	output   output
	part     *graphTransaction // in the graph in use

	// workspace is the one in use: own, which ends with the statement, or a portal's.
	workspace, own *workspace
	operators      *operators
	// These are the database's counts when the statement began.
	blocksBefore, spilledBefore int64
	inspectFrom, goHeapDue      int64

	columns   []string // until they are reported
	changes   store.Changes
	explained *wire.Plan
	// graphs lists those that a query has read, if the host has asked for that.
	graphs       []wire.GraphName
	namingGraphs bool
	onlyReads    bool
	ending       ending
	sampling     bool
	persisted    bool // whether it has written a commit to the file
	ended        bool
	failure      *fault.Error
}

func (db *database) newStatement(request *wire.Request) *statement {
	s := &statement{Run: &db.run, db: db, text: request.Text, params: request.Params}
	s.output = output{encode: cellEncoder(request.Cells)}
	if request.Handle != 0 {
		s.prepared = db.byHandle(request.Handle)
		s.text = s.prepared.text
	}
	s.blocksBefore, s.spilledBefore = db.arena.BlocksTaken(), db.space.Written()
	s.inspectFrom, s.namingGraphs = request.InspectFrom, request.NameGraphs
	s.timeout = time.Duration(db.settings.statementTimeout) * time.Millisecond
	s.Settings, s.Params, s.Budget = db.settings.Settings, datum.Null, 0
	db.txnMem.ResetPeak()
	db.arena.FailAt(request.RefuseBlock, true)
	return s
}

// run is the body of the coroutine.
func (s *statement) run(yield func(struct{}) bool) {
	db := s.db
	s.yield = yield
	db.beginStatement()
	s.part = db.enterGraph(db.graph().Graph)
	s.failure = capture(s.execute)
	db.arena.FailAt(0, false)
	if s.sampling {
		s.lowerMark()
		db.takeSample(s, true)
	}
	s.changes = s.progress()
	if lost := capture(func() { db.mustSucceed(s.end) }); lost != nil {
		s.failure = lost
	} else {
		db.settle(s.persisted)
	}
	s.ended = true
}

func (s *statement) execute() {
	db := s.db
	graphBytes := db.graphMem.TreeBytes()
	if db.settings.eagerStart && len(db.txn.levels) == 1 {
		db.startEagerly(s.part)
	}
	known := db.recall(s.text, s.prepared)
	db.txn.mustNotHaveFailed(known.parsed)
	if execute, isExecute := known.parsed.(*ast.Execute); isExecute {
		s.prepared = db.byName(execute.Name)
	}
	if isReport(known.parsed) {
		defer db.enter(db.state) // which puts memory_limit back
		db.arena.SetLimit(max(db.arena.Limit(), db.arena.Root().TreeBytes()+reportBytes))
	}
	s.use(s.chooseWorkspace())
	switch parsed := known.parsed.(type) {
	case *ast.Query:
		s.readParams()
		s.query(known)
	case *ast.Execute:
		s.readParams()
		s.columns = s.prepared.columns // before an argument can pause
		s.enterPrepared(s.prepared, parsed)
		s.query(s.prepared.known)
	case *ast.Explain:
		s.readParams()
		s.explain(parsed)
	case *ast.Transfer:
		s.readParams()
		s.transfer(parsed)
	default: // with no parameters to read, ROLLBACK and SET work even at the memory limit
		s.command(parsed)
	}
	commits := s.ending == byCommit || s.ending == byDefault && db.txn.status == ""
	if commits {
		s.fireDeferred()
	}
	if !s.onlyReads {
		db.mustLeaveReserve(graphBytes)
	}
	if commits {
		s.persist()
	}
}

// fireDeferred runs the triggers that have waited for the commit, in each graph that has any.
func (s *statement) fireDeferred() {
	for _, g := range s.db.txn.graphs {
		if g.deferred.Count() > 0 {
			s.useOperatorsOf(s.ownWorkspace())
			s.db.enterGraph(g.Graph())
			executor.NewRules(s.Run, executor.Environment{Schema: s.db.schemaOf(g.Graph()), Deferred: &g.deferred}).FireDeferred()
		}
	}
}

// end commits or rolls back the statement, and with it the transaction unless that goes on.
func (s *statement) end() {
	db := s.db
	t, own := &db.txn, len(db.txn.levels)-1
	if s.failure == nil {
		db.churn += s.changes.VerticesCreated + s.changes.VerticesDeleted + s.changes.EdgesCreated + s.changes.EdgesDeleted
		db.churn += s.changes.RowsInserted + s.changes.RowsDeleted
	}
	for _, g := range t.graphs {
		g.Changes = store.Changes{}
	}
	switch {
	case db.lost != nil:
	case t.status == "" || s.ending != byDefault:
		db.endTransaction(s.failure == nil && s.ending != byRollback)
	case s.failure == nil:
		t.release(own)
	default:
		db.rollBackTo(own)
		// A reader may stop early without harm to its transaction.
		if t.release(own); !s.cancelled || !s.onlyReads {
			t.status = wire.TransactionFailed
		}
	}
}

func (s *statement) environment() executor.Environment {
	return executor.Environment{Schema: s.db.schemaOf(s.Graph), Role: s.db.role, Deferred: &s.part.deferred, Graphs: s.db}
}

func (s *statement) readParams() {
	if len(s.params) == 0 {
		return
	}
	if s.Params, s.params = datum.ReadBinary(s.Values, s.params), nil; s.Params.Kind() != datum.KindMap && !s.Params.IsNull() {
		panic(fault.New(fault.Argument, "InvalidParameters", "parameters are a map of names to values, not a %s", s.Params.Kind()))
	}
}

// emit pauses whenever enough rows are waiting, so a slow reader holds the statement back.
func (s *statement) emit(columns []batch.Vector, n int, entities datum.Entities) {
	if s.operators.resultScratch == nil {
		s.operators.resultScratch = s.NewScratch("result")
	}
	scratch := s.operators.resultScratch
	for row := range n {
		if s.Spend(s.output.add(columns, row, entities, scratch)); s.output.isFull() {
			s.pause()
		}
	}
}

func (s *statement) progress() store.Changes {
	if s.ended {
		return s.changes
	}
	return s.db.txn.changes(s.db.graphs[catalog.Graph].Graph)
}

func (s *statement) report(reply *wire.Reply) {
	db := s.db
	if reply.Work = s.workDone(); s.sampling {
		reply.Sample = &db.sample
	}
	if s.ended {
		reply.Transaction = db.txn.status
	}
	if s.failure != nil {
		reply.Error = describe(s.failure, s.text)
		return
	}
	reply.Columns, s.columns = s.columns, nil
	reply.Graphs, s.graphs = s.graphs, nil
	reply.Rows, reply.RowCount = s.output.rows.Bytes(), s.output.count
	reply.Changes = wire.Changes(s.progress())
	if reply.Done = s.ended; !s.ended {
		return
	}
	reply.Plan, reply.BlocksTaken, reply.Memory = s.explained, db.arena.BlocksTaken()-s.blocksBefore, &db.memory
	db.memory = wire.Memory{
		PeakWorkBytes: db.txnMem.TreePeak(),
		SpilledBytes:  db.space.Written() - s.spilledBefore,
		GraphBytes:    db.graphMem.TreeBytes(),
		LinearBytes:   db.linearBytes(),
	}
	for _, w := range s.workspaces() {
		if w != nil && w.operators != nil {
			db.memory.PeakScratchBytes += w.scratch.TreePeak()
		}
		if w != nil && w != s.own {
			db.memory.PeakWorkBytes += w.mem.TreePeak()
		}
	}
}
