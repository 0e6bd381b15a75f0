package connection

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/executor/store"
)

// batches is the state of a statement that commits as it goes. It holds the write lock from its first batch
// to its last: between them the graph still has the rows that it deleted, and its operators name those.
type batches struct {
	begun, committed int64
	// isOpen is whether the transaction's last level is a batch's. changes and triggered are the counts from before it.
	isOpen    bool
	changes   store.Changes
	triggered store.Tally
}

// IsExplicit implements executor.Transactions.
func (s *statement) IsExplicit() bool { return s.txn.status != "" }

// BeginBatch implements executor.Transactions.
func (s *statement) BeginBatch() string {
	b := &s.batches
	s.txn.push("")
	b.begun++
	b.isOpen, b.changes, b.triggered = true, s.Txn.Changes, s.Txn.Triggered
	return transactionID(&s.ticket) + "-" + strconv.FormatInt(b.begun, 10)
}

// CommitBatch implements executor.Transactions.
func (s *statement) CommitBatch() {
	t, db := s.txn, s.conn.db
	s.batches.close(t)
	if s.IsExplicit() {
		return
	}
	makeDurable(s)
	s.batches.committed++
	s.withoutStopping(func() {
		for _, g := range t.graphs {
			g.deferred.Close()
			g.Spend = s.Spend
			g.CommitSoFar(t.catalog.Indexes(g.Graph()))
		}
		db.Catalog, t.levels[0].invalidations = t.catalog, nil
	})
}

// RollBackBatch implements executor.Transactions.
func (s *statement) RollBackBatch() {
	t, b := s.txn, &s.batches
	s.withoutStopping(func() {
		t.rollBackTo(len(t.levels)-1, s.Spend)
		b.close(t)
		s.Txn.Changes, s.Txn.Triggered = b.changes, b.triggered
	})
}

// withoutStopping does work that must not be cut short, and then honours any cancel that came meanwhile.
func (s *statement) withoutStopping(work func()) {
	s.phase = finishing
	s.conn.db.MustConclude(work)
	s.phase = executing
	mustBeUsable(s)
}

func (b *batches) close(t *transaction) {
	if b.isOpen {
		t.release(len(t.levels) - 1)
		b.isOpen = false
	}
}

// abandon comes when the statement ends. If that is by an error, it makes the error say how much stays.
func (b *batches) abandon(s *statement) {
	b.close(s.txn)
	if s.failure != nil && b.committed > 0 {
		failure := *s.failure
		failure.Message = strings.TrimSuffix(failure.Message, ", and changed nothing") + " (transactions committed: " + strconv.FormatInt(b.committed, 10) + ")"
		s.failure = &failure
	}
}
