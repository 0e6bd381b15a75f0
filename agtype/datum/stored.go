package datum

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
)

// storedJSONNull is the type's name in the typed text that a file has for JSONNull.
const storedJSONNull = "jsonb"

// WriteStored is WriteBinary for a database's file, which must tell JSONNull from null, and keep a list packed.
func (b *Buffer) WriteStored(v Value) {
	switch v.Kind() {
	case KindJSONNull:
		start := b.openExtension(ExtensionTypedText, 2)
		b.WriteString(storedJSONNull)
		b.WriteString("null")
		b.closeExtension(start)
	case KindList: // it may be an array of jsonb
		if v.IsPacked() {
			b.packFloats(v)
			return
		}
		b.WriteArrayHeader(v.Len())
		for _, item := range v.Items() {
			b.WriteStored(item)
		}
	default:
		b.WriteBinary(v, nil, nil)
	}
}

// ReadStored is ReadBinary for the first of the values in data, which a database
// wrote, perhaps long ago.
func ReadStored(mem *ctx.Context, data []byte) (v Value, rest []byte) {
	r := binaryReader{mem: mem, rest: data, awaited: 1, stored: true}
	v = r.value(0)
	return v, r.rest
}

// parseStoredText is parseTypedText, but takes a datetime's offset on trust: the rules
// of its zone may have changed since it was written.
func parseStoredText(mem *ctx.Context, name, text string) Value {
	if name == storedJSONNull && text == "null" {
		return JSONNull
	}
	instant, zone, isNamed := strings.Cut(text, "[")
	if zone, isClosed := strings.CutSuffix(zone, "]"); isNamed && isClosed && name == KindDateTime.String() {
		m := temporal.Parse(temporal.DateTime, instant)
		m.Zone.Name = temporal.ParseZone(zone).Name
		return Moment(mem, m)
	}
	return parseTypedText(mem, name, text)
}
