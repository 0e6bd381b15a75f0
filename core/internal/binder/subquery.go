package binder

import (
	"iter"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// subquery is what the binder remembers of an expression that has a Query, so
// that it never has to search a pipeline.
type subquery struct {
	text string
	// floor is its first slot.
	floor plan.Slot
	// Its reads are those from firstRead up to endRead in the binder's log.
	firstRead, endRead int
	hidesInput         bool
}

func (b *binder) openSubquery(text string) (subquery, setting) {
	b.openSubqueries++
	s := subquery{text: text, floor: b.nextSlot(), firstRead: len(b.reads)}
	if s.hidesInput = b.grouping != nil && b.grouping.hidesInput(text); s.hidesInput {
		b.grouping.output.parent = b.outer
	}
	return s, setting{role: clauseBody, outer: b.scope, readOnly: true}
}

// closeSubquery makes the expression that runs body.
func (b *binder) closeSubquery(s subquery, op plan.Op, body *plan.Pipeline, offset int) *plan.Expr {
	b.openSubqueries--
	s.endRead = len(b.reads)
	if s.hidesInput {
		b.grouping.output.parent = b.grouping.input
	}
	e := b.node(op, datum.TypeBool, offset)
	switch e.Query = body; op {
	case plan.Count:
		e.Type = datum.TypeInt
	case plan.Collect:
		e.Type = datum.TypeList
	}
	if b.subqueries == nil {
		b.subqueries = map[*plan.Expr]subquery{}
	}
	b.subqueries[e] = s
	return e
}

// directReads gives e if it is a variable, and what it reads from outside if it is a subquery.
func (b *binder) directReads(e *plan.Expr) iter.Seq[*plan.Expr] {
	return func(yield func(*plan.Expr) bool) {
		if e.Op == plan.Variable {
			yield(e)
		} else if e.Query != nil {
			s := b.subqueries[e]
			for _, read := range b.reads[s.firstRead:s.endRead] {
				if read.Slot < s.floor && !yield(read) {
					return
				}
			}
		}
	}
}

// eachRead visits the variables in e, with those that its subqueries take from outside.
func (b *binder) eachRead(e *plan.Expr, visit func(*plan.Expr)) {
	e.Walk(func(part *plan.Expr) {
		for read := range b.directReads(part) {
			visit(read)
		}
	})
}

// readsBetween reports whether e reads a slot from low up to high.
func (b *binder) readsBetween(e *plan.Expr, low, high plan.Slot) (found bool) {
	b.eachRead(e, func(read *plan.Expr) { found = found || read.Slot >= low && read.Slot < high })
	return found
}

func (b *binder) subquery(written *ast.Subquery) *plan.Expr {
	s, within := b.openSubquery(written.Text)
	op := plan.Exists
	switch within.role = existsBody; written.Kind {
	case ast.Count:
		op, within.role = plan.Count, countBody
	case ast.Collect:
		op, within.role = plan.Collect, collectBody
	}
	r := b.query(written.Query, within)
	e := b.closeSubquery(s, op, r.body, written.Offset())
	if op == plan.Collect {
		if len(r.columns) != 1 {
			panic(misplaced(e.Offset, "a COLLECT subquery must return one column, not %d", len(r.columns)))
		}
		e.Slot = r.columns[0].Slot
	}
	return e
}

// patternPredicate binds a pattern that stands as a condition.
func (b *binder) patternPredicate(written *ast.PatternExpr) *plan.Expr {
	s, within := b.openSubquery(written.Text)
	path := written.Path
	for _, element := range Elements(&path) {
		b.requireDefined(element.Name)
	}
	enclosing := b.open(within)
	b.emit(b.match([]ast.Path{path}, nil))
	return b.closeSubquery(s, plan.Exists, b.close(enclosing), written.Offset())
}

func (b *binder) requireDefined(name ast.Name) {
	if _, found := b.scope.lookup(name.Text); !found && name.Text != "" {
		panic(syntaxError("UndefinedVariable", name.Offset,
			"the variable %s is not defined, and a pattern in a condition cannot define it; use EXISTS { ... }", name.Text))
	}
}

// collectMatches makes the list of result for each match of path; without a
// result, of the paths themselves.
func (b *binder) collectMatches(text string, offset int, path ast.Path, where, result ast.Expr) *plan.Expr {
	s, within := b.openSubquery(text)
	enclosing := b.open(within)
	match := b.match([]ast.Path{path}, where)
	b.emit(match)
	var value *plan.Expr
	if result != nil {
		value = b.expr(result)
	} else {
		edge := match.Edges[0]
		value = b.pathOf([]plan.Slot{edge.Left, edge.Slot}, offset)
	}
	slot := b.statement.NewSlot("", value.Type)
	b.project([]plan.Binding{{Slot: slot, Value: value}})
	e := b.closeSubquery(s, plan.Collect, b.close(enclosing), offset)
	e.Slot = slot
	return e
}

// patternValue binds a pattern that stands as a value, which only a search may.
func (b *binder) patternValue(written *ast.PatternExpr) *plan.Expr {
	offset := written.Offset()
	if !written.Path.Selector.IsFunction {
		panic(syntaxError("UnexpectedSyntax", offset,
			"a pattern can be a condition, but not a value; use EXISTS { ... }, COUNT { ... } or [path = ... | path]"))
	}
	paths := b.collectMatches(written.Text, offset, written.Path, nil, nil)
	if written.Path.Selector.Search == ast.ShortestGroups {
		return paths
	}
	return b.node(plan.Index, datum.TypePath, offset, paths, b.literal(int64(0), offset))
}
