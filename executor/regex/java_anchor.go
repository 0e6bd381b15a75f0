package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isJavaLineTerminator(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func (p *javaParser) lineTerminators() class {
	if p.has(unixLines) {
		return exactly('\n')
	}
	return isJavaLineTerminator
}

func splitsCRLF(text string, at int) bool {
	return at > 0 && strings.HasPrefix(text[at-1:], "\r\n")
}

// caret is ^. With (?m) it never matches at the end, even of an empty text.
func (p *javaParser) caret() *node {
	if !p.has(multiline) {
		return textStart()
	}
	endsLine := p.lineTerminators()
	return assertion(func(text string, at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		return at < len(text) && (at == 0 || endsLine(before) && !splitsCRLF(text, at))
	})
}

// dollar matches at the end, and before each line terminator or only a final one.
func (p *javaParser) dollar(eachLine bool) condition {
	endsLine, pairsCRLF := p.lineTerminators(), !p.has(unixLines)
	return func(text string, at int) bool {
		after, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case size == 0:
			return true
		case !endsLine(after), pairsCRLF && splitsCRLF(text, at):
			return false
		default:
			return eachLine || at+size == len(text) || pairsCRLF && text[at:] == "\r\n"
		}
	}
}

// wordBoundary knows the letters of every script, although \w does so only with (?U).
func (p *javaParser) wordBoundary(wanted bool) condition {
	isWord := func(r rune) bool { return r == '_' || isLetterOrDigit(r) }
	if p.has(unicodeClasses) {
		isWord = isUnicodeWord
	}
	endsInWord := func(text string) bool {
		// A combining mark counts as the letter that it is on. Unicode's stream-safe text has at most 30 in a row.
		const mostMarks = 30
		last, size := utf8.DecodeLastRuneInString(text)
		if isWord(last) {
			return true
		}
		for marks := 0; marks < mostMarks && last >= utf8.RuneSelf && unicode.Is(unicode.Mn, last); marks++ {
			text = text[:len(text)-size]
			last, size = utf8.DecodeLastRuneInString(text)
		}
		return isLetterOrDigit(last)
	}
	return func(text string, at int) bool {
		_, size := utf8.DecodeRuneInString(text[at:])
		return (endsInWord(text[:at]) != (size > 0 && endsInWord(text[:at+size]))) == wanted
	}
}
