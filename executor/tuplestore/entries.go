package tuplestore

import (
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
)

// entriesPerCheckpoint divides the loops of a sort, which may be over millions.
const entriesPerCheckpoint = 1024

// sortEntries is stable. It orders the entries by their prefixes without comparing
// any, and then merges each stretch that shares a prefix.
func (s *Sorter) sortEntries() {
	const fewestForRadix = 256
	entries := s.entries.Items()
	s.note(s.mem.TreeBytes())
	if len(entries) < 2 {
		return
	}
	spare := ctx.Make[sortEntry](s.mem, len(entries))
	if len(entries) < fewestForRadix {
		s.mergeSort(entries, spare)
	} else {
		s.radixSort(entries, spare)
		for first, end := 0, 0; first < len(entries); first = end {
			for end++; end < len(entries) && entries[end].prefix == entries[first].prefix; {
				end++
			}
			if end-first > 1 {
				s.mergeSort(entries[first:end], spare[:end-first])
			}
		}
	}
	s.mem.Free(ctx.AddressOf(spare))
}

// radixSort goes from the lowest digit up, through only the bits in which prefixes differ.
func (s *Sorter) radixSort(entries, spare []sortEntry) {
	const digitBits, digitMask = 11, 1<<11 - 1
	var differing uint64
	for i := range entries {
		differing |= entries[i].prefix ^ entries[0].prefix
	}
	from, to := entries, spare
	for differing != 0 {
		shift := uint(bits.TrailingZeros64(differing)) & 63
		differing &^= digitMask << shift
		var places [1 << digitBits]uint32
		for i := range from {
			places[from[i].prefix>>shift&digitMask]++
		}
		var total uint32
		for digit, count := range places {
			places[digit], total = total, total+count
		}
		for i, entry := range from {
			place := &places[entry.prefix>>shift&digitMask]
			to[*place] = entry
			*place++
			if (i+1)%entriesPerCheckpoint == 0 {
				s.run.Spend(entriesPerCheckpoint / 4)
			}
		}
		from, to = to, from
	}
	copy(entries, from)
}

func (s *Sorter) mergeSort(entries, spare []sortEntry) {
	from, to := entries, spare
	for width := 1; width < len(entries); width *= 2 {
		s.mergeNeighbours(from, to, width)
		from, to = to, from
	}
	copy(entries, from)
}

// mergeNeighbours merges each two neighbouring stretches of a width.
func (s *Sorter) mergeNeighbours(from, to []sortEntry, width int) {
	var left, middle, right, end int
	for at := range to {
		if at == end {
			left, middle, end = at, min(at+width, len(to)), min(at+2*width, len(to))
			right = middle
		}
		if left == middle || right < end && (from[right].prefix < from[left].prefix ||
			from[right].prefix == from[left].prefix && s.order(from[right].tuple, from[left].tuple) < 0) {
			to[at] = from[right]
			right++
		} else {
			to[at] = from[left]
			left++
		}
		if (at+1)%entriesPerCheckpoint == 0 {
			s.run.Spend(entriesPerCheckpoint / 2)
		}
	}
	s.run.Spend(len(to) % entriesPerCheckpoint / 2)
}
