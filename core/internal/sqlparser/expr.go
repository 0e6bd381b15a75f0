package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// precedence orders the operators as PostgreSQL does, from the loosest.
type precedence uint8

const (
	noOperator precedence = iota
	ors
	ands
	nots
	tests // IS NULL and its like
	comparisons
	predicates // BETWEEN, IN and LIKE
	others
	sums
	products
	powers
	zones // AT TIME ZONE and COLLATE
	signs
)

func operation(at ast.At, op string, args ...ast.Expr) *sqlast.Operation {
	return &sqlast.Operation{At: at, Op: op, Args: args}
}

func negatedIf(negated bool, e ast.Expr) ast.Expr {
	if negated {
		return operation(ast.At(e.Offset()), sqlast.Not, e)
	}
	return e
}

func (p *parser) expr() ast.Expr { return p.exprAbove(noOperator) }

func (p *parser) exprsInParentheses() (exprs []ast.Expr) {
	p.eachInParentheses(func() { exprs = append(exprs, p.expr()) })
	return exprs
}

// exprAbove reads an expression whose operators all bind tighter than floor.
func (p *parser) exprAbove(floor precedence) ast.Expr {
	p.enter()
	defer p.leave()
	left := p.prefixed()
	for last, level := noOperator, p.precedence(); level > floor; last, level = level, p.precedence() {
		if level == last && (level == comparisons || level == predicates) {
			panic(p.unexpected())
		}
		left = p.infix(left, level)
	}
	return left
}

func (p *parser) precedence() precedence {
	switch p.word {
	case "or":
		return ors
	case "and":
		return ands
	case "is", "isnull", "notnull":
		return tests
	case "not":
		if among(p.wordAt(1), " between in like ilike similar ") {
			return predicates
		}
	case "between", "in", "like", "ilike", "overlaps":
		return predicates
	case "similar":
		if p.wordAt(1) == "to" { // and not that of substring(x SIMILAR y ESCAPE z)
			return predicates
		}
	case "^":
		return powers
	case "*", "/", "%":
		return products
	case "operator":
		if p.is("operator (") {
			return others
		}
	case "collate", "at":
		if p.word == "collate" || p.is("at time zone") {
			return zones
		}
	}
	switch symbol, _ := p.symbol(); {
	case symbol == "+", symbol == "-":
		return sums
	case among(symbol, " = <> < <= > >= "):
		return comparisons
	case among(symbol, " || & | ~ ~* !~ !~* ~~ ~~* !~~ !~~* -> ->> << >> && =~ ? ?| ?& @> <@ #> #>> #- "):
		return others
	default:
		return noOperator
	}
}

// symbol returns the operator at the current token, and how many tokens spell it.
// The lexer leaves some in pieces, since in a pattern those draw edges.
func (p *parser) symbol() (symbol string, tokens int) {
	if p.flaw == lexer.StrayCharacter && strings.HasPrefix(p.text[p.start:], "#-") && p.wordAt(1) == "-" {
		return "#-", 2
	} else if p.kind < lexer.Tilde {
		return "", 0
	}
	for _, joined := range [...]string{"->>", "->", "!~~*", "!~~", "~~*", "!~*", "!~", "~*", "~~", "<<", ">>", "&&"} {
		if strings.HasPrefix(p.text[p.start:], joined) && int(p.peek(len(joined)-1).end) == p.offset()+len(joined) {
			return joined, len(joined)
		}
	}
	return p.word, 1
}

func (p *parser) infix(left ast.Expr, level precedence) ast.Expr {
	at := p.at()
	switch level {
	case ors, ands:
		logical := operation(at, strings.ToUpper(p.word), left)
		for word := p.word; p.accept(word); {
			logical.Args = append(logical.Args, p.exprAbove(level))
		}
		return logical
	case tests:
		return p.test(left)
	case predicates:
		negated := p.accept("not")
		return negatedIf(negated, p.predicate(left))
	case zones:
		if p.accept("at time zone") {
			return &sqlast.Call{At: at, Name: "timezone", Args: []ast.Expr{p.exprAbove(zones), left}}
		}
		p.collation()
		return left
	}
	isSpelledOut := p.accept("operator (")
	if isSpelledOut {
		p.skipSchema()
	}
	op, tokens := p.symbol()
	if tokens == 0 || strings.ContainsAny(op, "()[]{},.:;") {
		panic(p.expected("an operator"))
	}
	for range tokens {
		p.advance()
	}
	if isSpelledOut {
		p.expect(")")
	}
	if strings.HasPrefix(op, "!~~") { // NOT LIKE, which holds for all just when LIKE holds for none
		like := p.rightOf(at, op[1:], left, level)
		if quantified, isQuantified := like.(*sqlast.Quantified); isQuantified {
			quantified.All = !quantified.All
		}
		return negatedIf(true, like)
	}
	return p.rightOf(at, op, left, level)
}

