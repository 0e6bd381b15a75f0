package sqlparser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) createRole() *ast.CreateRole {
	role := &ast.CreateRole{IfNotExists: p.accept("if not exists"), Name: p.preparedName()}
	role.IfNotExists = role.IfNotExists || p.accept("if not exists")
	role.Password = p.roleOptions()
	return role
}

func (p *parser) alterRole() *ast.AlterRole {
	role := &ast.AlterRole{Name: p.preparedName(), Password: p.roleOptions()}
	if role.Password == nil {
		panic(unsupported(p.offset(), "ALTER ROLE is supported only with PASSWORD"))
	}
	return role
}

// roleOptions returns the password, or nil if there is none. LOGIN adds nothing, since having a password is what lets a role in.
func (p *parser) roleOptions() (password ast.Expr) {
	p.accept("with")
	p.accept("login")
	if !p.acceptAny("password", "encrypted password") {
		return nil
	}
	at := p.at()
	switch {
	case p.accept("null"):
		password = &ast.Literal{At: at}
	case p.kind == lexer.Parameter:
		password = p.parameter()
	default:
		password = &ast.Literal{At: at, Value: p.stringValue()}
	}
	p.accept("login")
	return password
}
