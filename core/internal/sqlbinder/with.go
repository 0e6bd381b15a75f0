package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// As in PostgreSQL, a common table that is named once is bound in that place, where the planner can merge it with
// the query around it. Any other is materialised: a With step keeps its rows, and each place scans those.
// MATERIALIZED and NOT MATERIALIZED overrule the count, but a query that is volatile, writes or recurses is always kept.

// commonTable is a query that may be read in several places.
type commonTable struct {
	*sqlast.CommonTable
	// owner is the pipeline that all those places are within, and scope is what the query sees.
	owner *frame
	scope *scope
	// step and columns are set once it is known to need a With.
	step    *plan.With
	columns relation
	// recursion is set while a recursive one is being bound, and isBinding while any is.
	recursion *recursion
	isBinding bool
}

// with notes the common tables of the present pipeline, which has no steps yet. Each is bound when it is first read.
func (b *binder) with(tables []sqlast.CommonTable) {
	seen := map[string]bool{}
	for i := range tables {
		t := &tables[i]
		name := t.Alias.Name
		if seen[name.Text] {
			panic(invalid("DuplicateAlias", name.Offset, `WITH query name "%s" specified more than once`, name.Text))
		}
		if t.OwnReferences == nil && (t.Search != nil || t.Cycle != nil) {
			panic(syntaxError(name.Offset, "WITH query is not recursive"))
		}
		b.share(t)
		b.hasWith, seen[name.Text] = true, true
	}
}

// share notes that a query may be read more than once within the present pipeline.
func (b *binder) share(written *sqlast.CommonTable) {
	if b.common == nil {
		b.common = map[*sqlast.Query]*commonTable{}
	}
	b.common[written.Query] = &commonTable{CommonTable: written, owner: b.frame, scope: b.scope}
}

// commonRelation pairs the pipeline's rows with those of the common table that a name stands for.
func (b *binder) commonRelation(written *sqlast.Table, alias string) relation {
	t := b.common[written.Common.Query]
	switch {
	case slices.Contains(t.OwnReferences, written):
		return b.workingTable(t, written, alias)
	case t.isBinding:
		panic(unsupported(t.Alias.Name.Offset, "mutual recursion between WITH items is not implemented"))
	}
	current := b.scope
	b.scope = t.scope
	columns := b.derived(alias, func() relation { return b.commonRows(t.Query) })
	b.scope = current
	return aliased(t.named(columns), written.Alias)
}

// named gives a common table's columns their names.
func (t *commonTable) named(columns relation) relation {
	if len(t.Alias.Columns) > len(columns) {
		panic(invalid("InvalidColumnReference", t.Alias.Name.Offset, `WITH query "%s" has %d columns available but %d columns specified`,
			t.Alias.Name.Text, len(columns), len(t.Alias.Columns)))
	}
	return aliased(columns, t.Alias)
}

// commonRows is query for one that may have been shared.
func (b *binder) commonRows(query *sqlast.Query) relation {
	t := b.common[query]
	if t == nil || !b.isWithin(t.owner) {
		return b.query(query)
	}
	if t.step == nil {
		t.isBinding = true
		step, isKept := b.bindCommon(t)
		t.isBinding = false
		if !isKept {
			b.emit(step.Body.Steps...)
			return t.columns
		}
		t.step, t.owner.with = step, append(t.owner.with, step)
	}
	if t.step.Correlated {
		b.noteVarying(t.owner)
	}
	return b.scanWith(&plan.ScanWith{With: t.step, RunsOnce: b.once}, t.columns)
}

// bindCommon binds a common table's query, and reports whether its rows must be kept.
func (b *binder) bindCommon(t *commonTable) (step *plan.With, isKept bool) {
	step = &plan.With{Origin: b.origin, Name: t.Alias.Name.Text}
	isKept = t.OwnReferences != nil || t.Materialized || t.References > 1 && !t.NotMaterialized
	if t.OwnReferences != nil {
		b.bindRecursive(t, step)
	} else {
		step.Body, step.Correlated = b.nested(frame{once: b.once || isKept && t.owner.once, common: t}, func() { t.columns = b.computed(b.query(t.Query)) })
	}
	step.Results = t.columns.eachSlot()
	// A statement that writes must find the rows as they were before it. Only a recursion has to wait to be asked, as it may have no end.
	writes := plan.Writes(step)
	step.IsLazy = !writes && (step.Recursion != nil || b.isQuery)
	return step, isKept || writes || hasVolatile(step.Body.Steps)
}

// noteVarying marks the pipelines within an owner as reading rows that change from one of its runs to the next.
func (b *binder) noteVarying(owner *frame) {
	for f := b.frame; f != owner; f = f.parent {
		f.readsCorrelatedWith = true
	}
}

// scanWith emits a scan, and returns some columns as it gives them.
func (b *binder) scanWith(scan *plan.ScanWith, columns relation) relation {
	scan.Origin, columns = b.origin, slices.Clone(columns)
	for i, c := range columns {
		columns[i].typed = b.newVariable(c.name, c.of, c.Offset)
		scan.Fresh = append(scan.Fresh, columns[i].Slot)
	}
	b.emit(scan)
	return columns
}

func hasVolatile(steps []plan.Step) (found bool) {
	plan.WalkExprs(steps, func(e *plan.Expr) { found = found || isVolatile(e) })
	return found
}
