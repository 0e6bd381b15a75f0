package datum

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// A packed list holds 32-bit floats in place of Values. It is a list of floats to everything that reads it.
const packedBit = isDraft << 1

// MaxPacked is the most items in a packed list.
const MaxPacked = 4096

// NewPacked makes a packed list of up to MaxPacked floats, which the caller fills in.
func NewPacked(mem *ctx.Context, n int) (Value, []float32) {
	size := headerSize + padded(4*n)
	v := pointing(KindList, mem.Alloc(size), n)
	v.meta |= packedBit
	*v.header() = header{size: uint32(size), depth: 1}
	return v, v.Floats()
}

// IsPacked reports whether v is a packed list.
func (v Value) IsPacked() bool { return uint16(v.meta) == packedBit|uint16(KindList) }

// Floats views the items of a packed list.
func (v Value) Floats() []float32 { return ctx.Slice[float32](v.payload()+headerSize, v.Len()) }

// Item returns one of the items of a list or a path.
func (v Value) Item(i int) Value {
	if v.IsPacked() {
		return Float(float64(v.Floats()[i]))
	}
	return ctx.Slice[Value](v.payload()+headerSize, v.Len())[i]
}

// All gives the items of a list or a path, with their positions.
func (v Value) All() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := range v.Len() {
			if !yield(i, v.Item(i)) {
				return
			}
		}
	}
}

// CopyItems fills out with the items of a list, from a position on.
func (v Value) CopyItems(out []Value, from int) {
	if !v.IsPacked() {
		copy(out, v.children()[from:])
		return
	}
	for i := range out {
		out[i] = v.Item(from + i)
	}
}

// ItemsIn is Items, but copies those of a packed list to mem.
func (v Value) ItemsIn(mem *ctx.Context) []Value {
	if !v.IsPacked() {
		return v.children()
	}
	items := NewItems(mem, v.Len())
	v.CopyItems(items, 0)
	return items
}

func unpacked(v Value) []Value {
	items := make([]Value, v.Len())
	v.CopyItems(items, 0)
	return items
}

// comparePacked compares two lists, of which at least one is packed, up to the first items that are not level.
func comparePacked[T ~int](a, b Value, compare func(a, b Value) T) T {
	for i := range min(a.Len(), b.Len()) {
		if order := compare(a.Item(i), b.Item(i)); order != 0 {
			return order
		}
	}
	return T(cmp.Compare(a.Len(), b.Len()))
}

func equalPacked(a, b Value) Truth {
	if a.Len() != b.Len() {
		return False
	}
	all := True
	for i := 0; i < a.Len() && all != False; i++ {
		if same := Equal(a.Item(i), b.Item(i)); same != True {
			all = same
		}
	}
	return all
}

func (b *Buffer) packFloats(v Value) {
	start := b.used
	b.used += len(append(b.spare(3), markExt8, 0, ExtensionFloats))
	b.Append(ctx.String(v.payload()+headerSize, 4*v.Len()))
	b.closeExtension(start)
}

// floats reads the payload of ExtensionFloats. A list that is too long to stay packed becomes a plain one.
func (r *binaryReader) floats(payload []byte) Value {
	if len(payload)%4 != 0 {
		panic(malformed("a list of 32-bit floats has %d bytes", len(payload)))
	}
	n := len(payload) / 4
	if n <= MaxPacked {
		v, floats := NewPacked(r.mem, n)
		copy(ctx.Slice[byte](ctx.AddressOf(floats), len(payload)), payload)
		return v
	}
	items := NewItems(r.mem, n)
	for i := range items {
		items[i] = Float(float64(math.Float32frombits(binary.LittleEndian.Uint32(payload[4*i:]))))
	}
	return List(items)
}
