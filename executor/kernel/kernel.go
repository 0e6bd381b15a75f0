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

// Range is the integers from Low to High or, if IsInverted, all the others.
type Range struct {
	Low, High  int64
	IsInverted bool
}

// scalarSelect numbers the positions from first. It does not branch on the values, which are often a toss-up.
func scalarSelect(kept []int32, values []int64, r Range, first int) (n int) {
	low, span := r.Low, uint64(r.High-r.Low)
	for i, v := range values {
		kept[n] = int32(first + i)
		passes := 0
		if uint64(v-low) <= span != r.IsInverted {
			passes = 1
		}
		n += passes
	}
	return n
}

// Tagged is a word with a second that says what it is, as a datum.Value is laid out.
type Tagged [2]int64

// LargestTerm keeps the sum of a batch from overflowing.
const LargestTerm = 1 << 50

func scalarSum(terms []Tagged, tag int64) (sum int64, ok bool) {
	for i := range terms {
		term := &terms[i]
		if term[1] != tag || uint64(term[0]+LargestTerm) >= 2*LargestTerm {
			return 0, false
		}
		sum += term[0]
	}
	return sum, true
}
