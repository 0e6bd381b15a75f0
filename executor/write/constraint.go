package write

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// constraint tests entities against one constraint.
type constraint struct {
	*schema.Rule
	selector *store.Selector
	run      *batch.Run
	keys     []store.Key
	role     string // that is writing
}

func newConstraint(run *batch.Run, rule *schema.Rule, role string) *constraint {
	c := &constraint{Rule: rule, selector: run.Graph.Select(rule.Entity, []string{rule.Label}), run: run, role: role}
	c.keys = make([]store.Key, len(rule.Keys))
	return c
}

func (c *constraint) refresh() {
	c.selector.Refresh()
	for i, name := range c.Keys {
		c.keys[i] = c.run.Graph.Key(name)
	}
}

// checkWritesSince brings the indexes up to date, and then tests the constraints.
func (r *Rules) checkWritesSince(began store.Position) {
	for _, kind := range [...]schema.Kind{schema.Index, schema.Constraint} {
		for _, rule := range r.reader.Schema[kind] {
			if rule.Tree != nil {
				rule.Tree.CatchUp(r.Run.Txn, r.Run.Spend)
			} else if rule.Semantic != nil {
				rule.Semantic.CatchUp(r.Run.Txn, r.Run.Spend)
			}
		}
	}
	for i, rule := range r.reader.Schema[schema.Constraint] {
		if i == len(r.constraints) {
			r.constraints = append(r.constraints, newConstraint(r.Run, rule, r.reader.Role))
		}
		r.constraints[i].checkSince(began)
	}
}

// checkSince tests the entities that have been written to. The index must have caught up.
func (c *constraint) checkSince(since store.Position) {
	c.refresh()
	c.run.Txn.Replay(since, func(ref datum.Ref, key store.Key) {
		for _, own := range c.keys {
			if key == own || key == store.NoKey {
				c.check(ref, false)
				break
			}
		}
		c.run.Spend(1)
	})
}

// CheckConstraint fails, naming an offender, if the graph breaks a new constraint.
func CheckConstraint(run *batch.Run, rule *schema.Rule) {
	c := newConstraint(run, rule, "")
	c.refresh()
	c.selector.Each(run.Spend, func(entity datum.Value) { c.check(entity.Ref(), true) })
}

// check fails if an entity breaks the constraint. Only the owner, who is making the
// constraint, may be told the other entity of a duplicate: it could be hidden from a role.
func (c *constraint) check(ref datum.Ref, nameBoth bool) {
	graph := c.run.Graph
	if !c.selector.Picks(ref) {
		return
	}
	if c.Unique {
		switch twin := c.Tree.Twin(ref); {
		case twin == store.NoRef:
		case c.Duplicate != nil:
			panic(c.duplicateKey(ref, nameBoth))
		case nameBoth:
			panic(c.broken("UniquenessViolation", "%s %d and %s %d both have %s", c.Entity, graph.Entity(ref).ID(), c.Entity, graph.Entity(twin).ID(), c.values(ref)))
		default:
			panic(c.broken("UniquenessViolation", "another %s has %s", c.Entity, c.values(ref)))
		}
	}
	for i := 0; c.NotNull && i < len(c.keys); i++ {
		if graph.PropertyAt(ref, c.keys[i]).IsNull() {
			panic(c.broken("NotNullViolation", "%s %d has no property %s", c.Entity, graph.Entity(ref).ID(), c.Keys[i]))
		}
	}
	if c.Type.IsSet() && !c.Type.Admits(graph.PropertyAt(ref, c.keys[0])) {
		panic(c.broken("PropertyTypeViolation", "%s %d has %s, which is not of type %s", c.Entity, graph.Entity(ref).ID(), c.values(ref), c.Type))
	}
}

func (c *constraint) broken(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Constraint, code, "the constraint %s on %s is broken: "+format, append([]any{c.Name, c.Target()}, args...)...).At(op.InRule)
}

func (c *constraint) duplicateKey(ref datum.Ref, isNew bool) *fault.Error {
	key := make([]datum.Value, len(c.keys))
	for i := range key {
		key[i] = c.run.Graph.PropertyAt(ref, c.keys[i])
	}
	return c.Duplicate(&function.Env{Mem: c.run.Values, Spend: c.run.Spend, Role: c.role}, key, isNew).At(op.InRule)
}

func (c *constraint) values(ref datum.Ref) string {
	parts := make([]string, len(c.keys))
	for i, key := range c.keys {
		text := datum.Buffer{Mem: c.run.Mem}
		text.WriteText(c.run.Graph.PropertyAt(ref, key), nil, c.run.Values)
		parts[i] = fmt.Sprintf("%s = %.200s", c.Keys[i], text.Bytes())
	}
	return strings.Join(parts, ", ")
}
