package expr

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// Sum is a + b + c with its terms kept apart, for a caller that may be able to extend
// the first in place. Any other expression is a Sum of one term.
type Sum struct {
	c       Compiler
	terms   []Eval
	adds    []*plan.Expr
	vectors []batch.Vector
	row     []datum.Value
}

func isPlainAdd(e *plan.Expr) bool { return e.Op == plan.Add && e.Func == nil }

// CompileSum compiles a Sum.
func (c Compiler) CompileSum(e *plan.Expr) *Sum {
	s := &Sum{c: c}
	for ; isPlainAdd(e); e = e.Args[0] {
		s.adds = append(s.adds, e)
	}
	slices.Reverse(s.adds)
	s.terms = append(s.terms, c.Compile(e))
	for _, add := range s.adds {
		s.terms = append(s.terms, c.Compile(add.Args[1]))
	}
	s.vectors, s.row = make([]batch.Vector, len(s.terms)), make([]datum.Value, len(s.terms))
	return s
}

// Compute computes the terms, and reports whether any value is large enough to be given datum.Room.
func (s *Sum) Compute(rows batch.Rows) (hasLarge bool) {
	for i, term := range s.terms {
		s.vectors[i] = term(rows)
		for _, v := range s.vectors[i] {
			hasLarge = hasLarge || v.Kind().HasPayload() && v.PayloadSize() >= datum.LeastWithRoom
		}
	}
	return hasLarge
}

// Terms gives those of one of the computed rows, until the next call. It accounts for copying all but the first.
func (s *Sum) Terms(place int) []datum.Value {
	work := 0
	for i, vector := range s.vectors {
		s.row[i] = vector[place]
		work += min(i, 1) * weight(s.row[i])
	}
	s.c.Run.Spend(work)
	return s.row
}

// Totals adds up a stretch of the computed rows.
func (s *Sum) Totals(from, to int) batch.Vector {
	total := s.vectors[0][from:to]
	for i, add := range s.adds {
		out := s.c.Scratch.Vector(to - from)
		*s.c.At = add.Offset
		s.c.arithmetic(add).compute(out, total, s.vectors[1+i][from:to])
		s.c.Run.Spend(len(out) * weight(total[0]))
		total = out
	}
	return total
}

// accumulator lets a reduce extend its total in place, where the result is the next total and so the old one is dead.
type accumulator struct {
	sums []*plan.Expr
	// totals has, by row of the frame, the value that has room. They are in the body's scratch.
	totals []roomyTotal
}

type roomyTotal struct {
	value datum.Value
	room  datum.Room
}

// findSums notes each sum that begins with the total and whose result is that of e.
func (a *accumulator) findSums(e *plan.Expr, total plan.Slot) {
	switch first := e; {
	case e.Op == plan.Let:
		a.findSums(e.Args[1], total)
	case e.Op == plan.Case:
		for i, arg := range e.Args {
			if i%2 == 1 || i == len(e.Args)-1 {
				a.findSums(arg, total)
			}
		}
	case isPlainAdd(e) && e.Type&(datum.TypeList|datum.TypeString) != 0:
		for isPlainAdd(first) {
			first = first.Args[0]
		}
		if first.Op == plan.Variable && first.Slot == total {
			a.sums = append(a.sums, e)
		}
	}
}

//go:noinline
func (c Compiler) accumulate(e *plan.Expr) Eval {
	a, sum := c.accumulator, c.CompileSum(e)
	return func(rows batch.Rows) batch.Vector {
		if !sum.Compute(rows) {
			return sum.Totals(0, len(rows))
		}
		out := c.Scratch.Vector(len(rows))
		for place, row := range rows {
			known, terms, fits := &a.totals[row], sum.Terms(place), false
			if terms[0] == known.value {
				known.value, fits = known.room.Extend(known.value, terms[1:])
			}
			out[place] = known.value
			if !fits {
				out[place] = known.restart(c.Scratch, terms[0], sum.Totals(place, place+1)[0])
			}
			if place+1 < len(rows) {
				c.Scratch.CheckSize(place)
			}
		}
		return out
	}
}

// restart gives room to a total that is growing by less than that at a time.
func (t *roomyTotal) restart(scratch *batch.Scratch, old, total datum.Value) datum.Value {
	size := total.PayloadSize()
	spare := size / 2 &^ 7
	*t = roomyTotal{}
	if size < datum.LeastWithRoom || size-old.PayloadSize() > spare/2 {
		return total
	}
	t.value, t.room = datum.CopyWithRoom(scratch.Alloc(size+spare), size+spare, total)
	return t.value
}
