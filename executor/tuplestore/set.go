package tuplestore

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/lsm"
)

// Set tells at once whether it has seen a row, even when it has spilled, which partitions cannot.
// It is a Store of the rows, under a hash table that is emptied into sorted runs at half of work_mem.
type Set struct {
	run    *batch.Run
	rows   *Store
	cursor *Cursor
	row    []batch.Vector
	// cells is open-addressed, and keeps its entries in order, so that it spills with no sort.
	// An entry's number is one more than its row's, so an empty cell is zero.
	cells      []lsm.Entry
	filled     int
	spilled    *lsm.Tree // or nil
	tableUsage Usage
}

const cellBytes = 8

// NewSet makes an empty set for rows of a width.
func NewSet(run *batch.Run, parent *ctx.Context, name string, width int) *Set {
	s := &Set{run: run, rows: New(run, parent, name, width, false), row: make([]batch.Vector, width)}
	s.cursor = s.rows.NewCursor(true)
	return s
}

// Clear drops every row.
func (s *Set) Clear() {
	s.rows.Clear()
	s.rows.mem.Free(ctx.AddressOf(s.cells))
	if s.spilled != nil {
		s.spilled.Delete()
	}
	s.cells, s.filled, s.spilled = nil, 0, nil
}

// Usage is the most that the set has held.
func (s *Set) Usage() Usage { return s.rows.Plus(s.tableUsage) }

// Add copies in a row of columns, and reports whether it is new.
func (s *Set) Add(columns []batch.Vector, row int) bool {
	// The last cell is kept empty, so that no search runs off the end.
	if 3*s.filled >= 2*len(s.cells) || s.cells[len(s.cells)-1] != 0 {
		s.makeRoom()
	}
	first := lsm.EntryOf(batch.HashRow(columns, row), 0)
	at := s.home(first)
	for ; s.cells[at] != 0 && s.cells[at].Key() <= first.Key(); at++ {
		if s.cells[at].Key() == first.Key() && s.isAt(s.cells[at], columns, row) {
			return false
		}
	}
	if s.spilled != nil {
		for e, found := s.spilled.Seek(first); found; e, found = s.spilled.Seek(e + 1) {
			if s.isAt(e, columns, row) {
				return false
			}
		}
	}
	for i, column := range columns {
		s.row[i] = column[row:]
	}
	s.rows.Append(s.row, 1)
	for e := first + lsm.Entry(s.rows.Len()); e != 0; at++ {
		e, s.cells[at] = s.cells[at], e
	}
	s.filled++
	s.tableUsage.note(int64(len(s.cells)+s.rows.Len()-s.filled) * cellBytes)
	return true
}

// home keeps the entries' order. The last eighth of the cells is only for those that are displaced.
func (s *Set) home(e lsm.Entry) int { return int(uint64(e.Key()) * uint64(len(s.cells)/8*7) >> 32) }

func (s *Set) isAt(e lsm.Entry, columns []batch.Vector, row int) bool {
	s.run.Spend(1)
	for i, known := range s.cursor.At(int(e.Number()) - 1).Values(len(columns)) {
		if !datum.Same(columns[i][row], known) {
			return false
		}
	}
	return true
}

func (s *Set) makeRoom() {
	const firstCells = 128
	size := max(2*len(s.cells), firstCells)
	if s.run.Spill.Exceeds(2 * int64(size) * cellBytes) {
		s.spill()
		return
	}
	old, at := s.cells, -1
	s.cells = ctx.MakeZero[lsm.Entry](s.rows.mem, size)
	for _, e := range old {
		if e != 0 {
			at = max(at+1, s.home(e))
			s.cells[at] = e
			s.run.Spend(1)
		}
	}
	s.rows.mem.Free(ctx.AddressOf(old))
}

func (s *Set) spill() {
	if s.spilled == nil {
		s.spilled = lsm.New(s.run, s.rows.mem, "spilled table")
	}
	run := s.spilled.NewRun(s.filled)
	for _, e := range s.cells {
		if e != 0 {
			run.Add(e)
			s.run.Spend(1)
		}
	}
	s.spilled.Push(run)
	clear(s.cells)
	s.filled, s.tableUsage.OnDisk = 0, true
}
