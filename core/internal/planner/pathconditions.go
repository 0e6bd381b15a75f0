package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/plan"
)

// placer moves the conditions on one path to the earliest places at which its search can test them.
type placer struct {
	*pathMatch
	*plan.PathPattern
	edge *plan.PatternEdge
}

// mostWaypoints bounds the automaton, which doubles for each.
const mostWaypoints = 3

// placeAll takes the conditions that come before the path's selection, if it is searched for as a whole.
func (p *placer) placeAll(own *plan.Expr, isWhole bool) {
	for i := range p.Segments {
		p.placeInSegment(&p.Segments[i], isWhole)
	}
	var rest []*plan.Expr
	for _, condition := range splitCondition(own) {
		rest = append(rest, p.placeBeforeSelection(p.withPaths(condition)))
	}
	for _, condition := range p.Match.Condition.Conjuncts() {
		switch inlined := p.withPaths(condition); {
		case !p.readsPath(inlined):
			rest = append(rest, condition)
		case p.Selector.IsFunction:
			for _, part := range splitCondition(inlined) {
				rest = append(rest, p.placeBeforeSelection(part))
			}
		case p.Selector.Keeps == plan.EveryPath:
			rest = append(rest, p.pruneBy(condition, inlined))
		default:
			rest = append(rest, condition)
		}
	}
	p.Match.Condition = and(rest...)
	p.refuseEndlessWalk()
}

// withPaths spells out the named paths that a condition reads, which are made only after all else.
func (p *placer) withPaths(e *plan.Expr) *plan.Expr {
	reads := usageOf(e).slots
	for _, path := range p.Paths {
		if slices.Contains(reads, path.Slot) {
			e = bind(e, path.Slot, path.Value)
		}
	}
	return e
}

// pathSlots returns the slots of the path that an expression reads.
func (p *placer) pathSlots(e *plan.Expr) []plan.Slot { return slotsAmong(e, p.edge.Yields()) }

func (p *placer) readsPath(e *plan.Expr) bool { return len(p.pathSlots(e)) > 0 }

func (p *placer) readsMatch(e *plan.Expr) bool { return len(slotsAmong(e, p.Match.Yields())) > 0 }

func slotsAmong(e *plan.Expr, among []plan.Slot) []plan.Slot {
	return slices.DeleteFunc(usageOf(e).slots, func(slot plan.Slot) bool { return !slices.Contains(among, slot) })
}

func slotsOfHop(hop *plan.Hop) []plan.Slot { return []plan.Slot{hop.Left, hop.Edge, hop.Right} }

func isSubset(slots, of []plan.Slot) bool {
	return !slices.ContainsFunc(slots, func(slot plan.Slot) bool { return !slices.Contains(of, slot) })
}

// placeInSegment gives each hop the conditions of its quantifier that it can decide alone.
func (p *placer) placeInSegment(s *plan.Segment, isWhole bool) {
	var locals []plan.Slot
	for i := range s.Hops {
		hop := &s.Hops[i]
		locals = append(locals, slotsOfHop(hop)...)
		if hop.Cost != nil {
			hop.Cost = p.withPaths(hop.Cost)
			p.refuseCircular(hop.Cost, hop)
		}
	}
	conditions := s.Condition.Conjuncts()
	s.Condition = nil
	for _, condition := range conditions {
		reads := slotsAmong(condition, locals)
		// Waiting for the rest of the MATCH would dictate the order of its search.
		if first := &s.Hops[0]; !isWhole && len(s.Hops) == 1 && isSubset(reads, []plan.Slot{first.Edge}) && p.readsMatch(condition) {
			all := predicate(plan.All, p.ref(s.Edges), condition)
			all.Slot, p.Match.Condition = p.local(&first.Edge, datum.TypeEdge), and(all, p.Match.Condition)
			continue
		}
		condition = p.withPaths(condition)
		p.refuseCircular(condition, &s.Hops[0])
		if at := slices.IndexFunc(s.Hops, func(hop plan.Hop) bool { return isSubset(reads, slotsOfHop(&hop)) }); at >= 0 {
			addConjunct(&s.Hops[at].Condition, condition)
		} else {
			addConjunct(&s.Condition, condition)
		}
	}
}

func (p *placer) refuseCircular(e *plan.Expr, hop *plan.Hop) {
	if !isSubset(p.pathSlots(e), slotsOfHop(hop)) {
		panic(fault.New(fault.Syntax, "UnsupportedFeature",
			"within a quantifier or a COST, reading other parts of the same path than its ends is not supported; test them in a WHERE on the whole path").At(e.Offset))
	}
}

// local returns one of a hop's slots, which it makes if nothing has read it yet.
func (p *placer) local(slot *plan.Slot, t datum.Type) plan.Slot {
	if *slot == plan.NoSlot {
		*slot = p.statement.NewSlot("", t)
	}
	return *slot
}

// placeBeforeSelection returns what is left for the Match to test: conditions that do not tell paths with the same ends apart.
func (p *placer) placeBeforeSelection(condition *plan.Expr) *plan.Expr {
	reads := p.pathSlots(condition)
	if len(reads) == 0 {
		return condition
	}
	for i := range p.Junctions {
		if junction := &p.Junctions[i]; isSubset(reads, []plan.Slot{junction.Slot}) {
			addConjunct(&junction.Condition, condition)
			return nil
		}
	}
	for _, s := range p.Segments {
		if hop := &s.Hops[0]; s.Fixed && isSubset(reads, slotsOfHop(hop)) {
			addConjunct(&hop.Condition, condition)
			return nil
		}
	}
	rest, isDone := p.absorb(condition, func(*plan.Expr) bool { return true })
	if !isDone {
		addConjunct(&p.Condition, condition)
	}
	return rest
}

