package sqlbinder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/store"
)

// Privileges are checked while binding, since a change of role or of grants makes every plan stale.
// Only what a statement names is checked. Defaults, checks and foreign keys act as the owner.

// Require fails unless the role has a privilege on each of some columns, or with none given, on any column.
func (e Environment) Require(table *catalog.Table, wanted sqlast.Privileges, offset int, columns ...string) {
	if e.asOwner || table.Allows(e.Role, wanted, columns...) {
		return
	}
	what := "it"
	if table.Allows(e.Role, wanted) {
		at := slices.IndexFunc(columns, func(name string) bool { return !table.Allows(e.Role, wanted, name) })
		what = "its column " + columns[at]
	}
	panic(e.Denied(table.Kind()+" "+table.Name, wanted, what).At(offset))
}

// Denied is the error for a role that has none of some privileges on an object, or on a part of it.
func (e Environment) Denied(object string, wanted sqlast.Privileges, part string) *fault.Error {
	return fault.New(fault.Permission, "InsufficientPrivilege", "permission denied for %s: the role %s has not been granted %s on %s",
		object, e.Role, strings.Join(wanted.Words(), " or "), part)
}

// RequirePropertyGraph fails unless the role may read every column that a property graph uses.
func (e Environment) RequirePropertyGraph(joinIndex *store.JoinIndex, offset int) {
	if e.Role == "" {
		return
	}
	for _, element := range joinIndex.Elements {
		table := e.Catalog.Table(element.Table)
		if !table.ACL.Allows(e.Role, sqlast.MaySelect) {
			used := slices.DeleteFunc(table.ColumnNames(), func(name string) bool { return !joinIndex.Uses(table.Name, name) })
			e.Require(table, sqlast.MaySelect, offset, used...)
		}
	}
}

func (b *binder) requireOnTargets(table *catalog.Table, targets []*catalog.Column, offset int) {
	b.Require(table, sqlast.MayInsert, offset)
	for _, c := range targets {
		b.Require(table, sqlast.MayInsert, offset, c.Name)
	}
}

func (b *binder) requireOnSequence(function string, column *catalog.Column, offset int) {
	wanted := sqlast.MayUpdate
	switch function {
	case "nextval":
		wanted = sqlast.MayUpdate | sqlast.MayUse
	case "currval":
		wanted = sqlast.MaySelect | sqlast.MayUse
	}
	if !column.SequenceACL.Allows(b.Role, wanted) {
		panic(b.Denied("sequence "+column.Sequence.Name, wanted, "it").At(offset))
	}
}

// masked returns columns, of which the first are a table's, as the role may name them. One that
// it may not read fails when it is named, and holds a null so that no other use can show it.
func (b *binder) masked(table *catalog.Table, columns relation) relation {
	if b.asOwner || table.ACL.Allows(b.Role, sqlast.MaySelect) {
		return columns
	}
	columns = slices.Clone(columns)
	for i, c := range table.Columns {
		if !c.ACL.Allows(b.Role, sqlast.MaySelect) {
			columns[i].typed = b.literal(nil, columns[i].Offset).as(c.Type)
			reader := b.Environment
			columns[i].deny = func(offset int) { reader.Require(table, sqlast.MaySelect, offset, c.Name) }
		}
	}
	return columns
}

// read returns a column's value for a use that the statement names.
func (c column) read(offset int) typed {
	if c.deny != nil {
		c.deny(offset)
	}
	if c.noteRead != nil {
		c.noteRead()
	}
	return c.at(offset)
}

// keyDetail ends a foreign key's error, unless the role may not read the key.
func (b *binder) keyDetail(table *catalog.Table, columns []string, ending string) string {
	if !table.Allows(b.Role, sqlast.MaySelect, columns...) {
		return ""
	}
	return ": Key (" + strings.Join(columns, ", ") + ")=(" + sqlfunction.Blank + ") " + ending
}
