package lexer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// As in Neo4j, \uXXXX may stand for white space, or for a character of a name or a keyword. It never stands for a
// symbol or a quote, and in backticks it is plain text, so an escape cannot end a name, a string or a statement.

// escapeAt reads the \uXXXX that text starts with. The rune is negative if there is none.
func escapeAt(text string) (r rune, size int) {
	if !strings.HasPrefix(text, `\u`) {
		return -1, 0
	}
	return codePoint(text)
}

func startsWord(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Pc) }

func continuesWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Pc, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Sc)
}

// isSpace counts the four separators of ASCII too, as openCypher does.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1C && r <= 0x1F || r == byteOrderMark }

// skipEscape skips one escape if it stands for a character of the class.
func (s *Scanner) skipEscape(isOfClass func(rune) bool) bool {
	if s.peek(0) != '\\' {
		return false
	}
	r, size := escapeAt(s.text[s.pos:])
	if r < 0 || !isOfClass(r) {
		return false
	}
	s.pos += size
	return true
}

func (s *Scanner) skipEscapedSpace() {
	s.skipSpace()
	for s.skipEscape(isSpace) {
		s.skipSpace()
	}
}

func (s *Scanner) skipEscapedWord() {
	s.skipWord()
	for s.skipEscape(continuesWord) {
		s.skipWord()
	}
}

// Unescape returns the text of a Word with each escape replaced by its character.
func Unescape(word string) string {
	if strings.IndexByte(word, '\\') < 0 {
		return word
	}
	var plain []byte
	for word != "" {
		r, size := escapeAt(word)
		if r < 0 {
			r, size = utf8.DecodeRuneInString(word)
		}
		plain, word = utf8.AppendRune(plain, r), word[size:]
	}
	return string(plain)
}
