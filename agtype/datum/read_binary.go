package datum

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// ReadBinary builds in mem the one value that data holds in the binary form. Bytes
// that are not MessagePack raise a ProtocolError, and a value that cannot be a
// parameter an ArgumentError.
func ReadBinary(mem *ctx.Context, data []byte) Value {
	r := binaryReader{mem: mem, rest: data, awaited: 1}
	v := r.value(0)
	if len(r.rest) > 0 {
		panic(malformed("%d stray bytes follow it", len(r.rest)))
	}
	return v
}

type binaryReader struct {
	mem  *ctx.Context
	rest []byte
	// awaited counts the values that headers have promised and that are yet to
	// begin. Each needs a byte, which bounds the room that all headers can claim.
	awaited int
	stored  bool // whether the bytes come from a database's file
}

func (r *binaryReader) value(depth int) Value {
	r.awaited--
	if len(r.rest) == 0 {
		panic(truncated())
	}
	switch msgp.NextType(r.rest) {
	case msgp.NilType:
		r.rest = r.rest[1:]
		return Null
	case msgp.BoolType:
		return Bool(take(r, msgp.ReadBoolBytes))
	case msgp.IntType:
		return Int(take(r, msgp.ReadInt64Bytes))
	case msgp.UintType:
		u := take(r, msgp.ReadUint64Bytes)
		if u > math.MaxInt64 {
			panic(fault.New(fault.Argument, "NumberOutOfRange", "%d does not fit in a signed 64-bit integer", u))
		}
		return Int(int64(u))
	case msgp.Float32Type, msgp.Float64Type:
		return Float(take(r, msgp.ReadFloat64Bytes))
	case msgp.StrType:
		return r.string()
	case msgp.ArrayType:
		return r.list(depth + 1)
	case msgp.MapType:
		return r.entries(depth + 1)
	case msgp.BinType:
		panic(badValue("binary data has no Cypher type: pass a string, or a list of integers"))
	case msgp.InvalidType:
		panic(malformed("the byte %#x begins no value", r.rest[0]))
	default:
		return r.extended()
	}
}

// extended reads the extension types that can be parameters.
func (r *binaryReader) extended() Value {
	extension, payload := r.extension()
	if extension == ExtensionFloats {
		return r.floats(payload)
	}
	if extension == ExtensionPoint {
		return r.point(payload)
	}
	if extension != ExtensionTypedText {
		panic(badValue("a vertex, edge, path or other extension type cannot be a parameter: pass an id or a map"))
	}
	fields := binaryReader{mem: r.mem, rest: payload}
	if take(&fields, msgp.ReadArrayHeaderBytes) == 2 {
		if name, text := fields.string(), fields.string(); len(fields.rest) == 0 {
			if r.stored {
				return parseStoredText(r.mem, name.Str(), text.Str())
			}
			return parseTypedText(r.mem, name.Str(), text.Str())
		}
	}
	panic(malformed("typed text must be a type's name and a text"))
}

// extension views an extension's payload. msgp's own reader would allocate.
func (r *binaryReader) extension() (extension byte, payload []byte) {
	mark := r.bytes(1)[0]
	if mark >= markFixExt1 {
		return r.bytes(1)[0], r.bytes(1 << (mark - markFixExt1))
	}
	size := 0
	for _, b := range r.bytes(1 << (mark - markExt8)) {
		size = size<<8 | int(b)
	}
	return r.bytes(1)[0], r.bytes(size)
}

func (r *binaryReader) bytes(n int) (taken []byte) {
	if n > len(r.rest) {
		panic(truncated())
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// take runs one of msgp's readers. The value's type has been checked, so the only error is truncated input.
func take[T any](r *binaryReader, read func([]byte) (T, []byte, error)) T {
	v, rest, err := read(r.rest)
	if err != nil {
		panic(truncated())
	}
	r.rest = rest
	return v
}

func (r *binaryReader) string() Value {
	text := take(r, msgp.ReadStringZC)
	switch {
	case utf8.Valid(text):
		return copyBytes(r.mem, KindString, text)
	case r.stored: // one bad string must not lock a user out of a whole database
		return String(r.mem, strings.ToValidUTF8(string(text), "\uFFFD"))
	default:
		panic(badValue("the string %.40q is not valid UTF-8", text))
	}
}

func (r *binaryReader) list(depth int) Value {
	n := int(take(r, msgp.ReadArrayHeaderBytes))
	r.await(n, depth)
	items := NewItems(r.mem, n)
	for i := range items {
		items[i] = r.value(depth)
	}
	return List(items)
}

func (r *binaryReader) entries(depth int) Value {
	n := int(take(r, msgp.ReadMapHeaderBytes))
	r.await(2*n, depth)
	entries := NewEntries(r.mem, n)
	for i := range entries {
		key := r.value(depth)
		if key.Kind() != KindString {
			panic(badValue("a map's key must be a string, not %s", key.Kind().WithArticle()))
		}
		entries[i] = Entry{key, r.value(depth)}
	}
	return Map(entries)
}

func (r *binaryReader) await(values, depth int) {
	checkInputDepth(depth)
	r.awaited += values
	if r.awaited > len(r.rest) {
		panic(truncated())
	}
}

// checkInputDepth stops a reader on its way down, before its stack is deep.
func checkInputDepth(depth int) {
	if depth > MaxDepth {
		panic(fault.New(fault.Argument, "ValueTooDeep", "lists and maps may be nested at most %d deep", MaxDepth))
	}
}

func truncated() *fault.Error { return malformed("its bytes end too soon") }

func malformed(format string, args ...any) *fault.Error {
	return fault.New(fault.Protocol, "MalformedValue", "malformed MessagePack value: "+format, args...)
}

func badValue(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", format, args...)
}
