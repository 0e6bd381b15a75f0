package temporal

import (
	"strings"
	"time"
)

// Pattern is one of Java's, such as yyyy-MM-dd, with English names.
type Pattern struct {
	Text string
	// IsSimple is for SimpleDateFormat's rules, and not DateTimeFormatter's. S then counts milliseconds and is no fraction,
	// and u is the day of the week. In reading, a field that is too large runs over into the next, and any text may follow.
	IsSimple bool
}

// namedPatterns are the commonest of the names that APOC takes from Elasticsearch, each before its pattern.
var namedPatterns = [...]string{
	"date", "yyyy-MM-dd", "iso_date", "yyyy-MM-dd", "iso_local_date", "yyyy-MM-dd", "year_month_day", "yyyy-MM-dd",
	"basic_date", "yyyyMMdd", "basic_iso_date", "yyyyMMdd", "date_time", "yyyy-MM-dd'T'HH:mm:ss.SSSZZ",
	"date_hour_minute_second", "yyyy-MM-dd'T'HH:mm:ss", "hour_minute_second", "HH:mm:ss",
}

// NamedPattern takes a pattern of DateTimeFormatter's, or the name of one.
func NamedPattern(text string) Pattern {
	for i := 0; i < len(namedPatterns); i += 2 {
		if strings.EqualFold(text, namedPatterns[i]) {
			return Pattern{Text: namedPatterns[i+1]}
		}
	}
	return Pattern{Text: text}
}

// ParseJavaZone is ParseZone, but also takes an offset after GMT or UTC, and nothing at all for UTC.
func ParseJavaZone(text string) Zone {
	offset := strings.TrimPrefix(strings.TrimPrefix(text, "GMT"), "UTC")
	if offset == "" {
		return Zone{}
	}
	s := scanner{rest: offset}
	if seconds, found := s.offset(); found && s.done() {
		return Zone{Offset: seconds}
	}
	return ParseZone(text)
}

// part is a run of one letter, or with no letter, some plain text.
type part struct {
	letter byte
	text   string
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// takePart reads the next part. Within quotes every letter is plain, and anywhere two quotes stand for one.
func (p Pattern) takePart(rest string, isQuoted *bool) (next part, after string) {
	length := 1
	switch first := rest[0]; {
	case strings.HasPrefix(rest, "''"):
		return part{text: "'"}, rest[2:]
	case first == '\'':
		*isQuoted = !*isQuoted
		return part{}, rest[1:]
	case isLetter(first) && !*isQuoted:
		next.letter, length = first, len(rest)-len(strings.TrimLeft(rest, rest[:1]))
		if first == 'u' && !p.IsSimple {
			next.letter = 'y'
		}
		if strings.IndexByte("yMLdDEuaHkhKmsSXxZzV", first) < 0 {
			panic(invalid("the letter %c in the pattern %.60q is not supported; put plain text in single quotes", first, p.Text))
		}
	}
	next.text = rest[:length]
	return next, rest[length:]
}

// MaxLen is the most bytes that Append adds.
func (p Pattern) MaxLen() int { return len(p.Text) * (maxZoneName + 1) }

// Append writes a moment, which must have the parts that the pattern asks for.
func (p Pattern) Append(text []byte, m Moment) []byte {
	for rest, isQuoted := p.Text, false; rest != ""; {
		var next part
		next, rest = p.takePart(rest, &isQuoted)
		text = p.appendPart(text, next, m)
	}
	return text
}

func (p Pattern) appendPart(text []byte, next part, m Moment) []byte {
	width := len(next.text)
	switch letter := next.letter; {
	case letter == 0:
		return append(text, next.text...)
	case letter == 'E':
		return appendName(text, time.Weekday(m.Component("dayOfWeek")%7).String(), width)
	case (letter == 'M' || letter == 'L') && width >= 3:
		return appendName(text, time.Month(m.Component("month")).String(), width)
	case letter == 'a':
		return append(text, "AP"[m.Component("hour")/12], 'M')
	case letter == 'S' && !p.IsSimple:
		return AppendDigits(text, m.Component("nanosecond"), 9)[:len(text)+min(width, 9)]
	case strings.IndexByte("XxZzV", letter) >= 0:
		return p.appendZone(text, next, m)
	case letter == 'y' && width == 2:
		return AppendDigits(text, floorMod(m.Component("year"), 100), 2)
	}
	number := m.Component(componentOf(next.letter))
	switch next.letter {
	case 'h':
		number = (number+11)%12 + 1
	case 'K':
		number %= 12
	case 'k':
		number = (number+23)%24 + 1
	}
	return AppendDigits(text, number, width)
}

// componentOf takes a letter that stands for a number.
func componentOf(letter byte) string {
	names := [...]string{"year", "month", "month", "day", "ordinalDay", "dayOfWeek", "minute", "second", "millisecond"}
	if at := strings.IndexByte("yMLdDumsS", letter); at >= 0 {
		return names[at]
	}
	return "hour"
}

func appendName(text []byte, name string, width int) []byte {
	if width < 4 {
		name = name[:3]
	}
	return append(text, name...)
}

func (p Pattern) appendZone(text []byte, next part, m Moment) []byte {
	minutes, width := m.Component("offsetMinutes"), len(next.text)
	switch letter := next.letter; {
	case letter == 'V' && m.Zone.Name != "":
		return append(text, m.Zone.Name...)
	case letter == 'z' && m.Zone.Name != "":
		abbreviation, _ := time.Unix(m.EpochSeconds(), 0).In(rulesOf(m.Zone.Name).location).Zone()
		return append(text, abbreviation...)
	case letter == 'z' && p.IsSimple && minutes == 0:
		return append(text, "UTC"...)
	case letter == 'z' && p.IsSimple:
		return m.Zone.AppendOffset(append(text, "GMT"...))
	case letter == 'V', letter == 'z', letter == 'X' && minutes == 0, letter == 'Z' && width == 5 && !p.IsSimple:
		return m.Zone.AppendOffset(text)
	}
	sign := byte('+')
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	text = AppendDigits(append(text, sign), minutes/60, 2)
	switch {
	case next.letter == 'Z':
	case width == 1 && (p.IsSimple || minutes%60 == 0):
		return text
	case width == 3 || width == 5:
		text = append(text, ':')
	}
	return AppendDigits(text, minutes%60, 2)
}
