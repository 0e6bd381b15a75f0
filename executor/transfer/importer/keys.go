package importer

import (
	"math/bits"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// key is an id in a fixed size: a whole number as it is, and any other text as a hash of 95 bits.
type key struct {
	low uint64
	// high is 0 for a whole number, and else odd.
	high uint32
}

// keyOfText normalizes an id: 7, "7" and a data frame's 7.0 are the same, but "007" is not.
func keyOfText(text string) key {
	whole := strings.TrimSuffix(text, ".0")
	if len(whole) > 18 || whole == "" || whole[0] == '0' && len(whole) > 1 {
		return hashText(text)
	}
	var n uint64
	for i := range len(whole) {
		digit := whole[i] - '0'
		if digit > 9 {
			return hashText(text)
		}
		n = n*10 + uint64(digit)
	}
	return key{low: n}
}

// keyOfValue reports false for a value that cannot be an id.
func keyOfValue(scratch *ctx.Context, v datum.Value) (key, bool) {
	switch {
	case v.Kind() == datum.KindInt && uint64(v.Int()) < 1e18:
		return key{low: uint64(v.Int())}, true
	case v.Kind() == datum.KindString:
		return keyOfText(v.Str()), v.Len() > 0
	case v.Kind() == datum.KindBool:
		return hashText([...]string{"false", "true"}[truth(v.Bool())]), true
	case v.IsNumber() || v.IsTemporal():
		return keyOfText(datum.PlainText(scratch, v).Str()), true
	}
	return key{}, false
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// pairKey stands for two vertices, in order.
func pairKey(start, end datum.Ref) key { return key{uint64(start)<<32 | uint64(end), 1} }

// hashText runs two lanes over the text. Each word is mixed fully into both, so no difference can cancel in both.
func hashText(text string) key {
	a, b := uint64(len(text)), ^uint64(len(text))
	for text != "" {
		var word uint64
		n := min(8, len(text))
		for i := range n {
			word = word<<8 | uint64(text[i])
		}
		a = mix(a ^ word)
		b = mix(b+word) + bits.RotateLeft64(a, 29)
		text = text[n:]
	}
	return key{b, uint32(a) | 1}
}

// mix is the finalizer of SplitMix64.
func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	return h ^ h>>31
}

// keyTable finds vertices by their keys, for all the key spaces of an import. Both of its arrays spill.
type keyTable struct {
	job *job
	// dense has blocks of vertices by small integers, which most ids are, in four bytes each.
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
	// blocks has, for each idsPerBlock integers from base on, one more than their block of table.dense, or 0.
	blocks        ctx.Vec[uint32]
	base          uint64
	count, hashed int
}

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

func (s *keySpace) denseOffset(k key) int {
	n := k.low - s.base
	if k.high != 0 || n/idsPerBlock >= uint64(s.blocks.Len()) || s.blocks.Items()[n/idsPerBlock] == 0 {
		return -1
	}
	return int(s.blocks.Items()[n/idsPerBlock]-1)*spill.BlockSize + int(n%idsPerBlock)*4
}

// makeDenseRoom gives an integer a block, unless it is so far from the others that most of that would stay empty.
func (s *keySpace) makeDenseRoom(k key) {
	const alwaysDense = 1 << 20
	if s.count == 0 && k.high == 0 && k.low > alwaysDense*16 {
		s.base = k.low - k.low%alwaysDense
	}
	n := k.low - s.base
	if k.high != 0 || n > uint64(alwaysDense+8*s.count) {
		return
	}
	t, block := s.table, int(n/idsPerBlock)
	if block >= s.blocks.Len() {
		clear(s.blocks.Extend(t.job.mem, block+1-s.blocks.Len()))
	}
	if s.blocks.Items()[block] == 0 {
		t.denseBlocks++
		s.blocks.Items()[block] = uint32(t.denseBlocks)
	}
}

func (s *keySpace) cell(k key) keyCell { return keyCell{low: k.low, high: k.high + s.number<<1} }

// probe returns the offset of a key's cell, or of the empty one where it would go.
func (t *keyTable) probe(c keyCell) (offset int, slot uint32) {
	for at := int(mix(c.low+uint64(c.high)<<40) >> (64 - t.cellBits)); ; at++ {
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

// bitSet is a set of numbers that spills. The zero value is empty.
type bitSet struct{ bytes *spill.Array }

func (b *bitSet) has(n int) bool {
	return b.bytes != nil && *ctx.At[byte](b.bytes.At(n>>3, false))&(1<<(n&7)) != 0
}

// add reports whether n is new.
func (b *bitSet) add(j *job, n int) bool {
	if b.has(n) {
		return false
	}
	if b.bytes == nil {
		b.bytes = j.Spill.NewArray(j.mem, "marks")
	}
	*ctx.At[byte](b.bytes.At(n>>3, true)) |= 1 << (n & 7)
	return true
}

func (b *bitSet) clear() {
	if b.bytes != nil {
		b.bytes.Delete()
	}
	b.bytes = nil
}
