// Package script decodes script files as editors and shells save them.
package script

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/core/charset"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/lexer"
)

// Error is the first place in a file that is not text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Decode takes UTF-8, or the encoding that a byte-order mark names, and any line
// ending. It guesses at no other encoding, since a wrong guess would alter the data.
func Decode(content []byte) (string, *Error) {
	encoding := cmp.Or(hostio.MarkedEncoding(string(content[:min(len(content), 4)])), "utf-8")
	if encoding != "utf-8" {
		decoded, err := charset.NewReader(bytes.NewReader(content), encoding)
		if err == nil {
			content, err = io.ReadAll(decoded)
		}
		if err != nil {
			return "", &Error{1, 1, err.Error()}
		}
	}
	text := unixLineEnds(strings.TrimPrefix(string(content), "\ufeff"))
	at, problem := lexer.FindInvalidUTF8(text), "the text is not valid "+encoding
	if at >= 0 && encoding == "utf-8" {
		problem = fmt.Sprintf("the byte 0x%02X is not valid UTF-8", text[at])
	}
	if nul := strings.IndexByte(text[:min(len(text), 2)], 0); nul >= 0 {
		at, problem = nul, "a NUL byte, as in UTF-32, or in UTF-16 with no byte-order mark"
	}
	if at >= 0 {
		lastLine := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		return "", &Error{strings.Count(text[:at], "\n") + 1, utf8.RuneCountInString(lastLine) + 1, problem + "; save the file as UTF-8"}
	}
	return strings.TrimSuffix(text, "\x1a"), nil // DOS tools end a file with Ctrl-Z
}

// unixLineEnds makes a string that spans lines mean the same whatever system saved it.
// Where lines end in LF, a lone CR is data.
func unixLineEnds(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
