package unitext

import (
	"encoding/binary"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

var update = flag.Bool("update", false, "rewrite the tables")

var theirForms = [...]norm.Form{NFC: norm.NFC, NFD: norm.NFD, NFKC: norm.NFKC, NFKD: norm.NFKD}

func newMem(t *testing.T) *ctx.Context {
	arena := ctx.NewArena(1 << 28)
	t.Cleanup(arena.Close)
	return arena.Root().NewChild("test", ctx.Bump, ctx.DefaultSizes)
}

func pack(entries map[rune][]rune) (packed []byte) {
	var previous rune
	var recent [recentPlaces]rune
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		packed = binary.AppendVarint(binary.AppendVarint(packed, int64(key-previous)), int64(len(entries[key])))
		for i, number := range entries[key] {
			packed = binary.AppendVarint(packed, int64(number-recent[i%recentPlaces]))
			recent[i%recentPlaces] = number
		}
		previous = key
	}
	return packed
}

// x/text takes its version of Unicode from Go's, so the tables are rewritten with the Go that builds the module.
func TestUpdateTables(t *testing.T) {
	if !*update {
		t.Skip("this rewrites the tables, with -update")
	}
	tables := map[string]map[rune][]rune{"upper": {}, "class": {}, "canonical": {}, "compatible": {}, "composed": {}}
	for r := range rune(unicode.MaxRune) {
		if !utf8.ValidRune(r) || r >= firstSyllable && r < firstSyllable+leadings*vowels*trailers {
			continue
		}
		s := string(r)
		if several := []rune(cases.Upper(language.Und).String(s)); len(several) > 1 {
			tables["upper"][r] = several
		}
		switch parts := []rune(norm.NFD.String(s)); {
		case string(parts) != s && norm.NFC.String(s) == s:
			last := parts[len(parts)-1]
			tables["canonical"][r] = append([]rune(norm.NFC.String(string(parts[:len(parts)-1]))), last)
			require.Len(t, tables["canonical"][r], 2)
			tables["composed"][last] = append(tables["composed"][last], r)
		case string(parts) != s:
			tables["canonical"][r] = parts
		case norm.NFKD.String(s) != s:
			tables["compatible"][r] = []rune(norm.NFKD.String(s))
		}
		if combining := norm.NFD.PropertiesString(s).CCC(); combining != 0 && tables["canonical"][r] == nil {
			tables["class"][r] = []rune{rune(combining)}
		}
	}
	for name, entries := range tables {
		require.NoError(t, os.WriteFile("tables/"+name, pack(entries), 0o644))
	}
}

func TestAgreesWithXText(t *testing.T) {
	mem, random := newMem(t), rand.New(rand.NewPCG(1, 2))
	start := mem.Mark()
	check := func(s string) {
		mem.Rewind(start)
		for form, theirs := range theirForms {
			if got := Normalize(mem, datum.String(mem, s), Form(form), func(int) {}).Str(); got != theirs.String(s) {
				t.Fatalf("%s of %+q is %+q, not %+q", FormNames[form], s, theirs.String(s), got)
			}
		}
	}
	// The others are in no table, but for those that a later Unicode has added.
	var known []rune
	for r := range rune(0x30000) {
		if unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z) && !unicode.Is(unicode.Unified_Ideograph, r) {
			check(string(r))
			check(norm.NFD.String(string(r)))
			known = append(known, r)
		}
	}
	awkward := []rune("aeoA \u0300\u0301\u0302\u031B\u0323\u0328\u0344\u0345\u03B1\u1100\u1161\u11A8\uAC00\u0CC6\u0CC2\u0CD5\u0F73\u212B\u1E9B\uFB01")
	for range 20_000 {
		var s []rune
		for range 1 + random.IntN(6) {
			from := [][]rune{awkward, awkward, known[:3000]}[random.IntN(3)]
			s = append(s, from[random.IntN(len(from))])
		}
		check(string(s))
	}
	check(strings.Repeat("e\u0301\u0323 \u1100\u1161", 3*stride))
}

func TestALongRunOfMarksIsOrderedInLinearWork(t *testing.T) {
	const n = 50_000
	mem, work := newMem(t), 0
	got := Normalize(mem, datum.String(mem, "a"+strings.Repeat("\u0301\u0323", n)), NFC, func(units int) { work += units })
	assert.Equal(t, "\u1EA1"+strings.Repeat("\u0323", n-1)+strings.Repeat("\u0301", n), got.Str())
	assert.InDelta(t, 5*n, work, n)
}

func TestCase(t *testing.T) {
	mem := newMem(t)
	in := func(to int, text string) string {
		out := datum.Buffer{Mem: mem}
		AppendCase(&out, text, to, func(int) {})
		return out.Value().Str()
	}
	var all []rune
	for r := range rune(0x20000) {
		if unicode.IsLetter(r) {
			all = append(all, r, ' ')
		}
	}
	assert.Equal(t, cases.Upper(language.Und).String(string(all)), in(unicode.UpperCase, string(all)))
	assert.Equal(t, cases.Lower(language.Und).String(string(all)), in(unicode.LowerCase, string(all)))
	assert.Equal(t, "σ σας ας. ασ.α α\u0301ς\u0301 1σ", in(unicode.LowerCase, "Σ ΣΑΣ ΑΣ. ΑΣ.Α Α\u0301Σ\u0301 1Σ"))
}
