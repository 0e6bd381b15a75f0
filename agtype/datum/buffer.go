package datum

import (
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

const (
	minBufferSize = 64
	// maxBufferSize leaves the largest value room for its framing, and for rows before it.
	maxBufferSize = MaxSize + 4<<20
)

// Buffer is a growable run of bytes in a context. It is ready once Mem is set.
type Buffer struct {
	Mem *ctx.Context

	room []byte // the whole chunk
	used int
}

// Len returns the bytes written.
func (b *Buffer) Len() int { return b.used }

// Bytes views what was written, until the next write.
func (b *Buffer) Bytes() []byte { return b.room[:b.used] }

// Value views what was written as a string, until the next write.
func (b *Buffer) Value() Value {
	checkSize(b.used)
	if b.room == nil {
		return String(b.Mem, "")
	}
	return pointing(KindString, ctx.AddressOf(b.room), b.used)
}

// Truncate keeps the first n bytes, and the room of the rest.
func (b *Buffer) Truncate(n int) { b.used = len(b.room[:n:b.used]) }

// Free empties b and gives back its memory; in a Bump, that waits for the reset.
func (b *Buffer) Free() {
	if b.room != nil && b.Mem.Kind() != ctx.Bump {
		b.Mem.Free(ctx.AddressOf(b.room))
	}
	b.room, b.used = nil, 0
}

// Append writes the bytes of s as they are.
func (b *Buffer) Append(s string) {
	b.reserve(len(s))
	b.used += copy(b.room[b.used:], s)
}

// AppendRune writes a character in UTF-8.
func (b *Buffer) AppendRune(r rune) { b.used += len(utf8.AppendRune(b.spare(utf8.UTFMax), r)) }

func (b *Buffer) appendByte(c byte) {
	b.reserve(1)
	b.room[b.used] = c
	b.used++
}

// spare gives an empty slice, at the end of b, to which n bytes can be appended in place.
func (b *Buffer) spare(n int) []byte {
	b.reserve(n)
	return b.room[b.used:b.used]
}

func (b *Buffer) reserve(n int) {
	if b.used+n > len(b.room) {
		b.grow(n)
	}
}

func (b *Buffer) grow(n int) {
	if b.used+n > maxBufferSize {
		panic(tooLarge())
	}
	size := min(max(b.used+n, 2*len(b.room), minBufferSize), maxBufferSize)
	if b.room != nil && b.Mem.Kind() != ctx.Bump {
		b.room = ctx.Slice[byte](b.Mem.Realloc(ctx.AddressOf(b.room), size), size)
		return
	}
	room := ctx.Make[byte](b.Mem, size)
	copy(room, b.Bytes())
	b.room = room
}
