package executor

import (
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
)

// unwind gives a row for each item of a list. Null has none, and any other value is its own one.
type unwind struct {
	out    op.FanOut
	source expr.Source
	parts  batch.Held
	at     *int
	offset int
}

func (b *builder) unwind(step *plan.Unwind, next op.Operator) op.Operator {
	b.Live.Add(step.Item)
	o := &unwind{out: b.FanOut(next, step.Item), source: expr.SourceOf(step.List), at: &b.At, offset: step.List.Offset}
	o.parts = b.HeldInputs(o.source.Parts...)
	return o
}

func (o *unwind) Push(n int) bool {
	o.parts.Hold(o.out.Run)
	return o.out.Each(n, o.unwindRow)
}

func (o *unwind) unwindRow(row int) bool {
	*o.at = o.offset
	items, other, isList := o.source.Open(o.parts.Vectors, row)
	if !isList {
		return other.IsNull() || o.out.Add(row, other)
	}
	for !items.Ended() {
		if !o.out.Filled(row, items.Fill(o.out.Room(0))) {
			return false
		}
	}
	return true
}
