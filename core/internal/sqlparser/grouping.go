package sqlparser

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/lexer"
)

const (
	mostGroupingSets = 4096 // as in PostgreSQL
	mostSetPositions = 1 << 20
)

// groupingSets lists sets of positions in a GroupBy.
type groupingSets = [][]int

// groupBy reads the items of a GROUP BY. Their sets multiply.
func (p *parser) groupBy(s *sqlast.Select) {
	sets := groupingSets{nil}
	p.each(func() { sets = p.product(s, sets, p.groupingItem(s)) })
	if len(sets) > 1 || s.GroupBy == nil {
		s.GroupingSets = sets
	}
}

func (p *parser) product(s *sqlast.Select, left, right groupingSets) (sets groupingSets) {
	if len(right) == 1 && right[0] == nil {
		return left
	}
	p.limitSets(s, len(left)*len(right))
	if len(right) == 1 { // appending in place keeps a long list of plain keys linear
		for i := range left {
			left[i] = append(left[i], right[0]...)
		}
		return left
	}
	for _, first := range left {
		for _, second := range right {
			sets = append(sets, slices.Concat(first, second))
		}
	}
	return sets
}

func (p *parser) limitSets(s *sqlast.Select, count int) {
	if count > mostGroupingSets {
		panic(limitError(p.offset(), "too many grouping sets present (maximum %d)", mostGroupingSets))
	}
	if count*len(s.GroupBy) > mostSetPositions {
		panic(limitError(p.offset(), "there are too many keys for so many grouping sets"))
	}
}

func (p *parser) groupingItem(s *sqlast.Select) (sets groupingSets) {
	p.enter()
	defer p.leave()
	switch {
	case p.accept("grouping sets"):
		p.eachInParentheses(func() {
			sets = append(sets, p.groupingItem(s)...)
			p.limitSets(s, len(sets))
		})
	case p.is("rollup ("):
		p.advance()
		sets = groupingSets{nil}
		p.eachInParentheses(func() {
			sets = slices.Insert(sets, 0, slices.Concat(sets[0], p.groupingKeys(s)))
			p.limitSets(s, len(sets))
		})
	case p.is("cube ("):
		p.advance()
		sets = groupingSets{nil}
		p.eachInParentheses(func() { sets = p.product(s, sets, groupingSets{p.groupingKeys(s), nil}) })
	default:
		sets = groupingSets{p.groupingKeys(s)}
	}
	return sets
}

// groupingKeys reads a key, or any number in parentheses, and returns their positions.
func (p *parser) groupingKeys(s *sqlast.Select) (positions []int) {
	if p.accept("( )") {
		return nil
	}
	inParentheses, first := p.kind == lexer.LeftParen, len(s.GroupBy)
	key := p.expr()
	if row, isOperation := key.(*sqlast.Operation); inParentheses && isOperation && row.Op == sqlast.Row {
		s.GroupBy = append(s.GroupBy, row.Args...)
	} else {
		s.GroupBy = append(s.GroupBy, key)
	}
	for position := first; position < len(s.GroupBy); position++ {
		positions = append(positions, position)
	}
	return positions
}
