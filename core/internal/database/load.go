package database

import (
	"cmp"

	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// Loading is what Load needs of the connection that opens a database.
type Loading struct {
	// Salvage takes the whole commits of a damaged file to start from.
	Salvage bool
	// Mem is the parent of the file's buffers for as long as the database is open.
	Mem   *ctx.Context
	Space *spill.Space
	Pace  storage.Pace
	// Restore runs and commits the schema's definitions, once the data is in.
	Restore func(storage.Loaded)
}

// Load gives a new database the contents of the host's files, if it has any: a file to start
// from replaces the one that is kept. After a panic, the database must be closed.
func (db *Database) Load(with Loading) (warning string) {
	kept := db.hostFile(hostio.Keep)
	defer func() {
		if kept != nil && db.File == nil {
			_ = kept.Close() // the failure says more
		}
	}()
	source := db.hostFile(hostio.Load)
	if source != nil {
		defer source.Close()
	} else if kept == nil {
		return ""
	}

	var file *storage.File
	if with.Salvage && source != nil {
		file, warning = storage.Salvage(source, with.Mem, with.Pace)
	} else {
		file = storage.Open(cmp.Or(source, kept), with.Mem, source == nil, with.Pace)
	}
	if file.Torn {
		warning = "the database's file ends in an unfinished write, which was ignored"
	}
	db.loadContents(file, with)
	if kept == nil {
		return warning
	}

	f := &File{db: db, file: file}
	if source == nil {
		file.Holds(f.list(db.Catalog))
	} else {
		f.file = storage.OpenToReplace(kept, file, with.Mem)
		f.file.Replace(f.list(db.Catalog), with.Pace)
	}
	f.NoteCounters()
	db.File = f
	return warning
}

func (db *Database) loadContents(file *storage.File, with Loading) {
	loaded := file.Load(loadingGraphs{db}, with.Space, with.Pace)
	defer loaded.ImageMem.Delete()
	if db.Memory.Graphs.TreeBytes() > db.Memory.Ceiling/2 {
		for _, graph := range db.Catalog.Graphs {
			graph.Pack(with.Pace.Spend)
		}
	}
	with.Restore(loaded)
	db.Memory.loaded = db.Memory.Graphs.TreeBytes()
}

// loadingGraphs changes the catalog in place, since no statement has seen it yet.
type loadingGraphs struct{ db *Database }

func (l loadingGraphs) Graph(name string) *store.Graph {
	graphs := l.db.Catalog.Graphs
	if _, exists := graphs[name]; !exists {
		graphs[name] = l.db.Memory.NewGraph(name)
	}
	return graphs[name].Graph
}

func (l loadingGraphs) DropGraph(name string) {
	if graph, exists := l.db.Catalog.Graphs[name]; exists {
		graph.Drop()
		delete(l.db.Catalog.Graphs, name)
	}
	l.Graph(MainGraph)
}
