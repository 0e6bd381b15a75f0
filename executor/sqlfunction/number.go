package sqlfunction

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (t table) addNumbers() {
	for _, k := range [...]sqltype.Kind{sqltype.Smallint, integer, bigint, numeric} {
		t.add("abs", k, castTo(k, cypher("abs")), k)
		t.add("mod", k, binary(datum.Modulo), k, k)
	}
	for _, k := range [...]sqltype.Kind{integer, bigint} {
		t.add("&", k, bitwise(func(a, b int64) int64 { return a & b }), k, k)
		t.add("|", k, bitwise(func(a, b int64) int64 { return a | b }), k, k)
		t.add("~", k, func(_ *function.Env, args []datum.Value) datum.Value { return datum.Int(^args[0].Int()) }, k)
		t.add("gcd", k, castTo(k, bitwise(gcd)), k, k)
		t.add("generate_series", k, nil, k, k, k).optional(1)
	}
	t.add("<<", integer, bitwise(func(a, b int64) int64 { return int64(int32(a) << (b & 31)) }), integer, integer)
	t.add("<<", bigint, bitwise(func(a, b int64) int64 { return a << (b & 63) }), bigint, integer)
	t.add(">>", integer, bitwise(func(a, b int64) int64 { return a >> (b & 31) }), integer, integer)
	t.add(">>", bigint, bitwise(func(a, b int64) int64 { return a >> (b & 63) }), bigint, integer)
	for _, k := range [...]sqltype.Kind{double, numeric} {
		t.add("ceil ceiling", k, cypher("ceil"), k)
		t.add("floor", k, cypher("floor"), k)
		t.add("sign", k, castTo(k, sign), k)
		t.add("exp", k, inRange(cypher("exp")), k)
		t.add("sqrt", k, checkingDomain(cypher("sqrt"), "cannot take square root of a negative number"), k)
		t.add("ln", k, logarithm(cypher("log")), k)
		t.add("log log10", k, logarithm(cypher("log10")), k)
		t.add("power pow ^", k, inRange(power), k, k)
	}
	t.add("abs", double, cypher("abs"), double)
	t.add("round", double, float(math.RoundToEven), double)
	t.add("round", numeric, cypher("round"), numeric, bigint).optional(1)
	t.add("trunc", double, float(math.Trunc), double)
	t.add("trunc", numeric, truncate, numeric, bigint).optional(1)
	t.add("div", numeric, quotient, numeric, numeric)
	t.add("cbrt", double, float(math.Cbrt), double)
	for _, name := range [...]string{"sin", "cos", "tan", "cot", "asin", "acos", "atan", "degrees", "radians"} {
		t.add(name, double, checkingDomain(cypher(name), "input is out of range"), double)
	}
	t.add("atan2", double, cypher("atan2"), double, double)
	t.add("pi", double, cypher("pi"))
	t.add("random", double, cypher("rand")).volatile()
}

// FloatOperators fail on an overflow, an underflow or a division by zero, where Cypher's give an infinity or 0.
var FloatOperators = map[string]*function.Def{
	"+": floatOperator("+", func(a, b float64) (float64, bool) { return a + b, true }),
	"-": floatOperator("-", func(a, b float64) (float64, bool) { return a - b, true }),
	"*": floatOperator("*", func(a, b float64) (float64, bool) { return a * b, a == 0 || b == 0 }),
	"/": floatOperator("/", func(a, b float64) (float64, bool) {
		if b == 0 && !math.IsNaN(a) {
			panic(divisionByZero())
		}
		return a / b, a == 0 || math.IsInf(b, 0)
	}),
}

func divisionByZero() *fault.Error {
	return fault.New(fault.Arithmetic, "DivisionByZero", "division by zero")
}

func floatOperator(name string, compute func(a, b float64) (result float64, mayBeZero bool)) *function.Def {
	return &function.Def{Name: name, Params: sqltype.TakesAny, Call: func(_ *function.Env, args []datum.Value) datum.Value {
		a, b := args[0].Float(), args[1].Float()
		result, mayBeZero := compute(a, b)
		if result == 0 && !mayBeZero {
			panic(sqltype.OutOfRange("value out of range: underflow"))
		}
		return checkedFloat(result, a, b)
	}}
}

