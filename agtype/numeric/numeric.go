// Package numeric is exact decimal arithmetic, with PostgreSQL's rules for the
// scale of each result.
package numeric

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Limits on the digits before and after the point. One operation cannot be
// cancelled, so they keep the slowest short.
const (
	MaxWholeDigits = 10_000
	MaxScale       = 1_000
)

// Decimal is a number as its one canonical text, in ASCII:
//
//	["-"] whole ["." fraction] | "NaN" | "Infinity" | "-Infinity"
//
// The whole part is "0" or has no leading zero, the fraction's length is the scale,
// and zero has no sign. So printing and comparing need no conversion.
type Decimal []byte

var (
	zero, one, minusOne     = Decimal("0"), Decimal("1"), Decimal("-1")
	nan                     = Decimal("NaN")
	infinity, minusInfinity = Decimal("Infinity"), Decimal("-Infinity")
)

// IsNaN reports whether d is not a number.
func (d Decimal) IsNaN() bool { return d[0] == 'N' }

// IsFinite reports whether d is neither NaN nor an infinity.
func (d Decimal) IsFinite() bool { return d[len(d)-1] <= '9' }

// Sign is -1, 0 or 1. That of NaN is 1.
func (d Decimal) Sign() int {
	switch {
	case d[0] == '-':
		return -1
	case d[0] == '0' && len(d.Trimmed()) == 1:
		return 0
	}
	return 1
}

// Abs views d without its sign.
func (d Decimal) Abs() Decimal {
	if d[0] == '-' {
		return d[1:]
	}
	return d
}

// Trimmed views d at the least scale that keeps its value. Equal numbers trim alike.
func (d Decimal) Trimmed() Decimal {
	if d.scale() == 0 {
		return d
	}
	end := len(d)
	for d[end-1] == '0' {
		end--
	}
	if d[end-1] == '.' {
		end--
	}
	return d[:end]
}

// Int returns the whole part of d, if that fits in 64 bits.
func (d Decimal) Int() (i int64, fits bool) {
	whole := d.whole()
	if !d.IsFinite() || len(whole) > 19 {
		return 0, false
	}
	var size uint64
	for _, digit := range whole {
		size = size*10 + uint64(digit-'0')
	}
	if d[0] == '-' {
		return -int64(size), size <= 1<<63
	}
	return int64(size), size < 1<<63
}

// ExceedsFloats reports whether d has more whole digits than any float.
func (d Decimal) ExceedsFloats() bool { return len(d.whole()) > 309 }

// IsWhole reports whether d has no fraction, or one of zeros.
func (d Decimal) IsWhole() bool { return d.Trimmed().scale() == 0 }

// Compare orders two numbers as -1, 0 or 1. NaN is the largest.
func Compare(a, b Decimal) int {
	if !a.IsFinite() || !b.IsFinite() {
		return cmp.Compare(a.tier(), b.tier())
	}
	switch {
	case a[0] == '-' && b[0] == '-':
		a, b = b[1:], a[1:]
	case a[0] == '-':
		return -1
	case b[0] == '-':
		return 1
	}
	if order := cmp.Compare(len(a.whole()), len(b.whole())); order != 0 {
		return order
	}
	return bytes.Compare(a.Trimmed(), b.Trimmed())
}

// tier orders -Infinity, the finite numbers, Infinity and NaN.
func (d Decimal) tier() int {
	switch {
	case d.IsFinite():
		return 0
	case d.IsNaN():
		return 2
	}
	return d.Sign()
}

func (d Decimal) whole() []byte {
	d = d.Abs()
	if point := bytes.IndexByte(d, '.'); point >= 0 {
		return d[:point]
	}
	return d
}

func (d Decimal) scale() int {
	if point := bytes.IndexByte(d, '.'); point >= 0 {
		return len(d) - point - 1
	}
	return 0
}

// weight is the power of ten of d's first digit that is not zero, or 0 for zero.
func (d Decimal) weight() int {
	d = d.Abs()
	if d[0] != '0' {
		return len(d.whole()) - 1
	}
	for i := len("0."); i < len(d); i++ {
		if d[i] != '0' {
			return 1 - i
		}
	}
	return 0
}

// leading returns the first n significant digits of d, padded with zeros.
func (d Decimal) leading(n int) (digits int64) {
	for _, digit := range d {
		if n > 0 && digit >= '0' && (digits > 0 || digit > '0') {
			digits = digits*10 + int64(digit-'0')
			n--
		}
	}
	for ; n > 0; n-- {
		digits *= 10
	}
	return digits
}

// log10 estimates the logarithm of d's size, which may lie beyond every float.
func (d Decimal) log10() float64 {
	return math.Log10(float64(d.leading(17))/1e16) + float64(d.weight())
}

// estimate is close to d, or infinite.
func (d Decimal) estimate() float64 {
	return float64(d.Sign()) * float64(d.leading(17)) / 1e16 * math.Pow10(d.weight())
}

// AppendFloat adds the number that f stands for beside a Decimal: the fewest digits
// that read back as f, or all of them where f must compare exactly with integers.
func AppendFloat(room []byte, f float64) Decimal {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return nan
	case math.IsInf(f, 0):
		return signedInfinity(cmp.Compare(f, 0))
	case f == 0:
		return zero
	case size >= 1<<53 && size <= 1<<63:
		return strconv.AppendFloat(room, f, 'f', 0, 64)
	}
	return strconv.AppendFloat(room, f, 'f', -1, 64)
}

// signedInfinity is NaN for a sign of zero, as infinity times zero is.
func signedInfinity(sign int) Decimal {
	switch {
	case sign < 0:
		return minusInfinity
	case sign > 0:
		return infinity
	}
	return nan
}

func overflow() *fault.Error {
	return fault.New(fault.Arithmetic, "NumericOverflow",
		"numeric overflow: a numeric has at most %d digits before its point and %d after", MaxWholeDigits, MaxScale)
}

func divisionByZero(a Decimal, operator string) *fault.Error {
	return fault.New(fault.Arithmetic, "DivisionByZero", "division by zero: %.40s %s 0", string(a), operator)
}

func undefined(what string) *fault.Error {
	return fault.New(fault.Arithmetic, "UndefinedResult", "%s is undefined", what)
}
