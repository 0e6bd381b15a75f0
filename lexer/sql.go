package lexer

import (
	"strings"
	"unicode/utf8"
)

// SQLScanner reads SQL's tokens as PostgreSQL does, with the same kinds as Cypher's:
// a QuotedName is in double quotes, and a String in single or dollar quotes. Like a
// Scanner, it never fails and never allocates.
type SQLScanner struct{ s Scanner }

// NewSQLScanner returns a scanner at the start of a statement.
func NewSQLScanner(text string) SQLScanner { return SQLScanner{NewScanner(text)} }

// Next returns the token after any blanks and comments; at the end, EOF for ever.
func (q *SQLScanner) Next() Token {
	s := &q.s
	s.skipSQLBlanks()
	t := Token{Offset: s.pos}
	switch c := s.peek(0); {
	case s.pos == len(s.text):
	case isDigit(c), c == '.' && isDigit(s.peek(1)):
		t.Kind, t.Flaw = s.sqlNumber()
	case c|0x20 == 'e' && s.peek(1) == '\'':
		s.pos++
		t.Kind, t.Flaw = String, s.escapeString()
	case isLetter(c), c >= utf8.RuneSelf && s.atWideLetter():
		s.skipWord()
		t.Kind = Word
	case c == '\'':
		t.Kind, t.Flaw = String, s.doubling(c, UnclosedString)
	case c == '"':
		t.Kind, t.Flaw = QuotedName, s.doubling(c, UnclosedName)
	case c == '$':
		t.Kind, t.Flaw = s.dollar()
	case c == '/' && s.peek(1) == '*':
		s.pos, t.Flaw = len(s.text), UnclosedComment
	case c == '~':
		s.pos, t.Kind = s.pos+1, Tilde
	default:
		t.Kind, t.Flaw = s.symbol()
	}
	if t.Flaw != NoFlaw {
		t.Kind = Invalid
	}
	t.End = s.pos
	return t
}

// skipSQLBlanks stops at an unclosed comment.
func (s *Scanner) skipSQLBlanks() {
	for s.skipSpace(); ; s.skipSpace() {
		switch rest := s.text[s.pos:]; {
		case strings.HasPrefix(rest, "--"):
			s.skipLine()
		case strings.HasPrefix(rest, "/*") && nestedCommentLength(rest) > 0:
			s.pos += nestedCommentLength(rest)
		default:
			return
		}
	}
}

// nestedCommentLength is 0 if the comment that text starts with has no end.
func nestedCommentLength(text string) int {
	for at, depth := 0, 0; at+1 < len(text); at++ {
		switch text[at : at+2] {
		case "/*":
			at, depth = at+1, depth+1
		case "*/":
			at, depth = at+1, depth-1
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// sqlNumber also takes a point with no digit after it, as in 1. and 1.e3.
func (s *Scanner) sqlNumber() (Kind, Flaw) {
	kind, flaw := s.number()
	if kind != Integer || s.peek(0) != '.' || s.peek(1) == '.' {
		return kind, flaw
	}
	s.pos++
	s.exponent()
	return Float, NoFlaw
}

func (s *Scanner) escapeString() (flaw Flaw) {
	for s.peek(0) == '\'' {
		flaw = s.quotedString('\'')
	}
	return flaw
}

// dollar skips a parameter, or a string between two tags such as $$ or $body$.
func (s *Scanner) dollar() (Kind, Flaw) {
	start := s.pos
	for s.pos++; isLetter(s.peek(0)) || isDigit(s.peek(0)) || s.peek(0) >= utf8.RuneSelf; {
		s.pos++
	}
	if s.peek(0) != '$' || isDigit(s.text[start+1]) {
		if s.pos == start+1 {
			return Invalid, StrayCharacter
		}
		return Parameter, NoFlaw
	}
	s.pos++
	tag := s.text[start:s.pos]
	length := strings.Index(s.text[s.pos:], tag)
	if length < 0 {
		s.pos = len(s.text)
		return String, UnclosedString
	}
	s.pos += length + len(tag)
	return String, NoFlaw
}

// SQLNameValue returns the name that the text of a Word or a QuotedName stands for.
// As in PostgreSQL, only the letters of ASCII are folded to lower case.
func SQLNameValue(text string) string {
	if text[0] == '"' {
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// SQLStringValue is StringValue for SQL, where only a string that starts with E has escapes.
func SQLStringValue(text string) (value string, flaw Flaw, offset int) {
	switch text[0] {
	case '$':
		tag := strings.IndexByte(text[1:], '$') + 2
		return text[tag : len(text)-tag], NoFlaw, 0
	case '\'':
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'"), NoFlaw, 0
	}
	var out []byte
	for at, end := len("E'"), len(text)-1; at < end; {
		size := 1
		switch text[at] {
		case '\\':
			out, size, flaw = appendSQLEscape(out, text[at:end])
			if flaw != NoFlaw {
				return "", flaw, at
			}
		case '\'':
			out, size = append(out, '\''), 2
		default:
			out = append(out, text[at])
		}
		at += size
	}
	if !utf8.Valid(out) {
		return "", InvalidUTF8, 0
	}
	return string(out), NoFlaw, 0
}

// appendSQLEscape reads the escape that text starts with.
func appendSQLEscape(out []byte, text string) (_ []byte, size int, flaw Flaw) {
	code := func(from, most, base int, valid func(byte) bool) ([]byte, int, Flaw) {
		value := 0
		for size = from; size < min(from+most, len(text)) && valid(text[size]); size++ {
			value = value*base + strings.IndexByte("0123456789abcdef", text[size]|0x20)
		}
		return append(out, byte(value)), size, NoFlaw
	}
	switch c := text[1]; {
	case strings.IndexByte("bfnrtuU", c) >= 0:
		r, size, flaw := unescape(text)
		return utf8.AppendRune(out, r), size, flaw
	case isOctalDigit(c):
		return code(1, 3, 8, isOctalDigit)
	case c == 'x' && len(text) > 2 && isHexDigit(text[2]):
		return code(2, 2, 16, isHexDigit)
	default:
		return append(out, c), 2, NoFlaw
	}
}
