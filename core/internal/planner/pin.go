package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// pinSharedValues finds lists and the like that were made while the statement had
// one row, as collect makes them, and are read after a buffer. Carried in the
// rows, each would be copied once for every row. A list that IN searches is pinned
// too, so that it is hashed once and not for each batch.
func pinSharedValues(statement *plan.Statement) {
	var (
		shared batch.SlotSet
		steps  []plan.Step
	)
	rows, all := rowFacts{single: true}, statement.Body.Steps
	for at, step := range all {
		wasSingle := rows.single
		rows.after(step)
		if wasSingle && !rows.single {
			steps, shared = append(steps, pin(all[at:], &shared)...), batch.SlotSet{}
		}
		steps = append(steps, step)
		switch s := step.(type) {
		case *plan.Project:
			for i := 0; rows.single && i < len(s.Bindings); i++ {
				shared.Add(s.Bindings[i].Slot)
			}
		case *plan.Aggregate:
			for i := 0; rows.single && i < len(s.Calls); i++ {
				shared.Add(s.Calls[i].Result)
			}
		}
	}
	statement.Body.Steps = steps
}

// pin returns the Pin, if any, to go before steps whose first fans out.
func pin(rest []plan.Step, shared *batch.SlotSet) []plan.Step {
	if len(shared.List()) == 0 {
		return nil
	}
	buffer := slices.IndexFunc(rest, func(step plan.Step) bool {
		switch step.(type) {
		case *plan.Eager, *plan.Sort:
			return true
		default:
			return false
		}
	})
	var pinned batch.SlotSet
	pinIfShared := func(e *plan.Expr) {
		if e.Op == plan.Variable && shared.Has(e.Slot) && e.Type&(datum.TypeList|datum.TypeMap|datum.TypeString) != 0 {
			e.Op = plan.Pinned
			pinned.Add(e.Slot)
		}
	}
	if buffer >= 0 {
		plan.WalkExprs(rest[buffer:], pinIfShared)
	}
	plan.WalkExprs(rest, func(e *plan.Expr) {
		if e.Op == plan.In {
			pinIfShared(e.Args[1])
		}
	})
	if len(pinned.List()) == 0 {
		return nil
	}
	step := &plan.Pin{Origin: plan.Origin{Clause: rest[0].Source()}, Slots: pinned.List()}
	*step.Estimate() = 1
	return []plan.Step{step}
}
