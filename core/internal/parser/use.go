package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// useStatement reads USE graph, alone or before a query or a statement about a rule.
func (p *parser) useStatement() ast.Statement {
	offset := p.offset()
	graph := p.use()
	if graph.NameFrom == nil && (p.kind == lexer.EOF || p.kind == lexer.Semicolon) {
		return &ast.UseGraph{Offset: offset, Name: graph.Text}
	}
	// A rule's text is stored without this USE, so p.graph stays empty and its body cannot repeat it.
	offset = p.offset()
	switch s := p.schemaStatement().(type) {
	case nil:
		return p.queryOn(graph)
	case *ast.CreateRule:
		s.Graph = graph
		return s
	case *ast.DropRule:
		s.Graph = graph
		return s
	case *ast.ShowRules:
		s.Graph = graph
		return s
	default:
		panic(unsupported(offset, "roles belong to no graph; leave out the USE"))
	}
}

// wholeQuery reads [USE graph] and then a query or a SHOW.
func (p *parser) wholeQuery() *ast.Query {
	if p.keyword == lexer.Use {
		return p.queryOn(p.use())
	}
	return p.queryOn(ast.GraphRef{})
}

func (p *parser) queryOn(graph ast.GraphRef) *ast.Query {
	isCommand := p.keyword == lexer.Drop || p.keyword == lexer.Create && p.peek(1).kind == lexer.Word && p.peek(2).kind != lexer.Equal
	if graph.Text != "" && isCommand {
		panic(unsupported(p.offset(), "this statement cannot follow USE here; put a semicolon before it"))
	}
	p.graph = graph
	read := p.query
	if _, isShow := p.startsShow(); isShow {
		read = p.shows
	}
	query := read()
	query.Graph = graph
	return query
}

// use reads USE, and then a name that may have dots, or graph.byName(expression).
func (p *parser) use() ast.GraphRef {
	p.advance()
	graph := ast.GraphRef{Name: p.dottedName()}
	if strings.EqualFold(graph.Text, "graph.byElementId") && p.kind == lexer.LeftParen {
		panic(unsupported(graph.Offset, "graph.byElementId is not supported, since an element's id does not name its graph; use graph.byName"))
	}
	if !strings.EqualFold(graph.Text, "graph.byName") || !p.accept(lexer.LeftParen) {
		return graph
	}
	if p.kind == lexer.String && p.peek(1).kind == lexer.RightParen {
		graph.Text = p.stringValue()
	} else {
		start := p.offset()
		graph.NameFrom = p.expr()
		graph.Text = p.textFrom(start)
	}
	p.expect(lexer.RightParen)
	if graph.Text == "" {
		panic(syntaxError(graph.Offset, "a name cannot be empty"))
	}
	return graph
}

// repeatedUse reads a USE, if there is one, at the start of a subquery or a later part of the query.
func (p *parser) repeatedUse() {
	if p.keyword != lexer.Use {
		return
	}
	graph := p.use()
	if graph.Text != p.graph.Text || (graph.NameFrom == nil) != (p.graph.NameFrom == nil) {
		panic(unsupported(graph.Offset, "a query reads one graph, so a USE within it must repeat the one that it starts with"))
	}
}
