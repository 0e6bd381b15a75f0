// Package govalue carries values between their Go forms, which package agtype
// lists, and agtype's binary form. Hosts use it for parameters and results.
package govalue

import (
	"database/sql/driver"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

var errTooDeep = fmt.Errorf("lists and maps may be nested at most %d deep", datum.MaxDepth)

// numberText is json.Number, or its like in another package.
type numberText interface {
	Int64() (int64, error)
	Float64() (float64, error)
	String() string
}

// jsonMarshaler tells json.RawMessage, or its like in another package, from a slice of small integers.
type jsonMarshaler interface{ MarshalJSON() ([]byte, error) }

// Append adds the binary form of v to b. With an error, it returns b as it was.
func Append(b []byte, v any) ([]byte, error) {
	longer, err := appendValue(b, v, 0)
	if err != nil {
		return b, err
	}
	return longer, nil
}

func appendValue(b []byte, v any, depth int) ([]byte, error) {
	switch v := v.(type) {
	case nil:
		return msgp.AppendNil(b), nil
	case agtype.Numeric:
		return appendTypedText(b, datum.KindNumeric.String(), string(v))
	case []byte:
		return appendBytes(b, v)
	case []float32:
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), 4*len(v))
		return msgp.AppendExtension(b, &msgp.RawExtension{Type: datum.ExtensionFloats, Data: bytes})
	case time.Duration:
		return appendTypedText(b, datum.KindDuration.String(), string(temporal.NewDuration(0, 0, 0, int64(v)).AppendText(nil)))
	case time.Time:
		return appendTime(b, v)
	case agtype.Temporal:
		return appendTypedText(b, v.Type, v.Text)
	case agtype.Point:
		return appendPoint(b, v)
	}
	value := reflect.ValueOf(v)
	if value.Kind() == reflect.Pointer && value.IsNil() {
		return msgp.AppendNil(b), nil
	}
	if own, isValuer := v.(driver.Valuer); isValuer {
		return appendValuer(b, own, depth)
	}
	if number, ok := v.(numberText); ok {
		return appendNumberText(b, number)
	}
	if _, isJSON := v.(jsonMarshaler); isJSON && value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8 {
		return appendBytes(b, value.Bytes())
	}
	return appendByKind(b, value, depth)
}

func appendByKind(b []byte, v reflect.Value, depth int) ([]byte, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return msgp.AppendBool(b, v.Bool()), nil
	case v.CanInt():
		return msgp.AppendInt64(b, v.Int()), nil
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return nil, fmt.Errorf("%d does not fit in a signed 64-bit integer", v.Uint())
	case v.CanUint():
		return msgp.AppendInt64(b, int64(v.Uint())), nil
	case v.CanFloat():
		return msgp.AppendFloat64(b, v.Float()), nil
	case kind == reflect.String:
		return appendString(b, v.String())
	case depth == datum.MaxDepth:
		return nil, errTooDeep
	case kind == reflect.Slice, kind == reflect.Array:
		return appendList(b, v, depth+1)
	case kind == reflect.Map:
		return appendMap(b, v, depth+1)
	case kind == reflect.Struct && v.Type().PkgPath() != agtypePath:
		entries, err := structEntries(v)
		if err != nil {
			return nil, err
		}
		return appendMap(b, reflect.ValueOf(entries), depth+1)
	case kind == reflect.Pointer:
		// A pointer counts as a level, because it can close a cycle.
		return appendValue(b, v.Elem().Interface(), depth+1)
	}
	return nil, fmt.Errorf("the Go type %s cannot be a parameter: pass nil, a bool, a number, a string, a slice, a map or a struct of your own", v.Type())
}

// appendValuer counts a level, because a Valuer may give itself.
func appendValuer(b []byte, v driver.Valuer, depth int) ([]byte, error) {
	if depth == datum.MaxDepth {
		return nil, errTooDeep
	}
	value, err := v.Value()
	if err != nil {
		return nil, err
	}
	return appendValue(b, value, depth+1)
}

