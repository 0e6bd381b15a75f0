package lexer

import (
	"strings"
	"unicode/utf8"
)

const byteOrderMark = '\uFEFF'

// Scanner reads Cypher's tokens. It never fails, and allocates only for a word with an escape. What it
// cannot read becomes an Invalid token, and it goes on after that.
type Scanner struct {
	text string
	pos  int
}

// NewScanner returns a scanner at the start of a statement.
func NewScanner(text string) Scanner {
	s := Scanner{text: text}
	s.skipPreamble()
	return s
}

// Next returns the token after any blanks and comments; at the end, EOF for ever.
func (s *Scanner) Next() Token {
	s.skipBlanks()
	t := Token{Offset: s.pos}
	switch c := s.peek(0); {
	case s.pos == len(s.text):
	case isDigit(c), c == '.' && isDigit(s.peek(1)):
		t.Kind, t.Flaw = s.number()
	case isLetter(c), c >= utf8.RuneSelf && s.atWideLetter(), c == '\\' && s.skipEscape(startsWord):
		s.skipEscapedWord()
		t.Kind, t.Keyword = Word, keywordOf(Unescape(s.text[t.Offset:s.pos]))
	case c == '\'', c == '"':
		t.Kind, t.Flaw = String, s.quotedString(c)
	case c == '`':
		t.Kind, t.Flaw = QuotedName, s.doubling(c, UnclosedName)
	case c == '$':
		t.Kind, t.Flaw = Parameter, s.parameter()
	case c == '/' && s.peek(1) == '*':
		s.pos, t.Flaw = len(s.text), UnclosedComment
	default:
		t.Kind, t.Flaw = s.symbol()
	}
	if t.Flaw != NoFlaw {
		t.Kind = Invalid
	}
	t.End = s.pos
	return t
}

// peek returns the byte n places ahead, or 0 past the end.
func (s *Scanner) peek(n int) byte {
	if s.pos+n < len(s.text) {
		return s.text[s.pos+n]
	}
	return 0
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }

func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }

func isOctalDigit(c byte) bool { return c-'0' < 8 }

func (s *Scanner) atWideLetter() bool {
	r, _ := utf8.DecodeRuneInString(s.text[s.pos:])
	return startsWord(r)
}

// skipBlanks skips white space and comments, but stops at an unclosed comment.
func (s *Scanner) skipBlanks() {
	for s.skipEscapedSpace(); s.peek(0) == '/'; s.skipEscapedSpace() {
		switch s.peek(1) {
		case '/':
			s.skipLine()
		case '*':
			length := strings.Index(s.text[s.pos+2:], "*/")
			if length < 0 {
				return
			}
			s.pos += length + len("/**/")
		default:
			return
		}
	}
}

// skipPreamble skips the comments before a statement. Both languages' are allowed, since its language is not yet known.
func (s *Scanner) skipPreamble() {
	for s.skipBlanks(); s.peek(0) == '-' && s.peek(1) == '-' || s.atDumpGuard(); s.skipBlanks() {
		s.skipLine()
	}
}

func (s *Scanner) skipSpace() {
	for s.pos < len(s.text) {
		if c := s.text[s.pos]; c == ' ' || c >= '\t' && c <= '\r' || c >= 0x1C && c <= 0x1F {
			s.pos++
			continue
		} else if c < utf8.RuneSelf {
			return
		}
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		if !isSpace(r) {
			return
		}
		s.pos += size
	}
}

func (s *Scanner) skipLine() {
	for s.pos < len(s.text) && s.text[s.pos] != '\n' && s.text[s.pos] != '\r' {
		s.pos++
	}
}

func (s *Scanner) skipWord() {
	for s.pos < len(s.text) {
		c := s.text[s.pos]
		if isLetter(c) || isDigit(c) || c == '$' {
			s.pos++
			continue
		}
		if c < utf8.RuneSelf {
			return
		}
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		if !continuesWord(r) {
			return
		}
		s.pos += size
	}
}

