package textfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// Encoding is a way to save text.
type Encoding uint8

// The encodings. Those after UTF8 are converted.
const (
	Unknown Encoding = iota
	UTF8
	UTF16LE
	UTF16BE
	Windows1252
)

// Names has each encoding's.
var Names = [...]string{"ascii", "utf-8", "utf-16le", "utf-16be", "windows-1252"}

// Complaint says what is wrong with a byte of a window that starts no character.
func (e Encoding) Complaint(b byte) string {
	if e > UTF8 {
		return "the text is not valid " + Names[e] + "; save the file as UTF-8"
	}
	return fmt.Sprintf("the byte 0x%02X is not valid UTF-8; save the file as UTF-8", b)
}

// recognize goes by a file's first four bytes, and says where its text starts.
func recognize(head []byte, given Encoding) (encoding Encoding, start int64, err error) {
	starts := func(mark string) bool { return len(head) >= len(mark) && string(head[:len(mark)]) == mark }
	switch {
	case starts("PK\x03\x04"), starts("\xD0\xCF\x11\xE0"):
		return UTF8, 0, errors.New("it is a workbook or an archive, not text; save it as CSV")
	case starts("\x1F\x8B"):
		return UTF8, 0, errors.New("it is compressed; unpack it first")
	case starts("\xEF\xBB\xBF"):
		return UTF8, 3, nil
	case starts("\xFF\xFE"):
		return UTF16LE, 2, nil
	case starts("\xFE\xFF"):
		return UTF16BE, 2, nil
	case given != Unknown || len(head) < 4:
	case head[0] != 0 && head[1] == 0 && head[3] == 0:
		return UTF16LE, 0, nil
	case head[0] == 0 && head[1] != 0 && head[2] == 0:
		return UTF16BE, 0, nil
	}
	return given, 0, nil
}

// asciiBytes counts the bytes before the first that is not ASCII.
func asciiBytes(text []byte) (n int) {
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

const sampleSize = 4 << 10

// judge takes the text from a file's first byte beyond ASCII. It is Windows-1252 if it is
// mostly not UTF-8, and has accents among plain letters. Other scripts' code pages have long
// runs of such bytes; they are better refused as bad UTF-8 than read as nonsense.
func judge(sample []byte) Encoding {
	const longestRun = 3
	valid, invalid, run := 0, 0, 0
	for at, next := 0, 0; at < len(sample); at++ {
		if sample[at] < utf8.RuneSelf {
			run = 0
			continue
		}
		run++
		if run > longestRun || windows1252(sample[at]) < 0 {
			return UTF8
		}
		if at < next || at > sampleSize-utf8.UTFMax {
			continue
		}
		if _, width := utf8.DecodeRune(sample[at:]); width > 1 {
			valid, next = valid+1, at+width
		} else {
			invalid++
		}
	}
	if invalid > valid {
		return Windows1252
	}
	return UTF8
}

// appendUTF8 converts units, but for a character that the next chunk will complete.
func (e Encoding) appendUTF8(text, units []byte, atEnd bool) (longer []byte, taken int) {
	const invalid = 0xFF
	for taken < len(units) {
		character, width := e.decode(units[taken:])
		if taken+width > len(units) && !atEnd {
			break
		}
		if character < 0 {
			text = append(text, invalid)
		} else {
			text = utf8.AppendRune(text, character)
		}
		taken += width
	}
	return text, taken
}

// decode returns the first character, or -1, and the bytes that it takes or would take.
func (e Encoding) decode(units []byte) (character rune, width int) {
	if e == Windows1252 {
		return windows1252(units[0]), 1
	}
	if len(units) < 2 {
		return -1, 2
	}
	first := e.unit(units)
	if !utf16.IsSurrogate(first) {
		return first, 2
	}
	if len(units) >= 4 {
		character = utf16.DecodeRune(first, e.unit(units[2:]))
		if character != utf8.RuneError {
			return character, 4
		}
	}
	return -1, 4
}

func (e Encoding) unit(units []byte) rune {
	if e == UTF16BE {
		return rune(binary.BigEndian.Uint16(units))
	}
	return rune(binary.LittleEndian.Uint16(units))
}

// Windows-1252 is Latin-1 but for the bytes from 0x80 to 0x9F.
var beyondLatin1 = [32]rune{
	'€', -1, '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', -1, 'Ž', -1,
	-1, '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', -1, 'ž', 'Ÿ',
}

func windows1252(b byte) rune {
	if at := b - 0x80; at < 32 {
		return beyondLatin1[at]
	}
	return rune(b)
}
