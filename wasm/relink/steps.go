package relink

import (
	"encoding/binary"
	"slices"
)

// steps gives a value for each place of a function. It has pairs of a change of value, from -1, and
// the number of places that have that value. A later change of zero ends it.
type steps []byte

func readSteps(from []byte) steps {
	in := reader{from}
	in.unsigned()
	for in.unsigned(); in.unsigned() != 0; {
		in.unsigned()
	}
	return slices.Clone(from[:len(from)-len(in.rest)])
}

// at returns the value of a place, or -1 if it has none.
func (s steps) at(place int) int {
	value := -1
	for in := (reader{s}); len(in.rest) > 1; {
		change := int(in.unsigned())
		value += change>>1 ^ -(change & 1)
		place -= int(in.unsigned())
		if place < 0 {
			return value
		}
	}
	return -1
}

// newSteps lets the last value hold for all further places, so that more functions can share the result.
func newSteps(values []int) (s steps) {
	for previous := -1; len(values) > 0; {
		value := values[0]
		places := slices.IndexFunc(values, func(other int) bool { return other != value })
		if places < 0 {
			places = 1<<placeBits - 1
		}
		s = binary.AppendUvarint(binary.AppendVarint(s, int64(value-previous)), uint64(places))
		previous, values = value, values[min(places, len(values)):]
	}
	return append(s, 0)
}
