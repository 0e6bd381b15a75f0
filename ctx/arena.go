package ctx

import "fmt"

// Arena supplies the blocks of one tree of contexts, and holds them to a limit.
type Arena struct {
	// OnDelete, if set, sees each context as it goes, still below its parent.
	OnDelete func(*Context)
	// Tag is given to each context as it is made, so that a debugger can tell who made it.
	Tag int32

	root  *Context
	limit int64

	slabs    []mapping
	free     freeIndex
	reserved int64
	idle     int64 // the bytes of the slabs that are wholly free

	blocksTaken int64
	failIn      int // the requests until one is refused on purpose, or 0
	keepFailing bool
}

// LimitError is what a refused allocation panics with.
type LimitError struct {
	Context          string
	Requested, Limit int64
	cause            cause
}

type cause uint8

const (
	overLimit cause = iota
	badSize
	noRoom
)

func (e *LimitError) Error() string {
	asked := fmt.Sprintf("out of memory: context %q asked for %d bytes", e.Context, e.Requested)
	switch {
	case e.cause == noRoom:
		return fmt.Sprintf("%s, within the memory limit of %d, but no free space is that large", asked, e.Limit)
	case e.cause == badSize && e.Requested <= e.Limit:
		return fmt.Sprintf("%s, and the limit on one allocation is %d", asked, maxAlloc)
	default:
		return fmt.Sprintf("%s more, which would pass the memory limit of %d", asked, e.Limit)
	}
}

// Try runs f, and reports whether it got all the memory that it asked for.
func Try(f func()) (succeeded bool) {
	defer func() {
		if cause := recover(); cause != nil {
			if _, refused := cause.(*LimitError); !refused {
				panic(cause)
			}
		}
	}()
	f()
	return true
}

func (c *Context) refuse(size int64, why cause) {
	panic(&LimitError{Context: c.name, Requested: size, Limit: c.arena.limit, cause: why})
}

// NewArena makes an arena whose contexts may hold limit bytes of blocks in all.
// It must be closed: the collector does not free it.
func NewArena(limit int64) *Arena {
	a := &Arena{}
	a.SetLimit(limit)
	a.root = newContext(a, "top", AllocSet, DefaultSizes)
	return a
}

// Root returns the context above all others, an AllocSet.
func (a *Arena) Root() *Context { return a.root }

// SetLimit changes the limit. Blocks already taken stay, even if they exceed it.
func (a *Arena) SetLimit(limit int64) { a.limit = max(limit, 0) }

// Limit returns the most bytes that all contexts' blocks may come to.
func (a *Arena) Limit() int64 { return a.limit }

// Reserved returns the bytes of the arena's slabs, in use or not.
func (a *Arena) Reserved() int64 { return a.reserved }

// BlocksTaken counts the requests ever granted, for a block or for one to grow.
func (a *Arena) BlocksTaken() int64 { return a.blocksTaken }

// FailAt has the nth request for a block from now refused and, if persistent,
// every one after it. 0 turns that off.
func (a *Arena) FailAt(n int, persistent bool) { a.failIn, a.keepFailing = max(n, 0), persistent }

// Close deletes every context and gives back every slab. Closing again does nothing.
func (a *Arena) Close() {
	if !a.root.deleted {
		a.root.Delete()
	}
	a.dropIdleSlabs()
}

func (a *Arena) headroom() int64 { return a.limit - a.root.treeBytes }

// admits reports whether a request for size more bytes may be granted.
func (a *Arena) admits(size int) bool {
	if a.failIn == 1 && a.keepFailing {
		return false
	}
	if a.failIn > 0 {
		a.failIn--
		if a.failIn == 0 {
			return false
		}
	}
	return int64(size) <= a.headroom()
}

// take returns an empty block, or 0 if there is no room for one.
func (a *Arena) take(size int, owner uint32) block {
	b := a.free.find(extentOf(size))
	if b != 0 {
		a.free.remove(b)
		if b.isWholeSlab() {
			a.idle -= int64(b.size())
		}
	} else {
		b = a.addSlab(extentOf(size))
	}
	if b == 0 {
		return 0
	}
	header := b.header()
	*header = blockHeader{size: header.size, before: header.before, owner: owner, top: blockHeaderSize}
	a.resize(b, size)
	a.blocksTaken++
	return b
}

// resize moves the end of b, which may grow only as far as canGrow allows.
func (a *Arena) resize(b block, size int) {
	available := a.absorbAbove(b)
	b.setSize(size)
	if rest := available - b.extent(); rest > 0 {
		a.addFree(b.above(), rest)
	}
}

// release frees b, and merges it with its free neighbours.
func (a *Arena) release(b block) {
	extent := a.absorbAbove(b)
	if below := b.below(); below != b && below.isFree() {
		a.free.remove(below)
		b, extent = below, extent+below.extent()
	}
	a.addFree(b, extent)
	if b.isWholeSlab() {
		a.idle += int64(extent)
		if a.idle > maxIdleBytes || extent > maxSlabSize {
			a.dropSlab(b)
		}
	}
}

// absorbAbove takes any free block above b off its list, and returns the extent of both.
func (a *Arena) absorbAbove(b block) int {
	above := b.above()
	if !above.isFree() {
		return b.extent()
	}
	a.free.remove(above)
	return b.extent() + above.extent()
}

func (a *Arena) addFree(b block, extent int) {
	b.header().owner = unowned
	b.setSize(extent)
	a.free.add(b)
}
