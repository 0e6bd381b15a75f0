package engine

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
)

// linearBytes is the module's memory. Natively, the arena's slabs stand in for it.
func (db *database) linearBytes() int64 { return max(ctx.LinearBytes(), db.arena.Reserved()) }

// Reading Go's heap costs more than the rest of a sample, and a running statement hardly changes it.
const workPerGoHeapReading = 500_000

func (db *database) takeSample(s *statement, isLast bool) {
	var statement, scratch int64
	undo := db.txnMem.TreeBytes()
	if s.own != nil {
		undo -= s.own.mem.TreeBytes()
	}
	if pages := db.space.Mem(); pages != nil { // it lasts as long as undo does, but serves every buffer
		undo, statement = undo-pages.TreeBytes(), pages.TreeBytes()
	}
	for _, w := range s.workspaces() {
		if w != nil {
			statement += w.mem.TreeBytes()
		}
		if w != nil && w.operators != nil {
			scratch += w.scratch.TreeBytes()
		}
	}
	db.sample.Contexts = append(db.sample.Contexts[:0],
		wire.ContextBytes{Name: "graph", Bytes: db.graphMem.TreeBytes()},
		wire.ContextBytes{Name: "undo", Bytes: undo},
		wire.ContextBytes{Name: "statement", Bytes: statement - scratch},
		wire.ContextBytes{Name: "scratch", Bytes: scratch},
	)
	if work := s.workDone(); isLast || work >= s.goHeapDue {
		db.sample.GoHeapBytes, db.sample.GoAllocations = ctx.GoHeap()
		s.goHeapDue = work + workPerGoHeapReading
	}
	db.sample.LinearBytes, db.sample.SpilledBytes = db.linearBytes(), db.space.Written()-s.spilledBefore
	db.sample.WorkMem, db.sample.MemoryLimit = db.settings.workMem, db.settings.memoryLimit
	db.sample.Inspection = s.inspectPeak(undo + statement)
}

func (db *database) memoryProcedure() *function.Procedure {
	return report("ebb.memory", "Lists every memory context, then the Go heap and the linear memory that holds them all.",
		append(columns(datum.TypeString, "name", "parent", "type"),
			columns(datum.TypeInt, "level", "total_bytes", "used_bytes", "free_bytes", "blocks", "allocations", "peak_bytes")...),
		db.memoryRows)
}

func (db *database) memoryRows(*function.Env) (rows [][]any) {
	db.arena.Root().Walk(func(c *ctx.Context, level int) {
		var parent any
		if c.Parent() != nil {
			parent = c.Parent().Name()
		}
		s := c.Stats()
		rows = append(rows, []any{c.Name(), parent, c.Kind().String(), int64(level), s.Total, s.Used, s.Free, s.Blocks, s.Allocations, s.Peak})
	})
	heap, allocations := ctx.GoHeap()
	linear := db.linearBytes()
	used := min(linear, db.arena.Root().TreeBytes()+heap)
	return append(rows,
		[]any{"Go heap", nil, "Go", nil, heap, heap, int64(0), nil, allocations, nil},
		[]any{"linear memory", nil, "WebAssembly", nil, linear, used, linear - used, nil, nil, linear},
	)
}
