package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// equality is a condition that can find an element, and not just test it: side,
// which reads the element alone, equals value, which does not read it.
type equality struct {
	by          findBy
	key         string
	side, value *plan.Expr
	comparison  datum.Comparison
	// isInList is whether value is a list, of which side equals any item.
	isInList  bool
	needs     []int
	condition int
	// asText is whether side is an elementId.
	asText bool
	// varies is whether value differs from row to row.
	varies bool
	// indexed is whether an index starts with its key.
	indexed bool
}

// findBy is what an equality's side is. The better ways come first.
type findBy uint8

const (
	byIdentity findBy = iota
	byID
	byProperty
	byExpression
)

// isSeek reports whether the value is the entity itself or its id.
func (eq equality) isSeek() bool { return eq.by <= byID }

func (eq equality) rank() int {
	if eq.isInList {
		return 2*int(eq.by) + 1
	}
	return 2 * int(eq.by)
}

func (p *pattern) addEqualities(condition int, e *plan.Expr) {
	switch e.Op {
	case plan.Equal:
		p.addEquality(equality{condition: condition, comparison: e.Comparison, side: e.Args[0], value: e.Args[1]})
		p.addEquality(equality{condition: condition, comparison: e.Comparison, side: e.Args[1], value: e.Args[0]})
	case plan.In:
		p.addEquality(equality{condition: condition, comparison: e.Comparison, side: e.Args[0], value: e.Args[1], isInList: true})
	case plan.Or:
		if side, list := alternatives(e); side != nil {
			p.addEquality(equality{condition: condition, comparison: e.Args[0].Comparison, side: side, value: list, isInList: true})
		}
	default:
	}
}

// alternatives reads n.k = a OR n.k = b as n.k IN [a, b].
func alternatives(or *plan.Expr) (side, list *plan.Expr) {
	list = &plan.Expr{Op: plan.List, Type: datum.TypeList, Offset: or.Offset}
	for _, arg := range or.Args {
		if arg.Op != plan.Equal || arg.Comparison != or.Args[0].Comparison || arg.Args[0].Op != plan.Property || arg.Args[0].Args[0].Op != plan.Variable {
			return nil, nil
		}
		// OR short-circuits and a list does not, so no later value may be one that can fail.
		if side != nil && (side.Name != arg.Args[0].Name || side.Args[0].Slot != arg.Args[0].Args[0].Slot || mayRaise(arg.Args[1])) {
			return nil, nil
		}
		side, list.Args = arg.Args[0], append(list.Args, arg.Args[1])
	}
	return side, list
}

func (p *pattern) addEquality(eq equality) {
	owner := eq.side
	switch {
	case owner.Op == plan.Property && !p.rules.IsVirtual(owner.Name):
		eq.by, eq.key, owner = byProperty, owner.Name, owner.Args[0]
	case isCallOf(owner, "id"), isCallOf(owner, "elementId"):
		eq.by, eq.asText, owner = byID, owner.Func.Name != "id", owner.Args[0]
	}
	if owner.Op != plan.Variable {
		used := usageOf(eq.side)
		if len(used.slots) == 0 || !used.isOnly(used.slots[0]) || eq.isInList {
			return
		}
		eq.by, owner = byExpression, &plan.Expr{Op: plan.Variable, Slot: used.slots[0]}
	}
	i, isToFind := p.toFind(owner)
	used := usageOf(eq.value)
	eq.needs, _ = p.needs(used)
	eq.varies = len(used.slots) > 0
	eq.indexed = isToFind && eq.by == byProperty && p.elements[i].indexOn(eq.key) != nil
	// Against a constant, a filter is better: building the hash table would itself take a full scan.
	onlyTests := !eq.varies && (eq.by == byExpression || eq.by == byProperty && eq.isInList && !eq.indexed)
	if isToFind && !onlyTests && !slices.Contains(eq.needs, i) {
		p.elements[i].equalities = append(p.elements[i].equalities, eq)
	}
}

// usable returns the equalities of the best kind that can find an element once
// others are found. Only properties and expressions combine.
func (e *element) usable(found elementSet) []equality {
	var usable []equality
	for _, eq := range e.equalities {
		switch {
		case !found.hasAll(eq.needs):
		case len(usable) == 0 || eq.isBetterThan(usable[0]):
			usable = append(usable[:0], eq)
		case eq.rank() == usable[0].rank() && eq.comparison == usable[0].comparison && !eq.isSeek() && !eq.isInList:
			usable = append(usable, eq)
		}
	}
	return usable
}

// isBetterThan prefers a value that varies, whatever its kind: a constant leaves the same candidates for every row.
func (eq equality) isBetterThan(other equality) bool {
	if eq.rank() != other.rank() && eq.indexed != other.indexed && eq.varies == other.varies && !eq.isSeek() && !other.isSeek() {
		return eq.indexed
	}
	if eq.rank() != other.rank() && eq.varies != other.varies && !eq.isSeek() && !other.isSeek() {
		return eq.varies
	}
	return eq.rank() < other.rank()
}
