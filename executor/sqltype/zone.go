package sqltype

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
)

// abbreviations are fixed offsets, in minutes east. PostgreSQL tries them before the names of
// zones, so CET has no summer time, although the zone of that name has.
var abbreviations = [...]struct {
	names   string
	minutes int32
}{
	{"UTC UT GMT Z ZULU WET", 0}, {"CET MET BST WAT", 60}, {"CEST MEST EET SAST", 120}, {"EEST EAT", 180}, {"HKT AWST", 480},
	{"JST KST", 540}, {"ACST", 570}, {"AEST", 600}, {"ACDT", 630}, {"AEDT", 660}, {"NZST", 720}, {"NZDT", 780},
	{"NDT", -150}, {"ADT", -180}, {"NST", -210}, {"AST EDT", -240}, {"EST CDT", -300}, {"CST MDT", -360}, {"MST PDT", -420},
	{"PST AKDT", -480}, {"AKST", -540}, {"HST", -600},
}

// parseZone reads what may follow the time in a timestamp. There, a bare offset has east positive.
func parseZone(text string) (zone temporal.Zone, ok bool) {
	if text == "" {
		return zone, true
	}
	raised := fault.Catch(func() {
		if text[0] == '+' || text[0] == '-' {
			zone = temporal.ParseZone(text)
		} else {
			zone = ZoneNamed(text)
		}
	})
	return zone, raised == nil
}

// ZoneNamed reads the zone of an AT TIME ZONE: an abbreviation, a name, or an offset as POSIX
// writes it, which has west positive.
func ZoneNamed(text string) temporal.Zone {
	for _, a := range abbreviations {
		for name := range strings.SplitSeq(a.names, " ") {
			if strings.EqualFold(name, text) {
				return temporal.Zone{Offset: 60 * a.minutes}
			}
		}
	}
	c := cursor{rest: text}
	_ = c.accept("UTC") || c.accept("GMT")
	east := int64(-1)
	if c.accept("-") {
		east = 1
	} else {
		c.accept("+")
	}
	hours, _ := c.integer()
	minutes := int64(0)
	if c.accept(":") {
		minutes, _ = c.integer()
	}
	switch {
	case !c.failed && c.rest == "" && hours <= 18 && minutes < 60:
		return temporal.Zone{Offset: int32(east * (hours*60 + minutes) * 60)}
	case strings.HasPrefix(text, "+"), strings.HasPrefix(text, "-"):
		panic(fault.New(fault.Argument, "InvalidArgumentValue", `time zone "%.60s" not recognized: write an offset as +02:00`, text))
	}
	return temporal.ParseZone(text)
}

// InZone gives the instant at which a zone's clocks show a timestamp. As in PostgreSQL, it is
// the later one if they show it twice, and a time that they skip has the offset of before the gap.
func InZone(m temporal.Moment, zone temporal.Zone) temporal.Moment {
	offsetAt := func(seconds int64) int64 { return int64(temporal.FromEpoch(seconds, 0, zone).Zone.Offset) }
	wall := m.EpochSeconds()
	offset := offsetAt(wall + secondsPerDay)
	if offsetAt(wall-offset) != offset {
		offset = offsetAt(wall - secondsPerDay)
	}
	return temporal.FromEpoch(wall-offset, m.Nanosecond(), temporal.Zone{})
}
