// Package ctx is a tree of memory contexts in the manner of PostgreSQL's:
// allocators over memory that the garbage collector does not scan, each with a
// lifetime and exact figures. Nothing stored in a context may hold a Go pointer.
// An arena and its contexts belong to one goroutine at a time.
package ctx

import "sync/atomic"

// Context is an allocator whose chunks share a lifetime.
type Context struct {
	// The room left in a Bump's current block. Other kinds leave it empty, so
	// that Alloc's fast path need not ask for the kind.
	cursor, end Ptr
	allocations int64
	resets      int64
	// The cost of the live chunks, less cursor: moving the cursor accounts for a chunk.
	inUseBase int64

	blocks   blockList // the ordinary blocks, the keeper first
	oversize blockList // newest first
	current  block
	spare    block // Generation

	freeChunks [classCount]Ptr // AllocSet
	slab       slabLists

	sizes         Sizes
	nextBlockSize int

	total, peak, blockCount int64
	treeBytes, treePeak     int64

	arena                 *Arena
	parent                *Context
	firstChild, lastChild *Context
	previous, next        *Context
	callbacks             []func()

	name    string
	id      uint32 // what its blocks name as their owner
	tag     int32
	kind    Kind
	deleted bool
}

var lastContextID atomic.Uint32

func newContext(arena *Arena, name string, kind Kind, sizes Sizes) *Context {
	sizes = sizes.resolve(kind)
	id := lastContextID.Add(1)
	if id == unowned {
		id = lastContextID.Add(1)
	}
	return &Context{arena: arena, name: name, id: id, tag: arena.Tag, kind: kind, sizes: sizes, nextBlockSize: sizes.First}
}

// NewChild makes a context below c. It takes no block until it is used.
func (c *Context) NewChild(name string, kind Kind, sizes Sizes) *Context {
	c.checkAlive()
	child := newContext(c.arena, name, kind, sizes)
	child.parent, child.previous = c, c.lastChild
	if c.lastChild == nil {
		c.firstChild = child
	} else {
		c.lastChild.next = child
	}
	c.lastChild = child
	return child
}

// Name returns the name that c was made with.
func (c *Context) Name() string { return c.name }

// ID tells c from every other context that is alive.
func (c *Context) ID() uint32 { return c.id }

// Tag returns what the arena's Tag was when c was made.
func (c *Context) Tag() int32 { return c.tag }

// Resets counts the resets and rewinds of c that have freed something.
func (c *Context) Resets() int64 { return c.resets }

// Kind returns c's allocator.
func (c *Context) Kind() Kind { return c.kind }

// Parent returns the context above c, or nil for the root.
func (c *Context) Parent() *Context { return c.parent }

// Arena returns where c's blocks come from.
func (c *Context) Arena() *Arena { return c.arena }

// OnReset has f called once, before c's next reset or its deletion. The newest runs first.
func (c *Context) OnReset(f func()) {
	c.checkAlive()
	c.callbacks = append(c.callbacks, f)
}

// Reset deletes c's children and frees all its chunks. The keeper block stays.
func (c *Context) Reset() {
	c.deleteChildren()
	c.ResetOnly()
}

// ResetOnly frees all of c's own chunks and leaves its children alone.
func (c *Context) ResetOnly() {
	c.checkAlive()
	c.runCallbacks()
	if c.inUse() > 0 {
		c.resets++
	}
	c.freeAll(c.blocks.first)
}

// Delete gives back all the memory of c and its descendants. Afterwards only
// their names and figures may be read.
func (c *Context) Delete() {
	c.checkAlive()
	// A callback may make children, or delete c itself.
	for c.lastChild != nil || len(c.callbacks) > 0 {
		c.deleteChildren()
		c.runCallbacks()
	}
	if c.arena.OnDelete != nil {
		c.arena.OnDelete(c)
	}
	c.freeAll(0)
	c.unlink()
	c.deleted = true
}

func (c *Context) deleteChildren() {
	for c.lastChild != nil {
		c.lastChild.Delete()
	}
}

func (c *Context) runCallbacks() {
	for len(c.callbacks) > 0 {
		last := len(c.callbacks) - 1
		f := c.callbacks[last]
		c.callbacks[last] = nil
		c.callbacks = c.callbacks[:last]
		f()
	}
}

func (c *Context) unlink() {
	if c.parent == nil {
		return
	}
	if c.previous == nil {
		c.parent.firstChild = c.next
	} else {
		c.previous.next = c.next
	}
	if c.next == nil {
		c.parent.lastChild = c.previous
	} else {
		c.next.previous = c.previous
	}
	c.parent, c.previous, c.next = nil, nil, nil
}

// freeAll frees every chunk, and returns every block but keeper, which may be 0.
func (c *Context) freeAll(keeper block) {
	c.returnBlocks(&c.oversize, 0)
	c.returnBlocks(&c.blocks, keeper)
	c.current, c.spare, c.inUseBase = keeper, 0, 0
	c.nextBlockSize = c.sizes.First
	if keeper != 0 {
		c.rewindBlock(keeper)
	}
	switch c.kind {
	case AllocSet:
		c.freeChunks = [classCount]Ptr{}
	case Bump:
		c.bumpMove(keeper, keeper.start(), 0)
	case Slab:
		c.slabReset()
	case Generation:
	}
}
