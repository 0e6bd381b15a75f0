package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// normalForm reads the bare name of one of Unicode's normal forms as a string, or returns nil.
func (p *parser) normalForm() ast.Expr {
	for name := range strings.FieldsSeq("NFC NFD NFKC NFKD") {
		if p.spells(0, name) {
			form := &ast.Literal{At: ast.At(p.offset()), Value: name}
			p.advance()
			return form
		}
	}
	return nil
}

// normalize reads text, form ).
func (p *parser) normalize(call *ast.Call) ast.Expr {
	text := p.expr()
	p.expect(lexer.Comma)
	form := p.normalForm()
	if form == nil {
		form = p.expr()
	}
	p.expect(lexer.RightParen)
	call.Args = []ast.Expr{text, form}
	return call
}

// normalizedTest reads [form] NORMALIZED.
func (p *parser) normalizedTest(at ast.At, operand ast.Expr, negated bool) ast.Expr {
	test := &ast.Call{At: at, Name: "isNormalized", Args: []ast.Expr{operand}}
	if form := p.normalForm(); form != nil {
		test.Args = append(test.Args, form)
	}
	if !p.spells(0, "NORMALIZED") {
		panic(syntaxError(p.offset(), "the normal forms are NFC, NFD, NFKC and NFKD"))
	}
	p.advance()
	if negated {
		return &ast.Unary{At: at, Op: ast.Not, Operand: test}
	}
	return test
}
