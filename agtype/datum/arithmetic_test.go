package datum

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

var operators = map[string]func(*ctx.Context, Value, Value) Value{
	"+": Add, "-": Subtract, "*": Multiply, "/": Divide, "%": Modulo, "^": Power,
	"[]": func(_ *ctx.Context, owner, index Value) Value { return Index(owner, index) },
}

func TestOperators(t *testing.T) {
	mem := newMem(t)
	for _, c := range [][4]string{
		{`1`, "+", `0.5`, `1.5`},
		{`"a"`, "+", `"é"`, `"aé"`},
		{`"a"`, "+", `2.0`, `"a2.0"`},
		{`-2`, "+", `"a"`, `"-2a"`},
		{`[1]`, "+", `[[2]]`, `[1, [2]]`},
		{`[]`, "+", `"a"`, `["a"]`},
		{`{}`, "+", `[1]`, `[{}, 1]`},
		{`1.5`, "-", `2`, `-0.5`},
		{`{"a": 1, "b": 2}`, "-", `"a"`, `{"b": 2}`},
		{`1e308`, "*", `10`, `Infinity`},
		{`-7`, "/", `2`, `-3`},
		{`-1`, "/", `0.0`, `-Infinity`},
		{`0.0`, "/", `0`, `NaN`},
		{`-7`, "%", `2`, `-1`},
		{`7.5`, "%", `-2`, `1.5`},
		{`1.0`, "%", `0`, `NaN`},
		{`2`, "^", `10`, `1024.0`},
		{`[4, 5]`, "[]", `-1`, `5`},
		{`[4, 5]`, "[]", `2`, `null`},
		{`[4, 5]`, "[]", `-9223372036854775808`, `null`},
		{`{"a": 1}`, "[]", `"a"`, `1`},
		{`{"a": 1}`, "[]", `"A"`, `null`},
	} {
		assert.Equal(t, c[3], show(mem, operators[c[1]](mem, ParseText(mem, c[0]), ParseText(mem, c[2]))), "%v", c)
	}
	for name, operator := range operators {
		for _, other := range ParseText(mem, `[null, 0, "a", [1], {}]`).Items() {
			assert.True(t, operator(mem, Null, other).IsNull() && operator(mem, other, Null).IsNull(), name)
		}
	}
	assert.Equal(t, []Value{Int(-2), Float(2.5), Null}, []Value{Negate(mem, Int(2)), Negate(mem, Float(-2.5)), Negate(mem, Null)})
}

func TestOperatorErrors(t *testing.T) {
	mem := newMem(t)
	for _, c := range []struct {
		a, operator, b string
		class          fault.Class
		code, message  string
	}{
		{`9223372036854775807`, "+", `1`, fault.Arithmetic, "IntegerOverflow", "9223372036854775807 + 1 does not fit"},
		{`7`, "/", `0`, fault.Arithmetic, "DivisionByZero", "division by zero: 7 / 0"},
		{`7`, "%", `0`, fault.Arithmetic, "DivisionByZero", "division by zero: 7 % 0"},
		{`true`, "+", `1`, fault.Type, "InvalidArgumentType", "cannot apply + to a boolean and an integer"},
		{`"a"`, "*", `1.0`, fault.Type, "InvalidArgumentType", "a string and a float"},
		{`[1]`, "[]", `0.0`, fault.Type, "ListElementAccessByNonInteger", "not a float"},
		{`{}`, "[]", `0`, fault.Type, "MapElementAccessByNonString", "not an integer"},
		{`"a"`, "[]", `0`, fault.Type, "InvalidArgumentType", "cannot index a string"},
	} {
		assertFault(t, c.class, c.code, c.message, func() { operators[c.operator](mem, ParseText(mem, c.a), ParseText(mem, c.b)) })
	}
	assertFault(t, fault.Arithmetic, "IntegerOverflow", "overflow", func() { Negate(mem, Int(math.MinInt64)) })
	assertFault(t, fault.Type, "InvalidArgumentType", "cannot negate a boolean", func() { Negate(mem, Bool(true)) })
}

func TestIntegerArithmeticIsExactOrFails(t *testing.T) {
	g := newGenerator(t, false)
	for name, exact := range map[string]func(z, x, y *big.Int) *big.Int{
		"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
	} {
		for range 10000 {
			x, y := g.integer(), g.integer()
			if y == 0 && (name == "/" || name == "%") {
				continue
			}
			want := exact(new(big.Int), big.NewInt(x), big.NewInt(y))
			var got Value
			raised := fault.Catch(func() { got = operators[name](g.mem, Int(x), Int(y)) })
			require.Equal(t, want.IsInt64(), raised == nil, "%d %s %d", x, name, y)
			require.True(t, raised != nil || got == Int(want.Int64()), "%d %s %d", x, name, y)
		}
	}
}

func TestSlice(t *testing.T) {
	mem := newMem(t)
	list := ParseText(mem, `[4, 5, 6]`)
	for _, c := range [][3]string{
		{`1`, `2`, `[5]`}, {`-2`, `9223372036854775807`, `[5, 6]`}, {`-9`, `-1`, `[4, 5]`}, {`2`, `1`, `[]`},
		{`0`, `3`, `[4, 5, 6]`}, {`7`, `9`, `[]`}, {`null`, `1`, `null`}, {`1`, `null`, `null`},
	} {
		assert.Equal(t, c[2], show(mem, Slice(mem, list, ParseText(mem, c[0]), ParseText(mem, c[1]))), "%v", c)
	}
	assertFault(t, fault.Type, "InvalidArgumentType", "cannot slice an integer", func() { Slice(mem, Int(1), Int(0), Int(1)) })
	assertFault(t, fault.Type, "ListElementAccessByNonInteger", "not a float", func() { Slice(mem, list, Int(0), Float(1)) })
}

func TestField(t *testing.T) {
	mem := newMem(t)
	m := ParseText(mem, `{"a": 1}`)
	assert.Equal(t, []Value{Int(1), Null, Null}, []Value{Field(m, "a"), Field(m, "b"), Field(Null, "a")})
	assertFault(t, fault.Type, "InvalidArgumentType", `"a" of an integer`, func() { Field(Int(1), "a") })
}
