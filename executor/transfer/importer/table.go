package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Tables is how an import reaches the database's SQL tables.
type Tables interface {
	// Columns returns nil if there is no such table.
	Columns(table string) []TableColumn
	// Fill adds rows to some columns of a table, which it makes if need be. rows calls add for each.
	Fill(table string, columns []TableColumn, rows func(add AddRow))
}

// AddRow may overwrite row. If a value does not fit, it adds nothing, and says which and why.
type AddRow func(row []datum.Value) (column int, refused *fault.Error)

// TableColumn is a column of a table.
type TableColumn struct {
	Name string
	// Kind is that of all its values, or KindNull if they differ.
	Kind datum.Kind
	// IsJSON is set for a column that takes each value as JSON text, and so keeps every digit.
	IsJSON bool
}

// sqlName makes a name one that SQL reads without quotes, as far as case and spaces go.
func (s *source) sqlName(name string) string {
	if s.KeepCase {
		return name
	}
	return strings.ReplaceAll(strings.ToLower(name), " ", "_")
}

// fitTable names the columns. Those of a table that exists have their types from it.
func (s *source) fitTable() {
	s.Table = cmp.Or(s.Table, s.stem())
	if s.job.Tables.Columns(s.Table) == nil {
		s.Table = s.sqlName(s.Table)
	}
	existing := s.job.Tables.Columns(s.Table)
	for _, c := range s.columns {
		at := slices.IndexFunc(existing, func(t TableColumn) bool { return t.Name == c.key })
		if at < 0 {
			c.key = s.sqlName(c.key)
			at = slices.IndexFunc(existing, func(t TableColumn) bool { return s.sqlName(t.Name) == c.key })
		}
		switch {
		case existing == nil || c.key == "":
		case at < 0:
			panic(s.unusable("the table %s has no column %q; add it, or give it the type skip", s.Table, c.key))
		default:
			c.key = existing[at].Name
			c.asJSON = existing[at].IsJSON && !c.declared
			c.declareAs(existing[at].Kind)
		}
	}
}

func (c *column) declareAs(kind datum.Kind) {
	for scalar := typeString; scalar <= typeDuration && !c.declared; scalar++ {
		if t := (valueType{scalar: scalar}); t.kind() == kind {
			c.valueType, c.declared = t, true
		}
	}
}

// tableValue is convert, except that for a jsonb column, a JSON file's string gets its quotes back.
func (s *source) tableValue(mem *ctx.Context, c *column) datum.Value {
	switch cell := &s.cells[c.index]; {
	case c.asJSON && cell.value.Kind() == datum.KindString:
		quoted := datum.Buffer{Mem: mem}
		quoted.WriteJSON(cell.value, nil, nil)
		return quoted.Value()
	case c.asJSON && cell.text == "":
		return datum.Null
	default:
		return s.convert(mem, c)
	}
}

func (s *source) loadTable() {
	var columns []TableColumn
	for _, c := range s.stored {
		columns = append(columns, TableColumn{Name: c.key, Kind: c.kind()})
	}
	if columns == nil {
		panic(s.unusable("a table needs a column"))
	}
	row := datum.NewItems(s.job.mem, len(columns))
	rows := func(add AddRow) {
		s.eachRow(loading, func() {
			for i, c := range s.stored {
				row[i] = s.tableValue(s.job.scratch.Context, c)
			}
			if at, refused := add(row); refused != nil {
				panic(s.bad(s.stored[at], refused.Code, "%s", refused.Message))
			}
		})
	}
	if raised := fault.Catch(func() { s.job.Tables.Fill(s.Table, columns, rows) }); raised != nil {
		raised.Offset = fault.Nowhere
		if raised.Class == fault.Constraint {
			raised = fault.New(raised.Class, raised.Code, "%q: %s", s.Name, raised.Message)
		}
		panic(raised)
	}
}
