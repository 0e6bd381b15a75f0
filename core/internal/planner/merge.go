package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
)

// mergeByKey sets a MERGE's ByKey, if it finds one vertex by its properties, and
// what a row writes can reach another row only through that same vertex.
func (o *ordering) mergeByKey(merge *plan.Merge) {
	lookup, isLookup := merge.Match.Steps[0].(*plan.Lookup)
	create, isCreate := merge.Create.Steps[0].(*plan.Create)
	if !isLookup || !isCreate || len(create.Elements) != 1 || create.Elements[0].IsEdge || create.Elements[0].LabelsFrom != nil {
		return
	}
	o.inputs(lookup)
	o.touch(o.statement.Ref(lookup.Slot, 0), properties, false, lookup.Keys...)
	deciding := o.take()
	o.own(create)
	accesses := o.take()
	var onMatch *plan.Set
	var onMatchReads []access
	for _, step := range slices.Concat(merge.Create.Steps[1:], merge.Match.Steps[1:]) {
		if filter, ok := step.(*plan.Filter); ok && filter.Repeats != nil && filter.Repeats == lookup.Attempt {
			continue
		}
		set, ok := step.(*plan.Set)
		if !ok {
			return
		}
		o.inputs(set)
		reads := o.take()
		if slices.Contains(merge.Match.Steps, step) {
			onMatch, onMatchReads = set, reads
		}
		o.own(set)
		accesses = slices.Concat(accesses, reads, o.take())
	}
	if len(accesses) > mostPending {
		return
	}
	for _, write := range accesses {
		reachesOthers := func(other access) bool {
			return write.changes(other) && (write.slot != lookup.Slot || other.slot != lookup.Slot)
		}
		if write.write && write.part == labels || slices.ContainsFunc(deciding, write.changes) || slices.ContainsFunc(accesses, reachesOthers) {
			return
		}
	}
	merge.ByKey = lookup
	if onMatch != nil {
		onMatch.Turns = o.turns(onMatch, onMatchReads, &rowFacts{})
	}
}
