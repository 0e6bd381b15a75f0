package regex

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// byThreads matches with neither the DFA nor the prefilter.
func (m *tester) byThreads(p *Pattern, text string, anywhere bool) bool {
	m.start(p, text).prepare()
	s := m.everywhere(&p.programs[forward], forward)
	if anywhere {
		return m.run(&s) != notFound
	}
	s.firsts = nil
	return m.run(&s) == len(text)
}

func randomPattern(random *rand.Rand, atoms []string, depth int) string {
	var pattern strings.Builder
	for range 1 + random.IntN(4) {
		switch choice := random.IntN(10); {
		case depth == 0 || choice < 6:
			pattern.WriteString(atoms[random.IntN(len(atoms))])
		case choice == 6:
			pattern.WriteString([]string{"(?=", "(?!", "(?<=", "(?<!"}[random.IntN(4)] + randomPattern(random, atoms, 0) + ")")
		default:
			pattern.WriteString("(" + randomPattern(random, atoms, depth-1) + []string{"", "|" + randomPattern(random, atoms, depth-1)}[choice%2])
			pattern.WriteString([]string{")", ")*", ")+", ")?", "){2}", "){0,2}"}[random.IntN(6)])
		}
	}
	return pattern.String()
}

func randomText(random *rand.Rand, letters []rune, length int) string {
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func TestTheDFAAndThePrefilterAgreeWithTheThreads(t *testing.T) {
	random, quick, plain := rand.New(rand.NewPCG(1, 2)), newTester(t), newTester(t)
	atoms := []string{"a", "b", "ab", "A", "é", " ", ".", ".*", "a+", "[^a]", `\w*`, "^", "$", `\n`}
	found, filtered := map[bool]int{}, 0
	for trial := range 3000 {
		options, boundary, flags := Options(0), `\b`, []string{"", "", "(?iu)", "(?m)", "(?s)"}
		if trial%2 == 1 {
			options, boundary, flags = Postgres, `\y`, []string{"", "", "(?i)", "(?n)"}
		}
		source := flags[random.IntN(len(flags))] + randomPattern(random, append(atoms, boundary), 2)
		var pattern *Pattern
		if fault.Catch(func() { pattern = compile(source, options) }) != nil {
			continue
		}
		filtered += min(len(pattern.required), 1)
		for i := range 60 {
			text, anywhere := randomText(random, []rune("aaabbAéÉ \n"), random.IntN(8)), i < 30
			quick.start(pattern, text).untilDFA = 0
			matches := quick.MatchesWhole
			if anywhere {
				matches = quick.MatchesPart
			}
			want := plain.byThreads(pattern, text, anywhere)
			require.Equal(t, want, matches(), "%q on %q, anywhere: %t", source, text, anywhere)
			found[want]++
		}
	}
	assert.Greater(t, min(found[true], found[false]), 10_000)
	assert.Greater(t, filtered, 200)
}

func TestRequiredText(t *testing.T) {
	for source, want := range map[string]string{
		`.*needle.*`: "needle", `needle.*`: "", `.*ab(cd)e?`: "abcd", `.*(abc)+de`: "abc", `.*(abc)*de`: "de", `.*(ab|cd)`: "",
		`(?i).*ab12`: "12", `.*é`: "é", `.*(?!abc)de`: "de", `.*a\.b`: "a.b",
	} {
		assert.Equal(t, want, compile(source, 0).required, source)
	}
	assert.Equal(t, "needle", compile("needle", Postgres).required)
	assert.Empty(t, compile("^needle", Postgres).required)
}

func TestTheDFAsMemoryIsBounded(t *testing.T) {
	// Each of the last sixteen characters doubles the states.
	pattern, random := compile(`[ab]*a[ab]{15}`, 0), rand.New(rand.NewPCG(1, 2))
	for name, padding := range map[string]int{"it gives up": 0, "it starts afresh": 1000} {
		m := newTester(t)
		for range 2000 {
			text := strings.Repeat("b", padding) + randomText(random, []rune("ab"), 40)
			require.Equal(t, text[len(text)-16] == 'a', m.start(pattern, text).MatchesWhole(), name)
		}
		assert.Equal(t, padding > 0, m.dfa.pattern != nil, name)
		assert.Greater(t, m.scratch.TreePeak(), int64(maxDFABytes), name)
		assert.Less(t, m.scratch.TreePeak(), int64(4*maxDFABytes), name)
	}
}

func TestTheDFASparesWorkAndOutlivesItsContext(t *testing.T) {
	pattern, text := compile(`.*\b(on|to)+ [a-m]+e\b.*`, 0), strings.Repeat("not onto the other one, ", 10_000)
	quick, plain := newTester(t), newTester(t)
	require.False(t, plain.byThreads(pattern, text, false))
	require.False(t, quick.start(pattern, text).MatchesWhole())
	assert.Less(t, 4*quick.work, plain.work)
	quick.scratch.Reset()
	require.True(t, quick.start(pattern, text+"onto blame").MatchesWhole())
}
