package ddl

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/lexer"
)

func (c *Change) sequence(s *sqlast.Sequence) {
	switch {
	case s.Alter && s.Guarded && !c.Catalog.Has(s.Name.Text):
		return
	case s.Alter:
		_, column := c.editSequence(s.Name)
		column.Sequence = c.altered(column.Sequence, s.SequenceOptions)
	case c.isNew(s.Name, s.Guarded):
		c.Catalog = c.Catalog.With(catalog.FreeSequence(&catalog.Column{Sequence: c.newSequence(s.SequenceOptions)}))
	default:
		return
	}
	if s.Owner != nil {
		c.moveSequence(s.Name, s.Owner)
	}
}

// editSequence returns the column that has a sequence, in a copy of its table.
func (c *Change) editSequence(name ast.Name) (*catalog.Table, *catalog.Column) {
	table, column := c.Catalog.SequenceColumn(name.Text)
	if table == nil && c.Catalog.Has(name.Text) {
		panic(invalid("WrongObjectType", name, `"%s" is not a sequence`, name.Text))
	} else if table == nil {
		panic(invalid("UndefinedTable", name, `relation "%s" does not exist`, name.Text))
	}
	table = c.edit(table)
	return table, table.Column(column.Name)
}

func (c *Change) newSequence(o sqlast.SequenceOptions) *catalog.Sequence {
	s := &catalog.Sequence{Name: o.Name.Text, Kind: cmp.Or(o.Kind, sqltype.Bigint), Step: *cmp.Or(o.Step, new(int64(1)))}
	s.Min, s.Max = catalog.DefaultBounds(s)
	if o.Start == nil && s.Step > 0 {
		o.Start = cmp.Or(o.Min, &s.Min)
	} else if o.Start == nil {
		o.Start = cmp.Or(o.Max, &s.Max)
	}
	if c.Restoring { // the first version of the file had no bounds
		s.Min, s.Max = min(s.Min, *o.Start), max(s.Max, *o.Start)
	}
	o.Restarts, o.NoMin, o.NoMax = true, false, false
	return c.altered(s, o)
}

// altered returns a sequence with some options changed. It is the same one if none is given.
func (c *Change) altered(old *catalog.Sequence, o sqlast.SequenceOptions) *catalog.Sequence {
	if o == (sqlast.SequenceOptions{Name: o.Name}) {
		return old
	}
	s := old.Copy()
	s.Kind, s.Step, s.Start, s.Cycles = cmp.Or(o.Kind, s.Kind), *cmp.Or(o.Step, &s.Step), *cmp.Or(o.Start, &s.Start), *cmp.Or(o.Cycles, &s.Cycles)
	// A bound that was the old type's becomes the new type's.
	oldLeast, oldGreatest := catalog.Range(old.Kind)
	least, greatest := catalog.Range(s.Kind)
	defaultMin, defaultMax := catalog.DefaultBounds(s)
	if o.NoMin {
		s.Min = defaultMin
	} else if s.Min == oldLeast {
		s.Min = least
	}
	if o.NoMax {
		s.Max = defaultMax
	} else if s.Max == oldGreatest {
		s.Max = greatest
	}
	s.Min, s.Max = *cmp.Or(o.Min, &s.Min), *cmp.Or(o.Max, &s.Max)
	if o.Restarts {
		s.Last, s.Called = *cmp.Or(o.Restart, &s.Start), 0
	}
	refuse := func(isWrong bool, format string, args ...any) {
		if isWrong && !c.Restoring {
			panic(fault.New(fault.Argument, "InvalidArgumentValue", format, args...).At(o.Name.Offset))
		}
	}
	refuse(s.Step == 0, "INCREMENT must not be zero")
	refuse(s.Max > greatest, "MAXVALUE (%d) is out of range for sequence data type %s", s.Max, s.Kind)
	refuse(s.Min < least, "MINVALUE (%d) is out of range for sequence data type %s", s.Min, s.Kind)
	refuse(s.Min >= s.Max, "MINVALUE (%d) must be less than MAXVALUE (%d)", s.Min, s.Max)
	refuse(s.Start < s.Min, "START value (%d) cannot be less than MINVALUE (%d)", s.Start, s.Min)
	refuse(s.Start > s.Max, "START value (%d) cannot be greater than MAXVALUE (%d)", s.Start, s.Max)
	refuse(s.Last < s.Min && (s.Min != old.Min || o.Restarts), "RESTART value (%d) cannot be less than MINVALUE (%d)", s.Last, s.Min)
	refuse(s.Last > s.Max, "RESTART value (%d) cannot be greater than MAXVALUE (%d)", s.Last, s.Max)
	return s
}

