package engine

import (
	"cmp"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
)

// inspect takes nothing from the contexts that it describes, so it works at the memory limit too.
func (db *database) inspect() *wire.Inspection {
	report := &wire.Inspection{LinearBytes: db.linearBytes()}
	report.GoHeapBytes, _ = ctx.GoHeap()

	heads, positions := db.familyHeads(), map[*ctx.Context]int{nil: -1}
	db.arena.Root().Walk(func(c *ctx.Context, _ int) {
		stats, parent, inherited := c.Stats(), positions[c.Parent()], "other"
		if parent >= 0 {
			inherited = report.Contexts[parent].Family
		}
		positions[c] = len(report.Contexts)
		report.Contexts = append(report.Contexts, wire.ContextReport{
			Name: c.Name(), Parent: parent, Type: c.Kind().String(), Family: cmp.Or(heads[c], inherited),
			TotalBytes: stats.Total, UsedBytes: stats.Used, PeakBytes: stats.Peak, Blocks: stats.Blocks,
		})
	})

	db.arena.WalkLayout(func(slab ctx.Span) {
		report.Slabs = append(report.Slabs, wire.Slab{Address: int64(slab.Address), Bytes: int64(slab.Size)})
	}, func(block ctx.Span, owner *ctx.Context) {
		slab := &report.Slabs[len(report.Slabs)-1]
		slab.Offsets = append(slab.Offsets, int(int64(block.Address)-slab.Address))
		slab.Sizes = append(slab.Sizes, block.Size)
		slab.Owners = append(slab.Owners, positions[owner])
	})
	return report
}

// familyHeads names the context at the top of each family that takeSample adds up.
func (db *database) familyHeads() map[*ctx.Context]string {
	heads := map[*ctx.Context]string{db.graphMem: "graph", db.txnMem: "undo"}
	if pages := db.space.Mem(); pages != nil {
		heads[pages] = "statement"
	}
	if db.running == nil {
		return heads
	}
	for _, w := range db.running.workspaces() {
		if w != nil {
			heads[w.mem] = "statement"
		}
		if w != nil && w.operators != nil {
			heads[w.scratch] = "scratch"
		}
	}
	return heads
}

// inspectPeak inspects a statement whose working memory has reached the mark that the host
// set. The mark then moves an eighth higher, so that a long climb costs few inspections.
func (s *statement) inspectPeak(working int64) *wire.Inspection {
	if s.inspectFrom <= 0 || working < s.inspectFrom {
		return nil
	}
	s.inspectFrom = working + working/8 + 1
	return s.db.inspect()
}

// lowerMark has the last sample inspected if it is no lower than the latest that was. Of a
// statement whose working memory is flat, that shows all that it has added to the graph.
func (s *statement) lowerMark() {
	if s.inspectFrom > 0 {
		s.inspectFrom = max(1, s.inspectFrom/9*8)
	}
}
