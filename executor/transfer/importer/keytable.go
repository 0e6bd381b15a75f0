package importer

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// keyTable finds vertices by their keys, for all the key spaces of an import. Both of its arrays spill.
type keyTable struct {
	job *job
	// dense has blocks of vertices by their ids' serials, which most ids have, in four bytes each.
	dense       *spill.Array
	denseBlocks int
	// cells is open-addressed by a hash's leading bits, so that growing reads and writes it in order.
	cells           *spill.Array
	cellBits, count int
	spaces          uint32
}

// keyCell has a key that is mixed with its space, and one more than its vertex, or 0.
type keyCell struct {
	low        uint64
	high, slot uint32
}

const (
	cellSize    = 16
	idsPerBlock = spill.BlockSize / 4
	// several stands in place of a vertex for a key that more than one has.
	several = store.NoRef - 1
)

func newKeyTable(j *job) *keyTable {
	return &keyTable{job: j, dense: j.Spill.NewArray(j.mem, "small keys"), cells: j.Spill.NewArray(j.mem, "keys"), cellBits: 6}
}

// keySpace is a set of keys, each of which stands for one vertex.
type keySpace struct {
	table  *keyTable
	number uint32
	// series has the first few that its keys were of.
	series        []series
	count, hashed int
}

// series is the keys of a space that differ only in their serials.
type series struct {
	name uint64
	// blocks has, for each idsPerBlock serials from base on, one more than their block of table.dense, or 0.
	blocks ctx.Vec[uint32]
	base   uint64
}

const mostSeries = 4

func (t *keyTable) newSpace() *keySpace {
	t.spaces++
	return &keySpace{table: t, number: t.spaces}
}

// get returns store.NoRef for a key that is absent.
func (s *keySpace) get(k key) datum.Ref {
	if at := s.denseOffset(k); at >= 0 {
		if slot := *ctx.At[uint32](s.table.dense.At(at, false)); slot != 0 {
			return datum.Ref(slot - 1)
		}
	}
	if s.hashed == 0 {
		return store.NoRef
	}
	_, slot := s.table.probe(s.cell(k))
	return datum.Ref(slot - 1)
}

// put adds a key, or makes it stand for several vertices if it is there already.
func (s *keySpace) put(k key, ref datum.Ref) {
	s.makeDenseRoom(k)
	s.count++
	t, c := s.table, s.cell(k)
	var at int
	if s.hashed > 0 {
		at, c.slot = t.probe(c)
	}
	dense := s.denseOffset(k)
	switch {
	case c.slot != 0:
		ctx.At[keyCell](t.cells.At(at, true)).slot = uint32(several) + 1
	case dense >= 0:
		slot := ctx.At[uint32](t.dense.At(dense, true))
		if *slot != 0 {
			ref = several
		}
		*slot = uint32(ref) + 1
	default:
		c.slot = uint32(ref) + 1
		s.hashed++
		t.insert(c)
	}
}

func (s *keySpace) seriesOf(k key) *series {
	for i := range s.series {
		if s.series[i].name == k.series {
			return &s.series[i]
		}
	}
	return nil
}

func (s *keySpace) denseOffset(k key) int {
	r := s.seriesOf(k)
	if r == nil {
		return -1
	}
	n := k.serial - r.base
	if n/idsPerBlock >= uint64(r.blocks.Len()) || r.blocks.Items()[n/idsPerBlock] == 0 {
		return -1
	}
	return int(r.blocks.Items()[n/idsPerBlock]-1)*spill.BlockSize + int(n%idsPerBlock)*4
}

// makeDenseRoom gives a serial a block, unless it is so far from the others that most of that would stay empty.
func (s *keySpace) makeDenseRoom(k key) {
	const alwaysDense = 1 << 20
	r := s.seriesOf(k)
	if r == nil && (k.series == 0 || len(s.series) == mostSeries) {
		return
	}
	if r == nil {
		s.series = append(s.series, series{name: k.series})
		r = &s.series[len(s.series)-1]
		if k.serial > 16*alwaysDense {
			r.base = k.serial - k.serial%alwaysDense
		}
	}
	n := k.serial - r.base
	if n > uint64(alwaysDense+8*s.count) {
		return
	}
	t, block := s.table, int(n/idsPerBlock)
	if block >= r.blocks.Len() {
		clear(r.blocks.Extend(t.job.mem, block+1-r.blocks.Len()))
	}
	if r.blocks.Items()[block] == 0 {
		t.denseBlocks++
		r.blocks.Items()[block] = uint32(t.denseBlocks)
	}
}

