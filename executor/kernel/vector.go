package kernel

// The scalar twins add in the order that the vector kernels do, so both engines give the same bits.
// The conversions to float32 stop a compiler from fusing a product with its sum.

// floatsPerStep is how many floats a vector kernel takes at once: two vectors of four.
const floatsPerStep = 8

type partialSums [floatsPerStep]float32

func (s *partialSums) total() float32 {
	return ((s[0] + s[4]) + (s[1] + s[5])) + ((s[2] + s[6]) + (s[3] + s[7]))
}

// ScalarSquaredDistance is the twin of SquaredDistance.
func ScalarSquaredDistance(a, b []float32) float32 {
	var sums partialSums
	whole := len(a) &^ (floatsPerStep - 1)
	for i, x := range a[:whole] {
		d := x - b[i]
		sums[i&(floatsPerStep-1)] += float32(d * d)
	}
	return addSquaredDistance(sums.total(), a[whole:], b[whole:])
}

func addSquaredDistance(sum float32, a, b []float32) float32 {
	for i, x := range a {
		d := x - b[i]
		sum += float32(d * d)
	}
	return sum
}

// ScalarProducts is the twin of Products.
func ScalarProducts(a, b []float32) (ab, aa, bb float32) {
	var abs, aas, bbs partialSums
	whole := len(a) &^ (floatsPerStep - 1)
	for i, x := range a[:whole] {
		y, lane := b[i], i&(floatsPerStep-1)
		abs[lane] += float32(x * y)
		aas[lane] += float32(x * x)
		bbs[lane] += float32(y * y)
	}
	return addProducts(abs.total(), aas.total(), bbs.total(), a[whole:], b[whole:])
}

func addProducts(ab, aa, bb float32, a, b []float32) (_, _, _ float32) {
	for i, x := range a {
		ab += float32(x * b[i])
		aa += float32(x * x)
		bb += float32(b[i] * b[i])
	}
	return ab, aa, bb
}
