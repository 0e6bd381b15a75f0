// Package hashtable finds numbered items by hash, in context memory. It holds
// only hashes and numbers: the caller keeps the items and compares them, so a
// look-up makes no call through an interface.
package hashtable

import (
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
)

// Table is open-addressed, and at most three quarters full. The zero Table is empty.
type Table struct {
	cells   []cell
	count   int
	fetched uint32 // never read: it keeps the compiler from dropping Prefetch
}

type cell struct {
	hash   uint32
	number uint32 // the item's number plus one; zero in an empty cell
}

const firstCells = 16

// Start begins a search. Pass the result to Next.
func (t *Table) Start(hash uint32) int { return int(hash) }

// Next returns the next item with this hash, or -1, and where to go on from.
func (t *Table) Next(hash uint32, at int) (item, next int) {
	for ; len(t.cells) > 0; at++ {
		c := t.cells[at&(len(t.cells)-1)]
		if c.hash == hash || c.number == 0 {
			return int(c.number) - 1, at + 1
		}
	}
	return -1, at
}

// Prefetch brings the first cell for each hash into the cache. The waits overlap, as they cannot in a search, which branches on what it reads.
func (t *Table) Prefetch(hashes []uint32) {
	const fewestCells = 4096 // a smaller table is there already
	if cells := t.cells; len(cells) >= fewestCells {
		var sum uint32
		for _, hash := range hashes {
			sum += cells[int(hash)&(len(cells)-1)].hash
		}
		t.fetched = sum
	}
}

// Insert adds an item. If it is refused memory, the table is unchanged.
func (t *Table) Insert(mem *ctx.Context, hash uint32, item int) {
	if 4*t.count >= 3*len(t.cells) {
		t.grow(mem)
	}
	place(t.cells, cell{hash, uint32(item) + 1})
	t.count++
}

// Reserve gives a table that has no memory enough for n items, so that it frees nothing as it fills. mem may then be a Bump.
func (t *Table) Reserve(mem *ctx.Context, n int) {
	t.cells = ctx.MakeZero[cell](mem, 1<<bits.Len(uint(n+n/3+1)))
}

// Clear empties the table and keeps its memory.
func (t *Table) Clear() {
	clear(t.cells)
	t.count = 0
}

// Free empties the table and gives its memory back.
func (t *Table) Free(mem *ctx.Context) {
	mem.Free(ctx.AddressOf(t.cells))
	*t = Table{}
}

func (t *Table) grow(mem *ctx.Context) {
	cells := ctx.MakeZero[cell](mem, max(firstCells, 2*len(t.cells)))
	for _, c := range t.cells {
		if c.number != 0 {
			place(cells, c)
		}
	}
	mem.Free(ctx.AddressOf(t.cells))
	t.cells = cells
}

func place(cells []cell, c cell) {
	at := int(c.hash) & (len(cells) - 1)
	for cells[at].number != 0 {
		at = (at + 1) & (len(cells) - 1)
	}
	cells[at] = c
}
