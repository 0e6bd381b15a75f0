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
