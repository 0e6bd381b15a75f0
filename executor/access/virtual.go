package access

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// Generator computes one generated property.
type Generator struct {
	Target
	Value RuleExpr
}

// Generator compiles a generated property.
func (r *Reader) Generator(rule *schema.Rule, scratch *batch.Scratch) Generator {
	return Generator{r.Target(rule), r.Compile(rule, rule.Value, scratch)}
}

// Generators compiles the stored generated properties, or the virtual ones.
func (r *Reader) Generators(stored bool, scratch *batch.Scratch) (generators []Generator) {
	for _, rule := range r.Schema[schema.Generated] {
		if rule.Stored == stored {
			generators = append(generators, r.Generator(rule, scratch))
		}
	}
	return generators
}

// Entities returns how to read the labels and properties of entities that have been found.
func (r *Reader) Entities() datum.Entities {
	if r.root.entities != nil {
		return r.root.entities
	}
	r.root.entities = r.run.Graph
	if slices.ContainsFunc(r.Schema[schema.Generated], func(rule *schema.Rule) bool { return !rule.Stored }) {
		// Their own expressions read no generated property, and so are built on the plain graph.
		entities := &withVirtuals{Graph: r.run.Graph, scratch: r.run.NewScratch("virtual properties")}
		entities.virtuals = r.Generators(false, entities.scratch)
		r.root.entities = entities
	}
	return r.root.entities
}

// withVirtuals reads entities as if their virtual properties were stored.
type withVirtuals struct {
	*store.Graph
	scratch  *batch.Scratch
	virtuals []Generator
}

func (v *withVirtuals) compute(mem *ctx.Context, g Generator, entity datum.Value) datum.Value {
	mark := v.scratch.Mark()
	value := datum.Copy(mem, g.Value(v.scratch.Single(entity), nil)[0])
	v.scratch.Release(mark)
	return value
}

// Property implements datum.Entities.
func (v *withVirtuals) Property(mem *ctx.Context, entity datum.Value, key string) datum.Value {
	for _, g := range v.virtuals {
		if g.Keys[0] == key && g.IsFor(v.Graph, entity) {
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
		if !g.IsFor(v.Graph, entity) {
			continue
		}
		entries = slices.DeleteFunc(entries, func(e datum.Entry) bool { return e.Key.Str() == g.Keys[0] })
		if value := v.compute(mem, g, entity); !value.IsNull() {
			entries = append(entries, datum.Entry{Key: datum.String(mem, g.Keys[0]), Value: value})
		}
	}
	return datum.Map(entries)
}
