package planner

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// This file recognises the many spellings of a condition on a path, so that spelling does not decide the speed.

// splitCondition is Conjuncts, but also reads NOT (a OR b) as NOT a AND NOT b.
func splitCondition(e *plan.Expr) (parts []*plan.Expr) {
	for _, conjunct := range e.Conjuncts() {
		if conjunct.Op != plan.Not || conjunct.Args[0].Op != plan.Or {
			parts = append(parts, conjunct)
			continue
		}
		for _, operand := range conjunct.Args[0].Args {
			parts = append(parts, splitCondition(negation(operand))...)
		}
	}
	return parts
}

func negation(e *plan.Expr) *plan.Expr {
	if e.Op == plan.Not && e.Args[0].Type == datum.TypeBool {
		return e.Args[0]
	}
	return predicate(plan.Not, e)
}

// loop is a condition that is true just when test is true of all the items of a list, or of any.
type loop struct {
	ofAll      bool
	list, test *plan.Expr
	item       plan.Slot
}

func (p *placer) asLoop(e *plan.Expr) (loop, bool) {
	switch e.Op {
	case plan.All, plan.Any:
		return loop{e.Op == plan.All, e.Args[0], e.Args[1], e.Slot}, true
	case plan.None:
		return loop{true, e.Args[0], negation(e.Args[1]), e.Slot}, true
	case plan.Not:
		inner, isLoop := p.asLoop(e.Args[0])
		if isLoop {
			inner.ofAll, inner.test = !inner.ofAll, negation(inner.test)
		}
		return inner, isLoop
	case plan.In:
		list := e.Args[1]
		if list.Op == plan.Comprehension && list.Args[1].Literal == true {
			return loop{false, list.Args[0], predicate(plan.Equal, list.Args[2], e.Args[0]), list.Slot}, true
		}
		item := p.statement.NewSlot("", datum.TypeAny)
		return loop{false, list, predicate(plan.Equal, p.ref(item), e.Args[0]), item}, true
	default:
		return loop{}, false
	}
}

// pathPart is the vertices or the edges of some of a pattern's hops. Its kind is null for any other list.
type pathPart struct {
	kind datum.Kind
	hops []*plan.Hop
	// skipsFirst takes only the hops' right vertices, and skipsLast only their left ones.
	skipsFirst, skipsLast bool
	// isOfOneHop is set for a group variable or a quantified edge, and isOfLongerPath if the list has more than the pattern's.
	isOfOneHop, isOfLongerPath bool
}

func (part pathPart) isAll() bool { return !part.skipsFirst && !part.skipsLast && !part.isOfOneHop }

func (p *placer) partOf(list *plan.Expr) pathPart {
	switch {
	case isCallOf(list, "nodes"):
		return p.partOfPath(list.Args[0], datum.KindVertex)
	case isCallOf(list, "relationships"):
		return p.partOfPath(list.Args[0], datum.KindEdge)
	case isCallOf(list, "tail"):
		return p.trimmed(list.Args[0], true, false)
	case list.Op == plan.Slice:
		from, hasFrom := integerLiteral(list.Args[1])
		to, hasTo := integerLiteral(list.Args[2])
		if hasFrom && hasTo && (from == 0 || from == 1) && (to == -1 || to == math.MaxInt64) {
			return p.trimmed(list.Args[0], from == 1, to == -1)
		}
	case list.Op == plan.Variable:
		return p.partInSlot(list.Slot)
	}
	return pathPart{}
}

func (p *placer) partOfPath(path *plan.Expr, kind datum.Kind) pathPart {
	if path.Op != plan.Path {
		return pathPart{}
	}
	covered := 0
	for _, s := range p.Segments {
		if slices.ContainsFunc(path.Args[1:], func(arg *plan.Expr) bool { return arg.Op == plan.Variable && arg.Slot == s.Edges }) {
			covered++
		}
	}
	if covered < len(p.Segments) {
		return pathPart{}
	}
	return pathPart{kind: kind, hops: p.Hops(), isOfLongerPath: len(path.Args)-1 > covered}
}

func (p *placer) trimmed(list *plan.Expr, first, last bool) pathPart {
	part := p.partOf(list)
	if part.kind != datum.KindVertex || !part.isAll() || part.isOfLongerPath {
		return pathPart{}
	}
	part.skipsFirst, part.skipsLast = first, last
	return part
}

func (p *placer) partInSlot(slot plan.Slot) pathPart {
	for _, s := range p.Segments {
		position := -1
		if at := slices.IndexFunc(s.Groups, func(group plan.Group) bool { return group.Slot == slot }); at >= 0 {
			position = s.Groups[at].Position
		} else if s.Edges == slot && !s.Fixed && len(s.Hops) == 1 {
			position = 1
		}
		switch {
		case position < 0:
		case position%2 == 1:
			return pathPart{kind: datum.KindEdge, hops: []*plan.Hop{&s.Hops[position/2]}, isOfOneHop: len(p.Hops()) > 1}
		case position == 0:
			return pathPart{kind: datum.KindVertex, hops: []*plan.Hop{&s.Hops[0]}, skipsLast: true, isOfOneHop: true}
		default:
			return pathPart{kind: datum.KindVertex, hops: []*plan.Hop{&s.Hops[position/2-1]}, skipsFirst: true, isOfOneHop: true}
		}
	}
	return pathPart{}
}

type pathMeasure uint8

const (
	noMeasure pathMeasure = iota
	byLength
	byCost
)

var mirrored = map[plan.Op]plan.Op{
	plan.Less: plan.Greater, plan.LessOrEqual: plan.GreaterOrEqual, plan.Equal: plan.Equal, plan.GreaterOrEqual: plan.LessOrEqual, plan.Greater: plan.Less,
}

// comparison reads a condition as measure op bound. The bound is nil if it is no such comparison.
func (p *placer) comparison(e *plan.Expr) (measure pathMeasure, op plan.Op, bound *plan.Expr) {
	if mirror, isComparison := mirrored[e.Op]; isComparison {
		for i, op := range [...]plan.Op{e.Op, mirror} {
			if measure := p.measureOf(e.Args[i]); measure != noMeasure {
				return measure, op, e.Args[1-i]
			}
		}
	}
	return noMeasure, 0, nil
}

func (p *placer) measureOf(e *plan.Expr) pathMeasure {
	var counted pathPart
	switch {
	case e.Op == plan.Variable && e.Slot == p.Cost:
		return byCost
	case isCallOf(e, "length"):
		counted = p.partOfPath(e.Args[0], datum.KindEdge)
	case isCallOf(e, "size"):
		counted = p.partOf(e.Args[0])
	}
	if counted.kind == datum.KindEdge && counted.isAll() && !counted.isOfLongerPath {
		return byLength
	}
	return noMeasure
}
