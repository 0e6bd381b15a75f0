package catalog

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
)

// View is what makes a Table a view: its definition, as parsed from its own statement, and what that reads.
type View struct {
	*sqlast.CreateView
	// Uses has the tables and views that the query itself names, and Graphs the graphs.
	Uses   []Use
	Graphs []string
	// UsesSequences is whether it calls nextval or one of its kin.
	UsesSequences bool
}

// Use is what a view reads of one table or view.
type Use struct {
	Name    string
	Columns []string
	// Places are where the query names it.
	Places []*sqlast.Table
}

// Use returns nil if the view does not name a relation.
func (v *View) Use(name string) *Use {
	for i := range v.Uses {
		if v.Uses[i].Name == name {
			return &v.Uses[i]
		}
	}
	return nil
}

// Kind is "table", "view" or "sequence".
func (t *Table) Kind() string {
	switch {
	case t.View != nil:
		return "view"
	case t.IsSequence:
		return "sequence"
	default:
		return "table"
	}
}

// BaseTables leaves out the views and the sequences.
func (c Catalog) BaseTables() Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(t *Table) bool { return t.View != nil || t.IsSequence })
}

// Views lists the views, each after those that it reads.
func (c Catalog) Views() (views Catalog) {
	listed := map[*Table]bool{}
	var list func(t *Table)
	list = func(t *Table) {
		if t == nil || t.View == nil || listed[t] {
			return
		}
		listed[t] = true
		for _, use := range t.View.Uses {
			list(c.Table(use.Name))
		}
		views = append(views, t)
	}
	for _, t := range c {
		list(t)
	}
	return views
}

// ViewStatements returns the SQL that makes every view and its grants again. It must follow that of the tables and the graphs.
func (c Catalog) ViewStatements() (statements []string) {
	views := c.Views()
	for _, t := range views {
		statements = append(statements, t.Statements()...)
	}
	for _, grant := range views.Grants() {
		statements = append(statements, grant.Statement())
	}
	return statements
}

// ViewStatement returns the SQL that makes a view with some columns and a definition's options and text.
func ViewStatement(name string, columns []string, definition *sqlast.CreateView) string {
	text := "CREATE VIEW " + Quote(name)
	if len(columns) > 0 {
		text += " " + List(columns)
	}
	var options []string
	if definition.Barrier {
		options = append(options, "security_barrier")
	}
	if definition.Invoker {
		options = append(options, "security_invoker")
	}
	if options != nil {
		text += " WITH (" + strings.Join(options, ", ") + ")"
	}
	return text + " AS " + definition.Text
}
