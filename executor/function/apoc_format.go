package function

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/kernel"
)

// directive is one of a format's, such as %-8.2f. Its precision is -1 if it has none.
type directive struct {
	flags            string
	width, precision int64
	verb             byte
}

// takeNumber reads the digits at the start of a text. It stops growing past any width that a string could have.
func takeNumber(text string) (number int64, rest string) {
	for ; text != "" && isDigit(rune(text[0])); text = text[1:] {
		number = min(10*number+int64(text[0]-'0'), datum.MaxSize+1)
	}
	return number, text
}

// takeDirective reads from just after a percent sign.
func takeDirective(text string) (d directive, rest string) {
	rest = strings.TrimLeft(text, "-0+,")
	d.flags, d.precision = text[:len(text)-len(rest)], -1
	d.width, rest = takeNumber(rest)
	if strings.HasPrefix(rest, ".") {
		d.precision, rest = takeNumber(rest[1:])
	}
	if rest == "" || strings.IndexByte("sdfxbn%", rest[0]) < 0 {
		panic(invalidArgument("apoc.text.format(): %.10q is not supported; use %%s, %%d, %%f, %%x, %%b, %%n or %%%%", "%"+text))
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func formatText(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return args[0]
	}
	out, values := datum.Buffer{Mem: env.Mem}, env.items(args[1])
	for rest := args[0].Str(); ; {
		env.Spend(1)
		plain, after, found := strings.Cut(rest, "%")
		out.Append(plain)
		if !found {
			return out.Value()
		}
		var d directive
		d, rest = takeDirective(after)
		switch {
		case d.verb == '%':
			out.Append("%")
		case d.verb == 'n':
			out.Append("\n")
		case len(values) == 0:
			panic(invalidArgument("apoc.text.format(): the format needs more than %d values", args[1].Len()))
		default:
			d.appendPadded(env, &out, d.text(env, values[0]))
			values = values[1:]
		}
	}
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func (d directive) text(env *Env, v datum.Value) string {
	const name = "apoc.text.format"
	switch {
	case d.verb == 'b':
		return strconv.FormatBool(!v.IsNull() && v != datum.Bool(false))
	case v.IsNull():
		return "null"
	case d.verb == 's':
		text := stringOf(env, fieldOf(name, "the value for %s", scalars, v)).Str()
		if d.precision >= 0 {
			text = text[:skipCharacters(env, text, 0, d.precision)]
		}
		return text
	case d.verb == 'x':
		digits, room := datum.NewBytes(env.Mem, datum.KindString, 16)
		return digits.Str()[:len(strconv.AppendUint(room[:0], uint64(fieldOf(name, "the value for %x", datum.TypeInt, v).Int()), 16))]
	case d.verb == 'd':
		return d.number(env, datum.PlainText(env.Mem, fieldOf(name, "the value for %d", datum.TypeInt, v)).Str())
	}
	places := d.precision
	if places < 0 {
		places = 6
	}
	// Java rounds the digits that a float prints as.
	exact := datum.ParseNumeric(env.Mem, datum.PlainText(env.Mem, fieldOf(name, "the value for %f", datum.TypeNumber, v)).Str())
	return d.number(env, datum.NumericRound(env.Mem, exact, int(min(places, maxPlaces))).Str())
}

// number adds the sign and the commas that the flags ask for.
func (d directive) number(env *Env, plain string) string {
	out := datum.Buffer{Mem: env.Mem}
	digits, isNegative := strings.CutPrefix(plain, "-")
	if isNegative {
		out.Append("-")
	} else if d.has('+') {
		out.Append("+")
	}
	_, rest := takeNumber(digits)
	for whole := len(digits) - len(rest); whole > 0; whole, digits = whole-1, digits[1:] {
		out.Append(digits[:1])
		if d.has(',') && whole > 1 && whole%3 == 1 {
			out.Append(",")
		}
	}
	out.Append(rest)
	return out.Value().Str()
}

func (d directive) appendPadded(env *Env, out *datum.Buffer, text string) {
	missing := d.width - int64(kernel.Characters(text))
	switch {
	case d.has('-'):
		out.Append(text)
		out.Append(repeated(env, " ", missing).Str())
	case d.has('0'):
		digits := strings.TrimLeft(text, "+-")
		out.Append(text[:len(text)-len(digits)])
		out.Append(repeated(env, "0", missing).Str())
		out.Append(digits)
	default:
		out.Append(repeated(env, " ", missing).Str())
		out.Append(text)
	}
}
