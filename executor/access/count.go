package access

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// count is an Expand that gives the number of each row's edges. Mostly that is the length of a list.
type count struct {
	traversal
	scratch *batch.Scratch
	next    op.Operator
	carried batch.Held
	// isRead is false if it only matters whether there is an edge.
	isRead bool
	counts []int64
}

func (r *Reader) newCount(b *op.Builder, step *plan.Expand, next op.Operator) op.Operator {
	isRead := b.Live.Take(step.Count)
	if b.Live.Has(step.Edge.Slot) || !step.Into && b.Live.Has(step.To.Slot) { // as row security does
		return r.newExpand(b, step, countingEach(b, step.Count, next))
	}
	o := &count{scratch: b.Scratch(), next: next, carried: batch.NewHeld(b.LiveSlots()), isRead: isRead}
	o.traversal = newTraversal(b, step)
	return o
}

// countingEach gives every row a count of one.
func countingEach(b *op.Builder, slot plan.Slot, next op.Operator) op.Operator {
	run, scratch := b.Run, b.Scratch()
	return op.Sink(func(n int) bool {
		mark, ones := scratch.Mark(), scratch.Vector(n)
		for i := range ones {
			ones[i] = datum.Int(1)
		}
		run.Frame[slot] = ones
		more := next.Push(n)
		scratch.Release(mark)
		return more
	})
}

func (o *count) Push(n int) bool {
	mark := o.scratch.Mark()
	o.begin(o.scratch, n)
	o.counts = ctx.MakeZero[int64](o.scratch.Context, n)
	if o.step.Into {
		o.neighbours.each(o.from, o.to, pairSearch{isAny: !o.isRead && len(o.used.Slots) == 0, room: o.room}, o.tally)
	} else {
		o.countDegrees()
	}
	o.run.Spend(n)
	kept := o.bindRows()
	more := kept == 0 || o.next.Push(kept)
	o.scratch.Release(mark)
	return more
}

func (o *count) tally(arcs []Arc) bool {
	for _, arc := range o.unused(arcs) {
		o.counts[arc.Origin]++
	}
	return true
}

func (o *count) countDegrees() {
	degrees := ctx.Make[store.Degree](o.scratch.Context, len(o.from))
	o.hop.Degrees(o.from, degrees)
	var all store.Degree
	for row, degree := range degrees {
		o.counts[row], all = int64(degree), all|degree
	}
	// Edges in lists, or one in two slots, cannot just be subtracted.
	maySubtract := o.usedAreEdges() && (len(o.used.Slots) < 2 || len(o.used.Slots) == 2 && o.usedDiffer())
	for i := 0; maySubtract && i < len(o.used.Vectors); i++ {
		o.hop.Discount(o.from, o.used.Vectors[i], o.counts)
	}
	for row := 0; row < len(degrees) && (!all.IsExact() || !maySubtract); row++ {
		if degrees[row].IsExact() && maySubtract {
			continue
		}
		o.counts[row] = 0
		for cursor := (ArcCursor{Vertex: int32(row)}); degrees[row].Links() > 0 && int(cursor.Vertex) == row && (o.isRead || o.counts[row] == 0); {
			o.tally(o.read(&cursor, row+1))
		}
	}
}

func (o *count) usedAreEdges() bool {
	for _, used := range o.used.Vectors {
		if used[0].Kind() != datum.KindEdge {
			return false
		}
	}
	return true
}

func (o *count) usedDiffer() bool {
	for row := range o.from {
		if o.used.Vectors[0][row].Ref() == o.used.Vectors[1][row].Ref() {
			return false
		}
	}
	return true
}

// bindRows makes the rows that go on the current batch, and returns how many they are.
func (o *count) bindRows() int {
	rows := batch.First(len(o.counts))
	if !o.step.Optional {
		kept := 0
		rows = o.scratch.Rows(len(o.counts))
		for row, n := range o.counts {
			rows[kept] = int32(row)
			kept += int(uint64(-n) >> 63)
		}
		rows = rows[:kept]
	}
	if len(rows) > 0 && len(rows) < len(o.counts) {
		o.carried.Hold(o.run)
		o.carried.BindRows(o.scratch, rows)
	}
	if o.isRead {
		values := o.scratch.Vector(len(rows))
		for i, row := range rows {
			values[i] = datum.IntOrNull(o.counts[row])
		}
		o.run.Frame[o.step.Count] = values
	}
	return len(rows)
}