// pruneBy lets a search that lists every path use a later condition, and returns what is left of that.
// A test may be moved only if it can neither fail nor depend on the order in which the Match is found.
func (p *placer) pruneBy(condition, inlined *plan.Expr) *plan.Expr {
	var rest []*plan.Expr
	allDone := true
	for _, part := range splitCondition(inlined) {
		left, isDone := p.absorb(part, func(test *plan.Expr) bool { return !p.readsMatch(test) && !mayFailForSomeRow(test) })
		rest, allDone = append(rest, left), allDone && isDone
	}
	if allDone {
		return and(rest...)
	}
	return condition
}

// mayFailForSomeRow overlooks that a parameter after IN may be no list, which would fail for every row alike.
func mayFailForSomeRow(test *plan.Expr) bool {
	asLists := rebuild(test, func(e *plan.Expr) {
		if e.Op == plan.In && e.Args[1].Op == plan.Parameter {
			e.Args[1].Type = datum.TypeList
		}
	})
	return mayRaise(asLists) || usageOf(test).volatile
}

// absorb makes a condition on the path's length or on all its parts a part of the pattern, as far as it can.
// It reports whether the condition needs no other test than rest.
func (p *placer) absorb(condition *plan.Expr, mayMove func(*plan.Expr) bool) (rest *plan.Expr, isDone bool) {
	if measure, op, bound := p.comparison(condition); bound != nil {
		return nil, !p.readsPath(bound) && mayMove(bound) && p.absorbBound(measure, op, bound)
	}
	loop, isLoop := p.asLoop(condition)
	if !isLoop || p.readsPath(loop.test) {
		return nil, false
	}
	part := p.partOf(loop.list)
	if part.kind == datum.KindNull {
		return nil, false
	}
	item := p.ref(p.statement.NewSlot(p.statement.Slots[loop.item].Name, 1<<part.kind))
	if !mayMove(bind(loop.test, loop.item, item)) {
		return nil, false
	}
	if !loop.ofAll {
		if part.isAll() && !part.isOfLongerPath && len(p.Waypoints) < mostWaypoints {
			p.Waypoints = append(p.Waypoints, plan.Waypoint{Slot: item.Slot, Kind: part.kind, Condition: bind(loop.test, loop.item, item)})
			return nil, true
		}
		return nil, false
	}
	for _, hop := range part.hops {
		slot := &hop.Right
		switch {
		case part.kind == datum.KindEdge:
			slot = &hop.Edge
		case part.skipsLast:
			slot = &hop.Left
		}
		tested := p.ref(p.local(slot, item.Type))
		test := bind(loop.test, loop.item, tested)
		if part.skipsFirst && part.skipsLast {
			// This lets a path come back through its first vertex, so the condition is still needed.
			test = predicate(plan.Or, predicate(plan.Equal, p.ref(tested.Slot), p.ref(p.edge.Left)), test)
		}
		addConjunct(&hop.Condition, test)
	}
	if part.kind == datum.KindVertex && part.isAll() {
		rest = bind(loop.test, loop.item, p.ref(p.edge.Left))
	}
	return rest, !part.isOfLongerPath && (!part.skipsFirst || !part.skipsLast)
}

// absorbBound takes measure op bound, where the measure is the path's length or its cost.
func (p *placer) absorbBound(measure pathMeasure, op plan.Op, bound *plan.Expr) (isDone bool) {
	s := &p.Segments[0]
	value, isLiteral := integerLiteral(bound)
	if measure == byLength && isLiteral && len(p.Segments) == 1 && len(s.Hops) == 1 && !s.Fixed && value >= 0 && value < plan.Unbounded {
		switch op {
		case plan.Less:
			s.Max = min(s.Max, value-1)
		case plan.LessOrEqual:
			s.Max = min(s.Max, value)
		case plan.Greater:
			s.Min = max(s.Min, value+1)
		case plan.GreaterOrEqual:
			s.Min = max(s.Min, value)
		default:
			s.Min, s.Max = max(s.Min, value), min(s.Max, value)
		}
		return true
	}
	if op != plan.Greater && op != plan.GreaterOrEqual && (measure == byCost) == p.IsWeighted() && !usageOf(bound).volatile {
		p.Limits = append(p.Limits, clone(bound))
	}
	return false
}

// refuseEndlessWalk refuses a search that could try longer and longer walks for ever.
func (p *placer) refuseEndlessWalk() {
	if p.Mode != plan.Walk || p.MaxLength() != plan.Unbounded || p.Condition == nil || len(p.Limits) > 0 && !p.IsWeighted() {
		return
	}
	isList := func(slot plan.Slot) bool { return p.statement.Slots[slot].Type&datum.TypeEntity == 0 }
	if slices.ContainsFunc(p.pathSlots(p.Condition), isList) {
		panic(fault.New(fault.Semantic, "UnboundedQuantifier",
			"a search for a WALK that meets a condition on the whole path could go on for ever; give its quantifiers upper bounds, or use TRAIL or ACYCLIC").At(p.Condition.Offset))
	}
}
