package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// startsQuery reports whether the current token opens a query in parentheses, and
// not an expression or a join that merely starts with one.
func (p *parser) startsQuery() bool {
	for ahead := 0; p.peek(ahead).kind == lexer.LeftParen && ahead <= maxOpenings; ahead++ {
		inner := p.peek(ahead + 1)
		if inner.kind != lexer.LeftParen {
			word := p.wordAt(ahead + 1)
			return among(word, " select with table ") || word == "values" && p.peek(ahead+2).kind == lexer.LeftParen
		}
		if !among(p.wordAt(int(inner.next)-p.pos), " ) union intersect except order limit offset fetch ") {
			break
		}
	}
	return false
}

// maxOpenings bounds the look-ahead. More parentheses than this nest too deep anyway.
const maxOpenings = 256

func (p *parser) query() *sqlast.Query {
	query := p.queryAfter(p.with())
	p.findReferences(query.With)
	return query
}

func (p *parser) queryInParentheses() *sqlast.Query {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

func (p *parser) queryAfter(with []sqlast.CommonTable) *sqlast.Query {
	p.enter()
	defer p.leave()
	query := &sqlast.Query{At: p.at(), With: with}
	query.Body = p.setOperation(" union except ", func() sqlast.Body { return p.setOperation(" intersect ", p.simpleQuery) })
	query.OrderBy = p.orderBy()
	for p.limit(query) {
	}
	// A writer has the database alone, so every row is as good as locked.
	if p.acceptAny("for update", "for share", "for no key update", "for key share") {
		if p.accept("of") {
			p.each(func() { p.name() })
		}
		p.acceptAny("nowait", "skip locked")
		for p.limit(query) {
		}
	}
	return query
}

func (p *parser) setOperation(keywords string, operand func() sqlast.Body) sqlast.Body {
	var last *sqlast.SetOperation
	left := operand()
	for among(p.word, keywords) {
		next := &sqlast.SetOperation{At: p.at(), Keyword: strings.ToUpper(p.word), Operands: []sqlast.Body{left}}
		p.advance()
		next.All = p.accept("all")
		if !next.All {
			p.accept("distinct")
		}
		if last == nil || last.Keyword != "UNION" || next.Keyword != "UNION" || last.All != next.All {
			left, last = next, next
		}
		last.Operands = append(last.Operands, operand())
	}
	return left
}

func (p *parser) simpleQuery() sqlast.Body {
	switch at := p.at(); {
	case p.is("("):
		return p.queryInParentheses()
	case p.accept("values"):
		values := &sqlast.Values{At: at}
		p.each(func() { values.Rows = append(values.Rows, p.exprsInParentheses()) })
		return values
	case p.accept("table"):
		table := p.source(at.Offset())
		table.IsQuery = true
		return &sqlast.Select{At: at, Items: []sqlast.Item{{Value: &sqlast.Star{At: at}}}, From: []sqlast.FromItem{table}}
	default:
		return p.selectBody()
	}
}

func (p *parser) selectBody() *sqlast.Select {
	s := &sqlast.Select{At: p.at()}
	p.expect("select")
	switch {
	case p.accept("distinct on"):
		s.DistinctOn = p.exprsInParentheses()
	case !p.accept("all"):
		s.Distinct = p.accept("distinct")
	}
	if !p.is("from") {
		s.Items = p.items()
	}
	p.refuse("SELECT INTO, unlike CREATE TABLE AS, is", "into")
	s.From, s.Where = p.fromList("from"), p.condition("where")
	if p.accept("group by") {
		p.groupBy(s)
	}
	s.Having = p.condition("having")
	s.Windows = p.windows()
	return s
}

// condition reads a keyword and an expression, or returns nil if the keyword is not there.
func (p *parser) condition(keyword string) ast.Expr {
	if !p.accept(keyword) {
		return nil
	}
	return p.expr()
}

func (p *parser) items() (items []sqlast.Item) {
	p.each(func() {
		if at := p.at(); p.accept("*") {
			items = append(items, sqlast.Item{Value: &sqlast.Star{At: at}})
			return
		}
		item := sqlast.Item{Value: p.expr()}
		if p.accept("as") || p.isName() {
			item.Alias = p.label().Text
		}
		items = append(items, item)
	})
	return items
}

func (p *parser) orderBy() (keys []sqlast.SortKey) {
	if !p.accept("order by") {
		return nil
	}
	p.each(func() {
		key := sqlast.SortKey{Value: p.expr()}
		p.refuse("ORDER BY with USING is", "using")
		key.Descending = !p.accept("asc") && p.accept("desc")
		key.NullsFirst = p.accept("nulls first") || !p.accept("nulls last") && key.Descending
		keys = append(keys, key)
	})
	return keys
}

// limit reads a LIMIT, an OFFSET or a FETCH that the query has not had, and reports whether there was one.
func (p *parser) limit(query *sqlast.Query) bool {
	switch at := p.at(); {
	case query.Limit == nil && p.accept("limit all"):
		query.Limit = &ast.Literal{At: at}
	case query.Limit == nil && p.accept("limit"):
		query.Limit = p.expr()
	case query.Skip == nil && p.accept("offset"):
		query.Skip = p.expr()
		p.acceptAny("row", "rows")
	case query.Limit == nil && p.acceptAny("fetch first", "fetch next"):
		query.Limit = &ast.Literal{At: at, Value: int64(1)}
		if !p.acceptAny("row", "rows") {
			query.Limit = p.expr()
			p.acceptAny("row", "rows")
		}
		query.WithTies = p.accept("with ties")
		if !query.WithTies {
			p.expect("only")
		} else if query.OrderBy == nil {
			panic(syntaxError(at.Offset(), "WITH TIES cannot be specified without ORDER BY clause"))
		}
	default:
		return false
	}
	return true
}
