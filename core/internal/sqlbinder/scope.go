package sqlbinder

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// column is a value that a name may stand for. Its expression is copied for each use.
type column struct {
	// table is the name or alias that qualifies it, if any does.
	table, name string
	typed
	// hidden columns, such as those that USING has merged, are found only with their table's name.
	hidden bool
	// isUnlisted is set for a column that no star stands for.
	isUnlisted bool
	// isWholeRow is set for the one column of a function, for which the name of its table stands too.
	isWholeRow bool
	// deny is set for a column that the role may not read. It panics.
	deny func(offset int)
	// presence is set for a column of an outer join's optional side. It gives a value that is null just when that has no row.
	presence func() typed
	// noteRead is set for a column that a view would depend on by reading it.
	noteRead func()
}

// relation is the columns of a table, a join or a query, in order.
type relation []column

// slots lists, each once, those of columns that have been computed.
func (r relation) slots() (slots []plan.Slot) {
	var seen batch.SlotSet
	for _, c := range r {
		if !seen.Has(c.Slot) {
			seen.Add(c.Slot)
			slots = append(slots, c.Slot)
		}
	}
	return slots
}

// eachSlot is slots with one for every column.
func (r relation) eachSlot() (slots []plan.Slot) {
	for _, c := range r {
		slots = append(slots, c.Slot)
	}
	return slots
}

func (r relation) values() (values []typed) {
	for _, c := range r {
		values = append(values, c.copy())
	}
	return values
}

// named lists the columns that [table.]name could mean.
func (r relation) named(table, name string) (found relation) {
	for _, c := range r {
		if c.name == name && c.isWithin(table) {
			found = append(found, c)
		}
	}
	return found
}

func (c column) isWithin(table string) bool {
	return table == "" && !c.hidden || table != "" && c.table == table
}

func (r relation) hasTable(name string) bool {
	return slices.ContainsFunc(r, func(c column) bool { return c.table == name })
}

// scope holds the names of one level of a query. They hide those of its parent.
type scope struct {
	parent  *scope
	columns relation
	// other, if set, is asked for the names that columns lacks.
	other func(*sqlast.Column) (typed, bool)
}

// within runs bind with some columns in scope.
func (b *binder) within(columns relation, bind func()) {
	b.scope = &scope{parent: b.scope, columns: columns}
	bind()
	b.scope = b.scope.parent
}

func (b *binder) column(written *sqlast.Column) typed {
	table, name, offset := written.Table, written.Name, written.Offset()
	var others []string
	for s := b.scope; s != nil; s = s.parent {
		switch found := s.columns.named(table, name); {
		case len(found) > 1:
			panic(invalid("AmbiguousColumn", offset, `column reference "%s" is ambiguous`, name))
		case len(found) == 1:
			return found[0].read(offset)
		case s.other != nil:
			if value, found := s.other(written); found {
				return value
			}
		}
		for _, c := range s.columns {
			if c.isWholeRow && table == "" && c.table == name {
				return c.read(offset)
			}
			if c.isWithin(table) {
				others = append(others, c.name)
			}
		}
		if table != "" && s.columns.hasTable(table) {
			panic(invalid("UndefinedColumn", offset, "column %s.%s does not exist%s", table, name, hint(name, others)))
		} else if table == "" && s.columns.hasTable(name) {
			panic(unsupported(offset, "a whole row as a value is not supported, except in count and to make JSON; name its columns, or write %s.*", name))
		}
	}
	if table != "" {
		panic(missingTable(table, offset))
	}
	if name == "current_schema" || name == "current_catalog" { // which are not reserved, so a column comes first
		return b.function(&sqlast.Call{At: written.At, Name: name})
	}
	panic(invalid("UndefinedColumn", offset, `column "%s" does not exist%s`, name, hint(name, others)))
}

// hint quotes a name that has capitals, since leaving the quotes out is the likely mistake.
func hint(name string, candidates []string) string {
	meant, found := spelling.Closest(name, candidates)
	if !found {
		return ""
	}
	if meant != strings.ToLower(meant) {
		meant = catalog.Quote(meant)
	}
	return "; did you mean " + meant + "?"
}

func missingTable(name string, offset int) *fault.Error {
	return invalid("UndefinedTable", offset, `missing FROM-clause entry for table "%s"`, name)
}

// star returns the columns that * or table.* stands for.
func (b *binder) star(written *sqlast.Star) (columns relation) {
	for s := b.scope; s != nil && columns == nil && (s == b.scope || written.Table != ""); s = s.parent {
		for _, c := range s.columns {
			if c.isWithin(written.Table) && !c.isUnlisted {
				columns = append(columns, column{name: c.name, typed: c.read(written.Offset())})
			}
		}
	}
	b.size += len(columns)
	if columns == nil && written.Table != "" {
		panic(missingTable(written.Table, written.Offset()))
	}
	return columns
}

// Table returns the table of a name, which must exist and not be a view.
func (e Environment) Table(name ast.Name) *catalog.Table {
	table := e.Relation(name)
	if table.View != nil {
		panic(invalid("WrongObjectType", name.Offset, `"%s" is not a table but a view, which can only be read`, name.Text))
	}
	return table
}

// Relation returns the table or the view of a name, which must exist.
func (e Environment) Relation(name ast.Name) *catalog.Table {
	table := e.Catalog.Table(name.Text)
	if e.Catalog.Sequence(name.Text) != nil {
		panic(invalid("WrongObjectType", name.Offset, `"%s" is not a table but a sequence; pg_sequences has its last value`, name.Text))
	} else if table == nil {
		panic(invalid("UndefinedTable", name.Offset, `relation "%s" does not exist%s`, name.Text, hint(name.Text, e.Catalog.Names())))
	}
	return table
}

// ColumnOf returns a table's column of a name, which must exist.
func ColumnOf(table *catalog.Table, name ast.Name) *catalog.Column {
	column := table.Column(name.Text)
	if column == nil {
		panic(invalid("UndefinedColumn", name.Offset, `column "%s" of relation "%s" does not exist%s`, name.Text, table.Name, hint(name.Text, table.ColumnNames())))
	}
	return column
}
