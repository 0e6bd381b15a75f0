//go:build wasm && goexperiment.simd

package kernel

import (
	"math"
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// setBits lists the places of those of each four bits.
var setBits = [16][4]int32{{}, {0}, {1}, {0, 1}, {2}, {0, 2}, {1, 2}, {0, 1, 2}, {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}}

func pair(first, second int64) archsimd.Int64x2 {
	return archsimd.BroadcastInt64x2(first).SetElem(1, second)
}

// Select lists the positions of the values that are in a range, and returns how many. kept has room for all.
func Select(kept []int32, values []int64, r Range) (n int) {
	const atOnce = 8
	// The bias makes a signed comparison do for an unsigned one.
	bias, span := archsimd.BroadcastInt64x2(math.MinInt64-r.Low), archsimd.BroadcastInt64x2(math.MinInt64+r.High-r.Low)
	bits0, bits1, bits2, bits3 := pair(1, 2), pair(4, 8), pair(16, 32), pair(64, 128)
	inversion := int64(1<<atOnce - 1)
	if r.IsInverted {
		inversion = 0
	}
	positions, four := archsimd.BroadcastInt32x4(0), archsimd.BroadcastInt32x4(4)
	out, at := unsafe.Pointer(unsafe.SliceData(kept[:len(values)])), 0
	for ; at+atOnce <= len(values); at += atOnce {
		some := (*[atOnce / 2][2]int64)(unsafe.Pointer(&values[at]))
		outside := archsimd.LoadInt64x2Array(&some[0]).Add(bias).Greater(span).ToInt64x2().And(bits0).
			Or(archsimd.LoadInt64x2Array(&some[1]).Add(bias).Greater(span).ToInt64x2().And(bits1)).
			Or(archsimd.LoadInt64x2Array(&some[2]).Add(bias).Greater(span).ToInt64x2().And(bits2)).
			Or(archsimd.LoadInt64x2Array(&some[3]).Add(bias).Greater(span).ToInt64x2().And(bits3))
		passing := uint64(outside.GetElem(0) | outside.GetElem(1) ^ inversion)
		// Four positions are always stored, and those that did not pass are written over.
		archsimd.LoadInt32x4Array(&setBits[passing&15]).Add(positions).StoreArray((*[4]int32)(unsafe.Add(out, 4*n)))
		n, positions = n+bits.OnesCount64(passing&15), positions.Add(four)
		archsimd.LoadInt32x4Array(&setBits[passing>>4&15]).Add(positions).StoreArray((*[4]int32)(unsafe.Add(out, 4*n)))
		n, positions = n+bits.OnesCount64(passing>>4), positions.Add(four)
	}
	return n + scalarSelect(kept[n:], values[at:], r, at)
}

// Sum adds up at most 4,096 words. It reports false unless all have a tag, and are too small for that to overflow.
func Sum(terms []Tagged, tag int64) (sum int64, ok bool) {
	const atOnce = 4
	// With the bias, a term that will do has no high bits, and its tag is zero.
	bias, sums, seen := pair(LargestTerm, -tag), pair(0, 0), pair(0, 0)
	at := 0
	for ; at+atOnce <= len(terms); at += atOnce {
		some := (*[atOnce][2]int64)(unsafe.Pointer(&terms[at]))
		a, b := archsimd.LoadInt64x2Array(&some[0]).Add(bias), archsimd.LoadInt64x2Array(&some[1]).Add(bias)
		c, d := archsimd.LoadInt64x2Array(&some[2]).Add(bias), archsimd.LoadInt64x2Array(&some[3]).Add(bias)
		sums, seen = sums.Add(a.Add(b).Add(c.Add(d))), seen.Or(a.Or(b).Or(c.Or(d)))
	}
	if uint64(seen.GetElem(0)) >= 2*LargestTerm || seen.GetElem(1) != 0 {
		return 0, false
	}
	sum = sums.GetElem(0) - int64(at)*LargestTerm
	rest, ok := scalarSum(terms[at:], tag)
	if !ok {
		return 0, false
	}
	return sum + rest, true
}
