package lexer

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// NameValue returns the name that the text of a Word, QuotedName or Parameter stands for.
func NameValue(text string) string {
	if text[0] == '$' {
		text = text[1:]
	}
	if text[0] != '`' {
		return Unescape(text)
	}
	return strings.ReplaceAll(text[1:len(text)-1], "``", "`")
}

// QuoteName writes a name as a QuotedName, whatever it holds.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// IntegerValue reads the text of an Integer, which is octal if it has a leading
// zero. The error is strconv's: ErrRange, or ErrSyntax for an 8 or 9 in octal.
func IntegerValue(text string, negative bool) (int64, error) {
	if negative {
		text = "-" + text
	}
	return strconv.ParseInt(text, 0, 64)
}

// FloatValue reads the text of a Float, and reports whether it is in range.
func FloatValue(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return value, err == nil
}

// StringValue returns what the text of a String stands for. If an escape is
// wrong, it returns the flaw and the offset of its backslash in text.
func StringValue(text string) (value string, flaw Flaw, offset int) {
	rest := text[1 : len(text)-1]
	plain := strings.IndexByte(rest, '\\')
	if plain < 0 {
		return rest, NoFlaw, 0
	}
	var out strings.Builder
	out.Grow(len(rest))
	for ; plain >= 0; plain = strings.IndexByte(rest, '\\') {
		out.WriteString(rest[:plain])
		rest = rest[plain:]
		r, size, flaw := unescape(rest)
		if flaw != NoFlaw {
			return "", flaw, len(text) - 1 - len(rest)
		}
		out.WriteRune(r)
		rest = rest[size:]
	}
	out.WriteString(rest)
	return out.String(), NoFlaw, 0
}

// unescape reads the escape that text starts with.
func unescape(text string) (r rune, size int, flaw Flaw) {
	switch c := text[1]; c {
	case '\\', '\'', '"', '`', '/':
		return rune(c), 2, NoFlaw
	case 'b', 'B':
		return '\b', 2, NoFlaw
	case 'f', 'F':
		return '\f', 2, NoFlaw
	case 'n', 'N':
		return '\n', 2, NoFlaw
	case 'r', 'R':
		return '\r', 2, NoFlaw
	case 't', 'T':
		return '\t', 2, NoFlaw
	case 'u', 'U':
		r, size = codePoint(text)
		switch {
		case utf16.IsSurrogate(r):
			return 0, 0, LoneSurrogate
		case !utf8.ValidRune(r):
			return 0, 0, MalformedUnicodeEscape
		}
		return r, size, NoFlaw
	}
	return 0, 0, UnknownEscape
}

// codePoint reads \UXXXXXXXX, \uXXXX or a surrogate pair of those. What it
// cannot read comes back as an invalid rune.
func codePoint(text string) (r rune, size int) {
	const short, long = len(`\uXXXX`), len(`\UXXXXXXXX`)
	if text[1] == 'U' {
		return escapeDigits(text, long), long
	}
	r = escapeDigits(text, short)
	if utf16.IsSurrogate(r) && strings.HasPrefix(text[short:], `\u`) {
		if pair := utf16.DecodeRune(r, escapeDigits(text[short:], short)); pair != utf8.RuneError {
			return pair, 2 * short
		}
	}
	return r, short
}

// escapeDigits returns the number in an escape of size bytes, or -1.
func escapeDigits(text string, size int) rune {
	if len(text) < size {
		return -1
	}
	value, err := strconv.ParseUint(text[2:size], 16, 31)
	if err != nil {
		return -1
	}
	return rune(value)
}
