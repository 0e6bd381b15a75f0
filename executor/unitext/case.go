package unitext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// AppendCase writes text in unicode.UpperCase or unicode.LowerCase, by the rules that hold in every language.
func AppendCase(out *datum.Buffer, text string, to int, spend func(units int)) {
	count := 0
	for at, r := range text {
		count++
		if count%stride == 0 {
			spend(stride / 4)
		}
		var several []rune
		if to == unicode.UpperCase && r >= 'ß' {
			several = upper.get(r)
		}
		switch {
		case several != nil:
			for _, part := range several {
				out.AppendRune(part)
			}
		case to == unicode.LowerCase && r == 'İ':
			out.Append("i\u0307")
		case to == unicode.LowerCase && r == 'Σ' && endsWord(text[:at], text[at+len("Σ"):]):
			out.Append("ς")
		default:
			out.AppendRune(unicode.To(to, r))
		}
	}
}

// endsWord reports whether a letter comes before a place and none after it, passing over marks and their like.
func endsWord(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isCaseIgnorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isCaseIgnorable))
	return isCased(previous) && !isCased(next)
}

func isCased(r rune) bool {
	return unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
}

func isCaseIgnorable(r rune) bool {
	const withinWords = "'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A"
	return strings.ContainsRune(withinWords, r) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk)
}
