package executor

import (
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// eager holds every row until its input has ended.
type eager struct {
	release
	rows   *tuplestore.Store
	reader *tuplestore.Reader
}

func (b *builder) eager(next op.Operator) op.Operator {
	b.Satisfied = nil
	o := &eager{release: b.release(next, b.LiveSlots())}
	o.rows = tuplestore.New(b.Run, b.Mem(), "eager rows", len(o.columns.Slots), true)
	o.reader = o.rows.NewReader()
	return o
}

func (o *eager) Start() { o.rows.Clear() }

func (o *eager) Push(n int) bool {
	o.columns.Hold(o.run)
	o.rows.Append(o.columns.Vectors, n)
	o.run.Spend(n)
	return true
}

func (o *eager) Finish() {
	o.pushAll(func(most int) int {
		o.rows.Trim()
		return unpack(o.scratch, o.reader, 0, o.columns.Vectors, most)
	})
	o.rows.Clear()
}

func (o *eager) usage() tuplestore.Usage { return o.rows.Usage }
