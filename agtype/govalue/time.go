package govalue

import (
	"math"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// Scannable gives a cell the type that a sql.Scanner expects, where there is one.
func Scannable(cell any) any {
	switch cell := cell.(type) {
	case agtype.Numeric:
		return string(cell)
	case agtype.Temporal:
		if t, ok := instant(cell); ok {
			return t
		}
		return cell.Text
	}
	return cell
}

// layouts has the types that include a date. Their text leaves out seconds that are zero.
var layouts = map[string][]string{
	"date":          {time.DateOnly},
	"localdatetime": {"2006-01-02T15:04:05", "2006-01-02T15:04"},
	"datetime":      {time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z07:00:00", "2006-01-02T15:04Z07:00:00"},
}

func instant(value agtype.Temporal) (time.Time, bool) {
	text, zone, isNamed := strings.Cut(strings.TrimSuffix(value.Text, "]"), "[")
	for _, layout := range layouts[value.Type] {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if isNamed {
			if location, err := time.LoadLocation(zone); err == nil {
				t = t.In(location)
			}
		}
		return t, true
	}
	return time.Time{}, false
}

// length counts a day as 24 hours. A duration with months has no fixed length.
func length(value agtype.Temporal) (_ time.Duration, ok bool) {
	var d temporal.Duration
	if value.Type != "duration" || fault.Catch(func() { d = temporal.ParseDuration(value.Text) }) != nil || d.Months != 0 {
		return 0, false
	}
	const most = math.MaxInt64 / int64(time.Second)
	seconds := d.AverageSeconds()
	nanos := seconds*int64(time.Second) + d.Nanos
	// Within these bounds, a sum that overflows has the wrong sign.
	return time.Duration(nanos), seconds >= -most-1 && seconds <= most && (nanos < 0) == (seconds < 0)
}
