package unitext

import (
	"math"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Form is a normal form.
type Form uint8

// The forms, in the order of FormNames.
const (
	NFC Form = iota
	NFD
	NFKC
	NFKD
)

// FormNames has the name of each Form.
var FormNames = []string{"NFC", "NFD", "NFKC", "NFKD"}

// Hangul's syllables are made by rule, of a leading consonant, a vowel and perhaps a trailing consonant.
const (
	firstSyllable                       = 0xAC00
	firstLeading, firstVowel, noTrailer = 0x1100, 0x1161, 0x11A7
	leadings, vowels, trailers          = 19, 21, 28
)

// A character in hand has its combining class above its code.
const (
	classShift = 21
	codeMask   = 1<<classShift - 1
)

// stride is how many characters go between checkpoints.
const stride = 1024

// Normalize gives a string in a normal form.
func Normalize(mem *ctx.Context, text datum.Value, form Form, spend func(units int)) datum.Value {
	plain := 0
	for plain < text.Len() && text.Str()[plain] < utf8.RuneSelf {
		plain++
	}
	spend(plain / 64)
	if plain == text.Len() {
		return text
	}
	n := normalizer{form: form, out: datum.Buffer{Mem: mem}}
	count := 0
	for _, r := range text.Str() {
		// Nothing combines with ASCII that comes after it, so what is in hand is complete.
		if r < utf8.RuneSelf && n.pending.Len() >= stride {
			n.flush(spend)
		}
		n.decompose(r)
		count++
		if count%stride == 0 {
			spend(stride)
		}
	}
	n.flush(spend)
	return n.out.Value()
}

type normalizer struct {
	form           Form
	out            datum.Buffer
	pending, spare ctx.Vec[uint32]
}

func (n *normalizer) decompose(r rune) {
	var room [3]rune
	var parts []rune
	combining := rune(0)
	switch syllable := r - firstSyllable; {
	case r < utf8.RuneSelf:
	case syllable >= 0 && syllable < leadings*vowels*trailers:
		parts = append(room[:0], firstLeading+syllable/(vowels*trailers), firstVowel+syllable/trailers%vowels)
		if syllable%trailers != 0 {
			parts = append(parts, noTrailer+syllable%trailers)
		}
	default:
		parts = canonical.get(r)
		if parts == nil && n.form >= NFKC {
			parts = compatible.get(r)
		}
		if found := class.get(r); found != nil {
			combining = found[0]
		}
	}
	for _, part := range parts {
		n.decompose(part)
	}
	if parts == nil {
		n.pending.Append(n.out.Mem, uint32(combining<<classShift|r))
	}
}

func (n *normalizer) flush(spend func(units int)) {
	characters := n.pending.Items()
	for start := 0; start < len(characters); start++ {
		end := start
		for end < len(characters) && characters[end] > codeMask {
			end++
		}
		if end-start > 1 {
			n.order(characters[start:end], spend)
		}
		start = end
	}
	if n.form == NFC || n.form == NFKC {
		characters = compose(characters, spend)
	}
	for _, c := range characters {
		n.out.AppendRune(rune(c & codeMask))
	}
	n.pending.Truncate(0)
}

// order sorts a run of marks by class, stably. There are few classes, so a pass for each keeps the time linear.
func (n *normalizer) order(marks []uint32, spend func(units int)) {
	n.spare.Truncate(0)
	for current := uint32(0); current != math.MaxUint32; {
		next := uint32(math.MaxUint32)
		for _, mark := range marks {
			if own := mark >> classShift; own == current {
				n.spare.Append(n.out.Mem, mark)
			} else if own > current {
				next = min(next, own)
			}
		}
		current = next
		spend(len(marks) / 16)
	}
	copy(marks, n.spare.Items())
}

// compose joins each character to the last starter, if they make a pair and nothing between blocks it.
func compose(characters []uint32, spend func(units int)) []uint32 {
	kept, starter := 0, -1
	for i, c := range characters {
		if i%stride == stride-1 {
			spend(stride)
		}
		if starter >= 0 && (starter == kept-1 || characters[kept-1]>>classShift < c>>classShift) {
			if pair := composite(rune(characters[starter]), rune(c&codeMask)); pair != 0 {
				characters[starter] = uint32(pair)
				continue
			}
		}
		if c <= codeMask {
			starter = kept
		}
		characters[kept] = c
		kept++
	}
	return characters[:kept]
}

// composite is zero for two characters that make no pair.
func composite(first, second rune) rune {
	leading, vowel, syllable, trailer := first-firstLeading, second-firstVowel, first-firstSyllable, second-noTrailer
	switch {
	case second < utf8.RuneSelf:
		return 0
	case leading >= 0 && leading < leadings && vowel >= 0 && vowel < vowels:
		return firstSyllable + (leading*vowels+vowel)*trailers
	case syllable >= 0 && syllable < leadings*vowels*trailers && syllable%trailers == 0 && trailer > 0 && trailer < trailers:
		return first + trailer
	}
	for _, candidate := range composed.get(second) {
		if canonical.get(candidate)[0] == first {
			return candidate
		}
	}
	return 0
}
