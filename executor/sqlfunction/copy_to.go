package sqlfunction

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// CopyLine makes the function that writes a row as a line of COPY's, without the line's end.
func CopyLine(format CopyFormat, fields []Field) *function.Def {
	delimiter, quote, escape := string(rune(format.separator())), string(rune(format.Quote)), string(rune(format.Escape))
	needsQuotes, needsEscape, needsBackslash := delimiter+quote+"\r\n", quote+escape, escapedControls+`\`+delimiter
	return &function.Def{Name: "copyLine", Params: sqltype.TakesAny, SeesNull: true, Call: func(env *function.Env, args []datum.Value) datum.Value {
		out := datum.Buffer{Mem: env.Mem}
		for i, v := range args {
			if i > 0 {
				out.Append(delimiter)
			}
			if v.IsNull() {
				out.Append(format.Null)
				continue
			}
			switch text := outputText(env, v, fields[i].Type); {
			case !format.IsCSV:
				writeEscaped(&out, text, needsBackslash)
			case fields[i].ForceQuote, text == format.Null, text == `\.` && len(args) == 1, strings.ContainsAny(text, needsQuotes):
				sqltype.WriteQuoted(&out, text, quote, needsEscape, escape)
			default:
				out.Append(text)
			}
		}
		env.Spend(len(args) + out.Len()>>6)
		return out.Value()
	}}
}

func outputText(env *function.Env, v datum.Value, t sqltype.Type) string {
	out := datum.Buffer{Mem: env.Mem}
	switch {
	case t == agtype.Type():
		out.WriteText(v, env.Graph, env.Mem)
	case v.Kind() == datum.KindString:
		return v.Str()
	default:
		sqltype.Write(&out, env, v)
	}
	return out.Value().Str()
}

func writeEscaped(out *datum.Buffer, text, special string) {
	for at := strings.IndexAny(text, special); at >= 0; at = strings.IndexAny(text, special) {
		out.Append(text[:at])
		out.Append(`\`)
		if control := strings.IndexByte(escapedControls, text[at]); control >= 0 {
			out.Append(escapeLetters[control : control+1])
		} else {
			out.Append(text[at : at+1])
		}
		text = text[at+1:]
	}
	out.Append(text)
}
