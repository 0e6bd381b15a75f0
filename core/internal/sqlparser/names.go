package sqlparser

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

const reserved = lexer.ReservedInSQL

func among(word, words string) bool { return word != "" && strings.Contains(words, " "+word+" ") }

func (p *parser) isName() bool {
	return p.kind == lexer.QuotedName || p.kind == lexer.Word && !among(p.word, reserved)
}

// name reads a name that is not a reserved word.
func (p *parser) name() ast.Name {
	if p.kind == lexer.Word && !p.isName() {
		panic(p.expected("a name, which needs double quotes if it is a reserved word"))
	}
	return p.label()
}

// label reads a name that may be any word.
func (p *parser) label() ast.Name {
	if p.kind != lexer.Word && p.kind != lexer.QuotedName {
		panic(p.expected("a name"))
	}
	name := ast.Name{Offset: p.offset(), Text: strings.Clone(lexer.SQLNameValue(p.textOf(p.token)))}
	if name.Text == "" {
		panic(syntaxError(name.Offset, `zero-length delimited identifier at or near """"`))
	}
	p.advance()
	return name
}

// skipSchema passes the name of a schema that every database has.
func (p *parser) skipSchema() {
	if p.peek(1).kind == lexer.Dot && p.isName() && among(lexer.SQLNameValue(p.textOf(p.token)), " public pg_catalog ag_catalog ") {
		p.advance()
		p.advance()
	}
}

// objectName reads the name of a table, an index or a graph.
func (p *parser) objectName() ast.Name {
	p.skipSchema()
	name := p.name()
	if p.is(".") {
		panic(unsupported(name.Offset, `schema "%s" does not exist: schemas other than public are not supported`, name.Text))
	}
	return name
}

// names reads (name, ...).
func (p *parser) names() (names []ast.Name) {
	p.eachInParentheses(func() { names = append(names, p.name()) })
	return names
}

func (p *parser) optionalNames() []ast.Name {
	if !p.is("(") {
		return nil
	}
	return p.names()
}

// stringValue reads a string, and any that go on with it on later lines.
func (p *parser) stringValue() string {
	if p.kind != lexer.String {
		panic(p.expected("a string"))
	}
	var parts []string
	for more := true; more; {
		value, flaw, offset := lexer.SQLStringValue(p.textOf(p.token))
		if flaw != lexer.NoFlaw {
			panic(syntaxError(p.offset()+offset, "invalid Unicode escape"))
		}
		parts = append(parts, value)
		end := p.end
		p.advance()
		more = p.kind == lexer.String && strings.ContainsAny(p.text[end:p.start], "\r\n")
	}
	return strings.Join(parts, "")
}

// integer reads one that may have a sign.
func (p *parser) integer() int64 {
	sign := ""
	if p.accept("-") {
		sign = "-"
	}
	value, err := strconv.ParseInt(sign+p.textOf(p.token), 10, 64)
	if p.kind != lexer.Integer || err != nil {
		panic(p.expected("an integer"))
	}
	p.advance()
	return value
}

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
