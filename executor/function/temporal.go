package function

import (
	"slices"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

var temporalFunctions = slices.Concat(
	momentFunctions(temporal.Date),
	momentFunctions(temporal.LocalTime),
	momentFunctions(temporal.Time),
	momentFunctions(temporal.LocalDateTime),
	momentFunctions(temporal.DateTime),
	epochFunctions,
	durationFunctions,
)

// momentFunctions declares the five functions that each kind of moment has.
func momentFunctions(kind temporal.Kind) []Def {
	name, returns := kind.String(), datum.Type(1)<<datum.MomentKind(kind)
	takesZone := []Param{{Name: "timezone", Type: datum.TypeString | datum.TypeMap, Optional: true}}
	atStart := func(env *Env, args []datum.Value) datum.Value { return present(env, kind, env.Now(), args) }
	return []Def{
		{
			Name: name, Returns: returns,
			Params: []Param{{Name: "value", Type: datum.TypeString | datum.TypeMap | datum.TypeTemporal, Optional: true}},
			Help:   "A " + name + " from ISO text, a map of fields or another temporal. With no argument, the present one in UTC.",
			Call:   func(env *Env, args []datum.Value) datum.Value { return newMoment(env, kind, args) },
		},
		{
			Name: name + ".statement", Params: takesZone, Returns: returns, Call: atStart,
			Help: "The " + name + " when the statement began.",
		},
		{
			Name: name + ".transaction", Params: takesZone, Returns: returns,
			Help: "The " + name + " when the transaction began.",
			Call: func(env *Env, args []datum.Value) datum.Value {
				return present(env, kind, env.TransactionStartedAt, args)
			},
		},
		{
			Name: name + ".realtime", Params: takesZone, Returns: returns, Volatile: true,
			Help: "The " + name + " at the time of the call.",
			Call: func(env *Env, args []datum.Value) datum.Value { return present(env, kind, time.Now().UnixNano(), args) },
		},
		{
			Name: name + ".truncate", Returns: returns,
			Params: []Param{
				{Name: "unit", Type: datum.TypeString},
				{Name: "value", Type: datum.TypeTemporal, Optional: true},
				{Name: "fields", Type: datum.TypeMap, Optional: true},
			},
			Help: "The " + name + " at the start of the unit that holds the value, or the present, amended by the fields.",
			Call: func(env *Env, args []datum.Value) datum.Value { return truncateMoment(env, kind, args) },
		},
	}
}

var epochFunctions = []Def{
	{
		Name: "datetime.fromEpoch", Returns: datum.TypeDateTime,
		Params: []Param{{Name: "seconds", Type: datum.TypeInt}, {Name: "nanoseconds", Type: datum.TypeInt}},
		Help:   "The datetime in UTC that lies this long after the start of 1970.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Moment(env.Mem, temporal.FromEpoch(args[0].Int(), args[1].Int(), temporal.Zone{}))
		},
	},
	{
		Name: "datetime.fromEpochMillis", Returns: datum.TypeDateTime,
		Params: []Param{{Name: "milliseconds", Type: datum.TypeInt}},
		Help:   "The datetime in UTC that lies this many milliseconds after the start of 1970.",
		Call: func(env *Env, args []datum.Value) datum.Value {
			return datum.Moment(env.Mem, fromMilliseconds(args[0].Int(), ""))
		},
	},
}

func newMoment(env *Env, kind temporal.Kind, args []datum.Value) datum.Value {
	switch {
	case len(args) == 0:
		return present(env, kind, env.Now(), nil)
	case args[0].Kind() == datum.KindString:
		return datum.Moment(env.Mem, temporal.Parse(kind, args[0].Str()))
	case args[0].IsTemporal():
		return datum.Moment(env.Mem, args[0].Moment().As(kind))
	}
	fields := temporal.Fields{Kind: kind, Clock: env}
	readFields(&fields, args[0])
	return datum.Moment(env.Mem, fields.Moment())
}

// present takes no argument, a zone, or a map that holds only a zone.
func present(env *Env, kind temporal.Kind, now int64, args []datum.Value) datum.Value {
	var zone temporal.Zone
	if len(args) > 0 {
		name := args[0]
		if name.Kind() == datum.KindMap && name.Len() == 1 && temporal.KeyOf(name.Entries()[0].Key.Str()) == temporal.ZoneKey {
			name = name.Entries()[0].Value
		}
		zone = temporal.ParseZone(fieldOf(kind.String(), "timezone", datum.TypeString, name).Str())
	}
	return datum.Moment(env.Mem, temporal.FromEpoch(0, now, zone).As(kind))
}

func truncateMoment(env *Env, kind temporal.Kind, args []datum.Value) datum.Value {
	fields := temporal.Fields{Kind: kind, Clock: env}
	if len(args) > 2 {
		readFields(&fields, args[2])
	}
	var m temporal.Moment
	if len(args) > 1 {
		m = args[1].Moment()
	} else {
		m = temporal.FromEpoch(0, env.Now(), temporal.Zone{})
	}
	return datum.Moment(env.Mem, fields.Truncated(args[0].Str(), m))
}

func readFields(fields *temporal.Fields, m datum.Value) {
	function := fields.Kind.String()
	for _, entry := range m.Entries() {
		switch key := entry.Key.Str(); temporal.KeyOf(key) {
		case temporal.ZoneKey:
			fields.SetZone(temporal.ParseZone(fieldOf(function, key, datum.TypeString, entry.Value).Str()))
		case temporal.MomentKey:
			fields.SetMoment(key, fieldOf(function, key, datum.TypeTemporal, entry.Value).Moment())
		default:
			fields.SetInteger(key, fieldOf(function, key, datum.TypeInt, entry.Value).Int())
		}
	}
}
