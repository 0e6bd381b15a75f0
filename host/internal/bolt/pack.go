package bolt

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// MessagePack's markers for an extension, which are the two that the engine writes.
const ext8, ext32 = 0xc7, 0xc9

// keptBytes is the largest buffer that outlives its message.
const keptBytes = 1 << 20

type dictionary = map[string]any

// packer writes a message in PackStream.
type packer struct {
	out                            []byte
	hasElementIDs, legacyDateTimes bool
}

func (p *packer) start(tag byte, fields int) {
	if cap(p.out) > keptBytes {
		p.out = nil
	}
	p.out = p.out[:0]
	p.structure(tag, fields)
}

func (p *packer) structure(tag byte, fields int) {
	p.out = append(p.out, tinyStructure+byte(fields), tag)
}

func (p *packer) size(tiny, wide byte, n int) {
	switch {
	case n < 16:
		p.out = append(p.out, tiny+byte(n))
	case n <= math.MaxUint8:
		p.out = append(p.out, wide, byte(n))
	case n <= math.MaxUint16:
		p.out = binary.BigEndian.AppendUint16(append(p.out, wide+1), uint16(n))
	default:
		p.out = binary.BigEndian.AppendUint32(append(p.out, wide+2), uint32(n))
	}
}

func (p *packer) ints(values ...int64) {
	for _, i := range values {
		switch {
		case i >= leastTinyInt && i <= math.MaxInt8:
			p.out = append(p.out, byte(i))
		case i == int64(int8(i)):
			p.out = append(p.out, integer8, byte(i))
		case i == int64(int16(i)):
			p.out = binary.BigEndian.AppendUint16(append(p.out, integer8+1), uint16(i))
		case i == int64(int32(i)):
			p.out = binary.BigEndian.AppendUint32(append(p.out, integer8+2), uint32(i))
		default:
			p.out = binary.BigEndian.AppendUint64(append(p.out, integer8+3), uint64(i))
		}
	}
}

func (p *packer) float(f float64) {
	p.out = binary.BigEndian.AppendUint64(append(p.out, floatMarker), math.Float64bits(f))
}

func (p *packer) bool(b bool) {
	p.out = append(p.out, falseMarker)
	if b {
		p.out[len(p.out)-1] = trueMarker
	}
}

func (p *packer) text(text []byte) {
	p.size(tinyString, string8, len(text))
	p.out = append(p.out, text...)
}

// any writes the metadata of a response.
func (p *packer) any(value any) {
	switch v := value.(type) {
	case bool:
		p.bool(v)
	case int64:
		p.ints(v)
	case float64:
		p.float(v)
	case string:
		p.text([]byte(v))
	case []any:
		p.size(tinyList, list8, len(v))
		for _, item := range v {
			p.any(item)
		}
	case dictionary:
		p.size(tinyMap, map8, len(v))
		for key, item := range v {
			p.text([]byte(key))
			p.any(item)
		}
	default:
		panic(fmt.Sprintf("bolt: metadata cannot hold a %T", value))
	}
}

// cells is values in agtype's binary form. They come from the engine, so a mistake in them is a bug.
type cells []byte

func read[T any](c *cells, reader func([]byte) (T, []byte, error)) T {
	value, rest, err := reader(*c)
	if err != nil {
		panic(err)
	}
	*c = rest
	return value
}

func (c *cells) int() int64 { return read(c, msgp.ReadInt64Bytes) }

func (c *cells) text() []byte { return read(c, msgp.ReadStringZC) }

func (c *cells) length() int { return int(read(c, msgp.ReadArrayHeaderBytes)) }

// extension reads one, and returns its fields.
func (c *cells) extension() (extension byte, count int, fields cells) {
	in, header, size := *c, 3, int((*c)[1])
	if in[0] == ext32 {
		header, size = 6, int(binary.BigEndian.Uint32(in[1:]))
	}
	fields, *c = in[header:header+size], in[header+size:]
	count = fields.length()
	return in[header-1], count, fields
}

