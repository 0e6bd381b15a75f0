package binder

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// result is a bound query. It may return rows that have no columns.
type result struct {
	body    *plan.Pipeline
	columns []plan.Column
	returns bool
}

func (b *binder) query(q *ast.Query, s setting) result {
	if q.Next != nil {
		return b.sequence(q, s)
	}
	if len(q.Branches) == 1 {
		return b.branch(q.Branches[0].Clauses, s)
	}
	return b.union(q.Branches, s)
}

func (b *binder) branch(clauses []ast.Clause, s setting) (r result) {
	enclosing := b.open(s)
	if s.leadingWithImports && isWith(clauses[0]) {
		b.scope.parent = s.caller
	}
	b.receive(s.input)
	for i, clause := range clauses {
		if r.returns {
			panic(misplaced(clause.Heading().Offset, "%s cannot follow RETURN, which ends a query; use WITH to pass rows on", clause.Heading().Keyword))
		}
		if _, finishes := clause.(*ast.Finish); finishes && i < len(clauses)-1 {
			next := clauses[i+1].Heading()
			panic(misplaced(next.Offset, "%s cannot follow FINISH, which ends a query", next.Keyword))
		}
		b.begin(clause.Heading())
		if call, ok := clause.(*ast.CallProcedure); ok && len(clauses) == 1 && s.role == wholeStatement && s.input == nil {
			r.columns = b.callProcedure(call, true)
			r.returns = len(r.columns) > 0
		} else if c, ok := clause.(*ast.Projection); ok {
			r.columns, r.returns = b.projection(c), c.IsReturn
		} else {
			b.clause(clause)
		}
		if i == len(clauses)-1 && !r.returns {
			b.checkEnding(clause)
			r.columns = nil
		}
	}
	if s.role != wholeStatement {
		b.ownColumns(r.columns)
	}
	r.body = b.close(enclosing)
	return r
}

func isWith(clause ast.Clause) bool {
	c, ok := clause.(*ast.Projection)
	return ok && c.Keyword == "WITH"
}

// clause binds any clause but WITH and RETURN.
func (b *binder) clause(clause ast.Clause) {
	if writes(clause) {
		b.mustMayWrite(clause.Heading().Keyword, clause.Heading().Offset)
	}
	switch c := clause.(type) {
	case *ast.Match:
		b.matchClause(c)
	case *ast.Unwind:
		list := b.expr(c.List)
		b.emit(&plan.Unwind{Origin: b.origin, List: list, Item: b.declare(c.Item, itemType(list))})
	case *ast.Let:
		b.letClause(c)
	case *ast.Filter:
		b.emit(&plan.Filter{Origin: b.origin, Condition: b.condition(c.Condition, c.Keyword)})
	case *ast.LoadCSV:
		b.loadCSV(c)
	case *ast.CallProcedure:
		b.callProcedure(c, false)
	case *ast.CallSubquery:
		b.callSubquery(c)
	case *ast.Create:
		b.create(c)
	case *ast.Merge:
		b.merge(c)
	case *ast.Set:
		b.emit(b.set(c))
	case *ast.Delete:
		b.delete(c)
	case *ast.Foreach:
		b.foreach(c)
	case *ast.Finish:
		if b.role != wholeStatement && b.role != callBody && b.role != earlierPart {
			panic(misplaced(c.Offset, "FINISH is not allowed here: a subquery within an expression is there for its rows"))
		}
	default:
		panic(fmt.Sprintf("binder: unknown clause %T", clause))
	}
}

func writes(clause ast.Clause) bool {
	switch clause.(type) {
	case *ast.Create, *ast.Merge, *ast.Set, *ast.Delete, *ast.Foreach:
		return true
	}
	return false
}

// checkEnding refuses a query without RETURN whose last clause would be work thrown away.
func (b *binder) checkEnding(last ast.Clause) {
	head := last.Heading()
	switch {
	case b.role == collectBody:
		panic(misplaced(head.Offset, "a COLLECT subquery must end with RETURN"))
	case b.role == existsBody, b.role == countBody, writes(last):
		return
	}
	switch c := last.(type) {
	case *ast.Finish:
		return
	case *ast.CallProcedure:
		if len(c.Yields) == 0 {
			return
		}
	case *ast.CallSubquery:
		if !returnsRows(c.Query) && (c.Batching == nil || c.Batching.Status.Text == "") {
			return
		}
	}
	panic(misplaced(head.Offset, "a query cannot end with %s; add RETURN or a clause that writes", head.Keyword))
}

