package sqlparser

import (
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

func (p *parser) insert(write sqlast.Write) *sqlast.Insert {
	insert := &sqlast.Insert{Write: write}
	p.expect("into")
	insert.Table = p.table()
	if p.accept("as") {
		insert.Table.Alias.Name = p.name()
	}
	if !p.startsQuery() {
		insert.Columns = p.optionalNames()
	}
	p.refuse("OVERRIDING USER VALUE is", "overriding user")
	insert.Overriding = p.accept("overriding system value")
	if !p.accept("default values") {
		insert.Source = p.query()
	}
	if at := p.at(); p.accept("on conflict") {
		insert.OnConflict = p.onConflict(at)
	}
	insert.Returning = p.returning()
	return insert
}

func (p *parser) onConflict(at ast.At) *sqlast.OnConflict {
	c := &sqlast.OnConflict{At: at, Columns: p.optionalNames()}
	if c.Columns == nil && p.accept("on constraint") {
		c.Constraint = p.name()
	}
	p.refuse("partial indexes are", "where")
	p.expect("do")
	if !p.accept("nothing") {
		p.expect("update")
		c.Set, c.Where = p.assignments(), p.condition("where")
	}
	return c
}

func (p *parser) returning() []sqlast.Item {
	if !p.accept("returning") {
		return nil
	}
	return p.items()
}

// target reads the table of an UPDATE or a DELETE.
func (p *parser) target() *sqlast.Table {
	table := p.table()
	if p.accept("as") || p.isName() && !p.is("set") {
		table.Alias.Name = p.name()
	}
	return table
}

func (p *parser) update(write sqlast.Write) *sqlast.Update {
	write.Table = p.target()
	update := &sqlast.Update{Write: write, Set: p.assignments(), From: p.fromList("from"), Where: p.condition("where")}
	update.Returning = p.returning()
	return update
}

func (p *parser) assignments() (set []sqlast.Assignment) {
	p.expect("set")
	p.each(func() {
		if !p.is("(") {
			column := p.name()
			p.refuse("assigning to part of a column, or to one with its table's name, is", ".", "[")
			p.expect("=")
			set = append(set, sqlast.Assignment{Column: column, Value: p.expr()})
			return
		}
		columns := p.names()
		p.expect("=")
		if p.startsQuery() {
			panic(unsupported(p.offset(), "assigning several columns from one subquery is not supported; use UPDATE ... FROM"))
		}
		p.accept("row")
		values := p.exprsInParentheses()
		if len(values) != len(columns) {
			panic(syntaxError(values[0].Offset(), "number of columns does not match number of values"))
		}
		for i, column := range columns {
			set = append(set, sqlast.Assignment{Column: column, Value: values[i]})
		}
	})
	return set
}

func (p *parser) delete(write sqlast.Write) *sqlast.Delete {
	p.expect("from")
	write.Table = p.target()
	d := &sqlast.Delete{Write: write, Using: p.fromList("using"), Where: p.condition("where")}
	d.Returning = p.returning()
	return d
}
