package datum

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
)

// Numerics and temporals travel as typed text: the name of their kind, and their plain text.

// maxPlainText is the most bytes that plainText writes.
const maxPlainText = max(maxNumberText, temporal.MaxText, maxPointText)

// PlainText makes the string that is the text of a number, a temporal, a duration or a point,
// with no quotes and no ::type.
func PlainText(mem *ctx.Context, v Value) Value {
	var room [maxPlainText]byte
	return copyBytes(mem, KindString, plainText(room[:0], v))
}

// plainText views the text of a string, a number, a temporal or a point, in room if it must be written.
func plainText(room []byte, v Value) []byte {
	switch v.Kind() {
	case KindString, KindNumeric:
		return v.Bytes()
	case KindInt, KindFloat:
		return appendNumber(room, v)
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime:
		return v.Moment().AppendText(room)
	case KindDuration:
		return v.Duration().AppendText(room)
	case KindPoint:
		return AppendPoint(room, v.Point())
	}
	panic(unhandled(v.Kind()))
}

// parseTypedText builds the value that a type's name and a plain text stand for.
func parseTypedText(mem *ctx.Context, name, text string) Value {
	switch kind := kindNamed(name); {
	case TypeTemporal.Has(kind):
		return Moment(mem, temporal.Parse(temporal.Kind(kind-KindDate), text))
	case kind == KindDuration:
		return Duration(mem, temporal.ParseDuration(text))
	case kind == KindPoint:
		return Point(mem, spatial.Parse(text, ""))
	case kind != KindNumeric:
		panic(badValue("text cannot be read as the type %.40q", name))
	}
	v := ParseNumeric(mem, text)
	if v.IsNull() {
		panic(badValue("%.40q is not a numeric", text))
	}
	return v
}

// kindNamed is KindNull for a name that no kind has.
func kindNamed(name string) Kind { return Kind(max(slices.Index(kindNames[:], name), 0)) }
