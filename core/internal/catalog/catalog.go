// Package catalog describes SQL's tables. A table's rows are the vertices of one
// hidden graph that have its name as their label, and a column is a property key.
// A Catalog never changes: a change makes a new one, so rolling it back is putting
// the old one back.
package catalog

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Graph is the name of the graph that holds the rows. No statement can spell it.
const Graph = ""

// Catalog is the tables, the views and the sequences, in the order they were made. A nil one is empty.
type Catalog []*Table

// Table is the definition of a table or a view.
type Table struct {
	Name    string
	Columns []Column
	// Indexes has the primary key and the unique constraints too.
	Indexes     []Index
	Checks      []Check
	ForeignKeys []ForeignKey
	ACL         ACL
	// View is nil for a table. A view has no indexes or constraints.
	View *View
	// IsSequence is set for one that stands for a sequence which no table owns.
	IsSequence bool
	Comment    string
}

// Column is a column's definition.
type Column struct {
	Name                     string
	Type                     sqltype.Type
	NotNull                  bool
	Default, Generated       sqlast.Stored
	Identity                 sqlast.Identity
	Sequence                 *Sequence // that of its Identity, or one that it owns
	ACL, SequenceACL         ACL
	Comment, SequenceComment string
}

// Index is an index, or a constraint that has one.
type Index struct {
	Name    string
	Columns []string
	Kind    IndexKind
	// KeyComment is that of its constraint.
	Comment, KeyComment string
}

// IndexKind says how an index was declared.
type IndexKind uint8

// The kinds of index. All but the first are unique, and the last two are constraints.
const (
	PlainIndex IndexKind = iota
	UniqueIndex
	UniqueKey
	PrimaryKey
)

// Check is a CHECK constraint.
type Check struct {
	Name      string
	Condition sqlast.Stored
	Columns   []string // those that it reads
	Comment   string
}

// ForeignKey has Columns of one table refer to ParentColumns of another.
type ForeignKey struct {
	Name                   string
	Parent                 string
	Columns, ParentColumns []string
	OnDelete, OnUpdate     sqlast.Action
	Deferred               bool
	Comment                string
}

// Table returns the table of a name, or nil.
func (c Catalog) Table(name string) *Table {
	for _, t := range c {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// Names lists the tables.
func (c Catalog) Names() (names []string) {
	for _, t := range c {
		names = append(names, t.Name)
	}
	return names
}

// With returns a catalog that has a table, in place of any of the same name.
func (c Catalog) With(table *Table) Catalog {
	changed := slices.Clone(c)
	if at := slices.Index(c, c.Table(table.Name)); at >= 0 {
		changed[at] = table
		return changed
	}
	return append(changed, table)
}

// Without returns a catalog that lacks a table.
func (c Catalog) Without(name string) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(t *Table) bool { return t.Name == name })
}

// Index returns the index of a name with its table, or two nils.
func (c Catalog) Index(name string) (*Table, *Index) {
	for _, t := range c {
		for i := range t.Indexes {
			if t.Indexes[i].Name == name {
				return t, &t.Indexes[i]
			}
		}
	}
	return nil, nil
}

// Sequences lists those of every table.
func (c Catalog) Sequences() (sequences []*Sequence) {
	for _, t := range c {
		for _, column := range t.Columns {
			if column.Sequence != nil {
				sequences = append(sequences, column.Sequence)
			}
		}
	}
	return sequences
}

// SequenceColumn returns the column that a sequence numbers, with its table, or two nils.
func (c Catalog) SequenceColumn(name string) (*Table, *Column) {
	for _, t := range c {
		for i := range t.Columns {
			if sequence := t.Columns[i].Sequence; sequence != nil && sequence.Name == name {
				return t, &t.Columns[i]
			}
		}
	}
	return nil, nil
}

// Sequence returns the sequence of a name, or nil.
func (c Catalog) Sequence(name string) *Sequence {
	_, column := c.SequenceColumn(name)
	if column == nil {
		return nil
	}
	return column.Sequence
}

// Has reports whether a table, an index or a sequence has a name, which they cannot share.
func (c Catalog) Has(name string) bool {
	owner, _ := c.Index(name)
	return owner != nil || c.Table(name) != nil || c.Sequence(name) != nil
}

// Clone returns a copy that may be changed.
func (t *Table) Clone() *Table {
	copied := *t
	copied.Columns, copied.Indexes = slices.Clone(t.Columns), slices.Clone(t.Indexes)
	copied.Checks, copied.ForeignKeys = slices.Clone(t.Checks), slices.Clone(t.ForeignKeys)
	return &copied
}

// Position returns that of a column, or -1.
func (t *Table) Position(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// Column returns the column of a name, or nil.
func (t *Table) Column(name string) *Column {
	if at := t.Position(name); at >= 0 {
		return &t.Columns[at]
	}
	return nil
}

// ColumnNames lists the columns.
func (t *Table) ColumnNames() (names []string) {
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	return names
}

// PrimaryKey returns its columns, or nil if the table has none.
func (t *Table) PrimaryKey() []string {
	for _, index := range t.Indexes {
		if index.Kind == PrimaryKey {
			return index.Columns
		}
	}
	return nil
}

// UniqueOn returns a unique index on just these columns, in any order, or nil.
func (t *Table) UniqueOn(columns []string) *Index {
	for i, index := range t.Indexes {
		lacks := func(column string) bool { return !slices.Contains(columns, column) }
		if index.Kind != PlainIndex && len(index.Columns) == len(columns) && !slices.ContainsFunc(index.Columns, lacks) {
			return &t.Indexes[i]
		}
	}
	return nil
}

// HasConstraint reports whether a key, a check or a foreign key of the table has a name.
func (t *Table) HasConstraint(name string) bool {
	return slices.ContainsFunc(t.Indexes, func(x Index) bool { return x.Name == name && x.Kind >= UniqueKey }) ||
		slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Name == name }) ||
		slices.ContainsFunc(t.ForeignKeys, func(k ForeignKey) bool { return k.Name == name })
}
