package access

import (
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// RuleCompiler compiles the expressions of rules. They may hold whole subqueries, so only the executor can.
type RuleCompiler interface {
	CompileExpr(rule *schema.Rule, source schema.Program, scratch *batch.Scratch) RuleExpr
}

// RuleExpr computes a rule's expression for a vector of entities, and of their old properties in a trigger.
type RuleExpr func(entities, old batch.Vector) batch.Vector

// Compile compiles one of a rule's expressions, whose results go to scratch.
func (r *Reader) Compile(rule *schema.Rule, source schema.Program, scratch *batch.Scratch) RuleExpr {
	return r.compiler.CompileExpr(rule, source, scratch)
}

// Target is a rule with the means to find the entities that it is for.
type Target struct {
	*schema.Rule
	Selector *store.Selector
}

// Target returns the Target of a rule.
func (r *Reader) Target(rule *schema.Rule) Target {
	return Target{rule, r.run.Graph.Select(rule.Entity, []string{rule.Label})}
}

// Among returns the rows whose value is a live entity that the rule is for.
func (t Target) Among(scratch *batch.Scratch, entities batch.Vector) batch.Rows {
	t.Selector.Refresh()
	rows := scratch.Rows(len(entities))[:0]
	for row, entity := range entities {
		if entity.IsEntity() && t.Selector.Picks(entity.Ref()) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
