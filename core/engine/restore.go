package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/store"
)

// attach gives a new database the contents of the host's files, if it has any. After a
// failure the database is closed.
func (db *database) attach(salvage bool, reply *wire.Reply) {
	var kept, source hostio.DatabaseFile
	failure := capture(func() {
		kept, source = db.hostFile(hostio.Keep), db.hostFile(hostio.Load)
		if kept != nil || source != nil {
			reply.Warning = db.openFiles(kept, source, salvage)
		}
	})
	if source != nil {
		_ = source.Close() // it was only read
	}
	if failure == nil {
		return
	}
	if db.file = nil; kept != nil {
		_ = kept.Close() // the failure says more
	}
	db.close()
	panic(failure)
}

// openFiles loads the source, if there is one, in place of what was kept.
func (db *database) openFiles(kept, source hostio.DatabaseFile, salvage bool) (warning string) {
	session := db.state
	// The file is read as its owner, who may have raised memory_limit to fill it.
	owner := *session
	owner.role, owner.roles, owner.settings.memoryLimit = "", nil, db.loadLimit()
	db.enter(&owner)

	var file *storage.File
	if salvage && source != nil {
		file, warning = storage.Salvage(source, db.txnMem, unpaced)
	} else if file = storage.Open(cmp.Or(source, kept), db.txnMem, source == nil, unpaced); file.Torn {
		warning = "the database's file ends in an unfinished write, which was ignored"
	}
	loaded := file.Load(loadingGraphs{db}, db.space, unpaced)
	if db.graphMem.TreeBytes() > db.ceiling/2 {
		for _, graph := range db.graphs {
			graph.Pack(unpaced.Spend)
		}
	}
	db.restore(loaded)
	db.loadedBytes = db.graphMem.TreeBytes()
	restored := *db.state
	restored.inUse, restored.role, restored.settings = session.inUse, session.role, db.defaultSettings()
	if at, exists := slices.BinarySearch(restored.roles, session.role); !exists && session.role != "" {
		restored.roles, db.impliedRole = slices.Insert(restored.roles, at, session.role), session.role
	}
	db.state = &restored

	if kept != nil && source != nil {
		db.file = storage.OpenToReplace(kept, file, db.txnMem)
		db.file.Replace(db.listContents(), unpaced)
	} else if kept != nil {
		db.file = file
		file.Holds(db.listContents())
	}
	db.enter(&restored)
	db.settle(false)
	return warning
}

var unpaced = storage.Pace{Spend: func(int) {}}

// loadingGraphs changes the graphs in place, since nothing has seen the state yet.
type loadingGraphs struct{ db *database }

func (l loadingGraphs) Graph(name string) *store.Graph {
	if _, exists := l.db.graphs[name]; !exists {
		l.db.graphs[name] = l.db.newGraph(name)
	}
	return l.db.graphs[name].Graph
}

func (l loadingGraphs) DropGraph(name string) {
	if graph, exists := l.db.graphs[name]; exists {
		graph.Drop()
		delete(l.db.graphs, name)
	}
	l.Graph(mainGraph)
}

// restore runs the schema's statements. The data is there first, so that each index
// is built once, and no trigger fires.
func (db *database) restore(loaded storage.Loaded) {
	db.restoring = true
	for _, definition := range loaded.Schema {
		if failure := fault.Catch(func() { db.redefine(definition) }); failure != nil && failure.Class == fault.File {
			panic(failure)
		} else if failure != nil {
			panic(storage.Damaged("its statement %.200q fails: %s", definition.Text, failure.Message))
		}
	}
	db.restoring, db.validated = false, db.state
	db.checkRows()
	for _, counter := range db.counters() {
		if value, isKept := loaded.Counters[counter.Name]; isKept {
			*counter.Value = value
		}
	}
}

// isDefinition keeps a file from running queries when it is opened.
func isDefinition(parsed ast.Statement) bool {
	switch c := parsed.(type) {
	case *ast.CreateRule, *ast.CreateRole, *sqlast.CreateIndex, *sqlast.AlterTable, *sqlast.CreatePropertyGraph, *sqlast.Grant:
		return true
	case *sqlast.CreateTable:
		return c.As == nil
	default:
		return false
	}
}

// redefine runs a statement from start to end, with no host to pause for.
func (db *database) redefine(definition storage.Definition) {
	parsed := parse(definition.Text)
	if !isDefinition(parsed) {
		panic(protocolError("NotADefinition", "it does more than define something"))
	}
	if rule, isRule := parsed.(*ast.CreateRule); isRule {
		rule.Name, rule.IfNotExists = definition.Name, false
	}
	in := *db.state
	in.inUse = cmp.Or(definition.Graph, mainGraph)
	db.mustHaveGraph(in.inUse, fault.Nowhere)
	db.enter(&in)

	s := db.newStatement(&wire.Request{Text: definition.Text})
	db.running, s.yield = s, func(struct{}) bool { return true }
	s.grant(math.MaxInt64)
	db.beginStatement()
	s.part = db.enterGraph(db.graph().Graph)
	s.use(s.ownWorkspace())
	s.command(parsed)
	s.end()
	s.cleanUp()
	db.running = nil
}
