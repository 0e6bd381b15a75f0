// Package csvwrite writes the fields of a CSV file, for exports and for the command's
// results alike. It imports nothing of the engine, so that hosts can use it.
//
// Null is an empty field and the empty string is "", as in PostgreSQL. encoding/csv
// cannot tell those apart.
package csvwrite

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Field writes text as one field, quoted if it has to be. Text that a spreadsheet
// would run as a formula gets an apostrophe in front.
func Field(write func(string), text string) {
	if IsFormula(text) {
		text = "'" + text
	}
	// Some spreadsheets split at semicolons or tabs, which would start a new cell.
	if text == "" || strings.ContainsAny(text, "\",;\t\r\n") {
		quote(write, text)
	} else {
		write(text)
	}
}

// Quoted is Field, but always with quotes.
func Quoted(write func(string), text string) {
	if IsFormula(text) {
		text = "'" + text
	}
	quote(write, text)
}

func quote(write func(string), text string) {
	write(`"`)
	for at := strings.IndexByte(text, '"'); at >= 0; at = strings.IndexByte(text, '"') {
		write(text[:at+1])
		write(`"`)
		text = text[at+1:]
	}
	write(text)
	write(`"`)
}

// IsFormula reports whether a spreadsheet would run a field as a formula. It reads
// -1.5 as a number, but not -Infinity.
func IsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first) && !isNumeral(text)
}

// isNumeral reports whether text is a decimal number, of any size.
func isNumeral(text string) bool {
	if strings.Trim(text, "+-.0123456789eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}
