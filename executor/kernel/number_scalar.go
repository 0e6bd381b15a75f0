//go:build !(wasm && goexperiment.simd)

package kernel

// Select lists the positions of the values that are in a range, and returns how many. kept has room for all.
func Select(kept []int32, values []int64, r Range) int { return scalarSelect(kept, values, r, 0) }

// Sum adds up at most 4,096 words. It reports false unless all have a tag, and are too small for that to overflow.
func Sum(terms []Tagged, tag int64) (sum int64, ok bool) { return scalarSum(terms, tag) }
