package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// set is SET and REMOVE.
type set struct {
	writer
	items []setItem

	// These are for the rules.
	changed, old []batch.Vector // for each item
	relabels     bool
	// dropsSkipped is whether a row that a policy skips is not passed on. kept lists the others.
	dropsSkipped bool
	kept         batch.Rows
	carried      batch.Held
}

type setItem struct {
	*plan.SetItem
	target     expr.Eval
	properties *propertySource
	revision   *revision // in place of properties
	// key and value are for n[key] = value, whose key differs from row to row. value alone is for dynamic labels.
	key, value expr.Eval
}

// NewSet builds the operator of a plan.Set.
func (r *Rules) NewSet(b *op.Builder, c expr.Compiler, step *plan.Set, next op.Operator) op.Operator {
	o := &set{writer: r.newWriter(b, schema.Update, step.Turns, next), items: make([]setItem, len(step.Items))}
	if o.rules != nil {
		o.changed, o.old = make([]batch.Vector, len(o.items)), make([]batch.Vector, len(o.items))
		o.relabels = slices.ContainsFunc(step.Items, func(item plan.SetItem) bool { return item.Action == plan.AddLabels })
		o.dropsSkipped = o.rules.using != nil && !b.InMerge
		if o.dropsSkipped {
			o.carried = batch.NewHeld(b.LiveSlots())
		}
	}
	for i := range step.Items {
		item := setItem{SetItem: &step.Items[i], target: c.Compile(step.Items[i].Target)}
		switch name, isFixed := item.FixedKey(); {
		case item.Revises:
			item.revision = r.newRevision(c, name, item.Value)
		case isFixed:
			item.properties = r.newPropertySource(c, &plan.Expr{Op: plan.Map, Keys: []string{name}, Args: []*plan.Expr{item.Value}}, true)
		case item.Action == plan.SetProperty:
			item.key, item.value = c.Compile(item.Key), c.Compile(item.Value)
			item.properties = &propertySource{Rules: r}
		case item.Value != nil && item.Relabels():
			item.value = c.Compile(item.Value)
		case item.Value != nil:
			item.properties = r.newPropertySource(c, item.Value, item.Action == plan.MergeProperties)
			item.properties.replacing = item.Action == plan.ReplaceProperties
		}
		o.items[i] = item
	}
	return o
}

func (o *set) Push(n int) bool {
	o.Run.Txn.Changes.RowsUpdated += int64(n)
	if o.rules == nil {
		o.inTurns(n, o.setFor)
		return o.passOn(n)
	}
	mark := o.scratch.Mark()
	o.kept = o.scratch.Rows(n)[:0]
	o.inTurns(n, o.setUnderRules)
	if !o.dropsSkipped || len(o.kept) == n {
		o.passOn(n)
	} else if len(o.kept) > 0 {
		o.carried.Hold(o.Run)
		o.carried.BindRows(o.scratch, o.kept)
		o.passOn(len(o.kept))
	}
	o.scratch.Release(mark)
	return true
}

// setUnderRules skips a whole row if a policy refuses any of its targets.
func (o *set) setUnderRules(rows batch.Rows) {
	if policies := o.rules.using; policies != nil {
		refused := policies.NoneRefused(len(rows))
		for i := range o.items {
			if o.items[i].isFirstOfTarget(o.items[:i]) {
				policies.Refuse(o.items[i].target(rows), refused)
			}
		}
		rows = access.Unrefused(o.scratch, rows, refused)
		if len(rows) == 0 {
			return
		}
	}
	o.kept = append(o.kept, rows...)
	changed, old := o.changed[:0], o.old[:0]
	for i := range o.items {
		item := &o.items[i]
		if !item.isFirstOfTarget(o.items[:i]) {
			o.applyItem(item, rows, nil)
			continue
		}
		// A computed target may be volatile, or read what an earlier item wrote, so the rules get the very entities that are written.
		targets := item.target(rows)
		entities := o.withoutRepeats(targets, changed)
		if item.Target.Op != plan.Variable {
			o.rules.using.Require(entities, o.reader.Role, "change this")
		}
		changed, old = append(changed, entities), append(old, o.rules.oldProperties(entities, o.relabels))
		o.applyItem(item, rows, targets)
	}
	o.rules.written(changed, old)
}

