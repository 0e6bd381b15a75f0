package tuplestore

import (
	"encoding/binary"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// On a tape, a tuple is the size of its payloads in four bytes; if there are any,
// the address that it had, in eight; and then its bytes as they were in memory.

func writeTuple(tape *spill.Tape, tuple Tuple, width int) {
	payloads := tuple.payloadSize(width)
	var header [12]byte
	binary.LittleEndian.PutUint32(header[:], uint32(payloads))
	if payloads == 0 {
		tape.Write(header[:4])
	} else {
		binary.LittleEndian.PutUint64(header[4:], uint64(tuple))
		tape.Write(header[:])
	}
	tape.Write(ctx.Slice[byte](ctx.Ptr(tuple), width*datum.ValueSize+payloads))
}

// rowWriter is writeTuple for rows that are not yet tuples.
type rowWriter struct{ room ctx.Vec[byte] }

func (w *rowWriter) write(mem *ctx.Context, tape *spill.Tape, columns []batch.Vector, row int) {
	const before = 16 // which has the header at its end, and keeps the tuple aligned
	size := PackedSize(columns, row)
	w.room.Truncate(0)
	bytes := w.room.Extend(mem, before+size)
	tuple := PackAt(ctx.AddressOf(bytes)+before, columns, row)
	payloads, header := size-len(columns)*datum.ValueSize, bytes[before-4:]
	if payloads > 0 {
		header = bytes[before-12:]
		binary.LittleEndian.PutUint64(header[4:], uint64(tuple))
	}
	binary.LittleEndian.PutUint32(header, uint32(payloads))
	tape.Write(header)
}

// tapeReader reads tuples into a buffer of its own. Each is good until the next.
type tapeReader struct {
	spill.Reader
	mem   *ctx.Context
	width int
	room  ctx.Vec[byte]
}

func (r *tapeReader) next() Tuple {
	var header [12]byte
	r.Read(header[:4])
	payloads := int(binary.LittleEndian.Uint32(header[:]))
	if payloads > 0 {
		r.Read(header[4:])
	}
	size := r.width*datum.ValueSize + payloads
	r.room.Truncate(0)
	bytes := r.room.Extend(r.mem, max(size, 1))
	r.Read(bytes[:size])
	tuple := Tuple(ctx.AddressOf(bytes))
	if payloads > 0 {
		datum.Relocate(tuple.Values(r.width), ctx.Ptr(binary.LittleEndian.Uint64(header[4:])), ctx.Ptr(tuple))
	}
	return tuple
}

func (r *tapeReader) close() {
	if r.mem != nil {
		r.Close()
		r.room.Free(r.mem)
	}
	*r = tapeReader{}
}
