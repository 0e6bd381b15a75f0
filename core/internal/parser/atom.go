package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// atom reads an expression that has no operator outside its brackets.
func (p *parser) atom() ast.Expr {
	at := ast.At(p.offset())
	switch p.kind {
	case lexer.Word:
		return p.word()
	case lexer.QuotedName:
		return p.named()
	case lexer.Integer, lexer.Float:
		return p.number()
	case lexer.Minus:
		if p.seesNegativeNumber() {
			return p.number()
		}
	case lexer.String:
		return &ast.Literal{At: at, Value: p.stringValue()}
	case lexer.Parameter:
		name := lexer.NameValue(p.textOf(p.token))
		p.advance()
		return &ast.Parameter{At: at, Name: name}
	case lexer.LeftBracket:
		return p.bracketed()
	case lexer.LeftBrace:
		return p.mapLiteral()
	case lexer.LeftParen:
		return p.parenthesized()
	}
	p.tried.expression = true
	if p.kind == lexer.Invalid {
		panic(p.flawed())
	}
	panic(p.unexpected())
}

// word reads an atom that starts with a word. A keyword has its meaning only
// before what that meaning needs; anywhere else it is a name.
func (p *parser) word() ast.Expr {
	at, next := ast.At(p.offset()), p.peek(1)
	switch keyword := p.keyword; keyword {
	case lexer.Null:
		p.advance()
		return &ast.Literal{At: at}
	case lexer.True, lexer.False:
		p.advance()
		return &ast.Literal{At: at, Value: keyword == lexer.True}
	case lexer.Case:
		if !next.followsOnlyOperands() {
			return p.caseExpr()
		}
	case lexer.All, lexer.Any, lexer.None, lexer.Single:
		if next.kind == lexer.LeftParen {
			return p.quantifier()
		}
	case lexer.Reduce:
		if next.kind == lexer.LeftParen {
			return p.reduce()
		}
	case lexer.Exists, lexer.Count, lexer.Collect:
		if next.kind == lexer.LeftBrace && !p.startsProjectionEntry(p.pos+2) {
			return p.subquery()
		}
		if keyword == lexer.Exists && next.kind == lexer.LeftParen && p.startsVertex(p.pos+2) {
			return p.existsPattern()
		}
	case lexer.ShortestPath, lexer.AllShortestPaths:
		if next.kind == lexer.LeftParen {
			return p.patternExpr()
		}
	}
	if p.seesMissingExpression() {
		p.tried.expression = true
		panic(p.unexpected())
	}
	return p.named()
}

// seesMissingExpression reports whether the next clause has begun, as in
// "WITH a, RETURN a". Reading its keyword as a variable would blame the wrong token.
func (p *parser) seesMissingExpression() bool {
	if p.keyword == lexer.NoKeyword || !p.startsClause() && p.keyword != lexer.Where {
		return false
	}
	next := p.peek(1)
	return next.kind >= lexer.Word && next.kind <= lexer.String && next.keyword == lexer.NoKeyword
}

// named reads a variable, a map projection or a function call.
func (p *parser) named() ast.Expr {
	last := p.pos
	for p.at(last+1).kind == lexer.Dot && p.at(last+2).isName() {
		last += 2
	}
	if p.at(last+1).kind == lexer.LeftParen {
		return p.functionCall()
	}
	variable := p.variable()
	if p.kind == lexer.LeftBrace {
		return p.mapProjection(variable)
	}
	return variable
}

func (p *parser) variable() *ast.Variable {
	name := p.name()
	return &ast.Variable{At: ast.At(name.Offset), Name: name.Text}
}

// functionCall reads name( * ) or name( [DISTINCT] arguments ).
func (p *parser) functionCall() ast.Expr {
	name := p.dottedName()
	call := &ast.Call{At: ast.At(name.Offset), Name: name.Text}
	p.expect(lexer.LeftParen)
	call.Star = p.kind == lexer.Star
	if call.Star {
		p.advance()
		p.expect(lexer.RightParen)
		return call
	}
	switch is := func(known string) bool { return strings.EqualFold(call.Name, known) }; {
	case is("trim") && p.outline().commas == 0 && p.kind != lexer.RightParen:
		return p.trim(call)
	case is("normalize") && p.outline().commas == 1:
		return p.normalize(call)
	case (is("filter") || is("extract")) && p.startsItemInList():
		panic(unsupported(name.Offset, "%s() is no longer Cypher; write [x IN list WHERE condition | result]", call.Name))
	}
	call.Distinct = p.distinct()
	call.Args = p.exprsUntil(lexer.RightParen, p.outline().commas+1)
	return call
}

var trimmers = map[lexer.Keyword]string{lexer.Both: "trim", lexer.Leading: "lTrim", lexer.Trailing: "rTrim"}

// trim reads [[BOTH | LEADING | TRAILING] [characters] FROM] text ).
func (p *parser) trim(call *ast.Call) ast.Expr {
	name, sided := trimmers[p.keyword]
	sided = sided && !p.peek(1).continuesOperand()
	if sided {
		call.Name = name
		p.advance()
	}
	if p.keyword != lexer.From || !sided && p.peek(1).continuesOperand() {
		call.Args = []ast.Expr{p.expr()}
	}
	if p.acceptKeyword(lexer.From) {
		call.Args = append([]ast.Expr{p.expr()}, call.Args...)
	} else if sided {
		panic(p.unexpected())
	}
	p.expect(lexer.RightParen)
	return call
}

// continuesOperand reports whether the word before t reads well as a variable.
func (t token) continuesOperand() bool {
	return t.followsOnlyOperands() || t.infix().precedence != loosest || t.kind == lexer.LeftBracket || t.kind == lexer.ColonColon
}

func (p *parser) parenthesized() ast.Expr {
	if p.startsChain(p.pos) {
		return p.patternExpr()
	}
	return p.bracketedExpr()
}

// caseExpr reads CASE [subject] (WHEN values THEN result)+ [ELSE result] END.
func (p *parser) caseExpr() ast.Expr {
	e := &ast.Case{At: ast.At(p.offset())}
	p.advance()
	if !p.acceptKeyword(lexer.When) {
		e.Subject = p.expr()
		p.expectKeyword(lexer.When)
	}
	for more := true; more; more = p.acceptKeyword(lexer.When) {
		var arm ast.Arm
		if e.Subject != nil {
			for more := true; more; more = p.accept(lexer.Comma) {
				arm.When = append(arm.When, p.subjectTest())
			}
		} else {
			arm.When = []ast.Expr{p.expr()}
		}
		p.expectKeyword(lexer.Then)
		arm.Then = p.expr()
		e.Arms = append(e.Arms, arm)
	}
	e.Else = p.exprAfter(lexer.Else)
	p.expectKeyword(lexer.End)
	return e
}

// subjectTest reads a value that a CASE's subject may equal, or a comparison or
// predicate without its left operand.
func (p *parser) subjectTest() ast.Expr {
	subject := &ast.Subject{At: ast.At(p.offset())}
	switch in, next := p.infix(), p.peek(1); {
	case in.precedence != comparison && in.precedence != predicate:
	case p.kind == lexer.Word && (next.followsOnlyOperands() || next.keyword == lexer.Then):
		// A variable named contains, say.
	case in.op == ast.IsNull:
		return p.isTest(subject)
	default:
		return p.binary(subject, in)
	}
	value := p.expr()
	return &ast.Binary{At: ast.At(value.Offset()), Op: ast.Equal, Left: subject, Right: value}
}
