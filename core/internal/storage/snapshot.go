package storage

import (
	"io"
	"math/rand/v2"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Save writes the contents to an empty file, as a database with no log.
func Save(file io.WriterAt, contents *Contents, parent *ctx.Context, pace Pace) {
	end := writeSnapshot(file, place{offset: int64(headerBytes)}, contents, parent, pace)
	write(file, newHeader(end.offset), 0)
}

func writeSnapshot(file io.WriterAt, at place, contents *Contents, parent *ctx.Context, pace Pace) (end place) {
	mem := newBuffers(parent)
	defer mem.Delete()
	e := newEncoder(file, at, mem, pace.Spend)
	e.changes(&kept{}, Change{Contents: contents})
	e.finish()
	return e.place
}

// Replace makes the file a snapshot of other contents. It works within the one file, so
// that it needs no renaming, which would escape a lock and which browsers lack: it
// writes the snapshot after the log, turns to it, and copies it over what went before.
func (f *File) Replace(contents *Contents, pace Pace) {
	f.commitSnapshot(contents, pace)
	f.footprint = contents.footprint()
}

// compact is Replace for the contents that the file has, so a failure cannot leave it in doubt.
func (f *File) compact(contents *Contents, pace Pace) {
	f.turnToSnapshot(contents, pace, false)
	f.footprint = contents.footprint()
	f.moveToFront(pace)
}

// Vacuum compacts the file, and leaves no byte of what it held before.
func (f *File) Vacuum(contents *Contents, pace Pace) {
	f.compact(contents, pace)
	if f.start != int64(headerBytes) { // it was longer than what it replaced, but a second copy will fit
		f.compact(contents, pace)
	}
	mustWrite(f.sync(pace.Pause))
}

// commitSnapshot has committed the contents once the root has turned, so nothing after that may fail.
func (f *File) commitSnapshot(contents *Contents, pace Pace) {
	f.turnToSnapshot(contents, pace, true)
	ctx.Try(func() {
		_ = fault.Catch(func() { f.moveToFront(pace) })
	})
}

// turnToSnapshot appends a snapshot and points a root at it. If it panics, the file holds what it did.
func (f *File) turnToSnapshot(contents *Contents, pace Pace, isCommit bool) {
	tail := &tail{File: f}
	defer tail.drop(false) // its salt keeps it from passing for a commit
	start := place{f.end.offset, rand.Uint64()}
	end := writeSnapshot(tail, start, contents, f.mem, pace)
	f.raiseVersion()
	mustWrite(f.sync(nil))

	oldRoot, oldEnd := f.root, f.end
	tail.isLoose, f.unsettled = false, true
	f.salt, f.start, f.log, f.worth, f.end = int64(start.checksum), start.offset, end.offset, end.offset-start.offset, end
	if failure := fault.Catch(func() { f.syncWithRoot(pace.Pause) }); failure != nil {
		oldRoot.serial = f.serial
		f.root, f.end = oldRoot, oldEnd
		if second := fault.Catch(f.settle); second != nil && isCommit {
			panic(notTakenBack(second))
		}
		panic(failure)
	}
	f.compaction, f.kept = compaction{}, kept{}
	noteImagesSaved(contents, true)
	f.kept.update(contents, nil)
}

// moveToFront copies the snapshot to the start of the file, if it fits there, and cuts off the rest.
func (f *File) moveToFront(pace Pace) {
	if shift := f.start - int64(headerBytes); f.log-f.start <= shift {
		mem := f.buffers()
		defer mem.Delete()
		window := ctx.Make[byte](mem, int(min(windowBytes, f.log-f.start)))
		for offset := f.start; offset < f.log; offset += windowBytes {
			part := window[:min(windowBytes, f.log-offset)]
			read(f.file, part, offset)
			write(f.file, part, offset-shift)
			pace.Spend(len(part) / bytesPerUnit)
		}
		mustWrite(f.sync(nil))
		f.start, f.log, f.end.offset = f.start-shift, f.log-shift, f.log-shift
	}
	f.settle()
}
