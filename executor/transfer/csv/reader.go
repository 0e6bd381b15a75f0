// Package csv streams the records of a delimited text file, as RFC 4180 defines
// it and as spreadsheets write it, with no Go allocation for each record.
package csv

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

const maxRecordSize = textfile.MaxRecordSize

// Dialect is how a file is written.
type Dialect struct {
	// Separator gives way to a first line such as "sep=;".
	Separator rune
	// Words makes any run of spaces and tabs the separator, and lines that start with # or % comments.
	Words bool
	// Headerless tells Sniff that no header can vouch for a separator.
	Headerless bool
	// Backslashes allows Neo4j's \" within quotes, from the first record on that cannot be read without.
	Backslashes bool
	// SkipSpaces drops the spaces at the start of each field, before any quote.
	SkipSpaces bool
	// NoQuotes makes a quote a character like any other.
	NoQuotes bool
	// FirstLine is where the table starts, counting from 1. What comes before is not read.
	FirstLine int
}

// Reader reads one file from its start. Bad input and read errors panic with a *fault.Error.
type Reader struct {
	mem   *ctx.Context
	file  textfile.Text
	input textfile.Window

	separator  rune
	skipSpaces bool
	quotes     bool
	words      bool
	escapes    escapes
	flaw       textfile.Flaw // the last

	fields     ctx.Vec[field]
	recordLine int
	line       int // where the scan has got to
}

// escapes is how far a reader has come towards taking \" for a quote.
type escapes uint8

const (
	escapesOff escapes = iota
	escapesAllowed
	escapesSeen   // in this record
	escapesNeeded // so this record is to be scanned again
	escapesOn
)

// field locates a field's text in the input's buffer.
type field struct {
	from, length          uint32
	quoted, doubledQuotes bool
}

// Open makes a reader whose buffers live in mem, an AllocSet, until that is reset.
func Open(mem *ctx.Context, file textfile.Text, dialect Dialect) *Reader {
	if dialect.Words {
		dialect.Separator = ' '
	}
	if !canSeparate(dialect.Separator) {
		panic(fault.New(fault.Argument, "InvalidSeparator", "%q cannot separate fields", dialect.Separator))
	}
	r := &Reader{mem: mem, file: file, input: textfile.Open(mem, file), separator: dialect.Separator, words: dialect.Words, line: 1}
	if dialect.Backslashes {
		r.escapes = escapesAllowed
	}
	r.readSeparatorLine()
	r.skipSpaces, r.quotes = dialect.SkipSpaces && r.separator != ' ', !dialect.NoQuotes
	for ; r.line < dialect.FirstLine && (r.input.Start < r.input.End || !r.input.AtEnd && r.input.Err == nil); r.line++ {
		r.input.SkipLine()
	}
	return r
}

func canSeparate(r rune) bool {
	return r != 0 && r != '"' && r != '\n' && r != '\r' && r != utf8.RuneError && utf8.ValidRune(r)
}

// Next moves to the next record, and reports whether there is one. It skips empty
// lines, and lines of only spaces too, except in a single column, where those are values.
func (r *Reader) Next() bool {
	severalColumns := r.Len() > 1
	for {
		switch {
		case r.scanRecord():
			if !severalColumns || r.Len() > 1 || !r.isBlank() {
				return true
			}
		case r.escapes == escapesNeeded:
			r.escapes, r.line = escapesOn, r.recordLine
		case r.input.AtEnd:
			return false
		default:
			r.readMore()
		}
	}
}

// Recover is called after an error from Next. It says what was wrong, and moves past the
// record's first line, unless the file can be read no further.
func (r *Reader) Recover() (flaw textfile.Flaw, recovered bool) {
	if r.input.Err != nil {
		return flaw, false
	}
	r.input.SkipLine()
	r.line = r.recordLine + 1
	return r.flaw, true
}

// Window returns the reader's window on the file.
func (r *Reader) Window() *textfile.Window { return &r.input }

func (r *Reader) isBlank() bool {
	text, quoted := r.Field(0)
	return !quoted && strings.Trim(text, " \t") == ""
}

// Len returns the number of fields in the record.
func (r *Reader) Len() int { return r.fields.Len() }

// Field views a field until the next call of Next. quoted tells "" from nothing at all.
func (r *Reader) Field(i int) (text string, quoted bool) {
	f := &r.fields.Items()[i]
	return ctx.String(r.input.Buffer+ctx.Ptr(f.from), int(f.length)), f.quoted
}

// Padded is Field with the spaces that SkipSpaces has dropped from a field without quotes.
func (r *Reader) Padded(i int) string {
	f := r.fields.Items()[i]
	for r.skipSpaces && !f.quoted && f.from > 0 && r.input.ByteAt(int(f.from)-1) == ' ' {
		f.from--
		f.length++
	}
	return ctx.String(r.input.Buffer+ctx.Ptr(f.from), int(f.length))
}

// Line returns the line on which the record began, counting from 1.
func (r *Reader) Line() int { return r.recordLine }

// readSeparatorLine obeys the line with which Excel lets a file name its separator.
func (r *Reader) readSeparatorLine() {
	const prefix = "sep="
	pending := r.input.Pending()
	rest, quoted := bytes.CutPrefix(pending, []byte{'"'})
	if len(rest) < len(prefix) || !bytes.EqualFold(rest[:len(prefix)], []byte(prefix)) {
		return
	}
	separator, width := utf8.DecodeRune(rest[len(prefix):])
	rest, closed := bytes.CutPrefix(rest[len(prefix)+width:], []byte{'"'})
	if canSeparate(separator) && quoted == closed && (len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r') {
		r.separator = separator
		r.input.Start += len(pending) - len(rest) // what is left is an empty line
	}
}

// readMore refills the buffer after a scan has run out of text. The next scan starts the record again.
func (r *Reader) readMore() {
	if r.input.Err != nil {
		r.fail("ReadFailed", "the file could not be read: %v", r.input.Err)
	}
	if len(r.input.Pending()) > maxRecordSize+len("\r") && !r.turnsToEscapes() {
		r.failTooLong(r.Len() + 1)
	}
	if r.escapes == escapesNeeded {
		r.escapes = escapesOn
	}
	r.input.Fill()
	r.line = r.recordLine
}

// fail reports an error in the field that is being scanned.
func (r *Reader) fail(code, format string, args ...any) {
	r.failAt(r.line, r.Len()+1, code, format, args...)
}

func (r *Reader) failAt(line, field int, code, format string, args ...any) {
	r.flaw = textfile.Flaw{Line: line, Column: field, Reason: fmt.Sprintf(format, args...)}
	panic(fault.New(fault.File, code, "%q, line %d, field %d: %s", r.file.Name, line, field, r.flaw.Reason))
}

func (r *Reader) failTooLong(field int) {
	r.failAt(r.recordLine, field, "RecordTooLong",
		"the record is longer than the limit of %d MB; is a closing quote missing?", maxRecordSize>>20)
}
