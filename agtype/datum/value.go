// Package datum is agtype as the engine holds it: sixteen-byte values, free of
// Go pointers, whose payloads live in memory contexts. A value is immutable, unless it
// has Room, and good for as long as the memory that it points into.
package datum

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Value is one agtype value. The zero Value is null.
type Value struct {
	word uint64 // the scalar itself, an entity's id, or the payload's address
	meta uint64 // the Kind in the low byte; a length or an entity's Ref in the high half
}

// ValueSize is the size of a Value in bytes.
const ValueSize = 16

// Ref is where the store keeps an entity. It is stable until the transaction ends.
type Ref uint32

// Null is the null value.
var Null Value

// Kind says what v holds.
func (v Value) Kind() Kind { return Kind(v.meta) }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.Kind() == KindNull }

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Value{1, uint64(KindBool)}
	}
	return Value{0, uint64(KindBool)}
}

// Bool returns a boolean's truth.
func (v Value) Bool() bool { return v.word != 0 }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Kind() == KindBool && v.word != 0 }

// Int makes an integer.
func Int(i int64) Value { return Value{uint64(i), uint64(KindInt)} }

// IntOrNull makes an integer of a count, and null of zero. It does not branch.
func IntOrNull(count int64) Value { return Value{uint64(count), uint64(KindInt) & uint64(-count>>63)} }

// Int returns an integer's value.
func (v Value) Int() int64 { return int64(v.word) }

// Float makes a float.
func Float(f float64) Value { return Value{math.Float64bits(f), uint64(KindFloat)} }

// Float returns a float's value.
func (v Value) Float() float64 { return math.Float64frombits(v.word) }

// Number makes an integer, or a float from its bits.
func Number(kind Kind, word int64) Value { return Value{uint64(word), uint64(kind)} }

// WordsOf returns the address of the first of some numbers, which must lie in a context. The others follow, ValueSize apart.
func WordsOf(numbers []Value) ctx.Ptr { return ctx.AddressOf(numbers) }

// Entity makes a vertex or an edge. Its labels and properties stay in the store.
func Entity(kind Kind, id int64, ref Ref) Value {
	return Value{uint64(id), uint64(kind) | uint64(ref)<<32}
}

// IsEntity reports whether v is a vertex or an edge.
func (v Value) IsEntity() bool { return v.Kind() == KindVertex || v.Kind() == KindEdge }

// ID returns an entity's graphid.
func (v Value) ID() int64 { return int64(v.word) }

// Ref returns where an entity is stored.
func (v Value) Ref() Ref { return Ref(v.meta >> 32) }

// AreConsecutive reports whether some entities are of one kind and have refs that rise by one, as a scan gives them.
func AreConsecutive(entities []Value) bool {
	const step, atOnce = 1 << 32, 4
	at, expected, wrong := 0, entities[0].meta, uint64(0)
	if last := len(entities) - 1; entities[last].meta != expected+uint64(last)*step {
		return false
	}
	for ; at+atOnce <= len(entities); at, expected = at+atOnce, expected+atOnce*step {
		some := (*[atOnce]Value)(entities[at : at+atOnce])
		wrong |= (some[0].meta - expected) | (some[1].meta - expected - step) | (some[2].meta - expected - 2*step) | (some[3].meta - expected - 3*step)
	}
	for ; at < len(entities); at, expected = at+1, expected+step {
		wrong |= entities[at].meta - expected
	}
	return wrong == 0
}

// Len returns the bytes of a string, the items of a list or path, or the entries of a map.
func (v Value) Len() int { return int(v.meta >> 32) }

// String copies s into mem.
func String(mem *ctx.Context, s string) Value {
	v, bytes := NewBytes(mem, KindString, len(s))
	copy(bytes, s)
	return v
}

// NewBytes makes a value whose payload is n bytes, which the caller fills in.
func NewBytes(mem *ctx.Context, kind Kind, n int) (Value, []byte) {
	checkSize(n)
	payload := mem.Alloc(n)
	return pointing(kind, payload, n), ctx.Slice[byte](payload, n)
}

func copyBytes(mem *ctx.Context, kind Kind, payload []byte) Value {
	v, bytes := NewBytes(mem, kind, len(payload))
	copy(bytes, payload)
	return v
}

// Str views a string's bytes. Clone the result before it outlives v.
func (v Value) Str() string { return ctx.String(v.payload(), v.Len()) }

// Bytes views the payload of a value made by NewBytes.
func (v Value) Bytes() []byte { return ctx.Slice[byte](v.payload(), v.Len()) }

// Substring shares the bytes of a string from one offset up to another.
func (v Value) Substring(from, to int) Value {
	return pointing(KindString, v.payload()+ctx.Ptr(from), to-from)
}

func pointing(kind Kind, payload ctx.Ptr, n int) Value {
	return Value{uint64(payload), uint64(kind) | uint64(n)<<32}
}

func (v Value) payload() ctx.Ptr { return ctx.Ptr(v.word) }
