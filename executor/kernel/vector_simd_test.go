//go:build wasm && goexperiment.simd

package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelsAgreeWithTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := range 400 {
		a, b := make([]float32, length), make([]float32, length)
		for i := range a {
			a[i], b[i] = float32(random.NormFloat64()), float32(random.NormFloat64())
		}
		if got, want := SquaredDistance(a, b), ScalarSquaredDistance(a, b); got != want {
			t.Fatalf("SquaredDistance of %d = %v, not %v", length, got, want)
		}
		others := [4][]float32{b, a, make([]float32, length), slices.Sorted(slices.Values(b))}
		for i, got := range SquaredDistances(a, &others) {
			if want := ScalarSquaredDistance(a, others[i]); got != want {
				t.Fatalf("SquaredDistances of %d has %v, not %v", length, got, want)
			}
		}
		var got, want [3]float32
		got[0], got[1], got[2] = Products(a, b)
		want[0], want[1], want[2] = ScalarProducts(a, b)
		if got != want {
			t.Fatalf("Products of %d = %v, not %v", length, got, want)
		}
	}
}
