// Package kernel is the graph algorithms themselves, over vertices numbered from zero. It
// knows nothing of values, options or the store.
//
// Results are the same on every host. So chance comes from a seeded generator, ties go to the
// lower number, and a product is converted before it is added, which stops Go from fusing the two.
package kernel

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// Work is the memory and the checkpoints of one algorithm.
type Work struct {
	// Mem is a Bump.
	Mem   *ctx.Context
	Spend func(units int)
	owed  int
}

// A step is about what following one arc costs.
const stepsPerUnit, stepsPerCheckpoint = 8, 4096

// Tick accounts for some steps. It is small enough to inline.
func (w *Work) Tick(steps int) {
	w.owed += steps
	if w.owed >= stepsPerCheckpoint {
		w.checkpoint()
	}
}

//go:noinline
func (w *Work) checkpoint() {
	units := w.owed / stepsPerUnit
	w.owed = 0
	w.Spend(units)
}

// zeros clears a piece at a time, so that a large array does not hold up a checkpoint.
func zeros[T int32 | float64 | uint64](w *Work, n int) []T {
	items := ctx.Make[T](w.Mem, n)
	for from := 0; from < n; from += stepsPerCheckpoint {
		piece := items[from:min(n, from+stepsPerCheckpoint)]
		clear(piece)
		w.Tick(len(piece))
	}
	return items
}

// Ints makes n zeros.
//
//go:noinline
func (w *Work) Ints(n int) []int32 { return zeros[int32](w, n) }

// Floats makes n zeros.
//
//go:noinline
func (w *Work) Floats(n int) []float64 { return zeros[float64](w, n) }

// Words makes n zeros.
//
//go:noinline
func (w *Work) Words(n int) []uint64 { return zeros[uint64](w, n) }

// Flags makes n that are false.
//
//go:noinline
func (w *Work) Flags(n int) []bool { return ctx.MakeZero[bool](w.Mem, n) }

// Identity makes the numbers below n.
//
//go:noinline
func (w *Work) Identity(n int) []int32 {
	numbers := w.Ints(n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// Order returns the positions of some keys from the least to the greatest, and of equal ones in turn.
// It is a radix sort, which unlike a library's can reach checkpoints.
func (w *Work) Order(keys []uint64) []int32 {
	order := w.Identity(len(keys))
	var differing uint64
	isSorted := true
	for i := 1; i < len(keys); i++ {
		differing |= keys[i] ^ keys[0]
		isSorted = isSorted && keys[i-1] <= keys[i]
	}
	if isSorted {
		return order
	}
	mark := w.Mem.Mark()
	spare := w.Ints(len(keys))
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var starts [257]int32
		for _, key := range keys {
			starts[int(byte(key>>shift))+1]++
		}
		runningSum(starts[:])
		for _, at := range order {
			digit := byte(keys[at] >> shift)
			spare[starts[digit]] = at
			starts[digit]++
		}
		copy(order, spare)
		w.Tick(2 * len(keys))
	}
	w.Mem.Rewind(mark)
	return order
}

// IntKey is the key by which Order sorts an integer.
func IntKey(i int64) uint64 { return uint64(i) ^ 1<<63 }

// FloatKey is the key by which Order sorts a float.
func FloatKey(f float64) uint64 {
	word := math.Float64bits(f)
	return word ^ (uint64(int64(word)>>63) | 1<<63)
}

func runningSum(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// Random is the state of a SplitMix64 generator. Any value is a seed.
type Random uint64

func (r *Random) next() uint64 {
	*r += 0x9E3779B97F4A7C15
	return hashtable.Mix(uint64(*r))
}

func (r *Random) below(n int) int {
	high, _ := bits.Mul64(r.next(), uint64(n))
	return int(high)
}

// exponential draws from the exponential distribution with a mean of one.
func (r *Random) exponential() float64 {
	return -math.Log((float64(r.next()>>12) + 0.5) / (1 << 52))
}
