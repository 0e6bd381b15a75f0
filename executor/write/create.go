package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// create makes entities, and then gives them their properties a column at a time.
type create struct {
	writer
	elements []newEntity
	// rowsAtOnce is 1 where that keeps ids, and each vertex's edges, in the order written.
	rowsAtOnce int
	made       batch.Held
	turn       []batch.Vector // the part of made that the rules are to see
	// hasDynamicLabels is whether any element has. Those may read the properties of the elements before.
	hasDynamicLabels bool
}

type newEntity struct {
	*plan.NewEntity
	class      store.Class
	properties *propertySource // or nil
	labelsFrom expr.Eval       // or nil
}

// NewCreate builds the operator of a plan.Create.
func (r *Rules) NewCreate(b *op.Builder, c expr.Compiler, step *plan.Create, next op.Operator) op.Operator {
	o := &create{writer: r.newWriter(b, schema.Insert, step.Turns, next), elements: make([]newEntity, len(step.Elements))}
	slots := make([]plan.Slot, len(step.Elements))
	for i := range slices.Backward(step.Elements) {
		element := &step.Elements[i]
		o.elements[i].NewEntity, slots[i] = element, element.Slot
		if element.Properties != nil {
			o.elements[i].properties = r.newPropertySource(c, element.Properties, true)
			o.elements[i].properties.creating, o.elements[i].properties.refusesNull = true, step.ForMerge
		}
		if element.LabelsFrom != nil {
			o.elements[i].labelsFrom, o.hasDynamicLabels = c.Compile(element.LabelsFrom), true
		}
		b.Live.Take(element.Slot)
		if element.IsEdge {
			b.Live.Add(element.Start, element.End)
		}
	}
	for _, slot := range slots {
		b.Live.Take(slot)
	}
	o.made, o.rowsAtOnce = batch.NewHeld(slots), batch.MaxRows
	if interleave(step.Elements) {
		o.rowsAtOnce = 1
	}
	return o
}

// interleave reports whether two elements are edges, or vertices with one home table.
func interleave(elements []plan.NewEntity) bool {
	const mostCompared = 16
	for i, a := range elements {
		if i == mostCompared || slices.ContainsFunc(elements[:i], func(b plan.NewEntity) bool {
			return a.IsEdge == b.IsEdge && (a.IsEdge || slices.Equal(a.Labels[:min(1, len(a.Labels))], b.Labels[:min(1, len(b.Labels))]))
		}) {
			return true
		}
	}
	return false
}

func (o *create) Push(n int) bool {
	mark := o.scratch.Mark()
	o.made.Fresh(o.scratch, n)
	o.made.Restore(o.Run)
	o.inTurns(n, o.createFor)
	o.passOn(n)
	o.scratch.Release(mark)
	return true
}

func (o *create) createFor(rows batch.Rows) {
	first, end := int(rows[0]), int(rows[0])+len(rows)
	o.makeAll(rows, first, end)
	if o.rules != nil {
		o.turn = o.turn[:0]
		for _, made := range o.made.Vectors {
			o.turn = append(o.turn, made[first:end])
		}
		o.rules.written(o.turn, nil)
	}
}

func (o *create) makeAll(rows batch.Rows, first, end int) {
	if o.turns.Always {
		// The properties read the graph, which must not have the entity yet.
		for i := range o.elements {
			o.elements[i].properties.compute(rows)
			o.makeWithLabels(i, rows)
			o.elements[i].properties.write(o.made.Vectors[i][first:end])
		}
		return
	}
	if o.hasDynamicLabels {
		for i, element := range o.elements {
			mark := o.scratch.Mark()
			o.makeWithLabels(i, rows)
			element.properties.apply(rows, o.made.Vectors[i][first:end])
			o.scratch.Release(mark)
		}
		return
	}
	for from := first; from < end; from += o.rowsAtOnce {
		for i := range o.elements {
			o.makeEntities(i, from, min(from+o.rowsAtOnce, end))
		}
		o.Run.Spend(len(o.elements) * min(o.rowsAtOnce, end-from))
	}
	for i, element := range o.elements {
		mark := o.scratch.Mark()
		element.properties.apply(rows, o.made.Vectors[i][first:end])
		o.scratch.Release(mark)
	}
}

// makeWithLabels is makeEntities for an element whose labels may differ from row to row.
func (o *create) makeWithLabels(i int, rows batch.Rows) {
	element, first := &o.elements[i], int(rows[0])
	if element.labelsFrom == nil {
		o.makeEntities(i, first, first+len(rows))
		return
	}
	lists := element.labelsFrom(rows)
	for from, to := 0, 0; from < len(lists); from = to {
		for to++; to < len(lists) && datum.Same(lists[from], lists[to]); {
			to++
		}
		o.At = element.Offset
		element.class = o.Run.Txn.Class(element.Kind(), o.labelsIn(lists[from]))
		o.makeEntities(i, first+from, first+to)
		o.Run.Spend(to - from)
	}
}

func (o *create) makeEntities(i, from, to int) {
	txn, element, out := o.Run.Txn, &o.elements[i], o.made.Vectors[i][from:to]
	o.At = element.Offset
	if element.class == (store.Class{}) {
		element.class = txn.Class(element.Kind(), element.Labels)
	}
	if !element.IsEdge {
		txn.CreateVertices(element.class, out)
		return
	}
	txn.CreateEdges(element.class, o.endpoints(o.Run.Frame[element.Start][from:to]), o.endpoints(o.Run.Frame[element.End][from:to]), out)
}

// endpoints returns the vertices, once it has seen that each is one.
func (o *create) endpoints(vertices batch.Vector) batch.Vector {
	for _, vertex := range vertices {
		switch {
		case vertex.IsNull():
			panic(fault.New(fault.Semantic, "MissingEndpoint", "cannot create an edge, because one of its vertices is null"))
		case vertex.Kind() != datum.KindVertex:
			panic(fault.New(fault.Type, "InvalidArgumentType", "an edge joins vertices, but one end is of type %s", vertex.Kind()))
		case o.Run.Graph.Deleted(vertex):
			panic(fault.New(fault.EntityNotFound, "DeletedEntityAccess", "cannot create an edge, because one of its vertices has been deleted"))
		}
	}
	return vertices
}
