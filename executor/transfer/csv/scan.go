package csv

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/ctx"
)

// A scan changes no text until its record is whole, so when the buffer runs out
// it can simply start over with more. It looks at eight bytes at a time, and the
// zeros that follow the buffer's text stop it with no test for the end.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func wordAt(p ctx.Ptr) uint64 { return binary.LittleEndian.Uint64(ctx.At[[8]byte](p)[:]) }

// plainBytes counts how many of a word's bytes come before one that is the repeated
// byte of stops, a control up to CR, or not ASCII. Each of those ends up with its
// high bit set, and a borrow disturbs only the bytes after it.
func plainBytes(word, stops uint64) int {
	return bits.TrailingZeros64((word|(word-('\r'+1)*lowBits)|((word^stops)-lowBits))&highBits) >> 3
}

// token is what stands at a place in the text.
type token uint8

const (
	tokenText token = iota
	tokenSeparator
	tokenLineBreak
	tokenEndOfFile
	tokenUnread // it takes more of the file to tell
)

// scanRecord reads the next record into r.fields, if all of it is in the buffer.
func (r *Reader) scanRecord() bool {
	if r.words {
		return r.scanWords()
	}
	r.fields.Truncate(0)
	if !r.skipEmptyLines() {
		return false
	}
	buffer, at := r.input.Buffer, r.input.Start
	// A separator beyond ASCII stops the scan like any such character.
	asciiSeparator, stops := rune(-1), uint64(0)
	if r.separator < utf8.RuneSelf {
		asciiSeparator, stops = r.separator, uint64(r.separator)*lowBits
	}
	anyDoubledQuotes := false
	for {
		for r.skipSpaces && r.input.ByteAt(at) == ' ' {
			at++
		}
		f := field{from: uint32(at)}
		next, width := tokenText, 0
		if r.input.ByteAt(at) == '"' && r.quotes {
			f, at, next, width = r.scanQuoted(at)
			anyDoubledQuotes = anyDoubledQuotes || f.doubledQuotes
		} else {
			for next == tokenText {
				at += width
				width = plainBytes(wordAt(buffer+ctx.Ptr(at)), stops)
				if width == 8 {
					continue
				}
				at += width
				if rune(r.input.ByteAt(at)) == asciiSeparator {
					next, width = tokenSeparator, 1
				} else {
					next, width = r.tokenAt(at)
				}
			}
			f.length = uint32(at) - f.from
		}
		if next == tokenUnread {
			return false
		}
		r.fields.Append(r.mem, f)
		if next != tokenSeparator {
			r.endRecord(at, width, anyDoubledQuotes)
			return true
		}
		at += width
	}
}

// skipEmptyLines reports whether a record starts in the buffer.
func (r *Reader) skipEmptyLines() bool {
	for {
		r.recordLine = r.line
		if b := r.input.ByteAt(r.input.Start); b != '\n' && b != '\r' {
			return r.input.Start < r.input.End
		}
		next, width := r.tokenAt(r.input.Start)
		if next == tokenUnread {
			return false
		}
		r.input.Start += width
		r.line++
	}
}

// scanQuoted scans from a field's opening quote to the token that ends the field.
func (r *Reader) scanQuoted(opening int) (f field, at int, next token, width int) {
	f = field{from: uint32(opening + 1), quoted: true}
	openingLine := r.line
	for at = opening + 1; ; at += width {
		width = plainBytes(wordAt(r.input.Buffer+ctx.Ptr(at)), '"'*lowBits)
		if width == 8 {
			continue
		}
		at += width
		if r.input.ByteAt(at) == '"' {
			if r.escapes != escapesOff && r.isEscaped(at) {
				f.doubledQuotes, width = true, 1
				continue
			}
			if r.input.ByteAt(at+1) != '"' {
				break
			}
			f.doubledQuotes, width = true, 2
			continue
		}
		next, width = r.tokenAt(at)
		switch next {
		case tokenLineBreak:
			r.line++
		case tokenEndOfFile:
			if r.turnsToEscapes() {
				return f, at, tokenUnread, 0
			}
			r.failAt(openingLine, r.Len()+1, "UnclosedQuote", "the quote that opens this field is never closed")
		case tokenUnread:
			return f, at, next, 0
		case tokenText, tokenSeparator:
		}
	}
	f.length = uint32(at) - f.from
	for {
		at++
		next, width = r.tokenAt(at)
		if next != tokenText {
			return f, at, next, width
		}
		if r.input.ByteAt(at) == ' ' {
			continue
		}
		if r.turnsToEscapes() {
			return f, at, tokenUnread, 0
		}
		r.failAfterQuote(at, openingLine)
	}
}

