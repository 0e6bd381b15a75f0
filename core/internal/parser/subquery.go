package parser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

var subqueryKinds = [lexer.KeywordCount]ast.SubqueryKind{
	lexer.Exists: ast.Exists, lexer.Count: ast.Count, lexer.Collect: ast.Collect,
}

// subquery reads (EXISTS | COUNT | COLLECT) { query } or { pattern [WHERE condition] }.
func (p *parser) subquery() ast.Expr {
	e := &ast.Subquery{At: ast.At(p.offset()), Kind: subqueryKinds[p.keyword]}
	p.advance()
	p.expect(lexer.LeftBrace)
	if p.sees(lexer.LeftParen) || p.isName() && p.peek(1).kind == lexer.Equal || p.startsSearch(p.pos) || p.startsSelector() {
		e.Query = p.bareMatch()
	} else {
		e.Query = p.query()
	}
	p.expect(lexer.RightBrace)
	e.Text = p.textFrom(e.Offset())
	return e
}

// existsPattern reads exists( pattern ), the older way to write EXISTS { pattern }.
func (p *parser) existsPattern() ast.Expr {
	if after := p.at(p.skip(p.pos + 2)).kind; after != lexer.RightParen && !p.startsChain(p.pos+2) {
		return p.functionCall() // exists((n).key)
	}
	e := &ast.Subquery{At: ast.At(p.offset()), Kind: ast.Exists}
	p.advance()
	p.expect(lexer.LeftParen)
	e.Query = p.bareMatch()
	p.expect(lexer.RightParen)
	e.Text = p.textFrom(e.Offset())
	return e
}

// bareMatch reads a MATCH that lacks its keyword.
func (p *parser) bareMatch() *ast.Query {
	offset := p.offset()
	match := p.match(ast.Head{Keyword: lexer.Match.String(), Offset: offset}, false)
	return &ast.Query{Offset: offset, Branches: []ast.Branch{{Offset: offset, Clauses: []ast.Clause{match}}}}
}

func (p *parser) patternExpr() ast.Expr {
	e := &ast.PatternExpr{At: ast.At(p.offset())}
	e.Path = p.path()
	limitElements(e.Path)
	e.Text = p.textFrom(e.Offset())
	return e
}
