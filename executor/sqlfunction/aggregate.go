package sqlfunction

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addAggregates() {
	fold := func(names string, gives sqltype.Kind, aggregate *function.Aggregate, takes ...sqltype.Kind) {
		for _, o := range t.add(names, gives, nil, takes...).defs {
			o.Aggregate = aggregate
		}
	}
	for _, k := range [...]struct{ takes, sum, mean sqltype.Kind }{
		{sqltype.Smallint, bigint, numeric}, {integer, bigint, numeric}, {bigint, numeric, numeric}, {numeric, numeric, numeric},
		{sqltype.Real, sqltype.Real, double}, {double, double, double}, {interval, interval, interval},
	} {
		fold("sum", k.sum, sumOrAverage(k.sum, false), k.takes)
		fold("avg", k.mean, sumOrAverage(k.mean, true), k.takes)
	}
	fold("bool_and every", boolean, function.Lookup("min").Aggregate, boolean)
	fold("bool_or", boolean, function.Lookup("max").Aggregate, boolean)
	for _, s := range [...]struct {
		names       string
		lostDegrees int64
		isRoot      bool
	}{{"variance var_samp", 1, false}, {"var_pop", 0, false}, {"stddev stddev_samp", 1, true}, {"stddev_pop", 0, true}} {
		fold(s.names, double, floatVariance(float64(s.lostDegrees), s.isRoot), double)
		for _, k := range [...]sqltype.Kind{sqltype.Smallint, integer, bigint, numeric} {
			fold(s.names, numeric, exactVariance(s.lostDegrees, s.isRoot), k)
		}
	}
	fold("percentile_cont", double, function.Lookup("percentileCont").Aggregate, double, double)
	for _, k := range [...]sqltype.Kind{double, integer, bigint, numeric} {
		fold("percentile_disc", k, function.Lookup("percentileDisc").Aggregate, k, double)
	}
	t.add("string_agg", text, nil, text, text)
}

// total is the state of sum and avg. Integers add up in sum until that would
// overflow, and it then moves to carried, where the other types are added.
type total struct {
	count, sum int64
	carried    datum.Value
}

func sumOrAverage(gives sqltype.Kind, isMean bool) *function.Aggregate {
	c := sqltype.Conversion{To: gives.Type(), How: sqltype.Assignment}
	partial := function.PartialSum
	if isMean {
		partial = function.PartialMean
	}
	return &function.Aggregate{StateSize: ctx.SizeOf[total](), Add: addToTotals, AddWeighted: addToTotals, Merge: mergeTotals, Partial: partial, Result: func(env *function.Env, state ctx.Ptr) datum.Value {
		t := ctx.At[total](state)
		if t.count == 0 {
			return datum.Null
		}
		result := t.carried
		if result.IsNull() {
			result = datum.Int(t.sum)
		} else if t.sum != 0 {
			result = datum.Add(env.Mem, result, datum.Int(t.sum))
		}
		result = c.Apply(env, result)
		switch {
		case !isMean:
			return result
		case gives == interval:
			return divideInterval(env, []datum.Value{result, datum.Int(t.count)})
		default:
			return datum.Divide(env.Mem, result, datum.Int(t.count))
		}
	}}
}

func addToTotals(env *function.Env, kept *ctx.Context, states []ctx.Ptr, args [][]datum.Value) {
	for i, v := range args[0][:len(states)] {
		if v.IsNull() {
			continue
		}
		t := ctx.At[total](states[i])
		weight, count := function.Multiplicities(args, i)
		if weight > 1 {
			v = scaled(env, v, weight)
		}
		t.count = function.Plus(t.count, count)
		if t.count == function.TooMany {
			panic(function.TooManyRows())
		}
		switch {
		case v.Kind() == datum.KindInt:
			if sum := t.sum + v.Int(); (sum < t.sum) == (v.Int() < 0) {
				t.sum = sum
				continue
			}
			v, t.sum = datum.ToNumeric(env.Mem, datum.Int(t.sum)), v.Int()
		case v.Kind() == datum.KindFloat:
			sum := t.carried.Float() + v.Float()
			if sum-sum != 0 { // it is not finite; a call for every row would be slow
				checkedFloat(sum, t.carried.Float(), v.Float())
			}
			t.carried = datum.Float(sum)
			continue
		}
		function.Accumulate(env, kept, &t.carried, v)
	}
}

func mergeTotals(env *function.Env, kept *ctx.Context, into, from ctx.Ptr) {
	t, other := ctx.At[total](into), ctx.At[total](from)
	count := t.count + other.count
	addToTotals(env, kept, []ctx.Ptr{into, into}, [][]datum.Value{{datum.Int(other.sum), other.carried}})
	t.count = count
}

// scaled is the sum of so many copies of a value.
func scaled(env *function.Env, v datum.Value, weight int64) datum.Value {
	switch {
	case v.Kind() == datum.KindInt && function.IsSmallProduct(v.Int(), weight):
		return datum.Int(v.Int() * weight)
	case v.Kind() == datum.KindInt:
		return datum.Multiply(env.Mem, datum.ToNumeric(env.Mem, v), datum.Int(weight))
	case v.Kind() == datum.KindFloat:
		product := v.Float() * float64(weight)
		if product-product != 0 {
			checkedFloat(product, v.Float(), v.Float())
		}
		return datum.Float(product)
	default:
		return function.Repeated(env, v, weight)
	}
}

// Ordering is how one key of an ORDER BY within an aggregate sorts.
type Ordering struct{ Descending, NullsFirst bool }

func (o Ordering) compare(a, b datum.Value) int {
	order := datum.Order(a, b)
	if a.IsNull() || b.IsNull() {
		if o.NullsFirst {
			return -order
		}
	} else if o.Descending {
		return -order
	}
	return order
}

// Gathered makes the function that finishes an aggregate such as string_agg, which needs all its rows. It
// takes the list of a group's rows, each of which has its sort keys and then its arguments.
func Gathered(name string, keys []Ordering) *function.Def {
	return &function.Def{Name: fmt.Sprint(name, keys), Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		if args[0].Len() == 0 {
			return datum.Null
		}
		rows := copyItems(env, args[0])
		slices.SortStableFunc(rows, func(a, b datum.Value) (order int) {
			env.Spend(1)
			for i := 0; i < len(keys) && order == 0; i++ {
				order = keys[i].compare(a.Items()[i], b.Items()[i])
			}
			return order
		})
		if name == "string_agg" {
			return joinRows(env, rows, len(keys))
		}
		values := datum.NewItems(env.Mem, len(rows)*(rows[0].Len()-len(keys)))[:0]
		for _, row := range rows {
			values = append(values, row.Items()[len(keys):]...)
		}
		switch name {
		case "array_agg":
			return datum.List(values)
		case "jsonb_agg":
			return buildArray(env, values)
		default:
			return buildObject(env, values)
		}
	}}
}

func joinRows(env *function.Env, rows []datum.Value, first int) (joined datum.Value) {
	out := datum.Buffer{Mem: env.Mem}
	for _, row := range rows {
		if value, separator := row.Items()[first], row.Items()[first+1]; !value.IsNull() {
			if !joined.IsNull() && !separator.IsNull() {
				out.Append(separator.Str())
			}
			out.Append(value.Str())
			joined = out.Value()
		}
	}
	return joined
}
