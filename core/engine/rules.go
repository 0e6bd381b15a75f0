package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

func (s *statement) createRule(c *ast.CreateRule) {
	db, rules := s.db, s.db.graph().schema
	rule := &schema.Rule{Declaration: c.Declaration, Text: c.Text}
	hasTwin := rule.Kind <= schema.Constraint && slices.ContainsFunc(rules[rule.Kind], func(other *schema.Rule) bool {
		return rule.Target() == other.Target() && slices.Equal(rule.Keys, other.Keys) && rule.Unique == other.Unique
	})
	if rule.Name == "" {
		rule.Name = defaultName(rule)
		// A name that nobody chose must not make one rule pass for another.
		for n := 2; !hasTwin && rules.Find(rule.Kind, rule.Name) != nil; n++ {
			rule.Name = defaultName(rule) + strconv.Itoa(n)
		}
	}
	switch isTaken := rules.Find(rule.Kind, rule.Name) != nil; {
	case c.IfNotExists && (isTaken || hasTwin):
		return
	case isTaken:
		panic(fault.New(fault.Semantic, "AlreadyExists", "the %s %q exists already", rule.Kind, rule.Name).At(c.Offset))
	}
	for _, role := range rule.Roles {
		db.mustHaveRole(ast.Name{Offset: c.Offset, Text: role})
	}
	db.compileRule(rule, c)
	for _, clash := range rules.With(rule).Clashes() {
		if clash.Labels[0] == clash.Labels[1] || s.Graph.Count(datum.KindVertex, clash.Labels[:]) > 0 {
			panic(fault.New(fault.Semantic, "ConflictingRules", "%s", clash.Reason).At(c.Offset))
		}
	}
	db.changeSchema(rules.With(rule))
	if rule.Kind == schema.Index || rule.Unique {
		rule.Tree = s.Txn.NewIndex(rule.Name, rule.Entity, rule.Label, rule.Keys)
		db.txn.own(s.Graph, rule.Tree)
		rule.Tree.Build(s.Spend)
	}
	if db.restoring {
		return
	}
	switch rule.Kind {
	case schema.Constraint:
		write.CheckConstraint(s.Run, rule)
	case schema.Generated:
		executor.NewRules(s.Run, s.environment()).Generate(rule)
	default:
	}
}

func defaultName(rule *schema.Rule) string {
	suffix := "index"
	if rule.Unique {
		suffix = "unique"
	} else if rule.Kind == schema.Constraint {
		suffix = "not_null"
	}
	return rule.Label + "_" + strings.Join(rule.Keys, "_") + "_" + suffix
}

// compileRule binds a rule's programs once, for their errors, and again whenever their plans are stale.
func (db *database) compileRule(rule *schema.Rule, c *ast.CreateRule) {
	program := func(bind func() *plan.Statement) schema.Program {
		var p planned
		if !db.restoring { // a host defines its procedures only after opening
			bind()
		}
		return func() *plan.Statement {
			if !db.isCurrent(&p) {
				db.running.replan(&p, bind())
			}
			return p.plan
		}
	}
	expression := func(written ast.Expr) schema.Program {
		if written == nil {
			return nil
		}
		bind := func() *plan.Statement { return binder.BindRuleExpr(c, written, db.procedures) }
		plan.WalkExprs(bind().Body.Steps, func(e *plan.Expr) {
			if rule.ReadsGraph = rule.ReadsGraph || e.Query != nil; e.Op == plan.Property && e.Args[0].Type&^datum.TypeEntity == 0 {
				rule.Reads = append(rule.Reads, e.Name)
			}
		})
		return program(bind)
	}
	if rule.Value, rule.Check = expression(c.Value), expression(c.Check); c.Body != nil {
		rule.Body = program(func() *plan.Statement { return binder.BindTrigger(c, db.procedures) })
	}
}

func (s *statement) dropRule(c *ast.DropRule) {
	rules := s.db.graph().schema
	rule := rules.Find(c.Kind, c.Name.Text)
	if rule == nil && c.IfExists {
		return
	}
	if owner := rules.Find(schema.Constraint, c.Name.Text); rule == nil && c.Kind == schema.Index && owner != nil && owner.Unique {
		panic(fault.New(fault.Semantic, "NotFound", "the index %q belongs to a constraint; use DROP CONSTRAINT", c.Name.Text).At(c.Name.Offset))
	}
	if rule == nil {
		var names []string
		for _, other := range rules[c.Kind] {
			names = append(names, other.Name)
		}
		panic(fault.New(fault.Semantic, "NotFound", "there is no %s named %q%s", c.Kind, c.Name.Text, spelling.Hint(c.Name.Text, names)).At(c.Name.Offset))
	}
	s.db.txn.own(s.Graph, rule.Tree)
	s.db.changeSchema(rules.Without(rule))
}

func (s *statement) showRules(c *ast.ShowRules) {
	s.columns = []string{"name", "target", "definition"}
	for _, rule := range s.db.graph().schema[c.Kind] {
		s.emitRow(rule.Name, rule.Target(), rule.Text)
	}
}
