package sqlbinder

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// sides is the two sides of a join, and the positions in each of the columns that USING pairs.
type sides struct {
	left, right relation
	paired      [][2]int
}

func (b *binder) join(written *sqlast.Join, before relation) relation {
	var s sides
	switch written.Kind {
	case sqlast.InnerJoin:
		s.left = b.fromItem(written.Left, before)
		s.right = b.fromItem(written.Right, slices.Concat(before, s.left))
		b.joinCondition(written, &s)
	case sqlast.LeftJoin:
		s = b.leftJoin(written, before)
	case sqlast.RightJoin:
		s.right = b.fromItem(written.Right, before)
		s.left = b.optional(func() relation {
			s.left = b.fromItem(written.Left, before)
			b.joinCondition(written, &s)
			return s.left
		})
	case sqlast.FullJoin:
		s = b.fullJoin(written, before)
	}
	return b.joinedColumns(written, s)
}

func (b *binder) leftJoin(written *sqlast.Join, before relation) (s sides) {
	s.left = b.fromItem(written.Left, before)
	s.right = b.optional(func() relation {
		s.right = b.fromItem(written.Right, slices.Concat(before, s.left))
		b.joinCondition(written, &s)
		return s.right
	})
	return s
}

// optional pairs each row with those that write finds, or with nulls if there are none.
func (b *binder) optional(write func() relation) (columns relation) {
	var fresh batch.SlotSet
	body, _ := b.nested(frame{batched: true}, func() {
		columns = slices.Clone(write())
		for i, c := range columns {
			source := c.Expr
			for source.Op == plan.Property || source.Op == plan.Index {
				source = source.Args[0]
			}
			// Only what is read straight from a slot becomes null when the slot does.
			if source.Op != plan.Variable || source.Slot < b.floor || !isCheap(c.Expr) {
				columns[i].typed = b.computedValue(c.copy())
				source = columns[i].Expr
			}
			fresh.Add(source.Slot)
		}
	})
	step := &plan.Optional{Origin: b.origin, Body: body, Fresh: fresh.List()}
	b.emit(step)
	b.notePresence(step, columns)
	b.inputs.Add(fresh.List()...)
	return columns
}

// fullJoin is a left join, and then the right side's rows that have no partner.
func (b *binder) fullJoin(written *sqlast.Join, before relation) (s sides) {
	both := b.derived("", func() relation {
		b.shareSubqueries(written)
		return b.unionOf("JOIN", 2, func(branch int) relation {
			if branch == 0 {
				s = b.leftJoin(written, before)
				return slices.Concat(s.left, s.right)
			}
			alone := sides{right: b.fromItem(written.Right, before)}
			b.require(test(plan.Not, b.exists(written.Offset(), func() {
				alone.left = b.fromItem(written.Left, before)
				b.joinCondition(written, &alone)
			})).Expr)
			for i, c := range alone.left {
				alone.left[i].typed = b.literal(nil, c.Offset).as(c.of)
			}
			return slices.Concat(alone.left, alone.right)
		})
	})
	for i := range both {
		both[i].presence = func() typed {
			panic(unsupported(written.Offset(), "a whole row of a full join is not supported; name its columns"))
		}
	}
	return sides{both[:len(s.left)], both[len(s.left):], s.paired}
}

// shareSubqueries makes common tables of a full join's subqueries, since it reads each side twice.
func (b *binder) shareSubqueries(item sqlast.FromItem) {
	switch item := item.(type) {
	case *sqlast.Join:
		b.shareSubqueries(item.Left)
		b.shareSubqueries(item.Right)
	case *sqlast.Aliased:
		if query, isQuery := item.Source.(*sqlast.Query); isQuery && !item.Lateral {
			b.share(&sqlast.CommonTable{Alias: sqlast.Alias{Name: item.Alias.Name}, Query: query})
		}
	}
}

func (b *binder) joinCondition(written *sqlast.Join, s *sides) {
	if written.On != nil {
		b.within(joined(s.left, s.right, written.Offset()), func() { b.where(written.On, "JOIN/ON") })
	}
	using := written.Using
	for _, c := range s.left {
		if written.Natural && !c.hidden && s.right.named("", c.name) != nil {
			using = append(using, ast.Name{Offset: written.Offset(), Text: c.name})
		}
	}
	for _, name := range using {
		pair := [2]int{usingPosition(s.left, name, "left"), usingPosition(s.right, name, "right")}
		if slices.Contains(s.paired, pair) {
			panic(invalid("DuplicateColumn", name.Offset, `column name "%s" appears more than once in USING clause`, name.Text))
		}
		s.paired = append(s.paired, pair)
		b.require(b.compare("=", name.Offset, s.left[pair[0]].read(name.Offset), s.right[pair[1]].read(name.Offset)).Expr)
	}
}

func usingPosition(side relation, name ast.Name, which string) int {
	switch len(side.named("", name.Text)) {
	case 0:
		panic(invalid("UndefinedColumn", name.Offset, `column "%s" specified in USING clause does not exist in %s table`, name.Text, which))
	case 1:
		return slices.IndexFunc(side, func(c column) bool { return c.name == name.Text && !c.hidden })
	default:
		panic(invalid("AmbiguousColumn", name.Offset, `common column name "%s" appears more than once in %s table`, name.Text, which))
	}
}

// joinedColumns returns a join's columns: one for each pair that USING names, and then the rest.
func (b *binder) joinedColumns(written *sqlast.Join, s sides) (columns relation) {
	both := joined(s.left, s.right, written.Offset())
	for _, pair := range s.paired {
		left, right := &both[pair[0]], &both[len(s.left)+pair[1]]
		left.hidden, right.hidden = true, true
		values := []typed{left.copy(), right.copy()}
		t := b.unify("JOIN/USING", values)
		switch written.Kind {
		case sqlast.RightJoin:
			values[0] = values[1]
		case sqlast.FullJoin:
			values[0] = node(plan.Coalesce, t, written.Offset(), values...)
		default:
		}
		columns = append(columns, column{name: left.name, typed: values[0]})
	}
	return append(columns, both...)
}
