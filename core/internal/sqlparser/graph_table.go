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
		elements += path.Size()
		if elements > cypher.MaxPatternElements {
			panic(limitError(path.Offset, "the pattern has more than %d vertices and edges", cypher.MaxPatternElements))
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

// pathPattern reads [name =] [selector] [mode] [PATH] chain.
func (p *parser) pathPattern() ast.Path {
	path := ast.Path{Offset: p.offset(), Name: p.pathName()}
	cypher.ReadPathPrefix(prefixWords{p}, &path)
	p.chain(&path)
	return path
}

func (p *parser) pathName() (name ast.Name) {
	if p.isName() && p.wordAt(1) == "=" {
		name = p.name()
		p.advance()
	}
	return name
}

// prefixWords is SQL's cypher.PrefixReader.
type prefixWords struct{ *parser }

func (p prefixWords) Accept(word string) bool { return p.accept(word) }

func (p prefixWords) Count() ast.Expr {
	switch at := p.at(); p.kind {
	case lexer.Integer:
		return &ast.Literal{At: at, Value: p.integer()}
	case lexer.Parameter:
		return p.parameter()
	default:
		return nil
	}
}

// chain adds one or more vertices, edges and parts in parentheses to a path.
func (p *parser) chain(path *ast.Path) {
	p.enter()
	defer p.leave()
	for isEmpty := true; ; isEmpty = false {
		switch {
		case p.is("(") && (among(p.wordAt(1), " ( - < ") || p.wordAt(2) == "="):
			p.subpath(path)
		case p.is("("):
			path.AddVertex(p.element("("))
			p.expect(")")
			if rest := p.text[p.lastEnd():]; strings.HasPrefix(rest, "-->") || strings.HasPrefix(rest, "--(") || strings.HasPrefix(rest, "<--") {
				panic(syntaxError(len(p.text)-len(rest), "in SQL, -- starts a comment; write an edge as ->, <- or -"))
			}
		case p.is("-"), p.is("<"):
			path.AddEdge(p.edge())
		case isEmpty:
			panic(p.expected("a vertex, as in (v IS label)"))
		default:
			p.refuse("undirected edges are", "~")
			p.refuse("unions of path patterns are", "|")
			path.End(p.offset())
			return
		}
	}
}

// subpath reads ([name =] chain [WHERE condition]) [quantifier].
func (p *parser) subpath(path *ast.Path) {
	bounds := ast.Edge{Element: ast.Element{Offset: p.offset()}}
	p.expect("(")
	part := &ast.Path{Offset: bounds.Offset, Name: p.pathName()}
	p.chain(part)
	where := p.condition("where")
	p.expect(")")
	p.quantifier(&bounds)
	cypher.AddPart(path, part, where, bounds)
}

// element reads [name] [IS labels] [WHERE condition] after an opening bracket.
func (p *parser) element(opening string) ast.Element {
	element := ast.Element{Offset: p.offset()}
	p.expect(opening)
	if p.isName() && (opening == "(" || !p.startsCost()) {
		element.Name = p.name()
	}
	if p.acceptAny("is", ":") {
		element.Labels = p.labels(ast.LabelOr)
	}
	p.refuse("in GRAPH_TABLE, maps of properties, unlike WHERE, are", "{")
	p.refuse("in GRAPH_TABLE, a star within the brackets, unlike {1,3} after the edge, is", "*")
	element.Where = p.condition("where")
	return element
}

// startsCost reports whether an edge's brackets start with COST, and not with a variable of that name.
func (p *parser) startsCost() bool { return p.is("cost") && !among(p.wordAt(1), " ] : is where cost ") }

// edge reads [<]-[ element [COST value] ]-[>] or [<]-[>], and any quantifier.
func (p *parser) edge() ast.Edge {
	edge := ast.Edge{Element: ast.Element{Offset: p.offset()}, PointsLeft: p.accept("<")}
	p.expect("-")
	if p.is("[") {
		edge.Element = p.element("[")
		if p.accept("cost") {
			edge.Cost = p.expr()
			if edge.Where == nil {
				edge.Where = p.condition("where")
			}
		}
		p.expect("] -")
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
