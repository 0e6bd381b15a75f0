package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

var comparisons = map[string]plan.Op{
	"=": plan.Equal, "<>": plan.NotEqual, "<": plan.Less, "<=": plan.LessOrEqual, ">": plan.Greater, ">=": plan.GreaterOrEqual,
}

func (b *binder) compare(op string, offset int, left, right typed) typed {
	t, _ := sqltype.Common(left.of, right.of)
	left, right = b.comparable(op, offset, left, right)
	e := node(comparisons[op], boolean, offset, left, right)
	// Cypher's values have no order across their kinds, and NaN has none among their numbers.
	if isEquality(op) || t != agtype && t.Kind != sqltype.Unknown {
		e.Comparison = datum.Total
	}
	return e
}

func isEquality(op string) bool { return op == "=" || op == "<>" }

// comparable readies two values to be compared. It leaves a column bare where it can, so that its index serves.
func (b *binder) comparable(op string, offset int, left, right typed) (typed, typed) {
	t, found := sqltype.Common(left.of.Unsized(), right.of.Unsized())
	if !found {
		panic(noOperator(op, offset, left, right))
	}
	left, right = b.comparand(left, t), b.comparand(right, t)
	if isEquality(op) {
		return equalityKey(left), equalityKey(right)
	}
	return sortKey(left), sortKey(right)
}

// equalityKey is what the executor must group or match a value by, and sortKey what it must order it by.
func equalityKey(e typed) typed { return keyed(sqltype.EqualityKey(e.of), e) }

func sortKey(e typed) typed { return keyed(sqltype.SortKey(e.of), e) }

func keyed(key *function.Def, e typed) typed {
	if key == nil {
		return e
	}
	return call(key, agtype, e.Offset, e.copy())
}

// each applies equalityKey or sortKey to some columns.
func (r relation) each(key func(typed) typed) relation {
	keys := slices.Clone(r)
	for i, c := range r {
		keys[i].typed = key(c.typed)
	}
	return keys
}

// extreme binds min, max, least or greatest, given the function that chooses among values by their own order.
func (b *binder) extreme(values []typed, t sqltype.Type, choose func(t sqltype.Type, values ...typed) typed) typed {
	key := sqltype.SortKey(t)
	if key == nil {
		return choose(t, values...)
	}
	for i, value := range values {
		values[i] = call(sqlfunction.Keyed(key), agtype, value.Offset, value)
	}
	return b.item(choose(agtype, values...), 1, t)
}

func isIn(offset int, item, items typed) typed {
	e := node(plan.In, boolean, offset, equalityKey(item), equalityKey(items))
	e.Comparison = datum.Total
	return e
}

func (b *binder) comparand(e typed, t sqltype.Type) typed {
	switch k := e.of.Kind; {
	case k.IsNumber() && t.Kind.IsNumber(): // the executor compares any two exactly
		return e
	case k == sqltype.Unknown && t.Kind.IsNumber() && e.Op != plan.Literal:
		b.infer(e, t)
		e = call(&sqltype.AnyNumber, t, e.Offset, e)
		e.Type = datum.TypeNumber
		return e
	case k == sqltype.Unknown && t == agtype && e.Op == plan.Literal:
		// AGE needs '"Alice"' for a string. A literal that is not valid agtype is taken as a plain string.
		cast := e.as(t)
		_ = fault.Catch(func() { cast = b.cast(e, t, sqltype.Implicit) })
		return cast
	default:
		return b.cast(e, t, sqltype.Implicit)
	}
}

func isRow(written ast.Expr) bool {
	e, isOperation := written.(*sqlast.Operation)
	return isOperation && e.Op == sqlast.Row
}

// row binds (a, b, ...), or any other expression as a row of one.
func (b *binder) row(written ast.Expr) []typed {
	if e, isOperation := written.(*sqlast.Operation); isOperation && e.Op == sqlast.Row {
		return b.exprs(e.Args)
	}
	return []typed{b.expr(written)}
}

