package sqlbinder

import (
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

func (b *binder) explicitCast(e typed, t sqltype.Type, offset int) typed {
	if sqltype.Needs(e.of, t) == sqltype.Never {
		panic(mismatch("CannotCoerce", offset, "cannot cast type %s to %s", e.of.Unsized(), t.Unsized()))
	}
	return b.cast(e, t, sqltype.Explicit)
}

// cast converts a value to a type that it can take. A literal that is wrong for it fails at once.
func (b *binder) cast(e typed, t sqltype.Type, how sqltype.Coercion) typed {
	if cast, found := b.objectCast(e, t); found {
		return cast
	}
	b.infer(e, t)
	if t != e.of {
		e = unpadded(e)
	}
	from := e.of
	if e.Op == plan.Literal && from.Kind == sqltype.Unknown {
		from, how = text, max(how, sqltype.Assignment)
		if t.Kind == sqltype.Agtype && (b.matching == nil || how == sqltype.Explicit) {
			how = sqltype.Explicit // which reads the text, where an assignment would store the string
		}
	}
	if e.Op == plan.Literal && e.Literal == nil || sqltype.Holds(t, from) {
		return e.as(t)
	}
	def := sqltype.Cast(from, t, how)
	if e.Op == plan.Literal {
		if value, isLiteral := b.convertLiteral(def, e); isLiteral {
			e = node(plan.Literal, t, e.Offset)
			e.Literal = value
			return e
		}
	}
	return converted(def, t, e)
}

// convertLiteral returns what a cast gives, if a plan can hold that as a literal.
func (b *binder) convertLiteral(def *function.Def, e typed) (value any, isLiteral bool) {
	if b.constants == nil {
		b.constants = &function.Env{Mem: b.Mem.NewChild("literals", ctx.Bump, ctx.SmallSizes), Spend: func(int) {}, Moment: &function.Moment{}}
	}
	mem := b.constants.Mem
	defer mem.Rewind(mem.Mark())
	var converted datum.Value
	if raised := fault.Catch(func() { converted = def.Call(b.constants, []datum.Value{expr.Literal(mem, e.Literal)}) }); raised != nil {
		panic(raised.At(e.Offset))
	}
	switch converted.Kind() {
	case datum.KindBool:
		return converted.Bool(), true
	case datum.KindInt:
		return converted.Int(), true
	case datum.KindFloat:
		return converted.Float(), !math.IsNaN(converted.Float()) // which is not the same as itself
	case datum.KindString:
		return strings.Clone(converted.Str()), true
	default:
		return nil, false
	}
}

// unify casts values to the type that they have in common, and returns it.
func (b *binder) unify(user string, values []typed) sqltype.Type {
	t := values[0].of
	for _, value := range values[1:] {
		common, found := sqltype.Common(t, value.of)
		if !found {
			panic(mismatch("DatatypeMismatch", value.Offset, "%s types %s and %s cannot be matched", user, t.Kind, value.of.Kind))
		}
		t = common
	}
	if t.Kind == sqltype.Unknown && (b.InfersTypes || !slices.ContainsFunc(values, func(e typed) bool { return e.Op != plan.Literal })) {
		t = text
	}
	// As in PostgreSQL, texts take the type of the first.
	first := slices.IndexFunc(values, func(e typed) bool { return e.of.Kind != sqltype.Unknown })
	keepsPadding := t.Kind.IsText() && t.Size == 0 && first >= 0 && values[first].of.Kind == sqltype.Char && user != "ARRAY"
	for i, value := range values {
		if keepsPadding {
			t, values[i] = sqltype.PaddedChar, b.cast(padded(value), text, sqltype.Implicit).as(sqltype.PaddedChar)
		} else {
			values[i] = b.cast(unpadded(value), t, sqltype.Implicit)
		}
	}
	if t == sqltype.PaddedChar && !keepsPadding {
		return t.Unsized()
	}
	return t
}

// unpadded takes the padding from a value that carries it.
func unpadded(e typed) typed {
	if e.of != sqltype.PaddedChar {
		return e
	}
	return call(&sqltype.Unpadding, e.of.Unsized(), e.Offset, e)
}

// padded gives a char(n), or an array of them, the padding that it is kept without.
func padded(e typed) typed {
	def := sqltype.Padding(e.of)
	switch {
	case e.of == sqltype.PaddedChar:
		return e.as(text)
	case def == nil:
		return e
	case e.of.IsArray():
		return call(def, text.ArrayType(), e.Offset, e)
	default:
		return call(def, text, e.Offset, e)
	}
}

// seesPadding lists the operators and functions that PostgreSQL defines for a char(n) with its padding.
var seesPadding = []string{"~~", "~~*", "~", "~*", "!~", "!~*", "octet_length", "array_to_string"}
