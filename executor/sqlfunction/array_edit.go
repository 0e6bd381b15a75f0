package sqlfunction

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// An array's first position is always 1.
func (t table) addArrayBounds() {
	t.add("array_upper", integer, ofList(arrayLength), agtype, bigint)
	t.add("array_lower", integer, ofList(func(env *function.Env, args []datum.Value) datum.Value {
		if arrayLength(env, args).IsNull() {
			return datum.Null
		}
		return datum.Int(1)
	}), agtype, bigint)
	t.add("array_ndims", integer, ofList(func(_ *function.Env, args []datum.Value) datum.Value {
		if args[0].Len() == 0 {
			return datum.Null
		}
		return datum.Int(int64(dimensions(args[0])))
	}), agtype)
	t.add("generate_subscripts", integer, ofList(generateSubscripts), agtype, bigint, boolean).givingSet("").optional(1)
}

func generateSubscripts(env *function.Env, args []datum.Value) datum.Value {
	length := arrayLength(env, args)
	if length.IsNull() {
		return datum.Null
	}
	positions := datum.NewItems(env.Mem, int(length.Int()))
	for i := range positions {
		positions[i] = datum.Int(int64(i + 1))
		if len(args) > 2 && args[2].Bool() {
			positions[i] = datum.Int(int64(len(positions) - i))
		}
	}
	env.Spend(len(positions))
	return datum.List(positions)
}

// ArraySlice is array[from:to]..., with a pair of positions for each dimension that is cut.
var ArraySlice = function.Def{Name: "slice", Params: sqltype.TakesAny, Call: ofList(func(env *function.Env, args []datum.Value) datum.Value {
	return slice(env, args[0], args[1:])
})}

// slice gives an empty array if any dimension comes to be empty.
func slice(env *function.Env, array datum.Value, bounds []datum.Value) datum.Value {
	if len(bounds) == 0 {
		return array
	}
	from, to := max(bounds[0].Int(), 1), bounds[1].Int()
	if !isList(array) || from > min(to, int64(array.Len())) {
		return datum.ListOf(env.Mem, nil)
	}
	kept := array.ItemsIn(env.Mem)[from-1 : min(to, int64(array.Len()))]
	items := datum.NewItems(env.Mem, len(kept))
	for i, item := range kept {
		items[i] = slice(env, item, bounds[2:])
		if len(bounds) > 2 && items[i].Len() == 0 {
			return items[i]
		}
	}
	env.Spend(len(items))
	return datum.List(items)
}

// ArraySearch makes array_position, array_positions, array_remove or array_replace, for which null is an item like any other.
// key is the items' EqualityKey. Each takes the array, the item, and then for the first a position to start at, or for the last a new item.
func ArraySearch(name string, key *function.Def) *function.Def {
	isSame := func(a, b datum.Value) bool {
		if key == nil || a.IsNull() || b.IsNull() {
			return datum.Same(a, b)
		}
		return sqltype.OrderByLength(a, b) == 0
	}
	search := ofList(func(env *function.Env, args []datum.Value) datum.Value {
		first := int64(1)
		if name == "array_position" && len(args) > 2 {
			if args[2].IsNull() {
				panic(invalidArgument("initial position must not be null"))
			}
			first = args[2].Int()
		}
		result := datum.NewItems(env.Mem, args[0].Len())[:0]
		env.Spend(args[0].Len())
		for i, item := range args[0].ItemsIn(env.Mem) {
			position, isFound := datum.Int(int64(i+1)), int64(i+1) >= first && isSame(item, args[1])
			switch {
			case isList(item) && !isList(args[1]):
				panic(invalidArgument("%s is not supported for multidimensional arrays", name))
			case isFound && name == "array_position":
				return position
			case isFound && name == "array_positions":
				result = append(result, position)
			case isFound && name == "array_replace":
				result = append(result, args[2])
			case !isFound && name != "array_positions":
				result = append(result, item)
			}
		}
		if name == "array_position" {
			return datum.Null
		}
		return datum.ListOf(env.Mem, result)
	})
	return &function.Def{Name: name, Params: sqltype.TakesAny, SeesNull: true, Call: func(env *function.Env, args []datum.Value) datum.Value {
		if args[0].IsNull() {
			return datum.Null
		}
		return search(env, args)
	}}
}
