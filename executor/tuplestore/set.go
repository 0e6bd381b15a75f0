package tuplestore

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Set tells at once whether it has seen a row, even when it has spilled, which partitions cannot.
// It is a Store of the rows, under an open-addressed table that is a cache over the temporary file.
type Set struct {
	run    *batch.Run
	rows   *Store
	cursor *Cursor
	row    []batch.Vector
	// spare is empty, but while the table is doubled.
	cells, spare *spill.Array
	bits         int
	tableBytes   int64
}

// setCell is empty if its number, which is one more than a row's, is 0.
type setCell struct{ hash, number uint32 }

const setCellSize = 8

// NewSet makes an empty set for rows of a width.
func NewSet(run *batch.Run, parent *ctx.Context, name string, width int) *Set {
	s := &Set{run: run, rows: New(run, parent, name, width, false), row: make([]batch.Vector, width)}
	s.cursor = s.rows.NewCursor(true)
	s.cells = run.Spill.NewArrayWithin(s.rows.mem, "table", run.Spill.WorkMem()/2)
	s.spare = run.Spill.NewArrayWithin(s.rows.mem, "table", run.Spill.WorkMem()/2)
	s.Clear()
	return s
}

// Clear drops every row.
func (s *Set) Clear() {
	const firstBits = 7 // which fill one block
	s.rows.Clear()
	s.cells.Clear()
	s.spare.Clear()
	s.bits = firstBits
}

// Usage is the most that the set has held.
func (s *Set) Usage() Usage { return s.rows.Plus(Usage{Bytes: s.tableBytes}) }

// Add copies in a row of columns, and reports whether it is new.
func (s *Set) Add(columns []batch.Vector, row int) bool {
	if 4*s.rows.Len() >= 3<<s.bits {
		s.grow()
	}
	hash := batch.HashRow(columns, row) * 0x9E3779B1
	at := s.home(hash)
	for cell := *cellAt(s.cells, at, false); cell.number != 0; cell = *cellAt(s.cells, at, false) {
		if cell.hash == hash && s.isAt(int(cell.number)-1, columns, row) {
			return false
		}
		at++
	}
	for i, column := range columns {
		s.row[i] = column[row:]
	}
	s.rows.Append(s.row, 1)
	*cellAt(s.cells, at, true) = setCell{hash, uint32(s.rows.Len())}
	s.tableBytes = max(s.tableBytes, setCellSize<<s.bits)
	return true
}

// home takes a hash's leading bits, so that doubling goes through both tables in order. A search may run past
// the last home, since an array has no end.
func (s *Set) home(hash uint32) int { return int(uint64(hash) << s.bits >> 32) }

func cellAt(cells *spill.Array, at int, writing bool) *setCell {
	return ctx.At[setCell](cells.At(at*setCellSize, writing))
}

func (s *Set) isAt(number int, columns []batch.Vector, row int) bool {
	for i, known := range s.cursor.At(number).Values(len(columns)) {
		if !datum.Same(columns[i][row], known) {
			return false
		}
	}
	return true
}

func (s *Set) grow() {
	s.bits++
	for from, left := 0, s.rows.Len(); left > 0; from++ {
		cell := *cellAt(s.cells, from, false)
		if cell.number == 0 {
			continue
		}
		at := s.home(cell.hash)
		for cellAt(s.spare, at, false).number != 0 {
			at++
		}
		*cellAt(s.spare, at, true) = cell
		left--
		s.run.Spend(1)
	}
	s.cells, s.spare = s.spare, s.cells
	s.spare.Clear()
}
