package sqlbinder

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// sortKeys is a bound ORDER BY: a column for each key that is written.
type sortKeys struct {
	columns relation
	written []sqlast.SortKey
	// isDone is set if the rows are in that order already.
	isDone bool
}

func (b *binder) sortKeys(written []sqlast.SortKey, results relation) sortKeys {
	keys := sortKeys{written: written}
	for _, key := range written {
		keys.columns = append(keys.columns, column{typed: b.resultOrExpr(key.Value, results, "ORDER BY")})
	}
	return keys
}

// resultOrExpr binds a key, which may give one of the query's own columns by its number or its name.
func (b *binder) resultOrExpr(written ast.Expr, results relation, clause string) typed {
	offset := written.Offset()
	switch e := written.(type) {
	case *sqlast.Decimal:
		panic(syntaxError(offset, "non-integer constant in %s", clause))
	case *ast.Literal:
		position, isInteger := e.Value.(int64)
		if !isInteger {
			panic(syntaxError(offset, "non-integer constant in %s", clause))
		} else if position < 1 || position > int64(len(results)) {
			panic(invalid("InvalidColumnReference", offset, "%s position %d is not in select list", clause, position))
		}
		return results[position-1].copy()
	case *sqlast.Column:
		found := results.named("", e.Name)
		if e.Table != "" || found == nil || clause == "GROUP BY" && b.scope.columns.named("", e.Name) != nil {
			break
		}
		if slices.ContainsFunc(found, func(c column) bool { return !same(c.Expr, found[0].Expr) }) {
			panic(invalid("AmbiguousColumn", offset, `%s "%s" is ambiguous`, clause, e.Name))
		}
		return found[0].copy()
	}
	return b.expr(written)
}

func (b *binder) sort(keys sortKeys) {
	if len(keys.columns) == 0 || keys.isDone {
		return
	}
	step := &plan.Sort{Origin: b.origin}
	for i, key := range b.computed(keys.columns.each(sortKey)) {
		// Null sorts as the largest value, so the other way takes a key of its own.
		written := keys.written[i]
		if written.NullsFirst != written.Descending {
			isNull := b.computedValue(test(plan.IsNull, key.copy()))
			step.Keys = append(step.Keys, plan.SortKey{Slot: isNull.Slot, Descending: written.NullsFirst})
		}
		step.Keys = append(step.Keys, plan.SortKey{Slot: key.Slot, Descending: written.Descending})
	}
	b.emit(step)
}

// limitWithTies follows the Sort of a query's ORDER BY. It keeps the rows whose rank is within the limit.
func (b *binder) limitWithTies(q *sqlast.Query) {
	var order []plan.Slot
	for _, step := range b.steps {
		if sort, isSort := step.(*plan.Sort); isSort {
			order = sort.Reads().Slots
		}
	}
	rank := b.rankRows(plan.Rank, order, q.Limit.Offset())
	count, zero := typed{b.rowCount(q.Limit, "LIMIT", math.MaxInt64), bigint}, b.literal(int64(0), rank.Offset)
	skip := cmp.Or(b.rowCount(q.Skip, "OFFSET", 0), zero.copy().Expr)
	place := node(plan.Subtract, bigint, rank.Offset, rank, typed{skip, bigint}.copy())
	b.filter(test(plan.LessOrEqual, place, count.copy()))
	// This Limit refuses a negative count, and gives nothing for a count of 0.
	all := node(plan.Case, bigint, rank.Offset, test(plan.Greater, count.copy(), zero), b.literal(int64(math.MaxInt64), rank.Offset), count)
	b.emit(&plan.Limit{Origin: b.origin, Skip: skip, Count: all.Expr})
}

// rowCount binds the operand of LIMIT or OFFSET, if there is one.
func (b *binder) rowCount(written ast.Expr, clause string, ifNull int64) *plan.Expr {
	if written == nil {
		return nil
	}
	var count typed
	floor := b.nextSlot()
	b.refusingAggregates(clause, func() { count = b.expr(written) })
	if anywhere(count.Expr, func(e *plan.Expr) bool { return e.Op == plan.Variable && e.Slot < floor }) {
		panic(unsupported(count.Offset, "a %s that depends on an outer query's row is not supported", clause))
	}
	if sqltype.Needs(count.of, bigint) > sqltype.Assignment {
		panic(mismatch("DatatypeMismatch", count.Offset, "argument of %s must be type bigint, not type %s", clause, count.of.Kind))
	}
	count = b.cast(count, bigint, sqltype.Assignment)
	if n, isKnown := count.Literal.(int64); isKnown && n < 0 {
		panic(fault.New(fault.Argument, "NegativeIntegerArgument", "%s must not be negative", clause).At(count.Offset))
	} else if isKnown {
		return count.Expr
	}
	return node(plan.Coalesce, bigint, count.Offset, count, b.literal(ifNull, count.Offset)).Expr
}
