package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Steps run interleaved, a batch at a time, yet the answer must be as if each
// ran over all its rows before the next began. The two differ only where one step
// writes what another touches, so that is where an Eager goes.

type ordering struct {
	effects
	alwaysBuffer bool
	steps        int
	createdBy    map[plan.Slot]int // the step that creates a slot's entity
}

// mostPending bounds the comparisons in a very long statement. Past it, rows are buffered regardless.
const mostPending = 512

func orderReadsAndWrites(statement *plan.Statement, alwaysBuffer bool, rules ruleEffects) {
	o := &ordering{effects: effects{statement: statement, rules: rules}, alwaysBuffer: alwaysBuffer, createdBy: map[plan.Slot]int{}}
	pending := o.pipeline(statement.Body)
	for _, column := range statement.Columns {
		o.touchWithin(statement.Ref(column.Slot, 0), properties, false)
		o.touchWithin(statement.Ref(column.Slot, 0), labels, false)
	}
	if steps := statement.Body.Steps; o.conflict(pending, o.take()) {
		statement.Body.Steps = append(statement.Body.Steps, eagerAfter(steps[len(steps)-1]))
	}
	for _, step := range statement.Body.Steps {
		if plan.Writes(step) && !plan.Commits(step) { // a batch that fails could not give a draft back
			o.markRevisions(step)
		}
	}
}

func eagerAfter(step plan.Step) plan.Step {
	eager := &plan.Eager{Origin: plan.Origin{Clause: step.Source()}}
	*eager.Estimate() = *step.Estimate()
	return eager
}

// pipeline returns the accesses that may still be under way when a row comes out.
func (o *ordering) pipeline(p *plan.Pipeline) (pending []access) {
	rows, commits := rowFacts{single: true}, slices.ContainsFunc(p.Steps, plan.Commits)
	steps := make([]plan.Step, 0, len(p.Steps))
	for i, step := range p.Steps {
		o.steps++
		o.inputs(step)
		accesses := o.annotate(o.take(), &rows)
		o.orderWithin(step, accesses, &rows)
		rows.after(step)
		o.own(step)
		accesses = append(accesses, o.annotate(o.take(), &rows)...)

		if o.conflict(pending, accesses) || o.alwaysBuffer && i > 0 && step.Source() != p.Steps[i-1].Source() {
			steps, pending = append(steps, eagerAfter(p.Steps[i-1])), nil
		}
		steps = append(steps, step)
		switch step.(type) {
		case *plan.Aggregate, *plan.Sort:
			pending = nil
			if plan.Writes(step) && !rows.single { // each group makes its projection as its row goes out
				steps = append(steps, eagerAfter(step))
			}
		default:
			// With only one row, the step is over when it comes out. But a commit could free the values that it has read.
			if !rows.single || commits {
				pending = append(pending, accesses...)
			}
		}
	}
	p.Steps = steps
	return pending
}

func (o *ordering) annotate(accesses []access, rows *rowFacts) []access {
	for i := range accesses {
		accesses[i].step, accesses[i].exclusive = o.steps, rows.isExclusive(accesses[i].slot)
	}
	return accesses
}

func (o *ordering) conflict(earlier, later []access) bool {
	if len(later) > 0 && len(earlier) > mostPending {
		return true
	}
	for _, a := range earlier {
		for _, b := range later {
			// If only one row has the entity, the earlier step has finished with it before the later one starts.
			sameRow := a.exclusive && a.slot == b.slot
			// An earlier step can reach a newer entity only by finding it, which is a conflict of its own.
			isNewer := b.part == properties && o.createdBy[b.slot] > a.step
			if a.conflictsWith(b) && !sameRow && !isNewer {
				return true
			}
		}
	}
	return false
}

