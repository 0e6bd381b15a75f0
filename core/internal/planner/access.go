package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// access is one way in which a step reads or writes the graph.
type access struct {
	part  part
	write bool
	kinds datum.Type // vertices, edges or both
	// names are the keys or labels concerned. For properties and labels, none means any.
	names []string
	// anyNames is set for making entities whose labels are dynamic.
	anyNames bool

	// slot is the variable that holds the entity, or NoSlot if it could be any.
	slot plan.Slot
	// exclusive is whether no other row has the same entity in slot.
	exclusive bool
	step      int // the number of the step, in order
}

type part uint8

const (
	properties part = iota
	labels
	// members is which entities there are with some labels. A scan reads it, and CREATE writes it.
	members
	// existence is whether an entity is still there. Every access reads it, and DELETE writes it.
	existence
	// commits is the committing of batches, which frees the values that they replaced, and fires their
	// triggers. No other access may be under way meanwhile.
	commits
)

// changes reports whether the write w could change what another access finds or leaves.
func (w access) changes(other access) bool {
	switch {
	case !w.write || w.kinds&other.kinds == 0:
		return false
	case w.part == existence:
		// Deleting twice is deleting once, and what is new cannot have been deleted.
		return !other.write || other.part != existence && other.part != members
	case w.part != other.part:
		return false
	case w.part == members && w.kinds == datum.TypeVertex && !w.anyNames:
		return !other.write && hasAllNames(w.names, other.names)
	case w.part == members && other.write:
		return false
	default:
		return mayShareName(w.names, other.names)
	}
}

// mayShareName takes an empty list for any name.
func mayShareName(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

func hasAllNames(list, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(list, name) })
}

func (w access) conflictsWith(other access) bool {
	return w.changes(other) || other.changes(w) || w.part == commits || other.part == commits
}

// everything is what a step that may look anywhere reads.
var everything = []access{
	{part: properties, kinds: datum.TypeEntity, slot: plan.NoSlot},
	{part: labels, kinds: datum.TypeEntity, slot: plan.NoSlot},
	{part: members, kinds: datum.TypeEntity, slot: plan.NoSlot},
}
