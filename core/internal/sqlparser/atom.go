package sqlparser

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) atom() ast.Expr {
	at := p.at()
	switch p.kind {
	case lexer.Integer, lexer.Float:
		return p.number(at, "")
	case lexer.String:
		return &ast.Literal{At: at, Value: p.stringValue()}
	case lexer.Parameter:
		return p.parameter()
	case lexer.LeftParen:
		return p.parenthesized()
	}
	switch word := p.word; {
	case p.accept("null"):
		return &ast.Literal{At: at}
	case p.acceptAny("true", "false"):
		return &ast.Literal{At: at, Value: word == "true"}
	case p.accept("default"):
		return &sqlast.Default{At: at}
	case p.accept("case"):
		return p.caseExpr(at)
	case p.accept("cast ("):
		cast := &sqlast.Cast{At: at, Operand: p.expr()}
		p.expect("as")
		cast.Type = p.typeName()
		p.expect(")")
		return cast
	case p.is("exists ("):
		p.advance()
		return &sqlast.Subquery{At: at, Kind: sqlast.Exists, Query: p.queryInParentheses()}
	case p.accept("array"):
		return p.array(at)
	case p.is("row ("):
		p.advance()
		return operation(at, sqlast.Row, p.exprsInParentheses()...)
	case among(word, " current_date current_timestamp localtimestamp localtime current_time current_user current_role session_user user "):
		p.advance()
		call := &sqlast.Call{At: at, Name: word}
		if kind := map[string]sqltype.Kind{"current_timestamp": sqltype.TimestampTZ, "localtimestamp": sqltype.Timestamp}[word]; kind != 0 && p.accept("(") {
			rounded := &sqlast.Cast{At: at, Operand: call, Type: sized(kind, ast.Name{Offset: int(at), Text: word}, []int64{p.integer()})}
			p.expect(")")
			return rounded
		}
		return call
	case p.startsTypedLiteral():
		return p.typedLiteral()
	}
	p.skipSchema()
	if p.peek(1).kind == lexer.LeftParen && (p.isName() || among(p.word, " left right ")) {
		return p.call()
	} else if !p.isName() {
		panic(p.expected("an expression"))
	}
	return p.column()
}

func (p *parser) number(at ast.At, sign string) ast.Expr {
	text, base := strings.ReplaceAll(p.textOf(p.token), "_", ""), 10
	if p.kind == lexer.Integer && strings.ContainsAny(text, "xXoO") {
		base = 0
	}
	p.advance()
	if value, err := strconv.ParseInt(sign+text, base, 64); err == nil {
		return &ast.Literal{At: at, Value: value}
	}
	return &sqlast.Decimal{At: at, Text: sign + text}
}

func (p *parser) parameter() ast.Expr {
	parameter := &ast.Parameter{At: p.at(), Name: p.textOf(p.token)[1:]}
	p.advance()
	if n, _ := strconv.Atoi(parameter.Name); n > 0 && n <= len(p.parameterTypes) && p.parameterTypes[n-1].Kind != sqltype.Unknown {
		return &sqlast.Cast{At: parameter.At, Operand: parameter, Type: p.parameterTypes[n-1].Unsized(), Declared: true}
	}
	return parameter
}

// parenthesized reads a subquery, a row, or an expression in parentheses.
func (p *parser) parenthesized() ast.Expr {
	at := p.at()
	if p.startsQuery() {
		return &sqlast.Subquery{At: at, Query: p.queryInParentheses()}
	}
	exprs := p.exprsInParentheses()
	p.refuse("fields of composite values are", ".")
	if len(exprs) == 1 {
		return exprs[0]
	}
	return operation(at, sqlast.Row, exprs...)
}

func (p *parser) array(at ast.At) ast.Expr {
	if p.is("(") {
		return &sqlast.Subquery{At: at, Kind: sqlast.ArrayOf, Query: p.queryInParentheses()}
	}
	p.enter()
	defer p.leave()
	array := operation(at, sqlast.Array)
	p.expect("[")
	if !p.is("]") {
		p.each(func() {
			if p.is("[") {
				array.Args = append(array.Args, p.array(p.at()))
			} else {
				array.Args = append(array.Args, p.expr())
			}
		})
	}
	p.expect("]")
	return array
}

func (p *parser) startsTypedLiteral() bool {
	return p.isName() && p.peek(1).kind == lexer.String || p.is("double precision") || p.is("character varying") ||
		among(p.word, " timestamp time ") && among(p.wordAt(1), " with without ") && p.wordAt(2) == "time"
}

