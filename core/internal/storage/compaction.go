package storage

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/ebbgraph/ebb/ctx"
)

// leastWaste keeps a small database from being compacted all the time.
const leastWaste = 64 << 10

// compaction is what it takes to tell when to rewrite the file.
type compaction struct {
	// footprint is the graphs' memory when worth was last brought up to date, and
	// unappraised the bytes of the commits since.
	footprint, unappraised int64
	// room is a length that the file has been able to reach since it was last rewritten.
	room int64
	// After a failure, the next try waits until the file is longer than retryAt, or worth less than retryBelow.
	retryAt, retryBelow int64
}

// appraise keeps worth in step with the graphs' memory. A commit that only loads data
// is thus no reason to compact, and one that deletes most of it is.
func (f *File) appraise(contents *Contents) {
	now := contents.footprint()
	if now >= f.footprint {
		f.worth += min(f.unappraised, now-f.footprint)
	} else {
		f.worth = int64(float64(f.worth) * float64(now) / float64(f.footprint))
	}
	f.footprint, f.unappraised = now, 0
}

// CompactIfDue rewrites the file once half of it is waste. The contents have been
// committed, in memory too, and a failure leaves them safe.
func (f *File) CompactIfDue(contents *Contents, pace Pace) {
	f.appraise(contents)
	if f.end.offset <= 2*f.worth+leastWaste || f.isPutOff() {
		return
	}
	if writeFailure(func() { f.compact(contents, pace) }) != nil {
		f.putOff()
	}
}

func (f *File) putOff() {
	f.retryAt, f.retryBelow = f.end.offset+f.worth/8+leastWaste/2, f.worth-f.worth/4
}

func (f *File) isPutOff() bool { return f.end.offset <= f.retryAt && f.worth >= f.retryBelow }

// mustLeaveRoom fails as a write would, if the commit being encoded adds to a wasteful
// log and the disk could not take a snapshot after it.
func (f *File) mustLeaveRoom(tail *tail, e *encoder, pace Pace) {
	end := f.end.offset + e.written()
	snapshot := f.worth + e.written() - e.superseding
	margin := snapshot / 8 // for the error in that guess
	needed := end + snapshot + margin
	if end-snapshot < margin+leastWaste/2 || needed <= f.room || f.isPutOff() {
		return
	}
	// Ask for enough to last until compaction is due anyway.
	err := f.probe(tail, e.offset, max(needed, 3*snapshot+2*margin+leastWaste), pace)
	if f.room < needed {
		mustWrite(err)
	}
}

// probe finds how far towards a length the file can grow. Only writing shows that on
// every host, and under every kind of quota. The bytes are cut off again before any sync.
func (f *File) probe(tail *tail, from, to int64, pace Pace) (refusal error) {
	mem := f.buffers()
	defer mem.Delete()
	filler := ctx.Make[byte](mem, windowBytes)
	for at := 0; at < len(filler); at += 8 { // a file system may store zeros for nothing
		binary.LittleEndian.PutUint64(filler[at:], rand.Uint64())
	}
	for f.room = from; f.room < to; f.room += windowBytes {
		if _, refusal = tail.WriteAt(filler, f.room); refusal != nil {
			break
		}
		pace.Spend(windowBytes / bytesPerUnit)
	}
	mustWrite(f.file.Truncate(from))
	return refusal
}
