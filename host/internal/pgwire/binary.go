package pgwire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/ebbgraph/ebb/core/wire"
)

const unknownOID = 705

// typeSizes has the types whose binary form has a fixed length.
var typeSizes = map[uint32]int16{
	pgtype.BoolOID: 1, pgtype.Int2OID: 2, pgtype.Int4OID: 4, pgtype.Int8OID: 8, pgtype.OIDOID: 4, pgtype.Float4OID: 4, pgtype.Float8OID: 8,
	pgtype.DateOID: 4, pgtype.TimeOID: 8, pgtype.TimestampOID: 8, pgtype.TimestamptzOID: 8, pgtype.IntervalOID: 16, pgtype.UUIDOID: 16,
}

// jsonVersion comes before the text of a jsonb or an agtype.
const jsonVersion = 1

var (
	errMalformed = errors.New("the bytes do not fit the type")
	errTooLong   = errors.New("its text is too long")
)

// codec converts between the text forms, which the engine speaks, and the binary ones. It does the
// simple types itself, with no allocation, and leaves the others to pgx.
type codec struct{ types *pgtype.Map }

func (c *codec) typeOf(oid uint32) (*pgtype.Type, error) {
	if c.types == nil {
		c.types = pgtype.NewMap()
		c.types.RegisterType(&pgtype.Type{Name: "_agtype", OID: wire.AgtypeArrayOID, Codec: &pgtype.ArrayCodec{
			ElementType: &pgtype.Type{Name: "agtype", OID: wire.AgtypeOID, Codec: pgtype.TextCodec{}},
		}})
	}
	t, isKnown := c.types.TypeForOID(oid)
	if !isKnown {
		return nil, fmt.Errorf("the type with the OID %d has none", oid)
	}
	return t, nil
}

func isText(oid uint32) bool {
	switch oid {
	case pgtype.TextOID, pgtype.VarcharOID, pgtype.BPCharOID, pgtype.NameOID, pgtype.QCharOID, pgtype.JSONOID:
		return true
	default:
		return false
	}
}

// appendField writes a value after its length. A nil text is NULL.
func (c *codec) appendField(out []byte, oid uint32, text []byte, inBinary bool) (_ []byte, err error) {
	out = binary.BigEndian.AppendUint32(out, math.MaxUint32)
	start := len(out)
	switch {
	case text == nil:
		return out, nil
	case inBinary:
		out, err = c.appendBinary(out, oid, text)
	default:
		out = append(out, text...)
	}
	if err == nil {
		binary.BigEndian.PutUint32(out[start-4:], uint32(len(out)-start))
	}
	return out, err
}

// cutField is the reverse of appendField.
func cutField(in []byte) (value, rest []byte, err error) {
	if len(in) < 4 {
		return nil, nil, errMalformed
	}
	switch size, rest := int(int32(binary.BigEndian.Uint32(in))), in[4:]; {
	case size == -1:
		return nil, rest, nil
	case size < 0 || size > len(rest):
		return nil, nil, errMalformed
	default:
		return rest[:size], rest[size:], nil
	}
}

func (c *codec) appendBinary(out []byte, oid uint32, text []byte) ([]byte, error) {
	switch oid {
	case pgtype.JSONBOID, wire.AgtypeOID:
		return append(append(out, jsonVersion), text...), nil
	case pgtype.BoolOID:
		if string(text) == "t" {
			return append(out, 1), nil
		}
		return append(out, 0), nil
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		var room [8]byte
		i, err := strconv.ParseInt(string(text), 10, 64)
		binary.BigEndian.PutUint64(room[:], uint64(i))
		return append(out, room[8-typeSizes[oid]:]...), err
	case pgtype.Float4OID:
		f, err := strconv.ParseFloat(string(text), 32)
		return binary.BigEndian.AppendUint32(out, math.Float32bits(float32(f))), err
	case pgtype.Float8OID:
		f, err := strconv.ParseFloat(string(text), 64)
		return binary.BigEndian.AppendUint64(out, math.Float64bits(f)), err
	}
	if isText(oid) {
		return append(out, text...), nil
	}
	t, err := c.typeOf(oid)
	if err != nil {
		return nil, err
	}
	if array, isArray := t.Codec.(*pgtype.ArrayCodec); isArray {
		return c.appendBinaryArray(out, array.ElementType.OID, text)
	}
	return c.convert(out, t, text, pgtype.TextFormatCode, pgtype.BinaryFormatCode)
}