// isEscaped reports whether the quote at an offset, within a field's quotes, is to be read as \".
func (r *Reader) isEscaped(at int) bool {
	backslashes := 0
	for r.input.ByteAt(at-1-backslashes) == '\\' {
		backslashes++
	}
	if backslashes%2 == 1 && r.escapes == escapesAllowed {
		r.escapes = escapesSeen
	}
	return backslashes%2 == 1 && r.escapes == escapesOn
}

// turnsToEscapes reports whether a record that breaks RFC 4180 is worth another scan.
func (r *Reader) turnsToEscapes() bool {
	if r.escapes == escapesSeen {
		r.escapes = escapesNeeded
	}
	return r.escapes == escapesNeeded
}

func (r *Reader) failAfterQuote(at, openingLine int) {
	const code = "TextAfterQuote"
	found, _ := utf8.DecodeRune(r.input.From(at))
	if openingLine != r.line {
		r.fail(code, "%q follows the quote that closes a field opened on line %d; is a closing quote missing there?",
			found, openingLine)
	}
	r.fail(code, `%q follows the closing quote, where the separator %q should; write a quote inside quotes as ""`,
		found, r.separator)
}

// tokenAt says what stands at an offset, and how many bytes it takes.
func (r *Reader) tokenAt(at int) (next token, width int) {
	character, width := rune(r.input.ByteAt(at)), 1
	switch {
	case character == '\n':
		return tokenLineBreak, 1
	case character == '\r':
		if r.input.ByteAt(at+1) == '\n' {
			return tokenLineBreak, 2
		}
		if at+1 == r.input.End && !r.input.AtEnd {
			return tokenUnread, 0
		}
		return tokenLineBreak, 1
	case character == 0:
		if at < r.input.End {
			r.fail("NulByte", "a NUL byte: the file is not text, or is in an encoding such as utf-16le, to be named with %s", r.file.Option)
		}
		if r.input.AtEnd {
			return tokenEndOfFile, 0
		}
		return tokenUnread, 0
	case character >= utf8.RuneSelf:
		character, width = utf8.DecodeRune(r.input.From(at))
		if width == 1 {
			r.checkCutShort(at)
			return tokenUnread, 0
		}
	}
	if character == r.separator {
		return tokenSeparator, width
	}
	return tokenText, width
}

// checkCutShort fails for invalid UTF-8, unless it is a character that the end of the buffer has cut short.
func (r *Reader) checkCutShort(at int) {
	if r.input.AtEnd || utf8.FullRune(r.input.From(at)) {
		r.fail("InvalidEncoding", "%s", r.file.Complaint(r.input.ByteAt(at)))
	}
}

// endRecord accepts the record that ends at an offset, with a line break of some width.
func (r *Reader) endRecord(at, width int, anyDoubledQuotes bool) {
	if at-r.input.Start > maxRecordSize {
		r.failTooLong(r.Len())
	}
	r.input.Start = at + width
	r.line++
	if r.escapes == escapesSeen {
		r.escapes = escapesAllowed
	}
	if anyDoubledQuotes {
		r.undoubleQuotes()
	}
}

func (r *Reader) undoubleQuotes() {
	fields := r.fields.Items()
	for i, f := range fields {
		if !f.doubledQuotes {
			continue
		}
		text, kept := r.input.From(int(f.from))[:f.length], 0
		for at := 0; at < len(text); at++ {
			isEscape := r.escapes == escapesOn && text[at] == '\\' && at+1 < len(text)
			if text[at] == '"' || isEscape && text[at+1] == '"' {
				at++
			} else if isEscape && text[at+1] == '\\' {
				text[kept] = '\\'
				at++
				kept++
			}
			text[kept] = text[at]
			kept++
		}
		fields[i].length = uint32(kept)
	}
}
