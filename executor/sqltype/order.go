package sqltype

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
)

// The executor sorts, groups and compares by datum.Order. Where PostgreSQL orders a
// type otherwise, the binder has it work on a key that is computed from each value.

// EqualityKey returns the function whose results are the same just when values of type t
// are equal, or nil if the values themselves will do.
func EqualityKey(t Type) *function.Def {
	if t.Kind == Interval || t.Items == Interval {
		return &intervalKey
	} else if t == PaddedChar {
		return &Unpadding
	}
	return nil
}

// SortKey is EqualityKey for a function whose results are also in the order of the values.
func SortKey(t Type) *function.Def {
	switch {
	case t.Kind == JSONB:
		return &jsonKey
	case t.Items == JSONB:
		return &jsonArrayKey
	case t.Items == Interval:
		return &intervalArrayKey
	case t.HasDimensions():
		return &arrayKey
	default:
		return EqualityKey(t)
	}
}

var (
	intervalKey      = keyFunction("length", intervalLength)
	arrayKey         = keyFunction("sortKey", arraySortKey)
	intervalArrayKey = keyFunction("sortKey", func(env *function.Env, v datum.Value) datum.Value { return arraySortKey(env, intervalLength(env, v)) })
	jsonKey          = keyFunction("sortKey", jsonSortKey)
	jsonArrayKey     = keyFunction("sortKeys", func(env *function.Env, v datum.Value) datum.Value { return MapItems(env, v, jsonSortKey) })
)

func keyFunction(name string, key func(*function.Env, datum.Value) datum.Value) function.Def {
	return function.Def{Name: name, Params: TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value { return key(env, args[0]) }}
}

// MapItems applies f to each item of a list that is not null.
func MapItems(env *function.Env, list datum.Value, f func(*function.Env, datum.Value) datum.Value) datum.Value {
	items := datum.NewItems(env.Mem, list.Len())
	for i, item := range list.ItemsIn(env.Mem) {
		env.Spend(1)
		if !item.IsNull() {
			item = f(env, item)
		}
		items[i] = item
	}
	return datum.List(items)
}

// Flatten lists the items of an array that may have several dimensions.
func Flatten(env *function.Env, array datum.Value) datum.Value {
	if array.IsPacked() || !slices.ContainsFunc(array.Items(), func(item datum.Value) bool { return item.Kind() == datum.KindList }) {
		return array
	}
	var items datum.ListBuilder
	appendItems(env, &items, array)
	return items.List(env.Mem)
}

func appendItems(env *function.Env, items *datum.ListBuilder, array datum.Value) {
	for _, item := range array.ItemsIn(env.Mem) {
		env.Spend(1)
		if item.Kind() == datum.KindList {
			appendItems(env, items, item)
		} else {
			items.Append(env.Mem, item)
		}
	}
}

// arraySortKey orders arrays by their items whatever the shape, then by the number of dimensions, then by their lengths.
func arraySortKey(env *function.Env, array datum.Value) datum.Value {
	dimensions := 0
	for v := array; v.Kind() == datum.KindList && v.Len() > 0; v = v.Item(0) {
		dimensions++
	}
	key := datum.NewItems(env.Mem, 2+dimensions)[:0]
	key = append(key, Flatten(env, array), datum.Int(int64(dimensions)))
	for v := array; len(key) < 2+dimensions; v = v.Item(0) {
		key = append(key, datum.Int(int64(v.Len())))
	}
	return datum.List(key)
}

// inSeconds counts 30 days to a month and 24 hours to a day, as PostgreSQL does to compare intervals.
func inSeconds(d temporal.Duration) temporal.Duration {
	return temporal.Duration{Seconds: (d.Months*daysPerMonth+d.Days)*secondsPerDay + d.Seconds, Nanos: d.Nanos}
}

// intervalLength also serves for a list of values of several types.
func intervalLength(env *function.Env, v datum.Value) datum.Value {
	switch v.Kind() {
	case datum.KindList:
		return MapItems(env, v, intervalLength)
	case datum.KindDuration:
		return datum.Duration(env.Mem, inSeconds(v.Duration()))
	default:
		return v
	}
}

// OrderByLength is datum.Order with intervals going by their EqualityKey. It is for an index, which has no room for keys.
func OrderByLength(a, b datum.Value) int {
	switch {
	case a.Kind() == datum.KindDuration && b.Kind() == datum.KindDuration:
		return inSeconds(a.Duration()).Compare(inSeconds(b.Duration()))
	case a.Kind() == datum.KindList && b.Kind() == datum.KindList && !a.IsPacked() && !b.IsPacked():
		return slices.CompareFunc(a.Items(), b.Items(), OrderByLength)
	default:
		return datum.Order(a, b)
	}
}

// HashByLength is the datum.Hash that goes with OrderByLength.
func HashByLength(v datum.Value) (hash uint32) {
	switch v.Kind() {
	case datum.KindDuration:
		length := inSeconds(v.Duration())
		return datum.HashInt(length.Seconds*1e9 + length.Nanos)
	case datum.KindList:
		for i := range v.Len() {
			hash = 31*hash + HashByLength(v.Item(i))
		}
		return hash
	default:
		return datum.Hash(v)
	}
}

// The order of JSON's types.
const (
	rankNull = iota
	rankString
	rankNumber
	rankBoolean
	rankArray
	rankObject
)

// jsonSortKey lists a value's parts in order, each after its rank and a container's after its size.
func jsonSortKey(env *function.Env, v datum.Value) datum.Value {
	var key datum.ListBuilder
	if v.Kind() != datum.KindList || v.Len() > 0 { // PostgreSQL has an empty array before even null, at the top level
		appendJSONKey(env, &key, v.AsMember())
	}
	return key.List(env.Mem)
}

func appendJSONKey(env *function.Env, key *datum.ListBuilder, v datum.Value) {
	rank, first := rankNumber, v
	switch v.Kind() {
	case datum.KindNull:
		rank = rankNull
	case datum.KindString:
		rank = rankString
	case datum.KindBool:
		rank = rankBoolean
	case datum.KindList:
		rank, first = rankArray, datum.Int(int64(v.Len()))
	case datum.KindMap:
		rank, first = rankObject, datum.Int(int64(v.Len()))
	default:
	}
	env.Spend(1)
	key.Append(env.Mem, datum.Int(int64(rank)))
	key.Append(env.Mem, first)
	switch rank {
	case rankArray:
		for _, item := range v.ItemsIn(env.Mem) {
			appendJSONKey(env, key, item)
		}
	case rankObject:
		for _, entry := range v.Entries() {
			key.Append(env.Mem, entry.Key)
			appendJSONKey(env, key, entry.Value)
		}
	}
}
