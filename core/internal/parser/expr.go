package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// precedence says how tightly an operator binds. All associate to the left.
type precedence uint8

const (
	loosest precedence = iota
	disjunction
	exclusion
	conjunction
	negation
	comparison
	predicate // IN, IS NULL, STARTS WITH and their like
	sum
	product
	power
	postfixOnly // above every infix operator
)

type infix struct {
	op         ast.Operator
	precedence precedence
}

var symbolInfixes = [lexer.KindCount]infix{
	lexer.Equal: {ast.Equal, comparison}, lexer.NotEqual: {ast.NotEqual, comparison},
	lexer.Less: {ast.Less, comparison}, lexer.LessOrEqual: {ast.LessOrEqual, comparison},
	lexer.Greater: {ast.Greater, comparison}, lexer.GreaterOrEqual: {ast.GreaterOrEqual, comparison},
	lexer.EqualTilde: {ast.Matches, predicate}, lexer.Question: {ast.HasKey, predicate},
	lexer.QuestionBar: {ast.HasAnyKey, predicate}, lexer.QuestionAmpersand: {ast.HasAllKeys, predicate},
	lexer.AtGreater: {ast.Includes, predicate}, lexer.LessAt: {ast.IncludedIn, predicate},
	lexer.Plus: {ast.Add, sum}, lexer.Minus: {ast.Subtract, sum}, lexer.BarBar: {ast.Concatenate, sum},
	lexer.Star: {ast.Multiply, product}, lexer.Slash: {ast.Divide, product}, lexer.Percent: {ast.Modulo, product},
	lexer.Caret: {ast.Power, power},
}

var keywordInfixes = [lexer.KeywordCount]infix{
	lexer.Or: {ast.Or, disjunction}, lexer.Xor: {ast.Xor, exclusion}, lexer.And: {ast.And, conjunction},
	lexer.In: {ast.In, predicate}, lexer.Is: {ast.IsNull, predicate}, lexer.Contains: {ast.Contains, predicate},
	lexer.Starts: {ast.StartsWith, predicate}, lexer.Ends: {ast.EndsWith, predicate},
}

// infix returns the operator that t is. Its precedence is loosest if there is none.
func (t token) infix() infix {
	if t.kind == lexer.Word {
		return keywordInfixes[t.keyword]
	}
	return symbolInfixes[t.kind]
}

// followsOnlyOperands reports whether the word before t must be a variable, even
// if it spells a prefix such as NOT or DISTINCT.
func (t token) followsOnlyOperands() bool {
	switch t.kind {
	case lexer.EOF, lexer.Semicolon, lexer.Comma, lexer.Dot, lexer.Colon, lexer.Bar:
		return true
	}
	return t.closes() || t.keyword == lexer.As || t.infix().precedence == comparison
}

func (p *parser) expr() ast.Expr { return p.exprAbove(loosest) }

func (p *parser) bracketedExpr() ast.Expr {
	p.expect(lexer.LeftParen)
	e := p.expr()
	p.expect(lexer.RightParen)
	return e
}

// exprs reads expressions with commas between them.
func (p *parser) exprs(room int) []ast.Expr {
	list := make([]ast.Expr, 0, room)
	for more := true; more; more = p.accept(lexer.Comma) {
		list = append(list, p.expr())
	}
	return list
}

// exprsUntil reads any number of expressions and the bracket that closes them.
func (p *parser) exprsUntil(closer lexer.Kind, room int) []ast.Expr {
	if p.accept(closer) {
		return nil
	}
	list := p.exprs(room)
	p.expect(closer)
	return list
}

// exprAbove reads an expression whose infix operators all bind more tightly than floor.
func (p *parser) exprAbove(floor precedence) ast.Expr {
	siblings := p.height
	p.height = 0
	p.enter()
	left := p.operand()
	p.grow(left)
	for longer := p.postfix(left); longer != nil; longer = p.postfix(left) {
		left = longer
		p.grow(left)
	}
	p.leave()
	for in := p.infix(); in.precedence > floor; in = p.infix() {
		switch {
		case in.precedence <= conjunction:
			left = p.logical(left, in)
		case in.precedence == comparison:
			left = p.comparisons(left)
		case in.op == ast.IsNull:
			left = p.isTest(left)
		default:
			left = p.binary(left, in)
		}
		p.grow(left)
	}
	p.tried.operator = true
	p.height = max(p.height, siblings)
	return left
}

// grow counts the level that e adds to its operands.
func (p *parser) grow(e ast.Expr) {
	p.height++
	if p.height > MaxExpressionDepth {
		panic(limitError(e.Offset(), "the expression is more than %d operations deep", MaxExpressionDepth))
	}
}

func (p *parser) binary(left ast.Expr, in infix) *ast.Binary {
	at := ast.At(p.offset())
	p.advance()
	if in.op == ast.StartsWith || in.op == ast.EndsWith {
		p.expectKeyword(lexer.With)
	}
	return &ast.Binary{At: at, Op: in.op, Left: left, Right: p.exprAbove(in.precedence)}
}

