package ctx

import "strconv"

// In the checking build every chunk, a Bump's too, is laid out as
//
//	guard | chunkHeader | requested bytes | sentinel | rest of the usable bytes

// guard records what a chunk's user may touch.
type guard struct{ state, requested uint32 }

const (
	chunkLive  = 0xA110CA7E
	chunkFreed = 0xF4EEF4EE

	poisonByte = 0x7F
	sentinel   = "\x7E\x7E\x7E\x7E\x7E\x7E\x7E\x7E"

	usedAfterDelete = "used after it was deleted"
)

// misuse reports a bug in the caller.
func (c *Context) misuse(what string) {
	panic("ctx: context " + strconv.Quote(c.name) + ": " + what)
}

func (c *Context) checkAlive() {
	if Checking && c.deleted {
		c.misuse(usedAfterDelete)
	}
}

func poison(p Ptr, n int) {
	if n <= 0 {
		return
	}
	bytes := Slice[byte](p, n)
	bytes[0] = poisonByte
	for done := 1; done < n; {
		done += copy(bytes[done:], bytes[:done])
	}
}

func guardOf(p Ptr) *guard { return At[guard](p - chunkPrefix) }

func guardFresh(p Ptr, size int) {
	*guardOf(p) = guard{state: chunkLive}
	guardResized(p, size)
}

// guardResized poisons the bytes that a chunk gains, and moves its sentinel.
func guardResized(p Ptr, size int) {
	old := int(guardOf(p).requested)
	poison(p+Ptr(old), size-old)
	guardOf(p).requested = uint32(size)
	copy(Slice[byte](p+Ptr(size), len(sentinel)), sentinel)
}

func guardFreed(p Ptr) {
	guardOf(p).state = chunkFreed
	poison(p, headerAt(p).usable())
}

// checkChunk panics unless p is a live, intact chunk of c.
func (c *Context) checkChunk(p Ptr) {
	c.checkAlive()
	if !c.arena.holds(p) || guardOf(p).state != chunkLive {
		c.misuse("not a live chunk: freed twice, kept past a reset, or never allocated")
	}
	if headerAt(p).block(p).header().owner != c.id {
		c.misuse("the chunk belongs to another context")
	}
	c.checkSentinel(p)
}

func (a *Arena) holds(p Ptr) bool {
	for _, slab := range a.slabs {
		if p >= slab.first().start()+chunkPrefix && p < Ptr(slab.fence()) {
			return true
		}
	}
	return false
}

func (c *Context) checkSentinel(p Ptr) {
	size := int(guardOf(p).requested)
	if String(p+Ptr(size), len(sentinel)) != sentinel {
		c.misuse("a write past the end of a chunk of " + strconv.Itoa(size) + " bytes")
	}
}

// retireChunks checks and poisons the chunks of b from an address on.
func (c *Context) retireChunks(b block, from Ptr) {
	top := Ptr(b) + Ptr(b.header().top)
	// Do this first, so that deleting the context after a failed check does not fail again.
	b.header().top = uint32(from - Ptr(b))
	for p := from + chunkPrefix; p < top; p += Ptr(headerAt(p).usable() + chunkOverhead) {
		switch guardOf(p).state {
		case chunkLive:
			c.checkSentinel(p)
		case chunkFreed:
		default:
			c.misuse("a write over a chunk's header")
		}
	}
	poison(from, int(top-from))
}

// retireSince retires the chunks of a Bump's ordinary blocks from m on.
func (c *Context) retireSince(m Mark) {
	if m.current == 0 {
		return
	}
	c.retireChunks(m.current, m.cursor)
	for b := m.current; b != c.current; {
		b = b.next()
		c.retireChunks(b, b.start())
	}
}

// checkMark panics unless c is a Bump and m is at or before its cursor.
func (c *Context) checkMark(m Mark) {
	c.checkAlive()
	if c.kind != Bump {
		c.misuse("only a Bump has marks")
	}
	good := m.inUse <= c.inUse() && c.oversize.holds(m.oversize) && c.blocks.holds(m.current)
	if !good || m.current != 0 && m.cursor > Ptr(m.current)+Ptr(m.current.header().top) {
		c.misuse("the mark is stale, or another context's")
	}
}

// holds reports whether b is on the list, or is 0.
func (l *blockList) holds(b block) bool {
	at := l.first
	for b != 0 && at != 0 && at != b {
		at = at.next()
	}
	return b == 0 || at == b
}
