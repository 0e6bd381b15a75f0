package connection

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

func (s *statement) enqueue(mode database.Mode) {
	s.arrivedAt = time.Now()
	s.ticket.Mode = mode
	s.conn.manager.statements = append(s.conn.manager.statements, s)
	s.conn.db.Lock.Enqueue(&s.ticket)
}

// admit gives a statement a worker if its turn has come. If it can wait no longer, it ends.
func admit(s *statement) bool {
	startedAt := s.arrivedAt
	if s.isWaiting {
		startedAt = time.Now()
	}
	granted := false
	s.failure = database.Capture(func() { granted = tryLock(s, startedAt) })
	if s.failure != nil {
		s.end()
		return false
	}
	if !granted {
		s.isWaiting = true
		return false
	}
	s.worker = takeWorker(s.conn, s)
	s.Run = &s.worker.run
	s.Budget, s.Nodes, s.Params, s.Spill, s.StartedAt = 0, 0, datum.Null, s.worker.txn.space, startedAt.UnixNano()
	s.spilledBefore = s.Spill.Written()
	return true
}

// tryLock reports whether a statement holds the lock, and panics if it is not to wait for it.
//
// statement_timeout bounds the wait, apart from the run that follows. Time does not count
// while the connection's earlier statements run, so a program may queue as many as it likes.
func tryLock(s *statement, now time.Time) bool {
	conn := s.conn
	mustBeUsable(s)
	if s.ticket.Owner != 0 && conn.transactionOf(0) != nil {
		panic(fault.New(fault.Transaction, "TransactionOpen", "BEGIN has opened a transaction already: end it with COMMIT or ROLLBACK first"))
	}
	s.timeout = time.Duration(conn.session.settings.statementTimeout) * time.Millisecond
	if conn.db.Lock.TryAcquire(&s.ticket) {
		return true
	}
	if s.timeout > 0 && now.Sub(s.arrivedAt) > s.timeout && now.Sub(time.Unix(0, conn.activeAt)) > s.timeout {
		panic(fault.New(fault.Cancelled, "StatementTimeout",
			"the statement waited past statement_timeout (%d ms) for another statement or transaction to end, and did not run", s.timeout.Milliseconds()))
	}
	return false
}

func mustBeUsable(s *statement) {
	if lost := s.conn.db.Lost; lost != nil {
		panic(lost)
	}
	if s.interruption != nil {
		panic(s.interruption)
	}
}

// acquire gives an undecided statement its mode, and returns once it holds the lock in that.
func acquire(s *statement, mode database.Mode) {
	lock := &s.conn.db.Lock
	lock.Decide(&s.ticket, mode)
	if lock.TryAcquire(&s.ticket) {
		return
	}
	for !tryLock(s, time.Now()) {
		s.isWaiting = true
		s.suspend()
	}
	s.StartedAt = time.Now().UnixNano()
}

// noteActivity follows a step that did some work.
func noteActivity(s *statement) {
	s.conn.activeAt = max(s.StartedAt, s.pausedAt)
	s.ticket.NoteActivity()
	if open := s.conn.transactionOf(s.ticket.Owner); open != nil {
		open.ticket.NoteActivity()
	}
}

// isOverdue reports whether a statement that holds the lock is past statement_timeout. One that
// is past its commit must also have been left idle, since its host may be compacting the file.
func (s *statement) isOverdue(now time.Time) bool {
	if s.worker == nil || s.isWaiting || !s.isPastDeadline(now) {
		return false
	}
	return s.phase == executing || s.interruption != nil || now.Sub(time.Unix(0, s.pausedAt)) > s.timeout
}

// modeOf says what a statement needs of the lock. It binds a query, unless that has been done before.
func modeOf(s *statement, entry *cacheEntry) database.Mode {
	writes := false
	switch c := entry.parsed.(type) {
	case *ast.Query:
		writes = queryWrites(s, entry)
	case *ast.Execute:
		writes = executeWrites(s, c, true)
	case *ast.Explain:
		if c.Execute != nil {
			writes = executeWrites(s, c.Execute, c.Analyze)
		} else if c.Analyze {
			writes = planWrites(command.Bind(s.context(), c.Query))
		}
	case *ast.ShowSetting:
	case *sqlast.Vacuum:
		writes = true
	case *ast.Transaction:
		if c.Action != ast.Begin || c.ReadOnly || s.conn.transactionOf(s.ticket.Owner) != nil {
			return database.Session
		}
		writes = true
	default:
		if isSessionCommand(c) {
			return database.Session
		}
		writes = command.For(c).Writes
	}
	if writes {
		return database.Write
	}
	return database.Read
}
