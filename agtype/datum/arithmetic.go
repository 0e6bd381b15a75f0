package datum

import (
	"math"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/numeric"
	"github.com/ebbgraph/ebb/ctx"
)

// Add is a + b. It also joins lists, a list and an item, strings, and a string and a number or a temporal.
func Add(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothInts(a, b):
		sum := a.Int() + b.Int()
		if (a.Int()^sum)&(b.Int()^sum) < 0 {
			panic(overflow(a, "+", b))
		}
		return Int(sum)
	case bothMachineNumbers(a, b):
		return Float(a.machineFloat() + b.machineFloat())
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Add, a, b)
	case a.IsNull() || b.IsNull():
		return Null
	case a.Kind() == KindList || b.Kind() == KindList:
		return joinLists(mem, a, b)
	case a.Kind() == KindString && typeJoinable.Has(b.Kind()), b.Kind() == KindString && typeJoinable.Has(a.Kind()):
		return joinStrings(mem, a, b)
	case typeTimed.Has(a.Kind()) && b.Kind() == KindDuration:
		return later(mem, a, b.Duration())
	case a.Kind() == KindDuration && b.IsTemporal():
		return later(mem, b, a.Duration())
	}
	panic(mismatch(a, "+", b))
}

// Subtract is a - b. As in AGE, a map less a string is the map without that key.
func Subtract(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothInts(a, b):
		difference := a.Int() - b.Int()
		if (a.Int()^b.Int())&(a.Int()^difference) < 0 {
			panic(overflow(a, "-", b))
		}
		return Int(difference)
	case bothMachineNumbers(a, b):
		return Float(a.machineFloat() - b.machineFloat())
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Subtract, a, b)
	case a.Kind() == KindMap && b.Kind() == KindString:
		return withoutKey(mem, a, b.Str())
	case typeTimed.Has(a.Kind()) && b.Kind() == KindDuration:
		return later(mem, a, b.Duration().Negated())
	}
	return nullOrMismatch(a, "-", b)
}

// Multiply is a * b.
func Multiply(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothInts(a, b):
		x, y := a.Int(), b.Int()
		product := x * y
		small := x == int64(int32(x)) && y == int64(int32(y))
		if !small && x != 0 && (product/x != y || x == -1 && y == math.MinInt64) {
			panic(overflow(a, "*", b))
		}
		return Int(product)
	case bothMachineNumbers(a, b):
		return Float(a.machineFloat() * b.machineFloat())
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Multiply, a, b)
	case a.Kind() == KindDuration && b.IsNumber():
		return Duration(mem, a.Duration().Times(b.Amount()))
	case a.IsNumber() && b.Kind() == KindDuration:
		return Duration(mem, b.Duration().Times(a.Amount()))
	}
	return nullOrMismatch(a, "*", b)
}

// Divide is a / b. Between integers it rounds toward zero.
func Divide(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothInts(a, b):
		if b.Int() == 0 {
			panic(divisionByZero(a, "/"))
		}
		if a.Int() == math.MinInt64 && b.Int() == -1 {
			panic(overflow(a, "/", b))
		}
		return Int(a.Int() / b.Int())
	case bothMachineNumbers(a, b):
		return Float(a.machineFloat() / b.machineFloat())
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Divide, a, b)
	case a.Kind() == KindDuration && b.IsNumber():
		return Duration(mem, a.Duration().Over(b.Amount()))
	}
	return nullOrMismatch(a, "/", b)
}

// Modulo is a % b, which has the sign of a.
func Modulo(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothInts(a, b):
		if b.Int() == 0 {
			panic(divisionByZero(a, "%"))
		}
		return Int(a.Int() % b.Int())
	case bothMachineNumbers(a, b):
		return Float(math.Mod(a.machineFloat(), b.machineFloat()))
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Modulo, a, b)
	}
	return nullOrMismatch(a, "%", b)
}

