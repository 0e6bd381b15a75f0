package regex

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/ctx"
)

// Go's regexp prefers the same match as Java's, as long as nothing that may be empty is repeated.
func TestJavasFirstMatchAgreesWithGos(t *testing.T) {
	arena := ctx.NewArena(1 << 26)
	defer arena.Close()
	mem, random := arena.Root().NewChild("test", ctx.Bump, ctx.DefaultSizes), rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var nonEmpty func(depth int) string
	nonEmpty = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", "é", ".", "[ab]")
		}
		inner := func() string { return nonEmpty(random.IntN(depth)) }
		group := pick("(", "(", "(?:") + inner() + pick("", "|"+inner()) + ")"
		return pick(inner()+group+pick("*", "?", "{0,2}"), group+pick("+", "{2}", "{1,2}", "{2,}")) + pick("", "?") + pick("", "", "", "$", inner())
	}
	start, m, matched := mem.Mark(), &Matcher{}, 0
	for range 3000 {
		source, text := nonEmpty(3), ""
		for range random.IntN(12) {
			text += pick("a", "a", "b", "é")
		}
		mem.Rewind(start)
		pattern := Compile(source, Locate)
		m.Start(pattern, text, mem, func(int) {})
		var got [][]int
		for match, found := m.Find(0); found; match, found = m.Find(match.End) {
			groups, ends := make([]Span, 1+pattern.Groups()), []int{}
			m.Divide(match, groups)
			for _, group := range groups {
				ends = append(ends, group.Start, group.End)
			}
			got = append(got, ends)
		}
		require.Equal(t, regexp.MustCompile(source).FindAllStringSubmatchIndex(text, -1), got, "%s on %s", source, text)
		matched += min(len(got), 1)
	}
	require.Greater(t, matched, 1000)
}
