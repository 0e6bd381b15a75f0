package ctx

// A Bump moves a cursor through its blocks. They are listed in the order of use:
// those after the current one are empty, left by a rewind.

func (c *Context) bumpAlloc(size int) Ptr {
	usable := align8(size)
	cost := usable + ChunkOverhead(Bump)
	if c.current == 0 || cost > int(c.end-c.cursor) {
		if usable > c.sizes.ChunkLimit {
			return c.allocOversize(size)
		}
		c.bumpAdvance(cost)
	}
	p := c.cursor
	c.cursor += Ptr(cost)
	if Checking {
		return c.current.cut(usable)
	}
	return p
}

// bumpAdvance moves to the first empty block that has room, or else to a new one.
func (c *Context) bumpAdvance(need int) {
	b := *c.blocks.linkAfter(c.current)
	for b != 0 && b.size()-blockHeaderSize < need {
		b = b.next()
	}
	if b == 0 {
		b = c.addBlock(need)
	} else {
		c.blocks.remove(b)
		c.blocks.insertAfter(c.current, b)
	}
	c.bumpMove(b, b.start(), c.inUse())
}

// bumpMove puts the cursor in b, which may be 0.
func (c *Context) bumpMove(b block, cursor Ptr, inUse int64) {
	c.current, c.cursor, c.end = b, 0, 0
	if b != 0 {
		c.cursor, c.end = cursor, Ptr(b)+Ptr(b.size())
	}
	c.inUseBase = inUse - int64(c.cursor)
}

// Mark is a point in a Bump's allocations. It is good until the context is reset,
// or rewound to an earlier one. The zero Mark is the start, and is always good.
type Mark struct {
	current, oversize block
	cursor            Ptr
	inUse             int64
}

// Mark returns the point that a Bump has reached.
func (c *Context) Mark() Mark {
	if Checking {
		c.checkMark(Mark{})
	}
	return Mark{c.current, c.oversize.first, c.cursor, c.inUse()}
}

// Since returns the bytes of the chunks made since m.
func (c *Context) Since(m Mark) int {
	if Checking {
		c.checkMark(m)
	}
	return int(c.inUse() - m.inUse)
}

// Rewind frees the chunks made since m, and returns their bytes. Ordinary blocks
// stay for reuse. Children and reset callbacks are left alone.
func (c *Context) Rewind(m Mark) (released int) {
	released = c.Since(m)
	if released > 0 {
		c.resets++
	}
	for c.oversize.first != m.oversize {
		b := c.oversize.first
		c.oversize.remove(b)
		c.returnBlock(b)
	}
	if m.current == 0 {
		m.current, m.cursor = c.blocks.first, c.blocks.first.start()
	}
	if Checking {
		c.retireSince(m)
	}
	c.bumpMove(m.current, m.cursor, m.inUse)
	return released
}
