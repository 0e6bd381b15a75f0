package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/plan"
)

// node makes an expression. They are allocated in growing blocks, since one
// allocation for each would be most of the cost of binding.
func (b *binder) node(op plan.Op, t datum.Type, offset int, args ...*plan.Expr) *plan.Expr {
	if len(b.spare) == 0 {
		const firstBlock, largestBlock = 4, 128
		b.block = min(max(2*b.block, firstBlock), largestBlock)
		b.spare = make([]plan.Expr, b.block)
	}
	e := &b.spare[0]
	b.spare = b.spare[1:]
	e.Op, e.Type, e.Offset, e.Args = op, t, offset, args
	return e
}

func (b *binder) ref(slot plan.Slot, offset int) *plan.Expr {
	e := b.node(plan.Variable, b.typeOf(slot), offset)
	e.Slot = slot
	if b.openSubqueries > 0 {
		b.reads = append(b.reads, e)
	}
	return e
}

func (b *binder) literal(value any, offset int) *plan.Expr {
	e := b.node(plan.Literal, literalType(value), offset)
	e.Literal = value
	return e
}

func (b *binder) parameter(name string, offset int) *plan.Expr {
	if slot, isVariable := b.rowParameters.lookup(name); isVariable {
		return b.ref(slot, offset)
	}
	e := b.node(plan.Parameter, datum.TypeAny, offset)
	e.Name = name
	if b.parameters.put(name, struct{}{}) {
		b.statement.Parameters = append(b.statement.Parameters, e)
	}
	return e
}

// clone copies an expression that has no subquery, so that a plan stays a tree
// which later passes may rewrite in place.
func (b *binder) clone(e *plan.Expr) *plan.Expr {
	copied := b.node(e.Op, e.Type, e.Offset)
	*copied = *e
	if len(e.Args) > 0 {
		copied.Args = make([]*plan.Expr, len(e.Args))
		for i, arg := range e.Args {
			copied.Args[i] = b.clone(arg)
		}
	}
	return copied
}

// share returns a leaf that stands for value and may be cloned: value itself if it
// is one. What uses it must go through let.
func (b *binder) share(value *plan.Expr) *plan.Expr {
	if value.Op == plan.Variable || value.Op == plan.Literal || value.Op == plan.Parameter {
		return value
	}
	return b.ref(b.statement.NewSlot("", value.Type), value.Offset)
}

// let gives shared its value within body.
func (b *binder) let(shared, value, body *plan.Expr) *plan.Expr {
	if shared == value {
		return body
	}
	e := b.node(plan.Let, body.Type, body.Offset, value, body)
	e.Slot = shared.Slot
	return e
}

// conjunction returns the AND of conjuncts, or nil if there are none.
func (b *binder) conjunction(conjuncts []*plan.Expr) *plan.Expr {
	switch len(conjuncts) {
	case 0:
		return nil
	case 1:
		return conjuncts[0]
	}
	return b.node(plan.And, datum.TypeBool, conjuncts[0].Offset, conjuncts...)
}

func appendConjuncts(conjuncts []*plan.Expr, condition *plan.Expr) []*plan.Expr {
	if condition.Op != plan.And {
		return append(conjuncts, condition)
	}
	for _, operand := range condition.Args {
		conjuncts = appendConjuncts(conjuncts, operand)
	}
	return conjuncts
}

// anywhere reports whether test holds for e or an expression below it.
func anywhere(e *plan.Expr, test func(*plan.Expr) bool) (found bool) {
	e.Walk(func(part *plan.Expr) { found = found || test(part) })
	return found
}