// checkedFloat refuses an infinite result of finite operands.
func checkedFloat(result, a, b float64) datum.Value {
	if math.Abs(result) > math.MaxFloat64 && !math.IsInf(a, 0) && !math.IsInf(b, 0) {
		panic(sqltype.OutOfRange("value out of range: overflow"))
	}
	return datum.Float(result)
}

// inRange refuses an overflow or an underflow of exp or power.
func inRange(f body) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		v := f(env, args)
		if v.Kind() != datum.KindFloat {
			return v
		}
		a, b := args[0].Float(), args[len(args)-1].Float()
		if v.Float() == 0 && a != 0 && !math.IsInf(a, 0) && !math.IsInf(b, 0) {
			panic(sqltype.OutOfRange("value out of range: underflow"))
		}
		return checkedFloat(v.Float(), a, b)
	}
}

func binary(f func(*ctx.Context, datum.Value, datum.Value) datum.Value) body {
	return func(env *function.Env, args []datum.Value) datum.Value { return f(env.Mem, args[0], args[1]) }
}

func bitwise(f func(a, b int64) int64) body {
	return func(_ *function.Env, args []datum.Value) datum.Value {
		return datum.Int(f(args[0].Int(), args[1].Int()))
	}
}

func float(f func(float64) float64) body {
	return func(_ *function.Env, args []datum.Value) datum.Value { return datum.Float(f(args[0].Float())) }
}

// castTo casts the result of a function to a type.
func castTo(k sqltype.Kind, f body) body {
	c := sqltype.Conversion{To: k.Type(), How: sqltype.Assignment}
	return func(env *function.Env, args []datum.Value) datum.Value {
		if v := f(env, args); !v.IsNull() {
			return c.Apply(env, v)
		}
		return datum.Null
	}
}

// checkingDomain fails where one of Cypher's functions has no answer.
func checkingDomain(f body, message string) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		v := f(env, args)
		if v.IsNull() || math.IsNaN(v.AsFloat()) && !math.IsNaN(args[0].AsFloat()) {
			panic(invalidArgument("%s", message))
		}
		return v
	}
}

func logarithm(f body) body {
	f = checkingDomain(f, "cannot take logarithm of a negative number")
	return func(env *function.Env, args []datum.Value) datum.Value {
		if datum.Same(args[0], datum.Int(0)) {
			panic(invalidArgument("cannot take logarithm of zero"))
		}
		return f(env, args)
	}
}

var cypherSign = cypher("sign")

func sign(env *function.Env, args []datum.Value) datum.Value {
	if args[0].Kind() == datum.KindNumeric && args[0].Str() == "NaN" {
		return args[0]
	}
	return cypherSign(env, args)
}

func power(env *function.Env, args []datum.Value) datum.Value {
	switch base, exponent := args[0].AsFloat(), args[1].AsFloat(); {
	case base == 0 && exponent < 0:
		panic(invalidArgument("zero raised to a negative power is undefined"))
	case base < 0 && exponent > math.Floor(exponent):
		panic(invalidArgument("a negative number raised to a non-integer power yields a complex result"))
	}
	return datum.Power(env.Mem, args[0], args[1])
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	if a == math.MinInt64 {
		panic(sqltype.OutOfRange("bigint out of range"))
	}
	return max(a, -a)
}

var roundByMode = cypher("round")

func truncate(env *function.Env, args []datum.Value) datum.Value {
	own := datum.NewItems(env.Mem, 3)
	own[1], own[2] = datum.Int(0), datum.String(env.Mem, "DOWN")
	copy(own, args)
	return roundByMode(env, own)
}

func quotient(env *function.Env, args []datum.Value) datum.Value {
	multiple := datum.Subtract(env.Mem, args[0], datum.Modulo(env.Mem, args[0], args[1]))
	return datum.NumericRound(env.Mem, datum.Divide(env.Mem, multiple, args[1]), 0)
}
