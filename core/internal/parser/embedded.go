package parser

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// ParseQuery reads the query that runs from an offset to the end of text, as one
// does within SQL. Its offsets count from the start of text.
func ParseQuery(text string, from int, spend lexer.Spend) *ast.Query {
	p := parser{text: text, spend: spend}
	if raised := fault.Catch(func() { p.tokens = tokenize(text[from:], spend) }); raised != nil {
		if raised.Offset != fault.Nowhere {
			raised = raised.At(raised.Offset + from)
		}
		panic(raised)
	}
	for i := range p.tokens {
		p.tokens[i].start += int32(from)
		p.tokens[i].end += int32(from)
	}
	p.token = p.tokens[0]
	if p.keyword == lexer.Explain {
		panic(unsupported(p.offset(), "EXPLAIN within cypher() is not supported; put it before the SELECT"))
	}
	query := p.query()
	p.accept(lexer.Semicolon)
	p.expect(lexer.EOF)
	return query
}
