package sqlparser

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	cypher "github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

// graphTable reads the rest of GRAPH_TABLE (graph MATCH paths [WHERE condition] COLUMNS (items)).
func (p *parser) graphTable(at ast.At) *sqlast.GraphTable {
	first, elements := p.pos, 0
	g := &sqlast.GraphTable{At: at, Graph: p.objectName(), Spellings: map[int]string{}}
	p.accept(",") // as Oracle and DuckPGQ once had it
	p.expect("match")
	p.each(func() {
		path := p.pathPattern()
		elements += len(path.Vertices) + len(path.Edges)
		if elements > cypher.MaxPatternElements {
			panic(limitError(path.Offset(), "the pattern has more than %d vertices and edges", cypher.MaxPatternElements))
		}
		g.Paths = append(g.Paths, path)
	})
	p.refuse("KEEP is", "keep")
	g.Where = p.condition("where")
	p.refuse("ONE ROW PER VERTEX and ONE ROW PER STEP are", "one row per vertex", "one row per step")
	p.accept("one row per match")
	p.expect("columns (")
	g.Columns = p.items()
	p.expect(") )")
	for pos := first; pos < p.pos; pos++ {
		t, owner := p.tokens[pos], pos
		if p.tokens[pos-1].kind == lexer.Dot {
			owner -= 2
			delete(g.Spellings, int(p.tokens[owner].start))
		}
		if text := p.textOf(t); t.kind == lexer.Word && text != lexer.SQLNameValue(text) {
			g.Spellings[int(p.tokens[owner].start)] = text
		}
	}
	return g
}

// pathPattern reads [name =] [ANY SHORTEST] [mode] [PATH] chain.
func (p *parser) pathPattern() sqlast.PathPattern {
	path := sqlast.PathPattern{At: p.at(), Vertices: make([][]ast.Element, 1)}
	if p.isName() && p.wordAt(1) == "=" {
		path.Name = p.name()
		p.advance()
	}
	p.refuse("ALL SHORTEST, unlike ANY SHORTEST, is", "all shortest")
	if p.is("shortest") && p.textOf(p.peek(1)) == "1" && !among(p.wordAt(2), " group groups ") {
		p.advance()
		p.advance()
		path.Shortest = true
	} else {
		path.Shortest = !p.accept("all") && p.acceptAny("any shortest", "any") // a shortest is as good as any
	}
	if p.kind == lexer.Integer || p.is("shortest") || p.is("cheapest") {
		panic(unsupported(path.Offset(), "path selectors other than ANY SHORTEST are not supported"))
	}
	if mode := p.word; p.acceptAny("walk", "trail", "acyclic", "simple") {
		path.Mode = mode
	}
	p.acceptAny("path", "paths")
	p.chain(&path)
	return path
}

// chain adds one or more vertices, edges and parts in parentheses to a path.
func (p *parser) chain(path *sqlast.PathPattern) {
	p.enter()
	defer p.leave()
	for isEmpty := true; ; isEmpty = false {
		switch {
		case p.is("(") && among(p.wordAt(1), " ( - < "):
			p.subpath(path)
		case p.is("("):
			last := &path.Vertices[len(path.Vertices)-1]
			*last = append(*last, p.element("(", ")"))
			if rest := p.text[p.tokens[p.pos-1].end:]; strings.HasPrefix(rest, "-->") || strings.HasPrefix(rest, "--(") || strings.HasPrefix(rest, "<--") {
				panic(syntaxError(len(p.text)-len(rest), "in SQL, -- starts a comment; write an edge as ->, <- or -"))
			}
		case p.is("-"), p.is("<"):
			path.Edges, path.Vertices = append(path.Edges, sqlast.EdgePattern{Edge: p.edge()}), append(path.Vertices, nil)
		case isEmpty:
			panic(p.expected("a vertex, as in (v IS label)"))
		default:
			p.refuse("undirected edges are", "~")
			p.refuse("unions of path patterns are", "|")
			return
		}
	}
}

