package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// recursion is a recursive common table whose recursive term is being bound.
type recursion struct {
	step *plan.With
	term *frame
	// columns are the working table's. The first listed are the query's own, and the rest are those of SEARCH and CYCLE.
	columns relation
	listed  int
	// previous has those others as the term reads them, if it names the working table in its own FROM.
	previous relation
}

// bindRecursive binds non-recursive-term UNION [ALL] recursive-term.
func (b *binder) bindRecursive(t *commonTable, step *plan.With) {
	union := b.recursiveUnion(t)
	last := len(union.Operands) - 1
	first := union.Operands[0]
	if last > 1 {
		first = &sqlast.SetOperation{At: union.At, Keyword: union.Keyword, All: union.All, Operands: union.Operands[:last]}
	}
	var seed, next relation
	step.Body, step.Correlated = b.nested(frame{once: t.owner.once, common: t}, func() {
		seed = t.named(b.computed(b.body(first)))
		seed = append(seed, b.computed(b.trackingColumns(t, seed, nil))...)
	})
	r := &recursion{step: step, columns: slices.Clone(seed), listed: len(seed) - trackingCount(t)}
	for i, c := range seed {
		r.columns[i].of = roomy(c.of)
	}
	step.Recursion, t.recursion = &plan.Recursion{IsDistinct: !union.All}, r
	body, correlated := b.nested(frame{common: t}, func() {
		r.term = b.frame
		next = b.recursiveColumns(t, b.body(union.Operands[last]), union)
		step.Recursion.Results = next.eachSlot()
		if !union.All {
			step.Recursion.Keys = b.computed(next.each(equalityKey)).eachSlot()
		}
	})
	step.Recursion.Body, step.Correlated, t.recursion = body, step.Correlated || correlated, nil
	b.appendTo(step.Body, func() {
		for i, c := range seed { // a literal or a parameter takes its type from the recursive term
			seed[i].typed = b.cast(c.copy(), next[i].of, sqltype.Implicit)
		}
		t.columns = b.computed(seed)
		if !union.All {
			step.Keys = b.computed(t.columns.each(equalityKey)).eachSlot()
		}
	})
}

// roomy is a type without the size that would limit its values. A char(n) keeps its padding.
func roomy(t sqltype.Type) sqltype.Type {
	if t.PaddedTo() > 0 || t.Kind.IsInteger() {
		return t
	}
	return t.Unsized()
}

// appendTo adds the steps that write emits to a finished pipeline.
func (b *binder) appendTo(body *plan.Pipeline, write func()) {
	b.frame = &frame{parent: b.frame, origin: b.origin, steps: body.Steps}
	write()
	body.Steps, b.frame = b.steps, b.parent
}

// recursiveUnion returns a recursive query's UNION, once it has passed the checks of its form.
func (b *binder) recursiveUnion(t *commonTable) *sqlast.SetOperation {
	name, body := t.Alias.Name, sqlast.Body(t.Query)
	for query, isQuery := t.Query, true; isQuery; query, isQuery = body.(*sqlast.Query) {
		switch {
		case query.OrderBy != nil:
			panic(unsupported(query.OrderBy[0].Value.Offset(), "ORDER BY in a recursive query is not implemented"))
		case query.Skip != nil:
			panic(unsupported(query.Skip.Offset(), "OFFSET in a recursive query is not implemented"))
		case query.Limit != nil:
			panic(unsupported(query.Limit.Offset(), "LIMIT in a recursive query is not implemented"))
		}
		current := b.frame
		b.frame = t.owner // its own WITH serves both terms
		b.with(query.With)
		b.frame, body = current, query.Body
	}
	union, _ := body.(*sqlast.SetOperation)
	if union == nil || union.Keyword != "UNION" {
		panic(invalid("InvalidRecursion", name.Offset, `recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, name.Text))
	}
	return union
}

// recursiveColumns gives the recursive term's columns the types of the other term's, and adds those of SEARCH and CYCLE.
func (b *binder) recursiveColumns(t *commonTable, columns relation, union *sqlast.SetOperation) relation {
	r := t.recursion
	if len(columns) != r.listed {
		panic(syntaxError(union.Offset(), "each UNION query must have the same number of columns"))
	}
	columns = slices.Clone(columns)
	for i, c := range columns {
		wanted := r.columns[i]
		values := []typed{wanted.copy(), c.copy()}
		overall := roomy(b.unify("UNION", values))
		if wanted.of.Kind != sqltype.Unknown && overall.Unsized() != wanted.of.Unsized() {
			panic(mismatch("DatatypeMismatch", wanted.Offset, `recursive query "%s" column %d has type %s in non-recursive term but type %s overall; cast the first`,
				t.Alias.Name.Text, i+1, wanted.of, overall))
		}
		columns[i] = column{name: wanted.name, typed: typed{values[1].Expr, overall}}
	}
	columns = b.computed(columns)
	if len(r.columns) > r.listed && r.previous == nil {
		panic(unsupported(t.Alias.Name.Offset,
			`with a SEARCH or CYCLE clause, the recursive reference to WITH query "%s" must be at the top level of its right-hand SELECT`, t.Alias.Name.Text))
	}
	return append(columns, b.computed(b.trackingColumns(t, columns, r.previous))...)
}

// workingTable pairs the pipeline's rows with those that a recursion added last.
func (b *binder) workingTable(t *commonTable, written *sqlast.Table, alias string) relation {
	if place := b.misplacedRecursion(t); place != "" {
		panic(invalid("InvalidRecursion", written.Offset(), `recursive reference to query "%s" must not appear %s`, written.Name, place))
	}
	r := t.recursion
	b.readsWorkingTable = t
	columns := b.derived(alias, func() relation {
		b.noteVarying(r.term)
		columns := b.scanWith(&plan.ScanWith{With: r.step, IsWorkingTable: true}, r.columns)
		if t.Cycle != nil { // a row that has closed a cycle leads no further
			marked, _ := b.cycleMarks(t.Cycle)
			b.filter(b.compare("<>", written.Offset(), columns[len(columns)-2].copy(), marked))
		}
		return columns
	})
	for i := r.listed; i < len(columns); i++ {
		columns[i].isUnlisted = true
	}
	if b.frame == r.term {
		r.previous = columns[r.listed:]
	}
	return aliased(columns, written.Alias)
}

// misplacedRecursion says where the present place is, if a query may not name itself there.
func (b *binder) misplacedRecursion(t *commonTable) string {
	switch {
	case t.recursion == nil:
		return "within its non-recursive term"
	case len(t.OwnReferences) > 1:
		return "more than once"
	}
	for f, term := b.frame, t.recursion.term; f != term; f = f.parent {
		switch {
		case f.isSubquery, f.common != nil && !f.common.owner.isWithin(term):
			return "within a subquery"
		case f.batched:
			return "within an outer join"
		case f.common != nil: // which may itself be read anywhere
			return ""
		}
	}
	return ""
}

// refuseRecursiveGroups is for a SELECT that has groups.
func (b *binder) refuseRecursiveGroups(g *grouping, offset int) {
	switch t := b.readsWorkingTable; {
	case t == nil:
	case g.step.Calls != nil:
		panic(invalid("InvalidRecursion", offset, "aggregate functions are not allowed in a recursive query's recursive term"))
	case trackingCount(t) > 0:
		panic(unsupported(offset, "GROUP BY is not supported in the recursive term of a query with SEARCH or CYCLE"))
	}
}
