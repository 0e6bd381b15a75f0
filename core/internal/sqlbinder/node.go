package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// typed is a bound expression with its SQL type.
type typed struct {
	*plan.Expr
	of sqltype.Type
}

var (
	boolean = sqltype.Boolean.Type()
	bigint  = sqltype.Bigint.Type()
	text    = sqltype.Text.Type()
	jsonb   = sqltype.JSONB.Type()
	agtype  = sqltype.Agtype.Type()
)

// node is not inlined, nor are the other makers of nodes and errors. They allocate anyway, and a copy at each use would swell the module.
//
//go:noinline
func node(op plan.Op, t sqltype.Type, offset int, args ...typed) typed {
	return typed{&plan.Expr{Op: op, Type: t.Kind.Values(), Offset: offset, Args: exprsOf(args)}, t}
}

//go:noinline
func exprsOf(values []typed) []*plan.Expr {
	exprs := make([]*plan.Expr, len(values))
	for i, value := range values {
		exprs[i] = value.Expr
	}
	return exprs
}

// test makes an operation that gives a boolean.
func test(op plan.Op, args ...typed) typed {
	if len(args) == 1 && (op == plan.And || op == plan.Or) {
		return args[0]
	}
	return node(op, boolean, args[0].Offset, args...)
}

func list(offset int, items ...typed) typed {
	e := node(plan.List, agtype, offset, items...)
	e.Type = datum.TypeList
	return e
}

// call applies a function whose arguments need no checking.
//
//go:noinline
func call(def *function.Def, t sqltype.Type, offset int, args ...typed) typed {
	e := node(plan.Call, t, offset, args...)
	e.Func = def
	return e
}

// converted calls a function that was made for a value's SQL type. The node has that type as its Name,
// since a plan does not otherwise tell c from c::text, and same must.
func converted(def *function.Def, t sqltype.Type, value typed) typed {
	e := call(def, t, value.Offset, value)
	e.Name = value.of.String()
	return e
}

func (b *binder) literal(value any, offset int) typed {
	e := node(plan.Literal, sqltype.Type{}, offset)
	e.Literal = value
	switch value := value.(type) {
	case bool:
		return e.as(boolean)
	case int64:
		if value != int64(int32(value)) {
			return e.as(bigint)
		}
		return e.as(sqltype.Integer.Type())
	case string:
		e.Type = datum.TypeString
	default:
		e.Type = datum.TypeNull
	}
	return e
}

//go:noinline
func (b *binder) newVariable(name string, t sqltype.Type, offset int) typed {
	return typed{b.statement.Ref(b.statement.NewSlot(name, t.Kind.Values()), offset), t}
}

// property reads a column of the row that an expression gives.
func property(row *plan.Expr, c *catalog.Column) typed {
	e := node(plan.Property, c.Type, row.Offset, typed{Expr: row}.copy())
	e.Name = c.Name
	return e
}

// item reads a list at a position.
func (b *binder) item(list typed, position int, t sqltype.Type) typed {
	return node(plan.Index, t, list.Offset, list.copy(), b.literal(int64(position), list.Offset))
}

// as relabels a value with a type that needs no conversion.
//
//go:noinline
func (e typed) as(t sqltype.Type) typed {
	e.of = t
	if e.Type != datum.TypeNull && t.Kind != sqltype.Agtype {
		e.Type = t.Kind.Values()
	}
	return e
}

// copy makes a deep copy. Later passes rewrite expressions in place, so none may be shared.
func (e typed) copy() typed { return e.at(e.Offset) }

// at is copy for a use at some place in the text.
func (e typed) at(offset int) typed {
	copied := *e.Expr
	copied.Offset, copied.Args = offset, slices.Clone(e.Args)
	for i, arg := range e.Args {
		copied.Args[i] = typed{Expr: arg}.at(offset).Expr
	}
	return typed{&copied, e.of}
}

func copies(values []typed) []typed {
	copied := make([]typed, len(values))
	for i, value := range values {
		copied[i] = value.copy()
	}
	return copied
}

// isCheap reports whether e costs no more to repeat than to keep in a slot. Repeated, it lets the planner see what it reads.
func isCheap(e *plan.Expr) bool {
	switch e.Op {
	case plan.Literal, plan.Parameter, plan.Variable:
		return true
	case plan.Property, plan.Index:
		return !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return !isCheap(arg) })
	default:
		return false
	}
}

// let computes values once for a body, which may copy them as often as it likes.
func (b *binder) let(values []typed, body func(shared []typed) typed) typed {
	shared := slices.Clone(values)
	for i, value := range values {
		if !isCheap(value.Expr) {
			shared[i] = b.newVariable("", value.of, value.Offset)
		}
	}
	e := body(shared)
	for i, value := range slices.Backward(values) {
		if shared[i].Expr != value.Expr {
			e = node(plan.Let, e.of, e.Offset, value, e)
			e.Slot = shared[i].Slot
		}
	}
	return e
}

// same reports whether two expressions differ only in the variables that they bind, which renamed pairs.
func same(a, b *plan.Expr, renamed ...[2]plan.Slot) bool {
	switch {
	case a.Op != b.Op || a.Name != b.Name || a.Literal != b.Literal || a.Query != b.Query || len(a.Args) != len(b.Args):
		return false
	case a.Op == plan.Call && a.Func.Name != b.Func.Name:
		return false
	case a.Op == plan.Variable:
		return a.Slot == b.Slot || slices.Contains(renamed, [2]plan.Slot{a.Slot, b.Slot})
	case a.Binds():
		renamed = append(slices.Clip(renamed), [2]plan.Slot{a.Slot, b.Slot})
	}
	return slices.EqualFunc(a.Args, b.Args, func(a, b *plan.Expr) bool { return same(a, b, renamed...) })
}
