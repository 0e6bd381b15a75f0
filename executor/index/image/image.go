// Package image writes and reads the bytes in which a file keeps an index.
package image

import (
	"encoding/binary"
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Writer gathers an image into parts of bounded size.
type Writer struct {
	// Part is the buffer, whose capacity must be at least 16. Emit takes each part.
	Part []byte
	Emit func(part []byte)
}

// Number writes an unsigned LEB128.
func (w *Writer) Number(n uint64) {
	if cap(w.Part)-len(w.Part) < binary.MaxVarintLen64 {
		w.Flush()
	}
	w.Part = binary.AppendUvarint(w.Part, n)
}

// Bytes writes bytes as they are.
func (w *Writer) Bytes(bytes []byte) {
	for len(bytes) > 0 {
		if len(w.Part) == cap(w.Part) {
			w.Flush()
		}
		n := min(len(bytes), cap(w.Part)-len(w.Part))
		w.Part, bytes = append(w.Part, bytes[:n]...), bytes[n:]
	}
}

// Flush emits what has been written.
func (w *Writer) Flush() {
	w.Emit(w.Part)
	w.Part = w.Part[:0]
}

// Reader reads an image, which may be anything. Once it has failed, it gives only zeros.
type Reader struct {
	Rest   []byte
	Failed bool
}

// Require fails the Reader unless something holds.
func (r *Reader) Require(holds bool) {
	if !holds {
		r.Rest, r.Failed = nil, true
	}
}

// Number reads what Writer.Number wrote.
func (r *Reader) Number() uint64 {
	n, size := binary.Uvarint(r.Rest)
	r.Rest = r.Rest[max(size, 0):]
	r.Require(size > 0)
	return n
}

// Below reads a number that must be below a limit.
func (r *Reader) Below(limit int) int {
	n := r.Number()
	r.Require(n < uint64(min(limit, math.MaxInt32)))
	if r.Failed {
		return 0
	}
	return int(n)
}

// Count reads how many of something follow, each of which takes at least a byte.
func (r *Reader) Count() int { return r.Below(len(r.Rest)) }

// Text views a length and that many bytes.
func (r *Reader) Text() string {
	n := r.Count()
	r.Require(n <= len(r.Rest))
	if r.Failed {
		return ""
	}
	text := ctx.String(ctx.AddressOf(r.Rest), n)
	r.Rest = r.Rest[n:]
	return text
}
