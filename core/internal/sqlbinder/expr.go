package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (b *binder) expr(written ast.Expr) typed {
	offset := written.Offset()
	b.enter(offset)
	defer b.leave()
	switch e := written.(type) {
	case *ast.Literal:
		return b.literal(e.Value, offset)
	case *sqlast.Decimal:
		return b.cast(b.literal(e.Text, offset), sqltype.Numeric.Type(), sqltype.Implicit)
	case *ast.Parameter:
		return b.parameter(e.Name, offset)
	case *sqlast.Column:
		return b.column(e)
	case *sqlast.Operation:
		return b.operation(e)
	case *sqlast.Call:
		return b.function(e)
	case *sqlast.Cast:
		return b.explicitCast(b.expr(e.Operand), e.Type, offset)
	case *sqlast.Case:
		return b.caseExpr(e)
	case *sqlast.Subquery:
		return b.subqueryValue(e)
	case *sqlast.Quantified:
		return b.quantified(e, true)
	case *sqlast.Default:
		panic(syntaxError(offset, "DEFAULT is not allowed in this context"))
	default:
		panic(unsupported(offset, "a whole row as a value is not supported; name its columns"))
	}
}

func (b *binder) exprs(written []ast.Expr) []typed {
	bound := make([]typed, len(written))
	for i, e := range written {
		bound[i] = b.expr(e)
	}
	return bound
}

func (b *binder) parameter(name string, offset int) typed {
	e := node(plan.Parameter, sqltype.Type{}, offset)
	e.Name = name
	// The list is searched only if a cypher() has added to it, since an INSERT may have thousands of parameters.
	_, isKnown := b.statement.ParameterTypes[name]
	if !isKnown && len(b.statement.Parameters) > len(b.statement.ParameterTypes) {
		isKnown = slices.ContainsFunc(b.statement.Parameters, func(other *plan.Expr) bool { return other.Name == name })
	}
	if !isKnown {
		b.statement.Parameters = append(b.statement.Parameters, e.copy().Expr)
		if b.statement.ParameterTypes == nil {
			b.statement.ParameterTypes = map[string]uint32{}
		}
		b.statement.ParameterTypes[name] = 0
	}
	return e
}

// infer notes the type that a value is wanted as, if it is a parameter that has none yet.
func (b *binder) infer(e typed, t sqltype.Type) {
	name := b.untypedParameter(e)
	if oid, isSQL := b.statement.ParameterTypes[name]; isSQL && oid == 0 && t.Kind != sqltype.Unknown {
		b.statement.ParameterTypes[name] = t.OID()
	}
}

// untypedParameter returns the name of the one that a value is, or nothing.
func (b *binder) untypedParameter(e typed) string {
	switch {
	case e.of.Kind != sqltype.Unknown:
		return ""
	case e.Op == plan.Parameter:
		return e.Name
	case e.Op == plan.Variable:
		return b.parameterIn[e.Slot]
	default:
		return ""
	}
}

// noteCopy follows a value into a slot, so that INSERT … SELECT $1 can still give that parameter its column's type.
func (b *binder) noteCopy(value typed, slot plan.Slot) {
	if name := b.untypedParameter(value); name != "" {
		if b.parameterIn == nil {
			b.parameterIn = map[plan.Slot]string{}
		}
		b.parameterIn[slot] = name
	}
}

// condition binds what user needs to be true or false.
func (b *binder) condition(written ast.Expr, user string) typed {
	return b.asCondition(b.expr(written), user)
}

func (b *binder) asCondition(e typed, user string) typed {
	if sqltype.Needs(e.of, boolean) > sqltype.Assignment {
		panic(mismatch("DatatypeMismatch", e.Offset, "argument of %s must be type boolean, not type %s", user, e.of.Kind))
	}
	return b.cast(e, boolean, sqltype.Assignment)
}

func (b *binder) caseExpr(written *sqlast.Case) typed {
	var subject []typed
	if written.Subject != nil {
		subject = []typed{b.expr(written.Subject)}
	}
	return b.let(subject, func(subject []typed) typed {
		otherwise := b.literal(nil, written.Offset())
		if written.Else != nil {
			otherwise = b.expr(written.Else)
		}
		results := append([]typed{otherwise}, b.exprs(written.Then)...)
		t := b.unify("CASE", results)
		var args []typed
		for i, when := range b.exprs(written.When) {
			if len(subject) > 0 {
				when = b.compare("=", when.Offset, subject[0].copy(), when)
			}
			args = append(args, b.asCondition(when, "CASE/WHEN"), results[1+i])
		}
		return node(plan.Case, t, written.Offset(), append(args, results[0])...)
	})
}
