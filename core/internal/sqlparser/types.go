package sqlparser

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

const absentTypes = " bytea money bit varbit inet cidr macaddr xml point line lseg box path polygon circle tsvector tsquery" +
	" timetz int4range int8range numrange daterange tsrange tstzrange vector hstore citext "

// typeName reads a type.
func (p *parser) typeName() sqltype.Type {
	p.skipSchema()
	name := p.label()
	if p.is("precision") || p.is("varying") {
		name.Text += " " + p.label().Text
	}
	var sizes []int64
	if p.is("(") {
		p.eachInParentheses(func() { sizes = append(sizes, p.integer()) })
	}
	if name.Text == "time" {
		p.refuse("the type time with time zone is", "with time zone")
	}
	if p.accept("with time zone") {
		name.Text += " with time zone"
	} else if p.accept("without time zone") {
		name.Text += " without time zone"
	}
	if t, found := sqltype.ObjectTypeNamed(name.Text); found {
		return t
	}
	if name.Text == "oid" {
		return p.arraysOf(sqltype.ObjectID)
	}
	kind, found := sqltype.Named(name.Text)
	if among(name.Text, absentTypes) {
		panic(unsupported(name.Offset, "the type %s is not supported", name.Text))
	} else if !found {
		panic(fault.New(fault.Semantic, "UndefinedObject", `type "%s" does not exist%s`, name.Text, spelling.Hint(name.Text, sqltype.Names())).At(name.Offset))
	}
	return p.arraysOf(sized(kind, name, sizes))
}

// arraysOf reads the brackets that may follow a type.
func (p *parser) arraysOf(t sqltype.Type) sqltype.Type {
	for p.accept("array") || p.is("[") {
		t = t.ArrayType()
		if p.accept("[") && !p.accept("]") {
			p.integer()
			p.expect("]")
		}
	}
	return t
}

func sized(kind sqltype.Kind, name ast.Name, sizes []int64) sqltype.Type {
	const mostCharacters, mostDigits, realBits, microseconds = 10 << 20, 1000, 24, 6
	within := func(what string, i int, least, most int64) int32 {
		if sizes[i] < least || sizes[i] > most {
			panic(syntaxError(name.Offset, "%s for type %s must be between %d and %d", what, name.Text, least, most))
		}
		return int32(sizes[i])
	}
	switch t := kind.Type(); {
	case sizes == nil && kind == sqltype.Char && name.Text != "bpchar":
		return sqltype.Type{Kind: kind, Size: 1}
	case sizes == nil:
		return t
	case kind == sqltype.Numeric && len(sizes) <= 2:
		sizes = append(sizes, 0)
		return sqltype.Type{Kind: kind, Size: within("precision", 0, 1, mostDigits), Scale: within("scale", 1, -mostDigits, mostDigits)}
	case len(sizes) > 1:
	case kind == sqltype.Char, kind == sqltype.Varchar:
		return sqltype.Type{Kind: kind, Size: within("length", 0, 1, mostCharacters)}
	case name.Text == "float":
		if within("precision", 0, 1, 53) <= realBits {
			t.Kind = sqltype.Real
		}
		return t
	case kind >= sqltype.Timestamp && kind <= sqltype.Time:
		return sqltype.Type{Kind: kind, Size: 1, Scale: within("precision", 0, 0, microseconds)}
	case kind == sqltype.Interval:
		panic(unsupported(name.Offset, "a precision for type interval is not supported; it keeps microseconds"))
	}
	panic(syntaxError(name.Offset, `invalid type modifier for type "%s"`, name.Text))
}
