package sqlfunction

import (
	"math"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

const (
	secondsPerDay  = 24 * 60 * 60
	nanosPerSecond = int64(time.Second)
)

func (t table) addMoments() {
	t.add("now current_timestamp transaction_timestamp", timestampTZ, now(timestampTZ))
	t.add("statement_timestamp", timestampTZ, func(env *function.Env, _ []datum.Value) datum.Value { return instant(env, env.StartedAt/1000) })
	t.add("clock_timestamp", timestampTZ, func(env *function.Env, _ []datum.Value) datum.Value { return instant(env, time.Now().UnixMicro()) }).volatile()
	t.add("localtimestamp", timestamp, now(timestamp))
	t.add("current_date", date, now(date))
	t.add("localtime current_time", timeOfDay, now(timeOfDay))
	t.add("+", date, plusDays(1), date, bigint)
	t.add("+", date, swapped(plusDays(1)), bigint, date)
	t.add("-", date, plusDays(-1), date, bigint)
	t.add("-", integer, func(_ *function.Env, args []datum.Value) datum.Value {
		return datum.Int(args[0].Moment().Day - args[1].Moment().Day)
	}, date, date)
	t.add("+", timestamp, atTime, date, timeOfDay)
	for _, k := range [...]sqltype.Kind{timestamp, timestampTZ, date, timeOfDay} {
		gives := max(k, timestamp)
		t.add("+", gives, moving(gives, datum.Add), k, interval)
		t.add("+", gives, swapped(moving(gives, datum.Add)), interval, k)
		t.add("-", gives, moving(gives, datum.Subtract), k, interval)
		t.add("extract", numeric, extract, text, k)
		if k != date { // date_part takes a date as a timestamp, which has hours
			t.add("date_part", double, castTo(double, extract), text, k)
			t.add("-", interval, elapsed, k, k)
		}
	}
	for _, k := range [...]sqltype.Kind{timestamp, timestampTZ} {
		t.add("date_trunc", k, dateTrunc, text, k)
		t.add("age", interval, age, k, k).optional(1)
		t.add("to_char", text, toChar, k, text)
		t.add("generate_series", k, nil, k, k, interval)
	}
	t.add("generate_series", numeric, nil, numeric, numeric, numeric).optional(1)
	t.add("+", interval, binary(datum.Add), interval, interval)
	t.add("-", interval, binary(datum.Subtract), interval, interval)
	t.add("*", interval, multiplyInterval, interval, double)
	t.add("*", interval, swapped(multiplyInterval), double, interval)
	t.add("/", interval, divideInterval, interval, double)
	t.add("extract", numeric, extract, text, interval)
	t.add("date_part", double, castTo(double, extract), text, interval)
	t.add("make_date", date, makeDate, bigint, bigint, bigint)
	t.add("to_timestamp", timestampTZ, fromEpoch, double)
	for _, zone := range [...]sqltype.Kind{text, interval} {
		t.add("timezone", timestamp, atZone, zone, timestampTZ)
		t.add("timezone", timestampTZ, atZone, zone, timestamp)
	}
}

func now(k sqltype.Kind) body {
	return func(env *function.Env, _ []datum.Value) datum.Value {
		return datum.Moment(env.Mem, sqltype.Now(env, k))
	}
}

func instant(env *function.Env, micros int64) datum.Value {
	return datum.Moment(env.Mem, temporal.FromEpoch(micros/1e6, micros%1e6*1000, temporal.Zone{}))
}

func fromEpoch(env *function.Env, args []datum.Value) datum.Value {
	micros := math.RoundToEven(args[0].Float() * 1e6)
	if !datum.FitsInt(micros) {
		panic(invalidArgument("timestamp out of range"))
	}
	return instant(env, int64(micros))
}

func swapped(f body) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		return f(env, pair(env, args[1], args[0]))
	}
}

func plusDays(sign int64) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		return datum.Moment(env.Mem, args[0].Moment().Plus(temporal.Duration{Days: sign * count(args[1])}))
	}
}

func atTime(env *function.Env, args []datum.Value) datum.Value {
	return datum.Moment(env.Mem, temporal.Moment{Kind: temporal.LocalDateTime, Day: args[0].Moment().Day, Clock: args[1].Moment().Clock})
}

