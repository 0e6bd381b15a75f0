//go:build wasm && goexperiment.simd

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// loadFloats does not check its bounds, as load does not.
func loadFloats(floats []float32, at int) archsimd.Float32x4 {
	return archsimd.LoadFloat32x4Array((*[4]float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(floats)), 4*at)))
}

func sumLanes(v archsimd.Float32x4) float32 {
	return (v.GetElem(0) + v.GetElem(1)) + (v.GetElem(2) + v.GetElem(3))
}

// SquaredDistance sums the squares of the differences of two vectors of one length.
func SquaredDistance(a, b []float32) float32 {
	b = b[:len(a)]
	low, high := archsimd.BroadcastFloat32x4(0), archsimd.BroadcastFloat32x4(0)
	whole := len(a) &^ (floatsPerStep - 1)
	for at := 0; at < whole; at += floatsPerStep {
		d, e := loadFloats(a, at).Sub(loadFloats(b, at)), loadFloats(a, at+4).Sub(loadFloats(b, at+4))
		low, high = low.Add(d.Mul(d)), high.Add(e.Mul(e))
	}
	return addSquaredDistance(sumLanes(low.Add(high)), a[whole:], b[whole:])
}

// Products gives the dot products of two vectors of one length, with each other and with themselves.
func Products(a, b []float32) (ab, aa, bb float32) {
	b = b[:len(a)]
	zero := archsimd.BroadcastFloat32x4(0)
	abLow, aaLow, bbLow, abHigh, aaHigh, bbHigh := zero, zero, zero, zero, zero, zero
	whole := len(a) &^ (floatsPerStep - 1)
	for at := 0; at < whole; at += floatsPerStep {
		x, y := loadFloats(a, at), loadFloats(b, at)
		abLow, aaLow, bbLow = abLow.Add(x.Mul(y)), aaLow.Add(x.Mul(x)), bbLow.Add(y.Mul(y))
		x, y = loadFloats(a, at+4), loadFloats(b, at+4)
		abHigh, aaHigh, bbHigh = abHigh.Add(x.Mul(y)), aaHigh.Add(x.Mul(x)), bbHigh.Add(y.Mul(y))
	}
	return addProducts(sumLanes(abLow.Add(abHigh)), sumLanes(aaLow.Add(aaHigh)), sumLanes(bbLow.Add(bbHigh)), a[whole:], b[whole:])
}

// SquaredDistances is SquaredDistance from one vector to each of four, whose waits for memory then overlap.
func SquaredDistances(a []float32, others *[4][]float32) (out [4]float32) {
	b, c, d, e := others[0][:len(a)], others[1][:len(a)], others[2][:len(a)], others[3][:len(a)]
	zero := archsimd.BroadcastFloat32x4(0)
	bLow, cLow, dLow, eLow, bHigh, cHigh, dHigh, eHigh := zero, zero, zero, zero, zero, zero, zero, zero
	whole := len(a) &^ (floatsPerStep - 1)
	for at := 0; at < whole; at += floatsPerStep {
		x := loadFloats(a, at)
		p, q, r, s := x.Sub(loadFloats(b, at)), x.Sub(loadFloats(c, at)), x.Sub(loadFloats(d, at)), x.Sub(loadFloats(e, at))
		bLow, cLow, dLow, eLow = bLow.Add(p.Mul(p)), cLow.Add(q.Mul(q)), dLow.Add(r.Mul(r)), eLow.Add(s.Mul(s))
		x = loadFloats(a, at+4)
		p, q, r, s = x.Sub(loadFloats(b, at+4)), x.Sub(loadFloats(c, at+4)), x.Sub(loadFloats(d, at+4)), x.Sub(loadFloats(e, at+4))
		bHigh, cHigh, dHigh, eHigh = bHigh.Add(p.Mul(p)), cHigh.Add(q.Mul(q)), dHigh.Add(r.Mul(r)), eHigh.Add(s.Mul(s))
	}
	out = [4]float32{sumLanes(bLow.Add(bHigh)), sumLanes(cLow.Add(cHigh)), sumLanes(dLow.Add(dHigh)), sumLanes(eLow.Add(eHigh))}
	for i := 0; whole < len(a) && i < len(out); i++ {
		out[i] = addSquaredDistance(out[i], a[whole:], others[i][whole:])
	}
	return out
}
