package ctx

// A Generation never reuses a chunk by itself. It counts the live chunks of each
// block, and reuses the block when none is left, so a queue cycles through two.

func (c *Context) generationAlloc(size int) Ptr {
	usable := align8(size)
	if usable > c.sizes.ChunkLimit {
		return c.allocOversize(size)
	}
	cost := usable + chunkOverhead
	if c.current == 0 || c.current.room() < cost {
		c.generationAdvance(cost)
	}
	c.current.header().live++
	c.inUseBase += int64(cost)
	return c.current.cut(usable)
}

func (c *Context) generationAdvance(need int) {
	old := c.current
	if c.spare != 0 && c.spare.room() >= need {
		c.current, c.spare = c.spare, 0
	} else {
		c.current = c.addBlock(need)
	}
	// Retire an empty block now. It has no chunk left to free, so nothing else would.
	if old != 0 && old.header().live == 0 {
		c.generationRetire(old)
	}
}

func (c *Context) generationFree(b block) {
	header := b.header()
	header.live--
	if header.live == 0 {
		c.generationRetire(b)
	}
}

// generationRetire empties a block that has no live chunk, and keeps it for reuse or gives it back.
func (c *Context) generationRetire(b block) {
	switch {
	case b == c.current || b == c.blocks.first:
		c.rewindBlock(b)
	case c.spare == 0:
		c.rewindBlock(b)
		c.spare = b
	default:
		c.blocks.remove(b)
		c.returnBlock(b)
	}
}
