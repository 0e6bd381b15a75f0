package sqlbinder

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// query emits a query's steps into a pipeline that has none yet, and returns its columns.
func (b *binder) query(q *sqlast.Query) (columns relation) {
	b.enter(q.Offset())
	defer b.leave()
	b.with(q.With)
	grouping, place := b.grouping, b.place
	if s, isSelect := q.Body.(*sqlast.Select); isSelect {
		columns = b.selectQuery(s, q)
	} else {
		columns = b.computed(b.body(q.Body))
		b.within(columns, func() {
			b.refusingAggregates("ORDER BY", func() { b.sort(b.sortKeys(q.OrderBy, columns)) })
		})
	}
	if q.WithTies {
		b.limitWithTies(q)
	} else if q.Limit != nil || q.Skip != nil {
		b.emit(&plan.Limit{Origin: b.origin, Skip: b.rowCount(q.Skip, "OFFSET", 0), Count: b.rowCount(q.Limit, "LIMIT", math.MaxInt64)})
	}
	b.grouping, b.place = grouping, place
	return columns
}

func (b *binder) body(written sqlast.Body) relation {
	switch body := written.(type) {
	case *sqlast.Query:
		return b.query(body)
	case *sqlast.Values:
		return b.values(body)
	case *sqlast.SetOperation:
		return b.setOperation(body)
	default:
		return b.query(&sqlast.Query{At: ast.At(body.Offset()), Body: body})
	}
}

func (b *binder) selectQuery(s *sqlast.Select, q *sqlast.Query) (columns relation) {
	b.begin("FROM", s.Offset())
	b.within(b.from(nil, s.From), func() {
		b.where(s.Where, "WHERE")
		b.begin("SELECT", s.Offset())
		g := &grouping{step: plan.Aggregate{Origin: b.origin}}
		b.grouping = g
		g.nameWindows(s.Windows)
		columns = b.items(s.Items, len(s.From) > 0)
		keys := b.sortKeys(q.OrderBy, columns)
		var distinctOn, having relation
		for _, written := range s.DistinctOn {
			distinctOn = append(distinctOn, column{typed: b.resultOrExpr(written, columns, "DISTINCT ON")})
		}
		if s.Having != nil {
			b.refusingWindows("window functions are not allowed in HAVING", func() { having = relation{{typed: b.condition(s.Having, "HAVING")}} })
		}
		if s.GroupBy != nil || s.GroupingSets != nil || g.callsGrouping || having != nil || g.step.Calls != nil {
			b.group(g, s, columns, slices.Concat(columns, distinctOn, having, keys.columns))
		}
		if having != nil {
			b.filter(having[0].typed)
		}
		keys.isDone = b.emitWindows(g).startsWith(keys) && !q.WithTies
		columns = b.finishSelect(s, columns, distinctOn, keys)
	})
	return columns
}

