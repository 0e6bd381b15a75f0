package datum

import (
	"encoding/binary"
	"math"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/ctx"
)

// The binary form is MessagePack with these extension types. The payload of
// each but ExtensionFloats is a MessagePack array.
const (
	ExtensionVertex    = 1 // [id, [labels], {properties}]
	ExtensionEdge      = 2 // [id, type, start id, end id, {properties}]
	ExtensionPath      = 3 // [vertex, edge, vertex, ...]
	ExtensionTypedText = 4 // [type name, text], for numerics and temporals
	ExtensionFloats    = 5 // little-endian 32-bit floats: a packed list, in parameters and files
	ExtensionPoint     = 6 // [srid, x, y] or [srid, x, y, z]
)

// The MessagePack markers that are handled without msgp.
const (
	markNil     = 0xc0
	markFalse   = 0xc2
	markBin8    = 0xc4
	markBin32   = 0xc6
	markExt8    = 0xc7
	markExt32   = 0xc9
	markFixExt1 = 0xd4
	markStr8    = 0xd9
	markStr32   = 0xdb
)

// WriteBinary writes v in the binary form. Its arguments are those of WriteText.
func (b *Buffer) WriteBinary(v Value, entities Entities, scratch *ctx.Context) {
	switch v.Kind() {
	case KindNull, KindJSONNull:
		b.appendByte(markNil)
	case KindBool:
		b.appendByte(markFalse + byte(truth(v.Bool())))
	case KindInt:
		b.WriteInt(v.Int())
	case KindFloat:
		b.used += len(msgp.AppendFloat64(b.spare(msgp.Float64Size), v.Float()))
	case KindVertex:
		b.packVertex(v, entities, scratch)
	case KindEdge:
		b.packEdge(v, entities, scratch)
	case KindList:
		b.WriteArrayHeader(v.Len())
		for i := range v.Len() {
			b.WriteBinary(v.Item(i), entities, scratch)
		}
	case KindMap:
		if v.IsVirtual() {
			entity, entities := v.standIn()
			b.WriteBinary(entity, entities, scratch)
			return
		}
		b.used += len(msgp.AppendMapHeader(b.spare(msgp.MapHeaderSize), uint32(v.Len())))
		b.packChildren(v, entities, scratch)
	case KindPath:
		start := b.openExtension(ExtensionPath, v.Len())
		b.packChildren(v, entities, scratch)
		b.closeExtension(start)
	case KindString:
		b.WriteString(v.Str())
	case KindNumeric, KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		b.packTypedText(v)
	case KindPoint:
		b.packPoint(v.Point())
	default:
		panic(unhandled(v.Kind()))
	}
}

// WriteArrayHeader starts a MessagePack array of n values.
func (b *Buffer) WriteArrayHeader(n int) {
	b.used += len(msgp.AppendArrayHeader(b.spare(msgp.ArrayHeaderSize), uint32(n)))
}

// WriteInt writes an integer in the binary form.
func (b *Buffer) WriteInt(i int64) {
	b.used += len(msgp.AppendInt64(b.spare(msgp.Int64Size), i))
}

// WriteString writes a string in the binary form.
func (b *Buffer) WriteString(s string) {
	b.used += len(msgp.AppendString(b.spare(msgp.StringPrefixSize+len(s)), s))
}

func (b *Buffer) packTypedText(v Value) {
	var room [maxPlainText]byte
	text := plainText(room[:0], v)
	start := b.openExtension(ExtensionTypedText, 2)
	b.WriteString(v.Kind().String())
	b.used += len(msgp.AppendStringFromBytes(b.spare(msgp.StringPrefixSize+len(text)), text))
	b.closeExtension(start)
}

func (b *Buffer) packChildren(v Value, entities Entities, scratch *ctx.Context) {
	for _, child := range v.children() {
		b.WriteBinary(child, entities, scratch)
	}
}

func (b *Buffer) packVertex(v Value, entities Entities, scratch *ctx.Context) {
	start := b.openExtension(ExtensionVertex, 3)
	b.WriteInt(v.ID())
	labels := entities.Labels(v)
	b.WriteArrayHeader(len(labels))
	for _, label := range labels {
		b.WriteString(label)
	}
	b.WriteBinary(entities.Properties(scratch, v), entities, scratch)
	b.closeExtension(start)
}

func (b *Buffer) packEdge(v Value, entities Entities, scratch *ctx.Context) {
	start := b.openExtension(ExtensionEdge, 5)
	b.WriteInt(v.ID())
	b.WriteString(entities.Labels(v)[0])
	from, to := entities.Endpoints(v)
	b.WriteInt(from.ID())
	b.WriteInt(to.ID())
	b.WriteBinary(entities.Properties(scratch, v), entities, scratch)
	b.closeExtension(start)
}

// The length of a cell or an extension is known only once it is written. So each
// opens with a length of one byte, which closing fills in, or widens to four.

func (b *Buffer) openString() (start int) {
	start = b.used
	b.used += len(append(b.spare(2), markStr8, 0))
	return start
}

func (b *Buffer) closeString(start int) { b.setLength(start, b.used-start-2, markStr32) }

func (b *Buffer) openExtension(extension byte, fields int) (start int) {
	start = b.used
	b.used += len(append(b.spare(3), markExt8, 0, extension))
	b.WriteArrayHeader(fields)
	return start
}

func (b *Buffer) closeExtension(start int) { b.setLength(start, b.used-start-3, markExt32) }

func (b *Buffer) setLength(start, length int, wideMark byte) {
	if length <= math.MaxUint8 {
		b.room[start+1] = byte(length)
		return
	}
	b.spare(3)
	copy(b.room[start+5:], b.room[start+2:b.used])
	b.used += 3
	b.room[start] = wideMark
	binary.BigEndian.PutUint32(b.room[start+1:], uint32(length))
}
