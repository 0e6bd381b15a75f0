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

func toChar(env *function.Env, args []datum.Value) datum.Value {
	out, m := datum.Buffer{Mem: env.Mem}, args[0].Moment()
	for rest := args[1].Str(); rest != ""; {
		if quoted, isQuoted := strings.CutPrefix(rest, `"`); isQuoted {
			quoted, rest, _ = strings.Cut(quoted, `"`)
			out.Append(quoted)
			continue
		}
		pattern, unpadded := strings.CutPrefix(rest, "FM")
		size := writeField(&out, m, pattern, unpadded)
		if size > 0 {
			rest = pattern[size:]
			continue
		}
		if strings.IndexByte("DIJWY", rest[0]) >= 0 {
			panic(fault.New(fault.Syntax, "UnsupportedFeature", `the pattern of to_char() at "%.10s" is not supported`, rest))
		}
		out.Append(rest[:1])
		rest = rest[1:]
	}
	return out.Value()
}

// writeField returns the length of the pattern that template starts with, or 0 if there is none.
func writeField(out *datum.Buffer, m temporal.Moment, template string, unpadded bool) int {
	for _, f := range templateFields {
		if len(template) < len(f.pattern) || !strings.EqualFold(template[:len(f.pattern)], f.pattern) {
			continue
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
