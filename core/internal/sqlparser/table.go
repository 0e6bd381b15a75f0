package sqlparser

import (
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

func (p *parser) createTable() *sqlast.CreateTable {
	c := &sqlast.CreateTable{IfNotExists: p.accept("if not exists"), Name: p.objectName()}
	p.refuse("partitions and typed tables are", "partition", "of")
	switch {
	case p.is("as") || p.wordAt(int(p.next)-p.pos) == "as":
		for _, name := range p.optionalNames() {
			c.Columns = append(c.Columns, sqlast.ColumnDefinition{Name: name})
		}
		p.expect("as")
		c.As = p.query()
		if !p.accept("with data") && p.accept("with no data") {
			c.As = &sqlast.Query{At: c.As.At, Body: c.As, Limit: &ast.Literal{At: c.As.At, Value: int64(0)}}
		}
	case !p.accept("( )"):
		p.eachInParentheses(func() {
			p.refuse("CREATE TABLE with LIKE is", "like")
			if p.startsConstraint() {
				c.Constraints = append(c.Constraints, p.constraint(p.constraintName(), nil))
				return
			}
			column, constraints := p.columnDefinition()
			c.Columns, c.Constraints = append(c.Columns, column), append(c.Constraints, constraints...)
		})
	}
	p.refuse("partitions and inheritance are", "partition", "inherits")
	p.accept("using heap")
	p.storageOptions()
	p.refuse("tablespaces and methods of storage are", "tablespace", "using", "on commit")
	return c
}

var serials = map[string]sqltype.Kind{
	"smallserial": sqltype.Smallint, "serial2": sqltype.Smallint, "serial": sqltype.Integer, "serial4": sqltype.Integer,
	"bigserial": sqltype.Bigint, "serial8": sqltype.Bigint,
}

func (p *parser) columnDefinition() (c sqlast.ColumnDefinition, constraints []sqlast.Constraint) {
	c = sqlast.ColumnDefinition{Name: p.name()}
	if kind, isSerial := serials[p.word]; isSerial {
		c.Type, c.Sequence = kind.Type(), &sqlast.SequenceOptions{}
		p.advance()
	} else {
		c.Type = p.typeName()
	}
	if c.Type.Kind == sqltype.Interval {
		p.refuse("an interval of only some fields is", "year", "month", "day", "hour", "minute", "second")
	}
	for {
		name := p.constraintName()
		if (p.is("default") || p.is("generated")) && (c.Default.Expr != nil || c.Generated.Expr != nil || c.Sequence != nil) {
			panic(syntaxError(p.offset(), `multiple default values specified for column "%s"`, c.Name.Text))
		}
		switch {
		case p.accept("not null"):
			c.NotNull = true
		case p.accept("null"):
		case p.is("collate"):
			p.collation()
		case p.accept("default"):
			c.Default = p.stored(tests)
		case p.accept("generated"):
			p.generated(&c)
		case p.startsConstraint() || p.is("references") || name.Text != "":
			constraints = append(constraints, p.constraint(name, []ast.Name{c.Name}))
		default:
			c.NotNull = c.NotNull || c.Sequence != nil
			return c, constraints
		}
	}
}

// stored reads an expression for the catalog to keep.
func (p *parser) stored(floor precedence) sqlast.Stored {
	first := p.pos
	e := p.exprAbove(floor)
	last := p.pos - 1
	if p.tokens[first].kind == lexer.LeftParen && int(p.tokens[first].next) == p.pos { // the catalog writes its own
		first, last = first+1, last-1
	}
	return sqlast.Stored{Expr: e, Text: strings.Clone(p.text[p.tokens[first].start:p.tokens[last].end])}
}

func (p *parser) storedInParentheses() sqlast.Stored {
	p.expect("(")
	stored := p.stored(noOperator)
	p.expect(")")
	return stored
}

func (p *parser) generated(c *sqlast.ColumnDefinition) {
	if p.is("always as (") {
		p.expect("always as")
		c.Generated = p.storedInParentheses()
		p.acceptAny("stored", "virtual") // the two read alike
		return
	}
	p.identity(c)
}

func (p *parser) startsConstraint() bool {
	p.refuse("exclusion constraints are", "exclude using", "exclude (")
	return p.is("constraint") || p.is("primary") || p.is("unique") || p.is("check") || p.is("foreign")
}

func (p *parser) constraintName() ast.Name {
	if offset := p.offset(); !p.accept("constraint") {
		return ast.Name{Offset: offset}
	}
	return p.name()
}

// constraint reads one that stands beside a column, or with none given, names its own.
func (p *parser) constraint(name ast.Name, column []ast.Name) sqlast.Constraint {
	c := sqlast.Constraint{Name: name, Columns: column}
	p.refuse("exclusion constraints are", "exclude")
	switch {
	case p.accept("check"):
		c.Kind, c.Check = sqlast.Check, p.storedInParentheses()
	case p.accept("primary key"):
	case p.accept("unique"):
		c.Kind = sqlast.Unique
		p.refuse("NULLS NOT DISTINCT is", "nulls not")
		p.accept("nulls distinct")
	case column != nil && p.is("references"), column == nil && p.accept("foreign key"):
		c.Kind = sqlast.ForeignKey
	default:
		panic(p.expected("PRIMARY KEY, UNIQUE, CHECK or a foreign key"))
	}
	if column == nil && c.Kind != sqlast.Check {
		c.Columns = p.names()
	}
	if c.Kind == sqlast.ForeignKey {
		p.references(&c)
	}
	p.storageOptions()
	p.acceptAny("deferrable", "not deferrable")
	c.Deferred = !p.accept("initially immediate") && p.accept("initially deferred")
	if c.Deferred && c.Kind != sqlast.ForeignKey {
		panic(unsupported(name.Offset, "deferring a constraint other than a foreign key is not supported"))
	}
	p.refuse("NOT VALID, NOT ENFORCED and INCLUDE are", "not valid", "not enforced", "include")
	return c
}

func (p *parser) references(c *sqlast.Constraint) {
	p.expect("references")
	c.Parent, c.ParentColumns = p.objectName(), p.optionalNames()
	p.refuse("MATCH FULL and MATCH PARTIAL are", "match full", "match partial")
	p.accept("match simple")
	for {
		switch {
		case p.accept("on delete"):
			c.OnDelete = p.action()
		case p.accept("on update"):
			c.OnUpdate = p.action()
		default:
			return
		}
	}
}

func (p *parser) action() sqlast.Action {
	action := p.acceptOneOf(sqlast.ActionWords[:])
	if action < 0 {
		panic(p.expected(strings.Join(sqlast.ActionWords[:], " or ")))
	}
	if p.kind == lexer.LeftParen {
		panic(unsupported(p.offset(), "%s of only some columns is not supported", sqlast.ActionWords[action]))
	}
	return sqlast.Action(action)
}
