// Package storage keeps a database in one file: a header, a snapshot, and a log of
// the commits since. docs/storage.md gives the format, and what a crash may do to it.
//
// A snapshot is the commit that would make the database from nothing, so one writer
// and one reader serve for both. Errors are panics, as elsewhere in the engine.
package storage

import (
	"errors"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/store"
)

// File is a database's open file.
type File struct {
	file hostio.DatabaseFile
	mem  *ctx.Context // the parent of each operation's buffers
	root
	spareRoot int
	// end is that of the last commit.
	end place
	// unsettled is whether the file may have bytes past end, or a root that leads
	// elsewhere. Nothing is appended until settle has seen to that.
	unsettled  bool
	hasWritten bool
	// Torn is whether the file ended in a part of a commit.
	Torn bool

	kept kept
	// footprint is the graphs' memory when worth was last brought up to date, and
	// unappraised the bytes of the commits since.
	footprint, unappraised int64
	// retryAt is how long the file must be before a failed compaction is tried again.
	retryAt int64
}

// Open checks a file from end to end, and does not write to it. With mayCreate, an
// empty file is instead made an empty database.
func Open(file hostio.DatabaseFile, mem *ctx.Context, mayCreate bool) *File {
	f := &File{file: file, mem: mem}
	size, err := file.Size()
	mustRead(err)
	header := make([]byte, min(size, int64(headerBytes)))
	read(file, header, 0)
	if mayCreate && size <= int64(headerBytes) && isUnborn(header) {
		size = int64(headerBytes)
		header = newHeader(size)
		write(file, header, 0)
		mustWrite(f.sync(nil))
	}
	var agree bool
	f.root, f.spareRoot, agree = parseHeader(header)
	f.findEnd(size)
	f.Torn = f.end.offset != size || f.end.offset < f.confirmed
	f.unsettled = f.Torn || !agree || f.end.offset != f.confirmed
	f.worth, f.unappraised = min(max(f.worth, 0), size), max(f.end.offset-f.confirmed, 0)
	return f
}

func (f *File) findEnd(size int64) {
	if size < f.log {
		panic(Damaged("it has been cut short, to %d bytes of at least %d", size, f.log))
	}
	r := frameReader{file: f.file, size: size, mem: f.buffers()}
	defer r.mem.Delete()
	var bad int64
	f.end, bad = r.verify(place{f.start, uint64(f.salt)})
	// A log that merely stops early is a torn one.
	if f.end.offset < f.log || f.end.offset < f.confirmed && (bad != 0 || size >= f.confirmed) {
		panic(Damaged("a checksum fails after byte %d", max(bad, f.end.offset)))
	}
}

func (f *File) buffers() *ctx.Context { return newBuffers(f.mem) }

func newBuffers(parent *ctx.Context) *ctx.Context {
	return parent.NewChild("database file", ctx.AllocSet, ctx.SmallSizes)
}

// Holds tells f that it holds these contents, which were loaded from it.
func (f *File) Holds(contents *Contents) {
	f.kept = kept{}
	f.kept.update(contents, nil)
	// A commit that the root does not know of may have been a large load.
	f.footprint = contents.footprint()
	f.worth, f.unappraised = max(f.worth, min(f.worth+f.unappraised, f.footprint)), 0
}

// Commit returns once the file durably holds the contents, which differ from the last
// by the transactions. They have yet to commit in memory, and must roll back if it panics.
// It reports whether there was anything to write.
func (f *File) Commit(contents *Contents, txns []*store.Txn, spend func(units int), pause func()) bool {
	mem := f.buffers()
	defer mem.Delete()
	tail := &tail{File: f}
	e := newEncoder(tail, f.end, mem, spend)
	defer func() { tail.drop(e.mayHaveCommitted) }()
	if e.changes(&f.kept, contents, txns); e.written() == 0 {
		return false
	}
	e.finish()
	f.syncWithRoot(pause)
	f.unappraised += e.offset - f.end.offset
	f.end, tail.isLoose = e.place, false
	f.kept.update(contents, txns)
	return true
}

// tail is what is written past the end. It readies the file at the first write, so
// that a commit of nothing leaves the file alone.
type tail struct {
	*File
	// isLoose is whether it has been written to, and not yet made part of the database.
	isLoose bool
}

func (t *tail) WriteAt(data []byte, offset int64) (int, error) {
	if !t.isLoose {
		t.prepare()
		t.isLoose = true
	}
	return t.file.WriteAt(data, offset)
}

// drop cuts off a loose tail. If that fails it can wait, unless a reader would take the tail for a commit.
func (t *tail) drop(mayBeCommit bool) {
	if !t.isLoose {
		return
	}
	err := t.file.Truncate(t.end.offset)
	if err == nil {
		err = t.sync(nil)
	}
	if t.unsettled = err != nil; t.unsettled && mayBeCommit {
		panic(diverged("a commit failed and could not be taken back, so the file may or may not have it: %v", err))
	}
}

// prepare makes the file end at end.
func (f *File) prepare() {
	if f.unsettled {
		f.settle()
	}
	// Locks do not reach across every container and network.
	size, err := f.file.Size()
	if mustRead(err); size != f.end.offset {
		panic(diverged("another program has changed its file"))
	}
	f.hasWritten = true
}

// syncWithRoot confirms all up to end, which an earlier sync must have covered.
func (f *File) syncWithRoot(pause func()) {
	f.serial++
	f.confirmed = f.end.offset
	var room [rootBytes]byte
	write(f.file, f.appendTo(room[:0]), int64(firstRootAt+f.spareRoot*rootBytes))
	mustWrite(f.sync(pause))
	f.spareRoot = 1 - f.spareRoot // not before: a failed write may have torn this one
}

// sync waits for a host that needs a pause, if it can. Only a commit must: such a host
// stores changes in order and whole, which is all that the other syncs are for.
func (f *File) sync(pause func()) error {
	err := f.file.Sync()
	for ; errors.Is(err, hostio.ErrPending); err = f.file.Sync() {
		if pause == nil {
			return nil
		}
		pause()
	}
	return err
}

// settle makes both roots lead to the database, and only then cuts off what follows it.
func (f *File) settle() {
	mustWrite(f.sync(nil))
	f.syncWithRoot(nil)
	f.syncWithRoot(nil)
	mustWrite(f.file.Truncate(f.end.offset))
	mustWrite(f.sync(nil))
	f.unsettled = false
}

// Close confirms the last commit, so that damage to it cannot pass for a torn write.
// If that fails, the file is as after a crash, and nothing is lost.
func (f *File) Close() {
	if f.hasWritten {
		_ = fault.Catch(func() {
			if f.prepare(); f.confirmed != f.end.offset {
				f.syncWithRoot(nil)
			}
		})
	}
	f.Abandon()
}

// Abandon closes the file without writing to it.
func (f *File) Abandon() { _ = f.file.Close() } // all that matters has been synced
