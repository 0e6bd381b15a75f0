package binder

import (
	"fmt"
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) expr(written ast.Expr) *plan.Expr {
	if b.checkpoint != nil {
		b.checkpoint()
	}
	switch e := written.(type) {
	case *ast.Literal:
		return b.literal(e.Value, e.Offset())
	case *ast.Parameter:
		return b.parameter(e.Name, e.Offset())
	case *ast.Variable:
		return b.variable(e)
	case *ast.Subject:
		return b.clone(b.subject)
	case *ast.TypeTest:
		return b.typeTest(e)
	case *ast.Property:
		return b.property(e)
	case *ast.Index:
		return b.node(plan.Index, datum.TypeAny, e.Offset(), b.expr(e.Owner), b.expr(e.Index))
	case *ast.Slice:
		return b.slice(e)
	case *ast.LabelTest:
		return b.labelExpr(e)
	case *ast.Cast:
		return b.cast(e)
	case *ast.List:
		return b.node(plan.List, datum.TypeList, e.Offset(), b.exprs(e.Items)...)
	case *ast.Map:
		return b.mapLiteral(e)
	case *ast.MapProjection:
		return b.mapProjection(e)
	case *ast.Call:
		return b.call(e)
	case *ast.Unary:
		return b.unary(e)
	case *ast.Binary:
		return b.binary(e, b.expr(e.Left), b.expr(e.Right))
	case *ast.Logical:
		return b.logical(e)
	case *ast.Chain:
		return b.chain(e.Links, b.expr(e.Links[0].Left))
	case *ast.Case:
		return b.caseExpr(e)
	case *ast.Loop:
		return b.loop(e)
	case *ast.Reduce:
		return b.reduce(e)
	case *ast.PatternExpr:
		return b.patternValue(e)
	case *ast.PatternComprehension:
		return b.collectMatches(e.Text, e.Offset(), e.Path, e.Where, e.Result)
	case *ast.Subquery:
		return b.subquery(e)
	}
	panic(fmt.Sprintf("binder: unknown expression %T", written))
}

// variable reads NaN, Inf and Infinity as Neo4j does, unless a variable has the name.
func (b *binder) variable(written *ast.Variable) *plan.Expr {
	name, offset := written.Name, written.Offset()
	if _, found := b.scope.lookup(name); !found {
		switch strings.ToLower(name) {
		case "nan":
			return b.node(plan.Divide, datum.TypeFloat, offset, b.literal(0.0, offset), b.literal(0.0, offset))
		case "inf", "infinity":
			return b.node(plan.Divide, datum.TypeFloat, offset, b.literal(1.0, offset), b.literal(0.0, offset))
		}
	}
	return b.ref(b.resolve(name, offset), offset)
}

func (b *binder) exprs(written []ast.Expr) []*plan.Expr {
	bound := make([]*plan.Expr, len(written))
	for i, e := range written {
		bound[i] = b.expr(e)
	}
	return bound
}

// exprOr binds an expression that may be left out, in which case it is a literal.
func (b *binder) exprOr(written ast.Expr, otherwise any, offset int) *plan.Expr {
	if written == nil {
		return b.literal(otherwise, offset)
	}
	return b.expr(written)
}

// condition binds what user needs to be true or false. Only there may a pattern stand.
func (b *binder) condition(written ast.Expr, user string) *plan.Expr {
	if pattern, ok := written.(*ast.PatternExpr); ok {
		return b.patternPredicate(pattern)
	}
	return require(b.expr(written), datum.TypeBool, user)
}

func (b *binder) property(written *ast.Property) *plan.Expr {
	owner := b.expr(written.Owner)
	if isOnly(owner.Type, withoutProperties) {
		class := fault.Type
		if owner.Type == datum.TypePath {
			class = fault.Syntax // as the TCK has it
		}
		panic(fault.New(class, "InvalidArgumentType", "%s has no properties, so .%s cannot be read", article(owner.Type), written.Key).At(written.Offset()))
	}
	e := b.node(plan.Property, datum.TypeAny, written.Offset(), owner)
	e.Name = written.Key
	return e
}

func (b *binder) slice(written *ast.Slice) *plan.Expr {
	offset := written.Offset()
	return b.node(plan.Slice, datum.TypeList, offset,
		b.expr(written.List), b.exprOr(written.From, int64(0), offset), b.exprOr(written.To, int64(math.MaxInt64), offset))
}

// mapLiteral binds a map, whose keys come out distinct: the last value of each counts.
func (b *binder) mapLiteral(written *ast.Map) *plan.Expr {
	e := b.node(plan.Map, datum.TypeMap, written.Offset(), b.exprs(written.Values)...)
	if e.Keys = distinct(written.Keys); len(e.Keys) < len(written.Keys) {
		var last table[string, *plan.Expr]
		for i, key := range written.Keys {
			last.put(key, e.Args[i])
		}
		e.Args = e.Args[:0]
		for _, kept := range last.entries {
			e.Args = append(e.Args, kept.value)
		}
	}
	return e
}

func (b *binder) mapProjection(written *ast.MapProjection) *plan.Expr {
	owner := b.expr(written.Owner)
	if isOnly(owner.Type, withoutProperties) {
		panic(mismatch(owner, datum.TypeMap|datum.TypeEntity, "a map projection"))
	}
	e := b.mapLiteral(&written.Entries)
	e.Op, e.Offset, e.Literal = plan.MapProjection, written.Offset(), written.All
	e.Args = append([]*plan.Expr{owner}, e.Args...)
	return e
}

func (b *binder) caseExpr(written *ast.Case) *plan.Expr {
	var subject, shared *plan.Expr
	if written.Subject != nil {
		subject = b.expr(written.Subject)
		shared = b.share(subject)
	}
	args, t := make([]*plan.Expr, 0, 2*len(written.Arms)+1), datum.TypeNull
	for _, arm := range written.Arms {
		when, then := b.when(arm.When, shared), b.expr(arm.Then)
		args, t = append(args, when, then), t|then.Type
	}
	otherwise := b.exprOr(written.Else, nil, written.Offset())
	return b.let(shared, subject, b.node(plan.Case, t|otherwise.Type, written.Offset(), append(args, otherwise)...))
}

// when binds the test of one arm of a CASE, which may have no subject.
func (b *binder) when(written []ast.Expr, subject *plan.Expr) *plan.Expr {
	if subject == nil {
		return b.condition(written[0], "WHEN")
	}
	outer := b.subject
	b.subject = subject
	tests := b.exprs(written)
	b.subject = outer
	if len(tests) == 1 {
		return tests[0]
	}
	return b.node(plan.Or, datum.TypeBool, tests[0].Offset, tests...)
}
