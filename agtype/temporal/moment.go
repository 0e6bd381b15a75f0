// Package temporal is openCypher's dates, times and durations as plain Go values.
// Bad fields and overflow raise a fault.
package temporal

import (
	"cmp"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// Kind says which parts a Moment has.
type Kind uint8

// The five kinds of moment.
const (
	Date Kind = iota
	LocalTime
	Time
	LocalDateTime
	DateTime
)

var kindNames = [...]string{"date", "localtime", "time", "localdatetime", "datetime"}

func (k Kind) String() string { return kindNames[k] }

// HasDate reports whether the kind has a day in the calendar.
func (k Kind) HasDate() bool { return k != LocalTime && k != Time }

// HasTime reports whether the kind has a time of day.
func (k Kind) HasTime() bool { return k != Date }

// HasZone reports whether the kind has an offset from UTC.
func (k Kind) HasZone() bool { return k == Time || k == DateTime }

// Moment is a date, a time of day or both, as a wall clock shows them. The parts
// that its kind lacks are zero, so equal moments are ==.
type Moment struct {
	Kind  Kind
	Day   int64 // since 1970-01-01
	Clock int64 // nanoseconds since midnight
	Zone  Zone  // named only in a DateTime
}

const (
	nanosPerSecond = 1_000_000_000
	secondsPerDay  = 86_400
	nanosPerDay    = secondsPerDay * nanosPerSecond
)

// FromEpoch is the DateTime in zone that lies this long after 1970 began in UTC.
func FromEpoch(seconds, nanos int64, zone Zone) Moment {
	seconds = add(seconds, floorDiv(nanos, nanosPerSecond))
	checkDay(seconds / secondsPerDay / 2) // loosely, so that no offset can overflow
	return atInstant(seconds, floorMod(nanos, nanosPerSecond), zone).checked()
}

func atInstant(seconds, nanos int64, zone Zone) Moment {
	zone = zone.at(seconds)
	seconds += int64(zone.Offset)
	return Moment{DateTime, floorDiv(seconds, secondsPerDay), floorMod(seconds, secondsPerDay)*nanosPerSecond + nanos, zone}
}

// As keeps the parts of m that kind has. Those that m lacks are midnight and UTC.
func (m Moment) As(kind Kind) Moment {
	if kind.HasDate() && !m.Kind.HasDate() || !kind.HasDate() && !m.Kind.HasTime() {
		panic(invalid("a %s cannot be made from a %s", kind, m.Kind))
	}
	m.Kind = kind
	if !kind.HasDate() {
		m.Day, m.Zone.Name = 0, ""
	}
	if !kind.HasTime() {
		m.Clock = 0
	}
	if !kind.HasZone() {
		m.Zone = Zone{}
	}
	return m
}

// wallSeconds counts the seconds since 1970 as if m were in UTC.
func (m Moment) wallSeconds() int64 { return m.Day*secondsPerDay + m.Clock/nanosPerSecond }

// EpochSeconds counts the whole seconds since 1970 began in UTC. A moment without
// a date is on that first day, and one without a zone is in UTC.
func (m Moment) EpochSeconds() int64 { return m.wallSeconds() - int64(m.Zone.Offset) }

// Nanosecond is the part of the second that has passed.
func (m Moment) Nanosecond() int64 { return m.Clock % nanosPerSecond }

// in returns the same instant in another zone.
func (m Moment) in(zone Zone) Moment { return atInstant(m.EpochSeconds(), m.Nanosecond(), zone) }

func (m Moment) checked() Moment {
	checkDay(m.Day)
	return m
}

// Compare orders two moments of one kind: by instant, then from west to east,
// then by the zone's name.
func (m Moment) Compare(other Moment) int {
	switch {
	case m.EpochSeconds() != other.EpochSeconds():
		return cmp.Compare(m.EpochSeconds(), other.EpochSeconds())
	case m.Nanosecond() != other.Nanosecond():
		return cmp.Compare(m.Nanosecond(), other.Nanosecond())
	case m.Zone.Offset != other.Zone.Offset:
		return cmp.Compare(m.Zone.Offset, other.Zone.Offset)
	}
	return strings.Compare(m.Zone.Name, other.Zone.Name)
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", format, args...)
}

// within returns the value of a field, if that is in range.
func within(field string, value, least, most int64) int64 {
	if value < least || value > most {
		panic(fault.New(fault.Argument, "NumberOutOfRange", "%s must be from %d to %d, but is %d", field, least, most, value))
	}
	return value
}
