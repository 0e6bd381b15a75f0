package write

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// writer is what CREATE, SET and DELETE have in common. It takes as many rows at
// once as give the same result as taking them in turn, and it never asks its
// input to stop, so a LIMIT cannot cut its writes short.
type writer struct {
	*Rules
	scratch  *batch.Scratch
	next     op.Operator
	turns    plan.Turns
	rules    *clauseRules // or nil
	unwanted bool
	labels   []string // a buffer
}

func (r *Rules) newWriter(b *op.Builder, command schema.Commands, turns plan.Turns, next op.Operator) writer {
	b.Satisfied = nil
	b.Live.Add(turns.OnRepeat...)
	return writer{Rules: r, scratch: b.Scratch(), next: next, turns: turns, rules: newClauseRules(r, command, b.Scratch())}
}

func (w *writer) Start() { w.unwanted = false }

// inTurns calls write for runs of the frame's n rows, in order.
func (w *writer) inTurns(n int, write func(rows batch.Rows)) {
	outer := w.scratch.Mark()
	var seen repeats
	if len(w.turns.OnRepeat) > 0 && n > 1 {
		seen = ctx.MakeZero[lastSeen](w.scratch.Context, 2<<bits.Len(uint(n*len(w.turns.OnRepeat)-1)))
	}
	for from, to := 0, 0; from < n; from = to {
		switch {
		case w.turns.Always:
			to++
		case seen != nil:
			to = w.endOfRun(seen, from, n)
		default:
			to = n
		}
		mark := w.scratch.Mark()
		write(batch.First(to)[from:])
		w.Run.Spend(to - from)
		w.scratch.Release(mark)
	}
	w.scratch.Release(outer)
}

// labelsIn views the names in a list of dynamic labels, until the next call.
func (w *writer) labelsIn(list datum.Value) []string {
	w.labels = w.labels[:0]
	for _, name := range list.Items() {
		w.labels = append(w.labels, name.Str())
	}
	return w.labels
}

// passOn pushes the rows for as long as they are wanted.
func (w *writer) passOn(n int) bool {
	w.unwanted = w.unwanted || !w.next.Push(n)
	return true
}

// repeats is an open-addressed table of the entities in one batch.
type repeats []lastSeen

type lastSeen struct {
	ref  datum.Ref
	rows int32 // the last row that had it, plus one
}

// endOfRun returns the first row after from with an entity that a row since from has had.
func (w *writer) endOfRun(seen repeats, from, n int) int {
	for row := from; row < n; row++ {
		for _, slot := range w.turns.OnRepeat {
			entity := w.Run.Frame[slot][row]
			if !entity.IsEntity() {
				continue
			}
			at := int(entity.Ref()*0x9E3779B1>>8) & (len(seen) - 1)
			for seen[at].rows != 0 && seen[at].ref != entity.Ref() {
				at = (at + 1) & (len(seen) - 1)
			}
			if last := int(seen[at].rows) - 1; last >= from && last < row {
				return row
			}
			seen[at] = lastSeen{entity.Ref(), int32(row) + 1}
		}
	}
	return n
}
