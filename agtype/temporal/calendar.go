package temporal

import (
	"time"

	"github.com/ebbgraph/ebb/agtype/fault"
)

// The calendar is the Gregorian one in every year, with a year zero and ISO weeks.
const maxYear = 999_999_999

var firstDay, lastDay = dayOf(-maxYear, 1, 1), dayOf(maxYear, 12, 31)

func checkDay(day int64) int64 {
	if day < firstDay || day > lastDay {
		panic(outOfCalendar())
	}
	return day
}

func outOfCalendar() *fault.Error {
	return fault.New(fault.Arithmetic, "TemporalOverflow", "temporal overflow: years go from %d to %d", -maxYear, maxYear)
}

// dayOf counts from 1970. A month past the twelfth runs into the next year.
func dayOf(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

func civil(day int64) (year, month, dayOfMonth int64) {
	y, m, d := time.Unix(day*secondsPerDay, 0).UTC().Date()
	return int64(y), int64(m), int64(d)
}

func isoWeek(day int64) (weekYear, week int64) {
	y, w := time.Unix(day*secondsPerDay, 0).UTC().ISOWeek()
	return int64(y), int64(w)
}

// weekday is 1 for Monday. 1970 began on a Thursday.
func weekday(day int64) int64 { return floorMod(day+3, 7) + 1 }

func monday(day int64) int64 { return day - weekday(day) + 1 }

// firstMonday starts a year's first week, which holds the fourth of January.
func firstMonday(weekYear int64) int64 { return monday(dayOf(weekYear, 1, 4)) }

func quarterStart(year, month int64) int64 { return dayOf(year, month-(month-1)%3, 1) }

// clampedDay is dayOf, but stops at the end of a short month.
func clampedDay(year, month, day int64) int64 {
	return min(dayOf(year, month, day), dayOf(year, month+1, 0))
}

func plusMonths(day, months int64) int64 {
	year, month, dayOfMonth := civil(day)
	months = add(year*12+month-1, months)
	year = floorDiv(months, 12)
	if year < -maxYear || year > maxYear {
		panic(outOfCalendar())
	}
	return clampedDay(year, floorMod(months, 12)+1, dayOfMonth)
}
