package sqlbinder

import (
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/lexer"
)

// withinDefault is the place of a column's default while it is checked.
const withinDefault = "DEFAULT expression"

// relationName reads the name of a table or a sequence from a string, as SQL would read it from a statement.
func (b *binder) relationName(written ast.Expr) ast.Name {
	for cast, isCast := written.(*sqlast.Cast); isCast; cast, isCast = written.(*sqlast.Cast) {
		written = cast.Operand // as in 'name'::regclass
	}
	name := ast.Name{Offset: written.Offset()}
	literal, isLiteral := b.expr(written).Literal.(string)
	if !isLiteral {
		panic(unsupported(name.Offset, "naming a sequence or a table by anything but a string literal is not supported"))
	}
	var schema string
	if fault.Catch(func() { schema, name.Text = sqlparser.ParseName(literal) }) != nil || schema != "" && schema != "public" && schema != "ag_catalog" {
		panic(invalid("UndefinedTable", name.Offset, `relation "%.100s" does not exist`, literal))
	}
	return name
}

// sequenceFunction binds a call of nextval or one of its kin, if it is one.
func (b *binder) sequenceFunction(written *sqlast.Call) (value typed, found bool) {
	name, offset := written.Name, written.Offset()
	switch {
	case name == "lastval" && len(written.Args) == 0 && !b.isStored:
		return b.sequenceCall(name, nil, offset), true
	case name != "nextval" && name != "currval" && name != "setval" && name != "pg_get_serial_sequence", len(written.Args) == 0:
		return value, false
	case b.isStored && (name != "nextval" || b.place != withinDefault+"s"):
		panic(unsupported(offset, "%s() in a table's definition is not supported, except for nextval() in a default", name))
	}
	relation := b.relationName(written.Args[0])
	_, args := b.resolve(name, offset, append([]typed{b.literal(relation.Text, offset)}, b.exprs(written.Args[1:])...))
	if name == "pg_get_serial_sequence" {
		column, _ := args[1].Literal.(string)
		if sequence := ColumnOf(b.Table(relation), ast.Name{Offset: offset, Text: column}).Sequence; sequence != nil {
			return b.literal("public."+lexer.QuoteSQLName(sequence.Name), offset).as(text), true
		}
		return b.literal(nil, offset).as(text), true
	}
	_, column := b.Catalog.SequenceColumn(relation.Text)
	switch {
	case column == nil:
		panic(invalid("UndefinedTable", relation.Offset, `relation "%s" does not exist`, relation.Text))
	case b.isStored && column.Identity != sqlast.NoIdentity: // which a script could not make before every table
		panic(unsupported(offset, "a default that calls nextval() on an identity column's sequence is not supported"))
	case !b.inDefault:
		b.requireOnSequence(name, column, relation.Offset)
	}
	b.statement.CallsWriter = b.statement.CallsWriter || name != "currval"
	return b.sequenceCall(name, column.Sequence, offset, args...), true
}

func (b *binder) sequenceCall(name string, sequence *catalog.Sequence, offset int, args ...typed) typed {
	if b.defined != nil {
		b.defined.UsesSequences = true
	}
	for _, other := range b.sequences {
		b.statement.RowByRow = b.statement.RowByRow || other == sequence || other == nil || sequence == nil
	}
	if !b.statement.RowByRow {
		b.sequences = append(b.sequences, sequence)
	}
	session := b.Session
	return call(sqlfunction.OfSequence(name, sequence, func() *sqlfunction.Drawn { return session().Drawn() }), bigint, offset, args...)
}
