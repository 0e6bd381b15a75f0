package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// generator computes one generated property.
type generator struct {
	targeted
	value ruleExpr
}

// generators are built once for each clause that needs them, never for a row.
func (s *shared) generators(stored bool, scratch *batch.Scratch) (generators []generator) {
	for _, rule := range s.Schema[schema.Generated] {
		if rule.Stored == stored {
			generators = append(generators, generator{s.targeted(rule), s.ruleExpr(rule, rule.Value, scratch)})
		}
	}
	return generators
}

// store writes the property of those of the entities that it is for.
func (g generator) store(s *shared, scratch *batch.Scratch, entities batch.Vector) {
	mark := scratch.Mark()
	if rows := g.among(scratch, entities); len(rows) > 0 {
		entities = scratch.Pick(entities, rows)
		counted := s.run.Txn.Changes.PropertiesSet
		writer := propertySource{shared: s}
		writer.writeUnguarded(entities, g.Keys[0], store.NoKey, g.value(entities, nil))
		s.run.Txn.Changes.PropertiesSet = counted
	}
	scratch.Release(mark)
}

// refuseGenerated fails if a key is generated for any of the entities.
func (s *shared) refuseGenerated(entities batch.Vector, key string) {
	for _, rule := range s.Schema[schema.Generated] {
		if rule.Keys[0] == key && slices.ContainsFunc(entities, func(entity datum.Value) bool { return s.isFor(rule, entity) }) {
			panic(fault.New(fault.Constraint, "GeneratedProperty", "the property %s of %s is generated, and cannot be written", key, rule.Target()))
		}
	}
}

// isFor also answers for a deleted entity.
func (s *shared) isFor(rule *schema.Rule, entity datum.Value) bool {
	return entity.Kind() == rule.Entity && slices.Contains(s.run.Graph.Labels(entity), rule.Label)
}

// Generate gives a new generated property to the entities that are there already.
func Generate(run *batch.Run, environment Environment, rule *schema.Rule) {
	b, scratch := newBuilder(&plan.Statement{}, run, environment), run.NewScratch("generated property")
	g := generator{b.targeted(rule), b.ruleExpr(rule, rule.Value, scratch)}
	entities, began := scratch.Vector(store.GroupRows), run.Txn.Now()
	g.selector.Refresh()
	for cursor := (store.Cursor{}); !cursor.Ended(); {
		found := entities[:g.selector.Scan(&cursor, entities)]
		for _, entity := range found {
			if !run.Graph.Property(nil, entity, rule.Keys[0]).IsNull() {
				panic(fault.New(fault.Constraint, "PropertyExists", "%s %d already has a property %s; remove it first",
					entity.Kind(), entity.ID(), rule.Keys[0]))
			}
		}
		if run.Spend(groupWork + len(found)); rule.Stored {
			g.store(b.shared, scratch, found)
		}
	}
	b.checkWritesSince(began)
}

// withVirtuals reads entities as if their virtual properties were stored.
type withVirtuals struct {
	*store.Graph
	scratch  *batch.Scratch
	virtuals []generator
}

// entities returns how the statement reads entities.
func (s *shared) entities() datum.Entities {
	if s.root.view != nil {
		return s.root.view
	}
	s.root.view = s.run.Graph
	if slices.ContainsFunc(s.Schema[schema.Generated], func(rule *schema.Rule) bool { return !rule.Stored }) {
		// Their own expressions read no generated property, and so are built on the plain graph.
		view := &withVirtuals{Graph: s.run.Graph, scratch: s.run.NewScratch("virtual properties")}
		view.virtuals = s.generators(false, view.scratch)
		s.root.view = view
	}
	return s.root.view
}

// isFor takes the label of a property graph's rule for the alias of an element table.
func (v *withVirtuals) isFor(rule *schema.Rule, entity datum.Value) bool {
	if joinIndex := v.JoinIndex(); joinIndex != nil {
		return joinIndex.ElementOf(entity.Ref()).Alias == rule.Label
	}
	return entity.Kind() == rule.Entity && slices.Contains(v.Labels(entity), rule.Label)
}

func (v *withVirtuals) compute(mem *ctx.Context, g generator, entity datum.Value) datum.Value {
	mark := v.scratch.Mark()
	value := datum.Copy(mem, g.value(filledWith(v.scratch, entity), nil)[0])
	v.scratch.Release(mark)
	return value
}

// Property implements datum.Entities.
func (v *withVirtuals) Property(mem *ctx.Context, entity datum.Value, key string) datum.Value {
	for _, g := range v.virtuals {
		if g.Keys[0] == key && v.isFor(g.Rule, entity) {
			return v.compute(mem, g, entity)
		}
	}
	return v.Graph.Property(mem, entity, key)
}

// Properties implements datum.Entities.
func (v *withVirtuals) Properties(mem *ctx.Context, entity datum.Value) datum.Value {
	stored := v.Graph.Properties(mem, entity)
	entries := datum.NewEntries(mem, stored.Len()+len(v.virtuals))[:stored.Len()]
	copy(entries, stored.Entries())
	for _, g := range v.virtuals {
		if !v.isFor(g.Rule, entity) {
			continue
		}
		entries = slices.DeleteFunc(entries, func(e datum.Entry) bool { return e.Key.Str() == g.Keys[0] })
		if value := v.compute(mem, g, entity); !value.IsNull() {
			entries = append(entries, datum.Entry{Key: datum.String(mem, g.Keys[0]), Value: value})
		}
	}
	return datum.Map(entries)
}
