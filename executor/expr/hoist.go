package expr

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
)

// leavesAlone reports whether a part of the loop's body is the same in every round. A nil loop gives false.
func (l *loop) leavesAlone(part *plan.Expr) bool {
	if l == nil {
		return false
	}
	var bound batch.SlotSet
	l.e.Walk(func(e *plan.Expr) {
		if e.Binds() {
			bound.Add(e.Slot)
		}
		if e.Op == plan.Reduce {
			bound.Add(e.Total)
		}
	})
	varies := false
	part.Walk(func(e *plan.Expr) {
		varies = varies || e.Op == plan.Variable && bound.Has(e.Slot) || e.Query != nil || e.Func != nil && e.Func.Volatile
	})
	return !varies
}

// hoistedList is the list of an IN within a loop that leaves it alone. It is computed for
// a row when that first needs it, and hashed once the row has asked a few times.
type hoistedList struct {
	outer *batch.Scratch
	// numbers has, by row of the frame, its place in lists plus one. Neighbours with one list share a place.
	numbers []int32
	lists   []askedList
}

type askedList struct {
	hashedList
	asked int
}

const asksBeforeHashing = 4

func (h *hoistedList) begin(rows int) {
	h.numbers, h.lists = ctx.MakeZero[int32](h.outer.Context, rows), h.lists[:0]
}

// compute makes sure that some rows have their lists. Those that may be in the body's scratch are copied out.
func (h *hoistedList) compute(scratch *batch.Scratch, rows batch.Rows, list Eval, lasts bool) {
	missing := slices.DeleteFunc(append(scratch.Rows(len(rows))[:0], rows...), func(row int32) bool { return h.numbers[row] != 0 })
	if len(missing) == 0 {
		return
	}
	lists := list(missing)
	for i, row := range missing {
		if i == 0 || lists[i] != lists[i-1] {
			kept := lists[i]
			if !lasts {
				kept = datum.Copy(h.outer.Context, kept)
			}
			h.lists = append(h.lists, askedList{hashedList: hashedList{list: kept}})
		}
		h.numbers[row] = int32(len(h.lists))
		if i+1 < len(missing) {
			h.outer.CheckSize(i)
		}
	}
}

//go:noinline
func (c Compiler) inLoop(e *plan.Expr, args []Eval, in *membership) Eval {
	h := &hoistedList{outer: c.loop.outer.Scratch}
	c.loop.hoisted = append(c.loop.hoisted, h)
	return func(rows batch.Rows) batch.Vector {
		values, out := args[0](rows), c.Scratch.Vector(len(rows))
		h.compute(c.Scratch, rows, args[1], e.Args[1].Op == plan.Variable)
		*c.At = e.Offset
		for i, row := range rows {
			l := &h.lists[h.numbers[row]-1]
			l.asked++
			if l.asked == asksBeforeHashing && isWorthHashing(l.list) {
				l.table.Reserve(h.outer.Context, l.list.Len())
				l.fill(c.Run, h.outer.Context, in.rule, func(datum.Value) {})
				if len(h.lists) > 1 {
					h.outer.CheckSize(i)
				}
			}
			if l.asked >= asksBeforeHashing && isWorthHashing(l.list) && in.canLookUp(values[i]) {
				out[i] = l.lookUp(in.rule, values[i])
			} else {
				out[i] = in.rule.In(values[i], l.list).Value()
				c.Run.Spend(weight(l.list))
			}
		}
		c.Run.Spend(len(out))
		return out
	}
}
