package parser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// The words of these statements are not keywords, since no query has them.

// sessionStatement reads a statement about transactions, prepared statements or the role, or returns nil.
func (p *parser) sessionStatement() ast.Statement {
	offset := p.offset()
	switch {
	case p.acceptWords("BEGIN"), p.acceptWords("START TRANSACTION"):
		return p.transaction(offset, ast.Begin)
	case p.acceptWords("COMMIT"), p.acceptWords("END"):
		return p.transaction(offset, ast.Commit)
	case p.acceptWords("ROLLBACK"), p.acceptWords("ABORT"):
		rollback := p.transaction(offset, ast.Rollback)
		if !p.acceptKeyword(lexer.To) {
			return rollback
		}
		return p.savepoint(offset, ast.RollbackTo)
	case p.acceptWords("RELEASE"):
		return p.savepoint(offset, ast.Release)
	case p.acceptWords("SAVEPOINT"):
		return &ast.Transaction{Offset: offset, Action: ast.Savepoint, Savepoint: p.savepointName()}
	case p.acceptWords("PREPARE"):
		prepare := &ast.Prepare{Name: p.name()}
		p.expectKeyword(lexer.As)
		start := p.offset()
		prepare.Query = p.wholeQuery()
		prepare.Text = p.textFrom(start)
		return prepare
	case p.acceptWords("EXECUTE"):
		return p.execute()
	case p.acceptWords("DEALLOCATE"):
		if p.peek(1).isName() {
			p.acceptWords("PREPARE")
		}
		if p.acceptKeyword(lexer.All) {
			return &ast.Deallocate{}
		}
		return &ast.Deallocate{Name: p.name()}
	case p.acceptWords("RESET ROLE"), p.acceptWords("SET ROLE NONE"):
		return &ast.SetRole{Name: ast.Name{Offset: offset}}
	case p.peek(2).isName() && p.acceptWords("SET ROLE"):
		return &ast.SetRole{Name: p.name()}
	default:
		return nil
	}
}

func (p *parser) transaction(offset int, action ast.TransactionAction) *ast.Transaction {
	_ = p.acceptWords("TRANSACTION") || p.acceptWords("WORK")
	return &ast.Transaction{Offset: offset, Action: action}
}

func (p *parser) savepoint(offset int, action ast.TransactionAction) *ast.Transaction {
	if p.peek(1).isName() || p.seesSQLName(1) {
		p.acceptWords("SAVEPOINT")
	}
	return &ast.Transaction{Offset: offset, Action: action, Savepoint: p.savepointName()}
}

// savepointName also takes one in SQL's double quotes, as PostgreSQL's drivers write it.
func (p *parser) savepointName() string {
	if p.seesSQLName(0) && p.textOf(p.token) != `""` {
		return p.stringValue()
	}
	return p.name().Text
}

func (p *parser) seesSQLName(ahead int) bool {
	t := p.peek(ahead)
	return t.kind == lexer.String && p.text[t.start] == '"'
}

func (p *parser) execute() *ast.Execute {
	execute := &ast.Execute{Name: p.name()}
	if p.accept(lexer.LeftParen) {
		execute.Args = p.exprsUntil(lexer.RightParen, 2)
	}
	return execute
}
