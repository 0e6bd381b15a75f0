package tuplestore

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/spill"
)

// merger reads several sorted runs as one, through a heap of their first rows.
type merger struct {
	sorter *Sorter
	inputs []tapeReader
	heap   []runHead
	// given is whether the top of the heap has been handed out. It stays there until
	// the next call, since reading on would overwrite it.
	given bool
}

type runHead struct {
	sortEntry
	input int
}

func (m *merger) open(s *Sorter, runs []*spill.Tape) {
	m.sorter, m.given = s, false
	for i, run := range runs {
		m.inputs = append(m.inputs, tapeReader{Reader: run.NewReader(s.run.Spill.PageSize()), mem: s.mem, width: s.width})
		m.heap = append(m.heap, m.read(i))
	}
	for i := len(m.heap) / 2; i >= 0; i-- {
		m.siftDown(i)
	}
}

func (m *merger) close() {
	for i := range m.inputs {
		m.inputs[i].close()
	}
	m.inputs, m.heap = m.inputs[:0], m.heap[:0]
}

func (m *merger) read(input int) runHead {
	tuple := m.inputs[input].next()
	return runHead{sortEntry{m.sorter.prefix(tuple.Values(1)[0]), tuple}, input}
}

// next returns 0 at the end.
func (m *merger) next() Tuple {
	if m.given && len(m.heap) > 0 {
		if input, last := m.heap[0].input, len(m.heap)-1; m.inputs[input].Ended() {
			m.heap[0], m.heap = m.heap[last], m.heap[:last]
		} else {
			m.heap[0] = m.read(input)
		}
		m.siftDown(0)
	}
	m.sorter.run.Spend(2)
	m.given = true
	if len(m.heap) == 0 {
		return 0
	}
	return m.heap[0].tuple
}

func (m *merger) siftDown(at int) {
	heap := m.heap
	for child := 2*at + 1; child < len(heap); at, child = child, 2*child+1 {
		if other := child + 1; other < len(heap) && (heap[other].prefix < heap[child].prefix ||
			heap[other].prefix == heap[child].prefix && m.winsTie(other, child)) {
			child = other
		}
		if heap[at].prefix < heap[child].prefix || heap[at].prefix == heap[child].prefix && m.winsTie(at, child) {
			return
		}
		heap[at], heap[child] = heap[child], heap[at]
	}
}

// winsTie favours the earlier run among equal rows, which keeps the sort stable.
func (m *merger) winsTie(a, b int) bool {
	order := m.sorter.order(m.heap[a].tuple, m.heap[b].tuple)
	return order < 0 || order == 0 && m.heap[a].input < m.heap[b].input
}

// mergePass merges neighbouring runs, fanIn at a time, until the rest can be merged at once.
func (s *Sorter) mergePass(fanIn int) {
	for at := 0; at+1 < len(s.runs) && len(s.runs) > fanIn; at++ {
		group := s.runs[at:min(at+min(fanIn, len(s.runs)-fanIn+1), len(s.runs))]
		merged := new(s.run.Spill.NewTape(s.mem))
		s.merger.open(s, group)
		for tuple := s.merger.next(); tuple != 0; tuple = s.merger.next() {
			writeTuple(merged, tuple, s.width)
		}
		merged.Seal()
		s.merger.close()
		for _, run := range group {
			run.Clear()
		}
		s.runs = slices.Replace(s.runs, at, at+len(group), merged)
	}
}
