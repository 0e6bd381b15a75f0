package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// isJSONOperation reports whether an operator is jsonb's own, for operands of some types. Any other takes a jsonb as agtype.
func isJSONOperation(op string, left, right sqltype.Type) bool {
	switch op {
	case "@>", "<@", "||":
		common, _ := sqltype.Common(left, right)
		return common == jsonb
	case "-":
		return left == jsonb && !right.IsDynamic() && (right.Kind.IsInteger() || !right.Kind.IsNumber())
	default:
		return left == jsonb && slices.Contains([]string{"->", "->>", "#>", "#>>", "#-", "?", "?|", "?&"}, op)
	}
}

func (b *binder) jsonOperation(op string, offset int, left, right typed) typed {
	isUntyped := right.of.IsDynamic() || right.of.Kind == sqltype.Unknown && right.Op != plan.Literal
	if isUntyped && (op == "->" || op == "->>" || op == "-") { // only its value tells a key from a position
		def := sqlfunction.Resolve(op, []sqltype.Type{jsonb, text})
		return call(def.Def, def.Gives, offset, left, right)
	}
	return b.overloaded(op, offset, left, right)
}

func toJSON(e typed) typed {
	if e.of == jsonb {
		return e
	}
	return converted(sqlfunction.ToJSON(e.of), jsonb, e)
}

func buildJSONArray(offset int, args []typed) typed {
	for i, arg := range args {
		args[i] = toJSON(arg)
	}
	return call(&sqlfunction.BuildArray, jsonb, offset, args...)
}

// keysAndValues converts the arguments of a function that makes a JSON object.
func (b *binder) keysAndValues(args []typed) []typed {
	for i, arg := range args {
		if i%2 == 0 {
			args[i] = b.cast(padded(arg), text, sqltype.Implicit)
		} else {
			args[i] = toJSON(arg)
		}
	}
	return args
}

// printable makes text of a jsonb and pads a char(n), for a function such as concat that prints each value by its kind alone.
func (b *binder) printable(e typed) typed {
	switch {
	case e.of == jsonb:
		return b.cast(e, text, sqltype.Explicit)
	case e.of.Items == sqltype.JSONB:
		return b.cast(e, text.ArrayType(), sqltype.Explicit)
	default:
		return b.shown(e)
	}
}
