// Package ddl works out what CREATE, ALTER, DROP, TRUNCATE, GRANT and REVOKE do to the catalog of
// tables, and what must then be done to the rows. It changes nothing itself.
package ddl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Change is what one statement does.
type Change struct {
	// Environment has the new catalog.
	sqlbinder.Environment
	// Then fill, empty or verify rows. They run in order under the new catalog, and fire no trigger.
	Then []*plan.Statement
	// before is the catalog that the statement found.
	before catalog.Catalog
	// converted names the columns to which it has given a new type.
	converted []string
}

// Apply panics with a *fault.Error if a statement cannot be carried out.
func Apply(written ast.Statement, environment sqlbinder.Environment) *Change {
	c := &Change{Environment: environment, before: environment.Catalog}
	switch s := written.(type) {
	case *sqlast.CreateTable:
		c.createTable(s)
	case *sqlast.CreateView:
		c.createView(s)
	case *sqlast.AlterTable:
		c.alterTable(s)
	case *sqlast.CreateIndex:
		c.createIndex(s)
	case *sqlast.Drop:
		c.drop(s)
	case *sqlast.Sequence:
		c.sequence(s)
	case *sqlast.Comment:
		c.comment(s)
	case *sqlast.Truncate:
		c.truncate(s)
	case *sqlast.Grant:
		c.grant(s)
	}
	return c
}

// edit returns a copy of a table, which takes its place in the catalog.
func (c *Change) edit(table *catalog.Table) *catalog.Table {
	table = table.Clone()
	c.Catalog = c.Catalog.With(table)
	return table
}

// isNew reports whether nothing has a name yet. Unless the statement is guarded, that is required.
func (c *Change) isNew(name ast.Name, guarded bool) bool {
	exists := c.Catalog.Has(name.Text)
	if exists && !guarded {
		panic(invalid("DuplicateTable", name, `relation "%s" already exists`, name.Text))
	}
	return !exists
}

// freeName makes up a name as PostgreSQL does, such as orders_customer_fkey.
func (c *Change) freeName(table *catalog.Table, columns []string, suffix string) string {
	plain := strings.Join(slices.Concat([]string{table.Name}, columns, []string{suffix}), "_")
	name := plain
	for n := 1; c.Catalog.Has(name) || table.HasConstraint(name); n++ {
		name = plain + strconv.Itoa(n)
	}
	return name
}

func (c *Change) createTable(s *sqlast.CreateTable) {
	if !c.isNew(s.Name, s.IfNotExists) {
		return
	}
	columns := s.Columns
	if s.As != nil {
		columns = c.ColumnsOf(s.As)
		if len(s.Columns) > len(columns) {
			panic(invalid("InvalidTableDefinition", s.Name, "too many column names were specified"))
		}
		for i, renamed := range s.Columns {
			columns[i].Name = renamed.Name
		}
	}
	table := c.edit(&catalog.Table{Name: s.Name.Text})
	for _, column := range columns {
		c.addColumn(table, column)
	}
	for i := range table.Columns {
		c.checkValue(table, &table.Columns[i])
	}
	c.addConstraints(table, s.Constraints)
	c.Then = nil // a new table has no rows to verify
	if s.As != nil {
		write := sqlast.Write{At: s.As.At, Table: &sqlast.Table{Name: table.Name}}
		c.Then = append(c.Then, sqlbinder.Bind(&sqlast.Insert{Write: write, Source: &sqlast.Query{At: s.As.At, Body: s.As}}, c.Environment))
	}
}

func (c *Change) addColumn(table *catalog.Table, d sqlast.ColumnDefinition) {
	const mostColumns = 1600 // as in PostgreSQL
	column := catalog.Column{Name: d.Name.Text, Type: d.Type, NotNull: d.NotNull, Default: d.Default, Generated: d.Generated}
	switch {
	case table.Column(column.Name) != nil:
		panic(invalid("DuplicateColumn", d.Name, `column "%s" specified more than once`, column.Name))
	case len(table.Columns) == mostColumns:
		panic(invalid("TooManyColumns", d.Name, "tables can have at most %d columns", mostColumns))
	case d.Sequence != nil:
		c.numberColumn(table, &column, d)
	}
	table.Columns = append(table.Columns, column)
}

// checkValue fails unless a column's default or generated value will do.
func (c *Change) checkValue(table *catalog.Table, column *catalog.Column) {
	c.CheckDefault(column)
	if column.Generated.Expr != nil {
		c.CheckGenerated(table, column)
	}
}

func (c *Change) createIndex(s *sqlast.CreateIndex) {
	table := c.Table(s.Table)
	if !c.isNew(s.Name, s.IfNotExists) {
		return
	}
	index := catalog.Index{Name: s.Name.Text, Columns: columnNames(table, s.Columns)}
	if index.Name == "" {
		index.Name = c.freeName(table, index.Columns, "idx")
	}
	if s.Unique {
		index.Kind = catalog.UniqueIndex
	}
	table = c.edit(table)
	table.Indexes = append(table.Indexes, index)
}

func columnNames(table *catalog.Table, written []ast.Name) (names []string) {
	for _, name := range written {
		if slices.Contains(names, sqlbinder.ColumnOf(table, name).Name) {
			panic(invalid("DuplicateColumn", name, `column "%s" appears twice in one key`, name.Text))
		}
		names = append(names, name.Text)
	}
	return names
}

func invalid(code string, at ast.Name, format string, args ...any) *fault.Error {
	return fault.New(fault.Semantic, code, format, args...).At(at.Offset)
}
