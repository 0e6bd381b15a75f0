package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/database"
	"github.com/ebbgraph/ebb/core/internal/spelling"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/write"
)

func createRule(c *Context, graphName string, s *ast.CreateRule) {
	graph := c.State().Graph(graphName, fault.Nowhere)
	mustHoldItsData(graph.Graph, s.Offset)
	c.Enter(graph.Graph)
	rule := &schema.Rule{Declaration: s.Declaration, Text: s.Text}
	configureRule(c, rule, s)
	if c.restoring {
		mustBeNewName(rule, graph.Schema, s)
	} else if !admitRule(rule, graph.Schema, s) {
		return
	}
	if rule.Method != 0 || s.NameFrom != nil || s.Options != nil {
		rule.Text = createStatement(rule)
	}
	for _, role := range rule.Roles {
		c.State().MustHaveRole(role, s.Offset)
	}
	compileRule(c, rule, s)
	rules := graph.Schema.With(rule)
	for _, clash := range rules.Clashes() {
		if clash.Labels[0] == clash.Labels[1] || graph.Count(datum.KindVertex, clash.Labels[:]) > 0 {
			panic(fault.New(fault.Semantic, "ConflictingRules", "%s", clash.Reason).At(s.Offset))
		}
	}
	changeRules(c, graphName, rules)
	if rule.Method != 0 {
		buildSemanticIndex(c, rule)
	} else if rule.IsOrdered() {
		buildIndex(c, rule)
	}
	switch {
	case c.restoring:
	case rule.Kind == schema.Constraint:
		write.CheckConstraint(c.Run, rule)
	case rule.Kind == schema.Generated:
		executor.NewRules(c.Run, c.Environment()).Generate(rule)
	}
}

func changeRules(c *Context, graphName string, rules *schema.Schema) {
	c.ChangeCatalog(func(next *database.Catalog) {
		next.Graphs[graphName] = database.Graph{Graph: next.Graphs[graphName].Graph, Schema: rules}
	})
}

// buildIndex comes after the rule is in the catalog, so that a failure frees what it has built.
func buildIndex(c *Context, rule *schema.Rule) {
	rule.Tree = c.Txn.NewIndex(rule.Name, rule.Entity, rule.Label, rule.Keys)
	rule.Tree.OrderBy(rule.Order)
	if rule.Form == schema.PointIndex {
		rule.Tree.AlongCurve()
	}
	rule.Tree.Build(c.Spend)
}

// compileRule binds a rule's programs once, for their errors, and again whenever their plans are stale.
func compileRule(c *Context, rule *schema.Rule, s *ast.CreateRule) {
	expression := func(written ast.Expr) schema.Program {
		if written == nil {
			return nil
		}
		bind := func(c *Context) *plan.Statement { return binder.BindRuleExpr(s, written, c.State().Procedures) }
		switch failure := fault.Catch(func() { noteReads(rule, bind(c)) }); {
		case failure == nil:
		case c.restoring && failure.Code == "ProcedureNotFound": // a host defines its procedures only after opening
			rule.ReadsGraph = true
		default:
			panic(failure)
		}
		return ruleProgram(c.Shared, bind)
	}
	rule.Value, rule.Check = expression(s.Value), expression(s.Check)
	if s.Body == nil {
		return
	}
	bind := func(c *Context) *plan.Statement { return binder.BindTrigger(s, c.State().Procedures) }
	if !c.restoring { // it may call a host's procedure too
		bind(c)
	}
	rule.Body = ruleProgram(c.Shared, bind)
}

func noteReads(rule *schema.Rule, bound *plan.Statement) {
	plan.WalkExprs(bound.Body.Steps, func(e *plan.Expr) {
		rule.ReadsGraph = rule.ReadsGraph || e.Query != nil || e.Func != nil && e.Func.Reads&function.ReadsGraph != 0
		if e.Op == plan.Property && e.Args[0].Type&^datum.TypeEntity == 0 {
			rule.Reads = append(rule.Reads, e.Name)
		}
	})
}

func dropRule(c *Context, s *ast.DropRule) {
	if s.NameFrom != nil {
		named := *s
		named.Name.Text = computeName(c, s.NameFrom)
		s = &named
	}
	state := c.State()
	graphName, graph := GraphFor(c, s.Graph)
	rule := graph.Schema.Find(s.Kind, s.Name.Text)
	// DROP INDEX reads alike in both languages, and the graph's comes first.
	sqlName := ast.Name{Offset: s.Name.Offset, Text: strings.ToLower(s.Name.Text)}
	if table, _ := state.Tables.Index(sqlName.Text); rule == nil && table != nil && s.Kind == schema.Index && s.Graph.Text == "" {
		changeTables(c, &sqlast.Drop{Index: true, Names: []ast.Name{sqlName}})
		return
	}
	mustHoldItsData(graph.Graph, s.Name.Offset)
	switch {
	case rule != nil:
		changeRules(c, graphName, graph.Schema.Without(rule))
	case !s.IfExists:
		panic(noSuchRule(graph.Schema, s).At(s.Name.Offset))
	}
}

func noSuchRule(rules *schema.Schema, s *ast.DropRule) *fault.Error {
	if owner := rules.Find(schema.Constraint, s.Name.Text); s.Kind == schema.Index && owner != nil && owner.Unique {
		return fault.New(fault.Semantic, "NotFound", "the index %q belongs to a constraint; use DROP CONSTRAINT", s.Name.Text)
	}
	var names []string
	for _, other := range rules[s.Kind] {
		names = append(names, other.Name)
	}
	return fault.New(fault.Semantic, "NotFound", "there is no %s named %q%s", s.Kind, s.Name.Text, spelling.Hint(s.Name.Text, names))
}

func showRules(c *Context, s *ast.ShowRules) {
	c.Describe("name", "target", "definition")
	_, graph := GraphFor(c, s.Graph)
	for _, rule := range graph.Schema[s.Kind] {
		c.EmitRow(rule.Name, rule.Target(), rule.Text)
	}
}
