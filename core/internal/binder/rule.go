package binder

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// BindRuleExpr lowers an expression of a rule to a statement of one Project.
func BindRuleExpr(rule *ast.CreateRule, written ast.Expr, procedures Procedures) *plan.Statement {
	b := ruleBinder(rule, procedures)
	enclosing := b.open(setting{role: clauseBody, outer: b.scope, readOnly: true})
	b.begin(ast.Head{Keyword: rule.Kind.String(), Offset: written.Offset()})
	var value *plan.Expr
	if rule.Kind == schema.Generated {
		value = b.expr(written)
		checkGenerated(value, b.statement.Inputs[0])
	} else {
		value = b.condition(written, "a "+rule.Kind.String())
	}
	b.project([]plan.Binding{{Slot: b.statement.NewSlot("", value.Type), Value: value}})
	b.statement.Body = b.close(enclosing)
	return b.withoutParameters(rule)
}

// BindTrigger lowers the body of a trigger.
func BindTrigger(rule *ast.CreateRule, procedures Procedures) *plan.Statement {
	b := ruleBinder(rule, procedures)
	b.statement.Body = b.query(rule.Body, setting{role: callBody, outer: b.scope}).body
	return b.withoutParameters(rule)
}

// BindList lowers expressions that read no variable to a statement with a column for each.
func BindList(written []ast.Expr, procedures Procedures) *plan.Statement {
	b := &binder{statement: &plan.Statement{}, procedures: procedures}
	enclosing := b.open(setting{role: clauseBody, readOnly: true})
	b.begin(ast.Head{Keyword: "EXECUTE"})
	var bindings []plan.Binding
	for _, value := range b.exprs(written) {
		b.statement.Columns = append(b.statement.Columns, plan.Column{Slot: b.slotFor("", value, &bindings)})
	}
	b.project(bindings)
	b.statement.Body = b.close(enclosing)
	return b.statement
}

func ruleBinder(rule *ast.CreateRule, procedures Procedures) *binder {
	b := &binder{statement: &plan.Statement{}, procedures: procedures, frame: frame{scope: &scope{}}}
	b.statement.Inputs = []plan.Slot{b.define(rule.Variable, 1<<rule.Entity)}
	if rule.Kind == schema.Trigger {
		b.statement.Inputs = append(b.statement.Inputs, b.declare(ast.Name{Offset: rule.Variable.Offset, Text: "old"}, datum.TypeMap))
	}
	return b
}

func (b *binder) withoutParameters(rule *ast.CreateRule) *plan.Statement {
	if used := b.statement.Parameters; len(used) > 0 {
		panic(syntaxError("InvalidParameterUse", used[0].Offset, "a %s outlives this statement, and so cannot use a parameter", rule.Kind))
	}
	return b.statement
}

// checkGenerated insists on a value that only a write to the entity's own properties can change.
func checkGenerated(e *plan.Expr, entity plan.Slot) {
	refuse := func(what string) {
		panic(syntaxError("InvalidGeneratedExpression", e.Offset, "a generated property cannot %s", what))
	}
	switch {
	case e.Op == plan.Property && e.Args[0].Op == plan.Variable:
		return
	case e.Op == plan.Variable && e.Slot == entity:
		refuse("use its entity but to read a property, as in n.key")
	case e.Query != nil:
		refuse("have a subquery")
	case e.Func != nil && (e.Func.Volatile || e.Func.Reads&function.ReadsGraph != 0 || readsSession(e)):
		refuse("call " + e.Func.Name + "(), whose answer changes")
	}
	for _, arg := range e.Args {
		checkGenerated(arg, entity)
	}
}

// readsSession reports whether a call reads the clock or the role.
func readsSession(call *plan.Expr) bool {
	name := call.Func.Name
	return name == "timestamp" || name == "current_role" || strings.HasSuffix(name, ".statement") || strings.HasSuffix(name, ".transaction") ||
		len(call.Args) == 0 && call.Type&datum.TypeTemporal != 0
}
