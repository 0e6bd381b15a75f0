// Package storage keeps a database in one file: a header, a snapshot, and a log of
// the commits since. docs/storage.md gives the format, and what a crash may do to it.
//
// A snapshot is the commit that would make the database from nothing, so one writer
// and one reader serve for both. Errors are panics, as elsewhere in the engine.
package storage

import (
	"encoding/binary"
	"errors"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// File is a database's open file.
type File struct {
	file hostio.DatabaseFile
	mem  *ctx.Context // the parent of each operation's buffers
	header
	// end is that of the last commit.
	end place
	// unsettled is whether the file may have bytes past end, or a root that leads
	// elsewhere. Nothing is appended until settle has seen to that.
	unsettled  bool
	hasWritten bool
	// Torn is whether the file ended in a part of a commit that was never acknowledged.
	Torn bool

	kept kept
	compaction
}

// Pace lets long work end the host's step. Either function may panic, to cancel the work.
type Pace struct {
	Spend func(units int)
	// Pause ends the step at once, for a host whose sync is pending.
	Pause func()
}

// Open checks a file from end to end, and does not write to it. With mayCreate, an
// empty file is instead made an empty database.
func Open(file hostio.DatabaseFile, mem *ctx.Context, mayCreate bool, pace Pace) *File {
	f := &File{file: file, mem: mem}
	start, size := f.readStart(mayCreate)
	f.header = parseHeader(start)
	if size < f.confirmed {
		panic(recoverable("it has been cut short, to %d bytes of at least %d", size, f.confirmed))
	}
	found := f.findEnd(size, pace)
	if f.end.offset < f.confirmed {
		panic(recoverable("a checksum fails after byte %d", max(found.bad, f.end.offset)))
	}
	f.Torn = f.end.offset != size
	f.unsettled = f.Torn || !f.rootsAgree || f.end.offset != f.confirmed
	f.worth, f.unappraised = min(max(f.worth, 0), size), f.end.offset-f.confirmed
	return f
}

// readStart returns the bytes where the header should be, and the file's size.
func (f *File) readStart(mayCreate bool) (start []byte, size int64) {
	size, err := f.file.Size()
	mustRead(err)
	start = make([]byte, min(size, int64(headerBytes)))
	read(f.file, start, 0)
	if mayCreate && size <= int64(headerBytes) && isUnborn(start) {
		size = int64(headerBytes)
		start = newHeader(size)
		// Zeros go first, so that no crash leaves what looks like a file that was cut short.
		for _, content := range [...][]byte{make([]byte, size), start} {
			write(f.file, content, 0)
			mustWrite(f.sync(nil))
		}
	}
	return start, size
}

func (f *File) findEnd(size int64, pace Pace) verified {
	r := frameReader{file: f.file, size: size, mem: f.buffers(), spend: pace.Spend}
	defer r.mem.Delete()
	found := r.verify(place{f.start, uint64(f.salt)})
	f.end = found.end
	return found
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

// prepare makes the file end at end.
func (f *File) prepare() {
	if f.unsettled {
		f.settle()
	}
	// Locks do not reach across every container and network.
	size, err := f.file.Size()
	mustRead(err)
	if size != f.end.offset {
		panic(diverged("another program has changed its file"))
	}
	f.hasWritten = true
}

// writeRoot confirms all up to end. A sync must have covered that, and the root before.
func (f *File) writeRoot() {
	f.serial++
	f.confirmed = f.end.offset
	var room [rootBytes]byte
	write(f.file, f.appendTo(room[:0]), int64(firstRootAt+f.spareRoot*rootBytes))
	f.spareRoot = 1 - f.spareRoot // not before: a failed write may have torn this one
}

// syncWithRoot is writeRoot for a root that something is about to rely on.
func (f *File) syncWithRoot(pause func()) {
	spare := f.spareRoot
	f.writeRoot()
	f.spareRoot = spare // until the sync, this root may be lost
	mustWrite(f.sync(pause))
	f.spareRoot = 1 - spare
}

// raiseVersion keeps an older Ebb from records that it would take for damage.
func (f *File) raiseVersion() {
	if f.version != version {
		write(f.file, binary.LittleEndian.AppendUint32(nil, version), int64(len(magic)))
		f.version = version
	}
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

// Close syncs the root that confirms the last commit. If that fails, the file is as
// after a crash, and nothing is lost.
func (f *File) Close() {
	if f.hasWritten {
		_ = fault.Catch(func() {
			f.prepare()
			mustWrite(f.sync(nil))
			if f.confirmed != f.end.offset {
				f.syncWithRoot(nil)
			}
		})
	}
	f.Abandon()
}

// Abandon closes the file without writing to it.
func (f *File) Abandon() { _ = f.file.Close() } // all that matters has been synced