func (s *Scanner) number() (Kind, Flaw) {
	kind, sound := Integer, true
	switch base := s.peek(1) | 0x20; {
	case s.peek(0) == '0' && base == 'x':
		s.pos += 2
		sound = s.digits(isHexDigit)
	case s.peek(0) == '0' && base == 'o':
		s.pos += 2
		sound = s.digits(isOctalDigit)
	default:
		kind = s.decimal()
	}
	end := s.pos
	s.skipWord()
	if !sound || s.pos != end {
		return Invalid, MalformedNumber
	}
	return kind, NoFlaw
}

func (s *Scanner) decimal() Kind {
	kind := Integer
	s.digits(isDigit)
	if s.peek(0) == '.' && isDigit(s.peek(1)) {
		s.pos++
		s.digits(isDigit)
		kind = Float
	}
	if s.exponent() {
		kind = Float
	}
	return kind
}

// exponent skips one, and reports whether there was one.
func (s *Scanner) exponent() bool {
	marker := 1
	if sign := s.peek(1); sign == '+' || sign == '-' {
		marker++
	}
	if s.peek(0)|0x20 != 'e' || !isDigit(s.peek(marker)) {
		return false
	}
	s.pos += marker
	return s.digits(isDigit)
}

// digits skips digits, which single underscores may group, and reports whether there were any.
func (s *Scanner) digits(valid func(byte) bool) bool {
	start := s.pos
	for valid(s.peek(0)) || s.peek(0) == '_' && valid(s.peek(1)) {
		s.pos++
	}
	return s.pos > start
}

func (s *Scanner) quotedString(quote byte) Flaw {
	for s.pos++; s.pos < len(s.text); s.pos++ {
		switch s.text[s.pos] {
		case quote:
			s.pos++
			return NoFlaw
		case '\\':
			s.pos++
		}
	}
	s.pos = len(s.text)
	return UnclosedString
}

// doubling skips quoted text, in which a doubled quote stands for one.
func (s *Scanner) doubling(quote byte, unclosed Flaw) Flaw {
	for s.peek(0) == quote {
		length := strings.IndexByte(s.text[s.pos+1:], quote)
		if length < 0 {
			s.pos = len(s.text)
			return unclosed
		}
		s.pos += length + 2
	}
	return NoFlaw
}

func (s *Scanner) parameter() Flaw {
	s.pos++
	switch c := s.peek(0); {
	case c == '`':
		return s.doubling(c, UnclosedName)
	case isLetter(c), isDigit(c), c >= utf8.RuneSelf && s.atWideLetter(), s.skipEscape(startsWord):
		s.skipEscapedWord()
		return NoFlaw
	}
	return StrayCharacter
}

// symbolsByInitial lists the symbols that start with each character, longest first.
var symbolsByInitial = func() (groups [utf8.RuneSelf][]Kind) {
	for length := len("#>>"); length > 0; length-- {
		for k := Comma; k < KindCount; k++ {
			if text := kindNames[k]; len(text) == length {
				groups[text[0]] = append(groups[text[0]], k)
			}
		}
	}
	return groups
}()

func (s *Scanner) symbol() (Kind, Flaw) {
	c := s.text[s.pos]
	if c == '!' && s.peek(1) == '=' {
		s.pos += 2
		return NotEqual, NoFlaw
	}
	if c < utf8.RuneSelf {
		for _, k := range symbolsByInitial[c] {
			text := kindNames[k]
			if len(text) == 1 || s.peek(1) == text[1] && (len(text) == 2 || s.peek(2) == text[2]) {
				s.pos += len(text)
				return k, NoFlaw
			}
		}
	}
	r, size := utf8.DecodeRuneInString(s.text[s.pos:])
	s.pos += size
	if r == utf8.RuneError && size == 1 {
		return Invalid, InvalidUTF8
	}
	return Invalid, StrayCharacter
}

// FindInvalidUTF8 returns the offset of the first byte of text that is not part
// of a character, or -1. A Scanner does not look inside strings and comments for them.
func FindInvalidUTF8(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return offset
		}
		offset += size
	}
}
