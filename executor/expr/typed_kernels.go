package expr

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/kernel"
	"github.com/ebbgraph/ebb/executor/plan"
)

// These loops do not branch on what they read. They note what went wrong, and report it at the end.

// computeWords reports false if a result may have overflowed, or a division has operands that are not plain.
func computeWords(op plan.Op, left, right numbers, out []int64) bool {
	var wrong int64 // its sign is set
	a, b, aStride, bStride := left.at, right.at, left.stride, right.stride
	if (op == plan.Divide || op == plan.Modulo) && bStride == 0 && divideByConstant(op, left, *ctx.At[int64](b), out) {
		return true
	}
	switch op {
	case plan.Add:
		for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
			x, y := *ctx.At[int64](a), *ctx.At[int64](b)
			out[i], wrong = x+y, wrong|(x^(x+y))&(y^(x+y))
		}
	case plan.Subtract:
		for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
			x, y := *ctx.At[int64](a), *ctx.At[int64](b)
			out[i], wrong = x-y, wrong|(x^y)&(x^(x-y))
		}
	case plan.Multiply:
		var xBits, yBits int64
		for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
			x, y := *ctx.At[int64](a), *ctx.At[int64](b)
			out[i], xBits, yBits = x*y, xBits|(x^x>>63), yBits|(y^y>>63)
		}
		return (float64(xBits)+1)*(float64(yBits)+1) < math.MaxInt64/2
	case plan.Divide:
		for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
			x, y := *ctx.At[int64](a), *ctx.At[int64](b)
			if x < 0 || y <= 0 {
				return false
			}
			out[i] = int64(uint64(x) / uint64(y)) // signed division is a call
		}
	default:
		for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
			x, y := *ctx.At[int64](a), *ctx.At[int64](b)
			if y <= 0 {
				return false
			}
			out[i] = x % y
		}
	}
	return wrong >= 0
}

// divideByConstant multiplies by the divisor's reciprocal, as Granlund and Montgomery do. That is
// exact if all the operands are below 2^31, and it reports whether they were.
func divideByConstant(op plan.Op, left numbers, divisor int64, out []int64) bool {
	const width = 31
	if divisor <= 0 || divisor>>width != 0 || *ctx.At[uint64](left.at)>>width != 0 {
		return false
	}
	shift := uint(width+bits.Len64(uint64(divisor-1))) & 63
	y, reciprocal, all, a := uint64(divisor), 1<<shift/uint64(divisor)+1, uint64(0), left.at
	if op == plan.Divide {
		for i := 0; i < len(out); i, a = i+1, a+left.stride {
			x := *ctx.At[uint64](a)
			out[i], all = int64(x*reciprocal>>shift), all|x
		}
	} else {
		for i := 0; i < len(out); i, a = i+1, a+left.stride {
			x := *ctx.At[uint64](a)
			out[i], all = int64(x-x*reciprocal>>shift*y), all|x
		}
	}
	return all>>width == 0
}

// computeReals reports false for a remainder, which needs a call.
func computeReals(op plan.Op, left, right numbers, out []float64) bool {
	a, b, aStride, bStride := left.at, right.at, left.stride, right.stride
	for i := 0; i < len(out); i, a, b = i+1, a+aStride, b+bStride {
		switch x, y := *ctx.At[float64](a), *ctx.At[float64](b); op {
		case plan.Add:
			out[i] = x + y
		case plan.Subtract:
			out[i] = x - y
		case plan.Multiply:
			out[i] = x * y
		case plan.Divide:
			out[i] = x / y
		default:
			return false
		}
	}
	return true
}

// selectRows lists the positions at which a comparison holds, and returns how many. It returns -1 for a NaN, on which the languages differ.
func selectRows(op plan.Op, left, right numbers, kept batch.Rows) int {
	if left.kind == datum.KindInt && left.stride == 8 && right.stride == 0 {
		return kernel.Select(kept, ctx.Slice[int64](left.at, len(kept)), rangeOf(op, *ctx.At[int64](right.at)))
	}
	if op == plan.Greater || op == plan.LessOrEqual {
		left, right = right, left
	}
	negation := 0
	if op == plan.NotEqual || op == plan.LessOrEqual || op == plan.GreaterOrEqual {
		negation = 1
	}
	isEquality := op == plan.Equal || op == plan.NotEqual
	if left.kind == datum.KindInt {
		return selectOf[int64](isEquality, negation, left, right, kept)
	}
	for i := range kept {
		if math.IsNaN(*ctx.At[float64](left.at + ctx.Ptr(i)*left.stride) - *ctx.At[float64](right.at + ctx.Ptr(i)*right.stride)) {
			return -1
		}
	}
	return selectOf[float64](isEquality, negation, left, right, kept)
}

// rangeOf gives the integers that pass a comparison with one on their right.
func rangeOf(op plan.Op, right int64) kernel.Range {
	switch op {
	case plan.Equal, plan.NotEqual:
		return kernel.Range{Low: right, High: right, IsInverted: op == plan.NotEqual}
	case plan.LessOrEqual, plan.Greater:
		return kernel.Range{Low: math.MinInt64, High: right, IsInverted: op == plan.Greater}
	default:
		return kernel.Range{Low: right, High: math.MaxInt64, IsInverted: op == plan.Less}
	}
}

// selectOf tests for equal or for less, and keeps the others if negation is 1.
func selectOf[T int64 | float64](isEquality bool, negation int, left, right numbers, kept batch.Rows) (n int) {
	a, b, aStride, bStride, out := left.at, right.at, left.stride, right.stride, ctx.AddressOf(kept)
	if isEquality {
		for i := 0; i < len(kept); i, a, b = i+1, a+aStride, b+bStride {
			*ctx.At[int32](out + 4*ctx.Ptr(n)) = int32(i)
			n += oneIf(*ctx.At[T](a) == *ctx.At[T](b)) ^ negation
		}
		return n
	}
	for i := 0; i < len(kept); i, a, b = i+1, a+aStride, b+bStride {
		*ctx.At[int32](out + 4*ctx.Ptr(n)) = int32(i)
		n += oneIf(*ctx.At[T](a) < *ctx.At[T](b)) ^ negation
	}
	return n
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
