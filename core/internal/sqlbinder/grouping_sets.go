package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Grouping sets need no operator of their own. Each row is repeated for each set, with null for the keys
// that the set leaves out, and the set is one more key. A set is a number, with a bit for each key left out.

const mostSetKeys = 32

// groupingCall marks a call of GROUPING until its keys are known.
var groupingCall = function.Def{Name: "grouping"}

// groupingFunction binds GROUPING(key, ...).
func (b *binder) groupingFunction(written *sqlast.Call) typed {
	if b.grouping == nil || len(written.Args) == 0 || len(written.Args) >= mostSetKeys {
		panic(invalid("GroupingError", written.Offset(), "GROUPING takes from 1 to %d keys, and may stand only where an aggregate may", mostSetKeys-1))
	}
	b.grouping.callsGrouping = true
	return call(&groupingCall, sqltype.Integer.Type(), written.Offset(), b.exprs(written.Args)...)
}

// withoutRepeats returns each key once, and the sets with the positions that the keys then have.
func withoutRepeats(written [][]int, keys relation) (sets [][]int, distinct relation) {
	moved := make([]int, len(keys))
	for i, key := range keys {
		moved[i] = positionOf(key.typed, distinct)
		if moved[i] < 0 {
			moved[i], distinct = len(distinct), append(distinct, key)
		}
		if len(distinct) > mostSetKeys {
			panic(tooLarge(key.Offset, "grouping sets may have at most %d different keys", mostSetKeys))
		}
	}
	sets = make([][]int, len(written))
	for i, positions := range written {
		for _, position := range positions {
			sets[i] = append(sets[i], moved[position])
		}
	}
	return sets, distinct
}

// repeatForSets gives each row once for each set. It returns the set, the keys as that leaves them, and those that every set has.
func (b *binder) repeatForSets(g *grouping, sets [][]int, keys relation) (set typed, masked, common relation) {
	offset := b.origin.Clause.Offset
	var numbers []typed
	var everLeftOut int64
	for i, positions := range sets {
		leftOut := int64(1)<<len(keys) - 1
		for _, position := range positions {
			leftOut &^= 1 << position
		}
		numbers, everLeftOut = append(numbers, b.literal(int64(i)<<mostSetKeys|leftOut, offset)), everLeftOut|leftOut
	}
	masked, set = b.computed(keys), b.newVariable("set", bigint, offset)
	unwind := &plan.Unwind{Origin: b.origin, List: list(offset, numbers...).Expr, Item: set.Slot}
	if slices.ContainsFunc(sets, func(positions []int) bool { return positions == nil }) {
		isReal := b.orRowOfNulls(g, masked)
		b.emit(unwind)
		all := b.literal(int64(1)<<len(keys)-1, offset)
		b.filter(test(plan.Or, test(plan.IsNotNull, isReal), test(plan.Equal, b.overloaded("&", offset, set.copy(), all.copy()), all)))
	} else {
		b.emit(unwind)
	}
	for at, key := range masked {
		if everLeftOut&(1<<at) == 0 {
			common = append(common, keys[at])
			continue
		}
		masked[at].typed = node(plan.Case, key.of, offset, test(plan.Equal, b.leavesOut(set, at), b.literal(int64(0), offset)), key.copy(), b.literal(nil, offset))
	}
	return set, masked, common
}

// orRowOfNulls has the steps so far give a row of nulls if they give none, since an empty set has a group even then.
// Aggregates skip that row. It returns a value that is null in that row alone.
func (b *binder) orRowOfNulls(g *grouping, keys relation) typed {
	isReal := b.computedValue(b.literal(true, b.origin.Clause.Offset))
	fresh := append(relation{{typed: isReal}}, keys...)
	for i := range g.step.Calls {
		c := &g.step.Calls[i]
		if len(c.Args) == 0 {
			c.Args = []*plan.Expr{isReal.copy().Expr}
		}
		for at, arg := range c.Args {
			value := b.computedValue(typed{arg, agtype})
			c.Args[at], fresh = value.Expr, append(fresh, column{typed: value})
		}
	}
	b.steps = []plan.Step{&plan.Apply{Origin: b.origin, Body: &plan.Pipeline{Steps: b.steps}, Returns: true, Optional: true, Fresh: fresh.slots()}}
	return isReal.copy()
}

var bitOf = function.Def{Name: "bit", Params: sqltype.TakesAny, Call: func(_ *function.Env, args []datum.Value) datum.Value {
	return datum.Int(args[0].Int() >> args[1].Int() & 1)
}}

// leavesOut is 1 if a set leaves out the key at a position, and otherwise 0.
func (b *binder) leavesOut(set typed, position int) typed {
	return call(&bitOf, bigint, set.Offset, set.copy(), b.literal(int64(position), set.Offset))
}

// groupingValue is what a call of GROUPING gives. set has no Expr for a plain GROUP BY.
func (b *binder) groupingValue(e *plan.Expr, set typed, keys relation) typed {
	value := b.literal(int64(0), e.Offset)
	for _, arg := range e.Args {
		at := positionOf(typed{Expr: arg}, keys)
		if at < 0 {
			panic(invalid("GroupingError", arg.Offset, "arguments to GROUPING must be grouping expressions of the associated query level"))
		}
		if set.Expr != nil {
			value = node(plan.Add, bigint, e.Offset, node(plan.Multiply, bigint, e.Offset, value, b.literal(int64(2), e.Offset)), b.leavesOut(set, at))
		}
	}
	return value
}