func (item *setItem) isFirstOfTarget(earlier []setItem) bool {
	return item.Target.Op != plan.Variable || !slices.ContainsFunc(earlier, func(other setItem) bool {
		return other.Target.Op == plan.Variable && other.Target.Slot == item.Target.Slot
	})
}

// withoutRepeats has null for an entity that its row changes through an earlier target too.
func (o *set) withoutRepeats(entities batch.Vector, earlier []batch.Vector) batch.Vector {
	if len(earlier) == 0 {
		return entities
	}
	own := o.scratch.Vector(len(entities))
	for row, entity := range entities {
		own[row] = entity
		if slices.ContainsFunc(earlier, func(other batch.Vector) bool { return other[row] == entity }) {
			own[row] = datum.Null
		}
	}
	return own
}

func (o *set) setFor(rows batch.Rows) {
	for i := range o.items {
		o.applyItem(&o.items[i], rows, nil)
	}
}

// applyItem applies one item to some rows. It computes their targets if those are nil.
func (o *set) applyItem(item *setItem, rows batch.Rows, targets batch.Vector) {
	mark := o.scratch.Mark()
	if targets == nil {
		targets = item.target(rows)
	}
	if rows, entities := o.withoutNulls(item, rows, targets); len(rows) > 0 {
		o.write(item, rows, entities)
	}
	o.scratch.Release(mark)
}

// withoutNulls returns the rows whose target is not null, with their targets. As in AGE, a
// deleted one takes the write, which then shows only if the statement returns it.
func (o *set) withoutNulls(item *setItem, rows batch.Rows, entities batch.Vector) (batch.Rows, batch.Vector) {
	nulls := 0
	o.At = item.Target.Offset
	for _, entity := range entities {
		switch {
		case entity.IsNull():
			nulls++
		case !entity.IsEntity():
			panic(fault.New(fault.Type, "InvalidArgumentType",
				"only a vertex or an edge can be changed, but this is a value of type %s", entity.Kind()))
		}
	}
	if nulls == 0 {
		return rows, entities
	}
	keptRows, kept := o.scratch.Rows(len(rows))[:0], o.scratch.Vector(len(rows))[:0]
	for i, entity := range entities {
		if !entity.IsNull() {
			keptRows, kept = append(keptRows, rows[i]), append(kept, entity)
		}
	}
	return keptRows, kept
}

func (o *set) write(item *setItem, rows batch.Rows, entities batch.Vector) {
	switch {
	case item.Relabels():
		o.relabel(item, rows, entities)
	case item.revision != nil:
		item.revision.apply(rows, entities)
	case item.key != nil:
		keys, values := item.key(rows), item.value(rows)
		o.At = item.Key.Offset
		for i, key := range keys {
			if key.Kind() != datum.KindString {
				panic(fault.New(fault.Type, "InvalidArgumentType", "a property's key is a string, but this is a value of type %s", key.Kind()))
			}
			item.properties.writeColumn(entities[i:i+1], key.Str(), store.NoKey, values[i:i+1])
		}
	default:
		item.properties.apply(rows, entities)
	}
}

func (o *set) relabel(item *setItem, rows batch.Rows, vertices batch.Vector) {
	var lists batch.Vector
	if item.value != nil {
		lists = item.value(rows)
	}
	o.At = item.Target.Offset
	for i, vertex := range vertices {
		if vertex.Kind() != datum.KindVertex {
			panic(fault.New(fault.Type, "InvalidArgumentType", "an edge has a type, which cannot be changed, and no labels"))
		}
		labels := item.Labels
		if lists != nil {
			labels = o.labelsIn(lists[i])
		}
		o.Run.Txn.Relabel(vertex.Ref(), labels, item.Action == plan.AddLabels)
	}
}
