package storage

import (
	"encoding/binary"
	"io"

	"github.com/cespare/xxhash/v2"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// A frame is a length, whole records, and a checksum that is seeded with the frame
// before's. So a frame is good only in its place, and stale bytes cannot pass for one.
const (
	lengthBytes, checksumBytes = 4, 8
	// endsCommit is the top bit of a length.
	endsCommit = 1 << 31
	// fullFrame is the size past which a frame takes no more values.
	fullFrame = 30 << 10
	// windowBytes is how much is read or copied at once.
	windowBytes = 64 << 10
	// bytesPerUnit is how many bytes it is one unit of work to copy or to check.
	bytesPerUnit = 32
)

// place is a point between two frames.
type place struct {
	offset   int64
	checksum uint64
}

// frameWriter writes frames one after another.
type frameWriter struct {
	file io.WriterAt
	place
	buffer datum.Buffer
	// mayHaveCommitted is whether any of a commit's last frame has gone to the file.
	mayHaveCommitted bool
}

func (w *frameWriter) open() {
	if w.buffer.Len() == 0 {
		w.buffer.Append("size") // flush fills it in
	}
}

func (w *frameWriter) isFull() bool { return w.buffer.Len() >= fullFrame }

func (w *frameWriter) flush(last bool) {
	w.open()
	length := uint32(w.buffer.Len() - lengthBytes)
	if last {
		length |= endsCommit
	}
	w.buffer.Append("checksum")
	frame := w.buffer.Bytes()
	binary.LittleEndian.PutUint32(frame, length)
	var digest xxhash.Digest
	digest.ResetWithSeed(w.checksum)
	_, _ = digest.Write(frame[:len(frame)-checksumBytes]) // it cannot fail
	w.checksum = digest.Sum64()
	binary.LittleEndian.PutUint64(frame[len(frame)-checksumBytes:], w.checksum)

	w.mayHaveCommitted = last
	write(w.file, frame, w.offset)
	w.offset += int64(len(frame))
	w.buffer.Truncate(0)
}

func write(file io.WriterAt, data []byte, offset int64) {
	_, err := file.WriteAt(data, offset)
	mustWrite(err)
}

func read(file io.ReaderAt, into []byte, offset int64) {
	if n, err := file.ReadAt(into, offset); n < len(into) {
		mustRead(err)
	}
}

// frameReader reads the first size bytes of a file through a window.
type frameReader struct {
	file  io.ReaderAt
	size  int64
	mem   *ctx.Context
	spend func(units int)

	room, window []byte
	windowAt     int64
}

// view is good until the next call. The bytes must lie within the size.
func (r *frameReader) view(offset int64, n int) []byte {
	if offset < r.windowAt || offset+int64(n) > r.windowAt+int64(len(r.window)) {
		wanted := max(n, int(min(windowBytes, r.size-offset)))
		if wanted > len(r.room) {
			r.mem.Free(ctx.AddressOf(r.room))
			r.room = ctx.Make[byte](r.mem, wanted)
		}
		r.window, r.windowAt = r.room[:wanted], offset
		read(r.file, r.window, offset)
	}
	return r.window[offset-r.windowAt:][:n]
}

// measure returns where the frame at an offset ends, which may be past the size.
func (r *frameReader) measure(offset int64) (end int64, last bool) {
	end = offset + lengthBytes + checksumBytes
	if end > r.size {
		return end, false
	}
	length := binary.LittleEndian.Uint32(r.view(offset, lengthBytes))
	return end + int64(length&^endsCommit), length&endsCommit != 0
}

// verified is how far the checksums lead.
type verified struct {
	// end is that of the last whole commit.
	end place
	// bad is where a frame fails its checksum, or 0 if the file ends first.
	bad int64
}

func (r *frameReader) verify(from place) verified {
	var digest xxhash.Digest
	committed := from
	for at := from; ; {
		end, last := r.measure(at.offset)
		if end > r.size {
			return verified{committed, 0}
		}
		// A length cannot be trusted yet, so the frame is not read whole.
		digest.ResetWithSeed(at.checksum)
		for offset := at.offset; offset < end-checksumBytes; offset += windowBytes {
			part := r.view(offset, int(min(windowBytes, end-checksumBytes-offset)))
			_, _ = digest.Write(part) // it cannot fail
			r.spend(1 + len(part)/bytesPerUnit)
		}
		if digest.Sum64() != binary.LittleEndian.Uint64(r.view(end-checksumBytes, checksumBytes)) {
			return verified{committed, at.offset}
		}
		at = place{end, digest.Sum64()}
		if last {
			committed = at
		}
	}
}

// each visits the records of the frames that verify has passed.
func (r *frameReader) each(from, to int64, visit func(offset int64, records []byte, last bool)) {
	for offset := from; offset < to; {
		end, last := r.measure(offset)
		if end > to {
			panic(Damaged("it changed while it was being read"))
		}
		visit(offset, r.view(offset+lengthBytes, int(end-offset-lengthBytes-checksumBytes)), last)
		offset = end
	}
}
