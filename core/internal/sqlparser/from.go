package sqlparser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// fromList reads a keyword and FROM items, or returns nil if the keyword is not there.
func (p *parser) fromList(keyword string) (items []sqlast.FromItem) {
	if p.accept(keyword) {
		p.each(func() { items = append(items, p.joins()) })
	}
	return items
}

func (p *parser) joins() sqlast.FromItem {
	p.enter()
	defer p.leave()
	left := p.fromItem()
	for {
		join := &sqlast.Join{At: p.at(), Left: left, Natural: p.accept("natural")}
		isCross := !join.Natural && p.accept("cross")
		switch {
		case isCross, p.accept("inner"), p.is("join"):
		case p.acceptAny("left outer", "left"):
			join.Kind = sqlast.LeftJoin
		case p.acceptAny("right outer", "right"):
			join.Kind = sqlast.RightJoin
		case p.acceptAny("full outer", "full"):
			join.Kind = sqlast.FullJoin
		case !join.Natural:
			return left
		}
		p.expect("join")
		if isCross || join.Natural {
			join.Right = p.fromItem()
		} else {
			join.Right = p.joins()
			p.joinCondition(join)
		}
		left = join
	}
}

func (p *parser) fromItem() sqlast.FromItem {
	item := &sqlast.Aliased{At: p.at(), Lateral: p.accept("lateral")}
	p.refuse("ROWS FROM is", "rows from")
	if p.wordAt(3) == "(" { // a function's; a table keeps its own
		p.skipSchema()
	}
	switch {
	case p.startsQuery():
		item.Source = p.queryInParentheses()
	case p.accept("("):
		item.Source = p.joins()
		p.expect(")")
	case p.isName() && p.peek(1).kind == lexer.LeftParen:
		item.Source, item.Lateral = p.functionSource(), true
		_, isCall := item.Source.(*sqlast.Call)
		item.WithOrdinality = isCall && p.accept("with ordinality")
	default:
		table := p.source(item.Offset())
		table.Alias = p.alias()
		p.refuse("TABLESAMPLE is", "tablesample")
		return table
	}
	item.Alias = p.alias()
	return item
}

// functionSource reads a FROM item that is written as name(...).
func (p *parser) functionSource() sqlast.FromItem {
	if source := p.graphSource(); source != nil {
		return source
	}
	return p.call()
}

// source reads the name of a table, a view or a common table to take rows from. Its text starts at an offset.
func (p *parser) source(start int) *sqlast.Table {
	table := p.table()
	table.Start, table.End = start, p.lastEnd()
	if hasSchema := p.tokens[p.pos-2].kind == lexer.Dot; !hasSchema {
		p.sources = append(p.sources, table)
	}
	return table
}

func (p *parser) table() *sqlast.Table {
	p.accept("only")
	schema := ""
	if p.peek(1).kind == lexer.Dot && p.isName() {
		schema = lexer.SQLNameValue(p.textOf(p.token))
	}
	if schema == "information_schema" {
		p.advance()
		p.advance()
	}
	name := p.objectName()
	return &sqlast.Table{At: ast.At(name.Offset), Schema: schema, Name: name.Text}
}

// alias reads [AS] [name] [(column [type], ...)].
func (p *parser) alias() (alias sqlast.Alias) {
	hasAs := p.accept("as")
	if p.isName() || hasAs && !p.is("(") {
		alias.Name = p.name()
	}
	if (hasAs || alias.Name.Text != "") && p.is("(") {
		p.eachInParentheses(func() {
			alias.Columns = append(alias.Columns, p.name())
			if len(alias.Types) > 0 || len(alias.Columns) == 1 && !p.is(",") && !p.is(")") {
				alias.Types = append(alias.Types, p.typeName())
			}
		})
	}
	return alias
}

func (p *parser) joinCondition(join *sqlast.Join) {
	if p.accept("using") {
		join.Using = p.names()
		return
	}
	p.expect("on")
	join.On = p.expr()
}
