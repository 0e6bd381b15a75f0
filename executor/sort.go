package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// sorter is ORDER BY. Its columns start with the keys.
type sorter struct {
	release
	rows *tuplestore.Sorter
	page *limit // or nil
}

func (b *builder) sort(step *plan.Sort, next op.Operator) op.Operator {
	b.Satisfied = nil
	var (
		columns    []plan.Slot
		descending []bool
	)
	for _, key := range step.Keys {
		b.Live.Take(key.Slot)
		if !slices.Contains(columns, key.Slot) {
			columns, descending = append(columns, key.Slot), append(descending, key.Descending)
		}
	}
	columns = append(columns, b.LiveSlots()...)
	b.Live.Add(columns...)
	return &sorter{
		release: b.release(next, columns), page: b.limits[step.Page],
		rows: tuplestore.NewSorter(b.Run, b.Mem(), "sort", len(columns), descending),
	}
}

func (o *sorter) Start() { o.rows.Clear() }

func (o *sorter) Push(n int) bool {
	if o.page != nil {
		o.rows.KeepFirst(min(int(min(o.page.skip, tuplestore.AllRows)+min(o.page.count, tuplestore.AllRows)), tuplestore.AllRows))
	}
	o.columns.Hold(o.run)
	o.rows.AddAll(o.scratch, o.columns.Vectors, n)
	o.run.Spend(n)
	return true
}

func (o *sorter) Finish() {
	o.rows.Sort()
	o.pushFrom(o.rows, 0)
	o.rows.Clear()
}

func (o *sorter) usage() tuplestore.Usage { return o.rows.Usage }
