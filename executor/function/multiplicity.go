package function

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/kernel"
)

// TooMany is the multiplicity of a row that stands for more rows than can be counted. It
// is no error until it reaches an aggregate, since a later step may drop the row.
const TooMany = math.MaxInt64

// Weight reads a multiplicity: how many rows one row stands for. Null is 1.
func Weight(v datum.Value) int64 { return max(v.Int(), 1) }

// Plus adds multiplicities.
func Plus(a, b int64) int64 {
	if sum := a + b; sum >= 0 {
		return sum
	}
	return TooMany
}

// Times multiplies multiplicities.
func Times(a, b int64) int64 {
	if (a|b)>>31 != 0 && uint64(a) > TooMany/uint64(b) {
		return TooMany
	}
	return a * b
}

// IsSmallProduct reports whether a value times a multiplicity is sure not to overflow.
func IsSmallProduct(value, weight int64) bool {
	return weight == 1 || math.Abs(float64(value)*float64(weight)) < 1<<62
}

// CountValue makes the value of a sum of multiplicities.
func CountValue(count int64) datum.Value {
	if count == TooMany {
		panic(TooManyRows())
	}
	return datum.Int(count)
}

// TooManyRows is the error for a count that has reached TooMany.
func TooManyRows() *fault.Error { return datum.Overflow("the number of rows") }

// Repeated is the sum of so many copies of a value. It doubles, since multiplying a duration may round.
func Repeated(env *Env, v datum.Value, weight int64) datum.Value {
	if weight == 1 {
		return v
	}
	half := Repeated(env, v, weight>>1)
	sum := datum.Add(env.Mem, half, half)
	if weight&1 != 0 {
		sum = datum.Add(env.Mem, sum, v)
	}
	return sum
}

// Partial is a way to merge some of an aggregate's rows into one that has the same effect.
type Partial uint8

// The ways.
const (
	NoPartial Partial = iota
	PartialCount
	PartialSum
	// PartialMean is a sum and a count, which AddWeighted takes as two arguments.
	PartialMean
	PartialMin
	PartialMax
)

// Multiplicities reads one row of the vectors that Add or AddWeighted gives a sum or a mean. weight is how many
// times its value is added, and count how many values that makes.
func Multiplicities(args [][]datum.Value, row int) (weight, count int64) {
	if len(args) == 1 {
		return 1, 1
	}
	return Weight(args[len(args)-1][row]), Weight(args[1][row])
}

// IgnoresDuplicates reports whether a row's multiplicity makes no difference.
func (p Partial) IgnoresDuplicates() bool { return p == PartialMin || p == PartialMax }

// Reduced is one row that stands for a batch.
type Reduced struct {
	value, weight [1]datum.Value
	args          [2][]datum.Value
	state         [1]ctx.Ptr
}

// Of reduces n rows of an aggregate's arguments. It reports false if there is no quick way.
func (r *Reduced) Of(kind Partial, args [][]datum.Value, isWeighted bool, n int) bool {
	var values, weights []datum.Value
	if isWeighted {
		args, weights = args[:len(args)-1], args[len(args)-1][:n]
	}
	if len(args) > 0 {
		values = args[0][:n]
	}
	ok := false
	r.weight[0] = datum.Null
	switch kind {
	case PartialCount:
		r.value[0], ok = datum.Null, true
		if count := countOf(values, weights, n); count > 0 {
			r.value[0], r.weight[0] = datum.Int(count), datum.Int(count)
		}
	case PartialSum:
		r.value[0], ok = sumOfIntegers(values, weights)
	case PartialMin, PartialMax:
		r.value[0], ok = extremeOfIntegers(values, kind == PartialMin)
	case NoPartial, PartialMean:
	}
	return ok
}

// AddTo folds the row into a state.
func (r *Reduced) AddTo(aggregate *Aggregate, env *Env, kept *ctx.Context, state ctx.Ptr) {
	r.args, r.state[0] = [2][]datum.Value{r.value[:], r.weight[:]}, state
	if aggregate.Partial == PartialCount {
		aggregate.AddWeighted(env, kept, r.state[:], r.args[:])
	} else {
		aggregate.Add(env, kept, r.state[:], r.args[:1])
	}
}

func countOf(values, weights []datum.Value, n int) (count int64) {
	if weights == nil {
		for i := range values {
			if values[i].IsNull() {
				n--
			}
		}
		return int64(n)
	}
	for i := range weights {
		if values == nil || !values[i].IsNull() {
			count = Plus(count, Weight(weights[i]))
		}
	}
	return count
}

// sumOfIntegers takes only terms so small that no batch of them can overflow.
func sumOfIntegers(values, weights []datum.Value) (datum.Value, bool) {
	if weights == nil {
		sum, ok := kernel.Sum(ctx.Slice[kernel.Tagged](datum.WordsOf(values), len(values)), int64(datum.KindInt))
		return datum.Int(sum), ok
	}
	var sum int64
	for i, v := range values {
		weight := Weight(weights[i])
		if v.Kind() != datum.KindInt || math.Abs(float64(v.Int())*float64(weight)) >= kernel.LargestTerm {
			return datum.Null, false
		}
		sum += v.Int() * weight
	}
	return datum.Int(sum), true
}

func extremeOfIntegers(values []datum.Value, isLeast bool) (datum.Value, bool) {
	var flip int64 // all ones reverses the order
	if isLeast {
		flip = -1
	}
	best := int64(math.MinInt64)
	for _, v := range values {
		if v.Kind() != datum.KindInt {
			return datum.Null, false
		}
		best = max(best, v.Int()^flip)
	}
	return datum.Int(best ^ flip), true
}
