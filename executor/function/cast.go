package function

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// Unlike a conversion, a cast fails where it has no answer.
var casts = []Def{
	{
		Name: "::integer", Aliases: []string{"::int"}, Params: takesAny, Returns: datum.TypeInt, Call: castInteger,
		Help: "The integer nearest to a number, that which a string spells, or 1 or 0 for a boolean.",
	},
	{
		Name: "::float", Params: takesAny, Returns: datum.TypeFloat, Call: castFloat,
		Help: "The float nearest to a number, or that which a string spells, such as '2.5', 'NaN' or '-inf'.",
	},
	{
		Name: "::numeric", Params: takesAny, Returns: datum.TypeNumeric, Call: castNumeric,
		Help: "An exact decimal. A string keeps every digit; a float, even a literal, keeps the first fifteen.",
	},
	{
		Name: "::boolean", Aliases: []string{"::bool"}, Params: takesAny, Returns: datum.TypeBool, Call: castBoolean,
		Help: "A boolean from 'true' or 'false', or from an integer, where 0 is false.",
	},
	{
		Name: "::vertex", Params: takesAny, Returns: datum.TypeVertex,
		Help: "A vertex, unchanged.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return castEntity(args[0], datum.KindVertex) },
	},
	{
		Name: "::edge", Params: takesAny, Returns: datum.TypeEdge,
		Help: "An edge, unchanged.",
		Call: func(_ *Env, args []datum.Value) datum.Value { return castEntity(args[0], datum.KindEdge) },
	},
	{
		Name: "::path", Params: takesAny, Returns: datum.TypePath, Call: castPath,
		Help: "The path through a list of vertices with, between each two, an edge that joins them.",
	},
	// With these, a temporal's text form reads back as an expression.
	castToMoment(temporal.Date),
	castToMoment(temporal.LocalTime),
	castToMoment(temporal.Time),
	castToMoment(temporal.LocalDateTime),
	castToMoment(temporal.DateTime),
	{
		Name: "::duration", Returns: datum.TypeDuration, Call: newDuration,
		Params: []Param{{Name: "value", Type: datum.TypeString | datum.TypeDuration}},
		Help:   "The same as duration(value), for a string or a duration.",
	},
	{
		Name: "::point", Returns: datum.TypePoint, Call: newPoint,
		Params: []Param{{Name: "value", Type: datum.TypeString | datum.TypeMap | datum.TypePoint}},
		Help:   "The same as point(value), and also for a string such as toString gives.",
	},
}

func castToMoment(kind temporal.Kind) Def {
	return Def{
		Name: "::" + kind.String(), Returns: datum.Type(1) << datum.MomentKind(kind),
		Params: []Param{{Name: "value", Type: datum.TypeString | datum.TypeTemporal}},
		Help:   "The same as " + kind.String() + "(value), for a string or a temporal.",
		Call:   func(env *Env, args []datum.Value) datum.Value { return newMoment(env, kind, args) },
	}
}

func castInteger(env *Env, args []datum.Value) datum.Value {
	v := args[0]
	var cast datum.Value
	switch v.Kind() {
	case datum.KindBool, datum.KindInt:
		return integerOf(env, v)
	case datum.KindFloat:
		cast = truncate(math.RoundToEven(v.Float())) // as PostgreSQL rounds a float
	case datum.KindNumeric:
		cast = datum.NumericToInt(datum.NumericRound(env.Mem, v, 0))
	case datum.KindString:
		cast = datum.ParseNumber(trimmed(env, v))
	default:
		panic(cannotCast(v, datum.KindInt, ""))
	}
	return checkCast(env, v, cast, datum.KindInt)
}

func castFloat(env *Env, args []datum.Value) datum.Value {
	return toFloat.cast(env, args[0], datum.KindFloat)
}

func castNumeric(env *Env, args []datum.Value) datum.Value {
	switch v := args[0]; {
	case v.IsNumber():
		return datum.ToNumeric(env.Mem, v)
	case v.Kind() == datum.KindString:
		return checkCast(env, v, datum.ParseNumeric(env.Mem, trimmed(env, v)), datum.KindNumeric)
	default:
		panic(cannotCast(v, datum.KindNumeric, ""))
	}
}

func castBoolean(env *Env, args []datum.Value) datum.Value {
	return toBoolean.cast(env, args[0], datum.KindBool)
}

func (c *conversion) cast(env *Env, v datum.Value, to datum.Kind) datum.Value {
	if !c.accepts.Has(v.Kind()) {
		panic(cannotCast(v, to, ""))
	}
	return checkCast(env, v, c.convert(env, v), to)
}

// checkCast returns what the string or number v was cast to, if that is of the kind wanted.
func checkCast(env *Env, v, cast datum.Value, want datum.Kind) datum.Value {
	if cast.Kind() == want {
		return cast
	}
	if v.Kind() == datum.KindString {
		panic(invalidArgument("cannot cast the string %.60q to %s", v.Str(), want.WithArticle()))
	}
	panic(outOfRange("cannot cast %.60s to %s: it is out of range", stringOf(env, v).Str(), want.WithArticle()))
}

func cannotCast(v datum.Value, to datum.Kind, reason string) *fault.Error {
	return fault.New(fault.Type, "InvalidArgumentType", "cannot cast %s to %s%s", v.Kind().WithArticle(), to.WithArticle(), reason)
}

func castEntity(v datum.Value, to datum.Kind) datum.Value {
	if v.Kind() != to {
		panic(cannotCast(v, to, ": vertices and edges exist only in a graph, so MATCH or CREATE one"))
	}
	return v
}

func castPath(env *Env, args []datum.Value) datum.Value {
	list := args[0]
	switch {
	case list.Kind() == datum.KindPath:
		return list
	case list.Kind() != datum.KindList:
		panic(cannotCast(list, datum.KindPath, ""))
	case !isWalk(env, list.Items()):
		panic(cannotCast(list, datum.KindPath, ", unless it is vertices with, between each two, an edge that joins them"))
	}
	items := datum.NewItems(env.Mem, list.Len())
	copy(items, list.Items())
	return datum.Path(items)
}

func isWalk(env *Env, parts []datum.Value) bool {
	if len(parts)%2 == 0 || parts[0].Kind() != datum.KindVertex {
		return false
	}
	for i := 1; i < len(parts); i += 2 {
		env.paceItem(i)
		from, edge, to := parts[i-1], parts[i], parts[i+1]
		if edge.Kind() != datum.KindEdge || to.Kind() != datum.KindVertex {
			return false
		}
		start, end := env.Graph.Endpoints(edge)
		if ends := [2]int64{start.ID(), end.ID()}; ends != [2]int64{from.ID(), to.ID()} && ends != [2]int64{to.ID(), from.ID()} {
			return false
		}
	}
	return true
}
