package binder

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

var setActions = [...]plan.SetAction{
	ast.SetProperty: plan.SetProperty, ast.ReplaceProperties: plan.ReplaceProperties, ast.MergeProperties: plan.MergeProperties,
	ast.AddLabels: plan.AddLabels, ast.RemoveLabels: plan.RemoveLabels,
}

func (b *binder) set(c *ast.Set) *plan.Set {
	step := &plan.Set{Origin: b.origin, Items: make([]plan.SetItem, len(c.Items))}
	for i, written := range c.Items {
		item := plan.SetItem{Action: setActions[written.Action], Target: require(b.expr(written.Target), datum.TypeEntity, c.Keyword)}
		switch item.Action {
		case plan.SetProperty:
			item.Key = require(b.expr(written.Key), datum.TypeString, "a property's key")
			item.Value = b.expr(written.Value)
		case plan.ReplaceProperties, plan.MergeProperties:
			item.Value = require(b.expr(written.Value), datum.TypeMap|datum.TypeEntity, "setting several properties")
		default:
			require(item.Target, datum.TypeVertex, "changing labels")
			item.Labels, item.Value = b.givenLabels(written.Labels)
		}
		step.Items[i] = item
	}
	return step
}

// setThrough binds a procedure that stands for a SET, so that it obeys the same rules.
func (b *binder) setThrough(procedure *function.Procedure, args []*plan.Expr, offset int) {
	if b.readOnly {
		panic(misplaced(offset, "%s is not allowed here: a subquery within an expression cannot write", procedure.Name))
	}
	value := b.node(plan.Call, datum.TypeList, args[2].Offset, args[2])
	value.Func = procedure.SetsThrough
	b.emit(&plan.Set{Origin: b.origin, Items: []plan.SetItem{{Action: plan.SetProperty, Target: args[0], Key: args[1], Value: value}}})
}

func (b *binder) delete(c *ast.Delete) {
	step := &plan.Delete{Origin: b.origin, Detach: c.Detach, Targets: make([]*plan.Expr, len(c.Targets))}
	for i, written := range c.Targets {
		if _, ok := written.(*ast.LabelTest); ok {
			panic(syntaxError("InvalidDelete", written.Offset(), "DELETE cannot take a label off; use REMOVE"))
		}
		step.Targets[i] = require(b.expr(written), datum.TypeEntity|datum.TypePath, c.Keyword)
	}
	b.emit(step)
}

func (b *binder) foreach(c *ast.Foreach) {
	list := require(b.expr(c.List), datum.TypeList, c.Keyword)
	enclosing := b.open(setting{role: clauseBody, outer: b.scope})
	b.emit(&plan.Unwind{Origin: b.origin, List: list, Item: b.define(c.Item, itemType(list))})
	for _, clause := range c.Body {
		head := clause.Heading()
		if !writes(clause) {
			panic(misplaced(head.Offset, "%s is not allowed within FOREACH, which takes only clauses that write", head.Keyword))
		}
		b.begin(head)
		b.clause(clause)
	}
	body := b.close(enclosing)
	b.emit(&plan.Apply{Origin: b.origin, Body: body})
}
