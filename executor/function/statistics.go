package function

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// total is the state of sum and avg. Integers add up exactly, to ints + wraps*2^64,
// so whether their sum overflows does not hang on the order of the rows.
type total struct {
	count       int64
	ints, wraps int64
	floats      float64
	// others is the sum of the numerics or of the durations, or null.
	others datum.Value
	kinds  datum.Type
}

func addSum(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addTotal("sum", env, kept, states, args)
}

func addAvg(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addTotal("avg", env, kept, states, args)
}

// addTotal takes the values and, if they have any, their multiplicities.
func addTotal(function string, env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	for i, v := range args[0][:len(states)] {
		t := ctx.At[total](states[i])
		weight, count := Multiplicities(args, i)
		switch v.Kind() {
		case datum.KindNull:
			continue
		case datum.KindInt:
			term := v.Int() * weight
			if !IsSmallProduct(v.Int(), weight) {
				t.wraps += wrapsOfProduct(v.Int(), weight)
			}
			sum := t.ints + term
			if (t.ints^sum)&(term^sum) < 0 {
				t.wraps += term>>63 | 1
			}
			t.ints = sum
			if t.kinds == datum.TypeInt && t.count|count < TooMany>>1 {
				t.count += count
				continue
			}
		case datum.KindFloat:
			t.floats += v.Float() * float64(weight)
		case datum.KindNumeric, datum.KindDuration:
			if t.others.IsNull() || t.others.Kind() == v.Kind() {
				Accumulate(env, kept, &t.others, Repeated(env, v, weight))
			}
		default:
			panic(wrongKind(function, "value", amounts, v))
		}
		t.count = Plus(t.count, count)
		if t.count == TooMany {
			panic(TooManyRows())
		}
		t.kinds |= 1 << v.Kind()
		if t.kinds&datum.TypeDuration != 0 && t.kinds != datum.TypeDuration {
			panic(fault.New(fault.Type, "InvalidArgumentValue", "%s() cannot mix numbers and durations", function))
		}
	}
}

func mergeTotals(env *Env, kept *ctx.Context, into, from ctx.Ptr) {
	t, other := ctx.At[total](into), ctx.At[total](from)
	sum := t.ints + other.ints
	if (t.ints^sum)&(other.ints^sum) < 0 {
		t.wraps += other.ints>>63 | 1
	}
	t.count, t.ints, t.wraps, t.floats, t.kinds = t.count+other.count, sum, t.wraps+other.wraps, t.floats+other.floats, t.kinds|other.kinds
	if t.kinds&datum.TypeDuration != 0 && t.kinds != datum.TypeDuration {
		panic(fault.New(fault.Type, "InvalidArgumentValue", "a sum cannot mix numbers and durations"))
	}
	if !other.others.IsNull() {
		Accumulate(env, kept, &t.others, other.others)
	}
}

// wrapsOfProduct is how many times 2^64 the product of a value and a multiplicity is above its wrapped self.
func wrapsOfProduct(value, weight int64) int64 {
	high, low := bits.Mul64(uint64(value), uint64(weight))
	return int64(high) - value>>63&weight + int64(low>>63)
}

// Accumulate adds to a sum that lives in kept, and is null at first.
func Accumulate(env *Env, kept *ctx.Context, sum *datum.Value, v datum.Value) {
	before := *sum
	if !before.IsNull() {
		v = datum.Add(env.Mem, before, v)
	}
	env.spendBytes(v.PayloadSize())
	*sum = datum.Copy(kept, v)
	datum.Free(kept, before)
}

func (t *total) float() float64 { return float64(t.wraps)*(1<<64) + float64(t.ints) + t.floats }

func (t *total) numeric(mem *ctx.Context) datum.Value {
	half := datum.Int(1 << 32)
	wrapped := datum.Multiply(mem, datum.Multiply(mem, datum.ToNumeric(mem, datum.Int(t.wraps)), half), half)
	return datum.Add(mem, datum.Add(mem, datum.Add(mem, t.others, wrapped), datum.Int(t.ints)), datum.Float(t.floats))
}

func sumResult(env *Env, state ctx.Ptr) datum.Value {
	switch t := ctx.At[total](state); {
	case t.kinds.Has(datum.KindDuration):
		return t.others
	case t.kinds.Has(datum.KindNumeric):
		return t.numeric(env.Mem)
	case t.kinds.Has(datum.KindFloat):
		return datum.Float(t.float())
	case t.wraps != 0:
		panic(datum.Overflow("the total of sum(), about %.3g,", t.float()))
	default:
		return datum.Int(t.ints)
	}
}

func avgResult(env *Env, state ctx.Ptr) datum.Value {
	switch t := ctx.At[total](state); {
	case t.count == 0:
		return datum.Null
	case t.kinds.Has(datum.KindDuration):
		return datum.Divide(env.Mem, t.others, datum.Int(t.count))
	case t.kinds.Has(datum.KindNumeric):
		return datum.Float(datum.Divide(env.Mem, t.numeric(env.Mem), datum.Int(t.count)).AsFloat())
	default:
		return datum.Float(t.float() / float64(t.count))
	}
}

// spread is the state of Welford's method, which stays accurate when the mean
// dwarfs the deviations.
type spread struct{ count, mean, squares float64 }

func addStDev(_ *Env, _ *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addSpread("stDev", states, args[0])
}

func addStDevP(_ *Env, _ *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addSpread("stDevP", states, args[0])
}

func addSpread(function string, states []ctx.Ptr, values []datum.Value) {
	for i, v := range values[:len(states)] {
		if v.IsNull() {
			continue
		}
		if !v.IsNumber() {
			panic(wrongKind(function, "value", datum.TypeNumber, v))
		}
		s, x := ctx.At[spread](states[i]), v.AsFloat()
		deviation := x - s.mean
		s.count++
		s.mean += deviation / s.count
		s.squares += deviation * (x - s.mean)
	}
}

func stDevResult(_ *Env, state ctx.Ptr) datum.Value { return ctx.At[spread](state).deviation(1) }

func stDevPResult(_ *Env, state ctx.Ptr) datum.Value { return ctx.At[spread](state).deviation(0) }

func (s *spread) deviation(lostDegrees float64) datum.Value {
	if s.count <= lostDegrees {
		return datum.Float(0)
	}
	return datum.Float(math.Sqrt(s.squares / (s.count - lostDegrees)))
}
