package engine

import (
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/hostio"
)

func (e *Engine) askLab(request *wire.Request) {
	if e.host.Lab == nil {
		panic(protocolError("UnknownOperation", "this engine was built without the lab"))
	}
	e.host.Lab(e.host, *request, &e.reply)
}

// Sandbox is a database for the lab. It runs statements as any other does, but its
// messages are not encoded, and its memory is open to view.
type Sandbox struct {
	db    *database
	reply wire.Reply
}

// NewSandbox opens a database in memory, which starts from image unless that is nil. It
// can keep nothing in the host's storage, and write none of its files. It must be closed.
func NewSandbox(host Host, image hostio.Storage) *Sandbox {
	s := &Sandbox{db: openDatabase(Host{Files: host.Files, Temp: host.Temp, Storage: image}, &wire.Request{})}
	s.db.attach(false, &s.reply)
	return s
}

// Run takes a statement to its end. onStep sees each reply but a failure, and may change the budget.
func (s *Sandbox) Run(request *wire.Request, onStep func(*wire.Reply)) *wire.Error {
	s.reply = wire.Reply{}
	for s.db.start(request, &s.reply); ; s.db.step(request, &s.reply) {
		if s.reply.Error == nil {
			onStep(&s.reply)
		}
		if s.db.afterReply(); s.reply.Done || s.reply.Error != nil {
			return s.reply.Error
		}
		s.reply = wire.Reply{}
	}
}

// Prepare gives a statement a handle.
func (s *Sandbox) Prepare(text string) (handle int64, failure *wire.Error) {
	var reply wire.Reply
	s.db.prepareHandle(text, &reply)
	return reply.Handle, reply.Error
}

// Borrow lets use work with the executor's parts, under the database's settings. It must not spill.
func (s *Sandbox) Borrow(use func(*batch.Run)) *wire.Error {
	run := &batch.Run{Settings: s.db.settings.Settings, Spill: s.db.space, Mem: s.db.txnMem.NewChild("lab", ctx.AllocSet, ctx.SmallSizes)}
	defer run.Mem.Delete()
	if failure := capture(func() { use(run) }); failure != nil {
		return describe(failure, "")
	}
	return nil
}

// Arena holds all the database's contexts.
func (s *Sandbox) Arena() *ctx.Arena { return s.db.arena }

// WorkBytes is what the running statement's contexts hold, and the most that they have.
func (s *Sandbox) WorkBytes() (now, peak int64) {
	now, peak = s.db.txnMem.TreeBytes(), s.db.txnMem.TreePeak()
	if portal := s.db.running.workspaces()[1]; portal != nil {
		now, peak = now+portal.mem.TreeBytes(), peak+portal.mem.TreePeak()
	}
	return now, peak
}

// Close stops any running statement, and gives the memory back.
func (s *Sandbox) Close() { s.db.close() }
