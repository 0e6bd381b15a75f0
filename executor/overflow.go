package executor

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// overflow takes the rows whose keys a full rowSet has no room for, and deals with
// them by sorting. The first sort, by hash, brings equal keys together, so that the
// set can take them a part at a time. The second puts the results back in the order
// in which their keys first came, so spilling changes nothing that a query can see.
type overflow struct {
	run       *batch.Run
	scratch   *batch.Scratch
	byHash    *tuplestore.Sorter // hash, arrival, then the row
	byArrival *tuplestore.Sorter // arrival, then the result
	arrivals  int64

	hash, arrival [1]datum.Value
	row, result   []batch.Vector
	part          []batch.Vector
}

func newOverflow(scratch *batch.Scratch, run *batch.Run, mem *ctx.Context, rowWidth, resultWidth int) *overflow {
	o := &overflow{
		run: run, scratch: scratch.Inner("overflow"),
		byHash:    tuplestore.NewSorter(run, mem, "overflow by hash", 2+rowWidth, []bool{false}),
		byArrival: tuplestore.NewSorter(run, mem, "overflow in order", 1+resultWidth, []bool{false}),
		row:       make([]batch.Vector, 2+rowWidth), result: make([]batch.Vector, 1+resultWidth),
		part: make([]batch.Vector, 2+rowWidth),
	}
	o.row[0], o.row[1] = o.hash[:], o.arrival[:]
	return o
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

// add takes a row whose first columns are its keys.
func (o *overflow) add(columns []batch.Vector, keys, row int) {
	o.hash[0], o.arrival[0] = datum.Int(int64(batch.HashRow(columns[:keys], row))), datum.Int(o.arrivals)
	o.arrivals++
	for i, column := range columns {
		o.row[2+i] = column[row:]
	}
	o.byHash.Add(o.row, 0)
}

// drain gives the rows back in batches, each key's in the order that they came.
// After a batch that is complete, none of the keys so far will come again.
func (o *overflow) drain(take func(arrivals batch.Vector, columns []batch.Vector, n int, complete bool)) {
	const enough, most = 256, 1024
	o.byHash.Sort()
	for tuple, _ := o.byHash.Next(); tuple != 0; {
		mark := o.scratch.Mark()
		size := max(2, min(most, (64<<10)/datum.ValueSize/len(o.part)))
		for i := range o.part {
			o.part[i] = o.scratch.Vector(size)
		}
		n, complete := 0, false
		for full := false; tuple != 0 && !full; {
			heavy := tuple.UnpackCopy(o.scratch.Context, o.part, n) && o.scratch.IsHeavy(mark)
			n++
			tuple, _ = o.byHash.Next()
			complete = tuple == 0 || tuple.Values(1)[0] != o.part[0][n-1]
			full = heavy || n == size || complete && n >= min(enough, size/2)
		}
		take(o.part[1], o.part[2:], n, complete)
		o.run.Spend(n)
		o.scratch.Release(mark)
	}
	o.byHash.Clear()
}

// keep takes a result, with the arrival of its key's first row.
func (o *overflow) keep(arrivals batch.Vector, columns []batch.Vector, row int) {
	o.result[0] = arrivals
	copy(o.result[1:], columns)
	o.byArrival.Add(o.result, row)
}

// results gives what was kept, after a first column to skip.
func (o *overflow) results() tuplestore.Source {
	o.byArrival.Sort()
	return o.byArrival
}