// returnsRows reports whether a query ends with RETURN.
func returnsRows(q *ast.Query) bool {
	for q.Next != nil {
		q = q.Next
	}
	clauses := q.Branches[0].Clauses
	last, isProjection := clauses[len(clauses)-1].(*ast.Projection)
	return isProjection && last.IsReturn
}

// letClause binds LET, whose values may read the names before them.
func (b *binder) letClause(c *ast.Let) {
	var bindings []plan.Binding
	for i, name := range c.Names {
		value := b.expr(c.Values[i])
		b.requireNew(name)
		b.scope.names.put(name.Text, b.slotFor(name.Text, value, &bindings))
	}
	b.project(bindings)
}

// ownColumns copies the columns that are an enclosing pipeline's slots, so that
// whoever takes a subquery's results may treat them as new.
func (b *binder) ownColumns(columns []plan.Column) {
	var copies []plan.Binding
	for i, column := range columns {
		if column.Slot < b.floor {
			value := b.ref(column.Slot, b.origin.Clause.Offset)
			columns[i].Slot = b.statement.NewSlot(column.Name, value.Type)
			copies = append(copies, plan.Binding{Slot: columns[i].Slot, Value: value})
		}
	}
	b.project(copies)
}

func (b *binder) union(branches []ast.Branch, s setting) result {
	enclosing := b.open(s)
	all := branches[1].All
	head := ast.Head{Keyword: "UNION", Offset: branches[1].Offset}
	if all {
		head.Keyword = "UNION ALL"
	}
	b.begin(head)
	union := &plan.Union{Origin: b.origin, Branches: make([]plan.Branch, len(branches))}
	var first result
	for i, branch := range branches {
		if i > 0 && branch.All != all {
			panic(misplaced(branch.Offset, "a query cannot mix UNION and UNION ALL; put one of them in CALL { ... }"))
		}
		r := b.branch(branch.Clauses, s)
		if s.role == existsBody {
			r.columns = nil // any row will do
		}
		if i == 0 {
			first = r
		}
		union.Branches[i] = plan.Branch{Body: r.body, Results: alignColumns(first.columns, r.columns, branch.Offset)}
	}
	if s.role == countBody && !all && len(first.columns) == 0 {
		panic(misplaced(head.Offset, "each side of this UNION needs a RETURN, to say which rows are the same"))
	}
	for i, column := range first.columns {
		t := datum.TypeNull
		for _, branch := range union.Branches {
			t |= b.typeOf(branch.Results[i])
		}
		first.columns[i].Slot = b.statement.NewSlot(column.Name, t)
		union.Fresh = append(union.Fresh, first.columns[i].Slot)
	}
	b.emit(union)
	if !all && len(union.Fresh) > 0 {
		b.emit(&plan.Distinct{Origin: b.origin, Keys: slotsOf(first.columns)})
	}
	first.body = b.close(enclosing)
	return first
}

// alignColumns returns the slots of got, in the order that want has their names.
func alignColumns(want, got []plan.Column, offset int) []plan.Slot {
	var byName table[string, plan.Slot]
	for _, column := range got {
		byName.put(column.Name, column.Slot)
	}
	slots := make([]plan.Slot, 0, len(want))
	for _, column := range want {
		if slot, found := byName.get(column.Name); found {
			slots = append(slots, slot)
		}
	}
	if len(slots) != len(want) || len(got) != len(want) {
		panic(syntaxError("DifferentColumnsInUnion", offset,
			"both sides of a UNION must return columns of the same names, but one has %s and the other %s", listColumns(want), listColumns(got)))
	}
	return slots
}

func listColumns(columns []plan.Column) string {
	if len(columns) == 0 {
		return "none"
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// slotsOf returns the slots of columns, each once.
func slotsOf(columns []plan.Column) []plan.Slot {
	slots := make([]plan.Slot, len(columns))
	for i, column := range columns {
		slots[i] = column.Slot
	}
	return distinct(slots)
}

func (b *binder) loadCSV(c *ast.LoadCSV) {
	url := require(b.expr(c.URL), datum.TypeString, "LOAD CSV")
	record := datum.TypeList
	if c.Headers {
		record = datum.TypeMap
	}
	b.loading = &plan.LoadCSV{
		Origin: b.origin, URL: url, Headers: c.Headers, Separator: c.Separator, Record: b.declare(c.Record, record),
		Line: b.statement.NewSlot("linenumber()", datum.TypeInt), File: b.statement.NewSlot("file()", datum.TypeString),
	}
	b.emit(b.loading)
}

func misplaced(offset int, format string, args ...any) *fault.Error {
	return syntaxError("InvalidClauseComposition", offset, format, args...)
}
