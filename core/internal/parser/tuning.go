package parser

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/lexer"
)

// Neo4j's query options and hints steer its own planner, and never change an answer. They are checked, and then dropped.

var optionNames = []string{
	"runtime", "planner", "connectComponentsPlanner", "updateStrategy", "expressionEngine", "operatorEngine", "interpretedPipesFallback",
	"replan", "inferSchemaParts", "eagerAnalyzer", "statefulShortestPlanningMode", "planVarExpandInto", "cache", "debug",
}

// queryOptions reads [:auto], which Neo4j's browser asks for, and then (CYPHER [version] (name = word)*)*.
func (p *parser) queryOptions() {
	if p.kind == lexer.Colon && p.spells(1, "auto") {
		p.advance()
		p.advance()
	}
	for p.acceptWords("CYPHER") {
		if p.kind == lexer.Integer || p.kind == lexer.Float {
			if version := p.textOf(p.token); version != "5" && version != "25" {
				panic(unsupported(p.offset(), "the version after CYPHER is 5 or 25, not %s", p.describe(p.token)))
			}
			p.advance()
		}
		for p.kind == lexer.Word && p.peek(1).kind == lexer.Equal {
			name := p.name()
			if !slices.ContainsFunc(optionNames, func(known string) bool { return strings.EqualFold(known, name.Text) }) {
				panic(syntaxError(name.Offset, "there is no query option %s%s", name.Text, spelling.Hint(name.Text, optionNames)))
			}
			p.advance()
			p.name()
		}
	}
}

// hints reads any number of USING [kind] INDEX [SEEK] n:Label(keys), USING SCAN n:Label and
// USING JOIN ON variables. It returns the variables.
func (p *parser) hints() (variables []ast.Name) {
	for p.acceptWords("USING") {
		const join, scan = 0, 1
		kind := p.expectWords("JOIN ON", "SCAN", "INDEX", "RANGE INDEX", "TEXT INDEX", "POINT INDEX")
		if kind > scan && p.peek(1).kind != lexer.Colon {
			p.acceptWords("SEEK")
		}
		for more := true; more; more = kind == join && p.accept(lexer.Comma) {
			variables = append(variables, p.name())
		}
		if kind != join {
			p.expect(lexer.Colon)
			p.name()
		}
		if kind > scan {
			p.expect(lexer.LeftParen)
			for more := true; more; more = p.accept(lexer.Comma) {
				p.key()
			}
			p.expect(lexer.RightParen)
		}
	}
	return variables
}
