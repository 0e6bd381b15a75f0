package importer

import (
	"strings"
	"unicode/utf8"
)

// numeral is a number as people write it.
type numeral struct {
	// plain is its text as the engine reads it, or nil if it is no number.
	plain []byte
	whole bool
	// isCode is set if a number would lose something of it: leading zeros, a plus, or digits.
	isCode bool
	// isDebit is set for a negative number as accounts write it: (12.50) or 12.50-.
	isDebit bool
}

// readNumeral takes thousands in groups of three, and a typographic minus. It writes in room.
func readNumeral(room []byte, text string, decimal byte) (n numeral) {
	if len(text) == 0 || len(text) > len(room)/2 || text[0] > '9' && text[0] < 0x80 {
		return n
	}
	text = narrowed(room[len(room)/2:], text)
	plain, hasPlus := room[:0], text[0] == '+'
	if rest, isDebit := cutDebit(text); isDebit {
		plain, text, n.isDebit = append(plain, '-'), rest, true
	} else if rest, negative := strings.CutPrefix(text, "−"); negative {
		plain, text = append(plain, '-'), rest
	} else if text[0] == '-' || hasPlus {
		plain, text = append(plain, text[0]), text[1:]
	}
	first := len(plain)
	run := leadingDigits(text)
	plain, text = append(plain, text[:run]...), text[run:]
	if mark := groupMark(text, decimal); mark != "" && run > 0 && run <= 3 && plain[first] != '0' {
		for strings.HasPrefix(text, mark) && leadingDigits(text[len(mark):]) == 3 {
			plain, text = append(plain, text[len(mark):][:3]...), text[len(mark)+3:]
		}
	}
	count := len(plain) - first
	n.whole = text == ""
	n.isCode = count > 1 && plain[first] == '0' || n.whole && (hasPlus || count > mostDigits)
	if len(text) > 1 && text[0] == decimal && text[1]-'0' <= 9 {
		run = leadingDigits(text[1:])
		plain, text, count = append(append(plain, '.'), text[1:][:run]...), text[1+run:], count+run
	}
	// With more digits in its exponent it would be a code, such as 12E345.
	if len(text) > 1 && text[0]|0x20 == 'e' && isDigits(text[1:]) && (len(text) < 4 || text[1] < '0' && len(text) < 6) {
		plain, text = append(plain, text...), ""
	}
	if text == "" && count > 0 {
		n.plain = plain
	}
	return n
}

func cutDebit(text string) (rest string, isDebit bool) {
	switch last := len(text) - 1; {
	case last > 1 && text[0] == '(' && text[last] == ')':
		return text[1:last], true
	case last > 0 && text[last] == '-':
		return text[:last], true
	}
	return text, false
}

// narrowed writes the full-width forms of East Asian text as ASCII, in room.
func narrowed(room []byte, text string) string {
	if text[len(text)-1] < utf8.RuneSelf {
		return text
	}
	room = room[:0]
	for _, r := range text {
		if '！' <= r && r <= '～' {
			r -= '！' - '!'
		}
		room = utf8.AppendRune(room, r)
	}
	return view(room)
}

func leadingDigits(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// groupMark returns what text starts with, if that can stand between thousands.
func groupMark(text string, decimal byte) string {
	if text == "" || text[0] == decimal {
		return ""
	}
	for _, mark := range [...]string{",", ".", "\u00A0", "\u202F", "'", "’"} {
		if strings.HasPrefix(text, mark) {
			return mark
		}
	}
	return ""
}
