package datum

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
)

func TestComparisons(t *testing.T) {
	mem := newMem(t)
	for _, c := range []struct {
		a, b                     string
		equal, less, lessOrEqual Truth
	}{
		{`2`, `2.0`, True, False, True},
		{`0`, `-0.0`, True, False, True},
		{`2`, `2.5`, False, True, True},
		{`9007199254740992.0`, `9007199254740993`, False, True, True},
		{`9223372036854775807`, `9223372036854775808.0`, False, True, True},
		{`-9223372036854775808`, `-9223372036854775808.0`, True, False, True},
		{`NaN`, `NaN`, False, False, False},
		{`2`, `NaN`, False, False, False},
		{`NaN`, `"x"`, False, Unknown, Unknown},
		{`null`, `null`, Unknown, Unknown, Unknown},
		{`2`, `null`, Unknown, Unknown, Unknown},
		{`2`, `"2"`, False, Unknown, Unknown},
		{`false`, `true`, False, True, True},
		{`"ab"`, `"b"`, False, True, True},
		{`[]`, `{}`, False, Unknown, Unknown},
		{`[2]`, `[2, null]`, False, True, True},
		{`[2, 3]`, `[2, null]`, Unknown, Unknown, Unknown},
		{`[2, null]`, `[3, null]`, False, True, True},
		{`[null, 2]`, `[null, 3]`, False, Unknown, Unknown},
		{`[NaN]`, `[NaN]`, False, False, False},
		{`[[2]]`, `[[2.0]]`, True, False, True},
		{`{"a": 2}`, `{"a": 2.0}`, True, False, True},
		{`{"a": null}`, `{"a": null}`, Unknown, Unknown, Unknown},
		{`{"a": null}`, `{"b": null}`, False, True, True},
		{`{}`, `{"a": null}`, False, True, True},
	} {
		a, b := ParseText(mem, c.a), ParseText(mem, c.b)
		assert.Equal(t, c.equal, Equal(a, b), "%s = %s", c.a, c.b)
		assert.Equal(t, c.less, Less(a, b), "%s < %s", c.a, c.b)
		assert.Equal(t, c.lessOrEqual, LessOrEqual(a, b), "%s <= %s", c.a, c.b)
	}
	assert.Equal(t, False, Equal(vertex(1), edge(1)))
	assert.Equal(t, True, Equal(vertex(1), Entity(KindVertex, 1, 9)))
	assert.Equal(t, []Value{Bool(false), Bool(true), Null}, []Value{False.Value(), True.Value(), Unknown.Value()})
}

func TestIn(t *testing.T) {
	mem := newMem(t)
	in := func(item, list string) Truth { return Partial.In(ParseText(mem, item), ParseText(mem, list)) }
	assert.Equal(t, True, in(`2`, `[null, 2.0]`))
	assert.Equal(t, Unknown, in(`3`, `[null, 2]`))
	assert.Equal(t, False, in(`[2]`, `[2, [2, null]]`))
	assert.Equal(t, False, in(`null`, `[]`))
	assert.Equal(t, Unknown, in(`2`, `null`))
	assertFault(t, fault.Type, "InvalidArgumentType", "not a string", func() { in(`2`, `"2"`) })
}

func TestOrderOfKinds(t *testing.T) {
	mem := newMem(t)
	ascending := slices.Concat(
		ParseText(mem, `[{}, {"z": 1}, {"z": 2}, {"a": 1, "b": 1}]`).Items(),
		[]Value{vertex(1), vertex(2), edge(1)},
		ParseText(mem, `[[], ["a"], [1], [1, null], [null]]`).Items(),
		[]Value{path(mem, vertex(1))},
		ParseText(mem, `["", "Z", "a", "é", false, true, -Infinity, -1, 0.5, 1, Infinity, NaN, null]`).Items())
	for i, a := range ascending {
		for j, b := range ascending {
			assert.Equal(t, cmp.Compare(i, j), Order(a, b), "%s, %s", show(mem, a), show(mem, b))
		}
	}
}

// If sorting puts the values in classes whose positions predict every Order, Order is total.
func TestLawsOfOrder(t *testing.T) {
	g := newGenerator(t, true)
	values := g.values(1200)
	slices.SortFunc(values, Order)
	class := make([]int, len(values))
	for i := 1; i < len(values); i++ {
		class[i] = class[i-1] + Order(values[i], values[i-1])
	}
	for i, a := range values {
		for j, b := range values {
			law := func(name string, holds bool) {
				if !holds {
					t.Fatalf("%s fails for %s and %s", name, show(g.mem, a), show(g.mem, b))
				}
			}
			order := Order(a, b)
			law("totality", order == cmp.Compare(class[i], class[j]))
			law("Same is a tie", Same(a, b) == (order == 0))
			law("Same hashes alike", order != 0 || Hash(a) == Hash(b))
			law("prefixes agree", SortPrefix(a) >= SortPrefix(b) || order < 0)
			law("Equal is symmetric", Equal(a, b) == Equal(b, a))
			law("Equal implies Same", Equal(a, b) != True || order == 0)
			law("Less agrees", Less(a, b) != True || order < 0)
			law("LessOrEqual is either", (LessOrEqual(a, b) == True) == (Less(a, b) == True || Equal(a, b) == True))
		}
	}
}

func TestIntegersMeetFloatsExactly(t *testing.T) {
	g := newGenerator(t, false)
	for range 20000 {
		i := g.integer()
		f := pick(g, float64(i), math.Nextafter(float64(i), math.Inf(1)), math.Nextafter(float64(i), math.Inf(-1)))
		require.Equal(t, new(big.Float).SetInt64(i).Cmp(big.NewFloat(f)), Order(Int(i), Float(f)), "%d, %v", i, f)
	}
}

func TestHashFillsBuckets(t *testing.T) {
	mem := newMem(t)
	const n = 1 << 14
	for name, key := range map[string]func(i int64) Value{
		"integers":      Int,
		"high integers": func(i int64) Value { return Int(i << 48) },
		"twin halves":   func(i int64) Value { return Int(i<<32 | i) },
		"vertices":      func(i int64) Value { return vertex(i&7<<48 | i>>3) },
		"floats":        func(i int64) Value { return Float(float64(i) + 0.5) },
		"short strings": func(i int64) Value { return PlainText(mem, Int(i)) },
		"long strings":  func(i int64) Value { return String(mem, fmt.Sprintf("customer/%07d/address", i)) },
		"pairs":         func(i int64) Value { return ListOf(mem, []Value{Int(i & 127), Int(i >> 7)}) },
	} {
		buckets := map[uint32]bool{}
		for i := range int64(n) {
			buckets[Hash(key(i))%n] = true
		}
		assert.Greater(t, float64(len(buckets))/n, 0.61, "%s: random hashes fill 63%%", name)
	}
}

func TestSortPrefixTellsNeighboursApart(t *testing.T) {
	mem := newMem(t)
	for _, text := range []string{
		`[-1, 0]`, `[844424930131969, 844424930131970]`, `[1.0000001, 1.0000002]`, `[Infinity, NaN]`, `[NaN, null]`,
		`["abcdefg", "abcdefh"]`, `["a", "aa"]`, `[[1], [2]]`, `[false, true]`,
	} {
		pair := ParseText(mem, text).Items()
		assert.Less(t, SortPrefix(pair[0]), SortPrefix(pair[1]), text)
	}
}
