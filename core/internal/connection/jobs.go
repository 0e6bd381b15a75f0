package connection

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/command"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/core/wire"
)

// open loads the host's files, as the owner and whatever memory_limit is.
func open(s *statement, salvage bool) {
	conn, t := s.conn, &s.worker.txn
	conn.session = &session{graph: database.MainGraph, settings: conn.initial.settings}
	s.leastLimit = conn.db.Memory.FileLimit()
	s.applyLimits()
	warning := conn.db.Load(database.Loading{
		Salvage: salvage, Mem: t.mem, Space: t.space, Pace: pace(s),
		Restore: func(loaded storage.Loaded) {
			enterTransaction(s)
			useWorkspace(s, ownWorkspace(s))
			useOperatorsOf(s, s.own)
			command.Restore(s.context(), loaded)
			t.end(true, func(int) {})
			t.finish()
			s.txn = nil
		},
	})
	conn.initial.settings = defaultSettings(conn.db) // which follow the size of the data
	conn.session, conn.manager.isOpen = conn.initial, true
	s.extra = func(reply *wire.Reply) { reply.Warning = warning }
}

// Save writes a copy of the database to a file of the host's.
func (c *Connection) Save(request *wire.Request, reply *wire.Reply) {
	c.startJob(request, reply, database.Session, func(s *statement) {
		if c.open != nil {
			panic(fault.New(fault.Transaction, "TransactionOpen", "a database cannot be saved inside a transaction: end it with COMMIT or ROLLBACK first"))
		}
		if role := c.session.role; role != "" {
			panic(fault.New(fault.Permission, "NotTheOwner", "the role %s cannot save the database, which holds what policies hide; only the owner can", role))
		}
		s.timeout, s.leastLimit = 0, c.db.Memory.FileLimit() // a database that is at its limits must still get out
		s.applyLimits()
		command.ValidateDDL(s.context())
		c.db.Save(s.worker.txn.mem, pace(s))
	})
}

// vacuum rewrites the file, so that nothing that was deleted can be read from it.
func vacuum(s *statement) {
	state := s.State()
	state.MustBeOwner()
	if s.txn.status != "" {
		panic(fault.New(fault.Transaction, "TransactionOpen", "VACUUM cannot run inside a transaction"))
	}
	for _, graph := range state.Graphs {
		if graph.JoinIndex() == nil {
			s.txn.join(graph.Graph).ForgetUnusedLabels()
		}
	}
	if file := s.conn.db.File; file != nil {
		file.Vacuum(pace(s))
	}
}
