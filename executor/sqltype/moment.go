package sqltype

import (
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
)

// SQL's clock has microseconds, and its time zone is always UTC.
const (
	secondsPerDay = 24 * 60 * 60
	nanosPerDay   = secondsPerDay * int64(time.Second)
)

var momentKinds = [...]temporal.Kind{
	Date: temporal.Date, Timestamp: temporal.LocalDateTime, TimestampTZ: temporal.DateTime, Time: temporal.LocalTime,
}

// MomentAs converts a moment to a date, a time or a timestamp.
func MomentAs(m temporal.Moment, k Kind) temporal.Moment {
	if m.Zone != (temporal.Zone{}) {
		m = temporal.FromEpoch(m.EpochSeconds(), m.Nanosecond(), temporal.Zone{})
	}
	m.Clock -= m.Clock % int64(time.Microsecond)
	return m.As(momentKinds[k])
}

// Now is when the transaction began.
func Now(env *function.Env, k Kind) temporal.Moment {
	return MomentAs(temporal.FromEpoch(0, env.TransactionStartedAt, temporal.Zone{}), k)
}

// DayOf counts the days from 1970 to a date, and reports whether the calendar has it.
func DayOf(year, month, day int64) (days int64, exists bool) {
	const lastYear = 294_276 // as in PostgreSQL
	t := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	return t.Unix() / secondsPerDay, year >= 1 && year <= lastYear && int64(t.Month()) == month && int64(t.Day()) == day
}

// cursor reads the parts of a date, a time or an interval. Once a part is missing, it stays failed.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) accept(prefix string) bool {
	found := len(c.rest) >= len(prefix) && strings.EqualFold(c.rest[:len(prefix)], prefix)
	if found {
		c.rest = c.rest[len(prefix):]
	}
	return found
}

// acceptWord does not take the start of a longer word, as "am" is of "America".
func (c *cursor) acceptWord(word string) bool {
	isLonger := len(c.rest) > len(word) && unicode.IsLetter(rune(c.rest[len(word)]))
	return !isLonger && c.accept(word)
}

// span passes, and returns, the characters that are among some.
func (c *cursor) span(among string) string {
	text := c.rest
	c.rest = strings.TrimLeft(text, among)
	return text[:len(text)-len(c.rest)]
}

const digits = "0123456789"

func (c *cursor) integer() (value int64, length int) {
	text := c.span(digits)
	c.failed = c.failed || text == "" || len(text) > 9
	return datum.ParseNumber(text).Int(), len(text)
}

// date reads the year first, or else as in PostgreSQL's default style, the month.
func (c *cursor) date() (year, month, day int64) {
	first, length := c.integer()
	if length == len("YYYYMMDD") {
		return first / 1e4, first / 100 % 100, first % 100
	}
	c.failed = len(c.span("-/.")) != 1 || c.failed
	second, _ := c.integer()
	c.failed = len(c.span("-/.")) != 1 || c.failed
	third, lastLength := c.integer()
	if length > 2 {
		return first, second, third
	}
	c.failed = c.failed || lastLength <= 2 // the century would be a guess
	return third, first, second
}

// clock reads hours:minutes[:seconds], and reports whether the last two are in range.
func (c *cursor) clock() (hours, nanos int64, inRange bool) {
	hours, _ = c.integer()
	c.failed = !c.accept(":") || c.failed
	minutes, _ := c.integer()
	seconds := datum.Int(0)
	if c.accept(":") {
		seconds = datum.ParseNumber(c.span(digits + "."))
	}
	c.failed = c.failed || seconds.IsNull()
	micros := int64(math.RoundToEven(seconds.AsFloat() * 1e6))
	return hours, minutes*int64(time.Minute) + micros*int64(time.Microsecond), minutes < 60 && seconds.AsFloat() <= 60
}

func parseMoment(env *function.Env, text string, k Kind) (m temporal.Moment, ok bool) {
	for days, word := range [...]string{"yesterday", "today", "tomorrow"} {
		if strings.EqualFold(text, word) {
			return MomentAs(Now(env, Date).Plus(temporal.Duration{Days: int64(days - 1)}), k), k != Time
		}
	}
	if strings.EqualFold(text, "now") {
		return Now(env, k), true
	} else if strings.EqualFold(strings.TrimLeft(text, "+-"), "infinity") {
		panic(fault.New(fault.Syntax, "UnsupportedFeature", "infinite dates and timestamps are not supported"))
	}
	c, inRange := cursor{rest: text}, true
	m.Kind = temporal.LocalDateTime
	if colon := strings.IndexByte(text, ':'); k != Time || colon > 2 {
		m.Day, inRange = DayOf(c.date())
		if !c.accept("T") {
			c.span(" ")
		}
	}
	if k == Time || c.rest != "" && strings.IndexByte(digits, c.rest[0]) >= 0 {
		hours, nanos, fits := c.clock()
		c.span(" ")
		if c.acceptWord("pm") {
			hours, fits = hours%12+12, fits && hours <= 12
		} else if c.acceptWord("am") {
			hours, fits = hours%12, fits && hours <= 12
		}
		m.Clock = min(hours, 25)*int64(time.Hour) + nanos
		inRange = inRange && fits && m.Clock <= nanosPerDay
	}
	zone, isZone := parseZone(strings.TrimSpace(c.rest))
	if c.failed || !isZone {
		return m, false
	} else if !inRange {
		panic(fault.New(fault.Argument, "DatetimeFieldOverflow", `date/time field value out of range: "%.60s"`, text))
	}
	if k == Time && m.Clock == nanosPerDay { // which would become the day's start
		panic(fault.New(fault.Syntax, "UnsupportedFeature", "the time 24:00:00 is not supported; write 23:59:59.999999"))
	}
	if k == Date { // a time that rounds up to midnight does not change the day
		m.Clock = 0
	}
	m.Day, m.Clock = m.Day+m.Clock/nanosPerDay, m.Clock%nanosPerDay
	if k == TimestampTZ {
		m = InZone(m, zone)
	}
	return MomentAs(m, k), true
}