func (c *codec) convert(out []byte, t *pgtype.Type, in []byte, from, to int16) ([]byte, error) {
	value, err := t.Codec.DecodeValue(c.types, t.OID, from, in)
	if err != nil {
		return nil, err
	}
	return c.types.Encode(t.OID, to, value, append(out, 0)[:len(out)]) // which takes a nil buffer for NULL
}

func (c *codec) appendBinaryArray(out []byte, itemOID uint32, text []byte) (_ []byte, err error) {
	var array pgtype.Array[pgtype.Text]
	if err := c.types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, text, &array); err != nil {
		return nil, err
	}
	hasNull := len(out) + 7
	for _, word := range [...]uint32{uint32(len(array.Dims)), 0, itemOID} {
		out = binary.BigEndian.AppendUint32(out, word)
	}
	for _, dimension := range array.Dims {
		out = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(out, uint32(dimension.Length)), uint32(dimension.LowerBound))
	}
	for i := 0; i < len(array.Elements) && err == nil; i++ {
		var item []byte
		if array.Elements[i].Valid {
			item = []byte(array.Elements[i].String)
		} else {
			out[hasNull] = 1
		}
		out, err = c.appendField(out, itemOID, item, true)
	}
	return out, err
}

// appendText takes bytes from a client, which may be anything.
func (c *codec) appendText(out []byte, oid uint32, in []byte) ([]byte, error) {
	if size, isFixed := typeSizes[oid]; isFixed && len(in) != int(size) {
		return nil, errMalformed
	}
	switch oid {
	case pgtype.JSONBOID, wire.AgtypeOID:
		if len(in) == 0 || in[0] != jsonVersion {
			return nil, errMalformed
		}
		return append(out, in[1:]...), nil
	case pgtype.Float4OID:
		return appendFloat(out, float64(math.Float32frombits(binary.BigEndian.Uint32(in))), 32), nil
	case pgtype.Float8OID:
		return appendFloat(out, math.Float64frombits(binary.BigEndian.Uint64(in)), 64), nil
	}
	if isText(oid) {
		return append(out, in...), nil
	}
	t, err := c.typeOf(oid)
	if err != nil {
		return nil, err
	}
	if array, isArray := t.Codec.(*pgtype.ArrayCodec); isArray {
		return c.appendTextArray(out, array.ElementType.OID, in)
	}
	return c.convert(out, t, in, pgtype.BinaryFormatCode, pgtype.TextFormatCode)
}

func appendFloat(out []byte, f float64, bits int) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(out, "Infinity"...)
	case math.IsInf(f, -1):
		return append(out, "-Infinity"...)
	default:
		return strconv.AppendFloat(out, f, 'g', -1, bits)
	}
}

func (c *codec) appendTextArray(out []byte, itemOID uint32, in []byte) ([]byte, error) {
	const header, dimension = 12, 8
	switch {
	case len(in) == header && binary.BigEndian.Uint32(in) == 0:
		return append(out, "{}"...), nil
	case len(in) < header+dimension:
		return nil, errMalformed
	case binary.BigEndian.Uint32(in) != 1:
		return nil, errors.New("an array that is a parameter must have one dimension")
	}
	var text []byte
	count, rest := binary.BigEndian.Uint32(in[header:]), in[header+dimension:]
	out = append(out, '{')
	for i := range count {
		item, after, err := cutField(rest)
		if err == nil && item != nil {
			text, err = c.appendText(text[:0], itemOID, item)
		}
		if err != nil || len(out) > maxKeptBytes {
			return nil, errors.Join(errMalformed, err)
		}
		if i > 0 {
			out = append(out, ',')
		}
		out, rest = appendItem(out, text, item == nil), after
	}
	if len(rest) > 0 {
		return nil, errMalformed
	}
	return append(out, '}'), nil
}

func appendItem(out, text []byte, isNull bool) []byte {
	if isNull {
		return append(out, "NULL"...)
	}
	out = append(out, '"')
	for _, b := range text {
		if b == '"' || b == '\\' {
			out = append(out, '\\')
		}
		out = append(out, b)
	}
	return append(out, '"')
}
