package sqlparser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// sequence reads what follows CREATE SEQUENCE or ALTER SEQUENCE.
func (p *parser) sequence(alter bool) *sqlast.Sequence {
	s := &sqlast.Sequence{Alter: alter, Guarded: alter && p.accept("if exists") || !alter && p.accept("if not exists")}
	s.Name = p.objectName()
	p.refuse("renaming a sequence is", "rename")
	for {
		switch {
		case p.sequenceOption(&s.SequenceOptions):
		case p.wordAt(3) != "." && p.accept("owned by none"):
			s.Owner = []ast.Name{}
		case p.accept("owned by"):
			s.Owner = p.qualifiedColumn()
		default:
			return s
		}
	}
}

// qualifiedColumn reads [schema.]table.column.
func (p *parser) qualifiedColumn() []ast.Name {
	if p.wordAt(3) == "." {
		p.skipSchema()
	}
	table := p.name()
	p.expect(".")
	column := p.label()
	p.refuse("schemas other than public are", ".")
	return []ast.Name{table, column}
}

// sequenceOption reads one, and reports whether there was one.
func (p *parser) sequenceOption(o *sqlast.SequenceOptions) bool {
	switch offset := p.offset(); {
	case p.accept("as"):
		o.Kind = p.typeName().Kind
		if !o.Kind.IsInteger() {
			panic(syntaxError(offset, "sequence type must be smallint, integer, or bigint"))
		}
	case p.acceptAny("start with", "start"):
		o.Start = new(p.integer())
	case p.acceptAny("increment by", "increment"):
		o.Step = new(p.integer())
	case p.accept("minvalue"):
		o.Min = new(p.integer())
	case p.accept("maxvalue"):
		o.Max = new(p.integer())
	case p.accept("no minvalue"):
		o.NoMin = true
	case p.accept("no maxvalue"):
		o.NoMax = true
	case p.accept("cycle"):
		o.Cycles = new(true)
	case p.accept("no cycle"):
		o.Cycles = new(false)
	case p.accept("restart"):
		o.Restarts = true
		if p.accept("with") || p.is("-") || p.word == "" && p.textOf(p.token) != "" {
			o.Restart = new(p.integer())
		}
	case p.accept("cache"): // no number is set aside, so none is lost
		p.integer()
	default:
		return p.acceptAny("logged", "unlogged")
	}
	return true
}

// identity reads what follows GENERATED, for an identity column.
func (p *parser) identity(c *sqlast.ColumnDefinition) {
	c.Identity, c.Sequence = sqlast.Always, &sqlast.SequenceOptions{}
	if !p.accept("always") {
		c.Identity = sqlast.ByDefault
		p.expect("by default")
	}
	p.expect("as identity")
	for more := p.accept("("); more && !p.accept(")"); {
		if p.accept("sequence name") {
			c.Sequence.Name = p.objectName()
		} else if !p.sequenceOption(c.Sequence) {
			panic(p.unexpected())
		}
	}
}