// Power is a ^ b, a float even between integers, unless one is a numeric.
func Power(mem *ctx.Context, a, b Value) Value {
	switch {
	case bothMachineNumbers(a, b):
		return Float(math.Pow(a.machineFloat(), b.machineFloat()))
	case bothNumbers(a, b):
		return exactly(mem, (*numeric.Calculator).Power, a, b)
	}
	return nullOrMismatch(a, "^", b)
}

// Negate is -a.
func Negate(mem *ctx.Context, a Value) Value {
	switch a.Kind() {
	case KindNull:
		return Null
	case KindInt:
		if a.Int() == math.MinInt64 {
			panic(Overflow("-(%d)", a.Int()))
		}
		return Int(-a.Int())
	case KindFloat:
		return Float(-a.Float())
	case KindNumeric:
		return unary(mem, (*numeric.Calculator).Negate, a)
	case KindDuration:
		return Duration(mem, a.Duration().Negated())
	}
	panic(typeError("cannot negate %s", a.Kind().WithArticle()))
}

func bothInts(a, b Value) bool { return a.Kind() == KindInt && b.Kind() == KindInt }

func bothMachineNumbers(a, b Value) bool {
	return (TypeInt | TypeFloat).Has(a.Kind()) && (TypeInt | TypeFloat).Has(b.Kind())
}

func bothNumbers(a, b Value) bool { return a.IsNumber() && b.IsNumber() }

func joinLists(mem *ctx.Context, a, b Value) Value {
	length := func(v Value) int {
		if v.Kind() == KindList {
			return v.Len()
		}
		return 1
	}
	fill := func(out []Value, v Value) {
		if v.Kind() == KindList {
			v.CopyItems(out, 0)
		} else {
			out[0] = v
		}
	}
	items := NewItems(mem, length(a)+length(b))
	fill(items[:length(a)], a)
	fill(items[length(a):], b)
	return List(items)
}

// typeJoinable is what + joins to a string.
const typeJoinable = TypeString | TypeBool | TypeNumber | typeTimed

// joinStrings takes two values of typeJoinable, of which at least one is a string.
func joinStrings(mem *ctx.Context, a, b Value) Value {
	var room [maxPlainText]byte
	left, right := joinedText(room[:0], a), joinedText(room[:0], b)
	joined, bytes := NewBytes(mem, KindString, len(left)+len(right))
	copy(bytes[copy(bytes, left):], right)
	return joined
}

// joinedText is the text that Neo4j joins to a string, in which a time always has its seconds.
func joinedText(room []byte, v Value) []byte {
	switch {
	case v.Kind() == KindBool:
		return strconv.AppendBool(room, v.Bool())
	case TypeTemporal.Has(v.Kind()):
		return v.Moment().AppendWithSeconds(room)
	}
	return plainText(room, v)
}

func withoutKey(mem *ctx.Context, m Value, key string) Value {
	entries, kept := NewEntries(mem, m.Len()), 0
	for _, entry := range m.Entries() {
		if entry.Key.Str() != key {
			entries[kept] = entry
			kept++
		}
	}
	return SortedMap(entries[:kept])
}

// Overflow is the error for an integer result, which the format describes, past 64 bits.
func Overflow(format string, args ...any) *fault.Error {
	return fault.New(fault.Arithmetic, "IntegerOverflow", "integer overflow: "+format+" does not fit in 64 bits", args...)
}

func overflow(a Value, operator string, b Value) *fault.Error {
	return Overflow("%d %s %d", a.Int(), operator, b.Int())
}

func divisionByZero(a Value, operator string) *fault.Error {
	return fault.New(fault.Arithmetic, "DivisionByZero", "division by zero: %d %s 0", a.Int(), operator)
}

func nullOrMismatch(a Value, operator string, b Value) Value {
	if a.IsNull() || b.IsNull() {
		return Null
	}
	panic(mismatch(a, operator, b))
}

func mismatch(a Value, operator string, b Value) *fault.Error {
	return typeError("cannot apply %s to %s and %s", operator, a.Kind().WithArticle(), b.Kind().WithArticle())
}
