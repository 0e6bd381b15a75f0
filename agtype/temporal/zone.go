package temporal

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a browser has no zone files
)

// Zone is an offset from UTC, and the name of the rules that gave it, if any did.
// The zero Zone is UTC.
type Zone struct {
	Offset int32 // seconds east
	Name   string
}

const maxOffsetHours = 18

// ParseZone reads an offset, such as Z or +01:00, or a name, such as Europe/Paris.
func ParseZone(text string) Zone {
	s := scanner{rest: text}
	if offset, found := s.offset(); found && s.done() {
		return Zone{Offset: offset}
	}
	return Zone{Name: rulesOf(text).name}
}

// at gives z the offset that it has at an instant.
func (z Zone) at(epochSeconds int64) Zone {
	if z.Name != "" {
		z.Offset = rulesOf(z.Name).offsetAt(epochSeconds)
	}
	return z
}

// placed finds the offset of a wall-clock reading in its zone, as java.time does. One that the
// clocks skipped moves on by the length of the gap. One that they showed twice
// is the earlier, unless keepOffset is set and m's offset is one of the two.
func (m Moment) placed(keepOffset bool) Moment {
	if m.Zone.Name == "" {
		return m
	}
	rules, wall := rulesOf(m.Zone.Name), m.wallSeconds()
	fits := func(offset int32) bool { return rules.offsetAt(wall-int64(offset)) == offset }
	if keepOffset && fits(m.Zone.Offset) {
		return m
	}
	m.Zone.Offset = rules.offsetAt(wall - secondsPerDay)
	if after := rules.offsetAt(wall + secondsPerDay); after != m.Zone.Offset && !fits(m.Zone.Offset) && fits(after) {
		m.Zone.Offset = after
	}
	return m.in(m.Zone)
}

type zoneRules struct {
	name     string
	location *time.Location
}

func (r zoneRules) offsetAt(epochSeconds int64) int32 {
	_, offset := time.Unix(epochSeconds, 0).In(r.location).Zone()
	return int32(offset)
}

// loaded holds only zones that exist, so it is bounded.
var loaded = struct {
	sync.RWMutex
	rules map[string]zoneRules
}{rules: map[string]zoneRules{}}

func rulesOf(name string) zoneRules {
	loaded.RLock()
	rules, found := loaded.rules[name]
	loaded.RUnlock()
	if found {
		return rules
	}
	name = strings.Clone(name) // it may view context memory
	rules = loadRules(name)
	loaded.Lock()
	defer loaded.Unlock()
	loaded.rules[name] = rules
	return rules
}

func loadRules(written string) zoneRules {
	if name := strings.ReplaceAll(written, " ", "_"); isZoneName(name) {
		if location, err := time.LoadLocation(principalZone(name)); err == nil {
			return zoneRules{name, location}
		}
	}
	panic(invalid("unknown time zone %.60q: give an offset such as '+01:00' or a name such as 'Europe/Paris'", written))
}

// isZoneName keeps out the host's own zone, and the other files beside its zone files.
func isZoneName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] < 'A' || part[0] > 'Z' {
			return false
		}
	}
	return name != "Local" && len(name) <= maxZoneName
}

const maxZoneName = 40
