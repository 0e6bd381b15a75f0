package importer

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/csvwrite"
)

// convert builds in mem the present row's value for a column, or rejects the row.
func (s *source) convert(mem *ctx.Context, c *column) datum.Value {
	cell := &s.cells[c.index]
	switch isText := c.scalar == typeString || c.scalar == typeAny; {
	case cell.text == "":
		if isText && !c.list && s.isEmptyString(cell) {
			return datum.String(mem, "")
		}
		return datum.Null
	case c.list:
		return s.convertList(mem, c, cell)
	case c.scalar == typeAny && !cell.value.IsNull() && (cell.value.Kind() != datum.KindFloat || !isDigits(cell.text)),
		c.scalar == typeAgtype && cell.value.Kind() != datum.KindString && !cell.value.IsNull():
		return datum.Copy(mem, cell.value)
	case isText:
		return datum.String(mem, cell.text)
	case cell.value.Kind() == c.kind() && cell.value.Kind() != datum.KindNull:
		return cell.value
	case c.standsForNothing(cell.text):
		return datum.Null
	default:
		return s.parse(mem, c, cell.text)
	}
}

// standsForNothing reports whether text is a word for a missing value, such as NA, in a column whose inferred type is not text.
func (c *column) standsForNothing(text string) bool {
	return c.placeholder.line != 0 && !c.declared && c.scalar != typeString && isPlaceholder(text)
}

func (s *source) convertList(mem *ctx.Context, c *column, cell *cell) datum.Value {
	if cell.value.Kind() == datum.KindList {
		return datum.Copy(mem, cell.value)
	}
	items, rest := datum.NewItems(mem, 1+strings.Count(cell.text, ";")), cell.text
	for i := range items {
		var item string
		item, rest, _ = strings.Cut(rest, ";")
		items[i] = s.parse(mem, c, item)
	}
	return datum.List(items)
}

func (s *source) parse(mem *ctx.Context, c *column, text string) (v datum.Value) {
	if c.scalar == typeString || c.scalar == typeAny {
		return datum.String(mem, text)
	}
	text = strings.TrimSpace(text)
	if bare, isEscaped := strings.CutPrefix(text, "'"); isEscaped && csvwrite.IsFormula(bare) { // as an export writes -Infinity
		text = bare
	}
	switch c.scalar {
	case typeInteger, typeFloat:
		v = s.parseNumber(c, text)
	case typeBoolean:
		v = parseTruth(text)
	default:
		if raised := fault.Catch(func() { v = s.parseRarer(mem, c, text) }); raised != nil {
			panic(s.bad(c, "BadValue", "%s", raised.Message))
		}
		if c.scalar == typeAgtype {
			return v
		}
	}
	if v.IsNull() {
		panic(s.bad(c, "BadValue", "%.40q is not %s", text, valueType{scalar: c.scalar}.kind().WithArticle()))
	}
	return v
}

// parseNumber gives null for what is no number of the column's type.
func (s *source) parseNumber(c *column, text string) (v datum.Value) {
	if c.decimal == '.' || !strings.Contains(text, ".") {
		v = datum.ParseNumber(text)
	}
	if v.IsNull() {
		v = datum.ParseNumber(view(readNumeral(s.job.room, text, c.decimal).plain))
	}
	switch {
	case v.IsNull() || v.Kind() == c.kind():
		return v
	case c.scalar == typeFloat:
		return datum.Float(v.AsFloat())
	case v.Kind() == datum.KindInt:
		return v
	}
	// 12.0 will do for 12, as long as the float was exact.
	if f := v.Float(); f > -1<<53 && f < 1<<53 && float64(int64(f)) == f {
		return datum.Int(int64(f))
	}
	return datum.Null
}

// parseTruth reads a column that is declared boolean, so it accepts more spellings than inference does.
func parseTruth(text string) datum.Value {
	for i, word := range [...]string{"true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"} {
		if strings.EqualFold(text, word) {
			return datum.Bool(i%2 == 0)
		}
	}
	return datum.Null
}

// parseRarer reads agtype, numerics, temporals and points, whose parsers raise their own errors.
func (s *source) parseRarer(mem *ctx.Context, c *column, text string) datum.Value {
	switch c.scalar {
	case typeAgtype:
		return datum.ParseText(mem, text)
	case typeDuration:
		return datum.Duration(mem, temporal.ParseDuration(text))
	case typePoint:
		return datum.Point(mem, spatial.Parse(text, c.crs))
	case typeNumeric:
		if plain := readNumeral(s.job.room, text, c.decimal).plain; plain != nil {
			text = view(plain)
		}
		return datum.ParseNumeric(mem, text)
	}
	kind := temporal.Kind(c.scalar - typeDate)
	if d := splitDate(text); d.year != "" && kind.HasDate() {
		order := c.order
		if order == 0 && d.open {
			order = s.job.momentReadings(text) & eitherOrder
			if order == eitherOrder {
				panic(fault.New(fault.File, "", "%q may have its day or its month first; give the option dates as dmy or mdy", text))
			}
		}
		text = view(d.appendISO(s.job.room[:0], order))
		if d.clock != "" && kind == temporal.Date {
			kind = temporal.DateTime // Gremlin's Date has a time
		}
	}
	if c.zone != "" && (kind == temporal.DateTime || kind == temporal.Time) {
		text = inZone(mem, text, kind, c.zone)
	}
	return datum.Moment(mem, temporal.Parse(kind, text))
}

// inZone adds a header's zone to a time that has none.
func inZone(mem *ctx.Context, text string, kind temporal.Kind, zone string) string {
	_, clock, hasClock := strings.Cut(text, "T")
	if kind == temporal.Time {
		clock, hasClock = text, true
	}
	if strings.ContainsAny(clock, "Z+-[") {
		return text
	}
	zoned := datum.Buffer{Mem: mem}
	zoned.Append(text)
	if !hasClock {
		zoned.Append("T00:00")
	}
	if zone[0] == '+' || zone[0] == '-' || zone == "Z" {
		zoned.Append(zone)
	} else {
		zoned.Append("[")
		zoned.Append(zone)
		zoned.Append("]")
	}
	return zoned.Value().Str()
}
