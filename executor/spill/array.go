package spill

import (
	"math"
	"math/bits"

	"github.com/ebbgraph/ebb/ctx"
)

// BlockSize is how much of an Array moves at a time. It is small, because most uses jump about.
const BlockSize = 1 << 10

// Array is bytes without end, zero at first, that are read and written in any order. It keeps
// work_mem of them in memory, in a direct-mapped cache, and the rest in the temporary file.
type Array struct {
	space       *Space
	mem, blocks *ctx.Context
	frames      ctx.Vec[frame]
	mask        int
	// pages has, for each page's worth of the array, one more than its page in the file, or 0.
	pages ctx.Vec[uint32]
	zeros []byte // a page
}

type frame struct {
	data  ctx.Ptr
	block uint32
	dirty bool
}

// NewArray makes an array in a context of its own.
func (s *Space) NewArray(parent *ctx.Context, name string) *Array {
	return s.NewArrayWithin(parent, name, s.workMem)
}

// NewArrayWithin is NewArray for one that keeps some other number of bytes in memory, which must be at least a block.
func (s *Space) NewArrayWithin(parent *ctx.Context, name string, bytes int64) *Array {
	a := &Array{space: s, mem: parent.NewChild(name, ctx.AllocSet, ctx.SmallSizes), mask: math.MaxInt32}
	a.blocks = a.mem.NewChild("blocks", ctx.Bump, s.Sizes())
	if s.temp != nil {
		a.mask = 1<<(bits.Len64(uint64(bytes/BlockSize))-1) - 1
	}
	return a
}

// At returns the address of a byte, which is good until the next call, and only within its block.
func (a *Array) At(offset int, writing bool) ctx.Ptr {
	block := offset / BlockSize
	at := block & a.mask
	if at >= a.frames.Len() {
		clear(a.frames.Extend(a.mem, at+1-a.frames.Len()))
	}
	f := &a.frames.Items()[at]
	if f.data == 0 || int(f.block) != block {
		a.fetch(f, block)
	}
	f.dirty = f.dirty || writing
	return f.data + ctx.Ptr(offset%BlockSize)
}

func (a *Array) fetch(f *frame, block int) {
	if f.data == 0 {
		f.data = a.blocks.Alloc(BlockSize)
	}
	if f.dirty {
		a.writeBack(f)
	}
	data := ctx.Slice[byte](f.data, BlockSize)
	page, offset := a.locate(block)
	if page < a.pages.Len() && a.pages.Items()[page] != 0 {
		a.space.read(data, a.pages.Items()[page]-1, offset)
	} else {
		clear(data)
	}
	f.block, f.dirty = uint32(block), false
}

func (a *Array) writeBack(f *frame) {
	page, offset := a.locate(int(f.block))
	if page >= a.pages.Len() {
		clear(a.pages.Extend(a.mem, page+1-a.pages.Len()))
	}
	if a.zeros == nil {
		a.zeros = ctx.MakeZero[byte](a.mem, a.space.pageSize)
	}
	if a.pages.Items()[page] == 0 {
		a.pages.Items()[page] = a.space.writePage(a.zeros) + 1
	}
	a.space.write(ctx.Slice[byte](f.data, BlockSize), a.pages.Items()[page]-1, offset)
}

func (a *Array) locate(block int) (page, offset int) {
	return block * BlockSize / a.space.pageSize, block * BlockSize % a.space.pageSize
}

// Clear makes every byte zero again. It does nothing to a nil array.
func (a *Array) Clear() {
	if a == nil || a.frames.Len() == 0 {
		return
	}
	a.freePages()
	a.mem.ResetOnly()
	a.blocks.ResetOnly()
	a.frames, a.pages, a.zeros = ctx.Vec[frame]{}, ctx.Vec[uint32]{}, nil
}

// Delete gives back the array's memory, and lets others have its pages.
func (a *Array) Delete() {
	a.freePages()
	a.mem.Delete()
}

func (a *Array) freePages() {
	for i, page := range a.pages.Items() {
		if page != 0 {
			a.space.unused.Append(a.space.mem, page-1)
			a.pages.Items()[i] = 0
		}
	}
}