// takeSequence takes one from its owner, and returns the column that had it.
func (c *Change) takeSequence(name ast.Name) catalog.Column {
	table, column := c.editSequence(name)
	if column.Identity != sqlast.NoIdentity {
		panic(invalid("DependentObjectsStillExist", name, "cannot drop or move sequence %s because column %s of table %s requires it", name.Text, column.Name, table.Name))
	}
	owner := *column
	column.Sequence, column.SequenceACL, column.SequenceComment = nil, nil, ""
	if table.IsSequence {
		c.Catalog = c.Catalog.Without(table.Name)
	}
	return owner
}

// moveSequence is OWNED BY.
func (c *Change) moveSequence(name ast.Name, to []ast.Name) {
	old := c.takeSequence(name)
	if len(to) == 0 {
		c.Catalog = c.Catalog.With(catalog.FreeSequence(&old))
		return
	}
	column := sqlbinder.ColumnOf(c.edit(c.Table(to[0])), to[1])
	mustOwnNoSequence(column, to[1])
	column.Sequence, column.SequenceACL, column.SequenceComment = old.Sequence, old.SequenceACL, old.SequenceComment
}

func mustOwnNoSequence(column *catalog.Column, at ast.Name) {
	if column.Sequence != nil {
		panic(invalid("InvalidTableDefinition", at, `column "%s" has the sequence %s already, and can own only one`, column.Name, column.Sequence.Name))
	}
}

// numberColumn gives a serial or an identity column its sequence.
func (c *Change) numberColumn(table *catalog.Table, column *catalog.Column, d sqlast.ColumnDefinition) {
	if !column.Type.Kind.IsInteger() {
		panic(invalid("InvalidTableDefinition", d.Name, "identity column type must be smallint, integer, or bigint"))
	}
	options := *d.Sequence
	if options.Name.Text == "" {
		options.Name = ast.Name{Offset: d.Name.Offset, Text: c.freeName(table, []string{column.Name}, "seq")}
	}
	c.isNew(options.Name, false)
	options.Kind = column.Type.Kind
	column.Identity, column.Sequence = d.Identity, c.newSequence(options)
	if d.Identity == sqlast.NoIdentity {
		text := "nextval(" + catalog.QuoteString(lexer.QuoteSQLName(options.Name.Text)) + "::regclass)"
		column.Default = sqlast.Stored{Expr: sqlparser.ParseExpr(text), Text: text}
	}
}

// changeIdentity is ALTER COLUMN's ADD GENERATED, DROP IDENTITY and RESTART.
func (c *Change) changeIdentity(table *catalog.Table, change sqlast.Change) {
	d, name := change.Column, change.Column.Name
	column := sqlbinder.ColumnOf(table, name)
	refuse := func(isWrong bool, why string) {
		if isWrong {
			panic(invalid("ObjectNotInPrerequisiteState", name, `column "%s" of relation "%s" %s`, name.Text, table.Name, why))
		}
	}
	switch isIdentity := column.Identity != sqlast.NoIdentity; {
	case d.Identity != sqlast.NoIdentity:
		refuse(isIdentity, "is already an identity column")
		refuse(!column.NotNull, "must be declared NOT NULL before identity can be added")
		refuse(column.Default.Expr != nil || column.Generated.Expr != nil, "already has a default value")
		mustOwnNoSequence(column, name)
		c.numberColumn(table, column, d)
	case !isIdentity:
		refuse(!change.Guarded, "is not an identity column")
	case d.Sequence != nil:
		column.Sequence = c.altered(column.Sequence, *d.Sequence)
	default:
		what := "sequence " + column.Sequence.Name
		column.Identity, column.Sequence, column.SequenceACL, column.SequenceComment = sqlast.NoIdentity, nil, nil, ""
		c.dropDependents(what, name, false)
	}
}

// dropBrokenDefaults follows a drop. It drops the defaults that name a sequence which has gone, if it may.
func (c *Change) dropBrokenDefaults(what string, at ast.Name, cascade bool) {
	kept := c.Catalog.Sequences()
	if !slices.ContainsFunc(c.before.Sequences(), func(s *catalog.Sequence) bool { return !slices.Contains(kept, s) }) {
		return
	}
	for _, table := range slices.Clone(c.Catalog) {
		for _, column := range table.Columns {
			raised := fault.Catch(func() { c.CheckDefault(&column) })
			switch {
			case raised != nil && raised.Class == fault.Cancelled:
				panic(raised)
			case raised == nil || raised.Code != "UndefinedTable":
			case cascade:
				c.edit(c.Catalog.Table(table.Name)).Column(column.Name).Default = sqlast.Stored{}
			default:
				panic(dependedOn(what, at, "the default value for column "+column.Name+" of table "+table.Name))
			}
		}
	}
}

// restartIdentity is that of TRUNCATE.
func (c *Change) restartIdentity(table *catalog.Table) {
	for i, column := range table.Columns {
		if s := column.Sequence; s != nil {
			if c.Role != "" {
				panic(fault.New(fault.Permission, "NotTheOwner", "must be owner of sequence %s to restart it", s.Name))
			}
			table.Columns[i].Sequence = c.altered(s, sqlast.SequenceOptions{Restarts: true})
		}
	}
}
