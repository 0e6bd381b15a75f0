package planner

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

func contains(e *plan.Expr, test func(*plan.Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return contains(arg, test) })
}

func hasSubquery(e *plan.Expr) bool {
	return contains(e, func(e *plan.Expr) bool { return e.Query != nil })
}

func integerLiteral(e *plan.Expr) (int64, bool) {
	if e == nil || e.Op != plan.Literal {
		return 0, false
	}
	value, isInteger := e.Literal.(int64)
	return value, isInteger
}

func predicate(op plan.Op, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Op: op, Type: datum.TypeBool, Offset: args[0].Offset, Args: args}
}

// conjunction joins two conditions. The first may be nil, and may be changed.
func conjunction(first, second *plan.Expr) *plan.Expr {
	if first == nil {
		return second
	}
	if first.Op != plan.And || len(first.Args) == 0 {
		return predicate(plan.And, append(first.Conjuncts(), second)...)
	}
	first.Args = append(first.Args, second)
	return first
}

// and joins conditions, any of which may be nil.
func and(conditions ...*plan.Expr) *plan.Expr {
	var conjuncts []*plan.Expr
	for _, condition := range conditions {
		conjuncts = append(conjuncts, condition.Conjuncts()...)
	}
	switch len(conjuncts) {
	case 0:
		return nil
	case 1:
		return conjuncts[0]
	default:
		return predicate(plan.And, conjuncts...)
	}
}

// addConjunct adds a conjunct to a condition that nothing else shares, in constant time.
func addConjunct(condition **plan.Expr, conjunct *plan.Expr) {
	if *condition != nil && (*condition).Op == plan.And {
		(*condition).Args = append((*condition).Args, conjunct)
	} else {
		*condition = and(*condition, conjunct)
	}
}

// rebuild copies an expression, and lets change alter each copy after those below it. Subqueries are shared.
func rebuild(e *plan.Expr, change func(*plan.Expr)) *plan.Expr {
	copied := *e
	copied.Args = make([]*plan.Expr, len(e.Args))
	for i, arg := range e.Args {
		copied.Args[i] = rebuild(arg, change)
	}
	change(&copied)
	return &copied
}

// bind returns a copy of e, which may be nil, that finds a value in place of a slot.
func bind(e *plan.Expr, slot plan.Slot, value *plan.Expr) *plan.Expr {
	if e == nil {
		return nil
	}
	unchanged := func(*plan.Expr) {}
	if contains(e, func(e *plan.Expr) bool { return e.Query != nil && slices.Contains(usageOf(e).slots, slot) }) {
		return &plan.Expr{Op: plan.Let, Type: e.Type, Offset: e.Offset, Slot: slot, Args: []*plan.Expr{rebuild(value, unchanged), rebuild(e, unchanged)}}
	}
	return rebuild(e, func(e *plan.Expr) {
		if e.Op == plan.Variable && e.Slot == slot {
			offset := e.Offset
			*e = *rebuild(value, unchanged)
			e.Offset = offset
		}
	})
}

// usage gathers what an expression depends on, inside its subqueries too. Those
// must not have been planned yet.
type usage struct {
	slots    []plan.Slot
	volatile bool
	// subqueries is how many hold the part being read, and deepest the most that did.
	subqueries, deepest int
}

func usageOf(e *plan.Expr) usage {
	var u usage
	u.expr(e)
	return u
}

// isOnly reports whether the expression reads one slot and nothing else.
func (u usage) isOnly(slot plan.Slot) bool {
	return len(u.slots) > 0 && u.deepest == 0 && !slices.ContainsFunc(u.slots, func(other plan.Slot) bool { return other != slot })
}

func (u *usage) expr(e *plan.Expr) {
	e.Walk(func(e *plan.Expr) {
		switch {
		case e.Op == plan.Variable:
			u.slots = append(u.slots, e.Slot)
		case e.Func != nil:
			u.volatile = u.volatile || e.Func.Volatile
		case e.Query != nil:
			u.subqueries++
			u.deepest = max(u.deepest, u.subqueries)
			u.pipeline(e.Query)
			u.subqueries--
			if e.Op == plan.Collect {
				u.slots = append(u.slots, e.Slot)
			}
		}
	})
}

func (u *usage) pipeline(p *plan.Pipeline) {
	for _, step := range p.Steps {
		for _, e := range plan.Exprs(step) {
			u.expr(e)
		}
		for _, body := range step.Bodies() {
			u.pipeline(body)
		}
		u.slots = append(u.slots, step.Reads().Slots...)
		if scan, isScan := step.(*plan.ScanWith); isScan && scan.Varies() { // its rows change, though no slot tells
			u.volatile = true
		}
	}
}

// mayFail reports whether some row could make a condition raise an error.
func mayFail(condition *plan.Expr) bool {
	return condition.Type&^datum.TypeBool != 0 || mayRaise(condition)
}

// mayRaise is mayFail for an expression of any type.
func mayRaise(e *plan.Expr) bool {
	return contains(e, func(e *plan.Expr) bool {
		allAre := func(t datum.Type) bool {
			return !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return arg.Type&^t != 0 })
		}
		switch e.Op {
		case plan.Literal, plan.Parameter, plan.Variable, plan.List, plan.Map, plan.IsNull, plan.IsNotNull,
			plan.Equal, plan.NotEqual, plan.Less, plan.LessOrEqual, plan.Greater, plan.GreaterOrEqual,
			plan.StartsWith, plan.EndsWith, plan.Contains:
			return false
		case plan.Property, plan.HasLabel, plan.HasAnyLabel:
			return !allAre(datum.TypeEntity)
		case plan.And, plan.Or, plan.Xor, plan.Not:
			return !allAre(datum.TypeBool)
		case plan.In:
			return e.Args[1].Type != datum.TypeList
		case plan.Exists, plan.Count:
			return !e.Query.Infallible
		default:
			return true
		}
	})
}
