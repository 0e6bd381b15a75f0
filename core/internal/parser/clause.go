package parser

import (
	"slices"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// clauseKeywords are the words that start a clause.
var clauseKeywords = []lexer.Keyword{
	lexer.Match, lexer.Return, lexer.With, lexer.Create, lexer.Set, lexer.Unwind, lexer.Merge, lexer.Optional,
	lexer.Delete, lexer.Detach, lexer.NoDetach, lexer.Remove, lexer.Foreach, lexer.Call, lexer.Load,
	lexer.Insert, lexer.Finish, lexer.Order, lexer.Skip, lexer.Offset, lexer.Limit, lexer.Let, lexer.Filter,
}

func (t token) startsClause() bool { return slices.Contains(clauseKeywords, t.keyword) }

// clauseList reads one or more clauses. Which may follow which is the binder's to judge.
func (p *parser) clauseList() []ast.Clause {
	clauses := make([]ast.Clause, 0, 4)
	for p.startsClause() {
		p.countClause()
		mayImport := len(clauses) == 0 && p.keyword == lexer.With && p.nesting > 0
		clauses = append(clauses, p.clause())
		if mayImport {
			p.repeatedUse()
		}
	}
	p.tried.clause = true
	if len(clauses) == 0 {
		panic(p.unexpected())
	}
	return clauses
}

func (p *parser) countClause() {
	p.clauses++
	if p.clauses > MaxClauses {
		panic(limitError(p.offset(), "the statement has more than %d clauses", MaxClauses))
	}
}

func (p *parser) clause() ast.Clause {
	keyword := p.keyword
	head := ast.Head{Keyword: keyword.String(), Offset: p.offset()}
	if keyword == lexer.Order || keyword == lexer.Skip || keyword == lexer.Offset || keyword == lexer.Limit {
		return p.orderAndPageClause(head)
	}
	p.advance()
	switch keyword {
	case lexer.Finish:
		return &ast.Finish{Head: head}
	case lexer.Match:
		return p.match(head, false)
	case lexer.Optional:
		if p.acceptKeyword(lexer.Call) {
			head.Keyword = "OPTIONAL CALL"
			return p.call(head, true)
		}
		p.expectKeyword(lexer.Match)
		head.Keyword = "OPTIONAL MATCH"
		return p.match(head, true)
	case lexer.Unwind:
		return &ast.Unwind{Head: head, List: p.expr(), Item: p.as()}
	case lexer.Let:
		return p.let(head)
	case lexer.Filter:
		p.acceptKeyword(lexer.Where)
		return &ast.Filter{Head: head, Condition: p.expr()}
	case lexer.Load:
		return p.loadCSV(head)
	case lexer.Call:
		return p.call(head, false)
	case lexer.With, lexer.Return:
		return p.projection(head, keyword == lexer.Return)
	case lexer.Create, lexer.Insert:
		return &ast.Create{Head: head, Pattern: p.pattern()}
	case lexer.Merge:
		return p.merge(head)
	case lexer.Set:
		return &ast.Set{Head: head, Items: p.setItems(nil)}
	case lexer.Remove:
		return p.remove(head)
	case lexer.Foreach:
		return p.foreach(head)
	default:
		return p.delete(head, keyword)
	}
}

func (p *parser) match(head ast.Head, optional bool) *ast.Match {
	match := &ast.Match{Head: head, Optional: optional, Pattern: p.matchPattern()}
	match.Hinted = p.hints()
	limitElements(match.Pattern...)
	match.Where = p.exprAfter(lexer.Where)
	return match
}

// let reads name = value, ....
func (p *parser) let(head ast.Head) *ast.Let {
	let := &ast.Let{Head: head}
	for more := true; more; more = p.accept(lexer.Comma) {
		let.Names = append(let.Names, p.name())
		p.expect(lexer.Equal)
		let.Values = append(let.Values, p.expr())
	}
	return let
}

// exprAfter reads [keyword expression].
func (p *parser) exprAfter(keyword lexer.Keyword) ast.Expr {
	if !p.acceptKeyword(keyword) {
		return nil
	}
	return p.expr()
}

func (p *parser) as() ast.Name {
	p.expectKeyword(lexer.As)
	return p.name()
}

// loadCSV reads CSV [WITH HEADERS] FROM url AS name [FIELDTERMINATOR string].
func (p *parser) loadCSV(head ast.Head) *ast.LoadCSV {
	p.expectKeyword(lexer.CSV)
	head.Keyword = "LOAD CSV"
	load := &ast.LoadCSV{Head: head}
	load.Headers = p.acceptKeyword(lexer.With)
	if load.Headers {
		p.expectKeyword(lexer.Headers)
	}
	p.expectKeyword(lexer.From)
	load.URL, load.Record = p.expr(), p.as()
	if p.acceptKeyword(lexer.FieldTerminator) {
		offset, text := p.offset(), p.stringValue()
		load.Separator, _ = utf8.DecodeRuneInString(text)
		if utf8.RuneCountInString(text) != 1 || text == `"` || text == "\n" || text == "\r" {
			panic(syntaxError(offset, "FIELDTERMINATOR must be one character, and not a double quote or a line break"))
		}
	}
	return load
}

// projection reads [DISTINCT] items [ORDER BY keys] [SKIP n] [LIMIT n], and WITH's [WHERE condition].
func (p *parser) projection(head ast.Head, isReturn bool) *ast.Projection {
	c := &ast.Projection{Head: head, IsReturn: isReturn, Distinct: p.distinct()}
	c.Star = p.accept(lexer.Star)
	for more := !c.Star || p.accept(lexer.Comma); more; more = p.accept(lexer.Comma) {
		item := ast.Item{Offset: p.offset()}
		item.Value = p.expr()
		item.Text = p.textFrom(item.Offset)
		if p.acceptKeyword(lexer.As) {
			item.Alias = p.name()
		}
		c.Items = append(c.Items, item)
	}
	p.orderAndPage(c)
	if !isReturn {
		c.Where = p.exprAfter(lexer.Where)
	}
	return c
}

// orderAndPage reads [ORDER BY keys] [(SKIP | OFFSET) n] [LIMIT n].
func (p *parser) orderAndPage(c *ast.Projection) {
	if p.acceptKeyword(lexer.Order) {
		p.expectKeyword(lexer.By)
		for more := true; more; more = p.accept(lexer.Comma) {
			c.OrderBy = append(c.OrderBy, ast.SortKey{Value: p.expr(), Descending: p.descending()})
		}
	}
	c.Skip = p.exprAfter(lexer.Skip)
	if c.Skip == nil {
		c.Skip = p.exprAfter(lexer.Offset)
	}
	c.Limit = p.exprAfter(lexer.Limit)
}

func (p *parser) orderAndPageClause(head ast.Head) *ast.Projection {
	if p.keyword == lexer.Order {
		head.Keyword = "ORDER BY"
	}
	c := &ast.Projection{Head: head, Star: true}
	p.orderAndPage(c)
	return c
}

// distinct reads [DISTINCT | ALL], unless the word is a variable there.
func (p *parser) distinct() bool {
	if p.keyword == lexer.All && p.allIsPrefix() {
		p.advance()
		return false
	}
	return p.keyword == lexer.Distinct && !p.peek(1).followsOnlyOperands() && p.acceptKeyword(lexer.Distinct)
}

// allIsPrefix tells count(ALL x) from all(x IN list WHERE ...), and from a variable named all.
func (p *parser) allIsPrefix() bool {
	endsItems := func(t token) bool {
		return t.followsOnlyOperands() || t.startsClause() || t.keyword == lexer.Where || t.keyword == lexer.Union || t.keyword == lexer.Next
	}
	switch next := p.peek(1); next.kind {
	case lexer.LeftParen:
		return !p.peek(2).isName() || p.peek(3).keyword != lexer.In
	case lexer.Star:
		return endsItems(p.peek(2))
	default:
		return !endsItems(next) && !next.continuesOperand() && next.kind != lexer.LeftBrace && next.keyword != lexer.From
	}
}

func (p *parser) descending() bool {
	switch p.keyword {
	case lexer.Descending:
		p.advance()
		return true
	case lexer.Ascending:
		p.advance()
		return false
	}
	return !p.acceptKeyword(lexer.Asc) && p.acceptKeyword(lexer.Desc)
}

func (p *parser) call(head ast.Head, optional bool) ast.Clause {
	if p.sees(lexer.LeftBrace) || p.sees(lexer.LeftParen) {
		return p.callSubquery(head, optional)
	}
	call := &ast.CallProcedure{Head: head, Optional: optional, Name: p.dottedName()}
	call.Implicit = !p.accept(lexer.LeftParen)
	if !call.Implicit {
		call.Args = p.exprsUntil(lexer.RightParen, 0)
	}
	if !p.acceptKeyword(lexer.Yield) {
		return call
	}
	call.YieldAll, call.Yields = p.yields()
	call.Where = p.exprAfter(lexer.Where)
	return call
}

// yields reads a star, or columns with [AS name].
func (p *parser) yields() (all bool, yields []ast.Yield) {
	all = p.accept(lexer.Star)
	for more := !all; more; more = p.accept(lexer.Comma) {
		column := p.name()
		yield := ast.Yield{Column: column, As: column}
		if p.acceptKeyword(lexer.As) {
			yield.As = p.name()
		}
		yields = append(yields, yield)
	}
	return all, yields
}

// callSubquery reads [( [* | names] )] { query } [IN TRANSACTIONS ...].
func (p *parser) callSubquery(head ast.Head, optional bool) *ast.CallSubquery {
	call := &ast.CallSubquery{Head: head, Optional: optional, Scoped: p.accept(lexer.LeftParen)}
	if call.Scoped {
		call.ImportAll = p.accept(lexer.Star)
		for more := !call.ImportAll && !p.sees(lexer.RightParen); more; more = p.accept(lexer.Comma) {
			call.Imports = append(call.Imports, p.name())
		}
		p.expect(lexer.RightParen)
	}
	p.enter()
	p.expect(lexer.LeftBrace)
	call.Query = p.query()
	p.expect(lexer.RightBrace)
	p.leave()
	if p.keyword == lexer.In {
		call.Batching = p.batching()
	}
	return call
}