func (p *parser) logical(first ast.Expr, in infix) ast.Expr {
	e := &ast.Logical{At: ast.At(p.offset()), Op: in.op, Operands: append(make([]ast.Expr, 0, 2), first)}
	for p.infix() == in {
		p.advance()
		e.Operands = append(e.Operands, p.exprAbove(in.precedence))
	}
	return e
}

func (p *parser) comparisons(left ast.Expr) ast.Expr {
	link := p.binary(left, p.infix())
	if p.infix().precedence != comparison {
		return link
	}
	chain := &ast.Chain{At: link.At, Links: []*ast.Binary{link}}
	for p.infix().precedence == comparison {
		link = p.binary(link.Right, p.infix())
		chain.Links = append(chain.Links, link)
		// The binder may need two levels for each link: to name its operand, and an AND.
		p.grow(link)
		p.grow(link)
	}
	return chain
}

// isTest reads IS [NOT] (NULL | :: type | TYPED type | [form] NORMALIZED), or IS labels.
func (p *parser) isTest(operand ast.Expr) ast.Expr {
	at := ast.At(p.offset())
	p.advance()
	negated := p.acceptKeyword(lexer.Not)
	switch {
	case p.accept(lexer.ColonColon), p.acceptKeyword(lexer.Typed):
		test := &ast.TypeTest{At: at, Operand: operand, Type: p.typeUnion()}
		if negated {
			return &ast.Unary{At: at, Op: ast.Not, Operand: test}
		}
		return test
	case p.spells(0, "NORMALIZED"), p.spells(1, "NORMALIZED"):
		return p.normalizedTest(at, operand, negated)
	}
	if _, isVariable := operand.(*ast.Variable); isVariable && !negated && p.startsLabels() {
		return &ast.LabelTest{At: at, Entity: operand, Labels: p.labels()}
	}
	p.expectKeyword(lexer.Null)
	if negated {
		return &ast.Unary{At: at, Op: ast.IsNotNull, Operand: operand}
	}
	return &ast.Unary{At: at, Op: ast.IsNull, Operand: operand}
}

// startsLabels reports whether a label expression follows IS.
func (p *parser) startsLabels() bool {
	return p.isName() && p.keyword == lexer.NoKeyword || p.kind == lexer.Bang || p.kind == lexer.Percent || p.kind == lexer.LeftParen ||
		strings.HasPrefix(p.textOf(p.token), "$")
}

// operand reads an atom, or a prefix operator and what it applies to.
func (p *parser) operand() ast.Expr {
	at, op, floor := ast.At(p.offset()), ast.Not, negation
	switch {
	case p.keyword == lexer.Not && !p.peek(1).followsOnlyOperands():
	case p.kind == lexer.Minus && !p.seesNegativeNumber():
		op, floor = ast.Negate, postfixOnly
	case p.kind == lexer.Plus:
		op, floor = ast.Identity, postfixOnly
	default:
		return p.atom()
	}
	p.advance()
	return &ast.Unary{At: at, Op: op, Operand: p.exprAbove(floor)}
}

// postfix reads one operator that applies to the operand before it, or returns nil.
func (p *parser) postfix(operand ast.Expr) ast.Expr {
	at := ast.At(p.offset())
	switch p.kind {
	case lexer.Dot:
		p.advance()
		return &ast.Property{At: at, Owner: operand, Key: p.key()}
	case lexer.LeftBracket:
		return p.subscript(operand)
	case lexer.Colon:
		p.advance()
		return &ast.LabelTest{At: at, Entity: operand, Labels: p.labels()}
	case lexer.ColonColon:
		p.advance()
		return &ast.Cast{At: at, Operand: operand, Type: strings.ToLower(p.name().Text)}
	}
	if op, found := p.accessOperator(); found {
		return &ast.Binary{At: at, Op: op, Left: operand, Right: p.atom()}
	}
	return nil
}

// accessOperator reads one of AGE's ->, ->>, #> and #>>, which bind as a dot does.
func (p *parser) accessOperator() (op ast.Operator, found bool) {
	switch {
	case p.kind == lexer.HashGreater:
		op = ast.FieldPath
	case p.kind == lexer.HashGreaterGreater:
		op = ast.FieldPathText
	case p.kind == lexer.Minus && p.touchesGreater():
		op = ast.Field
		p.advance()
		if p.touchesGreater() {
			op = ast.FieldText
			p.advance()
		}
	default:
		return 0, false
	}
	p.advance()
	return op, true
}

func (p *parser) touchesGreater() bool {
	next := p.peek(1)
	return next.kind == lexer.Greater && next.start == p.end
}

// subscript reads [index] or [[from]..[to]].
func (p *parser) subscript(owner ast.Expr) ast.Expr {
	at := ast.At(p.offset())
	p.advance()
	var from, to ast.Expr
	if !p.sees(lexer.DotDot) {
		from = p.expr()
		if p.accept(lexer.RightBracket) {
			return &ast.Index{At: at, Owner: owner, Index: from}
		}
	}
	p.expect(lexer.DotDot)
	if !p.sees(lexer.RightBracket) {
		to = p.expr()
	}
	p.expect(lexer.RightBracket)
	return &ast.Slice{At: at, List: owner, From: from, To: to}
}
