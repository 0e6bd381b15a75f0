package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// binding compiles the expressions that give a slot a value of their own.
func (c Compiler) binding(e *plan.Expr) Eval {
	defer c.Live.Take(e.Slot)
	switch e.Op {
	case plan.Let:
		value, body := c.Compile(e.Args[0]), c.Compile(e.Args[1])
		return func(rows batch.Rows) batch.Vector {
			scatter(c.bind(e.Slot, rows), rows, value(rows))
			return body(rows)
		}
	case plan.Comprehension:
		return c.comprehension(e)
	case plan.Reduce:
		return c.reduce(e)
	default:
		return c.quantifier(e)
	}
}

// bind gives a slot a vector that reaches all of rows, and returns it.
func (c Compiler) bind(slot plan.Slot, rows batch.Rows) batch.Vector {
	c.Run.Frame[slot] = c.Scratch.Vector(int(rows[len(rows)-1]) + 1)
	return c.Run.Frame[slot]
}

// loop runs a body over each row's list. The rows go in lockstep: each round takes
// the next item of every list that has one. The body thus sees a batch, yet each
// row takes its items in order, and can stop early.
type loop struct {
	outer, body Compiler // the body's scratch is released as the rounds go
	e           *plan.Expr
	source      Source
	parts       []Eval
	vectors     []batch.Vector

	sequences []Sequence // by place in the result
	items     batch.Vector
	open      pending
	// hoisted are the lists that the body computes once for each row.
	hoisted []*hoistedList
}

func (c Compiler) newLoop(e *plan.Expr, name string) *loop {
	l := &loop{outer: c, body: c, e: e, source: SourceOf(e.Args[0])}
	l.body.Scratch, l.body.loop, l.body.accumulator = c.Scratch.Inner(name), l, nil
	l.parts = c.CompileAll(l.source.Parts)
	l.vectors = make([]batch.Vector, len(l.parts))
	return l
}

// begin returns the result vector: null for a null list, and otherwise initial.
func (l *loop) begin(rows batch.Rows, initial datum.Value) batch.Vector {
	c := l.outer
	for i, part := range l.parts {
		l.vectors[i] = part(rows)
	}
	out := filled(c.Scratch, initial, len(rows))
	l.sequences = ctx.Make[Sequence](c.Scratch.Context, len(rows))
	*c.At = l.e.Args[0].Offset
	for place := range rows {
		sequence, other, isList := l.source.Open(l.vectors, place)
		switch {
		case isList:
		case other.IsNull():
			out[place] = datum.Null
		default: // as in Neo4j, and in UNWIND, any other value is a list of one
			sequence = Sequence{list: datum.ListOf(c.Scratch.Context, []datum.Value{other}), left: 1}
		}
		l.sequences[place] = sequence
	}
	l.items, l.open = c.bind(l.e.Slot, rows), allPending(c.Scratch, rows)
	for _, h := range l.hoisted {
		h.begin(len(l.items))
	}
	return out
}

// nextRound binds the next item of each list, and reports whether there was any.
func (l *loop) nextRound() bool {
	kept := 0
	for i, place := range l.open.places {
		if sequence := &l.sequences[place]; !sequence.Ended() {
			sequence.Fill(l.items[l.open.rows[i]:][:1])
			kept = l.open.keep(i, kept)
		}
	}
	l.open.truncate(kept)
	l.outer.Run.Spend(roundWork + kept)
	if len(l.sequences) > 1 {
		l.outer.Scratch.CheckSize(len(l.sequences) / 4)
	}
	return kept > 0
}

// roundWork is what a round costs however few rows it has.
const roundWork = 8

func (l *loop) test(condition Eval) batch.Vector {
	truths := condition(l.open.rows)
	*l.outer.At = l.e.Args[1].Offset
	for _, truth := range truths {
		CheckCondition(truth)
	}
	return truths
}

