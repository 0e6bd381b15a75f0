package executor

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// routine is the expression or body of a rule, built once for a statement. Its
// slots are its own, so it has a frame of its own.
type routine struct {
	run    *batch.Run
	rule   *schema.Rule
	inputs []plan.Slot
	frame  []batch.Vector
}

// routineBuilder returns a builder for a rule's program, which runs as a role. With
// bypass it sees what the owner does.
func (s *shared) routineBuilder(statement *plan.Statement, role string, bypass bool) *builder {
	b := newBuilder(statement, s.run, Environment{Schema: s.Schema, Role: role})
	b.bypass, b.readsDeleted, b.root = bypass, true, s.root
	return b
}

// call runs f with a routine's frame. Its errors say whose they are, since their places are in another text.
func (r *routine) call(entities, old batch.Vector, f func()) {
	outer := r.run.Frame
	defer func() { r.run.Frame = outer }()
	r.run.Frame, r.frame[r.inputs[0]] = r.frame, entities
	if len(r.inputs) > 1 {
		r.frame[r.inputs[1]] = old
	}
	if raised := fault.Catch(f); raised != nil {
		if r.rule.OfTable {
			raised.Offset = inRule
		} else if raised.Offset != inRule && isAboutARow(raised) {
			raised.Offset, raised.Message = inRule, fmt.Sprintf("in the %s %s: %s", r.rule.Kind, r.rule.Name, raised.Message)
		}
		panic(raised)
	}
}

// inRule is the offset of an error that names its rule. Unlike fault.Nowhere, nothing replaces it.
const inRule = fault.Nowhere - 1

// ruleExpr computes a rule's expression for a vector of entities, and of their old properties in a trigger.
type ruleExpr func(entities, old batch.Vector) batch.Vector

func (s *shared) ruleExpr(rule *schema.Rule, program schema.Program, scratch *batch.Scratch) ruleExpr {
	statement := program()
	b := s.routineBuilder(statement, s.Role, true)
	b.timeless = rule.Kind == schema.Generated && s.run.Graph.JoinIndex() == nil
	b.scratches = map[*plan.Clause]*batch.Scratch{nil: scratch}
	eval := b.compiler().Compile(statement.Body.Steps[0].(*plan.Project).Bindings[0].Value)
	r := &routine{run: s.run, rule: rule, inputs: statement.Inputs, frame: make([]batch.Vector, b.slots)}
	return func(entities, old batch.Vector) (values batch.Vector) {
		r.call(entities, old, func() { values = eval(batch.First(len(entities))) })
		return values
	}
}

// targeted is a rule with the means to find the entities that it is for.
type targeted struct {
	*schema.Rule
	selector *store.Selector
}

func (s *shared) targeted(rule *schema.Rule) targeted {
	return targeted{rule, s.run.Graph.Select(rule.Entity, []string{rule.Label})}
}

// among returns the rows whose value is a live entity that the rule is for.
func (t targeted) among(scratch *batch.Scratch, entities batch.Vector) batch.Rows {
	t.selector.Refresh()
	rows := scratch.Rows(len(entities))[:0]
	for row, entity := range entities {
		if entity.IsEntity() && t.selector.Picks(entity.Ref()) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// seeingDeleted reads a deleted entity as it was, which a trigger may need to.
type seeingDeleted struct{ datum.Entities }

// Deleted implements datum.Entities.
func (seeingDeleted) Deleted(datum.Value) bool { return false }
