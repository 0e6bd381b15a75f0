package sqlfunction

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
)

// spread is the state of Welford's method.
type spread struct{ count, mean, squares float64 }

func floatVariance(lostDegrees float64, isRoot bool) *function.Aggregate {
	return &function.Aggregate{
		StateSize: ctx.SizeOf[spread](),
		Add: func(_ *function.Env, _ *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
			for i, v := range args[0][:len(states)] {
				if s := ctx.At[spread](states[i]); !v.IsNull() {
					deviation := v.Float() - s.mean
					s.count++
					s.mean += deviation / s.count
					s.squares += deviation * (v.Float() - s.mean)
				}
			}
		},
		Merge: func(_ *function.Env, _ *ctx.Context, into, from ctx.Ptr) {
			if s, other := ctx.At[spread](into), ctx.At[spread](from); other.count > 0 {
				deviation, share := other.mean-s.mean, other.count/(s.count+other.count)
				*s = spread{s.count + other.count, s.mean + deviation*share, s.squares + other.squares + s.count*share*deviation*deviation}
			}
		},
		Result: func(_ *function.Env, state ctx.Ptr) datum.Value {
			switch s := ctx.At[spread](state); {
			case s.count <= lostDegrees:
				return datum.Null
			case isRoot:
				return datum.Float(math.Sqrt(s.squares / (s.count - lostDegrees)))
			default:
				return datum.Float(s.squares / (s.count - lostDegrees))
			}
		},
	}
}

// exactSpread is the state for integers and numerics, whose sums lose nothing.
type exactSpread struct {
	count        int64
	sum, squares datum.Value
}

func exactVariance(lostDegrees int64, isRoot bool) *function.Aggregate {
	return &function.Aggregate{
		StateSize: ctx.SizeOf[exactSpread](),
		Add: func(env *function.Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
			for i, v := range args[0][:len(states)] {
				if s := ctx.At[exactSpread](states[i]); !v.IsNull() {
					v = datum.ToNumeric(env.Mem, v)
					s.count++
					function.Accumulate(env, kept, &s.sum, v)
					function.Accumulate(env, kept, &s.squares, datum.Multiply(env.Mem, v, v))
				}
			}
		},
		Merge: func(env *function.Env, kept *ctx.Context, into, from ctx.Ptr) {
			if s, other := ctx.At[exactSpread](into), ctx.At[exactSpread](from); other.count > 0 {
				s.count += other.count
				function.Accumulate(env, kept, &s.sum, other.sum)
				function.Accumulate(env, kept, &s.squares, other.squares)
			}
		},
		Result: func(env *function.Env, state ctx.Ptr) datum.Value {
			s, mem := ctx.At[exactSpread](state), env.Mem
			if s.count <= lostDegrees {
				return datum.Null
			}
			spread := datum.Subtract(mem, datum.Multiply(mem, s.squares, datum.Int(s.count)), datum.Multiply(mem, s.sum, s.sum))
			if datum.Same(spread, datum.Int(0)) {
				return datum.ToNumeric(mem, datum.Int(0))
			}
			variance := datum.Divide(mem, spread, datum.Multiply(mem, datum.Int(s.count), datum.Int(s.count-lostDegrees)))
			if !isRoot {
				return variance
			}
			_, places, _ := strings.Cut(variance.Str(), ".") // PostgreSQL gives the root as many
			return datum.NumericRound(mem, datum.NumericSqrt(mem, variance), len(places))
		},
	}
}
