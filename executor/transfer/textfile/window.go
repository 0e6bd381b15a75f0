// Package textfile reads a file as UTF-8, however it was saved, through a window
// that the readers of CSV and JSON scan in place.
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
	encoding Encoding
	units    []byte // a chunk that is to be converted
}

// Open reads the first chunk into mem, an AllocSet. A byte-order mark overrides encoding.
func Open(mem *ctx.Context, file io.ReaderAt, encoding Encoding) Window {
	w := Window{mem: mem, file: file}
	var head [4]byte
	w.encoding, w.offset, w.Err = recognize(w.peek(head[:], 0), encoding)
	w.Fill()
	return w
}

// Encoding is Unknown for as long as all the text has been ASCII.
func (w *Window) Encoding() Encoding { return w.encoding }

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
		if w.encoding <= UTF8 {
			w.readUTF8()
		}
		if w.encoding > UTF8 {
			w.readConverting()
		}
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

// readUTF8 adds a chunk, unless that shows the file to be in another encoding.
func (w *Window) readUTF8() {
	w.reserve(ChunkSize)
	chunk := w.read(ctx.Slice[byte](w.Buffer+ctx.Ptr(w.End), ChunkSize))
	if w.encoding == Unknown {
		if plain := asciiBytes(chunk); plain < len(chunk) {
			room := ctx.Make[byte](w.mem, sampleSize)
			w.encoding = judge(w.peek(room, w.offset+int64(plain)))
			w.mem.Free(ctx.AddressOf(room))
		}
	}
	if w.encoding > UTF8 {
		w.AtEnd, w.Err = false, nil
		return
	}
	w.offset += int64(len(chunk))
	w.End += len(chunk)
}

func (w *Window) readConverting() {
	if w.units == nil {
		w.units = ctx.Make[byte](w.mem, ChunkSize)
	}
	units := w.read(w.units)
	w.reserve(3 * len(units))
	text, taken := w.encoding.appendUTF8(ctx.Slice[byte](w.Buffer, w.capacity)[:w.End], units, w.AtEnd)
	w.End = len(text)
	w.offset += int64(taken)
}

func (w *Window) reserve(n int) {
	if need := w.End + n + padding; need > w.capacity {
		capacity := need + max(growthStep, need/8)
		w.Buffer = w.mem.Realloc(w.Buffer, capacity)
		w.capacity = capacity
	}
}

// read fills room from the offset, as far as the file allows.
func (w *Window) read(room []byte) []byte {
	total := 0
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
	return room[:total]
}

// peek reads from any offset, and leaves errors for the reading proper to meet.
func (w *Window) peek(room []byte, offset int64) []byte {
	ahead := Window{file: w.file, offset: offset}
	return ahead.read(room)
}
