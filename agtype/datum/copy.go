package datum

import "github.com/ebbgraph/ebb/ctx"

// PayloadSize is the bytes that a deep copy of v needs, a multiple of eight.
func (v Value) PayloadSize() int {
	switch kind := v.Kind(); {
	case !kind.HasPayload():
		return 0
	case kind.isContainer():
		return int(v.header().size)
	default:
		return padded(v.Len())
	}
}

// Copy makes a deep copy of v in one chunk of mem. It is how a value outlives a reset.
func Copy(mem *ctx.Context, v Value) Value {
	if !v.Kind().HasPayload() {
		return v
	}
	return CopyTo(mem.Alloc(v.PayloadSize()), v)
}

// Free gives back the chunk of a value that Copy made in mem.
func Free(mem *ctx.Context, v Value) {
	if v.Kind().HasPayload() {
		mem.Free(v.payload())
	}
}

// CopyTo makes a deep copy of v in the PayloadSize bytes at room.
func CopyTo(room ctx.Ptr, v Value) Value {
	copied := Value{uint64(room), v.meta}
	switch kind := v.Kind(); {
	case !kind.HasPayload():
		return v
	case v.IsPacked():
		*copied.header() = *v.header()
		copy(copied.Floats(), v.Floats())
	case kind.isContainer():
		*copied.header() = *v.header()
		children := copied.children()
		copy(children, v.children())
		CopyPayloads(room+headerSize+ctx.Ptr(len(children)*ValueSize), children)
	default:
		copyPayload(room, v.payload(), v.Len())
	}
	return copied
}

// copyPayload spares short ones the host's copy, which in WebAssembly costs more to call than they take to move.
func copyPayload(to, from ctx.Ptr, n int) {
	if n < 8 || n > 128 {
		copy(ctx.Slice[byte](to, n), ctx.Slice[byte](from, n))
		return
	}
	last := ctx.Ptr(n - 8) // which may overlap the word before it
	for at := ctx.Ptr(0); at < last; at += 8 {
		*ctx.At[uint64](to + at) = *ctx.At[uint64](from + at)
	}
	*ctx.At[uint64](to + last) = *ctx.At[uint64](from + last)
}

// CopyPayloads packs the payloads of values at room, and points values at the copies.
func CopyPayloads(room ctx.Ptr, values []Value) {
	for i, v := range values {
		if v.Kind().HasPayload() {
			values[i] = CopyTo(room, v)
			room += ctx.Ptr(v.PayloadSize())
		}
	}
}

// Box gives the eight-byte form in which a column holds v beside its kind: the
// scalar itself, or the address of a chunk of mem with a deep copy.
func Box(mem *ctx.Context, v Value) uint64 {
	if !v.Kind().HasPayload() {
		return v.word
	}
	return boxPayload(mem, v)
}

func boxPayload(mem *ctx.Context, v Value) uint64 {
	chunk := mem.Alloc(8 + v.PayloadSize())
	*ctx.At[uint64](chunk) = v.meta
	CopyTo(chunk+8, v)
	return uint64(chunk)
}

// Unbox views the value that Box stored.
func Unbox(kind Kind, word uint64) Value {
	if !kind.HasPayload() {
		return Value{word, uint64(kind)}
	}
	return Value{word + 8, *ctx.At[uint64](ctx.Ptr(word)) &^ isDraft}
}
