package ddl

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/core/internal/sqlbinder"
	"github.com/ebbgraph/ebb/core/internal/sqlparser"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// A view is kept as its text. After a change to what it reads, it is bound again, and it
// is unharmed if it then reads and gives just what it did.

func (c *Change) createView(s *sqlast.CreateView) {
	if c.Restoring {
		c.restoreView(s)
		return
	}
	old := c.Catalog.Table(s.Name.Text)
	if old == nil || !s.OrReplace {
		c.isNew(s.Name, false)
	} else if old.View == nil {
		panic(invalid("WrongObjectType", s.Name, `"%s" is not a view`, s.Name.Text))
	}
	columns, _ := c.BindView(s)
	if len(s.Columns) > len(columns) {
		panic(invalid("InvalidTableDefinition", s.Name, "CREATE VIEW specifies more column names than columns"))
	}
	table := &catalog.Table{Name: s.Name.Text}
	if old != nil {
		table = old.Clone()
		table.Columns = nil
	}
	for i, column := range columns {
		name := ast.Name{Offset: s.Name.Offset, Text: column.Name}
		if i < len(s.Columns) {
			name = s.Columns[i]
		}
		c.addColumn(table, sqlast.ColumnDefinition{Name: name, Type: column.Type})
	}
	if old != nil {
		keepColumns(old, table, s.Name)
	}
	_, table.View = c.BindView(storedForm(table, s))
	c.Catalog = c.Catalog.With(table)
	if old != nil {
		c.hideNewColumns(table, s.Name)
	}
}

// storedForm parses the statement that the file will have, so that the two cannot differ.
func storedForm(table *catalog.Table, s *sqlast.CreateView) *sqlast.CreateView {
	return sqlparser.Parse(catalog.ViewStatement(table.Name, table.ColumnNames(), s), nil).(*sqlast.CreateView)
}

// restoreView keeps a view that cannot be bound, as one that calls a host's procedure cannot be yet.
// It then fails those who read it, and not the whole file.
func (c *Change) restoreView(s *sqlast.CreateView) {
	c.isNew(s.Name, false)
	table := &catalog.Table{Name: s.Name.Text}
	columns, view := c.tryToBind(s)
	if view == nil || len(columns) != len(s.Columns) {
		columns, view = slices.Repeat([]catalog.Column{{Type: sqltype.Agtype.Type()}}, len(s.Columns)), &catalog.View{CreateView: s}
	}
	for i, name := range s.Columns {
		c.addColumn(table, sqlast.ColumnDefinition{Name: name, Type: columns[i].Type})
	}
	table.View = view
	c.Catalog = c.Catalog.With(table)
}

// tryToBind gives a nil view for a query that is wrong.
func (c *Change) tryToBind(s *sqlast.CreateView) (columns []catalog.Column, view *catalog.View) {
	raised := fault.Catch(func() { columns, view = c.BindView(s) })
	if raised != nil && (raised.Class == fault.Cancelled || raised.Class == fault.Limit && raised.Code != "StatementTooLarge") {
		panic(raised)
	}
	return columns, view
}

// keepColumns lets a view's replacement add columns, and change none.
func keepColumns(old, table *catalog.Table, at ast.Name) {
	if len(table.Columns) < len(old.Columns) {
		panic(invalid("InvalidTableDefinition", at, "cannot drop columns from view"))
	}
	for i, was := range old.Columns {
		switch now := table.Columns[i]; {
		case now.Name != was.Name:
			panic(invalid("InvalidTableDefinition", at, `cannot change name of view column "%s" to "%s"`, was.Name, now.Name))
		case now.Type != was.Type:
			panic(invalid("InvalidTableDefinition", at, `cannot change data type of view column "%s" from %s to %s`, was.Name, was.Type, now.Type))
		}
		table.Columns[i] = was
	}
}

