package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) create() ast.Statement {
	verb := ast.Name{Offset: int(p.tokens[0].start), Text: "create"}
	orReplace := p.accept("or replace")
	p.refuse("temporary tables and views are", "temp", "temporary", "global", "local")
	p.refuse("triggers and policies on tables are", "trigger", "policy")
	switch {
	case p.acceptAny("table", "unlogged table"):
		return p.createTable()
	case p.is("view"):
		return p.createView(orReplace)
	case p.is("index"), p.is("unique"):
		return p.createIndex()
	default:
		panic(p.absentStatement(verb, 1))
	}
}

func (p *parser) createIndex() *sqlast.CreateIndex {
	c := &sqlast.CreateIndex{Unique: p.accept("unique"), Name: ast.Name{Offset: p.offset()}}
	p.expect("index")
	p.accept("concurrently")
	c.IfNotExists = p.accept("if not exists")
	if c.IfNotExists || !p.is("on") {
		c.Name = p.name()
	}
	p.expect("on")
	p.accept("only")
	c.Table = p.objectName()
	if offset := p.offset(); p.accept("using") && !among(p.label().Text, " btree hash ") {
		panic(unsupported(offset, "index methods other than btree and hash are not supported"))
	}
	p.eachInParentheses(func() {
		if p.is("(") || p.peek(1).kind == lexer.LeftParen {
			panic(unsupported(p.offset(), "indexes on expressions are not supported"))
		}
		c.Columns = append(c.Columns, p.name())
		if p.is("collate") {
			p.collation()
		}
		if strings.HasSuffix(strings.TrimSuffix(p.textOf(p.token), `"`), "_pattern_ops") { // which sort as Ebb always does
			p.advance()
		}
		// An index is read either way, and every condition is tested after it.
		p.acceptAny("asc", "desc")
		p.acceptAny("nulls first", "nulls last")
	})
	if p.accept("include") { // every column is at hand from an index
		p.names()
	}
	p.storageOptions()
	p.refuse("partial indexes are", "where")
	p.refuse("NULLS NOT DISTINCT and tablespaces are", "nulls not", "tablespace")
	return c
}

func (p *parser) drop(index bool) *sqlast.Drop {
	p.accept("concurrently")
	drop := &sqlast.Drop{Index: index, IfExists: p.accept("if exists")}
	p.each(func() { drop.Names = append(drop.Names, p.objectName()) })
	drop.Cascade = p.cascades()
	return drop
}

func (p *parser) cascades() bool { return !p.accept("restrict") && p.accept("cascade") }

func (p *parser) truncate() *sqlast.Truncate {
	t := &sqlast.Truncate{}
	p.accept("table")
	p.each(func() {
		p.accept("only")
		t.Names = append(t.Names, p.objectName())
	})
	t.RestartIdentity = !p.accept("continue identity") && p.accept("restart identity")
	t.Cascade = p.cascades()
	return t
}

func (p *parser) alterTable() *sqlast.AlterTable {
	alter := &sqlast.AlterTable{IfExists: p.accept("if exists")}
	p.accept("only")
	alter.Name = p.objectName()
	p.each(func() {
		if !p.physicalChange() {
			alter.Changes = append(alter.Changes, p.change())
		}
	})
	return alter
}

func (p *parser) change() (c sqlast.Change) {
	p.refuse("row security on tables is", "enable row", "force row")
	switch offset := p.offset(); {
	case p.accept("add"):
		return p.addition()
	case p.accept("drop"):
		c.Kind = sqlast.DropConstraint
		if !p.accept("constraint") {
			c.Kind = sqlast.DropColumn
			p.accept("column")
		}
		c.Guarded, c.Column.Name, c.Cascade = p.accept("if exists"), p.name(), p.cascades()
	case p.acceptAny("alter column", "alter"):
		c.Column.Name = p.name()
		switch {
		case p.accept("set default"):
			c.Kind, c.Column.Default = sqlast.ChangeDefault, p.stored(noOperator)
		case p.accept("drop default"):
			c.Kind = sqlast.ChangeDefault
		case p.accept("set not null"):
			c.Kind, c.Column.NotNull = sqlast.ChangeNotNull, true
		case p.accept("drop not null"):
			c.Kind = sqlast.ChangeNotNull
		case p.accept("add generated"):
			c.Kind = sqlast.ChangeIdentity
			p.identity(&c.Column)
		case p.accept("drop identity"):
			c.Kind, c.Guarded = sqlast.ChangeIdentity, p.accept("if exists")
		case p.is("restart"):
			c.Kind, c.Column.Sequence = sqlast.ChangeIdentity, &sqlast.SequenceOptions{Name: c.Column.Name}
			p.sequenceOption(c.Column.Sequence)
		case p.acceptAny("type", "set data type"):
			c.Kind, c.Column.Type = sqlast.ChangeType, p.typeName()
			if p.accept("using") {
				c.Using = p.expr()
			}
		default:
			panic(p.absentStatement(ast.Name{Offset: offset, Text: "alter column ..."}, 1))
		}
	default:
		panic(p.absentStatement(ast.Name{Offset: offset, Text: "alter table ..."}, 1))
	}
	return c
}

func (p *parser) addition() sqlast.Change {
	if p.startsConstraint() {
		return sqlast.Change{Kind: sqlast.AddConstraint, Constraints: []sqlast.Constraint{p.constraint(p.constraintName(), nil)}}
	}
	p.accept("column")
	guarded := p.accept("if not exists")
	column, constraints := p.columnDefinition()
	return sqlast.Change{Kind: sqlast.AddColumn, Column: column, Guarded: guarded, Constraints: constraints}
}
