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

func isCallOf(e *plan.Expr, name string) bool { return e.Op == plan.Call && e.Func.Name == name }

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

func clone(e *plan.Expr) *plan.Expr { return rebuild(e, func(*plan.Expr) {}) }

// bind returns a copy of e, which may be nil, that finds a value in place of a slot.
func bind(e *plan.Expr, slot plan.Slot, value *plan.Expr) *plan.Expr {
	if e == nil {
		return nil
	}
	if contains(e, func(e *plan.Expr) bool { return e.Query != nil && slices.Contains(usageOf(e).slots, slot) }) {
		return &plan.Expr{Op: plan.Let, Type: e.Type, Offset: e.Offset, Slot: slot, Args: []*plan.Expr{clone(value), clone(e)}}
	}
	return rebuild(e, func(e *plan.Expr) {
		if e.Op == plan.Variable && e.Slot == slot {
			offset := e.Offset
			*e = *clone(value)
			e.Offset = offset
		}
	})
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
