package datum

import (
	"cmp"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Truth is an answer in Cypher's three-valued logic.
type Truth uint8

// The three truths. Unknown is null.
const (
	False Truth = iota
	True
	Unknown
)

// Value returns the boolean, or null.
func (t Truth) Value() Value {
	if t == Unknown {
		return Null
	}
	return Value{uint64(t), uint64(KindBool)}
}

func truth(b bool) Truth {
	if b {
		return True
	}
	return False
}

// Equal is Cypher's a = b. It is Unknown when the answer depends on a null, at any depth.
func Equal(a, b Value) Truth {
	kind := a.Kind()
	if kind != b.Kind() {
		switch {
		case a.IsNull() || b.IsNull():
			return Unknown
		case a.IsNumber() && b.IsNumber():
			return equalNumbers(a, b)
		}
		return False
	}
	switch kind {
	case KindNull:
		return Unknown
	case KindJSONNull:
		return True
	case KindBool:
		return truth(a.Bool() == b.Bool())
	case KindInt, KindVertex, KindEdge:
		return truth(a.word == b.word)
	case KindFloat:
		return truth(a.Float() == b.Float())
	case KindList, KindMap, KindPath:
		if a.IsPacked() || b.IsPacked() {
			return equalPacked(a, b)
		}
		return equalItems(a.children(), b.children())
	case KindString, KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration, KindPoint:
		return truth(a.Str() == b.Str())
	case KindNumeric:
		return equalNumbers(a, b)
	}
	panic(unhandled(kind))
}

func equalNumbers(a, b Value) Truth { return truth(orderNumbers(a, b) == 0 && !a.isNaN()) }

func equalItems(a, b []Value) Truth {
	if len(a) != len(b) {
		return False
	}
	all := True
	for i := range a {
		switch Equal(a[i], b[i]) {
		case False:
			return False
		case Unknown:
			all = Unknown
		}
	}
	return all
}

// Comparison is a rule for =, < and IN. Under either, a null operand gives Unknown.
type Comparison uint8

// The comparisons.
const (
	// Partial is Equal and Less: NaN equals nothing, and a null inside a list or map is unknown.
	Partial Comparison = iota
	// Total follows Order: NaN is the largest number, and a null inside a list or map equals null.
	Total
)

// Equal is a = b.
func (c Comparison) Equal(a, b Value) Truth {
	switch {
	case c == Partial:
		return Equal(a, b)
	case a.IsNull() || b.IsNull():
		return Unknown
	}
	return truth(Same(a, b))
}

// Less is a < b, or with orEqual, a <= b.
func (c Comparison) Less(a, b Value, orEqual bool) Truth {
	switch {
	case c == Partial && orEqual:
		return LessOrEqual(a, b)
	case c == Partial:
		return Less(a, b)
	case a.IsNull() || b.IsNull():
		return Unknown
	}
	order := Order(a, b)
	return truth(order < 0 || orEqual && order == 0)
}

// In is item IN list.
func (c Comparison) In(item, list Value) Truth {
	if list.Kind() != KindList {
		if list.IsNull() {
			return Unknown
		}
		panic(typeError("IN needs a list on its right, not %s", list.Kind().WithArticle()))
	}
	found := False
	for _, candidate := range list.All() {
		switch c.Equal(item, candidate) {
		case True:
			return True
		case Unknown:
			found = Unknown
		}
	}
	return found
}

// Less is Cypher's a < b: Unknown for null, for unequal durations or points and across types, False for NaN.
func Less(a, b Value) Truth {
	r := relate(a, b)
	if r == incomparable {
		return Unknown
	}
	return truth(r == before)
}

// LessOrEqual is Cypher's a <= b.
func LessOrEqual(a, b Value) Truth {
	r := relate(a, b)
	if r == incomparable {
		return Unknown
	}
	return truth(r <= level)
}

// relation extends the three results of Order.
type relation int

const (
	before relation = iota - 1
	level
	after
	unordered    // a NaN: every comparison is false
	incomparable // a null, two types, or unequal durations or points: every comparison is null
)

func relate(a, b Value) relation {
	switch kind := a.Kind(); {
	case a.IsNumber() && b.IsNumber():
		if a.isNaN() || b.isNaN() {
			return unordered
		}
		return relation(orderNumbers(a, b))
	case kind != b.Kind() || kind == KindNull || (TypeDuration|TypePoint).Has(kind) && a.Str() != b.Str():
		return incomparable
	case !kind.isContainer(), kind == KindMap && a.Len() != b.Len():
		return relation(Order(a, b))
	case a.IsPacked() || b.IsPacked():
		return comparePacked(a, b, relate)
	}
	left, right := a.children(), b.children()
	for i := range min(len(left), len(right)) {
		if r := relate(left[i], right[i]); r != level {
			return r
		}
	}
	return relation(cmp.Compare(len(left), len(right)))
}

const pointRank = 5

// ranks is the order of the kinds under ORDER BY.
var ranks = [kindCount]uint8{
	KindMap: 0, KindVertex: 1, KindEdge: 2, KindList: 3, KindPath: 4, KindPoint: pointRank,
	KindDateTime: 6, KindLocalDateTime: 7, KindDate: 8, KindTime: 9, KindLocalTime: 10, KindDuration: 11,
	KindString: 12, KindBool: 13, KindJSONNull: 14, KindInt: 15, KindFloat: 15, KindNumeric: 15, KindNull: 16,
}

// Order is the total order of ORDER BY, as -1, 0 or 1. NaN is the largest number
// and null the largest value. Entities go by id, and maps by size, then by entries.
func Order(a, b Value) int {
	kind := a.Kind()
	if kind != b.Kind() && ranks[kind] != ranks[b.Kind()] {
		return orderInts(int64(ranks[kind]), int64(ranks[b.Kind()]))
	}
	switch kind {
	case KindNull, KindJSONNull:
		return 0
	case KindBool:
		return int(truth(a.Bool())) - int(truth(b.Bool()))
	case KindInt, KindFloat, KindNumeric:
		if kind == KindInt && b.Kind() == KindInt {
			return orderInts(a.Int(), b.Int())
		}
		return orderNumbers(a, b)
	case KindVertex, KindEdge:
		return orderInts(a.ID(), b.ID())
	case KindList, KindMap, KindPath:
		if kind == KindMap && a.Len() != b.Len() {
			return cmp.Compare(a.Len(), b.Len())
		}
		if a.IsPacked() || b.IsPacked() {
			return comparePacked(a, b, Order)
		}
		return orderItems(a.children(), b.children())
	case KindString:
		return strings.Compare(a.Str(), b.Str())
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime:
		return a.Moment().Compare(b.Moment())
	case KindDuration:
		return a.Duration().Compare(b.Duration())
	case KindPoint:
		return a.Point().Compare(b.Point())
	}
	panic(unhandled(kind))
}

func orderItems(a, b []Value) int {
	for i := range min(len(a), len(b)) {
		if order := Order(a[i], b[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// Same is the equivalence of DISTINCT and grouping: Equal, except that null is
// the same as null and NaN as NaN.
func Same(a, b Value) bool { return a == b || Order(a, b) == 0 }

func typeError(format string, args ...any) *fault.Error {
	return fault.New(fault.Type, "InvalidArgumentType", format, args...)
}

// unhandled ends each switch over the kinds, so that a new kind cannot slip through one.
func unhandled(kind Kind) *fault.Error {
	return fault.New(fault.Internal, "UnhandledKind", "no case for a value of kind %d", kind)
}
