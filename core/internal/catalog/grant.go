package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// ACL has each grantee's privileges on a table, a column or a sequence. A change makes a new one.
type ACL map[string]sqlast.Privileges

// Public is the grantee that stands for every role.
const Public = ""

// Allows reports whether a role has any of some privileges. The owner, whose role is empty, has all.
func (a ACL) Allows(role string, wanted sqlast.Privileges) bool {
	return role == "" || (a[role]|a[Public])&wanted != 0
}

// With returns an ACL in which a grantee has just these privileges.
func (a ACL) With(grantee string, privileges sqlast.Privileges) ACL {
	changed := ACL{}
	maps.Copy(changed, a)
	if privileges == 0 {
		delete(changed, grantee)
	} else {
		changed[grantee] = privileges
	}
	return changed
}

// Allows reports whether a role has a privilege on each of some columns, or with none given, on any column.
func (t *Table) Allows(role string, wanted sqlast.Privileges, columns ...string) bool {
	switch {
	case t.ACL.Allows(role, wanted):
		return true
	case len(columns) == 0:
		return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.ACL.Allows(role, wanted) })
	default:
		return !slices.ContainsFunc(columns, func(name string) bool { return !t.Column(name).ACL.Allows(role, wanted) })
	}
}

// Grant is one grantee's privileges on one object.
type Grant struct {
	// Kind is TABLE or SEQUENCE. Column is empty for a grant on all of it.
	Kind, Name, Column string
	Grantee            string
	Privileges         sqlast.Privileges
}

// Grants lists those on every table, column and sequence.
func (c Catalog) Grants() (grants []Grant) {
	add := func(acl ACL, kind, name, column string) {
		for _, grantee := range slices.Sorted(maps.Keys(acl)) {
			grants = append(grants, Grant{kind, name, column, grantee, acl[grantee]})
		}
	}
	for _, t := range c {
		add(t.ACL, "TABLE", t.Name, "")
		for _, column := range t.Columns {
			add(column.ACL, "TABLE", t.Name, column.Name)
			if column.Sequence != nil {
				add(column.SequenceACL, "SEQUENCE", column.Sequence.Name, "")
			}
		}
	}
	return grants
}

// GrantsSeenBy lists those that apply to a role, or all for the owner.
func (c Catalog) GrantsSeenBy(role string) []Grant {
	return slices.DeleteFunc(c.Grants(), func(g Grant) bool { return role != "" && g.Grantee != role && g.Grantee != Public })
}

// ReadableBy returns the tables of which a role may read every column.
func (c Catalog) ReadableBy(role string) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(t *Table) bool { return !t.Allows(role, sqlast.MaySelect, t.ColumnNames()...) })
}

// Statement returns the SQL that makes a grant again.
func (g Grant) Statement() string {
	words, grantee := g.Privileges.Words(), "PUBLIC"
	for i := 0; g.Column != "" && i < len(words); i++ {
		words[i] += " (" + Quote(g.Column) + ")"
	}
	if g.Grantee != Public {
		grantee = Quote(g.Grantee)
	}
	return fmt.Sprintf("GRANT %s ON %s %s TO %s", strings.Join(words, ", "), g.Kind, Quote(g.Name), grantee)
}
