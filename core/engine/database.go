package engine

import (
	"cmp"
	"iter"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/spill"
)

// database is the graphs, the session's state, and the one statement that may be running.
type database struct {
	*state
	durable
	host        Host
	ceiling     int64
	loadedBytes int64 // the least that the graphs have taken since the file was opened
	roleIsFixed bool
	procedures  []*function.Procedure
	defined     map[string]*ctx.Context // the rows of each procedure that the host defined

	arena                       *ctx.Arena
	graphMem, portalMem, txnMem *ctx.Context
	space                       *spill.Space

	txn transaction
	// churn counts the entities ever made or deleted, and rollbacks the transactions undone.
	churn, rollbacks int64

	cache         planCache
	named         map[string]*prepared
	handles       map[int64]*prepared
	lastHandle    int64
	preparedBytes int
	withPortals   []*prepared
	portalsFor    *state

	// Statements run on one coroutine, which keeps its grown stack from one to the next.
	resume  func() (struct{}, bool)
	stop    func()
	run     batch.Run
	running *statement
	sample  wire.Sample
	memory  wire.Memory
	// lost is set if a rollback failed, after which nothing can be trusted.
	lost *fault.Error
}

func openDatabase(host Host, request *wire.Request) *database {
	db := &database{
		host: host, ceiling: cmp.Or(request.MemoryCeiling, maxCeiling), roleIsFixed: request.Role != "",
		defined: map[string]*ctx.Context{}, named: map[string]*prepared{}, handles: map[int64]*prepared{},
	}
	if db.ceiling < leastMemoryLimit || db.ceiling > maxCeiling {
		panic(protocolError("InvalidCeiling", "the memory ceiling must be between %s and %s",
			formatSize(leastMemoryLimit), formatSize(maxCeiling)))
	}
	if !utf8.ValidString(request.Role) {
		panic(protocolError("InvalidRole", "the role's name is not valid UTF-8"))
	}
	first := &state{inUse: mainGraph, role: request.Role, settings: db.defaultSettings()}
	if db.roleIsFixed {
		first.roles = []string{request.Role}
	}
	db.makeContexts(first.settings)
	first.graphs = map[string]namedGraph{mainGraph: db.newGraph(mainGraph)}
	db.enter(first)
	db.validated = first
	db.portalsFor, db.procedures = first, db.builtInProcedures()
	db.resume, db.stop = iter.Pull(func(yield func(struct{}) bool) {
		for more := true; more; more = yield(struct{}{}) {
			db.running.run(yield)
		}
	})
	return db
}

func (db *database) makeContexts(s settings) {
	child := func(parent *ctx.Context, name string) *ctx.Context {
		return parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)
	}
	db.arena = ctx.NewArena(s.memoryLimit)
	db.graphMem, db.portalMem, db.txnMem = child(db.arena.Root(), "graphs"), child(db.arena.Root(), "portals"), child(db.arena.Root(), "transaction")
	db.space = spill.NewSpace(db.txnMem, db.host.Temp, s.workMem)
	db.run = batch.Run{Spill: db.space, Files: db.host.Files, Pause: func() { db.running.checkpoint() }}
}

// mustSucceed runs a commit or a rollback. If that fails, the database is lost.
func (db *database) mustSucceed(end func()) {
	if failure := capture(end); failure != nil {
		db.lost = fault.New(failure.Class, failure.Code, "the database must be reopened: %s", failure.Message)
		db.space.Close()
		panic(db.lost)
	}
}

func (db *database) mustBeIdle() {
	if db.running != nil {
		panic(protocolError("Busy", "a statement is still running: step it to its end, or cancel it"))
	}
}

func (db *database) start(request *wire.Request, reply *wire.Reply) {
	db.mustBeIdle()
	db.running = db.newStatement(request)
	db.step(request, reply)
}

func (db *database) step(request *wire.Request, reply *wire.Reply) {
	s := db.running
	if s == nil {
		panic(protocolError("NotRunning", "no statement is running"))
	}
	s.grant(request.Budget)
	s.sampling = request.Sample
	db.resume()
	if s.sampling && !s.ended {
		db.takeSample(s, false)
	}
	s.report(reply)
}

func (db *database) cancel(reply *wire.Reply) {
	if db.running == nil {
		reply.Done = true
		return
	}
	db.running.cancelled = true
	db.step(&wire.Request{}, reply)
}

// afterReply lets go of what the reply, now encoded, pointed into.
func (db *database) afterReply() {
	if s := db.running; s != nil {
		if s.output.clear(); s.ended {
			s.cleanUp()
			db.running = nil
		}
	}
}

func (db *database) close() {
	db.stop() // a running statement unwinds as if cancelled
	db.closeFile()
	db.space.Close()
	db.arena.Close()
}
