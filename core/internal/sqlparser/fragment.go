package sqlparser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

// The functions in this file read a part of a statement from a string, as PostgreSQL's regclass and regtype do.

func parseFragment(text string, read func(p *parser)) {
	p := &parser{text: text, tokens: tokenize(text, nil), pos: -1}
	p.advance()
	read(p)
	if p.kind != lexer.EOF {
		panic(p.unexpected())
	}
}

// ParseName reads [schema.]name.
func ParseName(text string) (schema, name string) {
	parseFragment(text, func(p *parser) {
		name = p.label().Text
		if p.accept(".") {
			schema, name = name, p.label().Text
		}
	})
	return schema, name
}

// ParseType reads a type.
func ParseType(text string) (t sqltype.Type) {
	parseFragment(text, func(p *parser) { t = p.typeName() })
	return t
}

// ParseExpr reads an expression.
func ParseExpr(text string) (e ast.Expr) {
	parseFragment(text, func(p *parser) { e = p.expr() })
	return e
}
