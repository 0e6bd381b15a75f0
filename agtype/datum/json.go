package datum

import (
	"strings"

	"github.com/ebbgraph/ebb/ctx"
)

// A value of SQL's jsonb is made of ordinary maps, lists, strings, booleans and numbers, so
// Cypher and the hosts read it as they read any other. WriteJSON gives back every digit of it.

// JSONNull is a whole jsonb value that is JSON's null, which SQL tells from its own NULL.
// Inside a JSON array or object, and in a result, it is plain Null.
var JSONNull = Value{0, uint64(KindJSONNull)}

// AsJSON makes a whole jsonb value of a member of a JSON array or object.
func (v Value) AsJSON() Value {
	if v.IsNull() {
		return JSONNull
	}
	return v
}

// AsMember is the reverse of AsJSON.
func (v Value) AsMember() Value {
	if v.Kind() == KindJSONNull {
		return Null
	}
	return v
}

// WriteJSONBytes writes the text of a jsonb value as one MessagePack bin.
func (b *Buffer) WriteJSONBytes(v Value) {
	start := b.used
	b.used += len(append(b.spare(2), markBin8, 0))
	b.WriteJSON(v, nil, nil)
	b.setLength(start, b.used-start-2, markBin32)
}

// ParseJSON builds in mem the jsonb value that text holds. It raises an ArgumentError for other text.
func ParseJSON(mem *ctx.Context, text string) Value {
	p := textParser{mem: mem, text: text, json: true}
	return p.whole().AsJSON()
}

// ParsePlainJSON is ParseJSON as Cypher wants it: a number that is no integer is a float, and null is Null.
func ParsePlainJSON(mem *ctx.Context, text string) Value {
	p := textParser{mem: mem, text: text, json: true, floats: true}
	return p.whole()
}

// parseJSONNumber gives null for a word that JSON's grammar does not allow.
func parseJSONNumber(mem *ctx.Context, word string) Value {
	unsigned := strings.TrimPrefix(word, "-")
	rest := trimDigits(unsigned)
	if whole := len(unsigned) - len(rest); whole == 0 || whole > 1 && unsigned[0] == '0' {
		return Null
	}
	if fraction, hasPoint := strings.CutPrefix(rest, "."); hasPoint && trimDigits(fraction) == fraction {
		return Null
	}
	number := ParseNumber(word)
	if number.Kind() == KindInt || number.Kind() == KindFloat && printsAs(number.Float(), word) {
		return number
	}
	number = ParseNumeric(mem, word)
	if number.IsNull() {
		return Null
	}
	return JSONNumber(number)
}

// JSONNumber gives a finite numeric the form that it has within jsonb: an integer or a
// float if one prints with just the same digits, since hosts have those types, and else itself.
func JSONNumber(numeric Value) Value {
	if numeric.Len() > maxNumberText {
		return numeric
	}
	number := ParseNumber(numeric.Str())
	if number.Kind() == KindInt || printsAs(number.Float(), numeric.Str()) {
		return number
	}
	return numeric
}

// printsAs also refuses an exponent and a negative zero, which a numeric never has.
func printsAs(f float64, text string) bool {
	var room [maxNumberText]byte
	return string(appendFloat(room[:0], f)) == text && !strings.Contains(text, "e") && text != "-0.0"
}
