package connection

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/store"
)

// reportBytes is what a report may take although memory_limit has been reached.
const reportBytes = 4 << 20

// runText takes a statement from its text to the point where its commit is durable.
func runText(s *statement) {
	entry := s.conn.cache.lookUp(s)
	mustSuitTransaction(s, entry.parsed)
	mode := modeOf(s, entry)
	if s.described != nil {
		s.described.noteKind(s, entry.parsed, mode)
	}
	mustNotBeReadOnly(s, mode)
	acquire(s, mode)
	mustSuitTransaction(s, entry.parsed) // the wait may have let an earlier statement open or fail one
	mustNotBeReadOnly(s, mode)

	memory := &s.conn.db.Memory
	if command.IsReport(entry.parsed) {
		s.leastLimit = memory.Arena.Root().TreeBytes() + reportBytes
	}
	s.graphBytes = memory.Graphs.TreeBytes()
	enterTransaction(s)
	dispatch(s, entry)

	commits := s.txn.holdsWriteLock && (s.ending == byCommit || s.ending == byDefault && s.txn.status == "")
	if commits && s.tracer != nil {
		s.tracer.beforeCommit(s)
	}
	if commits {
		fireDeferred(s)
		makeDurable(s)
	} else if mode == database.Write {
		memory.MustLeaveReserve(s.graphBytes)
	}
}

// makeDurable does the part of a commit that may fail.
func makeDurable(s *statement) {
	db := s.conn.db
	for _, g := range s.txn.graphs {
		if g.HasWritten() {
			command.PrepareIndexes(s.context(), &g.Txn)
		}
	}
	db.Memory.MustLeaveReserve(s.graphBytes)
	if db.File != nil {
		needWorkspace(s)
		command.ValidateDDL(s.context())
		s.wroteFile = db.File.Commit(s.txn.catalog, s.txn.writers(), pace(s)) || s.wroteFile
	}
}

// enterTransaction starts a transaction, or inside one, a level for a statement that may change something.
func enterTransaction(s *statement) {
	settings := &s.conn.session.settings
	s.txn = s.conn.transactionOf(s.ticket.Owner)
	isNew := s.txn == nil
	if isNew {
		s.txn = &s.worker.txn
		s.txn.begin(s.StartedAt, s.ticket.Mode == database.Write)
	} else if s.ticket.Mode != database.Read {
		s.txn.push("")
	}
	s.txn.mem.ResetPeak()
	s.Settings, s.TransactionStartedAt, s.Spill = settings.Settings, s.txn.startedAt, s.txn.space
	s.spilledBefore = s.Spill.Written()
	s.applyLimits()

	// A statement that needs the graph in use checks that it is still there.
	graph := s.txn.catalog.Graphs[s.conn.session.graph].Graph
	if graph == nil {
		graph = s.txn.catalog.Graphs[database.MainGraph].Graph
	}
	s.context().Enter(graph)
	if isNew && settings.eagerStart {
		s.txn.invalidate()
		s.Txn.Open()
		s.txn.join(graph).deferred.Open(s.Run)
	}
}

func dispatch(s *statement, entry *cacheEntry) {
	switch c := entry.parsed.(type) {
	case *ast.Query:
		useWorkspace(s, s.conn.prepared.workspaceFor(s))
		readParams(s)
		query(s, entry)
		return
	case *ast.Execute:
		executePrepared(s, c)
		return
	case *ast.Transaction: // making a workspace would be much of its cost
		s.started = true
		control(s, c)
		return
	}
	useWorkspace(s, ownWorkspace(s))
	useOperatorsOf(s, s.own)
	s.started = true
	switch c := entry.parsed.(type) {
	case *ast.ShowSetting:
		show(s, c)
	case *sqlast.Vacuum:
		vacuum(s)
	case *ast.Explain:
		readParams(s)
		explainQuery(s, c)
	default:
		if isSessionCommand(c) { // with no parameters to read, SET works even at the memory limit
			runSessionCommand(s, c)
			return
		}
		readParams(s)
		before := s.txn.catalog
		command.For(c).Run(s.context())
		if s.described != nil {
			s.described.noteRules(before, -1)
			s.described.noteRules(s.txn.catalog, +1)
		}
	}
}

func readParams(s *statement) {
	if len(s.params) == 0 {
		return
	}
	s.Params, s.params = datum.ReadBinary(s.Values, s.params), nil
	if s.Params.Kind() != datum.KindMap && !s.Params.IsNull() {
		panic(fault.New(fault.Argument, "InvalidParameters", "parameters are a map of names to values, not a %s", s.Params.Kind()))
	}
	parseParams(s)
}

// fireDeferred runs the triggers that have waited for the commit, in each graph that has any.
func fireDeferred(s *statement) {
	for _, g := range s.txn.graphs {
		if g.deferred.Count() > 0 {
			needWorkspace(s)
			useOperatorsOf(s, ownWorkspace(s))
			s.context().Enter(g.Graph())
			executor.NewRules(s.Run, executor.Environment{Schema: s.txn.catalog.SchemaOf(g.Graph()), Deferred: &g.deferred}).FireDeferred()
		}
	}
}

func pace(s *statement) storage.Pace {
	if s.inOneStep {
		return storage.Pace{Spend: s.Spend}
	}
	return storage.Pace{Spend: s.Spend, Pause: s.pause}
}

// conclude commits or rolls back a statement, and with it the transaction unless that goes on.
func conclude(s *statement) {
	db, t := s.conn.db, s.txn
	s.phase = finishing
	if t == nil {
		failOpenTransaction(s)
		return
	}
	s.batches.abandon(s)
	if t.holdsWriteLock {
		takeCounts(s)
	}
	endsTransaction := t.status == "" || s.ending != byDefault
	if db.Lost == nil && !db.Conclude(func() { endLevel(s, endsTransaction) }) {
		s.failure = db.Lost
	}
	if s.wroteFile && s.interruption == nil && db.Lost == nil {
		s.phase = compacting
		db.File.CompactIfDue(pace(s))
	}
	if endsTransaction || db.Lost != nil {
		t.finish()
	}
}

// takeCounts moves the counts of what a statement has written from its transaction to its result.
func takeCounts(s *statement) {
	db, t := s.conn.db, s.txn
	s.changes, s.affected = t.changes(), t.affected()
	if s.failure == nil || s.batches.committed > 0 {
		db.Churn += s.changes.VerticesCreated + s.changes.VerticesDeleted + s.changes.EdgesCreated + s.changes.EdgesDeleted
		db.Churn += s.changes.RowsInserted + s.changes.RowsDeleted
	}
	for _, g := range t.graphs {
		g.Changes, g.Triggered = store.Changes{}, store.Tally{}
	}
}

func endLevel(s *statement, endsTransaction bool) {
	t := s.txn
	switch own := len(t.levels) - 1; {
	case endsTransaction:
		t.end(s.failure == nil && s.ending != byRollback, s.worker.spend)
		return
	case s.ticket.Mode == database.Read:
	case s.failure == nil:
		t.release(own)
	default:
		t.rollBackTo(own, s.Spend)
		t.release(own)
	}
	failOpenTransaction(s)
}

// failOpenTransaction follows any error, but that a reader may be stopped early without harm.
func failOpenTransaction(s *statement) {
	t := s.conn.transactionOf(s.ticket.Owner)
	if t == nil || s.failure == nil || s.isJob {
		return
	}
	onlyRead := s.ticket.Mode == database.Read || s.context().OnlyRead
	if !onlyRead || s.failure != s.interruption || s.failure.Code != "Cancelled" {
		t.status = wire.TransactionFailed
	}
}
