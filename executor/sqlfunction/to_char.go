package sqlfunction

import (
	"bytes"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/agtype/temporal"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// templateFields are the patterns of to_char, with each before any that it starts with. A pattern
// is a component padded with zeros to a width, or one of Go's layouts padded with spaces.
var templateFields = [...]struct {
	pattern, component, layout string
	width                      int
}{
	{"YYYY", "year", "", 4}, {"YY", "", "06", 0}, {"IYYY", "weekYear", "", 4}, {"IW", "week", "", 2}, {"ID", "dayOfWeek", "", 1},
	{"Q", "quarter", "", 1}, {"MONTH", "", "January", 9}, {"MON", "", "Jan", 0}, {"MM", "month", "", 2},
	{"DAY", "", "Monday", 9}, {"DY", "", "Mon", 0}, {"DDD", "ordinalDay", "", 3}, {"DD", "day", "", 2},
	{"HH24", "hour", "", 2}, {"HH12", "", "03", 0}, {"HH", "", "03", 0}, {"MI", "minute", "", 2}, {"SS", "second", "", 2},
	{"MS", "millisecond", "", 3}, {"US", "microsecond", "", 6}, {"AM", "", "PM", 0}, {"PM", "", "PM", 0}, {"TZ", "", "MST", 0},
}

// unsupportedFields are how PostgreSQL's other patterns start. They must not pass as plain text.
var unsupportedFields = [...]string{
	"A.D.", "A.M.", "AD", "B.C.", "BC", "CC", "D", "FF", "FX", "I", "IDDD", "J", "OF", "P.M.", "RM", "SSSS", "TM", "TZH", "TZM", "W", "Y", "YYY",
}

func hasPattern(template, pattern string) bool {
	return len(template) >= len(pattern) && strings.EqualFold(template[:len(pattern)], pattern)
}

func toChar(env *function.Env, args []datum.Value) datum.Value {
	out, m := datum.Buffer{Mem: env.Mem}, args[0].Moment()
	for rest := args[1].Str(); rest != ""; {
		env.Spend(1)
		if quoted, isQuoted := strings.CutPrefix(rest, `"`); isQuoted {
			quoted, rest, _ = strings.Cut(quoted, `"`)
			out.Append(quoted)
			continue
		}
		pattern, unpadded := rest, hasPattern(rest, "FM")
		if unpadded {
			pattern = rest[len("FM"):]
		}
		size := writeField(&out, m, pattern, unpadded)
		switch {
		case isUnsupported(pattern, size):
			panic(fault.New(fault.Syntax, "UnsupportedFeature", `the pattern of to_char() at "%.10s" is not supported; put plain text in double quotes`, rest))
		case size > 0:
			rest = pattern[size:]
		default:
			out.Append(rest[:1])
			rest = rest[1:]
		}
	}
	return out.Value()
}

// isUnsupported reports whether PostgreSQL would read more of a template than the size that writeField did.
func isUnsupported(template string, size int) bool {
	for _, pattern := range &unsupportedFields {
		if len(pattern) > size && hasPattern(template, pattern) {
			return true
		}
	}
	return size > 0 && hasPattern(template[size:], "TH") // an ordinal's suffix
}

// writeField returns the length of the pattern that template starts with, or 0 if there is none.
func writeField(out *datum.Buffer, m temporal.Moment, template string, unpadded bool) int {
	for _, f := range templateFields {
		if !hasPattern(template, f.pattern) {
			continue
		}
		if f.pattern == "TZ" && !m.Kind.HasZone() {
			return len(f.pattern)
		}
		if unpadded {
			f.width = 0
		}
		var room [32]byte
		if f.layout == "" {
			sqltype.WriteBytes(out, temporal.AppendDigits(room[:0], m.Component(f.component), f.width))
			return len(f.pattern)
		}
		written := civil(m).AppendFormat(room[:0], f.layout)
		for i, letter := range written { // in the letter case of the pattern
			if letter > '9' {
				written[i] = letter&^0x20 | template[min(i, 1)]&0x20
			}
		}
		if unpadded {
			written = bytes.TrimPrefix(written, []byte("0"))
		}
		sqltype.WriteBytes(out, append(written, "         "[:max(f.width-len(written), 0)]...))
		return len(f.pattern)
	}
	return 0
}
