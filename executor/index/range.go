package index

import (
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/spatial"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// Range reads a stretch of an ordered index. It may give more than was asked for,
// since the conditions are still tested after it.
type Range struct {
	run      *batch.Run
	spend    func(units int)
	stretch  plan.Stretch
	tree     *store.Index
	selector *store.Selector
	way      store.Way

	next datum.Ref
	// low and high are the first keys at each end. The search stops past end, which is one of them.
	low, high, end []datum.Value
	// prefix is what a STARTS WITH asks for, or empty.
	prefix string
	// least and most are the sort prefixes of the first key's type. An open end stops where that type does.
	least, most uint64
	// inRegion is set while it reads the cells of a stretch that has a shape.
	inRegion bool
	cells    spatial.Cells
}

func newRange(run *batch.Run, step *plan.IndexScan, stretch plan.Stretch) *Range {
	r := &Range{run: run, spend: run.Spend, stretch: stretch, tree: stretch.Index.Tree, selector: run.Graph.Select(step.Kind, step.Labels), way: store.Forward}
	if step.Descending {
		r.way = store.Backward
	}
	return r
}

// Open implements Cursor.
func (r *Range) Open(arguments []batch.Vector, row int) {
	r.next, r.prefix, r.least, r.most = store.NoRef, "", 0, math.MaxUint64
	r.low, r.high = r.low[:0], r.high[:0]
	r.inRegion = len(arguments) > 0 && r.stretch.Shape != 0
	if r.inRegion {
		r.cells = cellsOf(r.stretch.Shape, arguments[0][row], arguments[1][row])
		r.tree.CatchUp(r.run.Txn, r.spend)
		r.moveTo(r.tree.SeekCode(0))
		return
	}
	if len(arguments) > 0 && !r.takeBounds(arguments, row) {
		return
	}
	start, startPrefix := r.low, r.least
	r.end = r.high
	if r.way == store.Backward {
		start, startPrefix, r.end = r.high, r.most, r.low
	}
	r.tree.CatchUp(r.run.Txn, r.spend)
	if len(start) > 0 {
		r.moveTo(r.tree.Seek(start, r.way))
	} else {
		r.moveTo(r.tree.SeekPrefix(startPrefix, r.way))
	}
}

// takeBounds reports false if no entity can lie within them.
func (r *Range) takeBounds(arguments []batch.Vector, row int) bool {
	equal := len(r.stretch.Equal)
	for _, argument := range arguments[:equal] {
		r.low, r.high = append(r.low, argument[row]), append(r.high, argument[row])
	}
	if r.stretch.Low != nil {
		r.low = append(r.low, arguments[equal][row])
	}
	if r.stretch.High != nil {
		r.high = append(r.high, arguments[len(arguments)-1][row])
	}
	if slices.ContainsFunc(r.low, datum.Value.IsNull) || slices.ContainsFunc(r.high, datum.Value.IsNull) {
		return false
	}
	if r.stretch.Prefix {
		if r.low[equal].Kind() != datum.KindString {
			return false
		}
		r.prefix = r.low[equal].Str()
	}
	r.least, r.most = datum.ComparablePrefixes(arguments[0][row])
	return true
}

// moveTo makes an entity the next, or ends the search if it is out of range.
func (r *Range) moveTo(ref datum.Ref) {
	if r.inRegion {
		r.next = r.intoRegion(ref)
		return
	}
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
	if r.prefix != "" {
		if key := r.tree.KeyAt(ref, len(r.stretch.Equal)); key.Kind() != datum.KindString || !strings.HasPrefix(key.Str(), r.prefix) {
			return
		}
	}
	r.next = ref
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

// skip passes over as many as n entities.
func (r *Range) skip(n int) {
	for ; n > 0 && r.next != store.NoRef; n-- {
		r.run.Spend(2)
		r.moveTo(r.tree.Step(r.next, r.way))
	}
}

// Ended implements Cursor.
func (r *Range) Ended() bool { return r.next == store.NoRef }
