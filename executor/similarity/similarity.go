// Package similarity scores two vectors as Neo4j does: in 32-bit floats, from 0 up to 1 for the most alike.
package similarity

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/kernel"
)

// Measure is a similarity function.
type Measure uint8

// The measures.
const (
	Cosine Measure = iota
	Euclidean
)

func (m Measure) String() string { return [...]string{"cosine", "euclidean"}[m] }

// Floats views a packed list, and converts any other in mem. It returns nil unless v is a list of one or more numbers.
func Floats(mem *ctx.Context, v datum.Value) []float32 {
	switch {
	case v.Kind() != datum.KindList || v.Len() == 0:
		return nil
	case v.IsPacked():
		return v.Floats()
	}
	floats := ctx.Make[float32](mem, v.Len())
	for i, item := range v.Items() {
		switch {
		case item.Kind() == datum.KindFloat:
			floats[i] = float32(item.Float())
		case item.IsNumber():
			floats[i] = float32(item.AsFloat())
		default:
			return nil
		}
	}
	return floats
}

// Flaw says why what Floats gave cannot be measured, or is empty.
func (m Measure) Flaw(vector []float32) string {
	if vector == nil {
		return "must be a list of one or more numbers, with no null"
	}
	switch squares := sumOfSquares(vector); {
	case math.IsNaN(squares) || math.IsInf(squares, 0):
		return "has a NaN, an infinity, or a number too large for a 32-bit float"
	case squares == 0 && m == Cosine:
		return "is all zeros, and so has no direction for a cosine"
	default:
		return ""
	}
}

// isSafe reports whether a sum of squares in 32 bits has neither overflowed nor lost digits to underflow.
func isSafe(squares float32) bool { return squares > 1e-24 && squares <= math.MaxFloat32 }

func sumOfSquares(vector []float32) float64 {
	if _, squares, _ := kernel.Products(vector, vector); isSafe(squares) {
		return float64(squares)
	}
	return wideDot(vector, vector)
}

func wideDot(a, b []float32) (sum float64) {
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}

// Score measures two vectors of one length. It reports false if either has a Flaw.
func (m Measure) Score(a, b []float32) (score float32, ok bool) {
	if m == Euclidean {
		squares := kernel.SquaredDistance(a, b)
		return 1 / (1 + squares), squares <= math.MaxFloat32 || m.Flaw(a) == "" && m.Flaw(b) == ""
	}
	ab, aa, bb := kernel.Products(a, b)
	cosine := float64(ab) / math.Sqrt(float64(aa)*float64(bb))
	if !isSafe(aa) || !isSafe(bb) {
		cosine = wideDot(a, b) / math.Sqrt(wideDot(a, a)*wideDot(b, b))
	}
	switch {
	case cosine >= 1:
		return 1, true
	case cosine <= -1:
		return 0, true
	default:
		return float32((1 + cosine) / 2), !math.IsNaN(cosine)
	}
}

// Place returns a point for a vector with no Flaw, such that nearer points have higher scores. It may be in mem.
func (m Measure) Place(mem *ctx.Context, vector []float32) []float32 {
	if m == Euclidean {
		return vector
	}
	point, scale := ctx.Make[float32](mem, len(vector)), 1/math.Sqrt(sumOfSquares(vector))
	for i, x := range vector {
		point[i] = float32(float64(x) * scale)
	}
	return point
}
