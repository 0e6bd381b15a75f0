package tuplestore

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

// AddAll copies in n rows of columns. When few will be read, it first drops those that
// cannot be among them, so that even rows which come in the worst order are seldom copied.
func (s *Sorter) AddAll(scratch *batch.Scratch, columns []batch.Vector, n int) {
	mark := scratch.Mark()
	rows := batch.First(n)
	if s.cutoff.tuple != 0 {
		rows = s.notPastCutoff(scratch, columns[0][:n])
	}
	if s.needed > 0 && s.needed < len(rows)/4 {
		rows = s.bestOf(scratch, columns[0], rows)
	}
	for _, row := range rows {
		s.Add(columns, int(row))
	}
	scratch.Release(mark)
}

// notPastCutoff drops the rows whose first key is an integer or a float beyond the cutoff's. That needs no call to compare them.
func (s *Sorter) notPastCutoff(scratch *batch.Scratch, keys batch.Vector) batch.Rows {
	rows, kept := scratch.Rows(len(keys)), 0
	last, descending := s.cutoff.tuple.Values(1)[0], s.descending[0]
	for row, key := range keys {
		switch {
		case key.Kind() != last.Kind():
		case key.Kind() == datum.KindInt && (descending && key.Int() < last.Int() || !descending && key.Int() > last.Int()),
			key.Kind() == datum.KindFloat && (descending && key.Float() < last.Float() || !descending && key.Float() > last.Float()):
			continue
		}
		rows[kept] = int32(row)
		kept++
	}
	return rows[:kept]
}

// bestOf keeps only the rows whose sort prefix is among the batch's smallest, as many as are needed.
func (s *Sorter) bestOf(scratch *batch.Scratch, keys batch.Vector, rows batch.Rows) batch.Rows {
	prefixes := ctx.Make[uint64](scratch.Context, 2*len(rows))
	for i, row := range rows {
		prefixes[i] = s.prefix(keys[row])
	}
	shuffled := prefixes[len(rows):]
	copy(shuffled, prefixes)
	worst, kept := nthSmallest(shuffled, s.needed-1), scratch.Rows(len(rows))[:0]
	for i, row := range rows {
		if prefixes[i] <= worst {
			kept = append(kept, row)
		}
	}
	return kept
}

// nthSmallest is quickselect, counting from zero. It reorders numbers.
func nthSmallest(numbers []uint64, n int) uint64 {
	for low, high := 0, len(numbers)-1; low < high; {
		pivot, i, j := numbers[(low+high)>>1], low, high
		for i <= j {
			for numbers[i] < pivot {
				i++
			}
			for numbers[j] > pivot {
				j--
			}
			if i <= j {
				numbers[i], numbers[j], i, j = numbers[j], numbers[i], i+1, j-1
			}
		}
		if n <= j {
			high = j
			continue
		}
		low = i
		if n < i {
			break
		}
	}
	return numbers[n]
}
