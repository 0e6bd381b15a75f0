package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// pending is the rows that no branch has settled yet. Later branches are computed
// for these alone, so one that a row does not take raises no error for it.
type pending struct {
	rows   batch.Rows // in the frame
	places batch.Rows // in the result
}

func allPending(scratch *batch.Scratch, rows batch.Rows) pending {
	p := pending{scratch.Rows(len(rows)), scratch.Rows(len(rows))}
	copy(p.rows, rows)
	copy(p.places, batch.First(len(rows)))
	return p
}

// keep moves pending row i down to position kept.
func (p *pending) keep(i, kept int) int {
	p.rows[kept], p.places[kept] = p.rows[i], p.places[i]
	return kept + 1
}

func (p *pending) truncate(n int) { p.rows, p.places = p.rows[:n], p.places[:n] }

// CheckCondition fails unless v is a boolean or null.
func CheckCondition(v datum.Value) {
	if v.Kind() > datum.KindBool {
		notACondition(v)
	}
}

func notACondition(v datum.Value) {
	panic(typeError("a condition must be a boolean, but this one gives a value of type %s", v.Kind()))
}

//go:noinline
func (c Compiler) not(e *plan.Expr, operand Eval) Eval {
	return func(rows batch.Rows) batch.Vector {
		truths, out := operand(rows), c.Scratch.Vector(len(rows))
		*c.At = e.Offset
		for i, truth := range truths[:len(out)] {
			CheckCondition(truth)
			out[i] = datum.Null
			if !truth.IsNull() {
				out[i] = datum.Bool(!truth.Bool())
			}
		}
		return out
	}
}

// shortCircuit is AND and OR.
//
//go:noinline
func (c Compiler) shortCircuit(e *plan.Expr, operands []Eval) Eval {
	decisive := datum.Bool(e.Op == plan.Or)
	return func(rows batch.Rows) batch.Vector {
		out := filled(c.Scratch, datum.Bool(e.Op == plan.And), len(rows))
		mark := c.Scratch.Mark()
		open := allPending(c.Scratch, rows)
		for next := 0; next < len(operands) && len(open.rows) > 0; next++ {
			operandMark := c.Scratch.Mark()
			truths, kept := operands[next](open.rows), 0
			*c.At = e.Args[next].Offset
			for i, truth := range truths {
				CheckCondition(truth)
				if truth == decisive || truth.IsNull() {
					out[open.places[i]] = truth
				}
				if truth != decisive {
					kept = open.keep(i, kept)
				}
			}
			open.truncate(kept)
			c.Scratch.Release(operandMark)
		}
		c.Scratch.Release(mark)
		return out
	}
}

// choose is CASE.
//
//go:noinline
func (c Compiler) choose(e *plan.Expr, args []Eval) Eval {
	return func(rows batch.Rows) batch.Vector {
		out := c.Scratch.Vector(len(rows))
		open, chosen := allPending(c.Scratch, rows), allPending(c.Scratch, rows)
		for next := 0; len(open.rows) > 0; next += 2 {
			if next == len(args)-1 {
				scatter(out, open.places, args[next](open.rows))
				break
			}
			truths, kept := args[next](open.rows), 0
			*c.At = e.Args[next].Offset
			chosen.truncate(0)
			for i, truth := range truths {
				CheckCondition(truth)
				if truth.IsTrue() {
					chosen.rows, chosen.places = append(chosen.rows, open.rows[i]), append(chosen.places, open.places[i])
				} else {
					kept = open.keep(i, kept)
				}
			}
			open.truncate(kept)
			if len(chosen.rows) > 0 {
				scatter(out, chosen.places, args[next+1](chosen.rows))
			}
		}
		return out
	}
}

//go:noinline
func (c Compiler) coalesce(operands []Eval) Eval {
	return func(rows batch.Rows) batch.Vector {
		out := c.Scratch.Vector(len(rows))
		open := allPending(c.Scratch, rows)
		for next := 0; next < len(operands) && len(open.rows) > 0; next++ {
			kept := 0
			for i, value := range operands[next](open.rows) {
				out[open.places[i]] = value
				if value.IsNull() {
					kept = open.keep(i, kept)
				}
			}
			open.truncate(kept)
		}
		return out
	}
}

func scatter(out batch.Vector, places batch.Rows, values batch.Vector) {
	for i, place := range places {
		out[place] = values[i]
	}
}
