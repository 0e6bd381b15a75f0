//go:build wasm && goexperiment.simd

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var edgeCases = []int64{math.MinInt64, math.MinInt64 + 1, -LargestTerm - 1, -LargestTerm, -1, 0, 1, 2, LargestTerm - 1, LargestTerm, math.MaxInt64}

func TestSelectAgreesWithItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() int64 { return edgeCases[random.IntN(len(edgeCases))] }
	for trial := range 5000 {
		values, a, b := make([]int64, trial%50), pick(), pick()
		r := Range{min(a, b), max(a, b), random.IntN(2) == 0}
		for i := range values {
			values[i] = pick()
		}
		got, want := make([]int32, len(values)+1), make([]int32, len(values))
		want = want[:scalarSelect(want, values, r, 0)]
		if n := Select(got[:len(values)], values, r); !slices.Equal(got[:n], want) || got[len(values)] != 0 {
			t.Fatalf("Select(%v, %v) = %v, not %v", values, r, got, want)
		}
	}
}

func TestSumAgreesWithItsTwin(t *testing.T) {
	const tag = 2
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 5000 {
		terms := make([]Tagged, []int{trial % 30, 4096}[trial/4990])
		for i := range terms {
			terms[i] = Tagged{LargestTerm - 1 - random.Int64N(LargestTerm<<(trial%2)), tag}
		}
		if len(terms) > 0 && trial%7 < 3 {
			terms[random.IntN(len(terms))][random.IntN(2)] = edgeCases[random.IntN(len(edgeCases))]
		}
		want, wantOK := scalarSum(terms, tag)
		if got, ok := Sum(terms, tag); got != want || ok != wantOK {
			t.Fatalf("Sum(%v) = %d, %t, not %d, %t", terms, got, ok, want, wantOK)
		}
	}
}

func BenchmarkNumbers(b *testing.B) {
	values, terms, kept := make([]int64, 1024), make([]Tagged, 1024), make([]int32, 1024)
	for i := range values {
		values[i], terms[i][0] = rand.Int64N(100), rand.Int64N(100)
	}
	for name, run := range map[string]func(){
		"Select/SIMD": func() { Select(kept, values, Range{High: 49}) }, "Select/scalar": func() { scalarSelect(kept, values, Range{High: 49}, 0) },
		"Sum/SIMD": func() { Sum(terms, 0) }, "Sum/scalar": func() { scalarSum(terms, 0) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
