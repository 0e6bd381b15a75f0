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
	t.add("like_escape", text, likeEscape, text, text)
	t.addRegularExpressions()
}

func like(anyCase bool) body {
	return func(env *function.Env, args []datum.Value) datum.Value {
		return datum.Bool(isLike(env, args[0].Str(), args[1].Str(), escapeAt(args, 2), anyCase))
	}
}

// likeEscape rewrites a pattern to have the backslash as its escape. It is how a dump spells ESCAPE.
func likeEscape(env *function.Env, args []datum.Value) datum.Value {
	out, escape, isEscaped := datum.Buffer{Mem: env.Mem}, escapeAt(args, 1), false
	for _, r := range args[0].Str() {
		escapes := r == escape && !isEscaped
		if escapes || r == '\\' && !isEscaped {
			out.Append(`\`)
		}
		if !escapes {
			out.AppendRune(r)
		}
		isEscaped = escapes
	}
	env.Spend(out.Len() >> 4)
	return out.Value()
}

// escapeAt reads the optional ESCAPE of LIKE or SIMILAR TO. An empty one gives -1, which is no character.
func escapeAt(args []datum.Value, position int) rune {
	switch {
	case position >= len(args):
		return '\\'
	case args[position].Len() == 0:
		return -1
	case length(args[position]) > 1:
		panic(invalidArgument("invalid escape string: it must be empty or one character"))
	}
	escape, _ := utf8.DecodeRuneInString(args[position].Str())
	return escape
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
