package sqltype

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// In SQL, a fraction of a month is a fraction of 30 days. Cypher takes the average month instead.
const daysPerMonth = 30

var units = [...]struct {
	unit  temporal.Unit
	names string
}{
	{temporal.Years, "y yr yrs year years"},
	{temporal.Quarters, "qtr quarter"},
	{temporal.Months, "mon mons month months"},
	{temporal.Weeks, "w week weeks"},
	{temporal.Days, "d day days"},
	{temporal.Hours, "h hr hrs hour hours"},
	{temporal.Minutes, "m min mins minute minutes"},
	{temporal.Seconds, "s sec secs second seconds"},
	{temporal.Milliseconds, "ms msec msecs millisecond milliseconds"},
	{temporal.Microseconds, "us usec usecs microsecond microseconds"},
}

// UnitNamed finds a unit of time by any of its spellings.
func UnitNamed(name string) (temporal.Unit, bool) {
	for _, u := range units {
		for known := range strings.SplitSeq(u.names, " ") {
			if strings.EqualFold(known, name) {
				return u.unit, true
			}
		}
	}
	return temporal.Seconds, false
}

func parseInterval(text string) (d temporal.Duration, ok bool) {
	if strings.HasPrefix(text, "P") {
		if fault.Catch(func() { d = temporal.ParseDuration(text) }) != nil {
			return d, false
		}
		calendar, clock, _ := strings.Cut(text[1:], "T")
		if !strings.Contains(calendar, ".") {
			return Rounded(d), true
		}
		text = strings.ReplaceAll(calendar, "M", "mon") + clock // its other letters are units as they stand
	}
	var sum temporal.Sum
	c := cursor{rest: strings.TrimPrefix(text, "@"), failed: text == ""}
	for c.span(" "); !c.failed && c.rest != "" && !strings.EqualFold(c.rest, "ago"); c.span(" ,") {
		before := c.rest
		amount := datum.ParseNumber(c.span("+-." + digits))
		if c.accept(":") {
			c.rest = strings.TrimLeft(before, "+-")
			hours, nanos, inRange := c.clock()
			c.failed = c.failed || !inRange
			if before[0] == '-' {
				hours, nanos = -hours, -nanos
			}
			sum.Add(temporal.Hours, temporal.Amount{Whole: hours})
			sum.Add(temporal.Nanoseconds, temporal.Amount{Whole: nanos})
			continue
		}
		c.span(" ")
		name := c.span("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
		unit, isUnit := UnitNamed(name)
		if name == "" && strings.Contains(c.rest, ":") { // as in '1 02:00'
			unit = temporal.Days
		}
		c.failed = amount.IsNull() || !isUnit && name != ""
		if !c.failed {
			addAmount(&sum, unit, amount.Amount())
		}
	}
	d = Rounded(sum.Duration())
	if c.rest != "" {
		d = d.Negated()
	}
	return d, !c.failed
}

// addAmount rounds a fraction of a year to months, and makes days of a fraction of a month.
func addAmount(sum *temporal.Sum, unit temporal.Unit, amount temporal.Amount) {
	switch unit {
	case temporal.Years:
		sum.Add(temporal.Months, temporal.FloatAmount(math.RoundToEven(12*amount.Fraction)))
	case temporal.Quarters:
		addAmount(sum, temporal.Months, temporal.FloatAmount(3*amount.Fraction))
	case temporal.Months:
		sum.Add(temporal.Days, temporal.FloatAmount(daysPerMonth*amount.Fraction))
	default:
		sum.Add(unit, temporal.Amount{Fraction: amount.Fraction})
	}
	sum.Add(unit, temporal.Amount{Whole: amount.Whole})
}

// Scaled multiplies or divides each part of an interval. The fraction of a month that is left becomes days, and
// that of a day seconds. As in PostgreSQL, each fraction is first rounded to six places.
func Scaled(d temporal.Duration, scale func(float64) float64) temporal.Duration {
	round := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	months, days := temporal.FloatAmount(scale(float64(d.Months))), temporal.FloatAmount(scale(float64(d.Days)))
	extraDays := temporal.FloatAmount(round(months.Fraction * daysPerMonth))
	seconds := round((days.Fraction + extraDays.Fraction) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	micros := scale(float64(d.Seconds)*1e6+float64(d.Nanos/1000)) + (seconds-carried*secondsPerDay)*1e6
	whole := temporal.FloatAmount(math.RoundToEven(micros)).Whole
	return temporal.NewDuration(months.Whole, days.Whole+extraDays.Whole+int64(carried), whole/1e6, whole%1e6*1000)
}

// Rounded rounds an interval to microseconds.
func Rounded(d temporal.Duration) temporal.Duration {
	return temporal.NewDuration(d.Months, d.Days, d.Seconds, (d.Nanos+500)/1000*1000)
}
