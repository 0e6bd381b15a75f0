package binder

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (b *binder) call(written *ast.Call) *plan.Expr {
	name, offset := written.Name, written.Offset()
	def := function.Lookup(withoutTier(name))
	switch {
	case def == nil || def.IsOperator():
		panic(b.unknownFunction(name, offset))
	case written.Star && def.Name != "count":
		panic(syntaxError("UnexpectedSyntax", offset, "%s() cannot take a star; only count() can", name))
	case def.Aggregate != nil:
		if def.Writes {
			b.mustMayWrite(def.Name, offset)
		}
		return b.aggregate(written, def)
	case written.Distinct:
		panic(syntaxError("InvalidAggregation", offset, "%s() is not an aggregate, so it cannot take DISTINCT", name))
	case def.Lowered:
		return b.lower(def, offset, b.arguments(written, def))
	}
	return b.apply(def, offset, b.arguments(written, def)...)
}

func (b *binder) apply(def *function.Def, offset int, args ...*plan.Expr) *plan.Expr {
	e := b.node(plan.Call, def.Returns, offset, args...)
	e.Func = def
	return e
}

func (b *binder) unknownFunction(name string, offset int) *fault.Error {
	for _, procedure := range b.procedures() {
		if strings.EqualFold(procedure.Name, name) {
			return syntaxError("UnknownFunction", offset, "%s is a procedure, not a function; use CALL", procedure.Name)
		}
	}
	names := []string{"reduce", "all", "any", "none", "single", "shortestPath", "allShortestPaths"}
	for _, def := range function.All() {
		names = append(names, def.Name)
	}
	return syntaxError("UnknownFunction", offset, "there is no function %s%s", name, whyAbsent(name, names))
}

func (b *binder) arguments(written *ast.Call, def *function.Def) []*plan.Expr {
	callee := signature{name: def.Name, params: def.Params, variadic: def.Variadic}
	callee.checkCount(len(written.Args), written.Offset())
	args := b.exprs(written.Args)
	callee.checkTypes(args)
	return args
}

// operatorCall binds an operator that the function of the same name computes.
func (b *binder) operatorCall(op ast.Operator, offset int, left, right *plan.Expr) *plan.Expr {
	def := function.Lookup(op.String())
	return b.apply(def, offset, left, require(right, def.Params[1].Type, "the operator "+def.Name))
}

func (b *binder) cast(written *ast.Cast) *plan.Expr {
	def := function.Lookup("::" + written.Type)
	if def == nil {
		hint := spelling.Hint(written.Type, function.Casts())
		if hint == "" {
			hint = "; the casts are to " + strings.Join(function.Casts(), ", ") + "; to test a type, write IS ::"
		}
		panic(syntaxError("UnknownFunction", written.Offset(), "there is no cast ::%s%s", written.Type, hint))
	}
	return b.apply(def, written.Offset(), b.expr(written.Operand))
}

// signature is what a function or a procedure takes.
type signature struct {
	name     string
	params   []function.Param
	variadic bool
}

func (s signature) checkCount(count, offset int) {
	least, most := 0, len(s.params)
	for least < most && !s.params[least].Optional {
		least++
	}
	if count >= least && (count <= most || s.variadic) {
		return
	}
	takes := fmt.Sprint(least)
	switch {
	case s.variadic:
		takes, most = "at least "+takes, least
	case least < most:
		takes = fmt.Sprintf("%d to %d", least, most)
	}
	if takes += " argument"; most != 1 {
		takes += "s"
	}
	panic(syntaxError("InvalidNumberOfArguments", offset, "%s takes %s, not %d", s, takes, count))
}

// String shows how the call is written, as in left(text, length).
func (s signature) String() string {
	names := make([]string, 0, len(s.params)+1)
	for _, param := range s.params {
		names = append(names, param.Name)
	}
	if s.variadic {
		names = append(names, "...")
	}
	return s.name + "(" + strings.Join(names, ", ") + ")"
}

func (s signature) checkTypes(args []*plan.Expr) {
	for i, arg := range args {
		param := s.params[min(i, len(s.params)-1)]
		accepted := param.Type
		if accepted&datum.TypeFloat != 0 {
			accepted |= datum.TypeInt
		}
		if !accepted.Admits(arg.Type) {
			panic(syntaxError("InvalidArgumentType", arg.Offset, "%s needs %s here, not %s", s, article(param.Type), article(arg.Type)))
		}
	}
}
