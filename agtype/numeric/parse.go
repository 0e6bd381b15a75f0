package numeric

import (
	"math"
	"strconv"
	"strings"
)

// Parse reads the whole of text as a decimal number with an optional exponent, NaN
// or an infinity. It returns nil for other text, and raises an error past the limits.
func (c *Calculator) Parse(text string) Decimal {
	unsigned, negative := cutSign(text)
	switch {
	case strings.EqualFold(text, "NaN"):
		return nan
	case !strings.EqualFold(unsigned, "Infinity") && !strings.EqualFold(unsigned, "Inf"):
		return c.parseFinite(unsigned, negative)
	case negative:
		return minusInfinity
	}
	return infinity
}

func (c *Calculator) parseFinite(text string, negative bool) Decimal {
	whole, rest := cutDigits(text)
	fraction := ""
	if rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || len(whole)+len(fraction) == 0 {
		return nil
	}
	scale := len(fraction) - exponent
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		fraction = strings.TrimLeft(fraction, "0")
	}
	if len(whole)+len(fraction) > MaxWholeDigits+MaxScale {
		panic(overflow())
	}
	c.digits = append(append(c.digits[:0], whole...), fraction...)
	return c.spell(negative, scale)
}

// parseExponent stops counting far past the limits.
func parseExponent(text string) (exponent int, ok bool) {
	if text == "" {
		return 0, true
	}
	unsigned, negative := cutSign(text[1:])
	digits, rest := cutDigits(unsigned)
	for i := range len(digits) {
		exponent = min(exponent*10+int(digits[i]-'0'), 1<<30)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, (text[0] == 'e' || text[0] == 'E') && digits != "" && rest == ""
}

func cutSign(text string) (unsigned string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func cutDigits(text string) (digits, rest string) {
	at := 0
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return text[:at], text[at:]
}

// FromFloat keeps the fifteen digits that every float holds, as PostgreSQL does.
func (c *Calculator) FromFloat(f float64) Decimal {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return AppendFloat(nil, f)
	}
	var room [32]byte
	return c.Parse(string(strconv.AppendFloat(room[:0], f, 'g', 15, 64)))
}