// typedLiteral reads DATE '2024-05-01' and its like.
func (p *parser) typedLiteral() ast.Expr {
	if among(p.word, " b x ") {
		panic(unsupported(p.offset(), "bit strings are not supported"))
	} else if p.accept("n") {
		return p.atom()
	}
	cast := &sqlast.Cast{At: p.at(), Type: p.typeName()}
	if cast.Type.Kind == sqltype.Char { // before a literal, char does not mean char(1)
		cast.Type.Size = 0
	}
	literal, text := &ast.Literal{At: p.at()}, p.stringValue()
	if cast.Type.Kind == sqltype.Interval && among(p.word, " year month day hour minute second ") {
		if whole, fraction, _ := strings.Cut(text, "."); p.word != "second" && fraction != "" && strings.Trim(fraction, "0123456789") == "" {
			text = cmp.Or(whole, "0") // the field that is named is the least that is kept
		}
		text += " " + p.label().Text
		p.refuse("a range of an interval's fields is", "to")
	}
	literal.Value, cast.Operand = text, literal
	return cast
}

func (p *parser) column() ast.Expr {
	column := &sqlast.Column{At: p.at(), Name: p.name().Text}
	if p.accept(". *") {
		return &sqlast.Star{At: column.At, Table: column.Name}
	}
	if p.accept(".") {
		column.Table, column.Name = column.Name, p.label().Text
		p.refuse("schemas other than public are", ".", "(")
	}
	return column
}

func (p *parser) caseExpr(at ast.At) ast.Expr {
	c := &sqlast.Case{At: at}
	if !p.is("when") {
		c.Subject = p.expr()
	}
	for len(c.When) == 0 || p.is("when") {
		p.expect("when")
		c.When = append(c.When, p.expr())
		p.expect("then")
		c.Then = append(c.Then, p.expr())
	}
	c.Else = p.condition("else")
	p.expect("end")
	return c
}

func (p *parser) call() *sqlast.Call {
	call := &sqlast.Call{At: p.at(), Name: p.label().Text}
	p.expect("(")
	switch {
	case p.accept("*"):
		call.Star = true
	case p.is(")"), p.wordedArguments(call):
	default:
		p.refuse("VARIADIC is", "variadic")
		call.Distinct = !p.accept("all") && p.accept("distinct")
		p.each(func() {
			if p.wordAt(1) == "=" && p.wordAt(2) == ">" {
				panic(unsupported(p.offset(), "named arguments are not supported"))
			}
			call.Args = append(call.Args, p.expr())
		})
		p.moreWordedArguments(call)
		call.OrderBy = p.orderBy()
	}
	p.expect(")")
	if p.accept("within group (") {
		call.OrderBy = p.orderBy()
		p.expect(")")
	}
	if p.accept("filter ( where") {
		call.Filter = p.expr()
		p.expect(")")
	}
	if next := p.peek(1).kind; next == lexer.LeftParen || next == lexer.QuotedName || next == lexer.Word && !among(p.wordAt(1), reserved) {
		call.Over = p.over()
	}
	return call
}

// wordedArguments reads those of the standard's functions that have words between them.
func (p *parser) wordedArguments(call *sqlast.Call) bool {
	switch call.Name {
	case "extract":
		call.Args = []ast.Expr{&ast.Literal{At: p.at(), Value: p.optionValue()}}
		p.expect("from")
		call.Args = append(call.Args, p.expr())
	case "position":
		part := p.exprAbove(predicates)
		p.expect("in")
		call.Args = []ast.Expr{p.expr(), part}
	case "trim":
		call.Name = "btrim"
		if p.accept("leading") {
			call.Name = "ltrim"
		} else if !p.accept("both") && p.accept("trailing") {
			call.Name = "rtrim"
		}
		if !p.is("from") {
			p.each(func() { call.Args = append(call.Args, p.expr()) })
		}
		if p.accept("from") {
			call.Args = append([]ast.Expr{p.expr()}, call.Args...)
		}
	default:
		return false
	}
	return true
}

// moreWordedArguments reads the rest of substring(x FROM 2 FOR 3) or overlay(x PLACING y FROM 2).
func (p *parser) moreWordedArguments(call *sqlast.Call) {
	if call.Name != "substring" && call.Name != "overlay" {
		return
	}
	if call.Name == "substring" && p.accept("similar") {
		call.Args = append(call.Args, p.expr())
		p.expect("escape")
		call.Args = append(call.Args, p.expr())
		return
	}
	for _, word := range [...]string{"placing", "from", "for"} {
		if word == "for" && len(call.Args) == 1 && p.is("for") {
			call.Args = append(call.Args, &ast.Literal{At: p.at(), Value: int64(1)})
		}
		if p.accept(word) {
			call.Args = append(call.Args, p.expr())
		}
	}
}
