package sqltype

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
)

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

func writeArray(out *datum.Buffer, env *function.Env, items []datum.Value) {
	out.Append("{")
	for i, item := range items {
		env.Spend(1)
		if i > 0 {
			out.Append(",")
		}
		own := datum.Buffer{Mem: env.Mem}
		Write(&own, env, item)
		switch text := own.Value().Str(); {
		case item.IsNull():
			out.Append("NULL")
		case item.Kind() == datum.KindList, text != "" && !strings.ContainsAny(text, "{},\"\\ \t\r\n") && !strings.EqualFold(text, "null"):
			out.Append(text)
		default:
			WriteQuoted(out, text, `"`, `"\`, `\`)
		}
	}
	out.Append("}")
}
