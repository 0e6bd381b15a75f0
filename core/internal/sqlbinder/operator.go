package sqlbinder

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (b *binder) operation(written *sqlast.Operation) typed {
	if value, found := b.recordOperation(written); found {
		return value
	}
	op, offset := written.Op, written.Offset()
	switch _, isComparison := comparisons[op]; {
	case op == sqlast.And, op == sqlast.Or, op == sqlast.Not:
		return b.logical(written)
	case op == sqlast.IsTrue, op == sqlast.IsFalse:
		is := test(plan.Equal, b.condition(written.Args[0], op), b.literal(op == sqlast.IsTrue, offset))
		return test(plan.Coalesce, is, b.literal(false, offset))
	case op == sqlast.IsNull, op == sqlast.IsNotNull:
		values := b.row(written.Args[0])
		for i, value := range values {
			values[i] = test(map[string]plan.Op{sqlast.IsNull: plan.IsNull, sqlast.IsNotNull: plan.IsNotNull}[op], value)
		}
		return test(plan.And, values...)
	case isComparison, op == sqlast.DistinctFrom:
		return b.compareRows(op, offset, b.row(written.Args[0]), b.row(written.Args[1]))
	case op == sqlast.In:
		return b.in(written)
	case op == sqlast.Subscript:
		return b.subscript(written)
	case op == sqlast.Row:
		return b.single(b.row(written))
	}
	switch args := b.exprs(written.Args); {
	case op == sqlast.Between:
		return b.let(args[:1], func(value []typed) typed {
			return test(plan.And, b.compare(">=", offset, value[0].copy(), args[1]), b.compare("<=", offset, value[0].copy(), args[2]))
		})
	case op == sqlast.Array:
		return b.arrayOf(offset, args)
	case len(args) == 1:
		return b.unary(op, offset, args[0])
	case len(args) == 2:
		return b.binary(op, offset, args[0], args[1])
	default:
		return b.overloaded(op, offset, args...)
	}
}

func (b *binder) logical(written *sqlast.Operation) typed {
	operands := make([]typed, len(written.Args))
	for i, operand := range written.Args {
		operands[i] = b.condition(operand, written.Op)
	}
	if written.Op == sqlast.Not {
		if equal, found := asJoinKey(operands[0]); found {
			return equal
		}
	}
	return node(map[string]plan.Op{sqlast.And: plan.And, sqlast.Or: plan.Or, sqlast.Not: plan.Not}[written.Op], boolean, written.Offset(), operands...)
}

func (b *binder) unary(op string, offset int, operand typed) typed {
	switch k := operand.of.Kind; {
	case k == sqltype.JSONB:
		return b.unary(op, offset, b.cast(operand, agtype, sqltype.Implicit))
	case op == "~" || !k.IsNumber() && k != sqltype.Interval && k != sqltype.Agtype && k != sqltype.Unknown:
		return b.overloaded(op, offset, operand)
	case op == "+":
		return operand
	default:
		return rangeChecked(node(plan.Negate, operand.of.Unsized(), offset, operand))
	}
}

// rangeChecked refuses a result that is past the range of its type, as the executor does for a bigint.
func rangeChecked(e typed) typed {
	if k := e.of.Kind; k == sqltype.Smallint || k == sqltype.Integer {
		return call(sqltype.Cast(bigint, e.of, sqltype.Assignment), e.of, e.Offset, e)
	} else if k == sqltype.Real {
		return call(sqltype.Cast(sqltype.Double.Type(), e.of, sqltype.Assignment), e.of, e.Offset, e)
	}
	return e
}

var arithmetic = map[string]plan.Op{"+": plan.Add, "-": plan.Subtract, "*": plan.Multiply, "/": plan.Divide, "%": plan.Modulo}

func (b *binder) binary(op string, offset int, left, right typed) typed {
	_, isComparison := comparisons[op]
	operation, isArithmetic := arithmetic[op]
	t, isMatched := sqltype.Common(left.of.Unsized(), right.of.Unsized())
	switch {
	case isComparison:
		return b.compare(op, offset, left, right)
	case isJSONOperation(op, left.of, right.of):
		return b.jsonOperation(op, offset, left, right)
	case isArrayOperation(op, left.of, right.of):
		return b.arrayOperation(op, offset, left, right)
	case isArithmetic && t == jsonb:
		return b.binary(op, offset, b.cast(left, agtype, sqltype.Implicit), b.cast(right, agtype, sqltype.Implicit))
	case isArithmetic && t.Kind == sqltype.Unknown && left.Op == plan.Literal && right.Op == plan.Literal:
		panic(mismatch("AmbiguousFunction", offset, "operator is not unique: unknown %s unknown; strings are joined with ||", op))
	case isArithmetic && isMatched && (t.Kind.IsNumber() || t.Kind == sqltype.Agtype || t.Kind == sqltype.Unknown):
		if t.Kind == sqltype.Real && left.of.Kind != right.of.Kind {
			t.Kind = sqltype.Double
		}
		left, right = b.cast(left, t, sqltype.Implicit), b.cast(right, t, sqltype.Implicit)
		e, isFloat := node(operation, t, offset, left, right), t.Kind == sqltype.Real || t.Kind == sqltype.Double
		if isFloat {
			e.Func = sqlfunction.FloatOperators[op]
		}
		if op != "%" {
			return rangeChecked(e)
		}
		if !isFloat { // floats have no remainder
			return e
		}
	case op == "||" && t.Kind != sqltype.Agtype && (left.of.Kind.IsText() || right.of.Kind.IsText() || min(left.of.Kind, right.of.Kind) == sqltype.Unknown),
		op == "||" && (left.of.Kind.IsText() || right.of.Kind.IsText()) && t.Items == sqltype.Unknown && left.of.Items == right.of.Items:
		return node(plan.Add, text, offset, b.cast(left, text, sqltype.Explicit), b.cast(right, text, sqltype.Explicit))
	case t.Kind == sqltype.Agtype && function.Lookup(op) != nil:
		return b.agtypeOperation(function.Lookup(op), offset, left, right)
	case op == sqlast.Like:
		// A plain prefix is what an index can find.
		pattern, _ := right.Literal.(string)
		prefix, isPrefix := strings.CutSuffix(pattern, "%")
		reachesPadding := left.of.Kind == sqltype.Char && strings.HasSuffix(prefix, " ")
		if isPrefix && left.of.Kind.IsText() && !strings.ContainsAny(prefix, `%_\`) && !reachesPadding {
			return node(plan.StartsWith, boolean, offset, left, b.literal(prefix, right.Offset))
		}
	}
	return b.overloaded(op, offset, left, right)
}

// agtypeOperation binds one of the operators that AGE has from jsonb.
func (b *binder) agtypeOperation(def *function.Def, offset int, left, right typed) typed {
	t := agtype
	switch def.Name {
	case "@>", "<@", "||":
		both := []typed{left, right}
		t = b.unify(def.Name, both)
		left, right = both[0], both[1]
	case "#>", "#>>", "?|", "?&":
		right = b.array(right, text)
	}
	switch def.Returns {
	case datum.TypeBool:
		t = boolean
	case datum.TypeString:
		t = text
	}
	return call(def, t, offset, left, right)
}
