package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// A view is bound anew in each place that names it, as a subquery would be. It reads its tables with the
// owner's privileges. The statement still runs as its role, so that role's policies hold in any graph.

// viewSources is what the binder knows of views.
type viewSources struct {
	// defined is the view whose definition is being bound, if one is.
	defined *catalog.View
	// viewDepth counts the views that are being written out.
	viewDepth int
}

// BindView returns the columns of a view's query, and the view with what it reads.
func (e Environment) BindView(definition *sqlast.CreateView) (columns []catalog.Column, view *catalog.View) {
	view, e.Role = &catalog.View{CreateView: definition}, ""
	bound := e.bind(func(b *binder) {
		b.defined = view
		for _, c := range b.query(definition.Query) {
			if c.of.Kind == sqltype.Unknown {
				c.of = text
			}
			columns = append(columns, catalog.Column{Name: c.name, Type: c.of})
		}
	})
	if len(bound.Parameters) > 0 {
		panic(invalid("UndefinedParameter", bound.Parameters[0].Offset, "there is no parameter $%s", bound.Parameters[0].Name))
	}
	if bound.Body.Writes() {
		panic(unsupported(definition.TextOffset, "a view cannot have a cypher() that writes"))
	}
	for _, use := range view.Uses {
		slices.Sort(use.Columns)
	}
	return columns, view
}

// storedRelation pairs the pipeline's rows with those of a table or a view.
func (b *binder) storedRelation(written *sqlast.Table, alias string) (columns relation) {
	offset := written.Offset()
	table := b.Relation(ast.Name{Offset: offset, Text: written.Name})
	b.Require(table, sqlast.MaySelect, offset)
	if table.View == nil {
		_, columns = b.scanTable(table, alias, offset)
	} else {
		columns = b.view(table, alias, offset)
	}
	columns = b.masked(table, columns)
	b.noteUse(written, columns)
	return aliased(columns, written.Alias)
}

// noteUse has the view that is being defined note which columns of a relation it goes on to read.
func (b *binder) noteUse(written *sqlast.Table, columns relation) {
	view := b.defined
	if view == nil || b.viewDepth > 0 {
		return
	}
	if view.Use(written.Name) == nil {
		view.Uses = append(view.Uses, catalog.Use{Name: written.Name})
	}
	if use := view.Use(written.Name); !slices.Contains(use.Places, written) {
		use.Places = append(use.Places, written)
	}
	for i, c := range columns {
		columns[i].noteRead = func() {
			if use := view.Use(written.Name); !slices.Contains(use.Columns, c.name) {
				use.Columns = append(use.Columns, c.name)
			}
		}
		if i < len(written.Alias.Columns) { // which go by position
			columns[i].noteRead()
		}
	}
}

func (b *binder) noteGraph(name string) {
	if view := b.defined; view != nil && b.viewDepth == 0 && !slices.Contains(view.Graphs, name) {
		view.Graphs = append(view.Graphs, name)
	}
}

// view writes out a view's query.
func (b *binder) view(table *catalog.Table, alias string, offset int) relation {
	if b.defined != nil && b.defined.Name.Text == table.Name {
		panic(invalid("InvalidObjectDefinition", offset, `infinite recursion detected in rules for relation "%s"`, table.Name))
	}
	outer, asOwner := b.scope, b.asOwner
	b.scope, b.asOwner, b.viewDepth = &scope{}, !table.View.Invoker, b.viewDepth+1
	columns := b.derived(alias, func() (columns relation) {
		b.begin("VIEW", offset)
		if raised := fault.Catch(func() { columns = b.viewRows(table, offset) }); raised != nil {
			panic(raised.At(offset))
		}
		if b.viewDepth == 1 {
			placeAt(b.pipeline(), offset)
		}
		return columns
	})
	b.scope, b.asOwner, b.viewDepth = outer, asOwner, b.viewDepth-1
	for i, c := range columns {
		columns[i] = column{table: alias, name: table.Columns[i].Name, typed: c.at(offset)}
	}
	return columns
}

func (b *binder) viewRows(table *catalog.Table, offset int) relation {
	columns := b.query(table.View.Query)
	if len(columns) != len(table.Columns) {
		panic(invalid("InvalidObjectDefinition", offset, `the query of view "%s" no longer gives its columns; define it again`, table.Name))
	}
	for i, c := range columns {
		if c.of.Kind == sqltype.Unknown {
			columns[i].typed = b.cast(c.typed, text, sqltype.Implicit)
		}
	}
	// A role's own condition must not meet a row that the view hides, or its error could show that row.
	// Conditions on one table are tested in the order written. Otherwise a Limit keeps them apart.
	if plain := b.asPlainQuery(b.pipeline()); b.Role != "" && b.asOwner && (plain == nil || !plain.isOfOneTable()) {
		b.emit(&plan.Limit{Origin: b.origin, Skip: b.literal(int64(0), offset).Expr})
	}
	return columns
}

func (q *plainQuery) isOfOneTable() bool {
	return len(q.match.Vertices) == 1 && !slices.ContainsFunc(q.conditions, func(condition *plan.Expr) bool {
		return anywhere(condition, func(e *plan.Expr) bool { return e.Query != nil })
	})
}

// placeAt makes a pipeline's errors point at one place, since its own offsets are in another text.
func placeAt(p *plan.Pipeline, offset int) {
	for _, step := range p.Steps {
		step.Source().Offset = offset
		if window, isWindow := step.(*plan.Window); isWindow {
			for i := range window.Calls {
				window.Calls[i].Offset = offset
			}
		}
		for _, e := range plan.Exprs(step) {
			e.Walk(func(e *plan.Expr) {
				e.Offset = offset
				if e.Query != nil {
					placeAt(e.Query, offset)
				}
			})
		}
		for _, body := range step.Bodies() {
			placeAt(body, offset)
		}
	}
}
