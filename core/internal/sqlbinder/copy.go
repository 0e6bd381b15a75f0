package sqlbinder

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// copiedColumns returns those that a COPY names or, if it names none, all but the generated ones.
func copiedColumns(table *catalog.Table, written *sqlast.Copy) []*catalog.Column {
	isGenerated := func(c *catalog.Column) bool { return c.Generated.Expr != nil }
	targets := targetsOf(table, written.Columns)
	if at := slices.IndexFunc(targets, isGenerated); at >= 0 && written.Columns != nil {
		panic(invalid("InvalidColumnReference", written.Offset(), `column "%s" is a generated column`, targets[at].Name))
	}
	return slices.DeleteFunc(targets, isGenerated)
}

// copyFields describes some columns for a COPY, and tells the host of them if it sends or takes the data.
func (b *binder) copyFields(written *sqlast.Copy, columns relation) (fields []sqlfunction.Field) {
	if len(columns) == 0 {
		panic(unsupported(written.Offset(), "COPY of no columns is not supported"))
	}
	for _, name := range slices.Concat(written.ForceQuote, written.ForceNull, written.ForceNotNull) {
		if name.Text != "" && columns.named("", name.Text) == nil {
			panic(invalid("InvalidColumnReference", name.Offset, `column "%s" is not among those that are copied`, name.Text))
		}
	}
	described := &plan.Copy{In: !written.To, Binary: written.IsBinary, Header: written.Header}
	for _, c := range columns {
		isAmong := func(names []ast.Name) bool {
			return slices.ContainsFunc(names, func(name ast.Name) bool { return name.Text == "" || name.Text == c.name })
		}
		fields = append(fields, sqlfunction.Field{
			Name: c.name, Type: c.of, ForceQuote: isAmong(written.ForceQuote), ForceNull: isAmong(written.ForceNull), ForceNotNull: isAmong(written.ForceNotNull),
		})
		described.Columns, described.Types = append(described.Columns, c.name), append(described.Types, c.of.OID())
	}
	if written.File == "" && written.Data == nil && written.Rows == nil {
		b.statement.Copy = described
	}
	return fields
}

func (b *binder) copyFrom(written *sqlast.Copy) {
	table, offset := b.target(written.Table), written.Offset()
	targets := copiedColumns(table, written)
	b.requireOnTargets(table, targets, written.Table.Offset())
	b.begin("COPY", offset)
	var values relation
	for _, c := range targets {
		values = append(values, column{name: c.Name, typed: b.newVariable(c.Name, c.Type, offset)})
	}
	source := &sqlfunction.CopyFrom{CopyFormat: written.CopyFormat, Files: b.Files, Name: written.File, Table: table.Name, Fields: b.copyFields(written, values)}
	for i, c := range targets {
		source.Fields[i].NotNull = c.NotNull
	}
	switch session := b.Session; {
	case written.Data != nil:
		source.Input = func() io.ReaderAt { return strings.NewReader(*written.Data) }
	case written.File == "":
		source.Input = func() io.ReaderAt { return session().Input() }
	}
	b.emit(&plan.CallProcedure{Origin: b.origin, Procedure: cmp.Or(written.Rows, source.Procedure()), Results: values.slots()})
	b.begin("INSERT", offset)
	b.createRow(table, b.newRowValues(table, targets, values))
}

// copyTo gives a row for each line. For the binary format it gives the values, which the host encodes.
func (b *binder) copyTo(written *sqlast.Copy) relation {
	query, offset := written.Query, written.Offset()
	if query == nil {
		s := &sqlast.Select{At: written.At, From: []sqlast.FromItem{written.Table}}
		for _, c := range copiedColumns(b.target(written.Table), written) {
			s.Items = append(s.Items, sqlast.Item{Value: &sqlast.Column{At: written.At, Name: c.Name}})
		}
		query = &sqlast.Query{At: written.At, Body: s}
	}
	if written.IsBinary {
		columns := b.query(query)
		b.copyFields(written, columns)
		return columns
	}
	line := func(fields []sqlfunction.Field, values []typed) relation {
		return relation{{name: "line", typed: call(sqlfunction.CopyLine(written.CopyFormat, fields), text, offset, values...)}}
	}
	rows := func() relation {
		columns := b.query(query)
		values := columns.values()
		for i, value := range values {
			values[i] = b.printable(value)
		}
		return line(b.copyFields(written, columns), values)
	}
	if !written.Header {
		return rows()
	}
	// The header's branch runs first, but its names are known only once the query has been bound.
	b.begin("COPY", offset)
	header := line(nil, nil)
	lines := b.unionOf("COPY", 2, func(branch int) relation {
		if branch == 0 {
			return header
		}
		return rows()
	})
	var names []typed
	for _, name := range b.statement.Copy.Columns {
		names = append(names, b.literal(name, offset))
	}
	*header[0].Expr = *line(make([]sqlfunction.Field, len(names)), names)[0].Expr
	return lines
}
