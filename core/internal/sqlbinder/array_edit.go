package sqlbinder

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// arrayFunctions are those whose types follow from their array's.
const arrayFunctions = "array_append array_prepend array_cat array_position array_positions array_remove array_replace"

// arrayFunction binds a call of one of arrayFunctions, if it is one.
func (b *binder) arrayFunction(name string, offset int, args []typed) (value typed, found bool) {
	integer := sqltype.Integer.Type()
	switch n := len(args); {
	case name == "array_cat" && n == 2:
		for i, arg := range args {
			array := b.array(arg, args[1-i].of)
			args[i] = b.cast(array, array.of.ArrayType(), sqltype.Implicit) // || would take an agtype for an item
		}
		return b.arrayOperation("||", offset, args[0], args[1]), true
	case name == "array_append" && n == 2:
		t := b.unifyItems(name, args)
		return b.arrayOperation("||", offset, args[0], typed{list(offset, args[1]).Expr, t}), true
	case name == "array_prepend" && n == 2:
		slices.Reverse(args)
		t := b.unifyItems(name, args)
		return b.arrayOperation("||", offset, typed{list(offset, args[1]).Expr, t}, args[0]), true
	case name == "array_position" && n == 3:
		args[2] = b.position(args[2])
		fallthrough
	case name == "array_position" && n == 2:
		return call(sqlfunction.ArraySearch(name, sqltype.EqualityKey(b.unifyItems(name, args[:2]))), integer, offset, args...), true
	case name == "array_positions" && n == 2:
		return call(sqlfunction.ArraySearch(name, sqltype.EqualityKey(b.unifyItems(name, args))), integer.ArrayType(), offset, args...), true
	case name == "array_remove" && n == 2, name == "array_replace" && n == 3:
		t := b.unifyItems(name, args)
		return call(sqlfunction.ArraySearch(name, sqltype.EqualityKey(t)), t, offset, args...), true
	default:
		return value, false
	}
}

// unifyItems casts an array, and the items that follow it, to agree. It returns the array's type.
func (b *binder) unifyItems(user string, args []typed) sqltype.Type {
	items := slices.Clone(args)
	items[0] = b.literal(nil, args[0].Offset)
	if args[0].of.Kind != sqltype.Unknown {
		items[0] = items[0].as(b.array(args[0], sqltype.Type{}).of.ItemType())
	}
	t := b.unify(user, items).ArrayType()
	args[0] = b.cast(args[0], t, sqltype.Implicit)
	copy(args[1:], items[1:])
	return t
}

// slice binds array[from:to]..., where a lone position is the end of a slice from 1.
func (b *binder) slice(array typed, offset int, positions []*sqlast.Operation) typed {
	args := []typed{b.array(array, sqltype.Type{})}
	for _, written := range positions {
		bounds := []typed{b.literal(int64(1), offset), b.literal(int64(math.MaxInt64), offset)}
		for i, bound := range written.Args[1:] {
			if bound != nil {
				bounds[i+3-len(written.Args)] = b.position(b.expr(bound))
			}
		}
		args = append(args, bounds...)
	}
	return call(&sqlfunction.ArraySlice, args[0].of, offset, args...)
}

// unnestTogether gives a row for each position of the longest of some arrays, with null for those that have ended.
func (b *binder) unnestTogether(arrays []typed, offset int) (columns relation) {
	lengths := make([]typed, len(arrays))
	for i, array := range arrays {
		arrays[i] = b.computedValue(flattened(b.array(array, sqltype.Type{})))
		lengths[i] = b.overloaded("cardinality", offset, arrays[i].copy())
	}
	position, longest := b.newVariable("", bigint, offset), call(&sqlfunction.Greatest, bigint, offset, lengths...)
	b.emit(&plan.Unwind{Origin: b.origin, List: call(function.Lookup("range"), agtype, offset, b.literal(int64(1), offset), longest).Expr, Item: position.Slot})
	for _, array := range arrays {
		item := call(&sqlfunction.ArraySubscript, array.of.ItemType(), offset, array.copy(), b.literal(false, offset), position.copy())
		columns = append(columns, column{name: "unnest", typed: item})
	}
	return columns
}
