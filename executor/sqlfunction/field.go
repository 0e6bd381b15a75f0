package sqlfunction

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// fieldNames has Cypher's name for the component of a moment, and of a duration, that each unit stands for.
var fieldNames = [...][2]string{
	temporal.Years: {"year", "years"}, temporal.Quarters: {"quarter"}, temporal.Months: {"month", "monthsOfYear"},
	temporal.Weeks: {"week"}, temporal.Days: {"day", "days"}, temporal.Hours: {"hour"}, temporal.Minutes: {"minute"},
	temporal.Seconds: {"second"}, temporal.Milliseconds: {"millisecond"}, temporal.Microseconds: {"microsecond"},
}

func unknownUnit(name string, v datum.Value) *fault.Error {
	return invalidArgument(`unit "%.40s" not supported for %s`, name, v.Kind().WithArticle())
}

// withMicros makes a numeric with six places.
func withMicros(env *function.Env, seconds, nanos int64) datum.Value {
	micros := datum.Add(env.Mem, datum.Multiply(env.Mem, datum.ToNumeric(env.Mem, datum.Int(seconds)), datum.Int(1e6)), datum.Int(nanos/1000))
	return datum.Multiply(env.Mem, micros, datum.ParseNumeric(env.Mem, "0.000001"))
}

func extract(env *function.Env, args []datum.Value) datum.Value {
	name, v := args[0].Str(), args[1]
	unit, isUnit := sqltype.UnitNamed(name)
	switch {
	case strings.EqualFold(name, "epoch"):
		return epoch(env, v)
	case isUnit && unit >= temporal.Hours && v.Kind() != datum.KindDate:
		return clockField(env, v, unit)
	case v.Kind() == datum.KindDuration:
		if isUnit && fieldNames[unit][1] != "" {
			return datum.ToNumeric(env.Mem, datum.Int(v.Duration().Component(fieldNames[unit][1])))
		}
	case v.Kind() == datum.KindLocalTime:
	case isUnit && unit < temporal.Hours:
		return datum.ToNumeric(env.Mem, datum.Int(v.Moment().Component(fieldNames[unit][0])))
	default:
		if n, found := calendarField(v.Moment(), name); found {
			return datum.ToNumeric(env.Mem, datum.Int(n))
		}
	}
	panic(unknownUnit(name, v))
}

func epoch(env *function.Env, v datum.Value) datum.Value {
	switch v.Kind() {
	case datum.KindDuration:
		const secondsPerYear = 365.25 * secondsPerDay
		d := v.Duration()
		return withMicros(env, d.Months/12*secondsPerYear+(d.Months%12*30+d.Days)*secondsPerDay+d.Seconds, d.Nanos)
	case datum.KindDate:
		return datum.ToNumeric(env.Mem, datum.Int(v.Moment().EpochSeconds()))
	default:
		return withMicros(env, v.Moment().EpochSeconds(), v.Moment().Nanosecond())
	}
}

func clockField(env *function.Env, v datum.Value, unit temporal.Unit) datum.Value {
	var seconds, nanos int64
	if v.Kind() != datum.KindDuration {
		seconds, nanos = v.Moment().Clock/nanosPerSecond, v.Moment().Nanosecond()
	} else {
		seconds, nanos = v.Duration().Seconds, v.Duration().Nanos
	}
	if seconds < 0 && nanos > 0 {
		seconds, nanos = seconds+1, nanos-nanosPerSecond
	}
	switch unit {
	case temporal.Hours:
		return datum.ToNumeric(env.Mem, datum.Int(seconds/3600))
	case temporal.Minutes:
		return datum.ToNumeric(env.Mem, datum.Int(seconds/60%60))
	case temporal.Seconds:
		return withMicros(env, seconds%60, nanos)
	case temporal.Milliseconds:
		return datum.NumericRound(env.Mem, withMicros(env, seconds%60*1000, nanos*1000), 3)
	default:
		return datum.ToNumeric(env.Mem, datum.Int(seconds%60*1e6+nanos/1000))
	}
}

func calendarField(m temporal.Moment, name string) (n int64, found bool) {
	switch is := func(field string) bool { return strings.EqualFold(name, field) }; {
	case is("dow"):
		return m.Component("dayOfWeek") % 7, true
	case is("isodow"):
		return m.Component("dayOfWeek"), true
	case is("doy"):
		return m.Component("ordinalDay"), true
	case is("isoyear"):
		return m.Component("weekYear"), true
	case is("decade"):
		return m.Component("year") / 10, true
	case is("century"):
		return (m.Component("year") + 99) / 100, true
	default:
		return 0, false
	}
}

func dateTrunc(env *function.Env, args []datum.Value) datum.Value {
	name, m := args[0].Str(), args[1].Moment()
	if unit, isUnit := sqltype.UnitNamed(name); isUnit {
		name = fieldNames[unit][0]
	} else if !strings.EqualFold(name, "decade") {
		panic(unknownUnit(name, args[1]))
	}
	fields := temporal.Fields{Kind: m.Kind, Clock: env}
	return datum.Moment(env.Mem, fields.Truncated(name, m))
}
