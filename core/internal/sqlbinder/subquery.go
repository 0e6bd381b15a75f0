package sqlbinder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// subquery makes an expression that runs the steps that write emits.
func (b *binder) subquery(op plan.Op, t sqltype.Type, offset int, write func()) typed {
	body, correlated := b.nested(frame{isSubquery: true}, write)
	e := node(op, t, offset)
	e.Query, e.Uncorrelated = body, !correlated
	return e
}

func (b *binder) exists(offset int, write func()) typed {
	return b.subquery(plan.Exists, boolean, offset, write)
}

// collect makes the list of a value for each row of the steps that write emits.
func (b *binder) collect(offset int, write func() typed) typed {
	var value typed
	e := b.subquery(plan.Collect, agtype, offset, func() { value = b.computedValue(write()) })
	e.Slot, e.Type, e.of = value.Slot, datum.TypeList, value.of.ArrayType()
	return e
}

func (b *binder) subqueryValue(written *sqlast.Subquery) typed {
	offset := written.Offset()
	if written.Kind == sqlast.Exists {
		return b.exists(offset, func() { b.query(written.Query) })
	}
	var t sqltype.Type
	values := b.collect(offset, func() typed {
		columns := b.query(written.Query)
		if len(columns) != 1 {
			panic(syntaxError(offset, "subquery must return only one column"))
		}
		if written.Kind == sqlast.ArrayOf {
			columns[0].typed = unpadded(columns[0].typed)
		}
		t = columns[0].of
		if written.Kind == sqlast.Scalar { // a second row is enough to refuse it
			b.emit(&plan.Limit{Origin: b.origin, Count: b.literal(int64(2), offset).Expr})
		}
		return columns[0].typed
	})
	if written.Kind == sqlast.ArrayOf {
		return stacked(values, t)
	}
	return call(&sqlfunction.OnlyRow, t, offset, values)
}

// quantified binds ANY or ALL. Unless exact, it may give false in place of null, since a WHERE drops the row for either.
func (b *binder) quantified(written *sqlast.Quantified, exact bool) typed {
	left := b.row(written.Left)
	sub, isSubquery := written.Right.(*sqlast.Subquery)
	if !isSubquery || sub.Kind != sqlast.Scalar {
		if isRow(written.Left) { // which an array holds as a list
			left = []typed{list(written.Offset(), left...)}
		}
		return b.quantifiedOverArray(written, left[0])
	}
	// x op ALL (rows) is false just when some row fails the test.
	op := written.Op
	if written.All && op == "<>" {
		op = "="
	}
	found := b.let(left, func(left []typed) typed {
		someRow := func(wanted func(compared typed) typed) typed {
			return b.exists(written.Offset(), func() {
				compared := b.compareRows(op, written.Offset(), copies(left), b.comparedColumns(sub, len(left)))
				if written.All && op == written.Op {
					compared = test(plan.Not, compared)
				}
				b.require(wanted(compared).Expr)
			})
		}
		passes := someRow(func(compared typed) typed { return compared })
		if !exact {
			return passes
		}
		var unknown typed
		if len(left) == 1 {
			unknown = b.comparesAsNull(left[0].copy(), sub)
		} else {
			unknown = someRow(func(compared typed) typed { return test(plan.IsNull, compared) })
		}
		return test(plan.Or, passes, test(plan.And, unknown, b.literal(nil, written.Offset())))
	})
	if written.All {
		return test(plan.Not, found)
	}
	return found
}

func (b *binder) comparedColumns(sub *sqlast.Subquery, want int) []typed {
	// A subquery with conditions is hashed and not merged, or each outer row would test them again.
	isWholeTable := func(plain *plainQuery) bool { return len(plain.match.Vertices) == 1 && plain.conditions == nil }
	columns := b.derivedOrMerged("", func() relation { return b.query(sub.Query) }, isWholeTable)
	if len(columns) > want {
		panic(syntaxError(sub.Offset(), "subquery has too many columns"))
	} else if len(columns) < want {
		panic(syntaxError(sub.Offset(), "subquery has too few columns"))
	}
	return columns.values()
}

// comparesAsNull is whether comparing a value with each of a subquery's gives null for any.
// It aggregates the subquery, so that an uncorrelated one is read only once.
func (b *binder) comparesAsNull(value typed, sub *sqlast.Subquery) typed {
	offset := sub.Offset()
	hasNull := b.item(b.collect(offset, func() typed {
		isNull := test(plan.IsNull, b.query(sub.Query)[0].copy())
		g := &grouping{step: plan.Aggregate{Origin: b.origin}}
		defer b.emit(&g.step)
		return b.addAggregate(g, function.Lookup("max"), boolean, false, isNull)
	}), 0, boolean)
	// With no rows, hasNull is null.
	return node(plan.Coalesce, boolean, offset, test(plan.GreaterOrEqual, hasNull, test(plan.IsNotNull, value)), b.literal(false, offset))
}