// rightOf reads the right operand of an operator, which may be ANY (...) or ALL (...).
func (p *parser) rightOf(at ast.At, op string, left ast.Expr, level precedence) ast.Expr {
	if !p.is("any (") && !p.is("some (") && !p.is("all (") {
		return operation(at, op, left, p.exprAbove(level))
	}
	quantified := &sqlast.Quantified{At: at, Op: op, All: p.is("all"), Left: left}
	p.advance()
	quantified.Right = p.parenthesized()
	return quantified
}

func (p *parser) collation() {
	p.expect("collate")
	p.skipSchema()
	if name := p.label(); !among(name.Text, " C POSIX default ucs_basic ") {
		panic(unsupported(name.Offset, `collations are not supported; text sorts by code point, as with COLLATE "C"`))
	}
}

func (p *parser) test(left ast.Expr) ast.Expr {
	at := p.at()
	switch {
	case p.acceptAny("isnull", "is null", "is unknown"):
		return operation(at, sqlast.IsNull, left)
	case p.acceptAny("notnull", "is not null", "is not unknown"):
		return operation(at, sqlast.IsNotNull, left)
	}
	p.expect("is")
	switch negated := p.accept("not"); {
	case p.accept("true"):
		return negatedIf(negated, operation(at, sqlast.IsTrue, left))
	case p.accept("false"):
		return negatedIf(negated, operation(at, sqlast.IsFalse, left))
	case p.accept("distinct from"):
		return negatedIf(negated, operation(at, sqlast.DistinctFrom, left, p.exprAbove(tests)))
	default:
		p.refuse("IS JSON, IS NORMALIZED and IS DOCUMENT are", "json", "normalized", "document")
		panic(p.expected("NULL, TRUE, FALSE or DISTINCT FROM"))
	}
}

func (p *parser) predicate(left ast.Expr) ast.Expr {
	at, op := p.at(), sqlast.Like
	p.refuse("OVERLAPS is", "overlaps")
	switch {
	case p.accept("between"):
		p.refuse("BETWEEN SYMMETRIC is", "symmetric")
		low := p.exprAbove(predicates)
		p.expect("and")
		return operation(at, sqlast.Between, left, low, p.exprAbove(predicates))
	case p.accept("in"):
		if p.startsQuery() {
			return &sqlast.Quantified{At: at, Op: "=", Left: left, Right: p.parenthesized()}
		}
		return operation(at, sqlast.In, append([]ast.Expr{left}, p.exprsInParentheses()...)...)
	case p.accept("similar to"):
		pattern := &sqlast.Call{At: at, Name: "similar_to_escape", Args: []ast.Expr{p.exprAbove(predicates)}}
		if p.accept("escape") {
			pattern.Args = append(pattern.Args, p.exprAbove(predicates))
		}
		return operation(at, "~", left, pattern)
	case p.accept("ilike"):
		op = sqlast.ILike
	default:
		p.expect("like")
	}
	like := p.rightOf(at, op, left, predicates)
	if plain, isPlain := like.(*sqlast.Operation); isPlain && p.accept("escape") {
		plain.Args = append(plain.Args, p.exprAbove(predicates))
	}
	return like
}

func (p *parser) prefixed() ast.Expr {
	switch at, op := p.at(), p.word; {
	case op == "not":
		p.advance()
		return operation(at, sqlast.Not, p.exprAbove(nots))
	case op == "-" && p.peek(1).kind == lexer.Integer && p.wordAt(2) != "::":
		p.advance()
		return p.number(at, "-") // so that the least integer of each size is one
	case op == "-", op == "+":
		p.advance()
		return operation(at, op, p.exprAbove(signs))
	case op == "~": // binds less tightly than arithmetic, so ~1 + 2 is ~3
		p.advance()
		return operation(at, op, p.exprAbove(others))
	}
	e := p.atom()
	for {
		switch at := p.at(); {
		case p.accept("::"):
			e = &sqlast.Cast{At: at, Operand: e, Type: p.typeName()}
		case p.accept("["):
			e = p.subscript(at, e)
		default:
			return e
		}
	}
}

// subscript reads what follows the bracket in owner[position] or owner[from:to].
func (p *parser) subscript(at ast.At, owner ast.Expr) ast.Expr {
	e := operation(at, sqlast.Subscript, owner, nil)
	if !p.is(":") {
		e.Args[1] = p.expr()
	}
	if p.accept(":") {
		e.Args = append(e.Args, nil)
		if !p.is("]") {
			e.Args[2] = p.expr()
		}
	}
	p.expect("]")
	return e
}
