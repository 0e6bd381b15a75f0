package function

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// The TCK wants a conversion to refuse a type only at run time, so each takes any.
var conversionFunctions = []Def{
	{
		Name: "toBoolean", Params: takesAny, Returns: datum.TypeBool,
		Help: "A boolean from 'true' or 'false' in any letter case, or from an integer, where 0 is false. Other strings give null.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toBoolean.strictly(env, args[0]) },
	},
	{
		Name: "toBooleanOrNull", Params: takesAny, Returns: datum.TypeBool,
		Help: "As toBoolean, but null for a type that it refuses.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toBoolean.orNull(env, args[0]) },
	},
	{
		Name: "toBooleanList", Params: takesList, Returns: datum.TypeList,
		Help: "toBooleanOrNull of each item of a list.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toBoolean.each(env, args[0]) },
	},
	{
		Name: "toInteger", Params: takesAny, Returns: datum.TypeInt,
		Help: "An integer from a number or a string, without its fraction, or from a boolean. Null if it is no number, or does not fit.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toInteger.strictly(env, args[0]) },
	},
	{
		Name: "toIntegerOrNull", Params: takesAny, Returns: datum.TypeInt,
		Help: "As toInteger, but null for a type that it refuses.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toInteger.orNull(env, args[0]) },
	},
	{
		Name: "toIntegerList", Params: takesList, Returns: datum.TypeList,
		Help: "toIntegerOrNull of each item of a list.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toInteger.each(env, args[0]) },
	},
	{
		Name: "toFloat", Params: takesAny, Returns: datum.TypeFloat,
		Help: "A float from a number or a string. Null for a string that is no number.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toFloat.strictly(env, args[0]) },
	},
	{
		Name: "toFloatOrNull", Params: takesAny, Returns: datum.TypeFloat,
		Help: "As toFloat, but null for a type that it refuses.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toFloat.orNull(env, args[0]) },
	},
	{
		Name: "toFloatList", Params: takesList, Returns: datum.TypeList,
		Help: "toFloatOrNull of each item of a list.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toFloat.each(env, args[0]) },
	},
	{
		Name: "toString", Params: takesAny, Returns: datum.TypeString,
		Help: "The text of a boolean, number, string, temporal, duration or point.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toString.strictly(env, args[0]) },
	},
	{
		Name: "toStringOrNull", Params: takesAny, Returns: datum.TypeString,
		Help: "As toString, but null for a type that it refuses.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toString.orNull(env, args[0]) },
	},
	{
		Name: "toStringList", Params: takesList, Returns: datum.TypeList,
		Help: "toStringOrNull of each item of a list.",
		Call: func(env *Env, args []datum.Value) datum.Value { return toString.each(env, args[0]) },
	},
}

// conversion is what the three forms of a function such as toInteger share.
type conversion struct {
	name    string
	accepts datum.Type
	convert func(env *Env, v datum.Value) datum.Value
}

const scalars = datum.TypeBool | datum.TypeNumber | datum.TypeString | datum.TypeTemporal | datum.TypeDuration | datum.TypePoint

var (
	toBoolean = conversion{"toBoolean", datum.TypeBool | datum.TypeInt | datum.TypeString, booleanOf}
	toInteger = conversion{"toInteger", datum.TypeBool | datum.TypeNumber | datum.TypeString, integerOf}
	toFloat   = conversion{"toFloat", datum.TypeNumber | datum.TypeString, floatOf}
	toString  = conversion{"toString", scalars, stringOf}
)

func (c *conversion) strictly(env *Env, v datum.Value) datum.Value {
	if !c.accepts.Has(v.Kind()) {
		panic(wrongKind(c.name, "value", c.accepts, v))
	}
	return c.convert(env, v)
}

func (c *conversion) orNull(env *Env, v datum.Value) datum.Value {
	if !c.accepts.Has(v.Kind()) {
		return datum.Null
	}
	return c.convert(env, v)
}

func (c *conversion) each(env *Env, list datum.Value) datum.Value {
	items := datum.NewItems(env.Mem, list.Len())
	for i, item := range list.All() {
		env.paceItem(i)
		items[i] = c.orNull(env, item)
	}
	return datum.List(items)
}

// trimmed views a string that is to be parsed. Fields of CSV often come with spaces.
func trimmed(env *Env, text datum.Value) string {
	env.spendBytes(text.Len())
	return strings.TrimSpace(text.Str())
}

func booleanOf(env *Env, v datum.Value) datum.Value {
	switch v.Kind() {
	case datum.KindBool:
		return v
	case datum.KindInt:
		return datum.Bool(v.Int() != 0)
	}
	switch text := trimmed(env, v); {
	case len(text) == len("true") && strings.EqualFold(text, "true"):
		return datum.Bool(true)
	case len(text) == len("false") && strings.EqualFold(text, "false"):
		return datum.Bool(false)
	}
	return datum.Null
}

func integerOf(env *Env, v datum.Value) datum.Value {
	switch v.Kind() {
	case datum.KindBool:
		if v.Bool() {
			return datum.Int(1)
		}
		return datum.Int(0)
	case datum.KindFloat:
		return truncate(v.Float())
	case datum.KindNumeric:
		return datum.NumericToInt(v)
	case datum.KindString:
		return parseInteger(trimmed(env, v))
	}
	return v
}

func truncate(f float64) datum.Value {
	if !datum.FitsInt(f) {
		return datum.Null
	}
	return datum.Int(int64(f))
}

func parseInteger(text string) datum.Value {
	number := datum.ParseNumber(text)
	if number.Kind() != datum.KindFloat {
		return number
	}
	// Without an exponent the digits before the point are the answer, which a float might round.
	digits, _, _ := strings.Cut(text, ".")
	if strings.ContainsAny(text, "eE") || strings.TrimLeft(digits, "+-") == "" {
		return truncate(number.Float())
	}
	number = datum.ParseNumber(digits)
	if number.Kind() == datum.KindInt {
		return number
	}
	return datum.Null
}

func floatOf(env *Env, v datum.Value) datum.Value {
	if v.Kind() == datum.KindString {
		v = datum.ParseNumber(trimmed(env, v))
		if v.IsNull() {
			return datum.Null
		}
	}
	return datum.Float(v.AsFloat())
}

func stringOf(env *Env, v datum.Value) datum.Value {
	switch v.Kind() {
	case datum.KindBool:
		return datum.String(env.Mem, strconv.FormatBool(v.Bool()))
	case datum.KindString:
		return v
	}
	return datum.PlainText(env.Mem, v)
}
