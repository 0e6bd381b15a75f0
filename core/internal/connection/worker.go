package connection

import (
	"iter"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// worker is what a statement needs to run. A connection has one for each that it runs at once.
// It serves one statement after another, so that the coroutine keeps its grown stack, and a
// portal its operators.
type worker struct {
	run     batch.Run
	context command.Context
	// txn is the transaction of its statement. One that BEGIN opens stays here until it ends.
	txn       transaction
	statement *statement // or nil
	resume    func() (struct{}, bool)
	exit      func()
	// emit and spend are the statement's. Made once, they cost it no allocation.
	emit  executor.Emit
	spend func(units int)
}

// keptWorkers is enough for a statement in the loop over another's rows.
const keptWorkers = 2

func newWorker(c *Connection) *worker {
	mem := c.mem.NewChild("transaction", ctx.AllocSet, ctx.SmallSizes)
	w := &worker{txn: transaction{conn: c, mem: mem, space: spill.NewSpace(mem, c.db.Host.Temp, c.session.settings.workMem)}}
	w.run = batch.Run{Files: c.files(), Projections: c.manager.shared.Algorithms, Pause: func() { w.statement.checkpoint() }}
	w.context = command.Context{Run: &w.run, Shared: c.manager.shared, Parent: mem, PreparedCypher: &c.preparedCypher}
	w.emit = func(columns []batch.Vector, n int, entities datum.Entities) { w.statement.Emit(columns, n, entities) }
	w.spend = w.run.Spend
	w.resume, w.exit = iter.Pull(func(yield func(struct{}) bool) {
		for more := true; more; more = yield(struct{}{}) {
			w.statement.yield = yield
			w.statement.live()
		}
	})
	return w
}

func (w *worker) isBusy() bool { return w.statement != nil }

func (w *worker) stop() {
	w.exit()
	w.txn.space.Close()
}

// takeWorker prefers the first, whose run the portals are built on.
func takeWorker(c *Connection, s *statement) *worker {
	at := slices.IndexFunc(c.workers, func(w *worker) bool { return !w.isBusy() })
	if at < 0 {
		at, c.workers = len(c.workers), append(c.workers, newWorker(c))
	}
	w := c.workers[at]
	w.statement, w.context.Statement, w.context.OnlyRead, w.context.InfersTypes = s, s, false, false
	return w
}

func releaseWorker(c *Connection, w *worker) {
	w.statement, w.context.Statement = nil, nil
	w.run.Mem, w.run.RowScratch, w.run.Values, w.run.Frame, w.run.Pinned, w.run.Graph, w.run.Txn = nil, nil, nil, nil, nil, nil, nil
	for at := len(c.workers) - 1; at >= keptWorkers; at-- {
		// A statement of a transaction has contexts in it until its last reply, even after COMMIT.
		extra := c.workers[at]
		inUse := &extra.txn == c.open || slices.ContainsFunc(c.workers, func(w *worker) bool {
			return w.isBusy() && (w == extra || w.statement.txn == &extra.txn)
		})
		if !inUse {
			extra.stop()
			extra.txn.mem.Delete()
			c.workers = slices.Delete(c.workers, at, at+1)
		}
	}
}
