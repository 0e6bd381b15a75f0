package importer

import (
	"cmp"
	"slices"
	"strings"
)

// inferType gives a column its type, if it has none, and the way to read its numbers and dates.
func (s *source) inferType(c *column, fileDecimal byte) {
	doubt := s.inferDecimalMark(c, fileDecimal)
	c.order = s.dates
	if c.order == 0 && c.shared&eitherOrder != eitherOrder {
		c.order = c.shared & eitherOrder
	}
	if c.declared {
		if c.isNumber() && doubt != "" && c.scalar != typeInteger {
			panic(s.unusable("in the column %s, %s", c.header, doubt))
		}
		return
	}
	number := c.shared
	if c.decimal == ',' {
		number >>= 2
	}
	c.scalar = typeString
	switch {
	case c.values == 0 || c.seen == 0 && !s.isJSON():
	case c.shared&everyReading == 0:
		c.scalar = typeAny
	case c.shared&asBoolean != 0:
		c.scalar = typeBoolean
	case doubt != "":
		c.note = "kept as text: " + doubt
	case number&pointInteger != 0 && c.finite > 0:
		c.scalar = typeInteger
	case number&pointNumber != 0 && c.finite > 0:
		c.scalar = typeFloat
	case c.shared&anyMoment != 0 && c.shared&cmp.Or(c.order, eitherOrder) != 0:
		c.inferTemporalType()
	default:
		c.note = c.whyText()
	}
	if c.scalar == typeString {
		return
	}
	switch {
	case c.debit.line != 0:
		c.note = c.debit.text + " and its like are read as negative"
	case c.placeholder.line != 0:
		c.note = c.placeholder.text + " and its like are read as missing"
	case c.isNumber() && c.twoWay.line != 0 && s.decimal == 0 && (c.decimal == ',' || s.dialect.Separator == ';'):
		c.note = "the decimal mark of " + c.twoWay.text + " is taken to be '" + string(c.decimal) + "'; the option decimal changes that"
	case c.serials == c.values && c.namesADate():
		c.note = "kept as numbers, which may be a spreadsheet's dates; format them as dates there"
	}
}

func (c *column) namesADate() bool {
	name := strings.ToLower(c.name)
	return slices.ContainsFunc([]string{"date", "day", "born", "birth", "since", "created"}, func(word string) bool { return strings.Contains(name, word) })
}

// inferDecimalMark sets a column's mark, and returns a message if it is ambiguous. 1,234 is a fraction in a file
// separated by semicolons, and ambiguous in any other. 1.234 is a fraction unless the file shows otherwise.
func (s *source) inferDecimalMark(c *column, fileDecimal byte) (doubt string) {
	if s.isJSON() {
		c.decimal = '.'
		if c.declared { // its strings may be numbers
			c.decimal = cmp.Or(s.decimal, '.')
		}
		return ""
	}
	c.decimal = cmp.Or(s.decimal, c.decimalMark(), fileDecimal)
	hasCommas := c.shared&pointInteger != 0 && c.twoWay.line != 0
	switch {
	case c.decimal != 0:
	case c.declared && c.scalar == typeInteger && c.shared&anyNumber == anyNumber&^pointInteger && s.dialect.Separator == ';':
		c.decimal = ','
	case !hasCommas || c.declared && c.scalar == typeInteger:
		c.decimal = '.'
	case s.dialect.Separator == ';':
		c.decimal = ','
	default:
		c.decimal = '.'
		return "the comma of " + c.twoWay.text + " may mark decimals or thousands; give the option decimal"
	}
	return ""
}

func (c *column) inferTemporalType() {
	switch {
	case c.order == 0 && c.twoWay.line != 0:
		c.note = "kept as text: " + c.twoWay.text + " may have its day or its month first; give the option dates as dmy or mdy"
	case c.shared&asDate != 0:
		c.scalar = typeDate
	case c.shared&asLocalDateTime != 0:
		c.scalar = typeLocalDateTime
	default:
		c.scalar = typeDateTime
	}
}

// whyText says why a column that looks like another type was read as text.
func (c *column) whyText() string {
	switch {
	case c.text.isDigits && c.seen&digits != 0:
		return "kept as text: " + c.text.text + " would not stay the same as a number"
	case 2*c.readable < c.values || c.finite == 0:
		return ""
	case c.text.line != 0 || c.odd.line != 0:
		return "kept as text: " + cmp.Or(c.text.text, c.odd.text) + " is unlike the other values"
	default:
		return "kept as text: its values do not fit the options decimal and dates"
	}
}
