package engine

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/lexer"
)

// durable is a database's side of its file. In memory alone, it is all zero.
type durable struct {
	file *storage.File
	// contents lists what there is to keep in the state listedFor.
	contents  *storage.Contents
	listedFor *state
	// settled is the state that the last transaction left, and counts the values of its counters.
	settled *state
	counts  []int64
	// validated is the last state whose SQL is known to replay.
	validated *state
	// restoring is set while a file's schema is run again, over data that obeys it already.
	restoring bool
	// impliedRole is the connection's own, if only the connection has made it exist.
	impliedRole string
}

// hostFile returns nil if the host has no file for the purpose.
func (db *database) hostFile(purpose hostio.Purpose) hostio.DatabaseFile {
	if db.host.Storage == nil {
		return nil
	}
	file, err := db.host.Storage.OpenDatabase(purpose)
	if err != nil {
		panic(fault.New(fault.File, storage.CodeReadFailed, "cannot open the database's file: %v", err))
	}
	return file
}

// listContents gives the same list for as long as the state is the same.
func (db *database) listContents() *storage.Contents {
	if db.listedFor == db.state {
		return db.contents
	}
	contents := &storage.Contents{Counters: db.counters()}
	define := func(graph, name, text string) {
		contents.Schema = append(contents.Schema, storage.Definition{Graph: graph, Name: name, Text: text})
	}
	for _, role := range db.roles {
		if role != db.impliedRole {
			define("", "", "CREATE ROLE "+lexer.QuoteName(role))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(db.graphs)) {
		graph := db.graphs[name]
		if graph.JoinIndex() != nil {
			continue // its tables hold its data
		}
		contents.Graphs = append(contents.Graphs, storage.Graph{Name: name, Graph: graph.Graph})
		for _, rules := range graph.schema {
			for _, rule := range rules {
				if !rule.Internal {
					define(name, rule.Name, rule.Text)
				}
			}
		}
	}
	for _, text := range db.sqlStatements() {
		define("", "", text)
	}
	db.contents, db.listedFor = contents, db.state
	return contents
}

// persist is the last thing that a committing statement does and that can fail.
func (s *statement) persist() {
	db := s.db
	if db.file == nil {
		return
	}
	var writers []*store.Txn
	for _, g := range db.txn.graphs {
		if g.HasWritten() {
			writers = append(writers, g.Txn)
		}
	}
	if len(writers) == 0 && db.state == db.settled && !db.countersMoved() {
		return
	}
	db.validateSQL()
	change := storage.Change{Contents: db.listContents(), Txns: writers, MovedCounters: db.countersMoved()}
	s.writeFile(func(pace storage.Pace) { s.persisted = db.file.Commit(change, pace) })
}

// vacuum rewrites the file, so that nothing that was deleted can be read from it.
func (s *statement) vacuum() {
	db := s.db
	db.mustBeOwner()
	if db.txn.status != "" {
		panic(fault.New(fault.Transaction, "TransactionOpen", "VACUUM cannot run inside a transaction"))
	}
	for _, graph := range db.listContents().Graphs {
		db.enterGraph(graph.Graph).ForgetUnusedLabels()
	}
	if db.file != nil {
		s.writeFile(func(pace storage.Pace) { db.file.Vacuum(db.listContents(), pace) })
	}
}

func (s *statement) writeFile(write func(storage.Pace)) {
	db := s.db
	if failure := capture(func() { write(storage.Pace{Spend: s.Spend, Pause: s.pause}) }); failure != nil {
		if failure.Code == storage.CodeDiverged {
			db.lost = failure
		}
		panic(failure)
	}
}

func (db *database) countersMoved() bool {
	return !slices.EqualFunc(db.listContents().Counters, db.counts, func(c storage.Counter, was int64) bool { return *c.Value == was })
}

// settle follows each statement. A commit stands whatever happens here, so compacting
// neither pauses, which would let the host cancel it, nor fails: a full disk only puts it off.
func (db *database) settle(persisted bool) {
	db.loadedBytes = min(db.loadedBytes, db.graphMem.TreeBytes())
	if db.file == nil || db.txn.status != "" {
		return
	}
	// Numbers that a rollback has used up wait for the next write, so that reading never writes.
	db.settled, db.counts = db.state, db.counts[:0]
	for _, counter := range db.listContents().Counters {
		db.counts = append(db.counts, *counter.Value)
	}
	if persisted {
		_ = capture(func() { db.file.CompactIfDue(db.listContents(), unpaced) })
	}
}

// save writes a copy of the database to a file of the host's.
func (db *database) save() {
	if db.mustBeIdle(); db.txn.status != "" {
		panic(fault.New(fault.Transaction, "TransactionOpen", "a database cannot be saved inside a transaction: end it with COMMIT or ROLLBACK first"))
	}
	if db.role != "" {
		panic(fault.New(fault.Permission, "NotTheOwner", "the role %s cannot save the database, which holds what policies hide; only the owner can", db.role))
	}
	db.validateSQL()
	file := db.hostFile(hostio.Save)
	if file == nil {
		panic(protocolError("NowhereToSave", "the host offers no file to save to"))
	}
	defer file.Close()
	defer db.enter(db.state)
	db.arena.SetLimit(db.loadLimit()) // a database that is at its limit must still get out
	storage.Save(file, db.listContents(), db.txnMem, unpaced)
}

func (db *database) closeFile() {
	switch {
	case db.file == nil:
	case db.lost != nil:
		db.file.Abandon()
	default:
		db.file.Close()
	}
}