// rebound returns a view with a definition bound anew, or nil unless that reads and gives what the view did.
func (c *Change) rebound(table *catalog.Table, s *sqlast.CreateView) *catalog.View {
	columns, view := c.tryToBind(s)
	if view == nil || !slices.EqualFunc(columns, table.Columns, func(a, b catalog.Column) bool { return a.Type == b.Type }) ||
		!slices.EqualFunc(view.Uses, table.View.Uses, func(a, b catalog.Use) bool { return a.Name == b.Name && slices.Equal(a.Columns, b.Columns) }) {
		return nil
	}
	return view
}

// hideNewColumns follows the adding of columns to a table or a view. As in PostgreSQL, no view may come to see
// them. One whose stars or names would is made to read a subquery of the columns that it used.
func (c *Change) hideNewColumns(widened *catalog.Table, at ast.Name) {
	for _, table := range c.Catalog.Views() {
		use := table.View.Use(widened.Name)
		if use == nil || c.rebound(table, table.View.CreateView) != nil {
			continue
		}
		narrowed := *table.View.CreateView
		narrowed.Text = narrowedText(&narrowed, widened, use)
		view := c.rebound(table, storedForm(table, &narrowed))
		if view == nil {
			panic(invalid("DependentObjectsStillExist", at, "cannot add a column to %s, since that would change view %s; drop that first", widened.Name, table.Name))
		}
		c.edit(table).View = view
	}
}

func narrowedText(s *sqlast.CreateView, widened *catalog.Table, use *catalog.Use) string {
	var used []string
	for _, name := range widened.ColumnNames() {
		if slices.Contains(use.Columns, name) {
			used = append(used, catalog.Quote(name))
		}
	}
	name, places, text := catalog.Quote(widened.Name), slices.Clone(use.Places), s.Text
	slices.SortFunc(places, func(a, b *sqlast.Table) int { return b.Start - a.Start })
	for _, place := range places {
		query := "(SELECT " + strings.Join(used, ", ") + " FROM " + name + ")"
		if !place.IsQuery && place.Alias.Name.Text == "" {
			query += " " + name
		}
		text = text[:place.Start-s.TextOffset] + query + text[place.End-s.TextOffset:]
	}
	return text
}

// dropBrokenViews follows a drop. It drops the views that the drop has harmed, if it may.
// graph is the graph that has changed, if one has.
func (c *Change) dropBrokenViews(graph, what string, at ast.Name, cascade bool) {
	hasChanged := func(use catalog.Use) bool { return c.Catalog.Table(use.Name) != c.before.Table(use.Name) }
	for _, table := range c.Catalog.Views() {
		isAffected := slices.ContainsFunc(table.View.Uses, hasChanged) || slices.Contains(table.View.Graphs, graph) || table.View.UsesSequences
		if !isAffected || c.rebound(table, table.View.CreateView) != nil {
			continue
		}
		if !cascade {
			panic(dependedOn(what, at, "view "+table.Name))
		}
		c.Catalog = c.Catalog.Without(table.Name)
	}
}

// AfterGraphChange returns the catalog without the views that dropping or replacing a graph has harmed. Unless it may cascade, it fails if there are any.
func AfterGraphChange(graph ast.Name, cascade bool, environment sqlbinder.Environment) catalog.Catalog {
	c := &Change{Environment: environment, before: environment.Catalog}
	c.dropBrokenViews(graph.Text, "", graph, true)
	for _, table := range c.before {
		if !cascade && c.Catalog.Table(table.Name) == nil {
			panic(invalid("DependentObjectsStillExist", graph, "cannot drop or change graph %s because view %s depends on it; drop that first", graph.Text, table.Name))
		}
	}
	return c.Catalog
}

// viewOf names a view that reads a column, if there is one.
func (c *Change) viewOf(table *catalog.Table, column string) string {
	for _, other := range c.Catalog.Views() {
		if use := other.View.Use(table.Name); use != nil && slices.Contains(use.Columns, column) {
			return other.Name
		}
	}
	return ""
}
