package sqlbinder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// grouping gathers the aggregates and the window functions that one SELECT calls.
type grouping struct {
	step plan.Aggregate
	windowing
	// hasSet is whether one of its items gives a set.
	hasSet bool
	// callsGrouping is whether it calls GROUPING.
	callsGrouping bool
}

// refusingAggregates runs bind for a clause that may call none.
func (b *binder) refusingAggregates(clause string, bind func()) {
	grouping, place := b.grouping, b.place
	b.grouping, b.place = nil, clause
	bind()
	b.grouping, b.place = grouping, place
}

// addAggregate adds a call to a grouping, unless it has an equal one, and returns a read of the result.
func (b *binder) addAggregate(g *grouping, def *function.Def, t sqltype.Type, distinct bool, args ...typed) typed {
	exprs, offset := exprsOf(args), b.origin.Clause.Offset
	isShared := !slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return anywhere(e, isVolatile) })
	for _, c := range g.step.Calls {
		if isShared && c.Func == def && c.Distinct == distinct && slices.EqualFunc(c.Args, exprs, func(a, b *plan.Expr) bool { return same(a, b) }) {
			return typed{b.statement.Ref(c.Result, offset), t}
		}
	}
	result := b.newVariable("", t, offset)
	g.step.Calls = append(g.step.Calls, plan.AggregateCall{Func: def, Args: exprs, Distinct: distinct, Result: result.Slot})
	return result
}

// group emits the steps that merge rows, and rewrites what comes after to read the merged ones.
func (b *binder) group(g *grouping, s *sqlast.Select, results, after relation) {
	if g.hasSet {
		panic(misplacedSet(s.Offset()))
	}
	b.refuseRecursiveGroups(g, s.Offset())
	var keys relation
	b.refusingAggregates("GROUP BY", func() {
		for _, written := range s.GroupBy {
			key := b.resultOrExpr(written, results, "GROUP BY")
			if anywhere(key.Expr, g.isResult) {
				panic(invalid("GroupingError", written.Offset(), "aggregate functions are not allowed in GROUP BY"))
			}
			if anywhere(key.Expr, func(e *plan.Expr) bool { return e.Func == &groupingCall }) {
				panic(invalid("GroupingError", written.Offset(), "grouping operations are not allowed in GROUP BY"))
			}
			if anywhere(key.Expr, g.isWindowResult) {
				panic(invalid("WindowingError", written.Offset(), "window functions are not allowed in GROUP BY"))
			}
			keys = append(keys, column{typed: key})
		}
	})
	var set typed
	grouped, common := keys, keys
	if s.GroupingSets != nil {
		var sets [][]int
		sets, keys = withoutRepeats(s.GroupingSets, keys)
		set, grouped, common = b.repeatForSets(g, sets, keys)
		grouped = append(grouped, column{typed: set.copy()})
	}
	computed := b.groupBy(g, grouped)
	for i, c := range slices.Concat(after, g.inputs()) {
		walk(c.Expr, func(e *plan.Expr) {
			// A literal stands for a key only as a whole column, which a set that leaves the key out makes null.
			mayBeKey := e.Op != plan.Literal || s.GroupingSets != nil && i < len(after) && e == c.Expr
			if at := positionOf(typed{Expr: e}, keys); at >= 0 && mayBeKey {
				*e = *computed[at].at(e.Offset).Expr
			} else if e.Func == &groupingCall {
				*e = *b.groupingValue(e, set, keys).Expr
			} else {
				b.requireGrouped(g, common, e)
			}
		})
	}
	b.emit(&g.step)
}

// groupBy gives a grouping its keys, and returns them as they are read after it.
func (b *binder) groupBy(g *grouping, keys relation) relation {
	keys = b.computed(keys)
	g.step.Keys = b.computed(keys.each(equalityKey)).slots()
	for i, key := range keys {
		if sqltype.EqualityKey(key.of) != nil { // a group shows the first of its equal values
			keys[i].typed = b.addAggregate(g, &sqlfunction.First, key.of, false, key.copy())
		}
	}
	return keys
}

func (g *grouping) isResult(e *plan.Expr) bool {
	return e.Op == plan.Variable && slices.ContainsFunc(g.step.Calls, func(c plan.AggregateCall) bool { return c.Result == e.Slot })
}

// requireGrouped refuses a column that is neither grouped nor aggregated. As in PostgreSQL, grouping by
// a table's primary key allows all its columns, and its row is then added to the keys.
func (b *binder) requireGrouped(g *grouping, keys relation, e *plan.Expr) {
	source := e
	if e.Op == plan.Property || e.Op == plan.Index {
		source = e.Args[0]
	}
	if source.Op != plan.Variable || !b.inputs.Has(source.Slot) || slices.Contains(g.step.Keys, source.Slot) {
		return
	}
	if table := b.tableOf[source.Slot]; table != nil && table.PrimaryKey() != nil &&
		!slices.ContainsFunc(table.PrimaryKey(), func(name string) bool { return positionOf(property(source, table.Column(name)), keys) < 0 }) {
		g.step.Keys = append(g.step.Keys, source.Slot)
		return
	}
	name := b.statement.Slots[source.Slot].Name
	for _, c := range b.scope.columns {
		if same(c.Expr, e) || same(c.Expr, source) {
			name = strings.TrimPrefix(c.table+"."+c.name, ".")
		}
	}
	panic(invalid("GroupingError", e.Offset, `column "%s" must appear in the GROUP BY clause or be used in an aggregate function`, name))
}
