package connection

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
)

// ending is what becomes of the transaction when a statement succeeds.
type ending uint8

const (
	byDefault ending = iota // commit, unless BEGIN has opened it
	byCommit
	byRollback
)

// control runs BEGIN, COMMIT and their kin. The last level is the statement's own.
func control(s *statement, c *ast.Transaction) {
	t := s.txn
	if c.Action >= ast.Savepoint && t.status == "" {
		panic(fault.New(fault.Transaction, "NoTransaction", "savepoints need a transaction; start one with BEGIN").At(c.Offset))
	}
	switch c.Action {
	case ast.Begin:
		t.readOnly = t.readOnly || c.ReadOnly
		if t.status == "" {
			begin(s)
		}
	case ast.Commit:
		s.ending = byCommit // an error from here on rolls the whole transaction back
		if t.status == wire.TransactionFailed {
			panic(fault.New(fault.Transaction, "RolledBack", "the transaction was rolled back, because an earlier statement in it failed"))
		}
	case ast.Rollback:
		s.ending = byRollback
	case ast.Savepoint:
		t.levels[len(t.levels)-1].name = c.Savepoint
		t.push("")
	case ast.Release:
		t.release(savepoint(t, c))
		t.push("")
	case ast.RollbackTo:
		at := savepoint(t, c)
		s.phase = finishing
		s.conn.db.MustConclude(func() { t.rollBackTo(at, s.Spend) })
		t.status = wire.TransactionOpen
		t.push("")
	}
}

// begin keeps a statement's transaction open, with the statement's hold on the lock.
func begin(s *statement) {
	t := s.txn
	t.status, t.ticket, s.conn.open = wire.TransactionOpen, &s.ticket, t
	s.conn.db.Lock.Retain(t.ticket)
	t.push("")
}

func savepoint(t *transaction, c *ast.Transaction) int {
	for at, l := range slices.Backward(t.levels) {
		if l.name == c.Savepoint {
			return at
		}
	}
	panic(fault.New(fault.Transaction, "SavepointNotFound", "there is no savepoint named %q", c.Savepoint).At(c.Offset))
}

// mustSuitTransaction refuses a statement whose transaction has failed, unless it ends that
// failure, and one whose transaction has ended, which would otherwise commit by itself.
func mustSuitTransaction(s *statement, parsed ast.Statement) {
	c, isControl := parsed.(*ast.Transaction)
	switch t := s.conn.transactionOf(s.ticket.Owner); {
	case t == nil && s.ticket.Owner != 0 && (!isControl || c.Action != ast.Begin):
		panic(fault.New(fault.Transaction, "TransactionEnded", "the transaction has ended"))
	case t == nil:
	case t.status == wire.TransactionFailed && (!isControl || c.Action != ast.Commit && c.Action != ast.Rollback && c.Action != ast.RollbackTo):
		panic(fault.New(fault.Transaction, "TransactionFailed", "an earlier statement of this transaction failed; go on with ROLLBACK or ROLLBACK TO"))
	}
}

func mustNotBeReadOnly(s *statement, mode database.Mode) {
	if t := s.conn.transactionOf(s.ticket.Owner); t != nil && t.readOnly && mode == database.Write {
		panic(fault.New(fault.Transaction, "ReadOnlyTransaction", "this statement may write, and the transaction is read-only"))
	}
}
