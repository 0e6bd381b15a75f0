package database

import (
	"cmp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/units"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// The least that memory_limit and work_mem can be.
const LeastLimit, LeastWorkMem = 64 * units.KB, 64 * units.KB

// maxCeiling leaves half of a module's 4 GB for opening, fragmentation and the Go heap.
const maxCeiling = 2 * units.GB

// Memory is a database's arena, and the ceiling that its host has set on it.
type Memory struct {
	Arena *ctx.Arena
	// Graphs is the parent of every graph's context.
	Graphs  *ctx.Context
	Ceiling int64
	// Projections has the contexts of those, which are below Graphs too.
	Projections projection.Contexts
	// loaded is the least that the graphs have taken since the file was opened.
	loaded int64
}

func newMemory(ceiling int64) Memory {
	ceiling = cmp.Or(ceiling, maxCeiling)
	if ceiling < LeastLimit || ceiling > maxCeiling {
		panic(ProtocolError("InvalidCeiling", "the memory ceiling must be between %s and %s", units.FormatSize(LeastLimit), units.FormatSize(maxCeiling)))
	}
	arena := ctx.NewArena(ceiling)
	graphs := arena.Root().NewChild("graphs", ctx.AllocSet, ctx.SmallSizes)
	return Memory{Arena: arena, Graphs: graphs, Ceiling: ceiling, Projections: projection.Contexts{Parent: graphs}}
}

// NewGraph makes an empty graph, which is in no catalog yet.
func (m *Memory) NewGraph(name string) Graph {
	return Graph{Graph: store.NewGraph(m.Graphs, name), Schema: &schema.Schema{}}
}

// LinearBytes is the module's memory. Natively, the arena's slabs stand in for it.
func (m *Memory) LinearBytes() int64 { return max(ctx.LinearBytes(), m.Arena.Reserved()) }

// reserve is the part of the ceiling that data may not fill, so that a full database can be read and deleted from.
func (m *Memory) reserve() int64 { return min(m.Ceiling/8, 32*units.MB) }

// FileLimit is for opening and saving. It is above the ceiling, because a graph that is
// loaded grows in other steps than it first did.
func (m *Memory) FileLimit() int64 { return m.Ceiling + m.Ceiling/2 + units.MB }

// DefaultLimit is 1 GB, unless the file that was opened leaves no room under that.
func (m *Memory) DefaultLimit() int64 {
	if m.loaded+m.reserve() > units.GB {
		return m.Ceiling
	}
	return min(units.GB, m.Ceiling)
}

// Allow turns a connection's memory_limit and work_mem into those that apply. At the ceiling,
// a file that came with data in the reserve gets another, and buffers shrink to fit what is free.
func (m *Memory) Allow(memoryLimit, workMem int64) (limit, buffer int64) {
	data := m.Graphs.TreeBytes()
	if memoryLimit < m.Ceiling || data < m.Ceiling/2 {
		return memoryLimit, workMem
	}
	limit = max(memoryLimit, m.loaded+m.reserve())
	return limit, min(workMem, max(LeastWorkMem, (limit-data)/4))
}

// MustLeaveReserve follows a statement that has written.
func (m *Memory) MustLeaveReserve(bytesBefore int64) {
	if now := m.Graphs.TreeBytes(); now > bytesBefore && now > m.Ceiling-m.reserve() {
		panic(fault.New(fault.Limit, "MemoryLimitExceeded",
			"out of memory: the data would take %d bytes, and the last %s of the memory limit of %s is kept for reading and deleting it",
			now, units.FormatSize(m.reserve()), units.FormatSize(m.Ceiling)))
	}
}

// NoteShrinking follows a transaction that has written.
func (m *Memory) NoteShrinking() { m.loaded = min(m.loaded, m.Graphs.TreeBytes()) }
