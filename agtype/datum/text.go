package datum

import (
	"math"
	"strconv"

	"github.com/ebbgraph/ebb/ctx"
)

// WriteText writes v in AGE's text form. The properties of entities are built in
// scratch, which the caller rewinds. Both entities and scratch may be nil when v
// holds no entity.
func (b *Buffer) WriteText(v Value, entities Entities, scratch *ctx.Context) {
	b.printValue(v, &textForm{entities: entities, scratch: scratch})
}

// WriteJSON writes v as plain JSON: the text form without its ::suffixes, with
// NaN and the infinities as strings, and with a point as a map.
func (b *Buffer) WriteJSON(v Value, entities Entities, scratch *ctx.Context) {
	b.printValue(v, &textForm{entities: entities, scratch: scratch, json: true})
}

// WriteTextCell writes what WriteText does as one MessagePack string.
func (b *Buffer) WriteTextCell(v Value, entities Entities, scratch *ctx.Context) {
	start := b.openString()
	b.WriteText(v, entities, scratch)
	b.closeString(start)
}

// WriteJSONCell writes what WriteJSON does as one MessagePack string. Entities also have their
// ids as strings, since most readers of JSON round an integer beyond 2^53.
func (b *Buffer) WriteJSONCell(v Value, entities Entities, scratch *ctx.Context) {
	start := b.openString()
	b.printValue(v, &textForm{entities: entities, scratch: scratch, json: true, elementIDs: true})
	b.closeString(start)
}

// textForm does not hold the Buffer, which would then escape to the Go heap.
type textForm struct {
	entities   Entities
	scratch    *ctx.Context
	json       bool
	elementIDs bool
}

func (b *Buffer) printValue(v Value, form *textForm) {
	switch v.Kind() {
	case KindNull, KindJSONNull:
		b.Append("null")
	case KindBool:
		b.Append(strconv.FormatBool(v.Bool()))
	case KindInt:
		b.printInt(v.Int())
	case KindFloat:
		b.printFloat(v.Float(), form)
	case KindVertex:
		b.printVertex(v, form)
	case KindEdge:
		b.printEdge(v, form)
	case KindList:
		b.printItems(v, form)
	case KindMap:
		if v.IsVirtual() {
			entity, entities := v.standIn()
			b.printValue(entity, &textForm{entities: entities, json: form.json})
			return
		}
		b.printEntries(v.Entries(), form)
	case KindPath:
		b.printItems(v, form)
		b.printSuffix("::path", form)
	case KindString:
		b.printQuoted(v.Str())
	case KindNumeric:
		b.printNumeric(v, form)
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		b.printTypedText(v, form)
	case KindPoint:
		if form.json {
			b.printPointAsJSON(v.Point())
		} else {
			b.printTypedText(v, form)
		}
	default:
		panic(unhandled(v.Kind()))
	}
}

func (b *Buffer) printInt(i int64) {
	b.used += len(strconv.AppendInt(b.spare(maxNumberText), i, 10))
}

func (b *Buffer) printFloat(f float64, form *textForm) {
	needsQuotes := form.json && (math.IsNaN(f) || math.IsInf(f, 0))
	if needsQuotes {
		b.appendByte('"')
	}
	b.used += len(appendFloat(b.spare(maxNumberText), f))
	if needsQuotes {
		b.appendByte('"')
	}
}

func (b *Buffer) printNumeric(v Value, form *textForm) {
	if form.json && !v.decimal().IsFinite() {
		b.printQuoted(v.Str())
		return
	}
	b.Append(v.Str())
	b.printSuffix("::numeric", form)
}

// printTypedText writes the text as it is: nothing in it needs escaping, even in a zone's name.
func (b *Buffer) printTypedText(v Value, form *textForm) {
	b.appendByte('"')
	b.used += len(plainText(b.spare(maxPlainText), v))
	b.appendByte('"')
	b.printSuffix("::", form)
	b.printSuffix(v.Kind().String(), form)
}

func (b *Buffer) printSuffix(cast string, form *textForm) {
	if !form.json {
		b.Append(cast)
	}
}

func (b *Buffer) printSeparator(i int) {
	if i > 0 {
		b.Append(", ")
	}
}

func (b *Buffer) printItems(list Value, form *textForm) {
	b.appendByte('[')
	for i, item := range list.All() {
		b.printSeparator(i)
		b.printValue(item, form)
	}
	b.appendByte(']')
}

func (b *Buffer) printEntries(entries []Entry, form *textForm) {
	b.appendByte('{')
	for i, entry := range entries {
		b.printSeparator(i)
		b.printQuoted(entry.Key.Str())
		b.Append(": ")
		b.printValue(entry.Value, form)
	}
	b.appendByte('}')
}

func (b *Buffer) printVertex(v Value, form *textForm) {
	labels := form.entities.Labels(v)
	b.printEntityStart(v, labels, form)
	if len(labels) > 1 {
		b.Append(`, "labels": [`)
		for i, label := range labels {
			b.printSeparator(i)
			b.printQuoted(label)
		}
		b.appendByte(']')
	}
	b.printEntityEnd(v, "::vertex", form)
}

func (b *Buffer) printEdge(v Value, form *textForm) {
	b.printEntityStart(v, form.entities.Labels(v), form)
	start, end := form.entities.Endpoints(v)
	b.Append(`, "end_id": `)
	b.printID(end, "endElementId", form)
	b.Append(`, "start_id": `)
	b.printID(start, "startElementId", form)
	b.printEntityEnd(v, "::edge", form)
}

func (b *Buffer) printID(entity Value, stringKey string, form *textForm) {
	b.printInt(entity.ID())
	if form.elementIDs {
		b.Append(`, "`)
		b.Append(stringKey)
		b.Append(`": "`)
		b.printInt(entity.ID())
		b.appendByte('"')
	}
}

func (b *Buffer) printEntityStart(v Value, labels []string, form *textForm) {
	b.Append(`{"id": `)
	b.printID(v, "elementId", form)
	b.Append(`, "label": `)
	if len(labels) == 0 {
		b.printQuoted("")
	} else {
		b.printQuoted(labels[0])
	}
}

func (b *Buffer) printEntityEnd(v Value, cast string, form *textForm) {
	b.Append(`, "properties": `)
	b.printEntries(form.entities.Properties(form.scratch, v).Entries(), form)
	b.appendByte('}')
	b.printSuffix(cast, form)
}

// escapes gives the letter that follows a backslash for each byte that needs one.
var escapes = [256]byte{
	'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'b', 't', 'n', 'u', 'f', 'r', 'u', 'u',
	'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u',
	'"': '"', '\\': '\\',
}

func (b *Buffer) printQuoted(s string) {
	const hex = "0123456789abcdef"
	b.appendByte('"')
	written := 0
	for i := range len(s) {
		letter := escapes[s[i]]
		if letter == 0 {
			continue
		}
		b.Append(s[written:i])
		written = i + 1
		escape := append(b.spare(len(`\u0000`)), '\\', letter)
		if letter == 'u' {
			escape = append(escape, '0', '0', hex[s[i]>>4], hex[s[i]&15])
		}
		b.used += len(escape)
	}
	b.used += len(append(append(b.spare(len(s)-written+1), s[written:]...), '"'))
}
