package connection

import (
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Sandbox is a database for the lab. It runs statements as any other does, but its
// messages are not encoded, and its memory is open to view.
type Sandbox struct {
	// Warning is what opening had to say about the file that it started from, if anything.
	Warning string

	manager *Manager
	conn    *Connection
	reply   wire.Reply
}

// NewSandbox opens a database in memory, which starts from the host's file for that, if any. It must be closed.
func NewSandbox(host hostio.Host) *Sandbox {
	m := NewManager(host, 0, "")
	var opened wire.Reply
	m.Open(&wire.Request{}, &opened)
	failure := m.replying.failure
	m.AfterReply()
	if failure != nil {
		m.Close()
		panic(failure)
	}
	return &Sandbox{Warning: opened.Warning, manager: m, conn: m.Connection(0)}
}

// Run takes a statement to its end. onStep sees each reply but a failure, and may change the budget.
func (s *Sandbox) Run(request *wire.Request, onStep func(*wire.Reply)) *wire.Error {
	s.reply = wire.Reply{}
	for s.conn.Start(request, &s.reply); ; s.manager.Step(request, &s.reply) {
		if s.reply.Error == nil {
			onStep(&s.reply)
		}
		s.manager.AfterReply()
		if s.reply.Done || s.reply.Error != nil {
			return s.reply.Error
		}
		s.reply = wire.Reply{}
	}
}

// Prepare gives a statement a handle.
func (s *Sandbox) Prepare(text string) (handle int64, failure *wire.Error) {
	var reply wire.Reply
	s.conn.Prepare(&wire.Request{Text: text}, &reply)
	s.manager.AfterReply()
	return reply.Handle, reply.Error
}

// Borrow lets use work with the executor's parts, under the database's settings. It must not spill.
func (s *Sandbox) Borrow(use func(*batch.Run)) *wire.Error {
	t := &s.conn.workers[0].txn
	t.space.SetWorkMem(s.conn.applyLimits(0))
	run := &batch.Run{Settings: s.conn.session.settings.Settings, Spill: t.space, Mem: t.mem.NewChild("lab", ctx.AllocSet, ctx.SmallSizes)}
	defer run.Mem.Delete()
	if failure := database.Capture(func() { use(run) }); failure != nil {
		return database.Describe(failure, "")
	}
	return nil
}

// Arena holds all the database's contexts.
func (s *Sandbox) Arena() *ctx.Arena { return s.conn.db.Memory.Arena }

// WorkBytes is what the running statement's contexts hold, and the most that they have.
func (s *Sandbox) WorkBytes() (now, peak int64) {
	running := s.manager.replying
	now, peak = transactionMem(running).TreeBytes(), transactionMem(running).TreePeak()
	if portal := running.portalWorkspace(); portal != nil {
		now, peak = now+portal.mem.TreeBytes(), peak+portal.mem.TreePeak()
	}
	return now, peak
}

// Close stops any running statement, and gives the memory back.
func (s *Sandbox) Close() { s.manager.Close() }
