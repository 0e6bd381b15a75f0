package regex

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// tester has what a statement gives a Matcher.
type tester struct {
	Matcher
	scratch           *ctx.Context
	count             func(units int)
	work, checkpoints int
}

func newTester(t testing.TB) *tester {
	arena := ctx.NewArena(1 << 28)
	t.Cleanup(arena.Close)
	m := &tester{scratch: arena.Root().NewChild("scratch", ctx.Bump, ctx.DefaultSizes)}
	m.count = func(units int) { m.work, m.checkpoints = m.work+units, m.checkpoints+1 }
	return m
}

func (m *tester) start(p *Pattern, text string) *Matcher {
	m.scratch.Rewind(ctx.Mark{})
	m.Start(p, text, m.scratch, m.count)
	return &m.Matcher
}

func TestErrorsNameTheCause(t *testing.T) {
	for options, cases := range map[Options]map[string]string{
		0: {
			`(a)\1`: "backreferences", `(?<n>a)\k<n>`: "backreferences", `(?>a)`: "atomic groups", `(ab)*+`: "possessive",
			`a)|(b`: "closes no group", `[a`: "closing ]", `\p{InGreek}`: "blocks", `\X`: "grapheme", `\N{DASH}`: "names", `(?P<n>a)`: "kind of group",
			strings.Repeat("a", maxSourceBytes+1): "16 kB", "((ab){1000}){100}": "repeats", "(((){2000}){2000}){2000}": "repeats",
			strings.Repeat("(", maxDepth+1): "nest", strings.Repeat("[", maxDepth+1): "nest",
		},
		Postgres | Locate: {
			`(a)\1`: "backreferences", `(?b)a`: "older syntax", `[[.hyphen.]]`: "names", `((a{255}){255}){255}`: "repeats",
			strings.Repeat("(", 30) + strings.Repeat("a)+", 30): "repeats", strings.Repeat("(?=", maxDepth+1): "nest",
		},
	} {
		for source, cause := range cases {
			failure := fault.Catch(func() { Compile(source, options) })
			require.NotNil(t, failure, source)
			assert.Contains(t, failure.Message, cause, source)
		}
	}
}

func TestWorkIsLinearAndReachesCheckpoints(t *testing.T) {
	for _, source := range []string{`(é*)*x`, `(é|éé)+x`, `((?=.*x).)*`, `(.(?<=^é*))*x`, `(é*)(é*)(é*)`} {
		pattern := Compile(source, Postgres|Locate)
		workOn := func(length int) *tester {
			m, groups := newTester(t), make([]Span, 1+pattern.Groups())
			match, found := m.start(pattern, strings.Repeat("é", length)+"x").Find(0)
			require.True(t, found)
			m.Divide(match, groups)
			return m
		}
		short, long := workOn(20_000), workOn(200_000)
		assert.Less(t, long.work, 12*short.work, source)
		assert.Greater(t, long.checkpoints, 50, source)
	}
	m := newTester(t)
	assert.False(t, m.start(Compile("x", Postgres), strings.Repeat("a", 10<<20)).MatchesPart())
	assert.Greater(t, m.checkpoints, 100, "passing what cannot begin a match")
}

func TestMatchingAllocatesNothingOnTheGoHeap(t *testing.T) {
	m, groups := newTester(t), make([]Span, 3)
	cypher, sql := Compile(`(?iu)\b[é\p{L}&&[^x]]+(?<!x)\b.*$`, 0), Compile(`(?i)\m([à-ÿ[:alpha:]]+)(\s.)*`, Postgres|Locate)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		m.start(cypher, "Été à").MatchesWhole()
		match, _ := m.start(sql, "Été à").Find(0)
		m.Divide(match, groups)
	}))
	assert.Equal(t, []Span{{0, 8}, {0, 5}, {5, 8}}, groups)
}

func TestTheCacheIsBoundedAndShared(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		m := newTester(t)
		group.Go(func() {
			for i := range 1000 {
				assert.True(t, m.start(Compile(fmt.Sprint(i, "."), 0), fmt.Sprint(i, "x")).MatchesWhole())
			}
		})
	}
	group.Wait()
	assert.LessOrEqual(t, len(cache.patterns), maxCachedSize/entrySize)
	first := Compile("a+", 0)
	assert.Same(t, first, Compile("a+", 0))
	assert.NotSame(t, first, Compile("a+", Postgres))
}

// FuzzPatterns checks that a pattern is refused with a fault or else runs, and that the
// programs for the two directions agree.
func FuzzPatterns(f *testing.F) {
	for _, source := range []string{
		`(?ix) a [b-d&&[^c]]*+ \p{IsL} #c`, `\Qa\E\x{41}\u00e9\0101\R(?<n>$)`, `(a|ab)(c|bcd)?(d*){0,2}`, `(?n)^([[:alpha:]-]+?)\y(?!x)(?<=[[.a.]])`, `((a*)*|b){2,3}?\12`,
	} {
		f.Add(source, "abcd\nÉ")
	}
	m := newTester(f)
	f.Fuzz(func(t *testing.T, source, text string) {
		if !utf8.ValidString(source) || !utf8.ValidString(text) || len(text) > 100 {
			return
		}
		var pattern *Pattern
		if fault.Catch(func() { pattern = compile(source, 0) }) == nil && m.start(pattern, text).MatchesWhole() {
			require.True(t, m.MatchesPart())
		}
		if fault.Catch(func() { pattern = compile(source, Locate) }) == nil {
			match, found := m.start(pattern, text).Find(0)
			require.Equal(t, m.MatchesPart(), found)
			require.LessOrEqual(t, match.Start, match.End)
		}
		if fault.Catch(func() { pattern = compile(source, Postgres|Locate) }) != nil {
			return
		}
		match, found := m.start(pattern, text).Find(0)
		require.Equal(t, m.MatchesPart(), found)
		if !found {
			return
		}
		groups := make([]Span, 1+pattern.Groups())
		m.Divide(match, groups)
		for _, g := range groups {
			require.True(t, g == noSpan || match.Start <= g.Start && g.Start <= g.End && g.End <= match.End, "%v", groups)
		}
	})
}
