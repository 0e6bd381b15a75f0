package engine

import (
	"slices"
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// transaction lasts for one statement, or from BEGIN to COMMIT or ROLLBACK. Its undo
// logs, trigger queues and invalidations are each made when first needed.
type transaction struct {
	// status is empty unless BEGIN has opened it.
	status    string
	startedAt int64
	graphs    []*graphTransaction
	// levels is the transaction itself, then each savepoint. It is empty between transactions.
	levels []level
	// indexes and ownGraphs are those that were made or dropped. Whichever the last
	// state lacks are freed at the end.
	indexes   []graphIndex
	ownGraphs []*store.Graph
}

type graphIndex struct {
	graph *store.Graph
	index *store.Index
}

// graphTransaction is a transaction's part in one graph.
type graphTransaction struct {
	*store.Txn
	deferred write.Queue
}

// level is a point to roll back to.
type level struct {
	name  string
	marks []mark // for each graph that the transaction then had
	// invalidations is nil until something in this level changes the state.
	invalidations *invalidations
}

type mark struct {
	writes store.Position
	events int64
}

// invalidations is what it takes to undo a level's changes to the state.
type invalidations struct{ before *state }

func (t *transaction) invalidate(before *state) {
	if top := &t.levels[len(t.levels)-1]; top.invalidations == nil {
		top.invalidations = &invalidations{before}
	}
}

func (t *transaction) push(name string) {
	l := level{name: name}
	for _, g := range t.graphs {
		l.marks = append(l.marks, mark{g.Now(), g.deferred.Count()})
	}
	t.levels = append(t.levels, l)
}

// release ends a level and those after it, and keeps their changes. A parent with
// no invalidations takes the first child's, so that its own rollback still sees them.
func (t *transaction) release(at int) {
	for _, child := range t.levels[at:] {
		if parent := &t.levels[at-1]; parent.invalidations == nil {
			parent.invalidations = child.invalidations
		}
	}
	t.levels = t.levels[:at]
}

// beginStatement starts a transaction, or inside one, a level for the statement.
func (db *database) beginStatement() {
	t := &db.txn
	db.enter(db.state) // the limits follow the data
	db.run.StartedAt = time.Now().UnixNano()
	if len(t.levels) == 0 {
		t.startedAt = db.run.StartedAt
	}
	db.run.TransactionStartedAt = t.startedAt
	t.push("")
}

// enterGraph points the run at a graph, and returns the transaction's part in it.
func (db *database) enterGraph(graph *store.Graph) *graphTransaction {
	t := &db.txn
	at := slices.IndexFunc(t.graphs, func(g *graphTransaction) bool { return g.Graph() == graph })
	if at < 0 {
		at, t.graphs = len(t.graphs), append(t.graphs, &graphTransaction{graph.Begin(db.txnMem, db.space), write.Queue{Parent: db.txnMem}})
	}
	db.run.Graph, db.run.Txn = graph, t.graphs[at].Txn
	return t.graphs[at]
}

// startEagerly makes now what a transaction otherwise makes on first use.
func (db *database) startEagerly(g *graphTransaction) {
	db.txn.invalidate(db.state)
	g.Open()
	g.deferred.Open(&db.run)
}

// restoreState undoes what the levels from one on did to the state.
func (db *database) restoreState(at int) {
	for _, l := range db.txn.levels[at:] {
		if l.invalidations != nil {
			db.enter(l.invalidations.before)
			break
		}
	}
	db.txn.levels = db.txn.levels[:at+1]
	db.txn.levels[at].invalidations = nil
}

// rollBackTo undoes all since a level began, and keeps that level.
func (db *database) rollBackTo(at int) {
	db.restoreState(at)
	marks := db.txn.levels[at].marks
	for i, g := range db.txn.graphs {
		var to mark
		if i < len(marks) {
			to = marks[i]
		}
		g.RollBackTo(to.writes, db.indexes(g.Graph()))
		g.deferred.DropSince(to.events)
	}
}

// endTransaction needs no memory. It fails only if a rollback cannot read spilled undo.
func (db *database) endTransaction(commit bool) {
	t := &db.txn
	if !commit {
		db.restoreState(0)
	}
	for _, g := range t.graphs {
		g.deferred.Close()
		if commit {
			g.Commit(db.indexes(g.Graph()))
		} else {
			g.Rollback(db.indexes(g.Graph()))
		}
		if g.Renumbered {
			db.rollbacks++
		}
	}
	for _, own := range t.indexes {
		if !slices.Contains(db.indexes(own.graph), own.index) {
			own.index.Drop()
		}
	}
	for _, graph := range t.ownGraphs {
		if db.schemaOf(graph) == &noSchema {
			graph.Drop()
		}
	}
	db.space.Close()
	clear(t.graphs)
	*t = transaction{graphs: t.graphs[:0], levels: t.levels[:0]}
}

// own notes an index that is being made or dropped.
func (t *transaction) own(graph *store.Graph, index *store.Index) {
	if own := (graphIndex{graph, index}); index != nil && !slices.Contains(t.indexes, own) {
		t.indexes = append(t.indexes, own)
	}
}

// ownGraph notes a graph that is being made or dropped.
func (t *transaction) ownGraph(graph *store.Graph) {
	if !slices.Contains(t.ownGraphs, graph) {
		t.ownGraphs = append(t.ownGraphs, graph)
	}
}

// ending is what becomes of the transaction when a statement succeeds.
type ending uint8

const (
	byDefault ending = iota // commit, unless BEGIN has opened it
	byCommit
	byRollback
)

// control runs BEGIN, COMMIT and their kin. The last level is the statement's own.
func (s *statement) control(c *ast.Transaction) {
	t := &s.db.txn
	if c.Action >= ast.Savepoint && t.status == "" {
		panic(fault.New(fault.Transaction, "NoTransaction", "savepoints need a transaction; start one with BEGIN").At(c.Offset))
	}
	switch c.Action {
	case ast.Begin:
		if t.status == "" {
			t.status = wire.TransactionOpen
			t.push("")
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
		t.release(t.savepoint(c))
		t.push("")
	case ast.RollbackTo:
		at := t.savepoint(c)
		s.db.mustSucceed(func() { s.db.rollBackTo(at) })
		t.status = wire.TransactionOpen
		t.push("")
	}
}

func (t *transaction) savepoint(c *ast.Transaction) int {
	for at, l := range slices.Backward(t.levels) {
		if l.name == c.Savepoint {
			return at
		}
	}
	panic(fault.New(fault.Transaction, "SavepointNotFound", "there is no savepoint named %q", c.Savepoint).At(c.Offset))
}

// mustNotHaveFailed lets through only the statements that end a failed transaction's failure.
func (t *transaction) mustNotHaveFailed(parsed ast.Statement) {
	if c, isControl := parsed.(*ast.Transaction); t.status == wire.TransactionFailed &&
		(!isControl || c.Action != ast.Commit && c.Action != ast.Rollback && c.Action != ast.RollbackTo) {
		panic(fault.New(fault.Transaction, "TransactionFailed", "an earlier statement of this transaction failed; go on with ROLLBACK or ROLLBACK TO"))
	}
}
