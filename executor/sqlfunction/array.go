package sqlfunction

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addArrays() {
	t.addArrayBounds()
	t.add("array_length", integer, ofList(arrayLength), agtype, bigint)
	t.add("string_to_array", textArray, stringToArray, text, text).seeingNull()
	// The binder gives these two the items of an array in one dimension.
	t.add("cardinality", integer, ofList(cypher("size")), agtype)
	t.add("array_to_string", text, ofList(func(env *function.Env, args []datum.Value) datum.Value {
		return join(env, args[0].ItemsIn(env.Mem), args[1].Str())
	}), agtype, text)
}

func ofList(f body) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		if args[0].Kind() != datum.KindList {
			panic(invalidArgument("an array is needed here, not %s", args[0].Kind().WithArticle()))
		}
		return f(env, args)
	}
}

func arrayLength(_ *function.Env, args []datum.Value) datum.Value {
	for v, dimension := args[0], args[1].Int(); v.Kind() == datum.KindList && v.Len() > 0; v, dimension = v.Item(0), dimension-1 {
		if dimension == 1 {
			return datum.Int(int64(v.Len()))
		}
	}
	return datum.Null
}

var split = cypher("split")

func stringToArray(env *function.Env, args []datum.Value) datum.Value {
	switch {
	case args[0].IsNull():
		return datum.Null
	case args[0].Len() == 0:
		return datum.ListOf(env.Mem, nil)
	case args[1].IsNull(): // into characters, as Cypher does for an empty separator
		return split(env, pair(env, args[0], args[0].Substring(0, 0)))
	case args[1].Len() == 0:
		return datum.ListOf(env.Mem, args[:1])
	default:
		return split(env, args)
	}
}

// Flatten lists the items of an array that may have several dimensions.
var Flatten = function.Def{
	Name: "items", Params: sqltype.TakesAny,
	Call: func(env *function.Env, args []datum.Value) datum.Value { return sqltype.Flatten(env, args[0]) },
}

func isList(v datum.Value) bool { return v.Kind() == datum.KindList }

// dimensions is 0 for what is not an array.
func dimensions(v datum.Value) int {
	switch {
	case !isList(v):
		return 0
	case v.Len() == 0:
		return 1
	default:
		return 1 + dimensions(v.Item(0))
	}
}

func haveSameShape(a, b datum.Value) bool {
	if !isList(a) || !isList(b) {
		return isList(a) == isList(b)
	}
	return a.Len() == b.Len() && (a.Len() == 0 || haveSameShape(a.Item(0), b.Item(0)))
}

// Stack makes an array of a list of arrays, which must all have one shape.
var Stack = function.Def{
	Name: "stack", Params: sqltype.TakesAny,
	Call: func(env *function.Env, args []datum.Value) datum.Value {
		isEmpty := func(v datum.Value) bool { return !isList(v) || v.Len() == 0 }
		arrays := args[0].ItemsIn(env.Mem)
		if slices.ContainsFunc(arrays, func(v datum.Value) bool { return !haveSameShape(v, arrays[0]) && (!isEmpty(v) || !isEmpty(arrays[0])) }) {
			panic(invalidArgument("multidimensional arrays must have array expressions with matching dimensions"))
		}
		if len(arrays) > 0 && isEmpty(arrays[0]) {
			return datum.ListOf(env.Mem, nil)
		}
		return args[0]
	},
}

// ArrayConcatenate is || for arrays. A null array adds nothing. Its third argument says
// whether they may have several dimensions.
var ArrayConcatenate = function.Def{
	Name: "array_cat", Params: sqltype.TakesAny, SeesNull: true,
	Call: func(env *function.Env, args []datum.Value) datum.Value {
		left, right := args[0], args[1]
		switch {
		case left.IsNull(), !right.IsNull() && left.Len() == 0:
			return right
		case right.IsNull(), right.Len() == 0:
			return left
		case !args[2].Bool():
			return datum.Add(env.Mem, left, right)
		case dimensions(left) < dimensions(right):
			left = datum.ListOf(env.Mem, args[:1])
		case dimensions(left) > dimensions(right):
			right = datum.ListOf(env.Mem, args[1:2])
		}
		if !haveSameShape(left.Item(0), right.Item(0)) {
			panic(invalidArgument("cannot concatenate incompatible arrays"))
		}
		return datum.Add(env.Mem, left, right)
	},
}

// ArrayContains is @>, and ArraysOverlap &&, for arrays of one dimension. A null item equals nothing.
var (
	ArrayContains = function.Def{Name: "@>", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		return datum.Bool(!slices.ContainsFunc(args[1].ItemsIn(env.Mem), func(item datum.Value) bool { return !hasItem(env, args[0], item) }))
	}}
	ArraysOverlap = function.Def{Name: "&&", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		return datum.Bool(slices.ContainsFunc(args[1].ItemsIn(env.Mem), func(item datum.Value) bool { return hasItem(env, args[0], item) }))
	}}
)

func hasItem(env *function.Env, array, item datum.Value) bool {
	env.Spend(1 + array.Len()>>2)
	return datum.Total.In(item, array) == datum.True
}

// ArraySubscript is array[i][j]..., which counts from 1. Its second argument says whether the array may
// have several dimensions, and the positions follow. Without one for each dimension, it gives null.
var ArraySubscript = function.Def{
	Name: "subscript", Params: sqltype.TakesAny,
	Call: func(_ *function.Env, args []datum.Value) datum.Value {
		v := args[0]
		for _, position := range args[2:] {
			if !isList(v) || position.Int() < 1 || position.Int() > int64(v.Len()) {
				return datum.Null
			}
			v = v.Item(int(position.Int() - 1))
		}
		if isList(v) && args[1].Bool() {
			return datum.Null
		}
		return v
	},
}

// Series is generate_series for what is not an integer.
var Series = function.Procedure{
	Name: "generate_series", Params: slices.Repeat(sqltype.TakesAny, 3), Columns: sqltype.TakesAny,
	Run: func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
		if slices.ContainsFunc(args, datum.Value.IsNull) {
			return
		}
		step := datum.ToNumeric(env.Mem, datum.Int(1))
		if len(args) > 2 {
			step = args[2]
		}
		way := sqltype.OrderByLength(step, datum.Subtract(env.Mem, step, step))
		if way == 0 {
			panic(invalidArgument("step size cannot equal zero"))
		}
		kept := env.Mem.NewChild("series", ctx.AllocSet, ctx.SmallSizes)
		defer kept.Delete()
		for row := []datum.Value{datum.Copy(kept, args[0])}; datum.Order(row[0], args[1]) != way && emit(row...); env.Spend(1) {
			last := row[0]
			row[0] = datum.Add(kept, last, step)
			datum.Free(kept, last)
		}
	},
}
