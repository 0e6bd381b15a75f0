//go:build !(wasm && goexperiment.simd)

package kernel

// SquaredDistance sums the squares of the differences of two vectors of one length.
func SquaredDistance(a, b []float32) float32 { return ScalarSquaredDistance(a, b) }

// Products gives the dot products of two vectors of one length, with each other and with themselves.
func Products(a, b []float32) (ab, aa, bb float32) { return ScalarProducts(a, b) }

// SquaredDistances is SquaredDistance from one vector to each of four, whose waits for memory then overlap.
func SquaredDistances(a []float32, others *[4][]float32) (out [4]float32) {
	for i, b := range others {
		out[i] = ScalarSquaredDistance(a, b)
	}
	return out
}
