package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/schema"
)

// MaxTriggerDepth is how many triggers may fire one another in a chain.
const MaxTriggerDepth = 16

// TriggerCompiler compiles the bodies of triggers, which are whole statements.
type TriggerCompiler interface {
	CompileTrigger(trigger *schema.Rule, role string, depth int) TriggerBody
}

// TriggerBody runs a trigger for one entity, with its old properties.
type TriggerBody func(entity, old batch.Vector)

// FireDeferred runs the triggers that have waited for the commit, until none is left.
func (r *Rules) FireDeferred() { r.fireAll(r.Deferred) }

// fireAll empties a queue, which may grow meanwhile.
func (r *Rules) fireAll(q *Queue) {
	if q.events == nil {
		return
	}
	q.mustBeWhole()
	if r.eventScratch == nil {
		r.eventScratch = r.Run.NewScratch("trigger event")
	}
	txn := r.Run.Txn
	direct := txn.Direct()
	for tuple, _ := q.reader.Next(); tuple != 0; tuple, _ = q.reader.Next() {
		mark, event := r.eventScratch.Mark(), r.eventScratch.Vector(eventWidth)
		for i, value := range tuple.Values(eventWidth) {
			event[i] = datum.Copy(r.eventScratch.Context, value)
		}
		q.events.Trim()
		c := q.causes[event[eventCause].Int()]
		if !q.isDropped(event[eventNumber].Int()) && slices.Contains(r.reader.Schema[schema.Trigger], c.trigger) {
			r.root.fire(c, event[eventEntity:][:1], event[eventOld:][:1])
		}
		r.Run.Spend(eventWidth)
		r.eventScratch.Release(mark)
	}
	txn.Triggered = txn.Changes.Tally().Minus(direct)
	q.events.Clear()
}

func (r *Rules) fire(c cause, entity, old batch.Vector) {
	if c.depth == MaxTriggerDepth {
		panic(fault.New(fault.Limit, "TriggersTooDeep", "triggers may fire one another at most %d deep, and %s is deeper",
			MaxTriggerDepth, c.trigger.Name).At(op.InRule))
	}
	if r.bodies == nil {
		r.bodies = map[cause]TriggerBody{}
	}
	if r.bodies[c] == nil {
		r.bodies[c] = r.compiler.CompileTrigger(c.trigger, c.role, c.depth+1)
	}
	r.bodies[c](entity, old)
}
