// Package jsonrows streams the objects of a JSON file as rows: those of an array,
// of JSON Lines, or of an array that is a member of the file's one object.
package jsonrows

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// Reader reads one file from its start. Bad input and read errors panic with a *fault.Error.
type Reader struct {
	mem, values *ctx.Context
	file        File
	input       textfile.Window
	// line and column are those of the window's start.
	line, column int
	afterCR      bool

	inArray, wrapped, ended bool

	members    ctx.Vec[member]
	recordLine int
	flaw       textfile.Flaw // the last
}

type member struct {
	rawKey, raw span
	key, value  datum.Value
	wrapped     bool
}

// span locates text in the window's buffer.
type span struct{ from, to int32 }

// File is a file to read.
type File struct {
	textfile.Text
	// Wrapper is the key of an object within each row, whose members count as the row's own. It may be empty.
	Wrapper string
	// Spend accounts for the work of passing over text that is no row.
	Spend func(units int)
}

// Open makes a reader whose buffers live in mem, an AllocSet, until that is reset.
// list is one of the file's Lists, or empty if the rows are at its top.
func (f File) Open(mem *ctx.Context, list string) *Reader {
	r := &Reader{mem: mem, file: f, input: textfile.Open(mem, f.ReaderAt), line: 1, column: 1, wrapped: list != ""}
	r.values = mem.NewChild("JSON row", ctx.Bump, ctx.SmallSizes)
	for rest := list; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, Within)
		r.eachMember(func(key string) bool { return key != name })
	}
	r.inArray = r.accept('[')
	return r
}

// Next moves to the next object, and reports whether there is one.
func (r *Reader) Next() bool {
	for !r.ended && r.accept(',') {
	}
	if r.inArray && r.accept(']') {
		r.inArray, r.ended = false, r.wrapped
	}
	if r.ended || r.peek() == 0 && r.input.Start == r.input.End && !r.inArray && r.input.Err == nil {
		return false
	}
	r.recordLine = r.line
	for {
		r.members.Truncate(0)
		end, expected := r.scanObject(r.input.Start, false)
		switch {
		case expected == "":
			r.decode(end)
			r.advance(end)
			return true
		case end < r.input.End:
			found, _ := utf8.DecodeRune(r.input.From(end))
			if found == 0 && end < 4 {
				r.fail(end, "InvalidEncoding", "a NUL byte: the file is not text, or is in an encoding such as utf-16le, to be named with %s", r.file.Option)
			}
			r.fail(end, "InvalidJSON", "expected %s, but found %q", expected, found)
		case r.input.Err != nil:
			r.fail(end, "ReadFailed", "the file could not be read: %v", r.input.Err)
		case r.input.AtEnd:
			r.fail(end, "InvalidJSON", "expected %s, but the file ends", expected)
		case end-r.input.Start > textfile.MaxRecordSize:
			r.fail(r.input.Start, "RecordTooLong", "the object is longer than the limit of %d MB", textfile.MaxRecordSize>>20)
		}
		r.input.Fill()
	}
}

// Recover is called after an error from Next. It says what was wrong, and moves past the
// row's first line. Only JSON Lines has a place from which to go on.
func (r *Reader) Recover() (flaw textfile.Flaw, recovered bool) {
	if r.inArray || r.wrapped || r.input.Err != nil {
		return flaw, false
	}
	r.input.SkipLine()
	r.line, r.column, r.afterCR = r.line+1, 1, false
	return r.flaw, true
}

// Len returns the number of members of the object.
func (r *Reader) Len() int { return r.members.Len() }

// Member views a member until the next call of Next. text is the value as it was written.
func (r *Reader) Member(i int) (key string, value datum.Value, text string) {
	m := &r.members.Items()[i]
	return m.key.Str(), m.value, r.text(m.raw)
}

// IsWrapped reports whether a member is one of the Wrapper's.
func (r *Reader) IsWrapped(i int) bool { return r.members.Items()[i].wrapped }

// Line returns the line on which the object began, counting from 1.
func (r *Reader) Line() int { return r.recordLine }

// Window returns the reader's window on the file.
func (r *Reader) Window() *textfile.Window { return &r.input }

func (r *Reader) text(s span) string {
	return ctx.String(r.input.Buffer+ctx.Ptr(s.from), int(s.to-s.from))
}

// decode builds the members of the object that ends at an offset.
func (r *Reader) decode(end int) {
	if text := r.input.Pending()[:end-r.input.Start]; !utf8.Valid(text) {
		at := r.input.Start
		for character, width := rune(0), 0; character != utf8.RuneError || width > 1; character, width = utf8.DecodeRune(r.input.From(at)) {
			at += width
		}
		r.fail(at, "InvalidEncoding", "%s", r.file.Complaint(r.input.ByteAt(at)))
	}
	r.values.Rewind(ctx.Mark{})
	members, at := r.members.Items(), span{}
	if raised := fault.Catch(func() {
		for i := range members {
			at = members[i].rawKey
			members[i].key = r.value(r.text(at))
			at = members[i].raw
			members[i].value = r.value(r.text(at))
		}
	}); raised != nil {
		r.fail(int(at.from), "InvalidJSON", "%.40q is not a JSON value: %s", r.text(at), raised.Message)
	}
}

// value decodes one value, with fast paths for the commonest kinds.
func (r *Reader) value(text string) datum.Value {
	if text[0]-'0' <= 9 {
		if number := datum.ParseNumber(text); !number.IsNull() {
			return number
		}
	}
	plain := text[0] == '"'
	for i := 0; plain && i < len(text); i++ {
		plain = text[i] != '\\'
	}
	if plain {
		return datum.String(r.values, text[1:len(text)-1])
	}
	return datum.ParseText(r.values, text)
}

// advance consumes the text up to an offset.
func (r *Reader) advance(to int) {
	for _, b := range r.input.Pending()[:to-r.input.Start] {
		switch {
		case b > '\r' && utf8.RuneStart(b), b == '\t':
			r.column++
		case b == '\r', b == '\n' && !r.afterCR:
			r.line, r.column = r.line+1, 1
		}
		r.afterCR = b == '\r'
	}
	r.input.Start = to
}

// fail reports an error at an offset, and leaves the window where it is.
func (r *Reader) fail(at int, code, format string, args ...any) {
	there := *r
	there.advance(at)
	r.flaw = textfile.Flaw{Line: there.line, Column: there.column, Reason: fmt.Sprintf(format, args...)}
	if there.line > r.line {
		r.flaw.Reason += fmt.Sprintf(", in the object that starts on line %d", r.line)
	}
	panic(fault.New(fault.File, code, "%q, line %d, column %d: %s", r.file.Name, there.line, there.column, r.flaw.Reason))
}
