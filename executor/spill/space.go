// Package spill keeps what does not fit in work_mem in the host's temporary
// storage. A transaction has one file, cut into pages, which its tapes share.
package spill

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Space is a transaction's temporary storage. It makes its file on first use.
type Space struct {
	parent, mem *ctx.Context // mem lasts as long as the file
	temp        hostio.Temp
	workMem     int64
	pageSize    int

	file    hostio.TempFile
	pages   uint32
	unused  ctx.Vec[uint32]
	written int64
}

// NewSpace makes a Space. With a nil temp, nothing ever spills.
func NewSpace(parent *ctx.Context, temp hostio.Temp, workMem int64) *Space {
	s := &Space{parent: parent, temp: temp}
	s.SetWorkMem(workMem)
	return s
}

// SetWorkMem changes what a buffer may hold. The size of a page follows while there is no file.
func (s *Space) SetWorkMem(workMem int64) {
	const smallest, largest = 4 << 10, 64 << 10
	s.workMem = workMem
	if s.file == nil {
		s.pageSize = min(max(1<<bits.Len64(uint64(workMem/512)), smallest), largest)
	}
}

// Exceeds reports whether something that holds this many bytes should spill.
func (s *Space) Exceeds(bytes int64) bool { return bytes > s.workMem && s.temp != nil }

// IsAvailable reports whether the host has temporary storage.
func (s *Space) IsAvailable() bool { return s.temp != nil }

// WorkMem returns what one buffer may hold.
func (s *Space) WorkMem() int64 { return s.workMem }

// PageSize returns the size of a tape's or reader's buffer.
func (s *Space) PageSize() int { return s.pageSize }

// Written returns the bytes that have ever been spilled.
func (s *Space) Written() int64 { return s.written }

// Mem returns the context of the file's list of free pages, or nil if there is no file.
func (s *Space) Mem() *ctx.Context { return s.mem }

// Sizes suits a context that spills. Its blocks stay small, or doubling would overshoot work_mem.
func (s *Space) Sizes() ctx.Sizes {
	return ctx.Sizes{First: 1 << 10, Max: int(min(s.workMem/16, 1<<20)) &^ 7}
}

// Close drops the file, and with it every tape.
func (s *Space) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
		s.mem.Delete()
		s.file, s.mem, s.pages, s.unused = nil, nil, 0, ctx.Vec[uint32]{}
	}
}

func (s *Space) writePage(data []byte) (page uint32) {
	if s.file == nil {
		file, err := s.temp.Create()
		if err != nil {
			panic(failure("make", err))
		}
		s.file, s.mem = file, s.parent.NewChild("temporary file", ctx.AllocSet, ctx.SmallSizes)
	}
	page = s.pages
	if n := s.unused.Len(); n > 0 {
		page = s.unused.Items()[n-1]
		s.unused.Truncate(n - 1)
	} else {
		s.pages++
	}
	s.write(data, page, 0)
	return page
}

func (s *Space) write(data []byte, page uint32, offset int) {
	if _, err := s.file.WriteAt(data, int64(page)*int64(s.pageSize)+int64(offset)); err != nil {
		panic(failure("write to", err))
	}
	s.written += int64(len(data))
}

func (s *Space) read(into []byte, page uint32, offset int) {
	if n, err := s.file.ReadAt(into, int64(page)*int64(s.pageSize)+int64(offset)); n < len(into) {
		panic(failure("read back", err))
	}
}

// FailedCode is the code of every error of temporary storage.
const FailedCode = "SpillFailed"

func failure(verb string, cause error) *fault.Error {
	return fault.New(fault.File, FailedCode, "cannot %s a temporary file, which the statement needs past work_mem: %v", verb, cause)
}
