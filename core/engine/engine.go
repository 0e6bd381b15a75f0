// Package engine is the engine's front door: it decodes a message of package wire, finds
// its connection, and encodes the reply. The module's exports and the native client are
// both thin shells over it.
package engine

import (
	"github.com/ebbgraph/ebb/core/internal/connection"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/lexer"
)

// Lab answers the lab's operations.
type Lab func(hostio.Host, wire.Request, *wire.Reply)

// Engine holds at most one database. It is not for concurrent use.
type Engine struct {
	host    hostio.Host
	lab     Lab
	db      *connection.Manager
	request wire.Request
	reply   wire.Reply
	out     []byte
}

// New makes an engine with no database open. With a nil lab, it offers none.
func New(host hostio.Host, lab Lab) *Engine { return &Engine{host: host, lab: lab} }

// keptReplyBytes is the largest reply whose buffer is kept for the next.
const keptReplyBytes = 1 << 20

// Handle answers a wire.Request with a wire.Reply, which is good until the next
// call. It never panics, and keeps nothing of the request.
func (e *Engine) Handle(request []byte) []byte {
	e.reply = wire.Reply{}
	if failure := database.Capture(func() { e.dispatch(request) }); failure != nil {
		e.reply = wire.Reply{Error: database.Describe(failure, "")}
	}
	if e.db != nil {
		e.reply.Ready = e.db.Ready()
	}
	if cap(e.out) > keptReplyBytes {
		e.out = nil
	}
	e.out, _ = e.reply.MarshalMsg(e.out[:0]) // a Reply has no field that can fail
	if e.db != nil {
		e.db.AfterReply()
		if e.db.IsAbandoned() {
			e.close()
		}
	}
	return e.out
}

func (e *Engine) dispatch(message []byte) {
	request, reply := &e.request, &e.reply
	defer func() { *request = wire.Request{} }()
	if err := request.Decode(message); err != nil {
		panic(database.ProtocolError("MalformedMessage", "the request is not a valid message: %v", err))
	}
	switch request.Op {
	case wire.OpOpen:
		if e.db != nil {
			panic(database.ProtocolError("AlreadyOpen", "a database is already open"))
		}
		e.db = connection.NewManager(e.host, request.MemoryCeiling, request.Role)
		e.db.Open(request, reply)
	case wire.OpClose:
		e.close()
	case wire.OpConnect:
		reply.Connection = e.connection().Connect(request)
	case wire.OpReset:
		e.connection().Reset()
	case wire.OpDisconnect:
		e.connection().Disconnect()
	case wire.OpStart:
		e.connection().Start(request, reply)
	case wire.OpStep:
		e.database().Step(request, reply)
	case wire.OpCancel:
		e.database().Cancel(request, reply)
	case wire.OpSave:
		e.connection().Save(request, reply)
	case wire.OpPrepare:
		e.connection().Prepare(request, reply)
	case wire.OpDescribe:
		e.connection().Describe(request, reply)
	case wire.OpLookUp:
		reply.Found = e.connection().LookUp(request.Role, request.Graph)
	case wire.OpAbort:
		reply.Transaction = e.connection().Abort()
	case wire.OpDeallocate:
		e.connection().Deallocate(request.Handle)
	case wire.OpSplit:
		for _, s := range lexer.Split(request.Text) {
			reply.Statements = append(reply.Statements, wire.Statement{Text: s.Text, Line: s.Line, Column: s.Column})
		}
		if request.Check {
			e.connection().CheckScript(reply.Statements, request.Transaction)
		}
	case wire.OpNames:
		reply.Names = e.connection().Names(request.Transaction)
	case wire.OpInspect:
		reply.Inspection = e.database().Inspect()
	case wire.OpDefine:
		e.database().Define(request.Procedure)
	case wire.OpLabList, wire.OpLabStart, wire.OpLabStep, wire.OpLabCancel:
		if e.lab == nil {
			panic(database.ProtocolError("UnknownOperation", "this engine was built without the lab"))
		}
		e.lab(e.host, *request, reply)
	default:
		panic(database.ProtocolError("UnknownOperation", "there is no operation %.40q", request.Op))
	}
}

func (e *Engine) database() *connection.Manager {
	if e.db == nil {
		panic(database.ProtocolError("NotOpen", "no database is open"))
	}
	return e.db
}

func (e *Engine) connection() *connection.Connection {
	return e.database().Connection(e.request.Connection)
}

func (e *Engine) close() {
	if db := e.db; db != nil {
		e.db = nil
		db.Close()
	}
}
