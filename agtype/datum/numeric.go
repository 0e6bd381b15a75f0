package datum

import (
	"math"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/numeric"
	"github.com/ebbgraph/ebb/ctx"
)

// The payload of a numeric is a numeric.Decimal: its canonical text, such as -12.50.
func (v Value) decimal() numeric.Decimal { return v.Bytes() }

// keep copies a calculator's result into mem, and releases the calculator. A nil result becomes null.
func keep(mem *ctx.Context, c *numeric.Calculator, result numeric.Decimal) (v Value) {
	if result != nil {
		v = copyBytes(mem, KindNumeric, result)
	}
	c.Release()
	return v
}

// ToNumeric converts any number. A float keeps fifteen digits, as in PostgreSQL.
func ToNumeric(mem *ctx.Context, number Value) Value {
	switch number.Kind() {
	case KindInt:
		var room [maxNumberText]byte
		return copyBytes(mem, KindNumeric, strconv.AppendInt(room[:0], number.Int(), 10))
	case KindFloat:
		c := numeric.Acquire()
		return keep(mem, c, c.FromFloat(number.Float()))
	}
	return number
}

// ParseNumeric reads the whole of text as a numeric, with every digit and its scale.
// Text that is no number is null, and one with too many digits is an error.
func ParseNumeric(mem *ctx.Context, text string) Value {
	c := numeric.Acquire()
	return keep(mem, c, c.Parse(text))
}

// NumericToInt drops a numeric's fraction. It is null if the rest is no 64-bit
// integer. A cast, which rounds, calls NumericRound first.
func NumericToInt(v Value) Value {
	if i, fits := v.decimal().Int(); fits {
		return Int(i)
	}
	return Null
}

// NumericSign is -1, 0 or 1, and 0 for NaN.
func NumericSign(v Value) int {
	if v.decimal().IsNaN() {
		return 0
	}
	return v.decimal().Sign()
}

// NumericAbs is a numeric without its sign.
func NumericAbs(mem *ctx.Context, v Value) Value {
	return copyBytes(mem, KindNumeric, v.decimal().Abs())
}

// NumericRound rounds a numeric to this many places, and a half away from zero.
func NumericRound(mem *ctx.Context, v Value, places int) Value {
	c := numeric.Acquire()
	return keep(mem, c, c.Round(v.decimal(), places))
}

// NumericCeil rounds a numeric up to a whole one.
func NumericCeil(mem *ctx.Context, v Value) Value { return unary(mem, (*numeric.Calculator).Ceil, v) }

// NumericFloor rounds a numeric down to a whole one.
func NumericFloor(mem *ctx.Context, v Value) Value { return unary(mem, (*numeric.Calculator).Floor, v) }

// NumericExp is e to a numeric.
func NumericExp(mem *ctx.Context, v Value) Value { return unary(mem, (*numeric.Calculator).Exp, v) }

// NumericSqrt is a numeric's square root, or null below zero, as in AGE.
func NumericSqrt(mem *ctx.Context, v Value) Value {
	if v.decimal().Sign() < 0 {
		return Null
	}
	return unary(mem, (*numeric.Calculator).Sqrt, v)
}

// NumericLog is a numeric's natural logarithm, or null from zero down, as in AGE.
func NumericLog(mem *ctx.Context, v Value) Value {
	if v.decimal().Sign() <= 0 {
		return Null
	}
	return unary(mem, (*numeric.Calculator).Ln, v)
}

// NumericLog10 is NumericLog to base ten.
func NumericLog10(mem *ctx.Context, v Value) Value {
	if v.decimal().Sign() <= 0 {
		return Null
	}
	return unary(mem, (*numeric.Calculator).Log10, v)
}

func unary(mem *ctx.Context, f func(*numeric.Calculator, numeric.Decimal) numeric.Decimal, v Value) Value {
	c := numeric.Acquire()
	return keep(mem, c, f(c, v.decimal()))
}

// exactly applies an operator in decimal arithmetic. At least one operand is a numeric.
func exactly(mem *ctx.Context, f func(*numeric.Calculator, numeric.Decimal, numeric.Decimal) numeric.Decimal, a, b Value) Value {
	a, b = ToNumeric(mem, a), ToNumeric(mem, b)
	c := numeric.Acquire()
	return keep(mem, c, f(c, a.decimal(), b.decimal()))
}

func (v Value) numericAsFloat() float64 {
	if d := v.decimal(); d.ExceedsFloats() { // strconv allocates to say so
		return math.Inf(d.Sign())
	}
	f, _ := strconv.ParseFloat(v.Str(), 64) // out of range, it gives the infinity
	return f
}

// orderNumeric compares a numeric with any number. A float counts as the digits that
// it prints as, so that 0.1 equals 0.1::numeric and the order stays transitive.
func orderNumeric(a, b Value) int {
	switch b.Kind() {
	case KindNumeric:
		return numeric.Compare(a.decimal(), b.decimal())
	case KindInt:
		var room [maxNumberText]byte
		return numeric.Compare(a.decimal(), strconv.AppendInt(room[:0], b.Int(), 10))
	}
	var room [len("-0.") + 324 + 17]byte // the least float, without an exponent
	return numeric.Compare(a.decimal(), numeric.AppendFloat(room[:0], b.Float()))
}

// digestNumeric gives the digest of the integer or float that v equals, if there is one.
func digestNumeric(seed uint64, v Value) uint64 {
	d := v.decimal()
	if i, fits := d.Int(); fits && d.IsWhole() {
		return uint64(i)
	}
	if d.IsNaN() {
		return digest(Float(math.NaN()))
	}
	if f := Float(v.numericAsFloat()); orderNumeric(v, f) == 0 {
		return digest(f)
	}
	return digestBytes(seed, v.Substring(0, len(d.Trimmed())))
}
