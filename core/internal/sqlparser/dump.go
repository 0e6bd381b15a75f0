package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// dumpStatement reads one of the statements that pg_dump writes around a table's own, or returns nil.
func (p *parser) dumpStatement() ast.Statement {
	switch {
	case p.accept("comment on"):
		return p.comment()
	case p.acceptAny("create sequence", "create unlogged sequence"):
		return p.sequence(false)
	case p.accept("drop sequence"):
		drop := p.drop(false)
		drop.Sequence = true
		return drop
	case p.is("alter view"), p.is("alter sequence"), p.is("alter index"):
		return p.alterRelation()
	case p.accept("create schema"):
		p.accept("if not exists")
		p.schemaName()
		return &sqlast.Preamble{Tag: "CREATE SCHEMA"}
	case p.accept("alter schema"):
		p.schemaName()
		p.expect("owner to")
		p.label()
		return &sqlast.Preamble{Tag: "ALTER SCHEMA"}
	case p.acceptAny("grant all on schema", "grant usage on schema"): // every role may use it already
		p.schemaName()
		p.expect("to")
		p.each(func() { p.grantee() })
		return &sqlast.Preamble{Tag: "GRANT"}
	default:
		return nil
	}
}

// schemaName reads that of a schema which every database has.
func (p *parser) schemaName() {
	if name := p.label(); !among(name.Text, " public ag_catalog ") {
		panic(unsupported(name.Offset, `schemas other than public, such as "%s", are not supported`, name.Text))
	}
}

// alterRelation reads ALTER of a view, an index or a sequence. The first two can only be given an owner.
func (p *parser) alterRelation() ast.Statement {
	verb := p.label()
	verb.Text += " " + p.label().Text
	for ahead := range 7 { // past IF EXISTS and a name with its schema
		if p.wordAt(ahead) == "owner" && p.wordAt(ahead+1) == "to" {
			return p.alterTable()
		}
	}
	if verb.Text != "alter sequence" {
		panic(p.absentStatement(verb, 0))
	}
	return p.sequence(true)
}

// physicalChange reads an action of ALTER TABLE that is about an owner or storage, and reports whether there was one.
func (p *parser) physicalChange() bool {
	switch {
	case p.acceptAny("owner to", "cluster on", "replica identity using index", "replica identity"):
		p.label()
	case p.is("set ("):
		p.advance()
		p.skipParentheses()
	case p.is("alter column") && p.wordAt(3) == "set" && among(p.wordAt(4), " statistics storage compression "):
		p.expect("alter column")
		p.name()
		p.expect("set")
		p.label()
		p.settingValue(false)
	default:
		return false
	}
	return true
}

// storageOptions skips WITH (fillfactor = 70) and its like.
func (p *parser) storageOptions() {
	if p.is("with (") {
		p.advance()
		p.skipParentheses()
	}
}

func (p *parser) skipParentheses() {
	for end := int(p.next); p.pos < end-1; {
		p.advance()
	}
	p.expect(")")
}

func (p *parser) comment() ast.Statement {
	kind := p.label()
	c := &sqlast.Comment{Kind: strings.ToUpper(kind.Text)}
	switch kind.Text {
	case "table", "view", "sequence", "index":
		c.Relation = p.objectName()
	case "column":
		names := p.qualifiedColumn()
		c.Relation, c.Part = names[0], names[1]
	case "constraint":
		c.Part = p.name()
		p.expect("on")
		c.Relation = p.objectName()
	case "schema":
		p.schemaName()
	case "extension":
		requireBuiltIn(p.label())
	default:
		panic(unsupported(kind.Offset, "COMMENT ON %.30s is not supported", c.Kind))
	}
	p.expect("is")
	if !p.accept("null") {
		c.Text = strings.Clone(p.stringValue())
	}
	if c.Relation.Text == "" {
		return &sqlast.Preamble{Tag: "COMMENT"}
	}
	return c
}
