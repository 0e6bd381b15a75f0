package temporal

import (
	"strings"
	"time"
)

// reading is what a text has said so far.
type reading struct {
	scanner
	year, month, day, hour, minute, second, nanos int64
	isOrdinal, isAfternoon, hasHalfDay            bool
	zone                                          Zone
}

// Parse reads a datetime. The zone is for a text that has none, and any other field that it lacks is that of 1970's start.
func (p Pattern) Parse(text string, zone Zone) Moment {
	r := reading{scanner: scanner{rest: text}, year: 1970, month: 1, day: 1, zone: zone}
	fits := true
	for rest, isQuoted := p.Text, false; rest != "" && fits; {
		var next part
		next, rest = p.takePart(rest, &isQuoted)
		fits = r.read(next, p.IsSimple, rest != "" && strings.IndexByte("yMLdDuHkhKmsS", rest[0]) >= 0)
	}
	if r.hasHalfDay && r.isAfternoon {
		r.hour += 12
	}
	if !fits || !p.IsSimple && (!r.done() || !r.isInRange()) {
		panic(invalid("%.60q does not fit the pattern %.60q", text, p.Text))
	}
	seconds := dayOf(r.year, r.month, r.day)*secondsPerDay + (r.hour*60+r.minute)*60 + r.second
	m := FromEpoch(seconds, r.nanos, Zone{})
	m.Zone = r.zone
	return m.placed(false)
}

func (r *reading) isInRange() bool {
	year, month, _ := civil(dayOf(r.year, r.month, r.day))
	return year == r.year && (month == r.month || r.isOrdinal) && r.hour < 24 && r.minute < 60 && r.second < 60
}

// read reports whether the text fits a part. One that abuts another number takes just as many digits as it has letters.
func (r *reading) read(next part, isSimple, abuts bool) (fits bool) {
	width := len(next.text)
	if next.letter != 0 && isSimple {
		r.rest = strings.TrimLeft(r.rest, " \t")
	}
	switch letter := next.letter; {
	case letter == 0:
		r.rest, fits = strings.CutPrefix(r.rest, next.text)
		return fits
	case letter == 'E':
		return r.name(7, func(i int64) string { return time.Weekday(i - 1).String() }) > 0
	case (letter == 'M' || letter == 'L') && width >= 3:
		r.month = r.name(12, func(i int64) string { return time.Month(i).String() })
		return r.month > 0
	case letter == 'a':
		r.isAfternoon = r.word("PM")
		return r.isAfternoon || r.word("AM")
	case strings.IndexByte("XxZzV", letter) >= 0:
		return r.readZone()
	}
	const mostDigits = 9
	var number int64
	digits := 0
	for ; digits < len(r.rest) && r.rest[digits]-'0' <= 9 && (!abuts || digits < width); digits++ {
		number = 10*number + int64(r.rest[digits]-'0')
	}
	r.rest = r.rest[digits:]
	r.set(next, number, digits, isSimple)
	return digits > 0 && digits <= mostDigits
}

func (r *reading) set(next part, number int64, digits int, isSimple bool) {
	switch next.letter {
	case 'y':
		r.year = number
		if digits == 2 && len(next.text) <= 2 {
			r.year += 2000
			// SimpleDateFormat looks twenty years ahead, and eighty back.
			if isSimple && r.year > int64(time.Now().Year()+20) {
				r.year -= 100
			}
		}
	case 'M', 'L':
		r.month = number
	case 'd', 'D':
		r.day, r.isOrdinal = number, next.letter == 'D'
	case 'H', 'K':
		r.hour, r.hasHalfDay = number, next.letter == 'K'
	case 'h':
		r.hour, r.hasHalfDay = number, true
		if number == 12 {
			r.hour = 0
		}
	case 'k':
		r.hour = number % 24
	case 'm':
		r.minute = number
	case 's':
		r.second = number
	case 'S':
		if isSimple {
			digits = 3
		}
		for r.nanos = number; digits < 9; digits++ {
			r.nanos *= 10
		}
	}
}

// word takes one in any letter case, if it comes next.
func (r *reading) word(word string) bool {
	found := len(r.rest) >= len(word) && strings.EqualFold(r.rest[:len(word)], word)
	if found {
		r.rest = r.rest[len(word):]
	}
	return found
}

// name takes one of some names, or its first three letters, and returns its number from 1, or 0.
func (r *reading) name(count int64, nameOf func(i int64) string) int64 {
	for i := int64(1); i <= count; i++ {
		if name := nameOf(i); r.word(name) || r.word(name[:3]) {
			return i
		}
	}
	return 0
}

// abbreviations are those of RFC 822, and Europe's, with their hours from UTC.
var abbreviations = [...]struct {
	name  string
	hours int32
}{
	{"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7},
	{"BST", 1}, {"CET", 1}, {"CEST", 2}, {"EET", 2}, {"EEST", 3},
}

func (r *reading) readZone() bool {
	name := r.rest
	if end := strings.IndexAny(name, " ],)"); end >= 0 {
		name = name[:end]
	}
	if strings.Contains(name, "/") {
		r.zone, r.rest = ParseZone(name), r.rest[len(name):]
		return true
	}
	for _, known := range abbreviations {
		if r.word(known.name) {
			r.zone = Zone{Offset: known.hours * 3600}
			return true
		}
	}
	isUTC := r.word("GMT") || r.word("UTC")
	offset, found := r.offset()
	r.zone = Zone{Offset: offset}
	return isUTC || found
}
