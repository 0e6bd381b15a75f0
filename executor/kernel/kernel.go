// Package kernel has the loops that WebAssembly's SIMD makes faster. Each has a scalar
// twin, which is what the native engine runs, and what tests/kernel compares it with.
package kernel

import (
	"strings"
	"unicode/utf8"
)

// Contains is strings.Contains.
func Contains(text, part string) bool { return Index(text, part) >= 0 }

func scalarIndex(text, part string) int { return strings.Index(text, part) }

func scalarCount(text, part string) int { return strings.Count(text, part) }

func scalarCharacters(text string) int { return utf8.RuneCountInString(text) }

func scalarSwapCase(out []byte, text string, firstLetter byte) (isASCII bool) {
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return false
		}
		if c-firstLetter < 26 {
			c ^= 'a' - 'A'
		}
		out[i] = c
	}
	return true
}
