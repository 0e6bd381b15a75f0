package govalue

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/datum"
)

// maxReadDepth allows a row, the deepest list, a path in it, and the deepest
// property of that path's vertex.
const maxReadDepth = 2*datum.MaxDepth + 8

// Read decodes the first value in b. The value shares no memory with b.
func Read(b []byte) (v any, rest []byte, err error) {
	r := reader{rest: b}
	v = r.value()
	if r.err != nil {
		return nil, b, fmt.Errorf("malformed value: %w", r.err)
	}
	return v, r.rest, nil
}

// reader keeps its first error, after which every read gives a zero value.
type reader struct {
	rest  []byte
	depth int
	err   error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = nil
}

// take runs one of msgp's readers.
func take[T any](r *reader, read func([]byte) (T, []byte, error)) T {
	v, rest, err := read(r.rest)
	r.rest = rest
	if err != nil {
		r.fail(err)
	}
	return v
}

func (r *reader) value() any {
	if len(r.rest) == 0 {
		r.fail(msgp.ErrShortBytes)
		return nil
	}
	switch msgp.NextType(r.rest) {
	case msgp.NilType:
		r.rest = r.rest[1:]
		return nil
	case msgp.BoolType:
		return take(r, msgp.ReadBoolBytes)
	case msgp.IntType, msgp.UintType:
		return take(r, msgp.ReadInt64Bytes)
	case msgp.Float32Type, msgp.Float64Type:
		return take(r, msgp.ReadFloat64Bytes)
	case msgp.StrType:
		return take(r, msgp.ReadStringBytes)
	case msgp.BinType:
		return bytes.Clone(take(r, msgp.ReadBytesZC))
	default:
		return r.nested()
	}
}

func (r *reader) nested() (v any) {
	if r.depth == maxReadDepth {
		r.fail(errTooDeep)
		return nil
	}
	r.depth++
	switch msgp.NextType(r.rest) {
	case msgp.ArrayType:
		v = r.list()
	case msgp.MapType:
		v = r.entries()
	default: // msgp has names of its own for some of our extension types
		v = r.extension()
	}
	r.depth--
	return v
}

// length reads a header, and refuses a length that the bytes left cannot hold.
func (r *reader) length(read func([]byte) (uint32, []byte, error)) int {
	n := take(r, read)
	if uint64(n) > uint64(len(r.rest)) {
		r.fail(msgp.ErrShortBytes)
		return 0
	}
	return int(n)
}

// mostReserved keeps nested headers from each reserving room for the same bytes.
const mostReserved = 1024

func (r *reader) list() []any {
	n := r.length(msgp.ReadArrayHeaderBytes)
	items := make([]any, 0, min(n, mostReserved))
	for ; n > 0 && r.err == nil; n-- {
		items = append(items, r.value())
	}
	return items
}

func (r *reader) entries() map[string]any {
	n := r.length(msgp.ReadMapHeaderBytes)
	entries := make(map[string]any, min(n, mostReserved))
	for ; n > 0 && r.err == nil; n-- {
		key := take(r, msgp.ReadStringBytes)
		entries[key] = r.value()
	}
	return entries
}

// payload is a msgp.Extension that views its bytes, where RawExtension copies them.
type payload struct{ msgp.RawExtension }

func (p *payload) UnmarshalBinary(data []byte) error {
	p.Data = data
	return nil
}

func (r *reader) extension() (v any) {
	// msgp reads only the type that it is asked for, and names any other in its error.
	ext := payload{msgp.RawExtension{Type: datum.ExtensionVertex}}
	after, err := msgp.ReadExtensionBytes(r.rest, &ext)
	if other, ok := errors.AsType[msgp.ExtensionTypeError](err); ok {
		ext.Type = other.Got
		after, err = msgp.ReadExtensionBytes(r.rest, &ext)
	}
	if err != nil {
		r.fail(err)
		return nil
	}
	r.rest = ext.Data
	switch ext.Type {
	case datum.ExtensionVertex:
		v = r.vertex()
	case datum.ExtensionEdge:
		v = r.edge()
	case datum.ExtensionPath:
		v = r.path()
	case datum.ExtensionTypedText:
		v = r.typedText()
	case datum.ExtensionPoint:
		v = r.point()
	default:
		r.fail(fmt.Errorf("unknown extension type %d", ext.Type))
	}
	if len(r.rest) > 0 {
		r.fail(fmt.Errorf("stray bytes in extension type %d", ext.Type))
	}
	if r.err == nil {
		r.rest = after
	}
	return v
}

func (r *reader) fields(want uint32) {
	if got := take(r, msgp.ReadArrayHeaderBytes); got != want {
		r.fail(msgp.ArrayError{Wanted: want, Got: got})
	}
}

func (r *reader) vertex() (vertex agtype.Vertex) {
	r.fields(3)
	vertex.ID = take(r, msgp.ReadInt64Bytes)
	vertex.Labels = []string{}
	for n := r.length(msgp.ReadArrayHeaderBytes); n > 0 && r.err == nil; n-- {
		vertex.Labels = append(vertex.Labels, take(r, msgp.ReadStringBytes))
	}
	vertex.Properties = r.entries()
	return vertex
}

func (r *reader) edge() (edge agtype.Edge) {
	r.fields(5)
	edge.ID = take(r, msgp.ReadInt64Bytes)
	edge.Type = take(r, msgp.ReadStringBytes)
	edge.StartID = take(r, msgp.ReadInt64Bytes)
	edge.EndID = take(r, msgp.ReadInt64Bytes)
	edge.Properties = r.entries()
	return edge
}

var errPathShape = errors.New("a path must alternate vertices and edges, with a vertex at each end")

func (r *reader) path() agtype.Path {
	path := agtype.Path{Edges: []agtype.Edge{}}
	parts := r.list()
	for i, part := range parts {
		if vertex, ok := part.(agtype.Vertex); ok && i%2 == 0 {
			path.Vertices = append(path.Vertices, vertex)
		} else if edge, ok := part.(agtype.Edge); ok && i%2 == 1 {
			path.Edges = append(path.Edges, edge)
		}
	}
	if len(parts)%2 == 0 || len(path.Vertices)+len(path.Edges) != len(parts) {
		r.fail(errPathShape)
	}
	return path
}

func (r *reader) point() (p agtype.Point) {
	fields := take(r, msgp.ReadArrayHeaderBytes)
	p.SRID = take(r, msgp.ReadIntBytes)
	p.X, p.Y = take(r, msgp.ReadFloat64Bytes), take(r, msgp.ReadFloat64Bytes)
	if fields > 3 {
		p.Z = take(r, msgp.ReadFloat64Bytes)
	}
	return p
}

func (r *reader) typedText() any {
	r.fields(2)
	name, text := take(r, msgp.ReadStringBytes), take(r, msgp.ReadStringBytes)
	if name == datum.KindNumeric.String() {
		return agtype.Numeric(text)
	}
	return agtype.Temporal{Type: name, Text: text}
}
