package datum

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/ctx"
)

// The payload of a point is its two or three coordinates, as little-endian floats, and then the name of
// its system, so that reading the field crs needs no memory. The length alone tells the four systems apart.
// Equal values have equal bytes.

// maxPointText is the most bytes that AppendPoint adds.
const maxPointText = len("point({x: , y: , z: , crs: 'cartesian-3d'})") + 3*maxNumberText

func pointSize(crs spatial.CRS) int { return 8*crs.Dimensions() + len(crs.String()) }

// Point makes a point.
func Point(mem *ctx.Context, p spatial.Point) Value {
	v, payload := NewBytes(mem, KindPoint, pointSize(p.CRS))
	for i, c := range p.Coordinates[:p.CRS.Dimensions()] {
		binary.LittleEndian.PutUint64(payload[8*i:], math.Float64bits(c))
	}
	copy(payload[8*p.CRS.Dimensions():], p.CRS.String())
	return v
}

// Point returns a point's value.
func (v Value) Point() (p spatial.Point) {
	for pointSize(p.CRS) != v.Len() {
		p.CRS++
	}
	for i := range p.CRS.Dimensions() {
		p.Coordinates[i] = math.Float64frombits(binary.LittleEndian.Uint64(v.Bytes()[8*i:]))
	}
	return p
}

// pointField is owner.name.
func pointField(owner Value, name string) Value {
	switch p := owner.Point(); {
	case strings.EqualFold(name, "crs"):
		return owner.Substring(8*p.CRS.Dimensions(), owner.Len())
	case strings.EqualFold(name, "srid"):
		return Int(p.CRS.SRID())
	default:
		return Float(p.Coordinate(name))
	}
}

// pointPrefix is the detail of a point's sort prefix.
func pointPrefix(p spatial.Point) uint64 {
	return (uint64(p.CRS)<<62 | sortableBits(p.Coordinates[0])>>2) >> (64 - detailBits)
}

// AppendPoint writes a point as the call that makes it, which is also Neo4j's text for it.
func AppendPoint(text []byte, p spatial.Point) []byte {
	text = append(text, "point({"...)
	for i, c := range p.Coordinates[:p.CRS.Dimensions()] {
		text = append(appendFloat(append(text, "xyz"[i], ':', ' '), c), ", "...)
	}
	return append(append(append(text, "crs: '"...), p.CRS.String()...), "'})"...)
}

// printPointAsJSON writes a map that point() takes.
func (b *Buffer) printPointAsJSON(p spatial.Point) {
	text := append(b.spare(maxPointText), '{')
	for i, c := range p.Coordinates[:p.CRS.Dimensions()] {
		text = append(appendFloat(append(text, '"', "xyz"[i], '"', ':', ' '), c), ", "...)
	}
	b.used += len(append(append(append(text, `"crs": "`...), p.CRS.String()...), `"}`...))
}

func (b *Buffer) packPoint(p spatial.Point) {
	start := b.openExtension(ExtensionPoint, 1+p.CRS.Dimensions())
	b.WriteInt(p.CRS.SRID())
	for _, c := range p.Coordinates[:p.CRS.Dimensions()] {
		b.used += len(msgp.AppendFloat64(b.spare(msgp.Float64Size), c))
	}
	b.closeExtension(start)
}

// point reads the payload of ExtensionPoint. A host may write a whole coordinate as an integer.
func (r *binaryReader) point(payload []byte) Value {
	fields := binaryReader{mem: r.mem, rest: payload}
	n := int(take(&fields, msgp.ReadArrayHeaderBytes)) - 1
	if n != 2 && n != 3 {
		panic(malformedPoint())
	}
	crs := spatial.CRSNumbered(take(&fields, msgp.ReadInt64Bytes))
	var coordinates [3]float64
	for i := range n {
		switch msgp.NextType(fields.rest) {
		case msgp.IntType, msgp.UintType:
			coordinates[i] = float64(take(&fields, msgp.ReadInt64Bytes))
		case msgp.Float32Type, msgp.Float64Type:
			coordinates[i] = take(&fields, msgp.ReadFloat64Bytes)
		default:
			panic(malformedPoint())
		}
	}
	if len(fields.rest) > 0 {
		panic(malformedPoint())
	}
	return Point(r.mem, spatial.New(crs, coordinates[:n]))
}

func malformedPoint() *fault.Error {
	return malformed("a point must be an SRID and two or three numbers")
}
