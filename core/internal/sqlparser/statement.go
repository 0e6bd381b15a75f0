package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) statement() ast.Statement {
	if statement := p.graphStatement(); statement != nil {
		return statement
	}
	if statement := p.sessionStatement(); statement != nil {
		return statement
	}
	if statement := p.dumpStatement(); statement != nil {
		return statement
	}
	switch {
	case p.is("explain"):
		return p.explain()
	case p.accept("prepare"):
		return p.prepare()
	case p.accept("execute"):
		return p.execute()
	case p.acceptAny("create role", "create user"):
		return p.createRole()
	case p.acceptAny("alter role", "alter user"):
		return p.alterRole()
	case p.accept("create"):
		return p.create()
	case p.accept("alter table"):
		return p.alterTable()
	case p.accept("drop table"):
		return p.drop(false)
	case p.accept("drop view"):
		return p.dropView()
	case p.accept("drop index"):
		return p.drop(true)
	case p.accept("truncate"):
		return p.truncate()
	case p.accept("vacuum"):
		return p.vacuum()
	case p.accept("grant"):
		return p.grant(false)
	case p.accept("revoke"):
		return p.grant(true)
	case p.acceptAny("begin", "start"):
		return p.begin()
	case p.is("alter"), p.is("drop"), p.is("set"):
		panic(p.absentStatement(p.label(), 1))
	case among(p.word, " close discard unlisten do declare fetch lock refresh reindex listen notify merge load "):
		panic(p.absentStatement(p.label(), 0))
	default:
		return p.plannable()
	}
}

// begin takes any level of isolation, since a transaction that writes runs alone.
func (p *parser) begin() *ast.Transaction {
	p.acceptAny("transaction", "work")
	return &ast.Transaction{Offset: int(p.tokens[0].start), Action: ast.Begin, ReadOnly: p.accessMode() == "only"}
}

// vacuum takes PostgreSQL's options, which change nothing: the whole file is always rewritten.
func (p *parser) vacuum() *sqlast.Vacuum {
	for more := true; more; {
		more = p.acceptAny("full", "freeze", "analyze", "analyse")
	}
	return &sqlast.Vacuum{}
}

// absentStatement names a statement by its verb and some words after it.
func (p *parser) absentStatement(verb ast.Name, words int) *fault.Error {
	if p.is("materialized") || p.is("property") {
		words++
	}
	for ; words > 0; words-- {
		verb.Text += " " + p.label().Text
	}
	return unsupported(verb.Offset, "%.60s is not supported", strings.ToUpper(verb.Text))
}

// plannable reads a statement that has a plan.
func (p *parser) plannable() *ast.Query {
	write := sqlast.Write{At: p.at(), With: p.with()}
	query := &ast.Query{Offset: write.Offset()}
	switch {
	case p.accept("insert"):
		query.SQL = p.insert(write)
	case p.accept("update"):
		query.SQL = p.update(write)
	case p.accept("delete"):
		query.SQL = p.delete(write)
	case write.With == nil && p.accept("copy"):
		query.SQL = p.copy(write)
	default:
		p.refuse("MERGE is", "merge")
		query.SQL = p.queryAfter(write.With)
	}
	p.findReferences(write.With)
	return query
}

func (p *parser) explain() *ast.Explain {
	explain := &ast.Explain{Offset: p.offset()}
	p.advance()
	if p.is("(") && !p.startsQuery() {
		p.eachInParentheses(func() {
			option, value := p.label(), "on"
			if !p.is(",") && !p.is(")") {
				value = p.optionValue()
			}
			switch {
			case among(option.Text, " analyze analyse "):
				explain.Analyze = isOn(option, value)
			case option.Text == "format" && value == "text", among(option.Text, " verbose costs timing buffers summary memory "):
			default:
				panic(unsupported(option.Offset, "the EXPLAIN option %s %s is not supported", strings.ToUpper(option.Text), value))
			}
		})
	} else {
		explain.Analyze = p.acceptAny("analyze", "analyse")
		p.accept("verbose")
	}
	if p.accept("execute") {
		explain.Execute = p.execute()
	} else {
		explain.Query = p.plannable()
	}
	return explain
}

// optionValue reads a word, a string or a number.
func (p *parser) optionValue() string {
	switch text := p.textOf(p.token); p.kind {
	case lexer.String:
		return p.stringValue()
	case lexer.Integer:
		p.advance()
		return text
	default:
		return p.label().Text
	}
}

// isOn returns what the value of a boolean option means.
func isOn(option ast.Name, value string) bool {
	switch strings.ToLower(value) {
	case "true", "on", "yes", "1":
		return true
	case "false", "off", "no", "0":
		return false
	default:
		panic(syntaxError(option.Offset, `invalid value for boolean option "%s": %s`, option.Text, value))
	}
}

func (p *parser) prepare() *ast.Prepare {
	prepare := &ast.Prepare{Name: p.preparedName()}
	p.parameterTypes = nil
	if p.is("(") {
		p.eachInParentheses(func() { p.parameterTypes = append(p.parameterTypes, p.typeName()) })
	}
	p.expect("as")
	prepare.Query = p.plannable()
	// The types of the parameters are part of what is prepared, so the text is the whole statement's.
	prepare.Text = p.text
	return prepare
}

// preparedName keeps the letter case, since Cypher's EXECUTE and DEALLOCATE serve both languages.
func (p *parser) preparedName() ast.Name {
	written, isWord := p.textOf(p.token), p.kind == lexer.Word
	name := p.label()
	if isWord {
		name.Text = written
	}
	return name
}

func (p *parser) execute() *ast.Execute {
	execute := &ast.Execute{Name: p.preparedName(), IsSQL: true}
	if p.is("(") {
		execute.Args = p.exprsInParentheses()
	}
	return execute
}
