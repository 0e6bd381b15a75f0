package executor

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

// integerSet is a set of integers and entities, each within a group. They lie in the cells of its hash
// table, so it takes under half the room of a rowSet, and a search misses the cache once.
type integerSet struct {
	cells []integerCell
	count int
	// isClosed is set once it has met other values, or has no room. It then only answers for what it has.
	isClosed bool
	// fetched is never read: it keeps the compiler from dropping a prefetch.
	fetched uint64
}

// integerCell is empty if its tag is zero.
type integerCell struct {
	word int64
	tag  uint64 // the group, above the kind plus one
}

// cellOf takes the group and the value of a row, and gives an empty cell for a value of another kind.
func cellOf(group int64, v datum.Value) integerCell {
	switch v.Kind() {
	case datum.KindInt, datum.KindVertex, datum.KindEdge:
		return integerCell{v.Int(), uint64(group)<<8 | uint64(v.Kind()+1)}
	case datum.KindNull:
		return integerCell{0, uint64(group)<<8 | 1}
	default:
		return integerCell{}
	}
}

func (c integerCell) start() int {
	const golden = 0x9E3779B97F4A7C15
	hash := (uint64(c.word) + c.tag*0xD6E8FEB86659FD93) * golden
	return int((hash ^ hash>>32) * golden >> 34)
}

func groupAt(groups batch.Vector, row int) int64 {
	if groups == nil {
		return 0
	}
	return groups[row].Int()
}

// cellsOf is nil unless every row has a cell.
func cellsOf(scratch *batch.Scratch, groups, values batch.Vector) []integerCell {
	cells := ctx.Make[integerCell](scratch.Context, len(values))
	for row, v := range values {
		cells[row] = cellOf(groupAt(groups, row), v)
		if cells[row].tag == 0 {
			return nil
		}
	}
	return cells
}

// growthFor is the bytes that it must take to have room for n more.
func (s *integerSet) growthFor(n int) int64 {
	if size := s.sizeFor(n); size > len(s.cells) {
		return int64(size * ctx.SizeOf[integerCell]())
	}
	return 0
}

func (s *integerSet) sizeFor(n int) int {
	return max(firstCells, 1<<bits.Len(uint((s.count+n)*5/4)))
}

// addAll adds cells, and appends the positions of the new ones to fresh.
func (s *integerSet) addAll(mem *ctx.Context, cells []integerCell, fresh batch.Rows) batch.Rows {
	if old, size := s.cells, s.sizeFor(len(cells)); size > len(old) {
		s.cells = ctx.MakeZero[integerCell](mem, size)
		for _, cell := range old {
			if cell.tag != 0 {
				*s.place(cell) = cell
			}
		}
		mem.Free(ctx.AddressOf(old))
	}
	var sum uint64
	for _, cell := range cells { // the waits for memory overlap here
		sum += s.cells[cell.start()&(len(s.cells)-1)].tag
	}
	s.fetched = sum
	for row, cell := range cells {
		if place := s.place(cell); place.tag == 0 {
			*place, fresh = cell, append(fresh, int32(row))
			s.count++
		}
	}
	return fresh
}

// place returns where a cell is, or would go.
func (s *integerSet) place(cell integerCell) *integerCell {
	for at := cell.start(); ; at++ {
		if place := &s.cells[at&(len(s.cells)-1)]; place.tag == 0 || *place == cell {
			return place
		}
	}
}

// has also finds a float or a numeric, by the integer that is the same.
func (s *integerSet) has(group int64, v datum.Value) bool {
	whole := v
	if v.Kind() == datum.KindFloat && datum.FitsInt(v.Float()) {
		whole = datum.Int(int64(v.Float()))
	} else if v.Kind() == datum.KindNumeric {
		whole = datum.NumericToInt(v)
	}
	cell := cellOf(group, whole)
	return cell.tag != 0 && (whole == v || datum.Same(whole, v)) && s.place(cell).tag != 0
}
