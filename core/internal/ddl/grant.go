package ddl

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
)

// granting is a GRANT or a REVOKE whose roles have been found.
type granting struct {
	*sqlast.Grant
	grantees []string
}

func (c *Change) grant(s *sqlast.Grant) {
	g := granting{Grant: s}
	for _, grantee := range s.Grantees {
		g.grantees = append(g.grantees, c.roleOf(grantee))
	}
	for _, name := range s.Names {
		if !s.OnSequences {
			g.changeTable(c.edit(c.Relation(name)))
			continue
		}
		table, column := c.Catalog.SequenceColumn(name.Text)
		if table == nil {
			panic(invalid("UndefinedTable", name, `relation "%s" does not exist, or is not a sequence`, name.Text))
		}
		g.changeSequence(c.edit(table).Column(column.Name))
	}
	if s.Names == nil {
		c.Catalog = g.changeAll(c.Catalog)
	}
}

func (c *Change) roleOf(grantee sqlast.Grantee) string {
	switch {
	case grantee.Text == catalog.Public, c.Restoring:
		return grantee.Text
	case slices.Contains(c.Roles, grantee.Spelling):
		return grantee.Spelling
	case slices.Contains(c.Roles, grantee.Text):
		return grantee.Text
	default:
		panic(invalid("UndefinedObject", grantee.Name, `role "%s" does not exist%s`, grantee.Text, spelling.Hint(grantee.Text, c.Roles)))
	}
}

func (g granting) changeAll(tables catalog.Catalog) (changed catalog.Catalog) {
	for _, table := range tables {
		table = table.Clone()
		changed = append(changed, table)
		if !g.OnSequences && !table.IsSequence {
			g.changeTable(table)
		}
		for i := range table.Columns {
			if g.OnSequences && table.Columns[i].Sequence != nil {
				g.changeSequence(&table.Columns[i])
			}
		}
	}
	return changed
}

func (g granting) changeTable(table *catalog.Table) {
	for _, item := range g.Items {
		for _, name := range item.Columns {
			g.change(&sqlbinder.ColumnOf(table, name).ACL, item.Privileges)
		}
		if item.Columns != nil {
			continue
		}
		g.change(&table.ACL, item.Privileges)
		// As in PostgreSQL, revoking a table's privilege revokes it on each column too.
		for i := 0; g.Revoke && i < len(table.Columns); i++ {
			g.change(&table.Columns[i].ACL, item.Privileges)
		}
	}
}

func (g granting) changeSequence(column *catalog.Column) {
	for _, item := range g.Items {
		g.change(&column.SequenceACL, item.Privileges)
	}
}

func (g granting) change(acl *catalog.ACL, privileges sqlast.Privileges) {
	for _, grantee := range g.grantees {
		held := (*acl)[grantee]
		wanted := held | privileges
		if g.Revoke {
			wanted = held &^ privileges
		}
		if wanted != held {
			*acl = acl.With(grantee, wanted)
		}
	}
}
