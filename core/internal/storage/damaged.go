package storage

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// Salvage opens a file for Load alone, as far as its last whole commit before any
// damage. missing says what it had to leave out, and is empty if nothing.
func Salvage(file hostio.DatabaseFile, mem *ctx.Context, pace Pace) (f *File, missing string) {
	f = &File{file: file, mem: mem}
	start, size := f.readStart(false)
	f.header = parseHeader(start)
	found := f.findEnd(size, pace)
	cause := fmt.Sprintf("a checksum fails after byte %d", max(found.bad, f.end.offset))
	if found.bad == 0 && size < f.confirmed {
		cause = fmt.Sprintf("the file has been cut short, to %d bytes of at least %d", size, f.confirmed)
	}
	switch {
	case f.end.offset < f.log:
		panic(fault.New(fault.File, CodeDamaged, "nothing can be recovered, since the damage is in the snapshot that every commit builds on: %s", cause))
	case f.end.offset < f.confirmed:
		return f, fmt.Sprintf("%s. The whole commits in its first %d bytes were kept. Every commit in the last %d bytes is missing",
			cause, f.end.offset, max(size, f.confirmed)-f.end.offset)
	case f.end.offset < size:
		return f, fmt.Sprintf("the last %d bytes are an unfinished write, and were left out", size-f.end.offset)
	}
	return f, ""
}

// OpenToReplace opens a file for Replace alone, however damaged it is. It still refuses
// one that is not Ebb's or is from a later Ebb, which may be somebody's only copy of something else.
func OpenToReplace(file hostio.DatabaseFile, by *File, mem *ctx.Context) *File {
	f := &File{file: file, mem: mem}
	start, size := f.readStart(true)
	if failure := fault.Catch(func() { f.header = parseHeader(start) }); failure != nil && failure.Code != CodeDamaged {
		panic(failure)
	}
	if by.Torn && size > int64(headerBytes) {
		panic(recoverable("it ends in the middle of a commit, as a copy that was cut short does, so it cannot replace a database"))
	}
	if size < int64(headerBytes) {
		write(file, append([]byte(magic), make([]byte, headerBytes-len(magic))...), 0)
		size = int64(headerBytes)
	}
	f.end.offset = size
	return f
}
