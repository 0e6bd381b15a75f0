package connection

import (
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
)

// Reading Go's heap costs more than the rest of a sample, and a running statement hardly changes it.
const workPerGoHeapReading = 500_000

// sampler takes a statement's memory samples.
type sampler struct {
	// isOn is whether the host has asked for one with this step.
	isOn      bool
	sample    wire.Sample
	goHeapDue int64
	// inspectFrom is the working memory at which a sample gets an inspection, or zero for none.
	inspectFrom int64
}

// transactionMem is the context of the statement's transaction, or of the one that it would begin.
func transactionMem(s *statement) *ctx.Context {
	if s.txn != nil {
		return s.txn.mem
	}
	return s.worker.txn.mem
}

func (m *sampler) take(s *statement, isLast bool) {
	var statement, scratch int64
	undo := transactionMem(s).TreeBytes()
	if s.own != nil {
		undo -= s.own.mem.TreeBytes()
	}
	if pages := s.Spill.Mem(); pages != nil { // it lasts as long as undo does, but serves every buffer
		undo, statement = undo-pages.TreeBytes(), pages.TreeBytes()
	}
	for w := range s.eachWorkspace {
		statement += w.mem.TreeBytes()
		if w.operators != nil {
			scratch += w.scratch.TreeBytes()
		}
	}
	memory, settings, sample := &s.conn.db.Memory, &s.conn.session.settings, &m.sample
	sample.Contexts = append(sample.Contexts[:0],
		wire.ContextBytes{Name: "graph", Bytes: memory.Graphs.TreeBytes()},
		wire.ContextBytes{Name: "undo", Bytes: undo},
		wire.ContextBytes{Name: "statement", Bytes: statement - scratch},
		wire.ContextBytes{Name: "scratch", Bytes: scratch},
	)
	if work := s.workDone(); isLast || work >= m.goHeapDue {
		sample.GoHeapBytes, sample.GoAllocations = ctx.GoHeap()
		m.goHeapDue = work + workPerGoHeapReading
	}
	sample.LinearBytes, sample.SpilledBytes = memory.LinearBytes(), s.Spill.Written()-s.spilledBefore
	sample.WorkMem, sample.MemoryLimit, sample.Inspection = settings.workMem, settings.memoryLimit, nil
	if s.tracer != nil {
		sample.Trace = s.tracer.sample(s, isLast)
	}
	if m.isDue(undo+statement, isLast) || isLast && s.tracer != nil {
		sample.Inspection = s.conn.manager.Inspect()
	}
}

// isDue reports whether working memory has reached the mark for an inspection. The mark then
// moves an eighth higher, so that a long climb costs few. The last sample needs only to be no lower
// than the latest inspected: of a statement whose working memory is flat, it shows all that was added to the graph.
func (m *sampler) isDue(working int64, isLast bool) bool {
	mark := m.inspectFrom
	if isLast {
		mark = max(1, mark/9*8)
	}
	if m.inspectFrom <= 0 || working < mark {
		return false
	}
	m.inspectFrom = working + working/8 + 1
	return true
}

func summarizeMemory(s *statement) wire.Memory {
	memory := &s.conn.db.Memory
	summary := wire.Memory{
		PeakWorkBytes: transactionMem(s).TreePeak(), SpilledBytes: s.Spill.Written() - s.spilledBefore,
		GraphBytes: memory.Graphs.TreeBytes(), LinearBytes: memory.LinearBytes(),
	}
	for w := range s.eachWorkspace {
		if w.operators != nil {
			summary.PeakScratchBytes += w.scratch.TreePeak()
		}
		if w != s.own {
			summary.PeakWorkBytes += w.mem.TreePeak()
		}
	}
	return summary
}
