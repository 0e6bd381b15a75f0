package parser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) statement() ast.Statement {
	p.queryOptions()
	offset := p.offset()
	if p.keyword != lexer.Match && p.keyword != lexer.Return {
		if statement := p.sessionStatement(); statement != nil {
			return statement
		} else if statement := p.schemaStatement(); statement != nil {
			return statement
		} else if statement := p.transferStatement(); statement != nil {
			return statement
		} else if _, isShow := p.startsShow(); isShow {
			return p.shows()
		} else if p.keyword == lexer.Explain || p.spells(0, "PROFILE") {
			return p.explain()
		}
	}
	p.refuseForeignStatement()
	switch p.keyword {
	case lexer.Set:
		// No variable exists yet, so this cannot be the clause SET n = map.
		if after := p.peek(2); p.peek(1).isName() && after.kind != lexer.Dot && after.kind != lexer.LeftBracket &&
			after.kind != lexer.Colon && after.kind != lexer.PlusEqual {
			return p.setSetting()
		}
	case lexer.Show:
		p.advance()
		if p.acceptKeyword(lexer.Graphs) {
			return &ast.ShowGraphs{Offset: offset}
		}
		return &ast.ShowSetting{Offset: offset, Name: p.settingOrAll()}
	case lexer.Reset:
		p.advance()
		return &ast.ResetSetting{Offset: offset, Name: p.settingOrAll()}
	case lexer.Use:
		return p.useStatement()
	case lexer.Create:
		// CREATE name = (...) is a clause, whatever the name.
		if p.peek(1).kind == lexer.Word && p.peek(2).kind != lexer.Equal && p.peek(2).kind != lexer.LeftParen {
			name, guarded := p.graphAndGuard("IF NOT EXISTS")
			return &ast.CreateGraph{Offset: offset, Name: name, IfNotExists: guarded}
		}
	case lexer.Drop:
		name, guarded := p.graphAndGuard("IF EXISTS")
		return &ast.DropGraph{Offset: offset, Name: name, IfExists: guarded}
	}
	p.tried.statement = true
	return p.wholeQuery()
}

// explain reads (EXPLAIN [ANALYZE] | PROFILE) and what it is of.
func (p *parser) explain() ast.Statement {
	explain := &ast.Explain{Offset: p.offset(), Profile: p.keyword != lexer.Explain}
	p.advance()
	explain.Analyze = explain.Profile || p.acceptKeyword(lexer.Analyze)
	p.queryOptions()
	if change := p.schemaStatement(); change != nil {
		if !explain.Profile {
			panic(unsupported(explain.Offset, "this statement has no plan to explain"))
		}
		return change
	}
	if p.acceptWords("EXECUTE") {
		explain.Execute = p.execute()
	} else {
		explain.Query = p.wholeQuery()
	}
	return explain
}

// setSetting reads SET name (= | TO) value.
func (p *parser) setSetting() ast.Statement {
	set := &ast.SetSetting{Offset: p.offset()}
	p.advance()
	set.Name = strings.ToLower(p.name().Text)
	if !p.accept(lexer.Equal) {
		p.expectKeyword(lexer.To)
	}
	if p.acceptWords("DEFAULT") {
		return &ast.ResetSetting{Offset: set.Offset, Name: set.Name}
	}
	set.Value = p.settingValue()
	return set
}

func (p *parser) settingValue() string {
	switch {
	case p.sees(lexer.String):
		return p.stringValue()
	case p.sees(lexer.Word), p.kind == lexer.QuotedName:
		return p.key()
	}
	sign := ""
	if p.kind == lexer.Minus {
		sign = "-"
	}
	if p.kind == lexer.Minus || p.kind == lexer.Plus {
		p.advance()
	}
	// A size without its quotes, such as 4MB, scans as a malformed number.
	if !p.sees(lexer.Integer) && !p.sees(lexer.Float) && p.flaw != lexer.MalformedNumber {
		panic(p.unexpected())
	}
	value := sign + p.textOf(p.token)
	p.advance()
	return value
}

func (p *parser) settingOrAll() string {
	if p.acceptKeyword(lexer.All) {
		return ""
	}
	return strings.ToLower(p.name().Text)
}

// graphAndGuard reads (CREATE | DROP) GRAPH name.
func (p *parser) graphAndGuard(guard string) (string, bool) {
	p.advance()
	p.expectKeyword(lexer.Graph)
	name, guarded := p.guardedName(guard)
	return name.Text, guarded
}

// query reads unions with NEXT between them.
func (p *parser) query() *ast.Query {
	first := p.union()
	for last := first; p.keyword == lexer.Next; last = last.Next {
		p.advance()
		last.Next = p.union()
	}
	return first
}

// union reads clauses (UNION [ALL | DISTINCT] clauses)*.
func (p *parser) union() *ast.Query {
	query := &ast.Query{Offset: p.offset()}
	branch := ast.Branch{Offset: query.Offset}
	for {
		p.repeatedUse()
		branch.Clauses = p.clauseList()
		query.Branches = append(query.Branches, branch)
		branch.Offset = p.offset()
		if !p.acceptKeyword(lexer.Union) {
			return query
		}
		branch.All = p.acceptKeyword(lexer.All)
		if !branch.All {
			p.acceptKeyword(lexer.Distinct)
		}
	}
}
