package datum

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
)

func newMem(t testing.TB) *ctx.Context {
	arena := ctx.NewArena(1 << 30)
	t.Cleanup(arena.Close)
	return arena.Root().NewChild("test", ctx.Bump, ctx.DefaultSizes)
}

func show(mem *ctx.Context, v Value) string {
	b := Buffer{Mem: mem}
	b.WriteText(v, graph{}, mem)
	return string(b.Bytes())
}

func pack(mem *ctx.Context, v Value) []byte {
	b := Buffer{Mem: mem}
	b.WriteBinary(v, graph{}, mem)
	return b.Bytes()
}

func assertFault(t *testing.T, class fault.Class, code, message string, f func()) {
	t.Helper()
	raised := fault.Catch(f)
	require.NotNil(t, raised, "wanted an error with %q", message)
	assert.Equal(t, class, raised.Class, raised.Message)
	assert.Equal(t, code, raised.Code, raised.Message)
	assert.Contains(t, raised.Message, message)
}

func vertex(id int64) Value { return Entity(KindVertex, id, 0) }

func edge(id int64) Value { return Entity(KindEdge, id, 0) }

func path(mem *ctx.Context, parts ...Value) Value {
	items := NewItems(mem, len(parts))
	copy(items, parts)
	return Path(items)
}

// graph gives vertex n its first n labels, and leads each edge from vertex 1 to vertex 2.
type graph struct{ Entities }

var vertexLabels, edgeType = []string{"A", `B"`}, []string{"R"}

func (graph) Labels(entity Value) []string {
	if entity.Kind() == KindEdge {
		return edgeType
	}
	return vertexLabels[:entity.ID()%3]
}

func (graph) Properties(mem *ctx.Context, entity Value) Value {
	entries := NewEntries(mem, 1)
	entries[0] = Entry{String(mem, "k"), Float(float64(entity.ID()))}
	return Map(entries)
}

func (graph) Endpoints(Value) (start, end Value) { return vertex(1), vertex(2) }

// generator makes values from few parts, so that they often tie or nearly do.
type generator struct {
	*rand.Rand
	mem      *ctx.Context
	entities bool
}

func newGenerator(t testing.TB, entities bool) generator {
	return generator{rand.New(rand.NewPCG(7, 11)), newMem(t), entities}
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) integer() int64 {
	return pick[int64](g, 0, 0, 0, 127, -32, 1<<16, 1<<32, 1<<53, -1<<53, math.MinInt64, g.Int64()) + g.Int64N(5) - 2
}

func (g generator) text() Value {
	text := pick(g, "", "", "abcdefg", "abcdefghijklmno")
	for range g.IntN(3) {
		text += pick(g, "a", "b", "\x00", "\n", `"`, `\`, "é", "🌊")
	}
	return String(g.mem, text)
}

func (g generator) numeric() Value {
	whole := strconv.FormatInt(g.integer(), 10)
	return ParseNumeric(g.mem, pick(g, whole, whole+".00", whole+".5", whole+".50000000000000000001",
		pick(g, "NaN", "inf", "-inf", "5e-324", "4.9e-324", "1e-400", "1e400", "-1e400", "9223372036854775808", "9223372036854776000")))
}

func (g generator) temporal() Value {
	if g.IntN(4) == 0 {
		return Duration(g.mem, temporal.NewDuration(g.Int64N(2), g.Int64N(3)-1, pick[int64](g, 0, 86400, -1<<62, 1<<62), g.Int64N(3)-1))
	}
	zone := temporal.ParseZone(pick(g, "Z", "+01:00", "-00:00:01", "Europe/Paris", "Europe/Rome"))
	m := temporal.FromEpoch(pick[int64](g, 0, 1, -1, 3600, 1<<54, -1<<54), pick[int64](g, 0, 1, 1e6), zone)
	return Moment(g.mem, m.As(temporal.Kind(g.IntN(5))))
}

func (g generator) point() Value {
	crs := spatial.CRS(g.IntN(4))
	coordinates := []float64{pick(g, 0, math.Copysign(0, -1), -1.5, 1e300, 5e-324), pick(g, 0.0, 90, -1e-5), pick(g, 0, -1e15)}
	return Point(g.mem, spatial.New(crs, coordinates[:crs.Dimensions()]))
}

func (g generator) value(depth int) Value {
	switch choice := g.IntN(7 + 3*min(depth, 1)); {
	case choice == 0:
		return pick(g, Null, Bool(true), Bool(false))
	case choice == 1 && g.entities:
		id := pick[int64](g, 0, 1, 2, 1<<59, 1<<62)
		return pick(g, vertex(id), edge(id), path(g.mem, vertex(id)), path(g.mem, vertex(1), edge(id), vertex(2)))
	case choice <= 4 && g.IntN(3) == 0:
		return g.numeric()
	case choice <= 6 && g.IntN(4) == 0:
		return g.temporal()
	case choice <= 6 && g.IntN(6) == 0:
		return g.point()
	case choice <= 2:
		return Int(g.integer())
	case choice == 3:
		return Float(float64(g.integer()) + pick(g, 0, 0, 0.5))
	case choice == 4:
		return Float(pick(g, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1),
			5e-324, -5e-324, 1<<63, math.Float64frombits(g.Uint64())))
	case choice <= 6:
		return g.text()
	case choice <= 8:
		items := NewItems(g.mem, g.IntN(3))
		for i := range items {
			items[i] = g.value(depth - 1)
		}
		return List(items)
	}
	entries := NewEntries(g.mem, g.IntN(3))
	for i := range entries {
		entries[i] = Entry{String(g.mem, pick(g, "b", "aa", "")), g.value(depth - 1)}
	}
	return Map(entries)
}

func (g generator) values(n int) []Value {
	values := make([]Value, n)
	for i := range values {
		values[i] = g.value(3)
	}
	return values
}