func moving(gives sqltype.Kind, move func(*ctx.Context, datum.Value, datum.Value) datum.Value) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		return move(env.Mem, datum.Moment(env.Mem, sqltype.MomentAs(args[0].Moment(), gives)), args[1])
	}
}

func multiplyInterval(env *function.Env, args []datum.Value) datum.Value {
	return datum.Duration(env.Mem, sqltype.Scaled(args[0].Duration(), func(part float64) float64 { return part * args[1].Float() }))
}

func divideInterval(env *function.Env, args []datum.Value) datum.Value {
	divisor := args[1].AsFloat()
	if divisor == 0 {
		panic(divisionByZero())
	}
	return datum.Duration(env.Mem, sqltype.Scaled(args[0].Duration(), func(part float64) float64 { return part / divisor }))
}

// difference returns the later of two moments less the earlier, with the sign of the first less the second.
func difference(env *function.Env, a, b temporal.Moment, subtract func(later, earlier temporal.Moment) temporal.Duration) datum.Value {
	if a.Compare(b) < 0 {
		return datum.Duration(env.Mem, subtract(b, a).Negated())
	}
	return datum.Duration(env.Mem, subtract(a, b))
}

func inDays(later, earlier temporal.Moment) temporal.Duration {
	if later.Clock < earlier.Clock {
		later.Day, later.Clock = later.Day-1, later.Clock+secondsPerDay*nanosPerSecond
	}
	return temporal.NewDuration(0, later.Day-earlier.Day, 0, later.Clock-earlier.Clock)
}

func elapsed(env *function.Env, args []datum.Value) datum.Value {
	return difference(env, args[0].Moment(), args[1].Moment(), inDays)
}

// age subtracts field by field, and borrows days from the earlier moment's month.
func age(env *function.Env, args []datum.Value) datum.Value {
	to, from := sqltype.Now(env, date).As(args[0].Moment().Kind), args[len(args)-1].Moment()
	if len(args) > 1 {
		to = args[0].Moment()
	}
	return difference(env, to, from, func(later, earlier temporal.Moment) temporal.Duration {
		a, b, d := civil(later), civil(earlier), inDays(later, earlier)
		d.Months = int64((a.Year()-b.Year())*12 + int(a.Month()-b.Month()))
		d.Days += int64(a.Day()-b.Day()) - (later.Day - earlier.Day)
		if d.Days < 0 {
			d.Months, d.Days = d.Months-1, d.Days+int64(time.Date(b.Year(), b.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day())
		}
		return d
	})
}

func civil(m temporal.Moment) time.Time { return time.Unix(m.Day*secondsPerDay, m.Clock).UTC() }

func makeDate(env *function.Env, args []datum.Value) datum.Value {
	day, exists := sqltype.DayOf(args[0].Int(), args[1].Int(), args[2].Int())
	if !exists {
		panic(invalidArgument("date field value out of range: %d-%02d-%02d", args[0].Int(), args[1].Int(), args[2].Int()))
	}
	return datum.Moment(env.Mem, temporal.Moment{Kind: temporal.Date, Day: day})
}

func atZone(env *function.Env, args []datum.Value) datum.Value {
	zone, m := zoneOf(args[0]), args[1].Moment()
	if m.Kind.HasZone() {
		return datum.Moment(env.Mem, temporal.FromEpoch(m.EpochSeconds(), m.Nanosecond(), zone).As(temporal.LocalDateTime))
	}
	return datum.Moment(env.Mem, sqltype.InZone(m, zone))
}

// zoneOf takes a zone's name, or an interval east of UTC.
func zoneOf(v datum.Value) temporal.Zone {
	if v.Kind() == datum.KindString {
		return sqltype.ZoneNamed(v.Str())
	}
	d := v.Duration()
	if d.Months != 0 || d.Days != 0 || max(d.Seconds, -d.Seconds) >= secondsPerDay {
		panic(invalidArgument("interval time zone must be less than a day, and not include months or days"))
	}
	return temporal.Zone{Offset: int32(d.Seconds)}
}
