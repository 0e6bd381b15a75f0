package temporal

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

var examples = [...]string{
	Date: "2024-05-01", LocalTime: "13:45:30.5", Time: "13:45:30+02:00",
	LocalDateTime: "2024-05-01T13:45:30", DateTime: "2024-05-01T13:45:30+02:00[Europe/Paris]",
}

// Parse reads a moment in ISO 8601, with or without separators.
func Parse(kind Kind, text string) Moment {
	s, f := scanner{rest: text}, Fields{Kind: kind}
	if kind.HasDate() {
		s.date(&f)
	}
	if kind.HasTime() && (s.accept('T') || !kind.HasDate()) {
		parts, nanos := s.clock()
		f.set(hourField, parts[0])
		f.set(minuteField, parts[1])
		f.set(secondField, parts[2])
		f.set(nanosecondField, nanos)
	}
	hasOffset := false
	if kind.HasZone() && (f.has(hourField) || strings.HasPrefix(s.rest, "Z")) {
		f.zone.Offset, hasOffset = s.offset()
	}
	name := ""
	if kind == DateTime && strings.HasSuffix(s.rest, "]") && s.accept('[') {
		name, s.rest = rulesOf(s.rest[:len(s.rest)-1]).name, ""
	}
	if !s.done() {
		panic(unreadable(text, kind.String(), examples[kind]))
	}
	if !hasOffset {
		f.zone.Name = name
		return f.Moment()
	}
	m := f.Moment()
	m.Zone.Name = name
	if m.Zone.at(m.EpochSeconds()) != m.Zone {
		panic(invalid("%.100q has an offset that %s does not have at that time", text, name))
	}
	return m
}

func unreadable(text, kind, example string) *fault.Error {
	return invalid("%.100q is not a %s: write it in ISO 8601, such as '%s'", text, kind, example)
}

// date reads a year, and then a month, week, quarter or ordinal day.
func (s *scanner) date(f *Fields) {
	if sign, written := s.sign(); written {
		f.set(yearField, sign*s.number(1, 18))
	} else {
		f.set(yearField, s.number(4, 4))
	}
	dashed := s.accept('-')
	// part reads one more field. Without dashes, it must have its full width.
	part := func(which field, width int) {
		if dashed {
			f.set(which, s.number(1, width))
		} else {
			f.set(which, s.number(width, width))
		}
	}
	pair := func(larger field, largerWidth int, smaller field, smallerWidth int) {
		part(larger, largerWidth)
		if dashed && s.accept('-') || !dashed && s.digits() > 0 {
			part(smaller, smallerWidth)
		}
	}
	switch {
	case s.accept('W'):
		pair(weekField, 2, dayOfWeekField, 1)
	case s.accept('Q'):
		pair(quarterField, 1, dayOfQuarterField, 2)
	case s.digits() == 3:
		part(ordinalDayField, 3)
	case dashed || s.digits() > 0:
		pair(monthField, 2, dayField, 2)
	}
}

// ParseDuration reads a duration in ISO 8601: by units, as P1Y2M3DT4.5S, or like a
// date and time, as P0001-02-03T00:00:04.5.
func ParseDuration(text string) Duration {
	s := scanner{rest: text}
	sign, _ := s.sign()
	s.expect('P')
	var sum Sum
	if ahead := s; ahead.looksLikeDate() {
		s.durationLikeDate(&sum)
	} else {
		s.durationByUnits(&sum)
	}
	switch {
	case !s.done():
		panic(unreadable(text, "duration", "P1Y2M3DT4H5M6.5S"))
	case sign < 0:
		return sum.Duration().Negated()
	}
	return sum.Duration()
}

func (s *scanner) looksLikeDate() bool {
	n := s.digits()
	s.rest = s.rest[n:]
	return n == 4 && s.accept('-') || n == 8 && (s.rest == "" || s.accept('T'))
}

func (s *scanner) durationLikeDate(sum *Sum) {
	sum.Add(Years, Amount{Whole: s.number(4, 4)})
	dashed := s.accept('-')
	sum.Add(Months, Amount{Whole: within("month", s.number(2, 2), 0, 12)})
	if dashed {
		s.expect('-')
	}
	sum.Add(Days, Amount{Whole: within("day", s.number(2, 2), 0, 31)})
	if s.accept('T') {
		s.durationLikeClock(sum)
	}
}

func (s *scanner) durationLikeClock(sum *Sum) {
	parts, nanos := s.clock()
	sum.Add(Hours, Amount{Whole: within("hour", parts[0], 0, 24)})
	sum.Add(Minutes, Amount{Whole: within("minute", parts[1], 0, 60)})
	sum.Add(Seconds, Amount{Whole: within("second", parts[2], 0, 60)})
	sum.Add(Nanoseconds, Amount{Whole: nanos})
}

func (s *scanner) durationByUnits(sum *Sum) {
	found := s.amounts(sum, "YMWD", []Unit{Years, Months, Weeks, Days})
	if s.accept('T') {
		if !found && strings.IndexByte(s.rest, ':') == 2 {
			s.durationLikeClock(sum)
			return
		}
		found = s.amounts(sum, "HMS", []Unit{Hours, Minutes, Seconds})
	}
	s.failed = s.failed || !found
}

// amounts reads a number before any of the letters, which must come in order.
func (s *scanner) amounts(sum *Sum, letters string, meanings []Unit) (found bool) {
	for i, unit := range meanings {
		ahead := *s
		sign, _ := ahead.sign()
		whole := ahead.number(1, 32)
		numerator, denominator := ahead.fraction(18)
		if !ahead.failed && ahead.accept(letters[i]) {
			sum.Add(unit, Amount{sign * whole, float64(sign*numerator) / float64(denominator)})
			*s, found = ahead, true
		}
	}
	return found
}
