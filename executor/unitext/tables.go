// Package unitext has the parts of Unicode that Go's standard library lacks: the normal forms, and
// the changes of case that are not one character for another.
//
// x/text has both, but its tables would add several times as much to the download. A host could be asked
// instead, but then a stored result would depend on the host's version of Unicode.
package unitext

import (
	_ "embed"
	"encoding/binary"
	"sync"
)

// The tables are made of the Unicode Character Database (© Unicode, Inc., under the Unicode License v3),
// as x/text has it: go test ./executor/unitext -update
var (
	//go:embed tables/upper
	packedUpper []byte
	//go:embed tables/class
	packedClass []byte
	//go:embed tables/canonical
	packedCanonical []byte
	//go:embed tables/compatible
	packedCompatible []byte
	//go:embed tables/composed
	packedComposed []byte
)

// The tables are unpacked when they are first needed.
var (
	// upper has the characters whose upper case is several.
	upper = table{packed: &packedUpper}
	// class gives each combining class that is not zero, as one number.
	class = table{packed: &packedClass}
	// canonical and compatible give decompositions, whose parts may decompose further.
	canonical, compatible = table{packed: &packedCanonical}, table{packed: &packedCompatible}
	// composed gives, for the second character of a pair, all that it helps to make.
	composed = table{packed: &packedComposed}
)

// table maps characters to lists of numbers. Packed, it is a run of varints: for each entry, its distance from the
// one before, its length, and each number less that in the same place before. Those repeat, and so compress well.
type table struct {
	packed *[]byte
	once   sync.Once

	keys    []rune
	ends    []uint16
	numbers []rune
}

// recentPlaces is how many places of an entry remember their last number.
const recentPlaces = 2

func (t *table) unpack() {
	rest := *t.packed
	next := func() rune {
		number, size := binary.Varint(rest)
		rest = rest[size:]
		return rune(number)
	}
	var key rune
	var recent [recentPlaces]rune
	for len(rest) > 0 {
		key += next()
		for i := range next() {
			recent[i%recentPlaces] += next()
			t.numbers = append(t.numbers, recent[i%recentPlaces])
		}
		t.keys, t.ends = append(t.keys, key), append(t.ends, uint16(len(t.numbers)))
	}
}

// get returns nil for a character that has no entry.
func (t *table) get(r rune) []rune {
	t.once.Do(t.unpack)
	low, high := 0, len(t.keys)
	for low < high {
		if middle := (low + high) >> 1; t.keys[middle] < r {
			low = middle + 1
		} else {
			high = middle
		}
	}
	switch {
	case low == len(t.keys) || t.keys[low] != r:
		return nil
	case low == 0:
		return t.numbers[:t.ends[0]]
	default:
		return t.numbers[t.ends[low-1]:t.ends[low]]
	}
}