// record converts a row as it goes, and so makes no Go values of it.
func (p *packer) record(row cells, columns int) {
	p.start(recordTag, 1)
	p.size(tinyList, list8, columns)
	p.values(&row, columns)
}

func (p *packer) values(in *cells, n int) {
	for range n {
		if marker := (*in)[0]; marker == ext8 || marker == ext32 {
			p.extension(in.extension())
			continue
		}
		switch msgp.NextType(*in) {
		case msgp.NilType:
			p.out, *in = append(p.out, nullMarker), (*in)[1:]
		case msgp.BoolType:
			p.bool(read(in, msgp.ReadBoolBytes))
		case msgp.IntType, msgp.UintType:
			p.ints(in.int())
		case msgp.StrType:
			p.text(in.text())
		case msgp.ArrayType:
			items := in.length()
			p.size(tinyList, list8, items)
			p.values(in, items)
		case msgp.MapType:
			entries := int(read(in, msgp.ReadMapHeaderBytes))
			p.size(tinyMap, map8, entries)
			p.values(in, 2*entries)
		default:
			p.float(read(in, msgp.ReadFloat64Bytes))
		}
	}
}

func (p *packer) extension(extension byte, count int, fields cells) {
	switch extension {
	case datum.ExtensionVertex:
		p.node(fields)
	case datum.ExtensionEdge:
		p.relationship(fields, true)
	case datum.ExtensionPath:
		p.path(fields, count/2)
	case datum.ExtensionTypedText:
		p.typedText(fields.text(), fields.text())
	case datum.ExtensionPoint:
		p.point(fields, count)
	default:
		panic(fmt.Sprintf("bolt: no structure stands for the extension type %d", extension))
	}
}

// entity starts a structure that, from version 5, ends with some element ids.
func (p *packer) entity(tag byte, fields, ids int) {
	if p.hasElementIDs {
		fields += ids
	}
	p.structure(tag, fields)
}

// elementIDs are as the function elementId gives them.
func (p *packer) elementIDs(ids ...int64) {
	var room [20]byte
	for i := 0; p.hasElementIDs && i < len(ids); i++ {
		p.text(strconv.AppendInt(room[:0], ids[i], 10))
	}
}

func (p *packer) node(fields cells) {
	id := fields.int()
	p.entity('N', 3, 1)
	p.ints(id)
	p.values(&fields, 2) // the labels and the properties
	p.elementIDs(id)
}

// relationship leaves out the ends of one that is not bound, as in a path.
func (p *packer) relationship(fields cells, isBound bool) {
	id, label := fields.int(), fields.text()
	ids := []int64{id, fields.int(), fields.int()}
	if isBound {
		p.entity('R', 5, 3)
	} else {
		p.entity('r', 3, 1)
		ids = ids[:1]
	}
	p.ints(ids...)
	p.text(label)
	p.values(&fields, 1)
	p.elementIDs(ids...)
}

// path lists the nodes, then the relationships, then for each step a relationship, negated if it points back, and a node.
func (p *packer) path(elements cells, steps int) {
	each := func(extension byte, visit func(fields cells)) {
		for rest := elements; len(rest) > 0; {
			if kind, _, fields := rest.extension(); kind == extension {
				visit(fields)
			}
		}
	}
	p.structure('P', 3)
	p.size(tinyList, list8, steps+1)
	each(datum.ExtensionVertex, p.node)
	p.size(tinyList, list8, steps)
	each(datum.ExtensionEdge, func(fields cells) { p.relationship(fields, false) })
	p.size(tinyList, list8, 2*steps)
	for step := int64(1); step <= int64(steps); step++ {
		_, _, from := elements.extension()
		_, _, edge := elements.extension()
		edge.int()
		edge.text()
		if edge.int() == from.int() {
			p.ints(step, step)
		} else {
			p.ints(-step, step)
		}
	}
}
