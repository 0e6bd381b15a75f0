package function

import (
	"math"
	"math/rand/v2"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

const radiansPerDegree = math.Pi / 180

// floatOrNumeric is what a function gives that keeps a numeric exact.
const floatOrNumeric = datum.TypeFloat | datum.TypeNumeric

var numberFunctions = []Def{
	{
		Name: "abs", Params: takesNumber, Returns: datum.TypeNumber, Call: abs,
		Help: "A number without its sign.",
	},
	{
		Name: "sign", Params: takesNumber, Returns: datum.TypeInt, Call: sign,
		Help: "-1 for a negative number, 1 for a positive one, otherwise 0.",
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Params: takesNumber, Returns: floatOrNumeric,
		Help: "The smallest whole number that is not less.",
		Call: func(env *Env, args []datum.Value) datum.Value { return byKind(env, args[0], ceil, datum.NumericCeil) },
	},
	{
		Name: "floor", Params: takesNumber, Returns: floatOrNumeric,
		Help: "The largest whole number that is not greater.",
		Call: func(env *Env, args []datum.Value) datum.Value { return byKind(env, args[0], floor, datum.NumericFloor) },
	},
	{
		Name: "round", Returns: floatOrNumeric, SeesNull: true, Call: round,
		Params: []Param{
			{Name: "value", Type: datum.TypeNumber},
			{Name: "precision", Type: datum.TypeNumber, Optional: true},
			{Name: "mode", Type: datum.TypeString, Optional: true},
		},
		Help: "A number rounded to precision decimal places, or to none if that is missing or null. The mode is 'HALF_UP', " +
			"which takes halves away from zero, unless it is 'HALF_DOWN', 'HALF_EVEN', 'UP', 'DOWN', 'CEILING' or 'FLOOR'.",
	},
	{
		Name: "sqrt", Params: takesNumber, Returns: floatOrNumeric,
		Help: "The square root, or null for a negative number.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return byKind(env, args[0], squareRoot, datum.NumericSqrt)
		},
	},
	{
		Name: "exp", Params: takesNumber, Returns: floatOrNumeric,
		Help: "e raised to a power.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return byKind(env, args[0], exponential, datum.NumericExp)
		},
	},
	{
		Name: "log", Aliases: []string{"ln"}, Params: takesNumber, Returns: floatOrNumeric,
		Help: "The natural logarithm, or null for a number that is not positive.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return byKind(env, args[0], naturalLog, datum.NumericLog)
		},
	},
	{
		Name: "log10", Params: takesNumber, Returns: floatOrNumeric,
		Help: "The logarithm to base 10, or null for a number that is not positive.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return byKind(env, args[0], commonLog, datum.NumericLog10)
		},
	},
	{
		Name: "sin", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The sine of an angle in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(math.Sin(args[0].AsFloat())) },
	},
	{
		Name: "cos", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The cosine of an angle in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(math.Cos(args[0].AsFloat())) },
	},
	{
		Name: "tan", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The tangent of an angle in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(math.Tan(args[0].AsFloat())) },
	},
	{
		Name: "cot", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The cotangent of an angle in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(1 / math.Tan(args[0].AsFloat())) },
	},
	{
		Name: "haversin", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "Half of one less the cosine of an angle in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(haversine(args[0].AsFloat())) },
	},
	{
		Name: "asin", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The arcsine in radians, or null outside -1 to 1.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return inDomain(math.Asin, args[0].AsFloat()) },
	},
	{
		Name: "acos", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The arccosine in radians, or null outside -1 to 1.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return inDomain(arccosine, args[0].AsFloat()) },
	},
	{
		Name: "atan", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "The arctangent in radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(math.Atan(args[0].AsFloat())) },
	},
	{
		Name: "atan2", Returns: datum.TypeFloat,
		Params: []Param{{Name: "y", Type: datum.TypeNumber}, {Name: "x", Type: datum.TypeNumber}},
		Help:   "The angle in radians from the x axis to the point (x, y).",
		Call: func(_ *Env, args []datum.Value) datum.Value {
			return datum.Float(math.Atan2(args[0].AsFloat(), args[1].AsFloat()))
		},
	},
	{
		Name: "degrees", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "An angle in radians, as degrees.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(args[0].AsFloat() / radiansPerDegree) },
	},
	{
		Name: "radians", Params: takesNumber, Returns: datum.TypeFloat,
		Help: "An angle in degrees, as radians.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Float(args[0].AsFloat() * radiansPerDegree) },
	},
	{
		Name: "e", Returns: datum.TypeFloat,
		Help: "The base of the natural logarithm.",
		Call: func(*Env, []datum.Value) datum.Value { return datum.Float(math.E) },
	},
	{
		Name: "pi", Returns: datum.TypeFloat,
		Help: "The ratio of a circle's circumference to its diameter.",
		Call: func(*Env, []datum.Value) datum.Value { return datum.Float(math.Pi) },
	},
	{
		Name: "isNaN", Params: takesNumber, Returns: datum.TypeBool,
		Help: "Whether a number is NaN.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return datum.Bool(math.IsNaN(args[0].AsFloat())) },
	},
	{
		Name: "rand", Returns: datum.TypeFloat, Volatile: true,
		Help: "A random number from 0 up to, but not including, 1.",
		Call: func(*Env, []datum.Value) datum.Value { return datum.Float(rand.Float64()) },
	},
}

