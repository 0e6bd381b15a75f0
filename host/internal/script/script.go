// Package script decodes script files as editors and shells save them.
package script

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Error is the first place in a file that is not text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Decode takes UTF-8 or UTF-16, with or without a byte-order mark, and any line
// ending. It guesses at no other encoding, since a wrong guess would alter the data.
func Decode(content []byte) (string, *Error) {
	var text, problem string
	switch order := utf16Order(content); {
	case bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(content, []byte("\x00\x00\xfe\xff")):
		problem = "the file is in UTF-32; save it as UTF-8"
	case order != nil:
		text, problem = decodeUTF16(content, order)
	default:
		text, problem = decodeUTF8(content)
	}
	text = unixLineEnds(strings.TrimPrefix(text, "\ufeff"))
	if problem != "" {
		lastLine := text[strings.LastIndexByte(text, '\n')+1:]
		return "", &Error{Line: strings.Count(text, "\n") + 1, Column: utf8.RuneCountInString(lastLine) + 1, Message: problem}
	}
	return strings.TrimSuffix(text, "\x1a"), nil // DOS tools end a file with Ctrl-Z
}

// utf16Order goes by the byte-order mark, or else by a script's first character being ASCII.
func utf16Order(content []byte) binary.ByteOrder {
	switch {
	case len(content) < 2:
		return nil
	case content[0] == 0xff && content[1] == 0xfe, content[0] != 0 && content[1] == 0:
		return binary.LittleEndian
	case content[0] == 0xfe && content[1] == 0xff, content[0] == 0 && content[1] != 0:
		return binary.BigEndian
	}
	return nil
}

// The decoders return the text up to the first problem.

func decodeUTF8(content []byte) (text, problem string) {
	for at := 0; at < len(content); {
		r, size := utf8.DecodeRune(content[at:])
		if r == utf8.RuneError && size == 1 {
			return string(content[:at]), fmt.Sprintf("the byte 0x%02X is not valid UTF-8; save the file as UTF-8", content[at])
		}
		at += size
	}
	return string(content), ""
}

func decodeUTF16(content []byte, order binary.ByteOrder) (text, problem string) {
	var decoded strings.Builder
	for ; len(content) >= 2; content = content[2:] {
		r := rune(order.Uint16(content))
		if utf16.IsSurrogate(r) {
			if len(content) < 4 {
				break
			}
			content = content[2:]
			r = utf16.DecodeRune(r, rune(order.Uint16(content)))
			if r == utf8.RuneError {
				break
			}
		}
		decoded.WriteRune(r)
	}
	if len(content) > 0 {
		problem = "the file starts as UTF-16 but has half a character here; save it as UTF-8"
	}
	return decoded.String(), problem
}

// unixLineEnds makes a string that spans lines mean the same whatever system saved it.
// Where lines end in LF, a lone CR is data.
func unixLineEnds(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
