package govalue

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

func newMem(t *testing.T) *ctx.Context {
	arena := ctx.NewArena(1 << 26)
	t.Cleanup(arena.Close)
	return arena.Root().NewChild("test", ctx.Bump, ctx.DefaultSizes)
}

func TestGoValuesThroughTheEngine(t *testing.T) {
	type colour string
	mem := newMem(t)
	for _, c := range []struct{ given, want any }{
		{nil, nil},
		{true, true},
		{int8(-3), int64(-3)},
		{uint64(math.MaxInt64), int64(math.MaxInt64)},
		{float32(2), 2.0},
		{colour("teal"), "teal"},
		{json.Number("9007199254740993"), int64(9007199254740993)},
		{json.Number("1.0"), 1.0},
		{new(7), int64(7)},
		{(*json.Number)(nil), nil},
		{[]string(nil), []any{}},
		{[2]any{1, nil}, []any{int64(1), nil}},
		{map[colour][]float64{"é": {0.5}}, map[string]any{"é": []any{0.5}}},
	} {
		param, err := Append(nil, c.given)
		require.NoError(t, err)
		cell := datum.Buffer{Mem: mem}
		cell.WriteBinary(datum.ReadBinary(mem, param), nil, nil)
		cell.Append("next")
		got, rest, err := Read(cell.Bytes())
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
		assert.Equal(t, "next", string(rest))
	}
}

func TestAppendRefuses(t *testing.T) {
	cyclicMap := map[string]any{}
	cyclicMap["self"] = cyclicMap
	var cyclicPointer any
	cyclicPointer = &cyclicPointer
	for _, c := range []struct {
		given   any
		message string
	}{
		{uint64(1 << 63), "9223372036854775808 does not fit"},
		{json.Number("9223372036854775808"), "64-bit integer"},
		{json.Number("1e999"), "64-bit float"},
		{"\xff", "UTF-8"},
		{[]byte("\xff"), "encode binary data"},
		{time.Unix(1<<60, 0), "years go from"},
		{map[int]int{}, "keys of a map must be strings"},
		{map[string]any{"who": []any{agtype.Vertex{}}}, `"who": the Go type agtype.Vertex cannot be a parameter`},
		{cyclicMap, "200 deep"},
		{cyclicPointer, "200 deep"},
	} {
		b, err := Append([]byte("kept"), c.given)
		assert.ErrorContains(t, err, c.message)
		assert.Equal(t, "kept", string(b))
	}
}

// graph gives every entity the same properties, and leads each edge from vertex 2 to vertex 1.
type graph struct {
	datum.Entities
	properties string
}

func (graph) Labels(datum.Value) []string { return []string{"L"} }

func (g graph) Properties(mem *ctx.Context, _ datum.Value) datum.Value {
	return datum.ParseText(mem, g.properties)
}

func (graph) Endpoints(datum.Value) (start, end datum.Value) {
	return datum.Entity(datum.KindVertex, 2, 0), datum.Entity(datum.KindVertex, 1, 0)
}

func newPath(mem *ctx.Context) datum.Value {
	parts := datum.NewItems(mem, 3)
	parts[2], parts[0] = graph{}.Endpoints(datum.Null)
	parts[1] = datum.Entity(datum.KindEdge, 9, 0)
	return datum.Path(parts)
}

func TestReadEntitiesOfEverySize(t *testing.T) {
	mem := newMem(t)
	for n := range 300 {
		text := strings.Repeat("x", n)
		cell := datum.Buffer{Mem: mem}
		cell.WriteBinary(newPath(mem), graph{properties: `{"k": "` + text + `"}`}, mem)
		got, rest, err := Read(cell.Bytes())
		require.NoError(t, err)
		require.Empty(t, rest)

		labels, properties := []string{"L"}, map[string]any{"k": text}
		require.Equal(t, agtype.Path{
			Vertices: []agtype.Vertex{{ID: 1, Labels: labels, Properties: properties}, {ID: 2, Labels: labels, Properties: properties}},
			Edges:    []agtype.Edge{{ID: 9, Type: "L", StartID: 2, EndID: 1, Properties: properties}},
		}, got)
	}
}

func TestReadTheDeepestRow(t *testing.T) {
	mem := newMem(t)
	v := newPath(mem)
	for range datum.MaxDepth - 1 {
		v = datum.ListOf(mem, []datum.Value{v})
	}
	deepest := strings.Repeat("[", datum.MaxDepth-1) + strings.Repeat("]", datum.MaxDepth-1)
	row := datum.Buffer{Mem: mem}
	row.WriteArrayHeader(1)
	row.WriteBinary(v, graph{properties: `{"k": ` + deepest + `}`}, mem)
	_, rest, err := Read(row.Bytes())
	require.NoError(t, err)
	assert.Empty(t, rest)
}

func TestReadTypedText(t *testing.T) {
	got, _, err := Read([]byte("\xc7\x0d\x04\x92\xa7numeric\xa31.5"))
	require.NoError(t, err)
	assert.Equal(t, agtype.Numeric("1.5"), got)
}

var malformed = map[string]string{
	"":                                     "too few bytes",
	"\xdd\xff\xff\xff\xff":                 "too few bytes",
	"\xcf\xff\xff\xff\xff\xff\xff\xff\xff": "overflows",
	"\x81\x01\x01":                         `"str"`,
	"\xc4\x02a":                            "too few bytes",
	"\xd4\x09\x00":                         "unknown extension type 9",
	"\xd4\x01\x90":                         "wanted array of size 3",
	"\xd5\x03\x91\x01":                     "must alternate",
	"\xc7\x05\x01\x93\x01\x90\x80\x00":     "stray bytes",
	strings.Repeat("\x91", 1000):           "deep",
}

func TestReadRefuses(t *testing.T) {
	for data, message := range malformed {
		_, _, err := Read([]byte(data))
		assert.ErrorContains(t, err, message)
	}
}

func FuzzRead(f *testing.F) {
	for data := range malformed {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, rest, err := Read(data); err == nil {
			require.Less(t, len(rest), len(data))
		}
	})
}

func TestNumericsTemporalsAndPointsPassThroughTheEngine(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	require.NoError(t, err)
	noon := func(zone *time.Location) time.Time { return time.Date(2024, 5, 1, 12, 0, 0, 0, zone) }
	datetime := func(text string) any { return agtype.Temporal{Type: "datetime", Text: text} }
	for _, c := range []struct{ given, want any }{
		{agtype.Numeric("+1.50e1"), agtype.Numeric("15.0")},
		{agtype.Temporal{Type: "date", Text: "2024-W18-3"}, agtype.Temporal{Type: "date", Text: "2024-05-01"}},
		{agtype.Point{SRID: 4326, X: 190, Y: -1.5}, agtype.Point{SRID: 4326, X: -170, Y: -1.5}},
		{agtype.Point{SRID: 9157, X: 1}, agtype.Point{SRID: 9157, X: 1}},
		{-1500 * time.Millisecond, agtype.Temporal{Type: "duration", Text: "PT-1.5S"}},
		{new(noon(time.UTC)), datetime("2024-05-01T12:00Z")},
		{noon(paris), datetime("2024-05-01T12:00+02:00[Europe/Paris]")},
		{noon(time.FixedZone("Europe/Paris", -3600)), datetime("2024-05-01T12:00-01:00")},
	} {
		sent, err := Append(nil, c.given)
		require.NoError(t, err)
		b := datum.Buffer{Mem: newMem(t)}
		b.WriteBinary(datum.ReadBinary(b.Mem, sent), nil, nil)
		got, _, err := Read(b.Bytes())
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}
