package connection

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// Connection is one client's view of the database.
type Connection struct {
	manager *Manager
	db      *database.Database
	number  int64
	// session is the present one, and initial the one that it was connected with.
	session, initial *session
	roleIsFixed      bool
	confinement      *confinement // or nil
	preparedCypher   command.PreparedCypher
	// open is the transaction that BEGIN has opened, or nil.
	open *transaction

	// mem is the parent of its other contexts.
	mem      *ctx.Context
	workers  []*worker
	cache    planCache
	prepared preparedSet
	drawn    sqlfunction.Drawn
	// activeAt is when one of its statements last ran, in Unix nanoseconds.
	activeAt int64
}

func newConnection(m *Manager, number int64, role string, confined *confinement) *Connection {
	c := &Connection{manager: m, db: m.db, number: number, roleIsFixed: role != "", confinement: confined, mem: m.db.Memory.Arena.Root()}
	if number != 0 {
		c.mem = c.mem.NewChild("connection "+strconv.FormatInt(number, 10), ctx.AllocSet, ctx.SmallSizes)
	}
	c.initial = &session{role: role, graph: database.MainGraph, settings: defaultSettings(m.db)}
	c.session, c.prepared = c.initial, newPreparedSet(c.mem)
	c.workers = []*worker{newWorker(c)}
	return c
}

func mustBeRoleName(role string) {
	if !utf8.ValidString(role) {
		panic(database.ProtocolError("InvalidRole", "the role's name is not valid UTF-8"))
	}
}

// Connect makes another connection, and returns its number. It cannot escape a role that c is fixed to.
func (c *Connection) Connect(request *wire.Request) int64 {
	m := c.manager
	mustBeRoleName(request.Role)
	if request.Role != "" {
		c.mustMayBecome(request.Role, fault.Nowhere)
	}
	if len(m.connections) == mostConnections {
		panic(fault.New(fault.Limit, "TooManyConnections", "a database has at most %d connections; close some", mostConnections))
	}
	settings, role, confined := defaultSettings(c.db), cmp.Or(request.Role, c.initial.role), c.confinement
	if request.Remote {
		settings = c.session.settings
	}
	if request.Remote && role != "" {
		confined = &confinement{settings.memoryLimit, settings.statementTimeout}
	}
	for _, name := range slices.Sorted(maps.Keys(request.Settings)) {
		settings = settings.with(name, request.Settings[name], c.db.Memory.Ceiling, fault.Nowhere)
	}
	confined.mustAllow(&settings)
	m.lastConnection++
	made := newConnection(m, m.lastConnection, role, confined)
	made.initial.graph, made.initial.settings = cmp.Or(request.Graph, database.MainGraph), settings
	m.connections[made.number] = made
	return made.number
}

// Reset makes c as it was when it connected, but that its handles stay good.
func (c *Connection) Reset() {
	if c.open != nil || slices.ContainsFunc(c.workers, (*worker).isBusy) {
		panic(database.ProtocolError("Busy", "a connection cannot be reset while it has a statement or a transaction under way"))
	}
	c.session, c.preparedCypher, c.drawn = c.initial, command.PreparedCypher{}, sqlfunction.Drawn{}
	c.prepared.deallocateNamed("")
}

// Disconnect rolls back what c has under way, and frees it.
func (c *Connection) Disconnect() {
	if c.number == 0 {
		panic(database.ProtocolError("FirstConnection", "the first connection lasts until the database is closed"))
	}
	c.cancelAll()
	if t := c.open; t != nil {
		c.db.MustConclude(func() { t.end(false, func(int) {}) })
		t.finish()
	}
	c.stop()
	c.mem.Delete()
	delete(c.manager.connections, c.number)
}

func (c *Connection) cancelAll() {
	for _, s := range slices.Clone(c.manager.statements) {
		if s.conn == c {
			s.interrupt(errCancelled())
			s.advance(math.MaxInt64)
			s.afterStep()
			c.manager.forget(s)
		}
	}
}

// stop ends c's statements and coroutines. An open transaction is left to be freed with the arena.
func (c *Connection) stop() {
	c.cancelAll()
	for _, w := range c.workers {
		w.stop()
	}
}

// Start begins a statement, and takes its first step.
func (c *Connection) Start(request *wire.Request, reply *wire.Reply) {
	s := c.newStatement(request, runText)
	if request.Handle != 0 {
		s.prepared = c.prepared.byHandle(request.Handle)
		s.text = s.prepared.text
	}
	s.enqueue(database.Undecided)
	c.manager.step(s, request, reply)
}

// startJob begins an operation that waits its turn and takes steps as a statement does, but is no part of a transaction.
func (c *Connection) startJob(request *wire.Request, reply *wire.Reply, mode database.Mode, job func(*statement)) {
	s := c.newStatement(request, job)
	s.isJob, s.inOneStep = true, request.Budget <= 0
	s.enqueue(mode)
	c.manager.step(s, &wire.Request{Budget: budgetOrAll(request)}, reply)
}

// transactionOf returns the open transaction if it belongs to an owner, or nil.
func (c *Connection) transactionOf(owner int64) *transaction {
	if c.open != nil && c.open.ticket.Owner == owner {
		return c.open
	}
	return nil
}

// status is as in wire.Reply.Transaction.
func (c *Connection) status() string {
	if c.open == nil {
		return ""
	}
	return c.open.status
}

// applyLimits makes c's memory_limit the arena's, or least if that is more, and returns the work_mem to use.
func (c *Connection) applyLimits(least int64) (workMem int64) {
	limit, workMem := c.db.Memory.Allow(c.session.settings.memoryLimit, c.session.settings.workMem)
	c.db.Memory.Arena.SetLimit(max(limit, least))
	return workMem
}
