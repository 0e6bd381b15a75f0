package access

import (
	"strconv"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// GroupWork is the work of visiting a row group, besides that of the rows it gives.
const GroupWork = 32

func selectorOf(b *op.Builder, element plan.Element) *store.Selector {
	return b.Run.Graph.Select(element.Kind, element.Labels)
}

// scan gives each row with every entity that has some labels.
type scan struct {
	out      op.FanOut
	selector *store.Selector
}

func newScan(b *op.Builder, step *plan.Scan, next op.Operator) op.Operator {
	b.Live.Add(step.Slot)
	return &scan{b.FanOut(next, step.Slot), selectorOf(b, step.Element)}
}

func (o *scan) Push(n int) bool { return o.out.Each(n, o.scanFor) }

func (o *scan) scanFor(row int) bool {
	for cursor := (store.Cursor{}); !cursor.Ended(); {
		o.selector.Refresh()
		found := o.selector.Scan(&cursor, o.out.Room(0))
		if found == 0 {
			o.out.Run.Spend(GroupWork)
		} else if !o.out.Filled(row, found) {
			return false
		}
	}
	return true
}

// indexScan gives each row with the entities that a search of an index finds.
type indexScan struct {
	out    op.FanOut
	inputs batch.Held
	failed *bool // see op.Builder.DeferErrors
	cursor index.Cursor
}

func newIndexScan(b *op.Builder, step *plan.IndexScan, next op.Operator) op.Operator {
	b.Live.Add(step.Slot)
	o := &indexScan{out: b.FanOut(next, step.Slot), failed: b.DeferErrors(step.Attempt), cursor: index.NewCursor(b.Run, step)}
	o.inputs = b.HeldInputs(plan.Exprs(step)...)
	return o
}

func (o *indexScan) Push(n int) bool {
	o.inputs.Hold(o.out.Run)
	return o.out.Each(n, o.scanFor)
}

func (o *indexScan) scanFor(row int) bool {
	if o.failed != nil && *o.failed {
		o.cursor.Open(nil, row)
	} else {
		o.cursor.Open(o.inputs.Vectors, row)
	}
	for !o.cursor.Ended() {
		if !o.out.Filled(row, o.cursor.Fill(o.out.Room(0))) {
			return false
		}
	}
	return true
}

// seek finds an entity that each row names.
type seek struct {
	out      op.FanOut
	step     *plan.Seek
	selector *store.Selector
	value    batch.Held
}

func newSeek(b *op.Builder, step *plan.Seek, next op.Operator) op.Operator {
	o := &seek{out: b.FanOut(next, step.Slot), step: step, selector: selectorOf(b, step.Element)}
	o.value = b.Held(b.Input(step.Value))
	return o
}

func (o *seek) Push(n int) bool {
	o.value.Hold(o.out.Run)
	return o.out.Each(n, o.seekFor)
}

func (o *seek) seekFor(row int) bool {
	entity := o.value.Vectors[0][row]
	if o.step.ByID {
		id, isID := idOfNumber(entity)
		if o.step.AsText {
			id, isID = idOfText(entity)
		}
		if !isID {
			return true
		}
		entity = o.out.Run.Graph.Find(o.step.Kind, id)
	}
	o.selector.Refresh()
	return entity.Kind() != o.step.Kind || !o.selector.Picks(entity.Ref()) || o.out.Add(row, entity)
}

func idOfNumber(number datum.Value) (int64, bool) {
	id := number
	if id.Kind() == datum.KindFloat && datum.FitsInt(id.Float()) {
		id = datum.Int(int64(id.Float()))
	} else if id.Kind() == datum.KindNumeric {
		id = datum.NumericToInt(id)
	}
	return id.Int(), id.Kind() == datum.KindInt && datum.Equal(id, number) == datum.True
}

// idOfText takes only what elementId could give: no sign, and no leading zero.
func idOfText(text datum.Value) (int64, bool) {
	if text.Kind() != datum.KindString || text.Len() == 0 || text.Str()[0] < '1' {
		return 0, false
	}
	id, err := strconv.ParseInt(text.Str(), 10, 64)
	return id, err == nil
}

// endpoints gives the vertices of each row's edge, both ways round.
type endpoints struct {
	out  op.FanOut
	edge batch.Held
}

func newEndpoints(b *op.Builder, step *plan.Endpoints, next op.Operator) op.Operator {
	if step.Direction != plan.Either {
		return newDirectedEndpoints(b, step, next)
	}
	o := &endpoints{out: b.FanOut(next, step.Left, step.Right)}
	o.edge = b.Held(step.Edge)
	return o
}

func (o *endpoints) Push(n int) bool {
	o.edge.Hold(o.out.Run)
	return o.out.Each(n, o.endpointsFor)
}

func (o *endpoints) endpointsFor(row int) bool {
	start, end := o.out.Run.Graph.Endpoints(o.edge.Vectors[0][row])
	return o.out.Add(row, start, end) && (start == end || o.out.Add(row, end, start))
}

// newDirectedEndpoints adds two columns, since each edge gives one row.
func newDirectedEndpoints(b *op.Builder, step *plan.Endpoints, next op.Operator) op.Operator {
	run, scratch, slots := b.Run, b.Scratch(), [2]plan.Slot{store.Out: step.Left, store.In: step.Right}
	if step.Direction == plan.Incoming {
		slots[store.Out], slots[store.In] = step.Right, step.Left
	}
	isRead := [2]bool{b.Live.Take(slots[0]), b.Live.Take(slots[1])}
	b.Live.Add(step.Edge)
	return op.Sink(func(n int) bool {
		mark := scratch.Mark()
		for side, slot := range slots {
			if isRead[side] {
				run.Frame[slot] = scratch.Vector(n)
				run.Graph.EndsOf(run.Frame[step.Edge][:n], store.Side(side), run.Frame[slot])
			}
		}
		run.Spend(n)
		more := next.Push(n)
		scratch.Release(mark)
		return more
	})
}
