package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// with keeps the rows of a common table, so that all its readers see the same ones.
type with struct {
	step *plan.With
	run  *batch.Run
	next op.Operator
	body *op.Pipeline
	// row is the input row, which the body may rebind, and which goes on as it came.
	row    batch.Held
	rows   *tuplestore.Store
	filled bool
}

func (b *builder) with(step *plan.With, next op.Operator) op.Operator {
	o := &with{step: step, run: b.Run, next: next, rows: tuplestore.New(b.Run, b.Mem(), "common table", len(step.Results), false)}
	b.OnReset(func() { o.filled = false })
	for _, scan := range b.scans[step] {
		scan.reader = o.rows.NewReader()
	}
	delete(b.scans, step)
	inner := b.nested(nil)
	results := inner.Held(step.Results...)
	keep := b.profile.charging(step, func(n int) { o.rows.Append(results.Vectors, n) })
	o.body = inner.pipeline(step.Body, op.Sink(func(n int) bool {
		results.Hold(o.run)
		keep(n)
		o.run.Spend(n)
		return true
	}))
	b.Live.Add(inner.LiveSlots()...)
	o.row = b.Held(b.LiveSlots()...)
	return o
}

func (o *with) Push(n int) bool {
	if !o.filled || o.step.Correlated {
		o.row.Hold(o.run)
		o.rows.Clear()
		o.body.Run(1)
		o.row.Restore(o.run)
		o.filled = true
	}
	return o.next.Push(n)
}

func (o *with) usage() tuplestore.Usage { return o.rows.Usage }

type scanWith struct {
	out    op.FanOut
	reader *tuplestore.Reader
	values []datum.Value
}

func (b *builder) scanWith(step *plan.ScanWith, next op.Operator) op.Operator {
	o := &scanWith{out: b.FanOut(next, step.Fresh...), values: make([]datum.Value, len(step.Fresh))}
	remember(&b.scans, step.With, append(b.scans[step.With], o))
	return o
}

func (o *scanWith) Push(n int) bool { return o.out.Each(n, o.pairWithAll) }

func (o *scanWith) pairWithAll(row int) bool {
	o.reader.Rewind()
	for tuple, _ := o.reader.Next(); tuple != 0; tuple, _ = o.reader.Next() {
		copy(o.values, tuple.Values(len(o.values)))
		if !o.out.AddCopy(row, o.values) {
			return false
		}
	}
	return true
}
