package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// overflow takes the rows whose keys a full rowSet has no room for. It partitions them by hash, so that
// the set can take them a part at a time. Each part's results are in the order in which their keys
// first came, and merging the parts restores that order for all, so spilling changes nothing that a query can see.
type overflow struct {
	run       *batch.Run
	scratch   *batch.Scratch
	byHash    *tuplestore.Partitions // arrival, then the row
	byArrival *tuplestore.Sorter     // arrival, then the result
	arrivals  int64

	arrival           [1]datum.Value
	row, result, part []batch.Vector
}

func newOverflow(scratch *batch.Scratch, run *batch.Run, mem *ctx.Context, rowWidth, resultWidth int) *overflow {
	return &overflow{
		run: run, scratch: scratch.Inner("overflow"),
		byHash:    tuplestore.NewPartitions(run, mem, "overflow by hash", 1+rowWidth),
		byArrival: tuplestore.NewSorter(run, mem, "overflow in order", 1+resultWidth, []bool{false}),
		row:       make([]batch.Vector, 1+rowWidth), result: make([]batch.Vector, 1+resultWidth), part: make([]batch.Vector, 1+rowWidth),
	}
}

// clear does nothing to a nil overflow.
func (o *overflow) clear() {
	if o != nil {
		o.byHash.Clear()
		o.byArrival.Clear()
	}
}

func (o *overflow) isEmpty() bool { return o == nil || o.byHash.IsEmpty() }

func (o *overflow) usage() tuplestore.Usage {
	if o == nil {
		return tuplestore.Usage{}
	}
	return o.byHash.Plus(o.byArrival.Usage)
}

// add takes a row with the hash of its keys. arrivals is nil, unless the row is one that drain gave.
func (o *overflow) add(arrivals batch.Vector, columns []batch.Vector, row int, hash uint32) {
	if arrivals == nil {
		o.arrival[0] = datum.Int(o.arrivals)
		o.arrivals++
	} else {
		o.arrival[0] = arrivals[row]
	}
	o.row[0] = o.arrival[:]
	for i, column := range columns {
		o.row[1+i] = column[row:]
	}
	o.byHash.Add(hash, o.row, 0)
}

// drain gives the rows back in batches, each key's in the order that they came. take may add them
// again. After a call of complete, none of the keys that it has not added will come again.
func (o *overflow) drain(take func(arrivals batch.Vector, columns []batch.Vector, n int), complete func()) {
	size := max(1, min(1024, (64<<10)/datum.ValueSize/len(o.part)))
	for o.byHash.NextPartition() {
		for n := size; n > 0; {
			mark := o.scratch.Mark()
			for i := range o.part {
				o.part[i] = o.scratch.Vector(size)
			}
			n = unpack(o.scratch, o.byHash, 0, o.part, size)
			if n > 0 {
				take(o.part[0], o.part[1:], n)
			}
			o.run.Spend(n)
			o.scratch.Release(mark)
		}
		complete()
		o.byArrival.EndRun()
	}
}

// keep takes a result, with the arrival of its key's first row.
func (o *overflow) keep(arrivals batch.Vector, columns []batch.Vector, row int) {
	o.result[0] = arrivals
	copy(o.result[1:], columns)
	o.byArrival.AppendToRun(o.result, row)
}

// results gives what was kept, after a first column to skip.
func (o *overflow) results() tuplestore.Source {
	o.byArrival.Sort()
	return o.byArrival
}
