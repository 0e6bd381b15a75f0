package index

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Range reads a stretch of an ordered index. It may give more than was asked for,
// since the conditions are still tested after it.
type Range struct {
	run      *batch.Run
	spend    func(units int)
	step     *plan.IndexScan
	tree     *store.Index
	selector *store.Selector
	way      store.Way

	next datum.Ref
	// end is the bound at which the search stops, or empty.
	end []datum.Value
	// prefix is what a STARTS WITH asks for, or empty.
	prefix string
	// least and most are the sort prefixes of the bounds' type. An open end stops where that type does.
	least, most uint64
}

// NewRange makes the cursor of a step.
func NewRange(run *batch.Run, step *plan.IndexScan) *Range {
	r := &Range{run: run, spend: run.Spend, step: step, tree: step.Index.Tree, selector: run.Graph.Select(step.Kind, step.Labels), way: store.Forward}
	if step.Descending {
		r.way = store.Backward
	}
	return r
}

// Open implements Cursor.
func (r *Range) Open(arguments []batch.Vector, row int) {
	var low, high []datum.Value
	if len(arguments) > 0 && r.step.Low != nil {
		low = arguments[0][row:][:1]
	}
	if len(arguments) > 0 && r.step.High != nil {
		high = arguments[len(arguments)-1][row:][:1]
	}
	r.next, r.prefix, r.least, r.most = store.NoRef, "", 0, math.MaxUint64
	for _, bound := range [...][]datum.Value{low, high} {
		if bound == nil {
			continue
		}
		if bound[0].IsNull() || r.step.Prefix && bound[0].Kind() != datum.KindString {
			return
		}
		r.least, r.most = datum.ComparablePrefixes(bound[0])
	}
	if r.step.Prefix && low != nil {
		r.prefix = low[0].Str()
	}
	start, startPrefix := low, r.least
	r.end = high
	if r.way == store.Backward {
		start, startPrefix, r.end = high, r.most, low
	}
	r.tree.CatchUp(r.run.Txn, r.spend)
	if start != nil {
		r.moveTo(r.tree.Seek(start, r.way))
	} else {
		r.moveTo(r.tree.SeekPrefix(startPrefix, r.way))
	}
}

// moveTo makes an entity the next, or ends the search if it is out of range.
func (r *Range) moveTo(ref datum.Ref) {
	r.next = store.NoRef
	if ref == store.NoRef {
		return
	}
	if order := r.tree.CompareTo(ref, r.end); order != 0 && order > 0 == (r.way == store.Forward) {
		return
	}
	if prefix := r.tree.Prefix(ref); prefix < r.least || prefix > r.most {
		return
	}
	if r.prefix == "" || strings.HasPrefix(r.tree.FirstKey(ref).Str(), r.prefix) {
		r.next = ref
	}
}

// Fill implements Cursor.
func (r *Range) Fill(out batch.Vector) (n int) {
	r.selector.Refresh()
	for n < len(out) && r.next != store.NoRef {
		if r.selector.Picks(r.next) {
			out[n] = r.run.Graph.Entity(r.next)
			n++
		}
		r.run.Spend(2)
		r.moveTo(r.tree.Step(r.next, r.way))
	}
	return n
}

// Ended implements Cursor.
func (r *Range) Ended() bool { return r.next == store.NoRef }
