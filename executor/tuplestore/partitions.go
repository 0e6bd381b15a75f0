package tuplestore

import (
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/spill"
)

// Partitions spreads rows over tapes by a hash, and gives them back a tape at a time, each in the
// order added. Rows that are added while one is being read are spread by further bits of the hash.
type Partitions struct {
	Usage
	run   *batch.Run
	mem   *ctx.Context
	width int

	// filling has a partition for each value of some bits, and waiting is a stack of those that are complete.
	filling, waiting []*partition
	writer           rowWriter
	onTapes          int64

	current *partition // or nil
	reader  tapeReader
	read    int
}

type partition struct {
	spill.Tape
	rows int
	// usedBits counts the hash's leading bits, which its rows share.
	usedBits int
}

// mostBits keeps the pages of the tapes that are being written to an eighth of work_mem.
const mostBits = 5

// NewPartitions makes them for rows of a width.
func NewPartitions(run *batch.Run, parent *ctx.Context, name string, width int) *Partitions {
	return &Partitions{run: run, width: width, mem: parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes)}
}

// IsEmpty reports whether no row has been added since the last Clear.
func (p *Partitions) IsEmpty() bool { return len(p.filling)+len(p.waiting) == 0 && p.current == nil }

// Add copies in a row of columns.
func (p *Partitions) Add(hash uint32, columns []batch.Vector, row int) {
	if len(p.filling) == 0 {
		p.divide()
	}
	// The product's leading bits depend on all of the hash's, so a partition's rows still spread over a hash table.
	to := p.filling[int(uint64(hash*0x9E3779B1)<<min(p.filling[0].usedBits, 32)>>32)&(len(p.filling)-1)]
	p.writer.write(p.mem, &to.Tape, columns, row)
	to.rows++
}

// divide starts new partitions. Those of one that is being read are each for half as many rows as have fitted so far.
func (p *Partitions) divide() {
	count, used := mostBits, 0
	if p.current != nil {
		used = p.current.usedBits
		count = min(bits.Len(uint(2*(p.current.rows-p.read)/p.read)), mostBits, 32-used)
	}
	for range 1 << count {
		p.filling = append(p.filling, &partition{Tape: p.run.Spill.NewTape(p.mem), usedBits: used + count})
	}
}

// NextPartition drops the one that has been read, and reports whether there is another.
func (p *Partitions) NextPartition() bool {
	for _, filled := range p.filling {
		filled.Seal()
		p.onTapes += filled.Size()
		if filled.rows > 0 {
			p.waiting = append(p.waiting, filled)
		}
	}
	p.filling, p.OnDisk = p.filling[:0], true
	p.note(p.onTapes)
	p.dropCurrent()
	last := len(p.waiting) - 1
	if last < 0 {
		return false
	}
	p.current, p.waiting, p.read = p.waiting[last], p.waiting[:last], 0
	p.reader = tapeReader{Reader: p.current.NewReader(p.run.Spill.PageSize()), mem: p.mem, width: p.width}
	return true
}

func (p *Partitions) dropCurrent() {
	if p.current != nil {
		p.reader.close()
		p.onTapes -= p.current.Size()
		p.current.Clear()
		p.current = nil
	}
}

// Next implements Source, for the partition that is being read.
func (p *Partitions) Next() (tuple Tuple, lasts bool) {
	if p.read == p.current.rows {
		return 0, false
	}
	p.read++
	return p.reader.next(), false
}

// Clear drops every row.
func (p *Partitions) Clear() {
	p.dropCurrent()
	for _, each := range append(p.waiting, p.filling...) {
		each.Clear()
	}
	p.filling, p.waiting, p.onTapes = p.filling[:0], p.waiting[:0], 0
	p.writer.room.Free(p.mem)
}
