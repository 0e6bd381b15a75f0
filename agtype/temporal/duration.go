package temporal

import (
	"cmp"
	"math"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Duration is an amount of time. Months, days and seconds are kept apart, since
// months differ in days and days in seconds.
type Duration struct {
	Months, Days, Seconds int64
	Nanos                 int64 // from 0 to 999,999,999, even in a negative duration
}

// secondsPerMonth is the Gregorian calendar's average.
const secondsPerMonth = 2_629_746

// NewDuration carries nanos into seconds. The whole length in seconds must fit in 64 bits.
func NewDuration(months, days, seconds, nanos int64) Duration {
	d := Duration{months, days, add(seconds, floorDiv(nanos, nanosPerSecond)), floorMod(nanos, nanosPerSecond)}
	d.AverageSeconds()
	return d
}

// AverageSeconds is the length of d in whole seconds, with months and days of average length.
func (d Duration) AverageSeconds() int64 {
	return add(add(multiply(d.Months, secondsPerMonth), multiply(d.Days, secondsPerDay)), d.Seconds)
}

// signedSeconds gives the seconds and nanoseconds one sign.
func (d Duration) signedSeconds() (seconds, nanos int64) {
	if d.Seconds < 0 && d.Nanos > 0 {
		return d.Seconds + 1, d.Nanos - nanosPerSecond
	}
	return d.Seconds, d.Nanos
}

// Compare orders durations by average length, and is 0 only for equal ones.
func (d Duration) Compare(other Duration) int {
	return cmp.Or(cmp.Compare(d.AverageSeconds(), other.AverageSeconds()), cmp.Compare(d.Nanos, other.Nanos),
		cmp.Compare(d.Months, other.Months), cmp.Compare(d.Days, other.Days))
}

// Plus adds part to part.
func (d Duration) Plus(other Duration) Duration {
	return NewDuration(d.Months+other.Months, d.Days+other.Days, add(d.Seconds, other.Seconds), d.Nanos+other.Nanos)
}

// Negated is -d.
func (d Duration) Negated() Duration { return NewDuration(-d.Months, -d.Days, -d.Seconds, -d.Nanos) }

// Times multiplies each part of d.
func (d Duration) Times(factor Amount) Duration {
	if factor.Fraction != 0 {
		return d.scaled(func(part int64) Amount { return FloatAmount(float64(part) * factor.float()) })
	}
	// The factor is split so that the nanoseconds cannot overflow on their own.
	seconds, nanos := d.signedSeconds()
	n := factor.Whole
	return NewDuration(multiply(d.Months, n), multiply(d.Days, n),
		add(multiply(seconds, n), nanos*(n/nanosPerSecond)), nanos*(n%nanosPerSecond))
}

// Over divides each part of d.
func (d Duration) Over(divisor Amount) Duration {
	switch n := divisor.Whole; {
	case divisor.Fraction != 0:
		return d.scaled(func(part int64) Amount { return FloatAmount(float64(part) / divisor.float()) })
	case n == 0:
		panic(fault.New(fault.Arithmetic, "DivisionByZero", "division by zero: a duration / 0"))
	default:
		return d.scaled(func(part int64) Amount { return Amount{part / n, float64(part%n) / float64(n)} })
	}
}

func (d Duration) scaled(scale func(part int64) Amount) Duration {
	seconds, nanos := d.signedSeconds()
	var sum Sum
	sum.Add(Months, scale(d.Months))
	sum.Add(Days, scale(d.Days))
	sum.Add(Seconds, scale(seconds))
	sum.Add(Nanoseconds, scale(nanos))
	return sum.Duration()
}

// Amount is a number whose whole part stays exact.
type Amount struct {
	Whole    int64
	Fraction float64 // between -1 and 1
}

// FloatAmount splits a finite float.
func FloatAmount(f float64) Amount {
	switch {
	case math.IsNaN(f):
		panic(invalid("an amount of time cannot be NaN"))
	case math.Abs(f) >= 1<<63:
		panic(overflow())
	}
	return Amount{int64(f), f - math.Trunc(f)}
}

func (a Amount) float() float64 { return float64(a.Whole) + a.Fraction }

// Sum adds up amounts of units into a duration. What is left of a month becomes
// days, and what is left of a day seconds. Less than a nanosecond is dropped.
type Sum struct{ months, days, seconds tally }

// tally is a count of months, days or seconds, and some nanoseconds more.
type tally struct {
	whole int64
	nanos float64
}

// Add adds an amount of a unit from Years down.
func (s *Sum) Add(unit Unit, amount Amount) {
	part, partNanos := &s.seconds, int64(nanosPerSecond)
	switch {
	case unit <= Months:
		part, partNanos = &s.months, secondsPerMonth*nanosPerSecond
	case unit <= Days:
		part, partNanos = &s.days, nanosPerDay
	}
	size := units[unit].nanos
	if size >= partNanos {
		part.whole = add(part.whole, multiply(amount.Whole, size/partNanos))
	} else {
		part.whole = add(part.whole, amount.Whole/(partNanos/size))
		part.nanos += float64(amount.Whole % (partNanos / size) * size)
	}
	// The fraction of a float such as 2.3 falls just short, which must not cost a nanosecond.
	nanos := float64(amount.Fraction * float64(size))
	if nearest := math.Round(nanos); math.Abs(nearest-nanos) < 0.01+float64(size)*0x1p-52 {
		nanos = nearest
	}
	part.nanos += nanos
}

// Duration is the total.
func (s *Sum) Duration() Duration {
	months := s.months.settled(0, secondsPerMonth*nanosPerSecond)
	days := s.days.settled(months.nanos, nanosPerDay)
	seconds := s.seconds.settled(days.nanos, nanosPerSecond)
	return NewDuration(months.whole, days.whole, seconds.whole, int64(seconds.nanos))
}

// settled adds nanos and carries them into the count, leaving less than one unit, with the sign of the total.
func (t tally) settled(nanos, unit float64) tally {
	carried, own := math.Mod(nanos, unit), math.Mod(t.nanos, unit)
	rest := math.Mod(carried+own, unit)
	whole := add(t.whole, int64(math.Round((nanos+t.nanos-rest)/unit)))
	switch {
	case whole > 0 && rest < 0:
		return tally{whole - 1, rest + unit}
	case whole < 0 && rest > 0:
		return tally{whole + 1, rest - unit}
	}
	return tally{whole, rest}
}