// byKind computes with a numeric exactly, and with any other number as a float.
func byKind(env *Env, v datum.Value, float func(float64) datum.Value, exact func(*ctx.Context, datum.Value) datum.Value) datum.Value {
	if v.Kind() != datum.KindNumeric {
		return float(v.AsFloat())
	}
	result := exact(env.Mem, v)
	env.Spend(v.PayloadSize() + result.PayloadSize()) // a digit is about as much work as an item
	return result
}

func ceil(x float64) datum.Value { return whole(math.Ceil(x)) }

func floor(x float64) datum.Value { return whole(math.Floor(x)) }

func squareRoot(x float64) datum.Value { return inDomain(math.Sqrt, x) }

func exponential(x float64) datum.Value { return datum.Float(math.Exp(x)) }

func naturalLog(x float64) datum.Value { return logarithm(math.Log, x) }

func commonLog(x float64) datum.Value { return logarithm(log10, x) }

func abs(env *Env, args []datum.Value) datum.Value {
	switch args[0].Kind() {
	case datum.KindFloat:
		return datum.Float(math.Abs(args[0].Float()))
	case datum.KindNumeric:
		return datum.NumericAbs(env.Mem, args[0])
	}
	i := args[0].Int()
	if i == math.MinInt64 {
		panic(datum.Overflow("abs(%d)", i))
	}
	return datum.Int(max(i, -i))
}

func sign(_ *Env, args []datum.Value) datum.Value {
	if args[0].Kind() == datum.KindNumeric {
		return datum.Int(int64(datum.NumericSign(args[0])))
	}
	switch x := args[0].AsFloat(); {
	case x < 0:
		return datum.Int(-1)
	case x > 0:
		return datum.Int(1)
	}
	return datum.Int(0)
}

// inDomain gives null, as AGE does, for a number at which f has no value.
func inDomain(f func(float64) float64, x float64) datum.Value {
	y := f(x)
	if math.IsNaN(y) && !math.IsNaN(x) {
		return datum.Null
	}
	return datum.Float(y)
}

func logarithm(log func(float64) float64, x float64) datum.Value {
	if x <= 0 {
		return datum.Null
	}
	return datum.Float(log(x))
}

// log10 is exact for the powers of ten, as math.Log10 is not.
func log10(x float64) float64 {
	y := math.Log10(x)
	if power := math.Round(y); math.Abs(power-y) < 1e-9 && decimal(1, int(power)) == x {
		return power
	}
	return y
}

// arccosine keeps its digits near 1, where math.Acos subtracts two angles that are nearly equal.
func arccosine(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

func haversine(angle float64) float64 {
	sine := math.Sin(angle / 2)
	return sine * sine
}
