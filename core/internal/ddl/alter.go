package ddl

import (
	"fmt"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/plan"
)

func (c *Change) alterTable(s *sqlast.AlterTable) {
	if !c.Catalog.Has(s.Name.Text) {
		if s.IfExists {
			return
		}
		c.Table(s.Name) // which fails, even if there is nothing to change
	}
	for _, change := range s.Changes {
		table, name := c.edit(c.Table(s.Name)), change.Column.Name
		switch exists := table.Column(name.Text) != nil; change.Kind {
		case sqlast.AddColumn:
			if !exists {
				c.appendColumn(table, change)
			} else if !change.Guarded {
				panic(invalid("DuplicateColumn", name, `column "%s" of relation "%s" already exists`, name.Text, table.Name))
			}
		case sqlast.DropColumn:
			if exists || !change.Guarded {
				c.dropColumn(table, name, change.Cascade)
			}
		case sqlast.AddConstraint:
			c.addConstraints(table, change.Constraints)
		case sqlast.DropConstraint:
			if table.HasConstraint(name.Text) {
				c.dropConstraint(table, name, change.Cascade)
			} else if !change.Guarded {
				panic(invalid("UndefinedObject", name, `constraint "%s" of relation "%s" does not exist`, name.Text, table.Name))
			}
		case sqlast.ChangeType:
			c.changeType(table, change)
		case sqlast.ChangeIdentity:
			c.changeIdentity(table, change)
		default:
			c.alterColumn(table, change)
		}
	}
}

func (c *Change) appendColumn(table *catalog.Table, change sqlast.Change) {
	name := change.Column.Name
	c.addColumn(table, change.Column)
	c.hideNewColumns(table, name)
	column := table.Column(name.Text)
	c.checkValue(table, column)
	c.Then = append(c.Then, c.FillColumn(table, column, name.Offset))
	if column.NotNull {
		c.setNotNull(table, name)
	}
	c.addConstraints(table, change.Constraints)
}

func (c *Change) alterColumn(table *catalog.Table, change sqlast.Change) {
	name := change.Column.Name
	switch column := sqlbinder.ColumnOf(table, name); {
	case change.Column.NotNull:
		c.setNotNull(table, name)
	case column.Identity != sqlast.NoIdentity:
		panic(invalid("InvalidTableDefinition", name, `column "%s" of relation "%s" is an identity column`, name.Text, table.Name))
	case change.Kind == sqlast.ChangeNotNull && slices.Contains(table.PrimaryKey(), name.Text):
		panic(invalid("InvalidTableDefinition", name, `column "%s" is in a primary key`, name.Text))
	case change.Kind == sqlast.ChangeNotNull:
		column.NotNull = false
	case column.Generated.Expr != nil:
		panic(invalid("InvalidTableDefinition", name, `column "%s" of relation "%s" is a generated column`, name.Text, table.Name))
	default:
		column.Default = change.Column.Default
		c.CheckDefault(column)
	}
}

func (c *Change) changeType(table *catalog.Table, change sqlast.Change) {
	name, old := change.Column.Name, table.Clone()
	column := sqlbinder.ColumnOf(table, name)
	if view := c.viewOf(table, name.Text); view != "" {
		panic(invalid("DependentObjectsStillExist", name, "cannot alter type of a column used by a view or rule; drop the view %s first", view))
	}
	if user := c.userOfType(table, column); user != "" {
		panic(invalid("DependentObjectsStillExist", name, `cannot alter the type of column "%s", which %s uses; drop that first`, name.Text, user))
	}
	column.Type = change.Column.Type
	isIdentity, kind := column.Identity != sqlast.NoIdentity, column.Type.Kind
	if isIdentity && !kind.IsInteger() {
		panic(invalid("InvalidTableDefinition", name, "identity column type must be smallint, integer, or bigint"))
	}
	// PostgreSQL leaves a serial column's sequence as it is, which then ends long before the wider column is full.
	if isIdentity || column.Sequence != nil && kind.IsInteger() && kind > column.Sequence.Kind {
		column.Sequence = c.altered(column.Sequence, sqlast.SequenceOptions{Name: name, Kind: kind})
	}
	c.checkValue(table, column)
	if column.Generated.Expr != nil {
		c.Then = append(c.Then, c.FillColumn(table, column, name.Offset))
	} else {
		c.convertColumn(old, column, change.Using, name.Offset)
	}
	if column.NotNull {
		c.Then = append(c.Then, c.VerifyNotNull(table, name))
	}
	for _, check := range table.Checks {
		if slices.Contains(check.Columns, name.Text) {
			c.Then = append(c.Then, c.VerifyCheck(table, check))
		}
	}
}