func (c Compiler) comprehension(e *plan.Expr) Eval {
	l := c.newLoop(e, "comprehension")
	condition, result := l.body.Compile(e.Args[1]), l.body.Compile(e.Args[2])
	return func(rows batch.Rows) batch.Vector {
		out := l.begin(rows, datum.Bool(true))
		lists := ctx.MakeZero[datum.ListBuilder](c.Scratch.Context, len(rows))
		chosen := allPending(c.Scratch, rows)
		for l.nextRound() {
			mark := l.body.Scratch.Mark()
			chosen.truncate(0)
			for i, truth := range l.test(condition) {
				if truth.IsTrue() {
					chosen.rows, chosen.places = append(chosen.rows, l.open.rows[i]), append(chosen.places, l.open.places[i])
				}
			}
			if len(chosen.rows) > 0 {
				for i, value := range result(chosen.rows) {
					lists[chosen.places[i]].Append(c.Scratch.Context, datum.Copy(c.Scratch.Context, value))
				}
			}
			l.body.Scratch.Release(mark)
		}
		for place := range out {
			if !out[place].IsNull() {
				out[place] = lists[place].List(c.Scratch.Context)
			}
		}
		return out
	}
}

// quantifier is all, any, none and single. Each counts the items that tell
// against the answer that an empty list has, and stops once more cannot matter.
func (c Compiler) quantifier(e *plan.Expr) Eval {
	type tally struct {
		found   uint8
		unknown bool
	}
	l := c.newLoop(e, "quantifier")
	condition := l.body.Compile(e.Args[1])
	sought, enough := datum.Bool(e.Op != plan.All), uint8(1)
	if e.Op == plan.Single {
		enough = 2
	}
	return func(rows batch.Rows) batch.Vector {
		out := l.begin(rows, datum.Bool(true))
		tallies := ctx.MakeZero[tally](c.Scratch.Context, len(rows))
		for l.nextRound() {
			mark := l.body.Scratch.Mark()
			for i, truth := range l.test(condition) {
				t := &tallies[l.open.places[i]]
				t.unknown = t.unknown || truth.IsNull()
				if truth == sought {
					t.found++
					if t.found == enough {
						l.sequences[l.open.places[i]] = Sequence{}
					}
				}
			}
			l.body.Scratch.Release(mark)
		}
		for place, t := range tallies {
			switch {
			case out[place].IsNull() || t.unknown && t.found < enough:
				out[place] = datum.Null
			case e.Op == plan.Any || e.Op == plan.Single:
				out[place] = datum.Bool(t.found == 1)
			default:
				out[place] = datum.Bool(t.found == 0)
			}
		}
		return out
	}
}

// reduce lets each round's total point into the round before. When the garbage
// far outweighs the totals, it copies them aside and releases the body's scratch.
func (c Compiler) reduce(e *plan.Expr) Eval {
	const leastGarbage, garbageRatio = 32 << 10, 4
	l := c.newLoop(e, "reduce")
	roomy := &accumulator{}
	roomy.findSums(e.Args[2], e.Total)
	l.body.accumulator = roomy
	initial, next := c.Compile(e.Args[1]), l.body.Compile(e.Args[2])
	c.Live.Take(e.Total)
	scratch := l.body.Scratch
	aside := [2]*batch.Scratch{scratch.Inner("totals"), scratch.Inner("totals")}
	return func(rows batch.Rows) batch.Vector {
		out := l.begin(rows, datum.Bool(true))
		totals := c.bind(e.Total, rows)
		scatter(totals, rows, initial(rows))
		roomy.totals = ctx.MakeZero[roomyTotal](c.Scratch.Context, len(totals)*min(len(roomy.sums), 1))
		marks, side := [2]ctx.Mark{aside[0].Mark(), aside[1].Mark()}, 0
		start, allowance := scratch.Mark(), leastGarbage
		for mark := start; l.nextRound(); {
			scatter(totals, l.open.rows, next(l.open.rows))
			if scratch.Since(mark) > allowance {
				for _, row := range rows {
					totals[row] = datum.Copy(aside[side].Context, totals[row])
				}
				allowance = max(leastGarbage, garbageRatio*aside[side].Since(marks[side]))
				side = 1 - side
				aside[side].Release(marks[side])
				scratch.Release(mark)
				clear(roomy.totals)
				if len(rows) > 1 {
					aside[1-side].CheckSize(len(rows) / 4)
				}
				mark, marks[side] = scratch.Mark(), aside[side].Mark()
			}
		}
		for place, row := range rows {
			if !out[place].IsNull() {
				out[place] = datum.Copy(c.Scratch.Context, totals[row])
			}
		}
		aside[0].Release(marks[0])
		aside[1].Release(marks[1])
		scratch.Release(start)
		return out
	}
}
