package sqltype

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
)

// arraySpaces may stand around an item. As in PostgreSQL, Unicode's other spaces are part of it.
const arraySpaces = " \t\n\r\v\f"

func isArraySpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func skipSpaces(text string) string {
	for text != "" && isArraySpace(text[0]) {
		text = text[1:]
	}
	return text
}

// parseArray reads {a,"b c",NULL} as a list of strings, and {{1},{2}} as a list of such.
func parseArray(env *function.Env, v datum.Value, isNested bool) datum.Value {
	const mostDimensions = 6 // as in PostgreSQL
	text := strings.Trim(v.Str(), arraySpaces)
	dimensions := strings.Count(text[:len(text)-len(strings.TrimLeft(text, "{"+arraySpaces))], "{")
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
	for more := opens && !strings.HasPrefix(skipSpaces(rest), "}"); more; count++ {
		var item datum.Value
		if len(lengths) == 1 {
			item, rest = parseItem(env, skipSpaces(rest))
		} else {
			item, rest = parseDimension(env, skipSpaces(rest), lengths[1:])
			if item.Len() == 0 {
				return datum.Null, ""
			}
		}
		items.Append(env.Mem, item)
		rest, more = strings.CutPrefix(skipSpaces(rest), ",")
	}
	rest, closes := strings.CutPrefix(skipSpaces(rest), "}")
	if !opens || !closes || lengths[0] != 0 && lengths[0] != count {
		return datum.Null, ""
	}
	lengths[0] = count
	return items.List(env.Mem), rest
}

// parseItem leaves no rest if the text is malformed. A backslash makes the next character plain, with or without quotes.
func parseItem(env *function.Env, text string) (item datum.Value, rest string) {
	inner, isQuoted := strings.CutPrefix(text, `"`)
	end := 0
	for ; end < len(inner); end++ {
		if c := inner[end]; c == '\\' {
			end++
		} else if isQuoted && c == '"' || !isQuoted && (c == ',' || c == '{' || c == '}') {
			break
		}
	}
	switch {
	case end >= len(inner), end == 0 && !isQuoted:
		return datum.Null, ""
	case isQuoted:
		rest = inner[end+1:]
	case strings.EqualFold(strings.TrimRight(inner[:end], arraySpaces), "null"):
		return datum.Null, inner[end:]
	default:
		rest = inner[end:]
	}
	item, bytes := datum.NewBytes(env.Mem, datum.KindString, end)
	kept := 0 // which leaves out the spaces after an item that has no quotes
	for at, length := 0, 0; at < end; at, length = at+1, length+1 {
		if isQuoted || !isArraySpace(inner[at]) {
			kept = length + 1
		}
		if inner[at] == '\\' {
			at++
		}
		bytes[length] = inner[at]
	}
	return item.Substring(0, kept), rest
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
		case item.Kind() == datum.KindList, text != "" && !strings.ContainsAny(text, `{},"\`+arraySpaces) && !strings.EqualFold(text, "null"):
			out.Append(text)
		default:
			WriteQuoted(out, text, `"`, `"\`, `\`)
		}
	}
	out.Append("}")
}
