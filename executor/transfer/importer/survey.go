package importer

import (
	"fmt"
	"slices"
	"strings"
)

// tally is what the survey learns of a column.
type tally struct {
	// shared has the readings that every value allows. seen has the readings and remarks of any value.
	shared, seen readings
	// These count the values that are present, those that can be read as a type other than text, and the finite numbers.
	values, readable, finite int64
	// Examples for notes: the first value that is only text, that shares no reading with those before it, that is
	// ambiguous, and that stands for a missing value.
	text, odd, twoWay, placeholder example
	debit                          example
	// serials counts the values that could be a spreadsheet's serial numbers for recent dates.
	serials    int64
	nullMarker example
	// directions counts the values by which Gephi says whether an edge is directed.
	directions int64
}

type example struct {
	line     int
	text     string // with its place, for a note
	isDigits bool
}

func (e *example) note(line int, text string) {
	if e.line == 0 {
		*e = example{line, fmt.Sprintf("%.40q on line %d", text, line), isDigits(text)}
	}
}

// needsSurvey reports whether a column's type or role depends on its values.
func (s *source) needsSurvey(c *column) bool {
	switch {
	case s.isJSON(), s.As == Modelled && c.role == roleID, s.isGuessed && (c.namesAnID() || c.namesOwnKind()):
		return true
	case c.role == roleSource || c.role == roleTarget:
		return s.As == Edges && !s.mixed && (!s.job.hasVertexFiles() || s.CreateMissing != nil || s.job.Preview)
	case c.role == roleID && s.Key != "":
		return true
	case c.role != roleProperty && c.key == "":
		return false
	default:
		return !c.declared || c.isNumber() && s.decimal == 0 || c.hasDate() && s.dates == 0
	}
}

func (s *source) isSurveyed() bool {
	return s.isJSON() || slices.ContainsFunc(s.columns, s.needsSurvey)
}

// survey infers the types of the columns, and for JSON finds the columns too.
func (s *source) survey() {
	if s.isSurveyed() {
		wanted := slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return !s.needsSurvey(c) })
		s.eachRow(surveying, func() {
			if s.isJSON() {
				wanted = s.columns
			}
			if first := s.cells[:min(1, len(s.cells))]; len(first) > 0 && isTotal(first[0].text) {
				s.totalsLine = s.line
				s.noteTotals(wanted)
			}
			for _, c := range wanted {
				if cell := &s.cells[c.index]; cell.text != "" {
					s.count(c, cell)
				}
			}
		})
	}
	if s.isJSON() {
		if len(s.columns) == 0 && s.text.ConvertedFrom == "" && !s.asJSON().LooksLikeJSON(s.job.mem) {
			panic(s.unusable("it is empty, or has no objects"))
		}
		s.assignRoles()
	}
}

// chooseTypes follows the survey, once the columns' roles are settled.
func (s *source) chooseTypes() {
	s.listStored()
	decimal := s.fileDecimal()
	for _, c := range slices.Concat(s.stored, s.columns) {
		if c.decimal == 0 {
			s.inferType(c, decimal)
		}
		if c.note == "" && c.nullMarker.line != 0 {
			c.note = fmt.Sprintf(`\N, as on line %d, is read as missing`, c.nullMarker.line)
		}
	}
	if s.totalsLine == s.line && s.line > 0 && !s.isJSON() {
		s.columns[0].note = fmt.Sprintf("line %d looks like a row of totals, but is read like any other", s.line)
	}
}

// noteTotals rejects a row that starts with the word total, if it is also unlike those above: where they have
// numbers or dates, or with a gap in a column that they all fill. A declared first column says that it is data.
func (s *source) noteTotals(surveyed []*column) {
	first := s.columns[0]
	hasGap := slices.ContainsFunc(surveyed, func(c *column) bool { return c.values == s.rows && s.cells[c.index].text == "" })
	if s.rows > 0 && !s.isJSON() && !first.declared && (first.readable == s.rows || hasGap) {
		s.totals.add(s.job, s.record)
		s.totalsLine = 0
		panic(s.badTotals())
	}
}

func (s *source) badTotals() error {
	return s.bad(s.columns[0], "RowOfTotals", "it looks like a row of totals; skip it as a bad row, or to keep it give this column the type string")
}

func isTotal(text string) bool {
	return len(text) > 4 && text[0] > '9' && (strings.EqualFold(text, "total") || strings.EqualFold(text, "totals") || strings.EqualFold(text, "grand total"))
}

func (s *source) count(c *column, cell *cell) {
	if cell.text == "Directed" || cell.text == "Undirected" {
		c.directions++
	}
	c.values++
	found := s.job.readingsOf(cell)
	switch typed := found & everyReading &^ asText; {
	case typed != 0:
		c.readable++
		if found&(nonFinite|debit) == 0 {
			c.finite++
		}
		if found&debit != 0 {
			c.debit.note(s.line, cell.text)
		}
		if len(cell.text) == 5 && found&pointInteger != 0 && cell.text[0]-'2' < 4 {
			c.serials++
		}
		if c.shared&typed&^eitherOrder == 0 || typed&anyMoment != 0 && c.shared&typed&eitherOrder == 0 {
			c.odd.note(s.line, cell.text)
		}
		if found&twoWays != 0 {
			c.twoWay.note(s.line, cell.text)
		}
	case !s.isJSON() && isPlaceholder(cell.text):
		c.placeholder.note(s.line, cell.text)
		return
	case c.declared: // the load will reject it
		return
	default:
		c.text.note(s.line, cell.text)
	}
	c.shared &= found
	c.seen |= found
}

// fileDecimal is the decimal mark of the columns that leave no doubt, or 0.
func (s *source) fileDecimal() (decimal byte) {
	if s.text.ConvertedFrom != "" { // a workbook's numbers have points, whatever its text has
		return 0
	}
	for _, c := range s.columns {
		if own := c.decimalMark(); c.finite > 0 && own != 0 {
			if decimal != 0 && own != decimal {
				return 0
			}
			decimal = own
		}
	}
	return decimal
}

// decimalMark returns the mark with which all of a column's numbers can be read, or 0 if both or neither will do.
func (t *tally) decimalMark() byte {
	switch t.shared & (pointNumber | commaNumber) {
	case pointNumber:
		return '.'
	case commaNumber:
		return ','
	default:
		return 0
	}
}
