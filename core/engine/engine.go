// Package engine is the engine's front door: it answers the messages of package
// wire. The module's exports and the native client are both thin shells over it.
package engine

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/lexer"
)

// Host is what the engine may use of its surroundings.
type Host struct {
	// Files is nil if statements may read none.
	Files hostio.Files
	// Temp is nil if nothing can spill, and then memory_limit alone bounds a statement.
	Temp hostio.Temp
	// Storage is nil if the database is in memory alone.
	Storage hostio.Storage
	// Lab answers the lab's operations, if they are offered.
	Lab func(Host, wire.Request, *wire.Reply)
}

// Engine holds at most one database. It is not for concurrent use.
type Engine struct {
	host  Host
	db    *database
	reply wire.Reply
	out   []byte
}

// New makes an engine with no database open.
func New(host Host) *Engine { return &Engine{host: host} }

// keptReplyBytes is the largest reply whose buffer is kept for the next.
const keptReplyBytes = 1 << 20

// Handle answers a wire.Request with a wire.Reply, which is good until the next
// call. It never panics, and keeps nothing of the request.
func (e *Engine) Handle(request []byte) []byte {
	e.reply = wire.Reply{}
	if failure := capture(func() { e.dispatch(request) }); failure != nil {
		e.reply = wire.Reply{Error: describe(failure, "")}
	}
	if cap(e.out) > keptReplyBytes {
		e.out = nil
	}
	e.out, _ = e.reply.MarshalMsg(e.out[:0]) // a Reply has no field that can fail
	if e.db != nil {
		e.db.afterReply()
	}
	return e.out
}

func (e *Engine) dispatch(message []byte) {
	var request wire.Request
	if err := request.Decode(message); err != nil {
		panic(protocolError("MalformedMessage", "the request is not a valid message: %v", err))
	}
	switch request.Op {
	case wire.OpOpen:
		if e.db != nil {
			panic(protocolError("AlreadyOpen", "a database is already open"))
		}
		db := openDatabase(e.host, &request)
		db.attach(request.Salvage, &e.reply)
		e.db = db
	case wire.OpSave:
		e.database().save()
	case wire.OpStart:
		e.database().start(&request, &e.reply)
	case wire.OpPrepare:
		e.database().prepareHandle(request.Text, &e.reply)
	case wire.OpDeallocate:
		e.database().deallocateHandle(request.Handle)
	case wire.OpStep:
		e.database().step(&request, &e.reply)
	case wire.OpCancel:
		e.database().cancel(&e.reply)
	case wire.OpSplit:
		for _, s := range lexer.Split(request.Text) {
			e.reply.Statements = append(e.reply.Statements, wire.Statement{Text: s.Text, Line: s.Line, Column: s.Column})
		}
		if request.Check {
			e.database().checkScript(e.reply.Statements)
		}
	case wire.OpNames:
		e.reply.Names = e.database().names()
	case wire.OpInspect:
		e.reply.Inspection = e.database().inspect()
	case wire.OpDefine:
		e.database().define(request.Procedure)
	case wire.OpClose:
		if db := e.db; db != nil {
			e.db = nil
			db.close()
		}
	case wire.OpLabList, wire.OpLabStart, wire.OpLabStep, wire.OpLabCancel:
		e.askLab(&request)
	default:
		panic(protocolError("UnknownOperation", "there is no operation %.40q", request.Op))
	}
}

func (e *Engine) database() *database {
	switch {
	case e.db == nil:
		panic(protocolError("NotOpen", "no database is open"))
	case e.db.lost != nil:
		panic(e.db.lost)
	}
	return e.db
}

func protocolError(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Protocol, code, format, args...)
}
