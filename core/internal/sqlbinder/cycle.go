package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
)

// SEARCH and CYCLE add columns to a recursive query, which track how each row was reached: the
// sequence, and then the mark and the path. Where PostgreSQL has a record, Ebb has a list.

func trackingCount(t *commonTable) (count int) {
	if t.Search != nil {
		count++
	}
	if t.Cycle != nil {
		count += 2
	}
	return count
}

// trackingColumns returns them for a row, from those of the row that led to it. previous is nil in the non-recursive term.
func (b *binder) trackingColumns(t *commonTable, row, previous relation) (added relation) {
	offset := t.Alias.Name.Offset
	add := func(name ast.Name, what string, value typed) {
		if row.named("", name.Text) != nil || added.named("", name.Text) != nil {
			panic(syntaxError(name.Offset, `%s column name "%s" already used in WITH query column list`, what, name.Text))
		}
		added = append(added, column{table: t.Alias.Name.Text, name: name.Text, typed: value})
	}
	// extended is the path in one of the previous columns, with one more record.
	extended := func(at int, record typed) typed {
		path := typed{list(offset, record).Expr, agtype.ArrayType()}
		if previous == nil {
			return path
		}
		return call(&sqlfunction.ArrayConcatenate, path.of, offset, previous[at].copy(), path, b.literal(false, offset))
	}
	switch s := t.Search; {
	case s == nil:
	case s.BreadthFirst:
		depth := b.literal(int64(0), offset)
		if previous != nil {
			depth = node(plan.Add, bigint, offset, b.item(previous[0].typed, 0, bigint), b.literal(int64(1), offset))
		}
		add(s.Sequence, "search sequence", list(offset, slices.Insert(tracked(row, s.Columns, "search", sortKey), 0, depth)...))
	default:
		add(s.Sequence, "search sequence", extended(0, list(offset, tracked(row, s.Columns, "search", sortKey)...)))
	}
	if c := t.Cycle; c != nil {
		record := list(offset, tracked(row, c.Columns, "cycle", equalityKey)...)
		marked, mark := b.cycleMarks(c)
		if previous != nil {
			mark = node(plan.Case, mark.of, offset, isIn(offset, record.copy(), previous[len(previous)-1].copy()), marked, mark)
		}
		add(c.Mark, "cycle mark", mark)
		add(c.Path, "cycle path", extended(len(previous)-1, record))
	}
	return added
}

// tracked returns the keys of a row's columns of some names.
func tracked(row relation, names []ast.Name, clause string, key func(typed) typed) (values []typed) {
	for _, name := range names {
		found := row.named("", name.Text)
		if found == nil {
			panic(syntaxError(name.Offset, `%s column "%s" not in WITH query column list`, clause, name.Text))
		}
		values = append(values, key(found[0].copy()))
	}
	return values
}

func (b *binder) cycleMarks(c *sqlast.Cycle) (marked, unmarked typed) {
	marks := make([]typed, 2)
	b.refusingAggregates("CYCLE", func() {
		for i, written := range [...]ast.Expr{c.Marked, c.Unmarked} {
			marks[i] = b.stored(nil, written.Offset(), func() typed { return b.expr(written) })
		}
	})
	b.unify("CYCLE", marks)
	return marks[0], marks[1]
}

// recordOperation binds ARRAY[ROW(...), ...] or array || ROW(...), by which a query keeps a path by hand, if an operation is one of those.
func (b *binder) recordOperation(written *sqlast.Operation) (value typed, found bool) {
	if written.Op != sqlast.Array && written.Op != "||" || !slices.ContainsFunc(written.Args, isRow) {
		return value, false
	}
	offset, args := written.Offset(), make([]typed, len(written.Args))
	for i, arg := range written.Args {
		switch {
		case !isRow(arg):
			args[i] = b.expr(arg)
		case written.Op == "||":
			args[i] = typed{list(offset, list(offset, b.row(arg)...)).Expr, agtype.ArrayType()}
		default:
			args[i] = list(offset, b.row(arg)...)
		}
	}
	if written.Op == "||" {
		return b.arrayOperation(written.Op, offset, args[0], args[1]), true
	}
	return b.arrayOf(offset, args), true
}
