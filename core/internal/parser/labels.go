package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// labels reads a label expression, after its colon: terms joined by | or |:.
func (p *parser) labels() *ast.Labels {
	first := p.labelTerm()
	if !p.seesLabelBar() {
		return first
	}
	either := &ast.Labels{Offset: p.offset(), Op: ast.LabelOr, Operands: []*ast.Labels{first}}
	for p.seesLabelBar() {
		p.advance()
		p.accept(lexer.Colon)
		either.Operands = append(either.Operands, p.labelTerm())
	}
	return either
}

// seesLabelBar tells the bar of A|B from that of [x IN list WHERE x:A | result].
// The latter is the last in its brackets, or else comes before a test such as x:B|C.
func (p *parser) seesLabelBar() bool {
	if p.kind != lexer.Bar || p.pos == p.resultBar {
		return false
	}
	return p.pos > p.resultBar || !p.peek(1).isName() || p.peek(2).kind != lexer.Colon && p.peek(2).kind != lexer.Dot
}

// labelTerm reads factors joined by & or :.
func (p *parser) labelTerm() *ast.Labels {
	first := p.labelFactor()
	if p.kind != lexer.Ampersand && p.kind != lexer.Colon {
		return first
	}
	all := &ast.Labels{Offset: p.offset(), Op: ast.LabelAnd, Operands: []*ast.Labels{first}}
	for p.accept(lexer.Ampersand) || p.accept(lexer.Colon) {
		all.Operands = append(all.Operands, p.labelFactor())
	}
	return all
}

// labelFactor reads a name, %, !factor, ( labels ) or $(value).
func (p *parser) labelFactor() *ast.Labels {
	p.enter()
	factor := &ast.Labels{Offset: p.offset()}
	switch p.kind {
	case lexer.Percent:
		p.advance()
		factor.Op = ast.LabelWildcard
	case lexer.Bang:
		p.advance()
		factor.Op, factor.Operands = ast.LabelNot, []*ast.Labels{p.labelFactor()}
	case lexer.LeftParen:
		p.advance()
		factor = p.labels()
		p.expect(lexer.RightParen)
	default:
		if strings.HasPrefix(p.textOf(p.token), "$") {
			p.dynamicLabels(factor)
		} else {
			factor.Name = p.name().Text
		}
	}
	p.leave()
	return factor
}

// dynamicLabels reads $(value), $all(value) or $any(value).
func (p *parser) dynamicLabels(factor *ast.Labels) {
	switch word := strings.ToLower(p.textOf(p.token)); {
	case p.peek(1).kind != lexer.LeftParen, word != "$" && word != "$all" && word != "$any":
		panic(syntaxError(p.offset(), "a label that is computed is written $(value), as in $($name)"))
	case word == "$any":
		factor.Op = ast.LabelsAny
	default:
		factor.Op = ast.LabelsAll
	}
	p.advance()
	factor.Value = p.bracketedExpr()
}
