package importer

import (
	"math/bits"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// key is an id in a fixed size: a whole number as it is, and any other text as a hash of 95 bits.
type key struct {
	low uint64
	// high is 0 for a whole number, and else odd.
	high uint32
	// An id that ends in a number, such as 17 or SO-17, has that as its serial, and a hash of the rest as its series.
	// series is 0 for any other id.
	series, serial uint64
}

func numberKey(n uint64) key { return key{low: n, series: 1, serial: n} }

// keyOfText normalizes an id: 7, "7" and a data frame's 7.0 are the same, but "007" is not.
func keyOfText(text string) key {
	whole := strings.TrimSuffix(text, ".0")
	if len(whole) > 18 || whole == "" || whole[0] == '0' && len(whole) > 1 {
		return hashText(text)
	}
	var n uint64
	for i := range len(whole) {
		digit := whole[i] - '0'
		if digit > 9 {
			return hashText(text)
		}
		n = n*10 + uint64(digit)
	}
	return numberKey(n)
}

// keyOfValue reports false for a value that cannot be an id.
func keyOfValue(scratch *ctx.Context, v datum.Value) (key, bool) {
	switch {
	case v.Kind() == datum.KindInt && uint64(v.Int()) < 1e18:
		return numberKey(uint64(v.Int())), true
	case v.Kind() == datum.KindString:
		return keyOfText(v.Str()), v.Len() > 0
	case v.Kind() == datum.KindBool:
		return hashText([...]string{"false", "true"}[truth(v.Bool())]), true
	case v.IsNumber() || v.IsTemporal():
		return keyOfText(datum.PlainText(scratch, v).Str()), true
	}
	return key{}, false
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// hashText runs two lanes over the text. Each word is mixed fully into both, so no difference can cancel in both.
func hashText(text string) key {
	const longestSerial = 9
	stem, k, scale := len(text), key{}, uint64(1)
	for ; stem > 0 && len(text)-stem < longestSerial && text[stem-1]-'0' <= 9; stem-- {
		k.serial += scale * uint64(text[stem-1]-'0')
		scale *= 10
	}
	// A serial with zeros in front is of another series than one without.
	digits := len(text) - stem
	a := uint64(stem)<<8 | uint64(digits*truth(digits > 1 && text[stem] == '0'))<<1 | uint64(truth(digits > 0))
	b := ^a
	for rest := text[:stem]; rest != ""; rest = rest[min(8, len(rest)):] {
		var word uint64
		for i := range min(8, len(rest)) {
			word = word<<8 | uint64(rest[i])
		}
		a = hashtable.Mix(a ^ word)
		b = hashtable.Mix(b+word) + bits.RotateLeft64(a, 29)
	}
	if digits > 0 {
		k.series = hashtable.Mix(b) | 2
	}
	a = hashtable.Mix(hashtable.Mix(a) ^ k.serial)
	k.low, k.high = hashtable.Mix(hashtable.Mix(b)+k.serial)+bits.RotateLeft64(a, 29), uint32(a)|1
	return k
}
