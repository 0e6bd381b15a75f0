package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

func (c *Change) drop(s *sqlast.Drop) {
	kind := "table"
	if s.View {
		kind = "view"
	} else if s.Sequence {
		kind = "sequence"
	}
	for _, name := range s.Names {
		switch {
		case s.Index:
			c.dropIndex(name, s)
		case s.Sequence && c.Catalog.Sequence(name.Text) != nil:
			c.takeSequence(name)
		default:
			c.dropRelation(name, s, kind)
		}
	}
	what := kind + " " + s.Names[0].Text
	if len(s.Names) > 1 {
		what = "desired object(s)"
	} else if s.Index {
		what = "index " + s.Names[0].Text
	}
	c.dropDependents(what, s.Names[0], s.Cascade)
}

// dropRelation drops a table or a view, whichever the statement is for.
func (c *Change) dropRelation(name ast.Name, s *sqlast.Drop, kind string) {
	switch table := c.Catalog.Table(name.Text); {
	case table == nil && s.IfExists:
	case table == nil:
		panic(invalid("UndefinedTable", name, `%s "%s" does not exist%s`, kind, name.Text, spelling.Hint(name.Text, c.Catalog.Names())))
	case table.Kind() != kind:
		panic(invalid("WrongObjectType", name, `"%s" is not a %s; use DROP %s`, name.Text, kind, strings.ToUpper(table.Kind())))
	case s.View:
		c.Catalog = c.Catalog.Without(name.Text)
	default:
		c.Catalog, c.Then = c.Catalog.Without(name.Text), append(c.Then, c.DeleteRows(table))
	}
}

func (c *Change) dropIndex(name ast.Name, s *sqlast.Drop) {
	switch table, index := c.Catalog.Index(name.Text); {
	case index == nil && s.IfExists:
	case index == nil:
		panic(invalid("UndefinedObject", name, `index "%s" does not exist`, name.Text))
	case index.Kind >= catalog.UniqueKey:
		panic(invalid("DependentObjectsStillExist", name,
			"cannot drop index %s because constraint %[1]s on table %s requires it; use ALTER TABLE ... DROP CONSTRAINT", name.Text, table.Name))
	default:
		table = c.edit(table)
		table.Indexes = slices.DeleteFunc(table.Indexes, func(x catalog.Index) bool { return x.Name == name.Text })
	}
}

// dropDependents follows a drop. It drops the foreign keys that now refer to no key, and the views that it has harmed, if it may.
func (c *Change) dropDependents(what string, at ast.Name, cascade bool) {
	c.dropBrokenViews("", what, at, cascade)
	c.dropBrokenDefaults(what, at, cascade)
	dangles := func(key catalog.ForeignKey) bool {
		parent := c.Catalog.Table(key.Parent)
		return parent == nil || parent.UniqueOn(key.ParentColumns) == nil
	}
	for _, table := range c.Catalog {
		if i := slices.IndexFunc(table.ForeignKeys, dangles); i >= 0 && !cascade {
			panic(dependedOn(what, at, fmt.Sprintf("constraint %s on table %s", table.ForeignKeys[i].Name, table.Name)))
		} else if i >= 0 {
			table = c.edit(table)
			table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, dangles)
		}
	}
}

func dependedOn(what string, at ast.Name, dependent string) *fault.Error {
	return invalid("DependentObjectsStillExist", at, "cannot drop %s because other objects depend on it: %s; use CASCADE to drop that too", what, dependent)
}

func (c *Change) truncate(s *sqlast.Truncate) {
	var tables []*catalog.Table
	for _, name := range s.Names {
		tables = append(tables, c.Table(name))
	}
	for i := 0; i < len(tables); i++ {
		refers := func(key catalog.ForeignKey) bool { return key.Parent == tables[i].Name }
		for _, other := range c.Catalog {
			if slices.Contains(tables, other) || !slices.ContainsFunc(other.ForeignKeys, refers) {
				continue
			} else if !s.Cascade {
				panic(invalid("DependentObjectsStillExist", s.Names[0],
					`cannot truncate a table referenced in a foreign key constraint: table "%s" references "%s"; truncate it too, or use CASCADE`, other.Name, tables[i].Name))
			}
			tables = append(tables, other)
		}
	}
	for _, table := range tables {
		c.Require(table, sqlast.MayTruncate, s.Names[0].Offset)
		c.Then = append(c.Then, c.DeleteRows(table))
		if s.RestartIdentity {
			c.restartIdentity(c.edit(table))
		}
	}
}
