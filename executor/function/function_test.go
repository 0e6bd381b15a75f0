package function

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

func TestCalls(t *testing.T) {
	env := newEnv(t)
	script, err := os.ReadFile("testdata/calls.txt")
	require.NoError(t, err)
	apoc, err := os.ReadFile("testdata/apoc.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(script) + string(apoc)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		call, want, _ := strings.Cut(line, ") => ")
		name, args, _ := strings.Cut(call, "(")
		var got string
		if raised := fault.Catch(func() { got = show(env, Lookup(name).Apply(env, parse(env, args))) }); raised != nil {
			got = fmt.Sprintf("%s %s: %s", raised.Class, raised.Code, raised.Message)
		}
		assert.Equal(t, want, got, line)
	}
}

func TestGraphFunctions(t *testing.T) {
	env := newEnv(t)
	walk, stay := newPath(env, labelled, edge, unlabelled), newPath(env, labelled)
	list := func(items ...datum.Value) string { return show(env, datum.ListOf(env.Mem, items)) }
	for _, c := range []struct {
		name string
		arg  datum.Value
		want string
	}{
		{"id", deletedVertex, `4`},
		{"elementId", edge, `"3"`},
		{"label", labelled, `"A"`},
		{"label", unlabelled, `""`},
		{"labels", labelled, `["A", "B"]`},
		{"labels", unlabelled, `[]`},
		{"type", deletedEdge, `"R"`},
		{"keys", edge, `["k"]`},
		{"properties", labelled, `{"k": 1}`},
		{"startNode", edge, show(env, labelled)},
		{"endNode", edge, show(env, unlabelled)},
		{"start_id", edge, `1`},
		{"end_id", edge, `2`},
		{"nodes", walk, list(labelled, unlabelled)},
		{"relationships", walk, list(edge)},
		{"relationships", stay, `[]`},
		{"length", walk, `1`},
		{"length", stay, `0`},
	} {
		assert.Equal(t, c.want, show(env, Lookup(c.name).Apply(env, []datum.Value{c.arg})), c.name)
	}
	for _, name := range []string{"label", "labels", "keys", "properties"} {
		assert.NotZero(t, Lookup(name).Reads, name)
		assertFault(t, fault.EntityNotFound, "DeletedEntityAccess", "deleted", func() {
			Lookup(name).Apply(env, []datum.Value{deletedVertex})
		})
	}
}

func TestRangeOfAnySize(t *testing.T) {
	env := newEnv(t)
	for args, want := range map[string]uint64{
		`1, 10000000000`: 1e10,
		`null, 1`:        0,
		`-9223372036854775808, 9223372036854775807`:    math.MaxUint64,
		`-9223372036854775808, 9223372036854775807, 2`: 1 << 63,
	} {
		_, _, count := Range(parse(env, args))
		assert.Equal(t, want, count, args)
	}
	assertFault(t, fault.Limit, "ValueTooLarge", "256 MB", func() { Lookup("range").Apply(env, parse(env, `1, 10000000000`)) })
}

