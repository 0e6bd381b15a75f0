package function

import (
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/unitext"
)

// rewrite builds a string a character at a time. step is given the one before too, which at first is zero.
func rewrite(env *Env, text string, step func(out *datum.Buffer, previous, r rune)) datum.Value {
	out := &env.text
	*out = datum.Buffer{Mem: env.Mem}
	previous, count := rune(0), 0
	for _, r := range text {
		env.paceItem(count)
		step(out, previous, r)
		previous, count = r, count+1
	}
	return out.Value()
}

// trimControls is Java's trim.
func trimControls(text datum.Value) datum.Value {
	from, to := 0, text.Len()
	for from < to && text.Str()[from] <= ' ' {
		from++
	}
	for from < to && text.Str()[to-1] <= ' ' {
		to--
	}
	return text.Substring(from, to)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || isDigit(r) }

func withInitial(env *Env, text datum.Value, to int) datum.Value {
	end := skipCharacters(env, text.Str(), 0, 1)
	return datum.Add(env.Mem, changeCase(env, text.Substring(0, end), to), text.Substring(end, text.Len()))
}

func withInitials(env *Env, text datum.Value, to int) datum.Value {
	return trimControls(rewrite(env, text.Str(), func(out *datum.Buffer, previous, r rune) {
		if previous == 0 || previous == ' ' {
			r = unicode.To(to, r)
		}
		out.AppendRune(r)
	}))
}

func upperCamelCase(env *Env, args []datum.Value) datum.Value {
	return rewrite(env, args[0].Str(), func(out *datum.Buffer, previous, r rune) {
		switch {
		case !isLetterOrDigit(r):
		case isLetterOrDigit(previous):
			out.AppendRune(unicode.ToLower(r))
		default:
			out.AppendRune(unicode.ToTitle(r))
		}
	})
}

// snakeCase starts a word at each character that is not a small letter or a digit, unless the text is a constant's name.
func snakeCase(env *Env, args []datum.Value) datum.Value {
	isConstant := !strings.ContainsFunc(args[0].Str(), func(r rune) bool { return !unicode.IsUpper(r) && !isDigit(r) && r != '_' })
	isGap := func(r rune) bool { return r <= ' ' || isConstant && r == '_' }
	return rewrite(env, args[0].Str(), func(out *datum.Buffer, previous, r rune) {
		if isGap(r) {
			return
		}
		startsWord := isGap(previous) || !isConstant && !unicode.IsLower(r) && !isDigit(r)
		if startsWord && out.Len() > 0 && r != '-' && out.Bytes()[out.Len()-1] != '-' {
			out.Append("-")
		}
		out.AppendRune(unicode.ToLower(r))
	})
}

// constantCase keeps ASCII's letters and digits alone, and starts a word at each capital and after any other character.
func constantCase(env *Env, args []datum.Value) datum.Value {
	isKept := func(r rune) bool { return r <= unicode.MaxASCII && isLetterOrDigit(r) }
	return rewrite(env, args[0].Str(), func(out *datum.Buffer, previous, r rune) {
		if !isKept(r) {
			return
		}
		if out.Len() > 0 && (!isKept(previous) || unicode.IsUpper(r)) {
			out.Append("_")
		}
		out.AppendRune(unicode.ToUpper(r))
	})
}

func slug(env *Env, args []datum.Value) datum.Value {
	isKept := func(r rune) bool { return isLetterOrDigit(r) || r == '_' }
	delimiter := textOr(args, 1, "-")
	return rewrite(env, trimControls(args[0]).Str(), func(out *datum.Buffer, previous, r rune) {
		if isKept(r) {
			out.AppendRune(r)
		} else if previous == 0 || isKept(previous) {
			out.Append(delimiter)
		}
	})
}

func cleanText(env *Env, args []datum.Value) datum.Value {
	spelt := rewrite(env, args[0].Str(), func(out *datum.Buffer, _, r rune) {
		// Each of these takes two bytes, as its spelling does.
		if at := strings.IndexRune("ÄÖÜäöüß", r); at >= 0 {
			out.Append("aeoeueaeoeuess"[at : at+2])
		} else {
			out.AppendRune(r)
		}
	})
	decomposed := unitext.Normalize(env.Mem, spelt, unitext.NFD, env.Spend)
	return changeCase(env, rewrite(env, decomposed.Str(), func(out *datum.Buffer, _, r rune) {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			out.AppendRune(r)
		}
	}), unicode.LowerCase)
}
