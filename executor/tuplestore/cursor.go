package tuplestore

import (
	"cmp"

	"github.com/ebbgraph/ebb/ctx"
)

// rowsPerPosition is how many rows of a tape share one entry of its directory.
const rowsPerPosition = 8

// Cursor reads a store's rows by number. It does not hold back trimming.
type Cursor struct {
	store      *Store
	bufferSize int
	onTape     tapeReader
	// tuple is the one last read from the tape, or 0, and row is its number.
	tuple Tuple
	row   int
}

// NewCursor adds a cursor to an empty store. One that jumps about reads less of a tape at a time.
func (s *Store) NewCursor(jumps bool) *Cursor {
	const jumpingBuffer = 1 << 10
	c := &Cursor{store: s}
	if jumps {
		c.bufferSize = jumpingBuffer
	}
	s.cursors = append(s.cursors, c)
	return c
}

// At returns a row that has not been trimmed. It is good until the next call, or until the store changes.
func (c *Cursor) At(row int) Tuple {
	if s := c.store; !s.spilled {
		return s.tuples.Items()[row-s.dropped]
	}
	return c.read(row)
}

func (c *Cursor) read(row int) Tuple {
	s := c.store
	if c.onTape.mem == nil {
		c.onTape = tapeReader{Reader: s.tape.NewReader(cmp.Or(c.bufferSize, s.run.Spill.PageSize())), mem: s.mem, width: s.width}
	}
	if c.tuple == 0 || row < c.row || row > c.row+rowsPerPosition {
		entry := (row - s.firstOnTape) / rowsPerPosition
		c.onTape.MoveTo(*ctx.At[int64](s.positions.At(entry*8, false)))
		c.row = s.firstOnTape + entry*rowsPerPosition - 1
	}
	for c.row < row {
		c.tuple = 0 // in case the read fails
		c.tuple, c.row = c.onTape.next(), c.row+1
	}
	return c.tuple
}

func (c *Cursor) close() {
	c.onTape.close()
	c.tuple = 0
}

// notePosition comes before a row is written to the tape.
func (s *Store) notePosition(row int) {
	const shareOfWorkMem = 16
	onTape := row - s.firstOnTape
	if s.cursors == nil || onTape%rowsPerPosition != 0 {
		return
	}
	if s.positions == nil {
		s.positions = s.run.Spill.NewArrayWithin(s.mem, "positions", s.run.Spill.WorkMem()/shareOfWorkMem)
	}
	*ctx.At[int64](s.positions.At(onTape/rowsPerPosition*8, true)) = s.tape.Size()
}