// subpath reads (chain [WHERE condition]) [quantifier].
func (p *parser) subpath(path *sqlast.PathPattern) {
	inner := &sqlast.PathPattern{At: p.at(), Vertices: make([][]ast.Element, 1)}
	p.expect("(")
	p.chain(inner)
	if p.accept("where") {
		inner.Where = append(inner.Where, p.expr())
	}
	p.expect(")")
	var bounds ast.Edge
	p.quantifier(&bounds)
	if !bounds.Repeats {
		last := &path.Vertices[len(path.Vertices)-1]
		*last = append(*last, inner.Vertices[0]...)
		path.Vertices, path.Edges, path.Where = append(path.Vertices, inner.Vertices[1:]...), append(path.Edges, inner.Edges...), append(path.Where, inner.Where...)
		return
	}
	if len(inner.Edges) != 1 || inner.Edges[0].Repeats {
		panic(unsupported(inner.Offset(), "a quantifier on anything but one edge, with or without its vertices, is not supported"))
	}
	edge := sqlast.EdgePattern{Edge: inner.Edges[0].Edge, Around: inner}
	edge.Repeats, edge.Min, edge.Max = true, bounds.Min, bounds.Max
	path.Edges, path.Vertices = append(path.Edges, edge), append(path.Vertices, nil)
}

// element reads [name] [IS labels] [WHERE condition] between two brackets.
func (p *parser) element(opening, closing string) ast.Element {
	element := ast.Element{Offset: p.offset()}
	p.expect(opening)
	if p.isName() {
		element.Name = p.name()
	}
	if p.acceptAny("is", ":") {
		element.Labels = p.labels(ast.LabelOr)
	}
	p.refuse("in GRAPH_TABLE, maps of properties, unlike WHERE, are", "{")
	p.refuse("in GRAPH_TABLE, a star within the brackets, unlike {1,3} after the edge, is", "*")
	element.Where = p.condition("where")
	p.expect(closing)
	return element
}

// edge reads [<]-[ element ]-[>] or [<]-[>], and any quantifier.
func (p *parser) edge() ast.Edge {
	edge := ast.Edge{Element: ast.Element{Offset: p.offset()}, PointsLeft: p.accept("<")}
	p.expect("-")
	if p.is("[") {
		edge.Element = p.element("[", "]")
		p.expect("-")
	}
	edge.PointsRight = p.accept(">")
	p.quantifier(&edge)
	return edge
}

// quantifier reads *, +, ?, {count} or {[min], [max]}, if one is there.
func (p *parser) quantifier(edge *ast.Edge) {
	offset := p.offset()
	edge.Max = math.MaxInt64
	switch {
	case p.accept("*"):
	case p.accept("+"):
		edge.Min = 1
	case p.accept("?"):
		edge.Max = 1
	case p.accept("{"):
		if !p.is(",") {
			edge.Min = p.integer()
		}
		if !p.accept(",") {
			edge.Max = edge.Min
		} else if !p.is("}") {
			edge.Max = p.integer()
		}
		p.expect("}")
	default:
		return
	}
	edge.Repeats = true
	if edge.Min < 0 || edge.Min > edge.Max {
		panic(syntaxError(offset, "a quantifier's least count must be between 0 and its greatest"))
	}
}

// labels reads operands joined by | or, binding tighter, by &.
func (p *parser) labels(op ast.LabelOp) *ast.Labels {
	joined, symbol, operand := &ast.Labels{Offset: p.offset(), Op: op}, "&", p.labelFactor
	if op == ast.LabelOr {
		symbol, operand = "|", func() *ast.Labels { return p.labels(ast.LabelAnd) }
	}
	for more := true; more; more = p.accept(symbol) {
		joined.Operands = append(joined.Operands, operand())
	}
	if len(joined.Operands) == 1 {
		return joined.Operands[0]
	}
	return joined
}

func (p *parser) labelFactor() *ast.Labels {
	p.enter()
	defer p.leave()
	factor := &ast.Labels{Offset: p.offset()}
	switch {
	case p.accept("%"):
		factor.Op = ast.LabelWildcard
	case p.accept("!"):
		factor.Op, factor.Operands = ast.LabelNot, []*ast.Labels{p.labelFactor()}
	case p.accept("("):
		factor = p.labels(ast.LabelOr)
		p.expect(")")
	default:
		factor.Name = p.label().Text
	}
	return factor
}