// finishSelect computes the columns, and then drops repeats and sorts.
func (b *binder) finishSelect(s *sqlast.Select, columns, distinctOn relation, keys sortKeys) relation {
	for i, key := range keys.columns {
		if s.Distinct && positionOf(key.typed, columns) < 0 {
			panic(invalid("InvalidColumnReference", key.Offset, "for SELECT DISTINCT, ORDER BY expressions must appear in select list"))
		} else if i < len(distinctOn) && positionOf(key.typed, distinctOn) < 0 {
			panic(invalid("InvalidColumnReference", distinctOn[0].Offset, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions"))
		}
	}
	results := b.computed(columns)
	for _, others := range [...]relation{distinctOn, keys.columns} {
		for i, other := range others {
			if at := positionOf(other.typed, columns); at >= 0 {
				others[i].typed = results[at].copy()
			}
		}
	}
	if s.Distinct {
		b.distinct(results)
	}
	b.sort(keys)
	if distinctOn != nil {
		b.distinct(distinctOn)
	}
	return results
}

func positionOf(value typed, among relation) int {
	return slices.IndexFunc(among, func(c column) bool { return same(c.Expr, value.Expr) })
}

func (b *binder) distinct(columns relation) {
	if len(columns) == 0 { // rows without columns are all alike
		columns = relation{{typed: b.literal(true, b.origin.Clause.Offset)}}
	}
	b.emit(&plan.Distinct{Origin: b.origin, Keys: b.computed(columns.each(equalityKey)).slots()})
}

// where binds a condition, which may be nil, on the rows of the FROM clause.
func (b *binder) where(written ast.Expr, clause string) {
	switch e := written.(type) {
	case nil:
		return
	case *sqlast.Operation:
		if e.Op == sqlast.And {
			for _, conjunct := range e.Args {
				b.where(conjunct, clause)
			}
			return
		}
	}
	b.refusingAggregates(strings.Replace(clause, "/ON", " conditions", 1), func() {
		if e, isQuantified := written.(*sqlast.Quantified); isQuantified && !e.All {
			b.require(b.quantified(e, false).Expr)
		} else {
			b.require(b.condition(written, clause).Expr)
		}
	})
}

// items binds those of a SELECT or a RETURNING.
func (b *binder) items(items []sqlast.Item, hasFrom bool) (columns relation) {
	sets := 0
	for _, item := range items {
		if star, isStar := item.Value.(*sqlast.Star); isStar {
			if !hasFrom && star.Table == "" {
				panic(syntaxError(star.Offset(), "SELECT * with no tables specified is not valid"))
			}
			columns = append(columns, b.star(star)...)
			continue
		}
		name, _ := columnName(item.Value)
		before := len(b.steps)
		columns = append(columns, column{name: cmp.Or(item.Alias, name), typed: b.setOrValue(item.Value)})
		sets += len(b.steps) - before
		if sets > 1 || sets > 0 && (b.grouping == nil || b.grouping.step.Calls != nil) {
			panic(misplacedSet(item.Value.Offset()))
		}
	}
	if b.grouping != nil {
		b.grouping.hasSet = sets > 0
	}
	return columns
}

func misplacedSet(offset int) *fault.Error {
	return unsupported(offset, "a set-returning function is supported only in FROM, or as one whole item of a SELECT without groups")
}

// columnName follows PostgreSQL, where a cast or a CASE gives a name only if what is inside has no better one.
func columnName(written ast.Expr) (name string, isOwn bool) {
	switch e := written.(type) {
	case *sqlast.Column:
		return e.Name, true
	case *sqlast.Call:
		return e.Name, true
	case *sqlast.Cast:
		name, isOwn = columnName(e.Operand)
		if !isOwn && (e.Type.NamesObject() || e.Type == sqltype.ObjectID) {
			name = e.Type.String()
		} else if !isOwn && !e.Declared {
			name = cmp.Or(e.Type.Items, e.Type.Kind).ShortName()
		}
		return name, isOwn
	case *sqlast.Case:
		name, isOwn = columnName(e.Else)
		if !isOwn {
			name = "case"
		}
		return name, isOwn
	case *sqlast.Subquery:
		if s, isSelect := e.Query.Body.(*sqlast.Select); e.Kind == sqlast.Scalar && isSelect && len(s.Items) > 0 {
			name, _ = columnName(s.Items[0].Value)
			return cmp.Or(s.Items[0].Alias, name), true
		}
		if _, isValues := e.Query.Body.(*sqlast.Values); e.Kind == sqlast.Scalar && isValues {
			return "column1", true
		}
		return [...]string{sqlast.Scalar: "?column?", sqlast.Exists: "exists", sqlast.ArrayOf: "array"}[e.Kind], true
	case *sqlast.Operation:
		switch e.Op {
		case sqlast.Subscript:
			return columnName(e.Args[0])
		case sqlast.Array:
			return "array", true
		}
	}
	return "?column?", false
}
