package binder_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/ebbgraph/ebb/executor/plan"
)

// checker verifies what the planner and the executor take for granted of any
// plan: a slot is read only where it has a value, no expression is shared, and
// every step and expression has its place in the text.
type checker struct {
	t    *testing.T
	text string
	seen map[*plan.Expr]bool
}

type slotSet map[plan.Slot]bool

func checkPlan(t *testing.T, text string, s *plan.Statement) {
	c := checker{t, text, map[*plan.Expr]bool{}}
	live := c.pipeline(s.Body, slotSet{})
	for _, column := range s.Columns {
		c.read(live, column.Slot)
	}
}

func (c checker) read(live slotSet, slots ...plan.Slot) {
	for _, slot := range slots {
		if !live[slot] {
			c.t.Fatalf("slot %d is read without a value in %q", slot, c.text)
		}
	}
}

func (c checker) fill(live slotSet, slots ...plan.Slot) {
	for _, slot := range slots {
		if live[slot] {
			c.t.Fatalf("slot %d is filled twice in %q", slot, c.text)
		}
		live[slot] = slot != plan.NoSlot
	}
}

func (c checker) with(live slotSet, slots ...plan.Slot) slotSet {
	live = maps.Clone(live)
	c.fill(live, slots...)
	return live
}

func (c checker) exprs(live slotSet, exprs ...*plan.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		if c.seen[e] || e.Offset < 0 || e.Offset >= len(c.text) {
			c.t.Fatalf("an expression at %d is shared or misplaced in %q", e.Offset, c.text)
		}
		c.seen[e] = true
		switch {
		case e.Op == plan.Variable:
			c.read(live, e.Slot)
		case e.Op == plan.Collect:
			c.read(c.pipeline(e.Query, live), e.Slot)
		case e.Query != nil:
			c.pipeline(e.Query, live)
		case e.Op == plan.Reduce:
			c.exprs(live, e.Args[:2]...)
			c.exprs(c.with(live, e.Slot, e.Total), e.Args[2])
		case e.Binds():
			c.exprs(live, e.Args[0])
			c.exprs(c.with(live, e.Slot), e.Args[1:]...)
		default:
			c.exprs(live, e.Args...)
		}
	}
}

func (c checker) bindings(live slotSet, bindings []plan.Binding) {
	for _, binding := range bindings {
		c.exprs(live, binding.Value)
		c.fill(live, binding.Slot)
	}
}

// pipeline returns the slots that have values at its end.
func (c checker) pipeline(p *plan.Pipeline, outer slotSet) slotSet {
	live := maps.Clone(outer)
	for _, step := range p.Steps {
		if clause := step.Source(); clause == nil || clause.Keyword == "" || clause.Offset >= len(c.text) {
			c.t.Fatalf("a %T has no clause in %q", step, c.text)
		}
		switch s := step.(type) {
		case *plan.Aggregate:
			before := live
			live = c.keep(before, outer, s.Keys)
			for _, call := range s.Calls {
				c.exprs(before, call.Args...)
				c.fill(live, call.Result)
			}
		case *plan.Distinct:
			live = c.keep(live, outer, s.Keys)
		default:
			c.step(step, live)
		}
	}
	return live
}

func (c checker) keep(live, outer slotSet, keys []plan.Slot) slotSet {
	c.read(live, keys...)
	kept := maps.Clone(outer)
	for _, key := range keys {
		kept[key] = true
	}
	return kept
}

func (c checker) step(step plan.Step, live slotSet) {
	switch s := step.(type) {
	case *plan.Match:
		c.match(s, live)
	case *plan.Project:
		c.bindings(live, s.Bindings)
	case *plan.Filter:
		c.exprs(live, s.Condition)
	case *plan.Unwind:
		c.bindings(live, []plan.Binding{{Slot: s.Item, Value: s.List}})
	case *plan.LoadCSV:
		c.bindings(live, []plan.Binding{{Slot: s.Record, Value: s.URL}})
	case *plan.CallProcedure:
		c.exprs(live, s.Args...)
		c.fill(live, s.Results...)
	case *plan.Sort:
		for _, key := range s.Keys {
			c.read(live, key.Slot)
		}
	case *plan.Limit:
		c.exprs(slotSet{}, s.Skip, s.Count)
	case *plan.Optional:
		c.nested(live, s.Fresh, s.Body)
	case *plan.Apply:
		c.nested(live, s.Fresh, s.Body)
	case *plan.Merge:
		c.nested(live, s.Fresh, s.Match, s.Create)
	case *plan.Union:
		for _, branch := range s.Branches {
			c.read(c.pipeline(branch.Body, live), branch.Results...)
		}
		c.fill(live, s.Fresh...)
	case *plan.Create:
		for _, entity := range s.Elements {
			if entity.IsEdge {
				c.read(live, entity.Start, entity.End)
			}
			c.bindings(live, []plan.Binding{{Slot: entity.Slot, Value: entity.Properties}})
		}
	case *plan.Set:
		for _, item := range s.Items {
			c.exprs(live, item.Target, item.Key, item.Value)
		}
	case *plan.Delete:
		c.exprs(live, s.Targets...)
	default:
		c.t.Fatalf("unknown step %T", step)
	}
}

func (c checker) nested(live slotSet, fresh []plan.Slot, bodies ...*plan.Pipeline) {
	for _, body := range bodies {
		c.read(c.pipeline(body, live), fresh...)
	}
	c.fill(live, fresh...)
}

func (c checker) match(m *plan.Match, live slotSet) {
	for _, vertex := range m.Vertices {
		if vertex.Bound {
			c.read(live, vertex.Slot)
		} else {
			c.fill(live, vertex.Slot)
		}
	}
	for _, edge := range m.Edges {
		c.read(live, edge.Left, edge.Right)
		c.fill(live, edge.Yields()...)
	}
	c.bindings(live, m.Paths)
	for _, chain := range m.Chains {
		c.fill(live, chain.Cost)
		c.exprs(live, chain.Condition, chain.Selector.Count)
	}
	for _, edge := range m.Edges {
		c.exprs(live, edge.Cost)
		if edge.Path != nil {
			var locals []plan.Slot
			for _, hop := range edge.Path.Hops() {
				locals = append(locals, hop.Left, hop.Edge, hop.Right)
			}
			slices.Sort(locals)
			c.exprs(c.with(live, slices.Compact(locals)...), edge.Path.Exprs()...)
		}
	}
	c.exprs(live, m.Condition)
}
