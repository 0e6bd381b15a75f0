package sqlparser

import (
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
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
