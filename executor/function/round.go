package function

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/numeric"
)

// maxPlaces lies beyond every digit of every number, on either side of the point.
const maxPlaces = numeric.MaxWholeDigits + 1

// roundingMode is one of Java's, as Neo4j offers them. Up is away from zero.
type roundingMode int

const (
	halfUp roundingMode = iota
	halfDown
	halfEven
	up
	down
	toCeiling
	toFloor
)

var roundingModes = []string{"HALF_UP", "HALF_DOWN", "HALF_EVEN", "UP", "DOWN", "CEILING", "FLOOR"}

func round(env *Env, args []datum.Value) datum.Value {
	if args[0].IsNull() || len(args) > 2 && args[2].IsNull() {
		return datum.Null
	}
	places, mode := 0, halfUp
	if len(args) > 1 && !args[1].IsNull() {
		precision := args[1].AsFloat()
		if math.IsNaN(precision) {
			panic(outOfRange("round(): precision must not be NaN"))
		}
		places = int(min(max(precision, -maxPlaces), maxPlaces))
	}
	if len(args) > 2 {
		mode = roundingMode(slices.Index(roundingModes, args[2].Str()))
		if mode < 0 {
			panic(invalidArgument("round(): mode must be one of %v, not %.60q", roundingModes, args[2].Str()))
		}
	}
	if args[0].Kind() == datum.KindNumeric {
		return roundNumeric(env, args[0], places, mode)
	}
	x := args[0].AsFloat()
	if places == 0 && mode == halfUp || math.IsNaN(x) || math.IsInf(x, 0) {
		return whole(math.Round(x))
	}
	return whole(roundFloat(x, places, mode))
}

// whole makes the result of rounding, which is never a negative zero.
func whole(f float64) datum.Value {
	if f == 0 {
		return datum.Float(0)
	}
	return datum.Float(f)
}

// goesUp reports whether the first kept digits of a number are rounded away from
// zero. If kept is negative, the cut lies that far before them.
func (m roundingMode) goesUp(digits []byte, kept int, negative bool) bool {
	dropped := bytes.TrimRight(digits[min(max(kept, 0), len(digits)):], "0")
	switch {
	case len(dropped) == 0 || m == down:
		return false
	case m >= up:
		return m == up || (m == toFloor) == negative
	case kept < 0:
		return false
	case len(dropped) > 1 || dropped[0] != '5':
		return dropped[0] >= '5'
	}
	return m == halfUp || m == halfEven && kept > 0 && digits[kept-1]%2 == 1
}

// roundFloat rounds the digits that x prints as. So 2.675 goes to 2.68, although
// the float itself lies just below the half.
func roundFloat(x float64, places int, mode roundingMode) float64 {
	var room [32]byte
	text := strconv.AppendFloat(room[:0], math.Abs(x), 'e', -1, 64)
	mark := bytes.IndexByte(text, 'e')
	exponent, _ := strconv.Atoi(string(text[mark+1:]))
	digits := text[:mark]
	if len(digits) > 1 { // close up the point
		digits[1] = digits[0]
		digits = digits[1:]
	}

	kept := exponent + 1 + places
	if kept >= len(digits) {
		return x
	}
	var rounded int64
	for _, digit := range digits[:max(kept, 0)] {
		rounded = rounded*10 + int64(digit-'0')
	}
	if mode.goesUp(digits, kept, x < 0) {
		rounded++
	}
	return math.Copysign(decimal(rounded, -places), x)
}

// roundNumeric leaves the arithmetic to halfUp, by making the first digit dropped a 9 or a 0.
func roundNumeric(env *Env, v datum.Value, places int, mode roundingMode) datum.Value {
	env.spendBytes(v.Len())
	unsigned, negative := bytes.CutPrefix(v.Bytes(), []byte("-"))
	wholePart, fraction, _ := bytes.Cut(unsigned, []byte("."))
	if mode == halfUp || places >= len(fraction) || !numeric.Decimal(v.Bytes()).IsFinite() {
		return datum.NumericRound(env.Mem, v, places)
	}
	_, room := datum.NewBytes(env.Mem, datum.KindString, len(unsigned))
	digits, kept := append(append(room[:0], wholePart...), fraction...), len(wholePart)+places
	stand, text := datum.NewBytes(env.Mem, datum.KindString, len(digits)+len("-0e-10000"))
	text = text[:0]
	if negative {
		text = append(text, '-')
	}
	text = append(append(text, digits[:max(kept, 0)]...), '0')
	if mode.goesUp(digits, kept, negative) {
		text[len(text)-1] = '9'
	}
	text = strconv.AppendInt(append(text, 'e'), int64(-places-1), 10)
	return datum.NumericRound(env.Mem, datum.ParseNumeric(env.Mem, stand.Str()[:len(text)]), places)
}

// decimal returns the float nearest to digits times ten to the exponent.
func decimal(digits int64, exponent int) float64 {
	var room [32]byte
	text := append(strconv.AppendInt(room[:0], digits, 10), 'e')
	// Past the largest float this gives infinity, as arithmetic would.
	f, _ := strconv.ParseFloat(string(strconv.AppendInt(text, int64(exponent), 10)), 64)
	return f
}
