// Package kernel is the graph algorithms themselves, over vertices numbered from zero. It
// knows nothing of values, options or the store.
//
// Results are the same on every host. So chance comes from a seeded generator, ties go to the
// lower number, and a product is converted before it is added, which stops Go from fusing the two.
package kernel

import "github.com/ebbgraph/ebb/ctx"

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
