package sqlfunction

import (
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
)

func (t table) addPatterns() {
	t.add("~~", boolean, like(false), text, text, text).optional(1)
	t.add("~~*", boolean, like(true), text, text, text).optional(1)
	t.add("~ regexp_like", boolean, searching("(?s)", true), text, text)
	t.add("~*", boolean, searching("(?is)", true), text, text)
	t.add("!~", boolean, searching("(?s)", false), text, text)
	t.add("!~*", boolean, searching("(?is)", false), text, text)
}

// searching looks for a regular expression anywhere in a text, with Cypher's =~, which matches the whole.
func searching(flags string, wanted bool) body {
	matches := cypher("=~")
	return func(env *function.Env, args []datum.Value) datum.Value {
		pattern := datum.Buffer{Mem: env.Mem}
		for _, part := range [...]string{flags, ".*(?:", args[1].Str(), ").*"} {
			pattern.Append(part)
		}
		return datum.Bool(matches(env, append(datum.NewItems(env.Mem, 2)[:0], args[0], pattern.Value())).Bool() == wanted)
	}
}

func like(anyCase bool) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		escape := '\\'
		if len(args) > 2 {
			if length(args[2]) > 1 {
				panic(invalidArgument("invalid escape string: it must be empty or one character"))
			}
			escape, _ = utf8.DecodeRuneInString(args[2].Str())
			if args[2].Len() == 0 {
				escape = -1
			}
		}
		return datum.Bool(isLike(env, args[0].Str(), args[1].Str(), escape, anyCase))
	}
}

// isLike backtracks only to the last %, since that one can match whatever an earlier one could.
func isLike(env *function.Env, text, pattern string, escape rune, anyCase bool) bool {
	var retryText, retryPattern string
	for canRetry, steps := false, 0; text != "" || pattern != ""; steps++ {
		if steps%1024 == 1023 {
			env.Spend(64)
		}
		wanted, size := utf8.DecodeRuneInString(pattern)
		isPlain := wanted == escape
		pattern = pattern[size:]
		if isPlain {
			wanted, size = utf8.DecodeRuneInString(pattern)
			if size == 0 && text != "" {
				panic(invalidArgument("LIKE pattern must not end with escape character"))
			}
			pattern = pattern[size:]
		}
		found, width := utf8.DecodeRuneInString(text)
		switch {
		case wanted == '%' && !isPlain:
			canRetry, retryText, retryPattern = true, text, pattern
			if pattern == "" {
				return true
			}
		case size > 0 && width > 0 && (wanted == found || wanted == '_' && !isPlain || anyCase && unicode.ToLower(wanted) == unicode.ToLower(found)):
			text = text[width:]
		case !canRetry || retryText == "":
			return false
		default:
			_, width = utf8.DecodeRuneInString(retryText)
			retryText = retryText[width:]
			text, pattern = retryText, retryPattern
		}
	}
	return true
}
