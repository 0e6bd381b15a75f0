package connection

import (
	"cmp"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
)

// Inspect takes nothing from the contexts that it describes, so it works at the memory limit too.
func (m *Manager) Inspect() *wire.Inspection {
	report := &wire.Inspection{LinearBytes: m.db.Memory.LinearBytes()}
	report.GoHeapBytes, _ = ctx.GoHeap()

	heads, positions := familyHeads(m), map[*ctx.Context]int{nil: -1}
	owners := map[*ctx.Context][]int{}
	for _, s := range m.statements {
		if s.tracer != nil {
			s.tracer.noteOwners(s, owners)
		}
	}
	m.db.Memory.Arena.Root().Walk(func(c *ctx.Context, _ int) {
		stats, parent, inherited := c.Stats(), positions[c.Parent()], "other"
		if parent >= 0 {
			inherited = report.Contexts[parent].Family
		}
		positions[c] = len(report.Contexts)
		report.Contexts = append(report.Contexts, wire.ContextReport{
			Name: c.Name(), Parent: parent, Type: c.Kind().String(), Family: cmp.Or(heads[c], inherited),
			TotalBytes: stats.Total, UsedBytes: stats.Used, PeakBytes: stats.Peak, Blocks: stats.Blocks,
			ID: int64(c.ID()), Resets: c.Resets(), Operators: owners[c],
		})
	})

	m.db.Memory.Arena.WalkLayout(func(slab ctx.Span) {
		report.Slabs = append(report.Slabs, wire.Slab{Address: int64(slab.Address), Bytes: int64(slab.Size)})
	}, func(block ctx.Span, owner *ctx.Context) {
		slab := &report.Slabs[len(report.Slabs)-1]
		slab.Offsets = append(slab.Offsets, int(int64(block.Address)-slab.Address))
		slab.Sizes = append(slab.Sizes, block.Size)
		slab.Owners = append(slab.Owners, positions[owner])
	})
	return report
}

// familyHeads names the context at the top of each family that a sample adds up.
func familyHeads(m *Manager) map[*ctx.Context]string {
	heads := map[*ctx.Context]string{m.db.Memory.Graphs: "graph"}
	for _, c := range m.connections {
		for _, w := range c.workers {
			heads[w.txn.mem] = "undo"
			if pages := w.txn.space.Mem(); pages != nil {
				heads[pages] = "statement"
			}
		}
	}
	for _, s := range m.statements {
		for w := range s.eachWorkspace {
			heads[w.mem] = "statement"
			if w.operators != nil {
				heads[w.scratch] = "scratch"
			}
		}
	}
	return heads
}
