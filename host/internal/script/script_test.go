package script

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func asUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestSavedFormsGiveTheSameText(t *testing.T) {
	const clean = "// Mazatlán 😀\nRETURN 'two\nlines';\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, saved := range map[string]string{
		"clean":         clean,
		"mark and CRLF": "\ufeff" + windows,
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"Ctrl-Z":        windows + "\x1a",
		"UTF-16LE":      asUTF16("\ufeff"+windows, binary.LittleEndian),
		"UTF-16BE":      asUTF16("\ufeff"+clean, binary.BigEndian),
	} {
		text, err := Decode([]byte(saved))
		assert.Nil(t, err, name)
		assert.Equal(t, clean, text, name)
	}
}

func TestWhatIsNotTextHasItsPlace(t *testing.T) {
	for saved, problem := range map[string]string{
		"\ufeffRETURN 1;\r\nRETURN 'é\xe1n'": "2:10: the byte 0xE1 is not valid UTF-8",
		"\xff\xfeR\x00E":                     "1:2: the text is not valid utf-16le",
		"\xff\xfeR\x00\x00\xd8E\x00":         "1:2: the text is not valid utf-16le",
		"\xff\xfe\x00\x00R\x00\x00\x00":      "1:1: a NUL byte",
		"R\x00E\x00":                         "1:2: a NUL byte",
	} {
		_, err := Decode([]byte(saved))
		assert.ErrorContains(t, err, problem)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfe=\xd8\x00\xde\r\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		text, _ := Decode(content)
		assert.True(t, utf8.ValidString(text))
	})
}
