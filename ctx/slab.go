package ctx

import "strconv"

// A Slab cuts equal blocks into equal chunks. It fills its fullest blocks first,
// so that the emptier ones can drain and go back.

const maxEmptyBlocks = 10

// How full a Slab's block is.
const (
	full = iota
	mostlyFull
	mostlyEmpty
	empty
)

type slabLists struct {
	byFullness [empty + 1]blockList
	emptyCount int
}

func (c *Context) slabCapacity() uint32 {
	return uint32(c.sizes.First-blockHeaderSize) / uint32(c.sizes.Chunk+chunkOverhead)
}

// IsEmptySlab reports whether c, which must be a Slab, has no chunk in use.
func (c *Context) IsEmptySlab() bool {
	lists := &c.slab.byFullness
	return lists[full].first == 0 && lists[mostlyFull].first == 0 && lists[mostlyEmpty].first == 0
}

func fullness(live, capacity uint32) int {
	switch {
	case live == 0:
		return empty
	case live == capacity:
		return full
	case 2*live >= capacity:
		return mostlyFull
	default:
		return mostlyEmpty
	}
}

func (c *Context) slabAlloc(size int) (p Ptr) {
	usable := c.sizes.Chunk
	if size > usable {
		c.misuse("a chunk of " + strconv.Itoa(size) + " bytes in a Slab of " + strconv.Itoa(usable))
	}
	var b block
	for level := mostlyFull; level <= empty && b == 0; level++ {
		b = c.slab.byFullness[level].first
	}
	if b == 0 {
		b = c.takeBlock(c.sizes.First)
		c.slab.byFullness[empty].push(b)
		c.slab.emptyCount++
	}
	header := b.header()
	if header.freed == 0 {
		p = b.cut(usable)
	} else {
		p = Ptr(b) + Ptr(header.freed)
		header.freed = uint32(*freeLink(p, usable))
	}
	c.inUseBase += int64(usable + chunkOverhead)
	c.slabRefile(b, header.live+1)
	return p
}

func (c *Context) slabFree(b block, p Ptr) {
	header := b.header()
	*freeLink(p, c.sizes.Chunk) = Ptr(header.freed)
	header.freed = headerAt(p).offset
	c.slabRefile(b, header.live-1)
}

// slabRefile sets the count of b's live chunks, and moves it to the list for that count.
func (c *Context) slabRefile(b block, live uint32) {
	capacity := c.slabCapacity()
	from, to := fullness(b.header().live, capacity), fullness(live, capacity)
	b.header().live = live
	if from == to {
		return
	}
	c.slab.byFullness[from].remove(b)
	switch {
	case from == empty:
		c.slab.emptyCount--
	case to == empty && c.slab.emptyCount == maxEmptyBlocks:
		c.returnBlock(b)
		return
	case to == empty:
		c.slab.emptyCount++
	}
	c.slab.byFullness[to].push(b)
}

func (c *Context) slabReset() {
	for level := range c.slab.byFullness {
		c.returnBlocks(&c.slab.byFullness[level], 0)
	}
	c.slab.emptyCount = 0
}
