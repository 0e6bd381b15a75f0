package database

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/storage"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/store"
)

// File is the file that a database is kept in. Only the holder of the write lock may use it.
type File struct {
	db   *Database
	file *storage.File
	// listed is the last catalog whose contents were listed.
	contents *storage.Contents
	listed   *Catalog
	// counts has the values of the counters as the last writer left them.
	counts []int64
}

// Commit makes a transaction durable, and reports whether it had anything to write.
func (f *File) Commit(catalog *Catalog, writers []*store.Txn, pace storage.Pace) (wrote bool) {
	change := storage.Change{Contents: f.list(catalog), Txns: writers}
	change.MovedCounters = !slices.EqualFunc(change.Contents.Counters, f.counts, func(c storage.Counter, was int64) bool { return *c.Value == was })
	if len(writers) > 0 || catalog != f.db.Catalog || change.MovedCounters {
		f.write(func() { wrote = f.file.Commit(change, pace) })
	}
	return wrote
}

// NoteCounters follows a writer's commit or rollback.
func (f *File) NoteCounters() {
	f.counts = f.counts[:0]
	for _, counter := range f.list(f.db.Catalog).Counters {
		f.counts = append(f.counts, *counter.Value)
	}
}

// CompactIfDue follows a commit, which stands whatever happens here. A failure only puts compaction off.
func (f *File) CompactIfDue(pace storage.Pace) {
	_ = Capture(func() { f.file.CompactIfDue(f.list(f.db.Catalog), pace) })
}

// Vacuum rewrites the file, so that nothing that was deleted can be read from it.
func (f *File) Vacuum(pace storage.Pace) {
	f.write(func() { f.file.Vacuum(f.list(f.db.Catalog), pace) })
}

func (f *File) write(change func()) {
	if failure := Capture(change); failure != nil {
		if failure.Code == storage.CodeDiverged {
			f.db.Lost = failure
		}
		panic(failure)
	}
}

// list gives the same list for the same catalog, by which storage knows that the schema has not changed.
func (f *File) list(catalog *Catalog) *storage.Contents {
	if f.listed == catalog {
		return f.contents
	}
	old, now := f.contents, listContents(catalog)
	// A catalog also changes with what no file holds, such as a projection.
	if old == nil || !slices.Equal(old.Graphs, now.Graphs) || !slices.Equal(old.Schema, now.Schema) || !slices.Equal(old.Counters, now.Counters) {
		f.contents = now
	}
	f.listed = catalog
	return f.contents
}

func (f *File) close() {
	if f.db.Lost != nil {
		f.file.Abandon()
	} else {
		f.file.Close()
	}
}

// Save writes a copy of the database to a file of the host's. Its buffers go under mem.
func (db *Database) Save(mem *ctx.Context, pace storage.Pace) {
	file := db.hostFile(hostio.Save)
	if file == nil {
		panic(ProtocolError("NowhereToSave", "the host offers no file to save to"))
	}
	defer file.Close()
	storage.Save(file, listContents(db.Catalog), mem, pace)
}

// hostFile returns nil if the host has no file for the purpose.
func (db *Database) hostFile(purpose hostio.Purpose) hostio.DatabaseFile {
	if db.Host.Storage == nil {
		return nil
	}
	file, err := db.Host.Storage.OpenDatabase(purpose)
	if err != nil {
		panic(fault.New(fault.File, storage.CodeReadFailed, "cannot open the database's file: %v", err))
	}
	return file
}