func appendNumberText(b []byte, number numberText) ([]byte, error) {
	if strings.ContainsAny(number.String(), ".eE") {
		f, err := number.Float64()
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a number that fits in a 64-bit float", number.String())
		}
		return msgp.AppendFloat64(b, f), nil
	}
	i, err := number.Int64()
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a number that fits in a signed 64-bit integer", number.String())
	}
	return msgp.AppendInt64(b, i), nil
}

// appendTypedText leaves it to the engine to check the text.
func appendTypedText(b []byte, name, text string) ([]byte, error) {
	fields := msgp.AppendString(msgp.AppendString(msgp.AppendArrayHeader(nil, 2), name), text)
	return msgp.AppendExtension(b, &msgp.RawExtension{Type: datum.ExtensionTypedText, Data: fields})
}

// appendPoint sends a Z that the system has no place for, so that the engine refuses the point.
func appendPoint(b []byte, p agtype.Point) ([]byte, error) {
	coordinates := []float64{p.X, p.Y}
	if p.Is3D() || p.Z != 0 {
		coordinates = append(coordinates, p.Z)
	}
	fields := msgp.AppendInt(msgp.AppendArrayHeader(nil, uint32(1+len(coordinates))), p.SRID)
	for _, c := range coordinates {
		fields = msgp.AppendFloat64(fields, c)
	}
	return msgp.AppendExtension(b, &msgp.RawExtension{Type: datum.ExtensionPoint, Data: fields})
}

// appendTime keeps the name of t's location if the engine knows it and agrees on its offset.
func appendTime(b []byte, t time.Time) ([]byte, error) {
	_, offset := t.Zone()
	var m, named temporal.Moment
	in := func(zone temporal.Zone) temporal.Moment {
		return temporal.FromEpoch(t.Unix(), int64(t.Nanosecond()), zone)
	}
	if raised := fault.Catch(func() { m = in(temporal.Zone{Offset: int32(offset)}) }); raised != nil {
		return nil, raised
	}
	if name := t.Location().String(); strings.Contains(name, "/") {
		if fault.Catch(func() { named = in(temporal.ParseZone(name)) }) == nil && named.Zone.Offset == m.Zone.Offset {
			m = named
		}
	}
	return appendTypedText(b, datum.KindDateTime.String(), string(m.AppendText(nil)))
}

func appendString(b []byte, s string) ([]byte, error) {
	if !utf8.ValidString(s) {
		return nil, fmt.Errorf("the string %.40q is not valid UTF-8", s)
	}
	return msgp.AppendString(b, s), nil
}

// appendBytes takes them as text, since Ebb has no type for binary data.
func appendBytes(b, text []byte) ([]byte, error) {
	switch {
	case text == nil:
		return msgp.AppendNil(b), nil
	case !utf8.Valid(text):
		return nil, fmt.Errorf("the bytes %.40q are not UTF-8 text: encode binary data, as in hex or base64", text)
	default:
		return msgp.AppendStringFromBytes(b, text), nil
	}
}

func appendList(b []byte, list reflect.Value, depth int) (_ []byte, err error) {
	b = msgp.AppendArrayHeader(b, uint32(list.Len()))
	for i := range list.Len() {
		b, err = appendValue(b, list.Index(i).Interface(), depth)
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

func appendMap(b []byte, m reflect.Value, depth int) (_ []byte, err error) {
	if m.Type().Key().Kind() != reflect.String {
		return nil, fmt.Errorf("the Go type %s cannot be a parameter: the keys of a map must be strings", m.Type())
	}
	b = msgp.AppendMapHeader(b, uint32(m.Len()))
	for entry := m.MapRange(); entry.Next(); {
		key := entry.Key().String()
		b, err = appendString(b, key)
		if err != nil {
			return nil, err
		}
		b, err = appendValue(b, entry.Value().Interface(), depth)
		if err != nil {
			if depth == 1 { // the outermost key is the parameter's name
				err = fmt.Errorf("%.40q: %w", key, err)
			}
			return nil, err
		}
	}
	return b, nil
}
