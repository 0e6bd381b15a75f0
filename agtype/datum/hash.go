package datum

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// golden is 2^64 over the golden ratio: odd, and with no pattern in its bits.
const golden = 0x9e3779b97f4a7c15

// Hash gives equal results for values that are Same, on every run and platform.
// Any of its bits may choose a bucket.
func Hash(v Value) uint32 {
	h := v.word
	if v.Kind() != KindInt {
		h = digest(v)
	}
	return HashInt(int64(h))
}

// HashInt is Hash for an integer, and small enough to inline.
func HashInt(i int64) uint32 {
	// Each step can be undone, so no two integers that differ only in their low halves collide.
	h := (uint32(i) + uint32(uint64(i)>>32*golden>>32)) * 0x85ebca6b
	h = (h ^ h>>15) * 0xc2b2ae35
	return h ^ h>>16
}

// HasOwnHash reports whether v is an integer from 0 below 2^32. No two of those have one Hash.
func (v Value) HasOwnHash() bool { return v.Kind() == KindInt && v.word>>32 == 0 }

// stir mixes a word's bits without a 128-bit product, which WebAssembly lacks.
func stir(h uint64) uint64 {
	h *= golden
	return h ^ h>>32
}

// digest folds v into a word that need not be well mixed. A number that is whole
// gives its integer.
func digest(v Value) uint64 {
	kind := v.Kind()
	seed := seedOf(kind)
	switch kind {
	case KindNull, KindJSONNull:
		return seed
	case KindBool:
		return seed + uint64(truth(v.Bool()))
	case KindInt, KindVertex, KindEdge:
		return v.word
	case KindFloat:
		switch f := v.Float(); {
		case FitsInt(f) && float64(int64(f)) == f:
			return uint64(int64(f))
		case math.IsNaN(f):
			return seed
		}
		return v.word
	case KindList, KindMap, KindPath:
		h := seed
		for _, child := range v.children() {
			h = stir(stir(h) ^ digest(child))
		}
		for i := 0; v.IsPacked() && i < v.Len(); i++ {
			h = stir(stir(h) ^ digest(v.Item(i)))
		}
		return h
	case KindString, KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration, KindPoint:
		return digestBytes(seed, v)
	case KindNumeric:
		return digestNumeric(seed, v)
	}
	panic(unhandled(kind))
}

func seedOf(kind Kind) uint64 { return (uint64(kind) + 1) * golden }

// DigestString gives the integer that has a string's Hash. It inlines, and so spares two calls.
func DigestString(v Value) int64 {
	return int64(digestBytes(seedOf(KindString), v))
}

func digestBytes(seed uint64, v Value) uint64 {
	n := v.Len()
	h := stir(seed + uint64(n))
	if n < 8 {
		var word uint64
		for _, b := range v.Bytes() {
			word = word<<8 | uint64(b)
		}
		return h ^ word
	}
	// The last word may overlap the one before it.
	last := v.payload() + ctx.Ptr(n-8)
	for at := v.payload(); at < last; at += 8 {
		h = stir(stir(h ^ *ctx.At[uint64](at)))
	}
	return h ^ *ctx.At[uint64](last)
}
