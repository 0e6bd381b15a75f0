package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// array requires a value to be one. A literal or a parameter becomes an array of item.
func (b *binder) array(e typed, item sqltype.Type) typed {
	switch e.of.Kind {
	case sqltype.Agtype:
		return e
	case sqltype.Unknown:
		return b.cast(e, item.ArrayType(), sqltype.Implicit)
	case sqltype.JSONB:
		return b.cast(e, agtype, sqltype.Implicit)
	default:
		panic(mismatch("DatatypeMismatch", e.Offset, "an array is needed here, not a value of type %s", e.of.Kind))
	}
}

// flattened gives an array's items in one dimension. It leaves any other value as it is.
func flattened(e typed) typed {
	isFlat := e.Op == plan.List && !slices.ContainsFunc(e.Args, func(item *plan.Expr) bool { return item.Type&datum.TypeList != 0 })
	if isFlat || !e.of.HasDimensions() {
		return e
	}
	items := call(&sqlfunction.Flatten, e.of, e.Offset, e)
	items.Type = datum.TypeList
	return items
}

// arrayOf binds ARRAY[...].
func (b *binder) arrayOf(offset int, items []typed) typed {
	if len(items) == 0 {
		return list(offset)
	}
	t := b.unify("ARRAY", items)
	return stacked(typed{list(offset, items...).Expr, t.ArrayType()}, t)
}

// stacked checks the shapes in a list whose items are of some type, if they are themselves arrays.
func stacked(items typed, item sqltype.Type) typed {
	switch {
	case item.HasDimensions():
		return call(&sqlfunction.Stack, items.of, items.Offset, items)
	case item.IsArray(): // an array of jsonb or of agtype has only one dimension
		return items.as(agtype.ArrayType())
	default:
		return items
	}
}

// subscript binds value[i][j]... as one, since an array needs all its positions together.
func (b *binder) subscript(written *sqlast.Operation) typed {
	offset, owner := written.Offset(), ast.Expr(written)
	var parts []*sqlast.Operation
	for inner := written; inner != nil && inner.Op == sqlast.Subscript; inner, _ = owner.(*sqlast.Operation) {
		b.enter(offset)
		defer b.leave()
		owner, parts = inner.Args[0], append(parts, inner)
	}
	slices.Reverse(parts)
	value := b.expr(owner)
	if slices.ContainsFunc(parts, func(part *sqlast.Operation) bool { return len(part.Args) > 2 }) {
		return b.slice(value, offset, parts)
	}
	keys := make([]typed, len(parts))
	for i, part := range parts {
		keys[i] = b.expr(part.Args[1])
	}
	for len(keys) > 0 {
		used := 1
		switch value.of {
		case jsonb:
			value = b.jsonSubscript(offset, value, keys[0])
		case agtype:
			value = call(function.Lookup("->"), agtype, offset, value, keys[0])
		default:
			value = b.array(value, sqltype.Type{})
			if value.of.HasDimensions() {
				used = len(keys)
			}
			args := []typed{value, b.literal(value.of.HasDimensions(), offset)}
			for _, key := range keys[:used] {
				args = append(args, b.position(key))
			}
			value = call(&sqlfunction.ArraySubscript, value.of.ItemType(), offset, args...)
		}
		keys = keys[used:]
	}
	return value
}

func (b *binder) position(e typed) typed {
	if sqltype.Needs(e.of, bigint) > sqltype.Assignment {
		panic(mismatch("DatatypeMismatch", e.Offset, "array subscript must have type integer"))
	}
	return b.cast(e, bigint, sqltype.Assignment)
}

// jsonSubscript is a path of one step, so '0' finds an array's item and 0 an object's key.
func (b *binder) jsonSubscript(offset int, owner, key typed) typed {
	return b.overloaded("jsonb_extract_path", offset, owner, b.cast(key, text, sqltype.Implicit))
}

// isArrayOperation reports whether an operator is that of arrays, for operands of some types.
func isArrayOperation(op string, left, right sqltype.Type) bool {
	return slices.Contains([]string{"@>", "<@", "&&", "||"}, op) && (left.IsArray() || right.IsArray()) && !left.IsDynamic() && !right.IsDynamic() ||
		op == "||" && (left.Items == sqltype.JSONB && right == jsonb || left == jsonb && right.Items == sqltype.JSONB)
}

func (b *binder) arrayOperation(op string, offset int, left, right typed) typed {
	both := []typed{left, right}
	for i, side := range both {
		if !side.of.IsArray() && side.of.Kind != sqltype.Unknown { // an item stands for an array of one
			both[i] = typed{list(offset, side).Expr, side.of.ArrayType()}
		}
	}
	t := b.unify(op, both)
	if op == "||" {
		return call(&sqlfunction.ArrayConcatenate, t, offset, both[0], both[1], b.literal(t.HasDimensions(), offset))
	}
	left, right = equalityKey(flattened(both[0])), equalityKey(flattened(both[1]))
	switch op {
	case "@>":
		return call(&sqlfunction.ArrayContains, boolean, offset, left, right)
	case "<@":
		return call(&sqlfunction.ArrayContains, boolean, offset, right, left)
	default:
		return call(&sqlfunction.ArraysOverlap, boolean, offset, left, right)
	}
}

// quantifiedOverArray binds ANY or ALL over an array.
func (b *binder) quantifiedOverArray(written *sqlast.Quantified, left typed) typed {
	items, offset := flattened(b.array(b.expr(written.Right), left.of.Unsized())), written.Offset()
	t, isNotIn := items.of.ItemType(), written.Op == "<>" && written.All
	if (isNotIn || written.Op == "=" && !written.All) && (t == left.of || t == agtype || t.Kind.IsNumber() && left.of.Kind.IsNumber()) {
		if t == agtype {
			left = typed{left.Expr, agtype}
		}
		if isNotIn {
			return test(plan.Not, isIn(offset, left, items))
		}
		return isIn(offset, left, items)
	}
	return b.let([]typed{left}, func(left []typed) typed {
		item := b.newVariable("", items.of.ItemType(), offset)
		e := node(plan.Any, boolean, offset, items, b.asCondition(b.binary(written.Op, offset, left[0], item), "ANY"))
		e.Slot = item.Slot
		if written.All {
			e.Op = plan.All
		}
		return e
	})
}