func TestRandomFunctions(t *testing.T) {
	env := newEnv(t)
	seen := map[string]bool{}
	for range 100 {
		uuid, number := Lookup("randomUUID").Apply(env, nil), Lookup("rand").Apply(env, nil)
		assert.Regexp(t, `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, uuid.Str())
		assert.True(t, number.Float() >= 0 && number.Float() < 1)
		seen[show(env, uuid)], seen[show(env, number)] = true, true
	}
	assert.Len(t, seen, 200)
}

func TestLongCallsReachCheckpoints(t *testing.T) {
	env := newEnv(t)
	const n = 1 << 18
	text, comma := datum.String(env.Mem, strings.Repeat("a,", n/2)), datum.String(env.Mem, ",")
	list := Lookup("split").Apply(env, []datum.Value{text, comma})
	for name, args := range map[string][]datum.Value{
		"range": {datum.Int(1), datum.Int(n)}, "toUpper": {text}, "reverse": {text}, "split": {text, comma},
		"replace": {text, comma, comma}, "toIntegerList": {list},
		"trim": {text, datum.String(env.Mem, "a,")}, "?": {list, datum.Int(0)}, "@>": {list, list},
	} {
		checkpoints := 0
		env.Spend = func(int) { checkpoints++ }
		Lookup(name).Apply(env, args)
		assert.GreaterOrEqual(t, checkpoints, 4, name)
	}
}

// Whatever its arguments, a function raises a fault or keeps to its declaration.
func TestEveryFunctionOnEveryKind(t *testing.T) {
	env := newEnv(t)
	packed, floats := datum.NewPacked(env.Mem, 2)
	copy(floats, []float32{0.5, 2})
	samples := append([]datum.Value{packed, labelled, edge, newPath(env, labelled, edge, unlabelled)},
		parse(env, `null, true, 0, 2, -9223372036854775808, -2.675, NaN, 2.50::numeric, "", "É a", "1.5", [], [1, "x", [null]], {"a": 1}`)...)
	start := env.Mem.Mark()
	for _, def := range append(All(), pointers(operators, casts)...) {
		if def.Call == nil || def.Reads&ReadsGraph != 0 { // which need a database, and are tested with one
			continue
		}
		var accepted [][]datum.Value
		for _, args := range combinations(samples, def.Params) {
			var result datum.Value
			if raised := fault.Catch(func() { result = def.Apply(env, args) }); raised != nil {
				require.NotEqual(t, fault.Internal, raised.Class)
				continue
			}
			require.True(t, result.IsNull() || def.Returns.Has(result.Kind()), "%s gave %s", def.Name, result.Kind())
			require.True(t, def.Volatile || datum.Same(result, def.Apply(env, args)), def.Name)
			accepted = append(accepted, args)
		}
		assert.Zero(t, testing.AllocsPerRun(2, func() {
			for _, args := range accepted {
				env.Mem.Rewind(start)
				def.Apply(env, args)
			}
		}), "%s allocates on the Go heap", def.Name)
	}
}

// readLog notes what is read of the graph.
type readLog struct {
	graph
	reads *Reads
}

func (l readLog) Labels(entity datum.Value) []string {
	if entity.Kind() == datum.KindVertex { // an edge's type never changes
		*l.reads |= ReadsLabels
	}
	return l.graph.Labels(entity)
}

func (l readLog) Properties(mem *ctx.Context, entity datum.Value) datum.Value {
	*l.reads |= ReadsProperties
	return l.graph.Properties(mem, entity)
}

func (l readLog) Property(mem *ctx.Context, entity datum.Value, key string) datum.Value {
	*l.reads |= ReadsProperties
	return l.graph.Property(mem, entity, key)
}

func TestFunctionsDeclareWhatTheyRead(t *testing.T) {
	env := newEnv(t)
	samples := append(parse(env, `0, "k", ["k"], [0], [], {"k": 1}`), labelled, edge, datum.ListOf(env.Mem, []datum.Value{labelled}))
	for _, def := range append(All(), pointers(operators, casts)...) {
		if def.Call == nil || def.Reads&ReadsGraph != 0 { // which need a database, and are tested with one
			continue
		}
		var reads Reads
		env.Graph = readLog{reads: &reads}
		for _, args := range combinations(samples, def.Params) {
			_ = fault.Catch(func() { def.Apply(env, args) })
		}
		assert.Equal(t, reads, def.Reads, def.Name)
	}
}

func TestRoundingAFloatAgreesWithRoundingItsNumeric(t *testing.T) {
	env, random := newEnv(t), rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x := datum.Float(decimal(5*(random.Int64N(4000)-2000), -random.IntN(5)))
		places, mode := datum.Int(random.Int64N(11)-6), datum.String(env.Mem, roundingModes[random.IntN(len(roundingModes))])
		exact := round(env, []datum.Value{datum.ToNumeric(env.Mem, x), places, mode})
		require.Equal(t, exact.AsFloat(), round(env, []datum.Value{x, places, mode}).Float(), "%v %d %s", x.Float(), places.Int(), mode.Str())
	}
}

func pointers(families ...[]Def) (defs []*Def) {
	for _, family := range families {
		for i := range family {
			defs = append(defs, &family[i])
		}
	}
	return defs
}

func combinations(samples []datum.Value, params []Param) (all [][]datum.Value) {
	if len(params) == 0 || params[0].Optional {
		all = append(all, nil)
	}
	if len(params) > 0 {
		for _, rest := range combinations(samples, params[1:]) {
			for _, first := range samples {
				all = append(all, append([]datum.Value{first}, rest...))
			}
		}
	}
	return all
}
