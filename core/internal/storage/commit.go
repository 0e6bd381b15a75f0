package storage

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/store"
)

// Change is a transaction that is about to commit.
type Change struct {
	// Contents differ from the file's by Txns, which have yet to commit in memory.
	Contents *Contents
	Txns     []*store.Txn
	// MovedCounters is whether the transaction itself did. Numbers that a rollback used
	// up wait for the next write, so that reading never writes.
	MovedCounters bool
}

// Commit returns once the file durably holds a change, which must be rolled back if it
// panics. It reports whether there was anything to write.
//
// A log that has outgrown its disk could never be compacted. So a change that would
// leave no room for a snapshot is committed as that snapshot.
func (f *File) Commit(change Change, pace Pace) (wrote bool) {
	wrote, noRoom := f.append(change, pace)
	if noRoom == nil {
		return wrote
	}
	if writeFailure(func() { f.commitSnapshot(change.Contents, pace) }) == nil {
		return true
	}
	f.putOff()
	if wrote, noRoom = f.append(change, pace); noRoom != nil {
		panic(noRoom)
	}
	return wrote
}

// append adds a change to the log. If a write is refused, it takes the change back and returns why.
func (f *File) append(change Change, pace Pace) (wrote bool, noRoom *fault.Error) {
	mem := f.buffers()
	defer mem.Delete()
	tail := &tail{File: f}
	e := newEncoder(tail, f.end, mem, pace.Spend)
	defer func() { tail.drop(e.mayHaveCommitted) }()
	noRoom = writeFailure(func() {
		e.changes(&f.kept, change)
		if e.written() > 0 {
			f.mustLeaveRoom(tail, e, pace)
			e.finish()
			f.raiseVersion()
		}
	})
	if noRoom != nil || e.written() == 0 {
		return false, noRoom
	}
	mustWrite(f.sync(pace.Pause))
	f.unappraised += e.offset - f.end.offset
	f.end, tail.isLoose = e.place, false
	noteImagesSaved(change.Contents, false)
	f.kept.update(change.Contents, change.Txns)
	// The commit stands without this root, which makes damage to it differ from a torn write.
	if writeFailure(f.writeRoot) != nil {
		f.unsettled = true
	}
	return true, nil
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
	t.unsettled = err != nil
	if t.unsettled && mayBeCommit {
		panic(notTakenBack(err))
	}
}
