package parser

import (
	"math"
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// matchPattern reads [REPEATABLE ELEMENTS | DIFFERENT RELATIONSHIPS] pattern. The first makes WALK the default mode.
func (p *parser) matchPattern() []ast.Path {
	repeatable := p.acceptWords("REPEATABLE ELEMENTS")
	if !repeatable {
		p.acceptWords("DIFFERENT RELATIONSHIPS")
	}
	paths := p.pattern()
	for i := range paths {
		if repeatable && paths[i].Mode == "" {
			paths[i].Mode = "walk"
		}
	}
	return paths
}

func (p *parser) pattern() []ast.Path {
	var paths []ast.Path
	for more := true; more; more = p.accept(lexer.Comma) {
		paths = append(paths, p.path())
	}
	return paths
}

// limitElements refuses a pattern that is too large to search for.
func limitElements(pattern ...ast.Path) {
	count := 0
	for i := range pattern {
		path := &pattern[i]
		count += path.Size()
		if count > MaxPatternElements {
			panic(limitError(path.Offset, "the pattern has more than %d vertices and edges", MaxPatternElements))
		}
	}
}

// path reads [name =] [selector] [mode] chain, or [name =] and a chain within shortestPath() or allShortestPaths().
func (p *parser) path() ast.Path {
	path := ast.Path{Offset: p.offset(), Name: p.pathName()}
	switch {
	case p.kind != lexer.Word:
	case p.startsSelector():
		ReadPathPrefix(prefixWords{p}, &path)
	case p.acceptKeyword(lexer.ShortestPath):
		path.Selector = ast.Selector{Search: ast.Shortest, IsFunction: true}
	case p.acceptKeyword(lexer.AllShortestPaths):
		path.Selector = ast.Selector{Search: ast.ShortestGroups, IsFunction: true}
	case p.peek(1).kind != lexer.LeftParen:
		p.tried.keywords = keywordSet{} // most likely a vertex without its parentheses
	}
	if !path.Selector.IsFunction {
		p.chain(&path)
		return path
	}
	p.expect(lexer.LeftParen)
	p.chain(&path)
	p.expect(lexer.RightParen)
	return path
}

func (p *parser) pathName() (name ast.Name) {
	if p.isName() && p.peek(1).kind == lexer.Equal {
		name = p.name()
		p.advance()
	}
	return name
}

// startsSelector reports whether a selector or a mode is next, and not a variable of that name.
func (p *parser) startsSelector() bool {
	next := p.peek(1).kind
	return (next == lexer.LeftParen || next == lexer.Word || next == lexer.Integer || next == lexer.Parameter) &&
		slices.ContainsFunc(prefixStarts, func(word string) bool { return p.spells(0, word) })
}

// chain reads vertices, with edges between them, and parts in parentheses, which need no edge before or after.
func (p *parser) chain(path *ast.Path) {
	path.Vertices = make([]ast.Element, 0, 2)
	for {
		isPart := p.startsPart()
		if isPart {
			p.part(path)
		} else {
			path.AddVertex(p.vertex())
		}
		switch {
		case p.sees(lexer.Minus) || p.kind == lexer.Less:
			path.AddEdge(p.edge())
		case p.kind != lexer.LeftParen || !isPart && !p.startsPart():
			path.End(p.offset())
			return
		}
	}
}

func (p *parser) startsPart() bool {
	return p.kind == lexer.LeftParen &&
		(p.peek(1).kind == lexer.LeftParen || p.peek(1).isName() && p.peek(2).kind == lexer.Equal && p.peek(3).kind == lexer.LeftParen)
}

// part reads ( [name =] chain [WHERE condition] ) [quantifier].
func (p *parser) part(path *ast.Path) {
	bounds := ast.Edge{Element: ast.Element{Offset: p.offset()}}
	p.advance()
	part := &ast.Path{Offset: bounds.Offset, Name: p.pathName()}
	p.chain(part)
	where := p.exprAfter(lexer.Where)
	p.expect(lexer.RightParen)
	if p.isEdgeQuantifier() {
		p.edgeQuantifier(&bounds)
	}
	AddPart(path, part, where, bounds)
}

// vertex reads ( [name] [:labels] [properties] [WHERE condition] ).
func (p *parser) vertex() ast.Element {
	vertex := ast.Element{Offset: p.offset()}
	p.expect(lexer.LeftParen)
	p.nameAndLabels(&vertex)
	p.conditions(&vertex)
	p.expect(lexer.RightParen)
	return vertex
}

// edge reads [<]-[ [name] [:types] [*bounds] [properties] [WHERE condition] [COST value] ]-[>] [quantifier],
// whose brackets may be left out.
func (p *parser) edge() ast.Edge {
	edge := ast.Edge{Element: ast.Element{Offset: p.offset()}}
	edge.PointsLeft = p.accept(lexer.Less)
	p.expect(lexer.Minus)
	if p.accept(lexer.LeftBracket) {
		if !p.startsCost() {
			p.nameAndLabels(&edge.Element)
			p.bounds(&edge)
			p.conditions(&edge.Element)
		}
		if p.acceptWords("COST") {
			edge.Cost = p.expr()
			if edge.Where == nil {
				edge.Where = p.exprAfter(lexer.Where)
			}
		}
		p.expect(lexer.RightBracket)
	}
	p.expect(lexer.Minus)
	edge.PointsRight = p.accept(lexer.Greater)
	if p.isEdgeQuantifier() {
		p.edgeQuantifier(&edge)
	}
	return edge
}

// startsCost reports whether an edge's brackets start with COST, and not with a variable of that name.
func (p *parser) startsCost() bool {
	next := p.peek(1)
	return p.spells(0, "COST") && (next.kind == lexer.Integer || next.kind == lexer.Float || next.kind == lexer.Parameter || next.kind == lexer.LeftParen ||
		next.isName() && next.keyword != lexer.Is && next.keyword != lexer.Where && !p.spells(1, "COST"))
}

func (t token) isEdgeQuantifier() bool {
	return t.kind == lexer.Plus || t.kind == lexer.Star || t.kind == lexer.LeftBrace
}

// edgeQuantifier reads +, *, {count} or {[min], [max]}.
func (p *parser) edgeQuantifier(edge *ast.Edge) {
	offset := p.offset()
	if edge.Repeats {
		panic(syntaxErrorCoded("InvalidRelationshipPattern", offset, "an edge takes a star within its brackets or a quantifier after them, not both"))
	}
	edge.Repeats, edge.Min, edge.Max = true, 0, math.MaxInt64
	switch {
	case p.accept(lexer.Plus):
		edge.Min = 1
	case p.accept(lexer.Star):
	default:
		p.expect(lexer.LeftBrace)
		if p.bound(&edge.Min) && p.kind != lexer.Comma {
			edge.Max = edge.Min
		} else {
			p.expect(lexer.Comma)
			p.bound(&edge.Max)
		}
		p.expect(lexer.RightBrace)
	}
	if edge.Min > edge.Max {
		panic(syntaxErrorCoded("InvalidRelationshipPattern", offset, "a quantifier's least count, %d, is above its greatest, %d", edge.Min, edge.Max))
	}
}

func (p *parser) nameAndLabels(element *ast.Element) {
	p.sees(lexer.Word)
	if p.namesElement(p.pos) {
		element.Name = p.name()
	}
	if p.accept(lexer.Colon) || p.keyword == lexer.Is && p.acceptKeyword(lexer.Is) {
		element.Labels = p.labels()
	}
}

// namesElement reports whether the first token within a vertex or an edge is its variable.
func (p *parser) namesElement(pos int) bool {
	t, next := p.at(pos), p.at(pos+1)
	if t.keyword == lexer.Is {
		return next.keyword == lexer.Is || next.keyword == lexer.Where || !next.isName() && next.kind != lexer.Bang && next.kind != lexer.Percent
	}
	if t.keyword != lexer.Where {
		return t.isName()
	}
	return next.closes() || next.kind == lexer.Colon || next.kind == lexer.LeftBrace || next.kind == lexer.Star
}

func (p *parser) conditions(element *ast.Element) {
	// AGE writes = before a map to ask for equal values, which is what a map means here.
	if p.kind == lexer.Equal && p.peek(1).kind == lexer.LeftBrace {
		p.advance()
	}
	if p.sees(lexer.LeftBrace) || p.kind == lexer.Parameter {
		element.Properties = p.atom()
	}
	element.Where = p.exprAfter(lexer.Where)
}

// bounds reads [* [min] [.. [max]]].
func (p *parser) bounds(edge *ast.Edge) {
	if p.kind == lexer.DotDot || p.kind == lexer.Integer {
		panic(syntaxErrorCoded("InvalidRelationshipPattern", p.offset(), "the bounds of an edge need a star before them, as in *1..3"))
	}
	edge.Repeats = p.accept(lexer.Star)
	if !edge.Repeats {
		return
	}
	edge.Min, edge.Max = 1, math.MaxInt64
	if p.bound(&edge.Min) && p.kind != lexer.DotDot {
		edge.Max = edge.Min
	}
	if p.accept(lexer.DotDot) {
		p.bound(&edge.Max)
	}
}

func (p *parser) bound(into *int64) bool {
	if p.kind == lexer.Minus || p.kind == lexer.Parameter {
		panic(syntaxErrorCoded("InvalidRelationshipPattern", p.offset(), "the bounds of an edge must be written as integers, and not negative"))
	}
	if !p.sees(lexer.Integer) {
		return false
	}
	*into = p.integer(p.offset(), false)
	return true
}

// startsChain reports whether a vertex, an edge and a vertex start at pos, and not
// an expression in parentheses. (a)--(b) could be either; it is a pattern.
func (p *parser) startsChain(pos int) bool {
	if p.at(pos).kind != lexer.LeftParen {
		return false
	}
	next := p.skip(pos)
	if p.at(next).kind == lexer.Less {
		next++
	}
	if p.at(next).kind != lexer.Minus {
		return false
	}
	next++
	if p.at(next).kind == lexer.LeftBracket {
		next = p.skip(next)
	}
	if p.at(next).kind != lexer.Minus {
		return false
	}
	next++
	if p.at(next).kind == lexer.Greater {
		next++
	}
	if p.at(next).isEdgeQuantifier() {
		next = p.skip(next)
	}
	return p.startsVertex(pos) && p.startsVertex(next)
}

func (p *parser) startsVertex(pos int) bool {
	if p.at(pos).kind != lexer.LeftParen {
		return false
	}
	pos++
	if p.namesElement(pos) {
		pos++
	}
	t := p.at(pos)
	if t.keyword == lexer.Is {
		next := p.at(pos + 1)
		return next.kind != lexer.ColonColon && next.keyword != lexer.Null && next.keyword != lexer.Not && next.keyword != lexer.Typed
	}
	if t.kind == lexer.LeftBrace || t.kind == lexer.Parameter {
		t = p.at(p.skip(pos))
	}
	return t.kind == lexer.RightParen || t.kind == lexer.Colon || t.keyword == lexer.Where
}

// startsSearch reports whether shortestPath( or allShortestPaths( is at pos.
func (p *parser) startsSearch(pos int) bool {
	keyword := p.at(pos).keyword
	return (keyword == lexer.ShortestPath || keyword == lexer.AllShortestPaths) && p.at(pos+1).kind == lexer.LeftParen
}
