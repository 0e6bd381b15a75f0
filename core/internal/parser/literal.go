package parser

import (
	"errors"
	"strconv"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// seesNegativeNumber reports whether the current minus belongs to a literal. It
// must, for the smallest integer to be writable.
func (p *parser) seesNegativeNumber() bool {
	next := p.peek(1).kind
	return next == lexer.Integer || next == lexer.Float
}

// number reads [-] (integer | float).
func (p *parser) number() ast.Expr {
	offset, negative := p.offset(), p.accept(lexer.Minus)
	if p.kind == lexer.Integer {
		return &ast.Literal{At: ast.At(offset), Value: p.integer(offset, negative)}
	}
	value, ok := lexer.FloatValue(p.textOf(p.token))
	if !ok {
		panic(syntaxErrorCoded("FloatingPointOverflow", offset, "%s is too large for a float", p.describe(p.token)))
	}
	p.advance()
	if negative {
		value = -value
	}
	return &ast.Literal{At: ast.At(offset), Value: value}
}

func (p *parser) integer(offset int, negative bool) int64 {
	value, err := lexer.IntegerValue(p.textOf(p.token), negative)
	if errors.Is(err, strconv.ErrRange) {
		panic(syntaxErrorCoded("IntegerOverflow", offset, "%s is too large for a 64-bit integer", p.describe(p.token)))
	}
	if err != nil {
		panic(syntaxErrorCoded("InvalidNumberLiteral", offset, "%s is not a number: a leading zero makes it octal", p.describe(p.token)))
	}
	p.advance()
	return value
}

func (p *parser) stringValue() string {
	if p.kind != lexer.String {
		panic(p.expected(lexer.String))
	}
	value, flaw, within := lexer.StringValue(p.textOf(p.token))
	switch offset := p.offset() + within; flaw {
	case lexer.MalformedUnicodeEscape:
		panic(syntaxErrorCoded("InvalidUnicodeLiteral", offset,
			`this escape is not a character: \u takes four hex digits and \U eight; write \\ for a backslash`))
	case lexer.LoneSurrogate:
		panic(syntaxErrorCoded("InvalidUnicodeLiteral", offset, "this escape is half of a surrogate pair, and the other half is not beside it"))
	case lexer.UnknownEscape:
		panic(syntaxError(offset, `this escape has no meaning; write \\ for a backslash`))
	}
	p.advance()
	return value
}

// mapLiteral reads { key: value, ... }.
func (p *parser) mapLiteral() ast.Expr {
	m := &ast.Map{At: ast.At(p.offset())}
	p.advance()
	if p.accept(lexer.RightBrace) {
		return m
	}
	room := p.outline().commas + 1
	m.Keys, m.Values = make([]string, 0, room), make([]ast.Expr, 0, room)
	for more := true; more; more = p.accept(lexer.Comma) {
		p.entry(m)
	}
	p.expect(lexer.RightBrace)
	return m
}

// entry reads key: value into m.
func (p *parser) entry(m *ast.Map) {
	if p.kind == lexer.String {
		panic(syntaxError(p.offset(), "expected a name, found a string; write a map's key bare or in backticks"))
	}
	m.Keys = append(m.Keys, p.key())
	p.expect(lexer.Colon)
	m.Values = append(m.Values, p.expr())
}

// startsProjectionEntry tells the map projection of a variable named count, say,
// from a subquery.
func (p *parser) startsProjectionEntry(pos int) bool {
	t, next := p.at(pos), p.at(pos+1).kind
	return t.kind == lexer.Dot || t.isName() && (next == lexer.Colon || next == lexer.Comma || next == lexer.RightBrace)
}

// mapProjection reads { .*, .key, variable, key: value }.
func (p *parser) mapProjection(owner *ast.Variable) ast.Expr {
	e := &ast.MapProjection{At: owner.At, Owner: owner}
	m := &e.Entries
	p.advance()
	for more := !p.sees(lexer.RightBrace); more; more = p.accept(lexer.Comma) {
		switch at := ast.At(p.offset()); {
		case p.accept(lexer.Dot):
			if p.accept(lexer.Star) {
				e.All = true
				continue
			}
			key := p.key()
			m.Keys, m.Values = append(m.Keys, key), append(m.Values, &ast.Property{At: at, Owner: owner, Key: key})
		case p.peek(1).kind == lexer.Colon:
			p.entry(m)
		default:
			variable := p.variable()
			m.Keys, m.Values = append(m.Keys, variable.Name), append(m.Values, variable)
		}
	}
	p.expect(lexer.RightBrace)
	return e
}
