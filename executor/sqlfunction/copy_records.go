package sqlfunction

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// copyRecords reads COPY's text and CSV by PostgreSQL's own rules. Unlike the reader of
// spreadsheets' files it guesses nothing, and an empty line is a row.
type copyRecords struct {
	source *CopyFrom
	input  textfile.Window
	fields []copyField
	// line is where the record began, and nextLine where the next will.
	line, nextLine int
}

// copyField is a stretch of the window, in which it has been unescaped.
type copyField struct {
	from, length int
	// isLiteral is set if it cannot stand for null, whatever its text.
	isLiteral bool
}

// The letters after a backslash that stand for control characters, and those characters.
const escapeLetters, escapedControls = "bfnrtv", "\b\f\n\r\t\v"

func newCopyRecords(mem *ctx.Context, source *CopyFrom, file io.ReaderAt) *copyRecords {
	r := &copyRecords{source: source, input: textfile.Open(mem, file), nextLine: 1}
	if source.Input != nil && !source.IsCSV { // no editor has saved this, so a U+FEFF is data
		r.input.Start = 0
	}
	return r
}

func (r *copyRecords) Len() int { return len(r.fields) }

func (r *copyRecords) Line() int { return r.line }

func (r *copyRecords) Field(i int) (text string, isLiteral bool) {
	f := r.fields[i]
	return ctx.String(r.input.Buffer+ctx.Ptr(f.from), f.length), f.isLiteral
}

func (r *copyRecords) Next() bool {
	r.line = r.nextLine
	length := r.recordLength()
	for ; length < 0; length = r.recordLength() {
		switch {
		case r.input.Err != nil:
			panic(r.source.malformed(r, "the file could not be read: "+r.input.Err.Error()))
		case len(r.input.Pending()) > textfile.MaxRecordSize:
			panic(r.source.malformed(r, "the row is longer than the limit of 16 MB"))
		}
		r.input.Fill()
	}
	start, record := r.input.Start, r.input.Pending()[:length]
	if start == r.input.End {
		return false
	}
	r.input.Start = min(start+length+1, r.input.End)
	r.nextLine += 1 + bytes.Count(record, []byte{'\n'})
	record = bytes.TrimSuffix(record, []byte{'\r'})
	if string(record) == `\.` {
		r.drain()
		return false
	}
	r.split(record, start)
	return true
}

// drain reads what follows the end-of-data marker, so that a client can finish sending. Rows there would be lost.
func (r *copyRecords) drain() {
	for {
		if len(bytes.TrimSpace(r.input.Pending())) > 0 {
			panic(r.source.malformed(r, `more data follows the end-of-data marker \.`))
		}
		if r.input.AtEnd || r.input.Err != nil {
			return
		}
		r.input.Start = r.input.End
		r.input.Fill()
	}
}

// recordLength leaves out the line feed. It is -1 if the window does not hold the whole record.
func (r *copyRecords) recordLength() int {
	pending, format, inQuotes := r.input.Pending(), &r.source.CopyFormat, false
	for at := 0; at < len(pending); at++ {
		switch c := pending[at]; {
		case c == '\n' && !inQuotes:
			return at
		case !format.IsCSV:
			if c == '\\' {
				at++
			}
		case inQuotes && format.escapes(pending[at:]):
			at++
		case c == format.Quote:
			inQuotes = !inQuotes
		}
	}
	if !r.input.AtEnd {
		return -1
	}
	if inQuotes {
		panic(r.source.malformed(r, "unterminated CSV quoted field"))
	}
	return len(pending)
}

// escapes reports whether a text within quotes starts with an escaped character.
func (f *CopyFormat) escapes(text []byte) bool {
	return text[0] == f.Escape && len(text) > 1 && (text[1] == f.Quote || text[1] == f.Escape)
}

// split finds the fields of a record that starts at an offset. One more than the table has is enough to refuse it.
func (r *copyRecords) split(record []byte, start int) {
	r.fields = r.fields[:0]
	for at := 0; at <= len(record) && len(r.fields) <= len(r.source.Fields); at++ {
		f, rest := copyField{from: start + at}, record[at:]
		var used int
		if r.source.IsCSV {
			f.length, used, f.isLiteral = r.unquote(rest)
		} else {
			f.length, used, f.isLiteral = r.unescape(rest)
		}
		if text := rest[:f.length]; !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			panic(r.source.malformed(r, `invalid byte sequence for encoding "UTF8"`))
		}
		r.fields, at = append(r.fields, f), at+used
	}
}

// unquote reads a field of CSV in place.
func (r *copyRecords) unquote(text []byte) (length, used int, isLiteral bool) {
	format, inQuotes := &r.source.CopyFormat, false
	delimiter := format.separator()
	for ; used < len(text) && (inQuotes || text[used] != delimiter); used++ {
		switch c := text[used]; {
		case inQuotes && format.escapes(text[used:]):
			used++
		case c == format.Quote:
			inQuotes, isLiteral = !inQuotes, true
			continue
		case c == '\r' && !inQuotes:
			panic(r.source.malformed(r, "unquoted carriage return found in data"))
		}
		text[length] = text[used]
		length++
	}
	return length, used, isLiteral
}

// unescape reads a field of the text format in place. The mark for null is compared first, as it was written.
func (r *copyRecords) unescape(text []byte) (length, used int, isLiteral bool) {
	null, delimiter := r.source.Null, r.source.separator()
	if n := len(null); len(text) >= n && string(text[:n]) == null && (len(text) == n || text[n] == delimiter) {
		return n, n, false
	}
	for ; used < len(text) && text[used] != delimiter; length++ {
		c, width := text[used], 1
		if c == '\r' {
			panic(r.source.malformed(r, `literal carriage return found in data; write it as \r`))
		} else if c == '\\' && used+1 < len(text) {
			c, width = readEscape(text[used:])
		}
		text[length], used = c, used+width
	}
	return length, used, true
}

// readEscape reads a backslash and what follows: a letter, up to three octal digits, or x and up to two in hexadecimal.
func readEscape(text []byte) (c byte, width int) {
	if at := strings.IndexByte(escapeLetters, text[1]); at >= 0 {
		return escapedControls[at], 2
	}
	digits, first := "01234567", 1
	if text[1] == 'x' {
		digits, first = "0123456789abcdef", 2
	}
	for width = first; width < min(4, len(text)); width++ {
		digit := strings.IndexByte(digits, text[width]|text[width]&0x40>>1) // in lower case
		if digit < 0 {
			break
		}
		c = c*byte(len(digits)) + byte(digit)
	}
	if width == first {
		return text[1], 2
	}
	return c, width
}

func (f *CopyFormat) separator() byte {
	if f.IsCSV {
		return byte(cmp.Or(f.Delimiter, ','))
	}
	return byte(cmp.Or(f.Delimiter, '\t'))
}
