package datum

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Index is owner[index], for any owner but an entity. A negative index counts from
// a list's end. An item or key that is not there is null.
func Index(owner, index Value) Value {
	switch {
	case owner.IsNull() || owner == JSONNull || index.IsNull():
		return Null
	case owner.Kind() == KindList:
		at := position(index, owner.Len())
		if at < 0 || at >= int64(owner.Len()) {
			return Null
		}
		return owner.Item(int(at))
	case owner.Kind() == KindMap:
		if index.Kind() != KindString {
			panic(fault.New(fault.Type, "MapElementAccessByNonString",
				"a map's key must be a string, not %s", index.Kind().WithArticle()))
		}
		v, _ := owner.Get(index.Str())
		return v
	case typeTimed.Has(owner.Kind()) && index.Kind() == KindString:
		return component(owner, index.Str())
	case owner.Kind() == KindPoint && index.Kind() == KindString:
		return pointField(owner, index.Str())
	}
	panic(typeError("cannot index %s with %s: only a list, map, vertex or edge can be indexed",
		owner.Kind().WithArticle(), index.Kind().WithArticle()))
}

// Slice is list[from..to]. Bounds past either end stop there.
func Slice(mem *ctx.Context, list, from, to Value) Value {
	if list.IsNull() || from.IsNull() || to.IsNull() {
		return Null
	}
	if list.Kind() != KindList {
		panic(typeError("cannot slice %s: only a list can be sliced", list.Kind().WithArticle()))
	}
	n := list.Len()
	first := min(max(position(from, n), 0), int64(n))
	end := min(max(position(to, n), first), int64(n))
	if end-first == int64(n) {
		return list
	}
	items := NewItems(mem, int(end-first))
	list.CopyItems(items, int(first))
	return List(items)
}

// position counts index from the start of a list of n items.
func position(index Value, n int) int64 {
	if index.Kind() != KindInt {
		panic(fault.New(fault.Type, "ListElementAccessByNonInteger",
			"a list's index must be an integer, not %s", index.Kind().WithArticle()))
	}
	if index.Int() < 0 {
		return index.Int() + int64(n)
	}
	return index.Int()
}

// Field is owner.key, for any owner but an entity.
func Field(owner Value, key string) Value {
	switch owner.Kind() {
	case KindNull, KindJSONNull:
		return Null
	case KindMap:
		v, _ := owner.Get(key)
		return v
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		return component(owner, key)
	case KindPoint:
		return pointField(owner, key)
	}
	panic(typeError("cannot read the property %q of %s: only a map, vertex or edge has properties",
		key, owner.Kind().WithArticle()))
}
