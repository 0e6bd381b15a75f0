package sqltype

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
)

// Parse reads a value from its text, as a literal or a file has it. The result keeps nothing of text.
func Parse(env *function.Env, text string, t Type) datum.Value {
	c := Conversion{Text.Type(), t, Assignment}
	switch {
	case t.Kind.IsText(), t.IsArray():
		return c.Apply(env, datum.String(env.Mem, text))
	case t.Kind == JSONB:
		return parseJSON(env, text)
	case t.Kind == Agtype:
		return datum.ParseText(env.Mem, text)
	default:
		return c.parse(env, text)
	}
}

func (c Conversion) parse(env *function.Env, written string) (v datum.Value) {
	switch text, to := strings.TrimSpace(written), c.To.Kind; {
	case to.IsInteger():
		v = datum.ParseNumber(text)
		if isWhole := strings.Trim(text, "+-0123456789") == ""; !isWhole || v.IsNull() {
			v = datum.Null
		} else if v.Kind() != datum.KindInt || !c.To.fits(v.Int()) {
			panic(OutOfRange(`value "%.60s" is out of range for type %s`, written, c.To))
		}
	case to == Numeric:
		v = datum.ParseNumeric(env.Mem, text)
		if !v.IsNull() {
			v = c.scaled(env, v)
		}
	case to.IsNumber():
		v = datum.ParseNumber(text)
		if text == "-0" { // which as an integer has no sign
			v = datum.ParseNumber("-0.0")
		}
		if !v.IsNull() {
			v = c.number(env, v)
		}
	case to == Boolean:
		v = parseBoolean(text)
	case to == UUID:
		v = parseUUID(env, text)
	case to == Interval:
		if d, ok := parseInterval(text); ok {
			v = datum.Duration(env.Mem, d)
		}
	default:
		if m, ok := parseMoment(env, text, to); ok {
			v = c.moment(env, m)
		}
	}
	if v.IsNull() {
		panic(c.invalidText(written))
	}
	return v
}

func (c Conversion) invalidText(text string) *fault.Error {
	name := c.To.Kind.String()
	return fault.New(fault.Argument, "InvalidTextRepresentation", `invalid input syntax for type %s: "%.60s"`, strings.TrimSuffix(name, " without time zone"), text)
}

// parseBoolean takes any start of a word that is not also another's.
func parseBoolean(text string) datum.Value {
	for i, word := range [...]string{"true", "false", "yes", "no", "on", "off", "1", "0"} {
		if text != "" && len(text) <= len(word) && strings.EqualFold(text, word[:len(text)]) && !strings.EqualFold(text, "o") {
			return datum.Bool(i%2 == 0)
		}
	}
	return datum.Null
}

func parseUUID(env *function.Env, text string) datum.Value {
	const layout = "00000000-0000-0000-0000-000000000000"
	v, out := datum.NewBytes(env.Mem, datum.KindString, len(layout))
	text = strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
	for i := range out {
		switch {
		case layout[i] == '-':
			out[i], text = '-', strings.TrimPrefix(text, "-")
		case text == "" || strings.IndexByte("0123456789abcdefABCDEF", text[0]) < 0:
			return datum.Null
		default:
			out[i], text = text[0]|0x20, text[1:]
		}
	}
	if text != "" {
		return datum.Null
	}
	return v
}

// parseArray reads {a,"b c",NULL} as a list of strings, and {{1},{2}} as a list of such.
func parseArray(env *function.Env, v datum.Value, isNested bool) datum.Value {
	const mostDimensions = 6 // as in PostgreSQL
	text := strings.TrimSpace(v.Str())
	dimensions := strings.Count(text[:len(text)-len(strings.TrimLeft(text, "{ "))], "{")
	if dimensions == 1 || isNested && dimensions > 1 && dimensions <= mostDimensions {
		var room [mostDimensions]int
		if array, rest := parseDimension(env, text, room[:dimensions]); !array.IsNull() && rest == "" {
			return array
		}
	}
	panic(fault.New(fault.Argument, "InvalidTextRepresentation", `malformed array literal: "%.60s"`, v.Str()))
}

// parseDimension gives null if the text is malformed. lengths has that of each dimension from this one on, once it has been seen.
func parseDimension(env *function.Env, text string, lengths []int) (array datum.Value, rest string) {
	var items datum.ListBuilder
	rest, opens := strings.CutPrefix(text, "{")
	count := 0
	for more := opens && !strings.HasPrefix(strings.TrimSpace(rest), "}"); more; count++ {
		var item datum.Value
		if len(lengths) == 1 {
			item, rest = parseItem(env, strings.TrimSpace(rest))
		} else {
			item, rest = parseDimension(env, strings.TrimSpace(rest), lengths[1:])
			if item.Len() == 0 {
				return datum.Null, ""
			}
		}
		items.Append(env.Mem, item)
		rest, more = strings.CutPrefix(strings.TrimSpace(rest), ",")
	}
	rest, closes := strings.CutPrefix(strings.TrimSpace(rest), "}")
	if !opens || !closes || lengths[0] != 0 && lengths[0] != count {
		return datum.Null, ""
	}
	lengths[0] = count
	return items.List(env.Mem), rest
}

func parseItem(env *function.Env, text string) (item datum.Value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		end := max(strings.IndexAny(text, ",{}"), 0)
		if end == 0 {
			return datum.Null, ""
		} else if word := strings.TrimSpace(text[:end]); !strings.EqualFold(word, "null") {
			item = datum.String(env.Mem, word)
		}
		return item, text[end:]
	}
	out := datum.Buffer{Mem: env.Mem}
	for at := 1; at+1 < len(text); at++ {
		switch text[at] {
		case '"':
			return out.Value(), text[at+1:]
		case '\\':
			at++
		}
		out.Append(text[at : at+1])
	}
	return datum.Null, ""
}