func (b *binder) single(row []typed) typed {
	if len(row) > 1 {
		panic(unsupported(row[0].Offset, "a row as a value is not supported, except to compare with another"))
	}
	return row[0]
}

func (b *binder) compareRows(op string, offset int, left, right []typed) typed {
	if len(left) != len(right) {
		panic(syntaxError(offset, "unequal number of entries in row expressions"))
	}
	if len(left) == 1 && op != sqlast.DistinctFrom {
		return b.asCondition(b.binary(op, offset, left[0], right[0]), "a comparison")
	}
	var ordered []typed
	pairs, join := make([]typed, len(left)), plan.Or
	for i := range pairs {
		switch op {
		case "=":
			pairs[i], join = b.compare(op, offset, left[i], right[i]), plan.And
		case "<>":
			pairs[i] = b.compare(op, offset, left[i], right[i])
		case sqlast.DistinctFrom:
			first, second := b.comparable("=", offset, left[i], right[i])
			pairs[i] = call(&sqlfunction.DistinctFrom, boolean, offset, first, second)
		default:
			first, second := b.comparable(op, offset, left[i], right[i])
			ordered = append(ordered, first, second)
		}
	}
	if pairs[0].Expr != nil {
		return test(join, pairs...)
	} else if _, isComparison := comparisons[op]; !isComparison {
		panic(noOperator(op, offset, left[0], right[0]))
	}
	order := call(&sqlfunction.CompareRows, bigint, offset, ordered...)
	return node(comparisons[op], boolean, offset, order, b.literal(int64(0), offset))
}

// asJoinKey negates an IS DISTINCT FROM between columns as an equality, which a join can hash. Nulls within lists are equal.
func asJoinKey(distinct typed) (equal typed, found bool) {
	pairs := []*plan.Expr{distinct.Expr}
	if distinct.Op == plan.Or {
		pairs = distinct.Args
	}
	var equalities []typed
	for _, pair := range pairs {
		isFixed := func(side *plan.Expr) bool {
			return !anywhere(side, func(e *plan.Expr) bool { return e.Op == plan.Variable })
		}
		if pair.Func != &sqlfunction.DistinctFrom || slices.ContainsFunc(pair.Args, isFixed) {
			return equal, false
		}
		equal = node(plan.Equal, boolean, pair.Offset, list(pair.Offset, typed{pair.Args[0], agtype}), list(pair.Offset, typed{pair.Args[1], agtype}))
		equal.Comparison = datum.Total
		equalities = append(equalities, equal)
	}
	return test(plan.And, equalities...), true
}

// in binds IN with a list.
func (b *binder) in(written *sqlast.Operation) typed {
	left, offset := b.row(written.Args[0]), written.Offset()
	if len(left) > 1 {
		return b.let(left, func(left []typed) typed {
			var tests []typed
			for _, item := range written.Args[1:] {
				tests = append(tests, b.compareRows("=", offset, copies(left), b.row(item)))
			}
			return test(plan.Or, tests...)
		})
	}
	items, t := b.exprs(written.Args[1:]), left[0].of.Unsized()
	for _, item := range items {
		var found bool
		t, found = sqltype.Common(t, item.of.Unsized())
		if !found {
			panic(noOperator("=", offset, left[0], item))
		}
	}
	for i, item := range items {
		items[i] = b.comparand(item, t)
	}
	return isIn(offset, b.comparand(left[0], t), typed{list(offset, items...).Expr, t.ArrayType()})
}

func noOperator(op string, offset int, operands ...typed) *fault.Error {
	written := op + " " + operands[0].of.Unsized().String()
	if len(operands) > 1 {
		written = operands[0].of.Unsized().String() + " " + op + " " + operands[1].of.Unsized().String()
	}
	return mismatch("UndefinedFunction", offset, "operator does not exist: %s", written)
}
