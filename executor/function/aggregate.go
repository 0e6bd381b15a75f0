package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

var takesPercentile = []Param{{Name: "value", Type: datum.TypeNumber}, {Name: "percentile", Type: datum.TypeNumber}}

const amounts = datum.TypeNumber | datum.TypeDuration

var takesAmount = []Param{{Name: "value", Type: amounts}}

var aggregateFunctions = []Def{
	{
		Name: "count", Params: []Param{{Name: "value", Type: datum.TypeAny, Optional: true}}, Returns: datum.TypeInt,
		Help:      "The number of values. `count(*)` is the number of rows.",
		Aggregate: &Aggregate{StateSize: 8, Add: addCount, AddWeighted: addWeightedCount, Merge: mergeCounts, Partial: PartialCount, Result: countResult},
	},
	{
		Name: "collect", Params: takesAny, Returns: datum.TypeList,
		Help:      "The values as a list.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[datum.ListBuilder](), Add: addCollected, Result: collectResult},
	},
	{
		Name: "min", Params: takesAny, Returns: datum.TypeAny,
		Help:      "The value that ORDER BY would put first, or null if there is none.",
		Aggregate: &Aggregate{StateSize: datum.ValueSize, Add: addMin, Merge: mergeMins, Partial: PartialMin, Result: extremeResult},
	},
	{
		Name: "max", Params: takesAny, Returns: datum.TypeAny,
		Help:      "The value that ORDER BY would put last, or null if there is none.",
		Aggregate: &Aggregate{StateSize: datum.ValueSize, Add: addMax, Merge: mergeMaxes, Partial: PartialMax, Result: extremeResult},
	},
	{
		Name: "sum", Params: takesAmount, Returns: amounts,
		Help:      "The total, or 0 if there are no values. It is a numeric if any value is. A total of integers must fit in 64 bits.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[total](), Add: addSum, AddWeighted: addSum, Merge: mergeTotals, Partial: PartialSum, Result: sumResult},
	},
	{
		Name: "avg", Params: takesAmount, Returns: datum.TypeFloat | datum.TypeDuration,
		Help:      "The mean, or null if there are no values.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[total](), Add: addAvg, AddWeighted: addAvg, Merge: mergeTotals, Partial: PartialMean, Result: avgResult},
	},
	{
		Name: "stDev", Params: takesNumber, Returns: datum.TypeFloat,
		Help:      "The standard deviation of a sample, or 0.0 for fewer than two values.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[spread](), Add: addStDev, Result: stDevResult},
	},
	{
		Name: "stDevP", Params: takesNumber, Returns: datum.TypeFloat,
		Help:      "The standard deviation of a whole population, or 0.0 if there are no values.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[spread](), Add: addStDevP, Result: stDevPResult},
	},
	{
		Name: "percentileCont", Params: takesPercentile, Returns: datum.TypeFloat,
		Help:      "The value at a percentile from 0 to 1, interpolated between the nearest two; null if there is none.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[sample](), Add: addPercentileCont, Result: percentileContResult},
	},
	{
		Name: "percentileDisc", Params: takesPercentile, Returns: datum.TypeNumber,
		Help:      "The smallest value at or past a percentile from 0 to 1, or null if there is none.",
		Aggregate: &Aggregate{StateSize: ctx.SizeOf[sample](), Add: addPercentileDisc, Result: percentileDiscResult},
	},
}

func addCount(_ *Env, _ *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	if len(args) == 0 {
		for _, state := range states {
			*ctx.At[int64](state)++
		}
		return
	}
	for i, v := range args[0][:len(states)] {
		if !v.IsNull() {
			*ctx.At[int64](states[i])++
		}
	}
}

func addWeightedCount(_ *Env, _ *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	for i, weight := range args[len(args)-1][:len(states)] {
		if count := ctx.At[int64](states[i]); len(args) == 1 || !args[0][i].IsNull() {
			*count = Plus(*count, Weight(weight))
		}
	}
}

func mergeCounts(_ *Env, _ *ctx.Context, into, from ctx.Ptr) {
	*ctx.At[int64](into) += *ctx.At[int64](from)
}

func countResult(_ *Env, state ctx.Ptr) datum.Value { return CountValue(*ctx.At[int64](state)) }

func addCollected(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	for i, v := range args[0][:len(states)] {
		if v.Kind().HasPayload() {
			env.spendBytes(v.PayloadSize())
			v = datum.Copy(kept, v)
		}
		if !v.IsNull() {
			ctx.At[datum.ListBuilder](states[i]).Append(kept, v)
		}
	}
}

func collectResult(env *Env, state ctx.Ptr) datum.Value {
	return ctx.At[datum.ListBuilder](state).List(env.Mem)
}

func addMin(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addExtreme(env, kept, states, args[0], -1)
}

func addMax(env *Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	addExtreme(env, kept, states, args[0], 1)
}

func mergeMins(env *Env, kept *ctx.Context, into, from ctx.Ptr) {
	addExtreme(env, kept, []ctx.Ptr{into}, ctx.Slice[datum.Value](from, 1), -1)
}

func mergeMaxes(env *Env, kept *ctx.Context, into, from ctx.Ptr) {
	addExtreme(env, kept, []ctx.Ptr{into}, ctx.Slice[datum.Value](from, 1), 1)
}

// addExtreme keeps each value whose Order against the best so far is better.
func addExtreme(env *Env, kept *ctx.Context, states []ctx.Ptr, values []datum.Value, better int) {
	for i, v := range values[:len(states)] {
		best := ctx.At[datum.Value](states[i])
		switch {
		case v.Kind() == datum.KindInt && best.Kind() == datum.KindInt:
			if v.Int() < best.Int() == (better < 0) {
				*best = v
			}
		case v.IsNull():
		case best.IsNull() || datum.Order(v, *best) == better:
			env.spendBytes(v.PayloadSize())
			replaced := *best
			*best = datum.Copy(kept, v)
			datum.Free(kept, replaced)
		}
	}
}

func extremeResult(_ *Env, state ctx.Ptr) datum.Value { return *ctx.At[datum.Value](state) }
