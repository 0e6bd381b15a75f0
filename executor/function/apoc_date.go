package function

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

const defaultDatePattern = "yyyy-MM-dd HH:mm:ss"

var apocDateFunctions = []Def{
	{
		Name: "apoc.date.format", Returns: datum.TypeString, Call: formatEpoch,
		Params: []Param{
			{Name: "time", Type: datum.TypeInt}, {Name: "unit", Type: datum.TypeString, Optional: true},
			{Name: "format", Type: datum.TypeString, Optional: true}, {Name: "timezone", Type: datum.TypeString, Optional: true},
		},
		Help: "A time since 1970, written by a [pattern](apoc.md#dates). The defaults are 'ms', 'yyyy-MM-dd HH:mm:ss' and UTC.",
	},
	{
		Name: "apoc.date.parse", Returns: datum.TypeInt, Call: parseEpoch,
		Params: []Param{
			{Name: "text", Type: datum.TypeString}, {Name: "unit", Type: datum.TypeString, Optional: true},
			{Name: "format", Type: datum.TypeString, Optional: true}, {Name: "timezone", Type: datum.TypeString, Optional: true},
		},
		Help: "The reverse of format. A blank text gives null.",
	},
	{
		Name: "apoc.date.convertFormat", Returns: datum.TypeString, Call: convertFormat,
		Params: []Param{{Name: "text", Type: datum.TypeString}, {Name: "from", Type: datum.TypeString}, {Name: "to", Type: datum.TypeString, Optional: true}},
		Help:   "A date in one pattern, written in another, or as 'yyyy-MM-dd'. An empty text gives null.",
	},
	{
		Name: "apoc.temporal.format", Returns: datum.TypeString,
		Params: []Param{{Name: "value", Type: datum.TypeTemporal}, {Name: "format", Type: datum.TypeString, Optional: true}},
		Help:   "A temporal written by a pattern, or as 'yyyy-MM-dd'.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return formatted(env, args[0].Moment(), temporal.NamedPattern(textOr(args, 1, "date")))
		},
	},
	{
		Name: "apoc.date.toISO8601", Returns: datum.TypeString,
		Params: []Param{{Name: "time", Type: datum.TypeInt}, {Name: "unit", Type: datum.TypeString, Optional: true}},
		Help:   "A time since 1970, as ISO 8601 writes it in UTC.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return formatted(env, epochMoment(env, args, ""), temporal.Pattern{Text: "yyyy-MM-dd'T'HH:mm:ss.SSSX"})
		},
	},
	{
		Name: "apoc.date.fromISO8601", Params: takesString, Returns: datum.TypeInt,
		Help: "The milliseconds since 1970 of a time in ISO 8601.",
		Call: func(_ *Env, args []datum.Value) datum.Value {
			return datum.Int(temporal.Parse(temporal.DateTime, args[0].Str()).Component("epochMillis"))
		},
	},
	{
		Name: "apoc.date.field", Returns: datum.TypeInt, Call: epochField,
		Params: []Param{{Name: "time", Type: datum.TypeInt}, {Name: "unit", Type: datum.TypeString, Optional: true}, {Name: "timezone", Type: datum.TypeString, Optional: true}},
		Help:   "One field of a time in milliseconds since 1970: a unit, 'weekday', 'month' or 'year'. The default is 'd'.",
	},
	{
		Name: "apoc.date.convert", Returns: datum.TypeInt,
		Params: []Param{{Name: "time", Type: datum.TypeInt}, {Name: "unit", Type: datum.TypeString}, {Name: "toUnit", Type: datum.TypeString}},
		Help:   "A time in another unit, without its fraction.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return convertUnit(env, args[0], args[1].Str(), args[2].Str())
		},
	},
	{
		Name: "apoc.date.add", Returns: datum.TypeInt,
		Params: []Param{{Name: "time", Type: datum.TypeInt}, {Name: "unit", Type: datum.TypeString}, {Name: "amount", Type: datum.TypeInt}, {Name: "amountUnit", Type: datum.TypeString}},
		Help:   "A time with an amount added, in the unit of the time.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Add(env.Mem, args[0], convertUnit(env, args[2], args[3].Str(), args[1].Str()))
		},
	},
	{
		Name: "apoc.date.currentTimestamp", Returns: datum.TypeInt, Volatile: true,
		Help: "The milliseconds since 1970 at the time of the call.",
		Call: func(*Env, []datum.Value) datum.Value { return datum.Int(time.Now().UnixMilli()) },
	},
}

