package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// A common table is bound anew in each place that names it, where the planner can merge it with
// the query around it. That would give each place other rows if the query were volatile, and
// repeat its writes. Such a query runs once, in a With step, and each place reads that step's rows.

// commonTable is a query that may be read in several places.
type commonTable struct {
	name string
	// owner is the pipeline that all those places are within.
	owner *frame
	// step and columns are set once it is known to need a With.
	step    *plan.With
	columns relation
}

// with puts common tables in scope, and returns the scope to put back.
func (b *binder) with(tables []sqlast.CommonTable) (outer *scope) {
	outer = b.scope
	for i := range tables {
		name := tables[i].Alias.Name
		if slices.ContainsFunc(tables[:i], func(t sqlast.CommonTable) bool { return t.Alias.Name.Text == name.Text }) {
			panic(invalid("DuplicateAlias", name.Offset, `WITH query name "%s" specified more than once`, name.Text))
		}
		b.scope = &scope{parent: b.scope, commonTable: &tables[i]}
		b.share(tables[i].Query, name.Text)
	}
	return outer
}

// share notes that a query may be read more than once within the present pipeline, which has no steps yet.
func (b *binder) share(query *sqlast.Query, name string) {
	if b.common == nil {
		b.common = map[*sqlast.Query]*commonTable{}
	}
	b.common[query] = &commonTable{name: name, owner: b.frame}
}

// commonRows is query for one that may have been shared.
func (b *binder) commonRows(query *sqlast.Query) relation {
	t := b.common[query]
	if t == nil || !b.isWithin(t.owner) {
		return b.query(query)
	}
	if t.step == nil {
		body, correlated := b.nested(frame{once: b.once}, func() { t.columns = b.computed(b.query(query)) })
		mustRunOnce := body.Writes()
		plan.WalkExprs(body.Steps, func(e *plan.Expr) { mustRunOnce = mustRunOnce || isVolatile(e) })
		if !mustRunOnce {
			b.emit(body.Steps...)
			return t.columns
		}
		t.step = &plan.With{Origin: b.origin, Name: t.name, Body: body, Correlated: correlated}
		for _, c := range t.columns {
			t.step.Results = append(t.step.Results, c.Slot)
		}
		t.owner.with = append(t.owner.with, t.step)
	}
	for f := b.frame; t.step.Correlated && f != t.owner; f = f.parent {
		f.readsCorrelatedWith = true
	}
	scan, columns := &plan.ScanWith{Origin: b.origin, With: t.step}, slices.Clone(t.columns)
	for i, c := range columns {
		columns[i].typed = b.newVariable(c.name, c.of, c.Offset)
		scan.Fresh = append(scan.Fresh, columns[i].Slot)
	}
	b.emit(scan)
	return columns
}
