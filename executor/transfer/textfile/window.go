// Package textfile reads a file as UTF-8, through a window that the readers of CSV and JSON scan in place.
package textfile

import (
	"bytes"
	"errors"
	"io"

	"github.com/ebbgraph/ebb/ctx"
)

const (
	// ChunkSize is how much of a file is read at a time.
	ChunkSize = 64 << 10
	// MaxRecordSize bounds what an unclosed quote can make a reader hold.
	MaxRecordSize = 16 << 20

	padding = 8 // the zeros after the text
	// The buffer grows in steps, so that ordinary records never make it move.
	growthStep = 4 << 10
)

// Window is part of a file's text. Bytes that are no text in the file's encoding
// come as invalid UTF-8, for the reader to report with their place.
type Window struct {
	// Buffer holds the text that no record has taken yet, from Start to End, and then eight zeros.
	Buffer     ctx.Ptr
	Start, End int
	// AtEnd is whether the buffer ends where the file does.
	AtEnd bool
	// Err is why nothing more can be read, to be told once the text before it is used up.
	Err error

	mem      *ctx.Context
	file     io.ReaderAt
	offset   int64
	capacity int
}

// Open reads the first chunk into mem, an AllocSet, and passes over a byte-order mark.
func Open(mem *ctx.Context, file io.ReaderAt) Window {
	const mark = "\uFEFF"
	w := Window{mem: mem, file: file}
	w.Fill()
	if bytes.HasPrefix(w.Pending(), []byte(mark)) {
		w.Start = len(mark)
	}
	return w
}

// Offset is how many of the file's bytes have been read.
func (w *Window) Offset() int64 { return w.offset }

// ByteAt returns a byte of the buffer.
func (w *Window) ByteAt(at int) byte { return *ctx.At[byte](w.Buffer + ctx.Ptr(at)) }

// From views the text from an offset in the buffer.
func (w *Window) From(at int) []byte { return ctx.Slice[byte](w.Buffer+ctx.Ptr(at), w.End-at) }

// Pending views the text from Start.
func (w *Window) Pending() []byte { return w.From(w.Start) }

// Fill moves the pending text to the front, and adds to it. It doubles a long
// record, so that scanning that again after each fill takes linear time in all.
func (w *Window) Fill() {
	pending := w.Pending()
	w.Start, w.End = 0, copy(w.From(0), pending)
	enough := min(2*w.End, MaxRecordSize)
	for more := true; more; more = w.End < enough && !w.AtEnd && w.Err == nil {
		w.reserve(ChunkSize)
		n := w.read(ctx.Slice[byte](w.Buffer+ctx.Ptr(w.End), ChunkSize))
		w.offset += int64(n)
		w.End += n
	}
	clear(ctx.Slice[byte](w.Buffer+ctx.Ptr(w.End), padding))
}

// SkipLine moves Start past the next line break, or to the end of the file.
func (w *Window) SkipLine() {
	for {
		pending := w.Pending()
		at, isLast := bytes.IndexAny(pending, "\r\n"), w.AtEnd || w.Err != nil
		switch {
		case at < 0:
			w.Start = w.End
			if isLast {
				return
			}
		case at+1 == len(pending) && !isLast:
			w.Start += at // it may be half of a CRLF
		case pending[at] == '\r' && w.ByteAt(w.Start+at+1) == '\n':
			w.Start += at + 2
			return
		default:
			w.Start += at + 1
			return
		}
		w.Fill()
	}
}

func (w *Window) reserve(n int) {
	if need := w.End + n + padding; need > w.capacity {
		capacity := need + max(growthStep, need/8)
		w.Buffer = w.mem.Realloc(w.Buffer, capacity)
		w.capacity = capacity
	}
}

// read fills room from the offset, as far as the file allows.
func (w *Window) read(room []byte) (total int) {
	for total < len(room) && !w.AtEnd && w.Err == nil {
		n, err := w.file.ReadAt(room[total:], w.offset+int64(total))
		total += n
		switch {
		case errors.Is(err, io.EOF):
			w.AtEnd = true
		case err != nil:
			w.Err = err
		case n == 0:
			w.Err = io.ErrNoProgress
		}
	}
	return total
}