func (s *keySpace) cell(k key) keyCell { return keyCell{low: k.low, high: k.high + s.number<<1} }

// probe returns the offset of a key's cell, or of the empty one where it would go.
func (t *keyTable) probe(c keyCell) (offset int, slot uint32) {
	for at := int(hashtable.Mix(c.low+uint64(c.high)<<40) >> (64 - t.cellBits)); ; at++ {
		offset = at & (1<<t.cellBits - 1) * cellSize
		found := ctx.At[keyCell](t.cells.At(offset, false))
		if found.slot == 0 || found.low == c.low && found.high == c.high {
			return offset, found.slot
		}
	}
}

func (t *keyTable) insert(c keyCell) {
	t.count++
	if 4*t.count > 3<<t.cellBits {
		t.grow()
	}
	t.place(c)
}

func (t *keyTable) place(c keyCell) {
	at, _ := t.probe(c)
	*ctx.At[keyCell](t.cells.At(at, true)) = c
}

func (t *keyTable) grow() {
	old, size := t.cells, 1<<t.cellBits
	t.cells = t.job.Spill.NewArray(t.job.mem, "keys")
	t.cellBits++
	for i := range size {
		if c := *ctx.At[keyCell](old.At(i*cellSize, false)); c.slot != 0 {
			t.place(c)
		}
		t.job.Spend(1)
	}
	old.Delete()
}

// pairSet is a set of ordered pairs of vertices. Most vertices are in one pair of a type, as an order has one
// customer, so each keeps its first partner by its own number, and only the other pairs are hashed.
type pairSet struct{ byEnd, byStart, others *keySpace }

func (t *keyTable) newPairSet() *pairSet { return &pairSet{t.newSpace(), t.newSpace(), t.newSpace()} }

// add reports whether a pair is new.
func (p *pairSet) add(start, end datum.Ref) bool {
	isNew, isSettled := p.byEnd.claim(numberKey(uint64(ordinal(end))), start)
	if !isSettled {
		isNew, isSettled = p.byStart.claim(numberKey(uint64(ordinal(start))), end)
	}
	if !isSettled {
		isNew, _ = p.others.claim(key{low: uint64(start)<<32 | uint64(end), high: 1}, 0)
	}
	return isNew
}

// claim gives a key a vertex, unless it has one. It reports whether it did, and whether the key now has that vertex.
func (s *keySpace) claim(k key, ref datum.Ref) (isNew, has bool) {
	found := s.get(k)
	if found == store.NoRef {
		s.put(k, ref)
	}
	return found == store.NoRef, found == store.NoRef || found == ref
}

// bitSet is a set of numbers that spills. The zero value is empty.
type bitSet struct{ bytes *spill.Array }

// has is small enough to inline, for the many sets that stay empty.
func (b *bitSet) has(n int) bool { return b.bytes != nil && b.holds(n) }

func (b *bitSet) holds(n int) bool { return *ctx.At[byte](b.bytes.At(n>>3, false))&(1<<(n&7)) != 0 }

// add reports whether n is new.
func (b *bitSet) add(j *job, n int) bool {
	if b.bytes == nil {
		b.bytes = j.Spill.NewArray(j.mem, "marks")
	}
	bit := byte(1) << (n & 7)
	if *ctx.At[byte](b.bytes.At(n>>3, false))&bit != 0 {
		return false
	}
	*ctx.At[byte](b.bytes.At(n>>3, true)) |= bit
	return true
}

func (b *bitSet) clear() {
	if b.bytes != nil {
		b.bytes.Delete()
	}
	b.bytes = nil
}