// orderWithin orders the pipelines and the rows inside a step, whose expressions make reads.
func (o *ordering) orderWithin(step plan.Step, reads []access, rows *rowFacts) {
	for _, body := range step.Bodies() {
		if _, isOrdered := step.(*plan.InGraph); !isOrdered && body.Writes() {
			o.pipeline(body)
		}
	}
	switch s := step.(type) {
	case *plan.Create:
		s.Turns.Always = o.alwaysBuffer || o.rules.readGraph || slices.ContainsFunc(reads, func(a access) bool { return a.part == members })
		for _, element := range s.Elements {
			o.createdBy[element.Slot] = o.steps
		}
	case *plan.Merge:
		for _, slot := range s.Fresh {
			delete(o.createdBy, slot) // it may have matched instead
		}
		if !rows.single && !o.alwaysBuffer && o.rules == (ruleEffects{}) {
			o.mergeByKey(s)
		}
	case *plan.Delete:
		s.Turns.Always = o.alwaysBuffer || o.rules.readGraph || len(reads) > 0
	case *plan.Set:
		s.Turns.Always = o.alwaysBuffer || o.rules.readGraph
		if !rows.single && !s.Turns.Always {
			s.Turns = o.turns(s, reads, rows)
		}
	}
}

// turns decides how many rows a SET may take at once, given that it then applies
// each item to all of them before the next item.
func (o *ordering) turns(set *plan.Set, others []access, rows *rowFacts) plan.Turns {
	var slots batch.SlotSet
	others = slices.Clone(others)
	for i := range set.Items {
		o.setItem(&set.Items[i])
		own := o.take()
		if len(others) > mostPending {
			return plan.Turns{Always: true}
		}
		// An item meets itself if it also reads, or if it removes before it writes.
		meetsItself := len(own) > 1 || set.Items[i].Action == plan.ReplaceProperties
		if meetsItself {
			others = append(others, own...)
		}
		for _, a := range own {
			for _, b := range others {
				if !a.conflictsWith(b) {
					continue
				}
				if a.slot == plan.NoSlot || b.slot == plan.NoSlot {
					return plan.Turns{Always: true}
				}
				slots.Add(a.slot, b.slot)
			}
		}
		if !meetsItself {
			others = append(others, own...)
		}
	}
	if list := slots.List(); len(list) != 1 || !rows.isExclusive(list[0]) {
		return plan.Turns{OnRepeat: list}
	}
	return plan.Turns{}
}

// rowFacts is what is known of the rows at one point in a pipeline.
type rowFacts struct {
	single    bool          // there is at most one
	exclusive batch.SlotSet // no two have the same value in one of these slots
}

func (r *rowFacts) isExclusive(slot plan.Slot) bool {
	return slot != plan.NoSlot && r.single || r.exclusive.Has(slot)
}

// fanOut notes a step that may give several rows for one.
func (r *rowFacts) fanOut(fresh plan.Slot, isExclusive bool) {
	*r = rowFacts{}
	if isExclusive {
		r.exclusive.Add(fresh)
	}
}

func (r *rowFacts) after(step plan.Step) {
	switch s := step.(type) {
	case *plan.Project, *plan.Filter, *plan.With, *plan.Seek, *plan.Sort, *plan.Limit, *plan.Eager, *plan.Set, *plan.Delete:
	case *plan.Create:
		for _, element := range s.Elements {
			r.exclusive.Add(element.Slot)
		}
	case *plan.IndexScan:
		r.fanOut(s.Slot, r.single)
	case *plan.Scan:
		r.fanOut(s.Slot, r.single)
	case *plan.Lookup:
		r.fanOut(s.Slot, r.single)
	case *plan.Expand:
		r.fanOut(s.Edge.Slot, r.isExclusive(s.From) && s.Direction != plan.Either)
	case *plan.Endpoints:
		if s.Direction == plan.Either {
			*r = rowFacts{}
		}
	case *plan.Distinct:
		if len(s.Keys) == 1 {
			r.exclusive.Add(s.Keys[0])
		}
	case *plan.Aggregate:
		*r = rowFacts{single: r.single || len(s.Keys) == 0}
		if len(s.Keys) == 1 {
			r.exclusive.Add(s.Keys[0])
		}
	case *plan.Apply:
		if s.Returns {
			*r = rowFacts{}
		}
	default:
		*r = rowFacts{}
	}
}
