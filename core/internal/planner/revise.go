package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// markRevisions finds the SET items that Revise, within one of the statement's own steps. The steps
// before it never see what it writes, and those after it see only the last value, so only its bodies matter.
func (o *ordering) markRevisions(outer plan.Step) {
	if o.rules != (ruleEffects{}) || o.alwaysBuffer {
		return
	}
	var sets []*plan.Set
	var gather func(step plan.Step)
	gather = func(step plan.Step) {
		switch s := step.(type) {
		case *plan.Set:
			if step != outer || s.Turns.Always || len(s.Turns.OnRepeat) > 0 {
				sets = append(sets, s)
			}
		case *plan.Filter: // like a Set, it has finished with a value before it passes the row on
		default:
			o.inputs(step)
			if step.Reads().WholeGraph {
				o.list = append(o.list, everything...)
			}
		}
		for _, body := range step.Bodies() {
			for _, inner := range body.Steps {
				gather(inner)
			}
		}
	}
	gather(outer)
	held := o.take()
	for _, set := range sets {
		for i := 0; i < len(set.Items) && len(held) <= mostPending; i++ {
			set.Items[i].Revises = o.revises(&set.Items[i], held)
		}
	}
}

func (o *ordering) revises(item *plan.SetItem, held []access) bool {
	if _, isFixed := item.FixedKey(); !isFixed {
		return false
	}
	o.expr(item.Value)
	reads := o.take()
	o.setItem(item)
	writes := o.take()
	return len(writes) == 1 && slices.ContainsFunc(reads, writes[0].changes) && !slices.ContainsFunc(held, writes[0].changes)
}
