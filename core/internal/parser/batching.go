package parser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// batching reads IN [[n] CONCURRENT] TRANSACTIONS, and then in any order [OF n ROWS] [ON ERROR ...] [REPORT STATUS AS name].
func (p *parser) batching() *ast.Batching {
	b := &ast.Batching{Offset: p.offset()}
	p.advance()
	if !p.acceptWords("CONCURRENT") && (p.kind != lexer.Word || p.spells(1, "CONCURRENT") || p.peek(1).kind == lexer.LeftParen) && p.kind != lexer.EOF {
		b.Concurrency = p.expr()
		p.expectWords("CONCURRENT")
	}
	p.expectWords("TRANSACTIONS")
	for hasOnError := false; ; {
		switch {
		case b.Rows == nil && p.acceptWords("OF"):
			b.Rows = p.expr()
			p.expectWords("ROWS", "ROW")
		case !hasOnError && p.acceptWords("ON ERROR"):
			b.OnError, hasOnError = p.onError(), true
		case b.Status.Text == "" && p.acceptWords("REPORT STATUS"):
			b.Status = p.as()
		case b.Status.Text != "" && b.OnError == ast.OnErrorFail:
			panic(syntaxError(b.Status.Offset, "REPORT STATUS needs ON ERROR CONTINUE or ON ERROR BREAK"))
		default:
			return b
		}
	}
}

// onError reads FAIL, CONTINUE or BREAK, or RETRY [[FOR] n SECONDS] [THEN one of those]. A batch has
// the database to itself, so it meets no error that a retry could cure.
func (p *parser) onError() ast.OnError {
	if p.acceptWords("RETRY") {
		if p.acceptWords("FOR") || p.kind == lexer.Integer || p.kind == lexer.Float || p.kind == lexer.Parameter {
			p.expr()
			p.expectWords("SECONDS", "SECOND", "SEC")
		}
		if !p.acceptKeyword(lexer.Then) {
			return ast.OnErrorFail
		}
	}
	return [...]ast.OnError{ast.OnErrorFail, ast.OnErrorContinue, ast.OnErrorBreak}[p.expectWords("FAIL", "CONTINUE", "BREAK")]
}
