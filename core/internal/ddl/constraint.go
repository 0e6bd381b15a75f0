package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// addConstraints adds foreign keys last, since one may refer to a key of its own table.
func (c *Change) addConstraints(table *catalog.Table, constraints []sqlast.Constraint) {
	constraints = slices.Clone(constraints)
	slices.SortStableFunc(constraints, func(a, b sqlast.Constraint) int { return int(a.Kind) - int(b.Kind) })
	for _, written := range constraints {
		if table.HasConstraint(written.Name.Text) {
			panic(invalid("DuplicateObject", written.Name, `constraint "%s" for relation "%s" already exists`, written.Name.Text, table.Name))
		}
		switch written.Kind {
		case sqlast.Check:
			c.addCheck(table, written)
		case sqlast.ForeignKey:
			c.addForeignKey(table, written)
		default:
			c.addKey(table, written)
		}
	}
}

func (c *Change) addKey(table *catalog.Table, written sqlast.Constraint) {
	index := catalog.Index{Columns: columnNames(table, written.Columns), Kind: catalog.UniqueKey}
	name := c.freeName(table, index.Columns, "key")
	if written.Kind == sqlast.PrimaryKey {
		if table.PrimaryKey() != nil {
			panic(invalid("InvalidTableDefinition", written.Name, `multiple primary keys for table "%s" are not allowed`, table.Name))
		}
		index.Kind, name = catalog.PrimaryKey, c.freeName(table, nil, "pkey")
		for _, column := range written.Columns {
			c.setNotNull(table, column)
		}
	}
	c.isNew(written.Name, false)
	index.Name = cmp.Or(written.Name.Text, name)
	table.Indexes = append(table.Indexes, index)
}

func (c *Change) setNotNull(table *catalog.Table, name ast.Name) {
	sqlbinder.ColumnOf(table, name).NotNull = true
	c.Then = append(c.Then, c.VerifyNotNull(table, name))
}

func (c *Change) addCheck(table *catalog.Table, written sqlast.Constraint) {
	check := catalog.Check{Condition: written.Check, Columns: c.CheckCondition(table, written.Check.Expr)}
	check.Name = written.Name.Text
	if check.Name == "" && len(check.Columns) == 1 {
		check.Name = c.freeName(table, check.Columns, "check")
	} else if check.Name == "" {
		check.Name = c.freeName(table, nil, "check")
	}
	// PostgreSQL tests them in the order of their names.
	at, _ := slices.BinarySearchFunc(table.Checks, check, func(a, b catalog.Check) int { return strings.Compare(a.Name, b.Name) })
	table.Checks = slices.Insert(table.Checks, at, check)
	c.Then = append(c.Then, c.VerifyCheck(table, check))
}

func (c *Change) addForeignKey(table *catalog.Table, written sqlast.Constraint) {
	parent := c.Table(written.Parent)
	key := catalog.ForeignKey{
		Parent: parent.Name, Columns: columnNames(table, written.Columns), ParentColumns: columnNames(parent, written.ParentColumns),
		OnDelete: written.OnDelete, OnUpdate: written.OnUpdate, Deferred: written.Deferred,
	}
	key.Name = cmp.Or(written.Name.Text, c.freeName(table, key.Columns, "fkey"))
	if key.ParentColumns == nil {
		key.ParentColumns = parent.PrimaryKey()
	}
	switch {
	case key.ParentColumns == nil:
		panic(invalid("UndefinedObject", written.Parent, `there is no primary key for referenced table "%s"`, parent.Name))
	case parent.UniqueOn(key.ParentColumns) == nil:
		panic(invalid("InvalidForeignKey", written.Parent, `there is no unique constraint matching given keys for referenced table "%s"`, parent.Name))
	case len(key.Columns) != len(key.ParentColumns):
		panic(invalid("InvalidForeignKey", written.Parent, "number of referencing and referenced columns for foreign key disagree"))
	}
	for i, name := range key.Columns {
		own, other := table.Column(name), parent.Column(key.ParentColumns[i])
		if sqltype.Needs(own.Type, other.Type) != sqltype.Implicit && (!own.Type.Kind.IsInteger() || !other.Type.Kind.IsInteger()) {
			panic(invalid("DatatypeMismatch", written.Columns[i],
				`foreign key constraint "%s" cannot be implemented: key columns "%s" and "%s" are of incompatible types: %s and %s`,
				key.Name, own.Name, other.Name, own.Type.Unsized(), other.Type.Unsized()))
		} else if own.Generated.Expr != nil && (key.OnUpdate > sqlast.Restrict || key.OnDelete > sqlast.Cascade) {
			panic(invalid("InvalidForeignKey", written.Columns[i], "invalid action for foreign key constraint containing generated column"))
		}
	}
	table.ForeignKeys = append(table.ForeignKeys, key)
	c.Then = append(c.Then, c.VerifyForeignKey(table, key, written.Name.Offset))
}
