package importer

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
)

// readings is a set of ways in which a value can be read. A column's type comes from
// those that all its values share.
type readings uint16

const (
	asText readings = 1 << iota
	asBoolean
	// A number is read with a decimal point or a decimal comma, and the other then groups thousands.
	pointInteger
	pointNumber
	commaInteger
	commaNumber
	asDate
	asLocalDateTime
	asDateTime
	dayFirst
	monthFirst

	// The remaining bits are not readings. They are remarks on a value.
	twoWays   // its readings give different values
	digits    // it is digits that a number would not keep
	nonFinite // it is NaN or an infinity
	debit     // it is a negative number, if it stands among others

	everyReading = twoWays - 1
	anyNumber    = pointInteger | pointNumber | commaInteger | commaNumber
	anyMoment    = asDate | asLocalDateTime | asDateTime
	eitherOrder  = dayFirst | monthFirst
)

const (
	roomSize = 1024
	// mostDigits is what a spreadsheet or a float keeps. More are taken for a code, such as a card's number.
	mostDigits = 15
)

func view(written []byte) string { return ctx.String(ctx.AddressOf(written), len(written)) }

func (j *job) readingsOf(c *cell) readings {
	switch c.value.Kind() {
	case datum.KindNull:
		return asText | j.readingsOfText(strings.TrimSpace(c.text))
	case datum.KindString:
		return asText | j.momentReadings(c.text)
	case datum.KindBool:
		return asBoolean
	case datum.KindInt:
		if n := c.value.Int(); n > 1<<53 || n < -1<<53 {
			return pointInteger
		}
		return pointInteger | pointNumber
	case datum.KindFloat:
		if isDigits(c.text) {
			return asText | digits
		}
		return pointNumber
	default:
		return 0
	}
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 && (i > 0 || len(text) == 1 || text[0] != '-' && text[0] != '+') {
			return false
		}
	}
	return text != ""
}

func (j *job) readingsOfText(text string) readings {
	if isDigits(text) {
		unsigned := strings.TrimPrefix(text, "-")
		if len(unsigned) > mostDigits || unsigned[0] <= '0' && len(unsigned) > 1 {
			return digits
		}
		return anyNumber
	}
	if len(text) == 4 && strings.EqualFold(text, "true") || len(text) == 5 && strings.EqualFold(text, "false") {
		return asBoolean
	}
	if text == "NaN" || text == "nan" || text == "inf" || text == "-inf" || text == "Inf" || text == "-Inf" || strings.TrimPrefix(text, "-") == "Infinity" {
		return pointNumber | commaNumber | nonFinite
	}
	var found readings
	for i, decimal := range [...]byte{'.', ','} {
		if n := readNumeral(j.room, text, decimal); n.plain != nil && !n.isCode {
			found |= pointNumber<<(2*i) | debit*readings(truth(n.isDebit))
			if n.whole {
				found |= pointInteger << (2 * i)
			}
		}
	}
	if found == 0 {
		return j.momentReadings(text)
	}
	if found&pointNumber != 0 && found&commaNumber != 0 && strings.ContainsAny(text, ".,") {
		found |= twoWays
	}
	return found
}

func (j *job) momentReadings(text string) (found readings) {
	d := splitDate(text)
	if d.year == "" {
		return 0
	}
	kind, kinds := temporal.Date, asDate|asLocalDateTime
	if strings.ContainsAny(d.clock, "Z+-[") {
		kind, kinds = temporal.DateTime, asDateTime
	} else if d.clock != "" {
		kind, kinds = temporal.LocalDateTime, asLocalDateTime
	}
	for _, order := range [...]readings{dayFirst, monthFirst} {
		if order == monthFirst && !d.open {
			found |= found << 1
		} else if day, month := d.dayAndMonth(order); day <= 31 && month <= 12 &&
			fault.Catch(func() { temporal.Parse(kind, view(d.appendISO(j.room[:0], order))) }) == nil {
			found |= order
		}
	}
	switch {
	case found == 0:
		return 0
	case found == eitherOrder && d.open:
		return kinds | found | twoWays
	default:
		return kinds | found
	}
}

// isPlaceholder reports whether text is a usual word for a missing value.
func isPlaceholder(text string) bool {
	switch text {
	case "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", `\N`, "-":
		return true
	default:
		return false
	}
}