// timeUnits has APOC's names for each component, and the milliseconds in those that have a fixed length.
var timeUnits = [...]timeUnit{
	{"millisecond", []string{"ms", "milli", "millis"}, 1},
	{"second", []string{"s"}, 1000},
	{"minute", []string{"m"}, 60_000},
	{"hour", []string{"h"}, 3_600_000},
	{"day", []string{"d"}, 86_400_000},
	{"weekday", []string{"w"}, 0},
	{"month", nil, 0},
	{"year", nil, 0},
}

type timeUnit struct {
	component    string
	short        []string
	milliseconds int64
}

func timeUnitNamed(name string, isFixed bool) *timeUnit {
	for i := range timeUnits {
		unit := &timeUnits[i]
		isNamed := slices.ContainsFunc(unit.short, func(short string) bool { return strings.EqualFold(name, short) }) ||
			strings.EqualFold(strings.TrimRight(name, "sS"), unit.component)
		if isNamed && (!isFixed || unit.milliseconds > 0) {
			return unit
		}
	}
	panic(invalidArgument("there is no unit %.40q here; use 'ms', 's', 'm', 'h' or 'd'", name))
}

func convertUnit(env *Env, amount datum.Value, from, to string) datum.Value {
	given, wanted := timeUnitNamed(from, true).milliseconds, timeUnitNamed(to, true).milliseconds
	if given < wanted {
		return datum.Int(amount.Int() / (wanted / given))
	}
	return datum.Multiply(env.Mem, amount, datum.Int(given/wanted))
}

func fromMilliseconds(milliseconds int64, zone string) temporal.Moment {
	return temporal.FromEpoch(milliseconds/1000, milliseconds%1000*1e6, temporal.ParseJavaZone(zone))
}

// epochMoment takes a time and perhaps its unit.
func epochMoment(env *Env, args []datum.Value, zone string) temporal.Moment {
	return fromMilliseconds(convertUnit(env, args[0], textOr(args, 1, "ms"), "ms").Int(), zone)
}

func formatted(env *Env, m temporal.Moment, pattern temporal.Pattern) datum.Value {
	text, room := datum.NewBytes(env.Mem, datum.KindString, pattern.MaxLen())
	env.spendBytes(len(room))
	return text.Substring(0, len(pattern.Append(room[:0], m)))
}

func simplePattern(args []datum.Value) temporal.Pattern {
	return temporal.Pattern{Text: cmp.Or(textOr(args, 2, ""), defaultDatePattern), IsSimple: true}
}

func formatEpoch(env *Env, args []datum.Value) datum.Value {
	return formatted(env, epochMoment(env, args, textOr(args, 3, "")), simplePattern(args))
}

func parseEpoch(env *Env, args []datum.Value) datum.Value {
	if trimmed(env, args[0]) == "" {
		return datum.Null
	}
	m := simplePattern(args).Parse(args[0].Str(), temporal.ParseJavaZone(textOr(args, 3, "")))
	return convertUnit(env, datum.Int(m.Component("epochMillis")), "ms", textOr(args, 1, "ms"))
}

func convertFormat(env *Env, args []datum.Value) datum.Value {
	if args[0].Len() == 0 {
		return datum.Null
	}
	m := temporal.NamedPattern(args[1].Str()).Parse(args[0].Str(), temporal.Zone{})
	return formatted(env, m, temporal.NamedPattern(textOr(args, 2, "date")))
}

func epochField(_ *Env, args []datum.Value) datum.Value {
	return datum.Int(fromMilliseconds(args[0].Int(), textOr(args, 2, "")).Component(timeUnitNamed(textOr(args, 1, "d"), false).component))
}
