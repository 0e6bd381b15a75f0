//go:build wasm && goexperiment.simd

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unicode/utf8"
	"unsafe"
)

// lanes is the bytes of a vector. A loop's last vector overlaps the one before, so nothing is read past a text's end.
const lanes = 16

// load does not check its bounds, which would cost as much as the rest of a loop.
func load(text string, at int) archsimd.Uint8x16 {
	return archsimd.LoadUint8x16Array((*[lanes]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at)))
}

// topBits has the highest bit of each byte.
const topBits = 0x8080808080808080

// Index is strings.Index.
func Index(text, part string) int {
	last := len(part) - 1
	starts := len(text) - last
	if last < 0 || starts < lanes {
		return indexInShort(text, part)
	}
	// Only the places where the first and the last byte both fit are compared in full.
	firsts, lasts := archsimd.BroadcastUint8x16(part[0]), archsimd.BroadcastUint8x16(part[last])
	for at, compared := 0, 0; at < starts; at += lanes {
		if at > starts-lanes {
			at = starts - lanes
		}
		fits := load(text, at).Equal(firsts).And(load(text, at+last).Equal(lasts)).ToInt8x16().ToBits().ReshapeToUint64s()
		low, high := fits.GetElem(0), fits.GetElem(1)
		if low|high == 0 {
			continue
		}
		for places := gather(low) | gather(high)<<8; places != 0; places &= places - 1 {
			start := at + bits.TrailingZeros64(places)
			if last < 2 || text[start:start+last] == part[:last] {
				return start
			}
			compared += last
		}
		if compared > lanes*(at+lanes) { // the time would be quadratic
			return indexFrom(text, part, at)
		}
	}
	return -1
}

// gather gives a bit for each byte of a mask.
func gather(mask uint64) uint64 { return mask & topBits * 0x0002040810204081 >> 56 }

func indexInShort(text, part string) int {
	if part == "" {
		return 0
	}
	for at := range len(text) - len(part) + 1 {
		if text[at] == part[0] && text[at:at+len(part)] == part {
			return at
		}
	}
	return -1
}

func indexFrom(text, part string, from int) int {
	at := scalarIndex(text[from:], part)
	if at < 0 {
		return at
	}
	return from + at
}

// Count is strings.Count.
func Count(text, part string) (count int) {
	switch len(part) {
	case 0:
		return scalarCount(text, part)
	case 1:
		return countByte(text, part[0])
	}
	for at := Index(text, part); at >= 0; at = Index(text, part) {
		count, text = count+1, text[at+len(part):]
	}
	return count
}

func countByte(text string, c byte) (count int) {
	wanted, at := archsimd.BroadcastUint8x16(c), 0
	for ; at+lanes <= len(text); at += lanes {
		equal := load(text, at).Equal(wanted).ToInt8x16().ToBits().ReshapeToUint64s()
		count += bits.OnesCount64(equal.GetElem(0)&topBits | equal.GetElem(1)&topBits>>1)
	}
	for ; at < len(text); at++ {
		if text[at] == c {
			count++
		}
	}
	return count
}

// Characters is utf8.RuneCountInString.
func Characters(text string) int {
	if len(text) < lanes {
		for i := range len(text) {
			if text[i] >= utf8.RuneSelf {
				return scalarCharacters(text)
			}
		}
		return len(text)
	}
	seen := load(text, len(text)-lanes)
	for at := 0; at < len(text)-lanes; at += lanes {
		seen = seen.Or(load(text, at))
	}
	if allASCII(seen) {
		return len(text)
	}
	return scalarCharacters(text)
}

func allASCII(bytes archsimd.Uint8x16) bool {
	halves := bytes.ReshapeToUint64s()
	return (halves.GetElem(0)|halves.GetElem(1))&topBits == 0
}

// SwapCase copies a text to out, with the other case for the 26 letters from firstLetter, which is
// 'a' or 'A'. If the text is not all ASCII, it reports false and out is of no use.
func SwapCase(out []byte, text string, firstLetter byte) (isASCII bool) {
	if len(text) < lanes {
		return scalarSwapCase(out, text, firstLetter)
	}
	first, letters, caseBit := archsimd.BroadcastUint8x16(firstLetter), archsimd.BroadcastUint8x16(26), archsimd.BroadcastUint8x16('a'-'A')
	seen := load(text, 0)
	for at := 0; at < len(text); at += lanes {
		if at > len(text)-lanes {
			at = len(text) - lanes
		}
		bytes := load(text, at)
		seen = seen.Or(bytes)
		bytes.Xor(caseBit.Masked(bytes.Sub(first).Less(letters))).StoreArray((*[lanes]byte)(out[at:]))
	}
	return allASCII(seen)
}
