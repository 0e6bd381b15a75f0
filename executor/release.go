package executor

import (
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// release is the output of an operator that has held its rows back.
type release struct {
	run     *batch.Run
	scratch *batch.Scratch
	next    op.Operator
	columns batch.Held
	pace    batch.Pace
}

func (b *builder) release(next op.Operator, columns []plan.Slot) release {
	return release{run: b.Run, scratch: b.Scratch(), next: next, columns: batch.NewHeld(columns)}
}

// pushAll pushes batches for as long as fill, which sets up to most rows of the
// columns, makes any. It returns whether more rows are wanted.
func (r *release) pushAll(fill func(most int) (n int)) bool {
	for {
		most, mark := r.pace.Rows(r.run), r.scratch.Mark()
		r.columns.Fresh(r.scratch, most)
		n := fill(most)
		r.pace.Begin(r.run)
		r.columns.Restore(r.run)
		r.run.Spend(n)
		more := n == 0 || r.next.Push(n)
		r.scratch.Release(mark)
		r.pace.End(r.run, n)
		if n == 0 || !more {
			return more
		}
	}
}

// pushFrom pushes the rest of a source's rows, less the columns before skip.
func (r *release) pushFrom(source tuplestore.Source, skip int) bool {
	return r.pushAll(func(most int) int { return unpack(r.scratch, source, skip, r.columns.Vectors, most) })
}

// unpack fills columns with up to most rows of a source. It stops early when the
// rows that it must copy are large.
func unpack(scratch *batch.Scratch, source tuplestore.Source, skip int, columns []batch.Vector, most int) int {
	mark := scratch.Mark()
	for n := range most {
		switch tuple, lasts := source.Next(); {
		case tuple == 0:
			return n
		case lasts:
			tuple.Skip(skip).Unpack(columns, n)
		case tuple.Skip(skip).UnpackCopy(scratch.Context, columns, n) && scratch.IsHeavy(mark):
			return n + 1
		}
	}
	return most
}