// convertColumn refuses a USING that would read new values, where PostgreSQL's would read the old ones.
func (c *Change) convertColumn(old *catalog.Table, column *catalog.Column, using ast.Expr, offset int) {
	conversion := c.ConvertColumn(old, column, using, offset)
	plan.WalkExprs(conversion.Body.Steps, func(e *plan.Expr) {
		if using != nil && e.Op == plan.Property && slices.Contains(c.converted, e.Name) {
			panic(fault.New(fault.Syntax, "UnsupportedFeature",
				`a USING that reads column "%s" after the same statement has changed its type is not supported`, e.Name).At(e.Offset))
		}
	})
	c.Then, c.converted = append(c.Then, conversion), append(c.converted, column.Name)
}

// userOfType names a generated column or a foreign key that relies on a column's type, if there is one.
func (c *Change) userOfType(table *catalog.Table, column *catalog.Column) string {
	for _, other := range table.Columns {
		if other.Generated.Expr != nil && slices.Contains(c.CheckGenerated(table, &other), column.Name) {
			return "the generated column " + other.Name
		}
	}
	for _, child := range c.Catalog {
		for _, key := range child.ForeignKeys {
			if child == table && slices.Contains(key.Columns, column.Name) || key.Parent == table.Name && slices.Contains(key.ParentColumns, column.Name) {
				return "the foreign key " + key.Name
			}
		}
	}
	return ""
}

func (c *Change) dropColumn(table *catalog.Table, name ast.Name, cascade bool) {
	sqlbinder.ColumnOf(table, name)
	what := fmt.Sprintf("column %s of table %s", name.Text, table.Name)
	for _, other := range slices.Clone(table.Columns) {
		if other.Generated.Expr == nil || !slices.Contains(c.CheckGenerated(table, &other), name.Text) {
			continue
		} else if !cascade {
			panic(dependedOn(what, name, "column "+other.Name))
		}
		c.dropColumn(table, ast.Name{Offset: name.Offset, Text: other.Name}, cascade)
		table = c.edit(c.Catalog.Table(table.Name))
	}
	c.Then = append(c.Then, c.FillColumn(table, &catalog.Column{Name: name.Text}, name.Offset))
	table.Columns = slices.DeleteFunc(table.Columns, func(other catalog.Column) bool { return other.Name == name.Text })
	table.Indexes = slices.DeleteFunc(table.Indexes, func(x catalog.Index) bool { return slices.Contains(x.Columns, name.Text) })
	table.Checks = slices.DeleteFunc(table.Checks, func(x catalog.Check) bool { return slices.Contains(x.Columns, name.Text) })
	table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(x catalog.ForeignKey) bool { return slices.Contains(x.Columns, name.Text) })
	c.dropDependents(what, name, cascade)
}

func (c *Change) dropConstraint(table *catalog.Table, name ast.Name, cascade bool) {
	table.Indexes = slices.DeleteFunc(table.Indexes, func(x catalog.Index) bool { return x.Name == name.Text && x.Kind >= catalog.UniqueKey })
	table.Checks = slices.DeleteFunc(table.Checks, func(x catalog.Check) bool { return x.Name == name.Text })
	table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(x catalog.ForeignKey) bool { return x.Name == name.Text })
	c.dropDependents(fmt.Sprintf("constraint %s on table %s", name.Text, table.Name), name, cascade)
}
