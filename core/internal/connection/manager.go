// Package connection is what belongs to one client of a database: its role, settings and
// graph in use, its transaction, its prepared statements, and the statements that it is running.
// A statement is a coroutine that the host advances a step at a time.
package connection

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Manager has the connections to one database, and the statements that are under way on them.
type Manager struct {
	db     *database.Database
	shared *command.Shared

	connections                map[int64]*Connection
	lastConnection, lastHandle int64
	// statements has each from its start until its last reply, in order of arrival. A map would be slower for the usual few.
	statements []*statement
	// replying is the one that the present reply is about, or nil.
	replying *statement
	// spare is a zeroed one, or nil. Allocating one would be much of a short statement's cost.
	spare *statement
	// isOpen is false until the first connection has loaded the database's file.
	isOpen bool
	ready  []int64
}

// mostConnections bounds what they keep on the Go heap.
const mostConnections = 10_000

// NewManager makes an empty database with its first connection. Only Open may follow.
func NewManager(host hostio.Host, ceiling int64, role string) *Manager {
	mustBeRoleName(role)
	db := database.New(host, ceiling)
	m := &Manager{db: db, shared: command.NewShared(db)}
	m.connections = map[int64]*Connection{0: newConnection(m, 0, role, nil)}
	return m
}

// Open starts loading the host's files. Once it has failed, IsAbandoned is true.
func (m *Manager) Open(request *wire.Request, reply *wire.Reply) {
	salvage := request.Salvage
	m.connections[0].startJob(request, reply, database.Write, func(s *statement) { open(s, salvage) })
}

// IsAbandoned reports whether opening has failed.
func (m *Manager) IsAbandoned() bool { return !m.isOpen && len(m.statements) == 0 }

// Connection returns the one with a number, if the database can be used.
func (m *Manager) Connection(number int64) *Connection {
	c := m.connections[number]
	switch {
	case !m.isOpen:
		panic(database.ProtocolError("Busy", "the database is still being opened"))
	case m.db.Lost != nil:
		panic(m.db.Lost)
	case c == nil:
		panic(database.ProtocolError("UnknownConnection", "no connection has the number %d", number))
	}
	return c
}

// statement returns the one that the host knows by a number, or nil.
func (m *Manager) statement(number int64) *statement {
	for _, s := range m.statements {
		if s.ticket.Statement == number {
			return s
		}
	}
	return nil
}

func (m *Manager) forget(s *statement) {
	at := slices.Index(m.statements, s)
	m.statements = slices.Delete(m.statements, at, at+1)
}

// Define adds a host's procedure. No plan that calls an older one of that name may be running.
func (m *Manager) Define(procedure *wire.Procedure) {
	first := m.Connection(0)
	if len(m.statements) > 0 || len(m.db.Lock.Holders()) > 0 {
		panic(database.ProtocolError("Busy", "a procedure cannot be defined while a statement or a transaction is under way"))
	}
	first.applyLimits(0)
	command.Define(m.shared, procedure)
}

// Step goes on with a statement.
func (m *Manager) Step(request *wire.Request, reply *wire.Reply) {
	s := m.statement(request.Statement)
	if s == nil && m.db.Lost != nil {
		panic(m.db.Lost)
	} else if s == nil {
		panic(database.ProtocolError("NotRunning", "no statement is running"))
	}
	s.input.take(request)
	m.step(s, request, reply)
}

func (m *Manager) step(s *statement, request *wire.Request, reply *wire.Reply) {
	s.sampler.isOn = request.Sample
	if s.tracer != nil {
		s.tracer.beginStep(s, request.ByBatch)
	}
	s.advance(request.Budget)
	if s.isWaiting {
		now := time.Now()
		m.db.Lock.NoteStalls(now)
		s.isWaiting = !m.endOverdue(now, request.Budget) // so that the host goes on at once
	}
	m.replying = s
	s.report(reply)
}

// endOverdue takes a step towards ending a statement that holds the lock past its deadline, and
// reports whether there was one. Its host may have abandoned it, so those who wait do the work.
func (m *Manager) endOverdue(now time.Time, budget int64) bool {
	for _, s := range m.statements {
		if s.isOverdue(now) {
			s.interrupt(s.timedOut())
			s.sampler.isOn = false
			s.advance(budget)
			s.afterStep()
			return true
		}
	}
	return false
}

// Cancel stops a statement. Without a budget, it has ended when this returns.
func (m *Manager) Cancel(request *wire.Request, reply *wire.Reply) {
	s := m.statement(request.Statement)
	if s == nil {
		reply.Done = true
		return
	}
	s.interrupt(errCancelled())
	m.step(s, &wire.Request{Budget: budgetOrAll(request)}, reply)
}

// budgetOrAll is for the operations that a host need not take in steps.
func budgetOrAll(request *wire.Request) int64 {
	if request.Budget > 0 {
		return request.Budget
	}
	return math.MaxInt64
}

// Ready grants the lock to those whose turn has come, and lists them until the next call.
func (m *Manager) Ready() []int64 {
	m.ready = m.db.Lock.GrantNext(m.ready[:0])
	return m.ready
}

// AfterReply lets go of what the reply, now encoded, pointed into.
func (m *Manager) AfterReply() {
	s := m.replying
	if s == nil {
		return
	}
	m.replying = nil
	s.afterStep()
	if !s.ended {
		return
	}
	m.forget(s)
	if !s.lendsTicket() {
		*s, m.spare = statement{}, s
	}
}

// Close rolls back what is under way, and frees the database.
func (m *Manager) Close() {
	for _, number := range slices.Sorted(maps.Keys(m.connections)) {
		m.connections[number].stop()
	}
	m.db.Close()
}
