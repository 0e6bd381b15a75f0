package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// storeGenerated writes a generated property of the entities that it is for.
func (r *Rules) storeGenerated(g access.Generator, scratch *batch.Scratch, entities batch.Vector) {
	mark := scratch.Mark()
	if rows := g.Among(scratch, entities); len(rows) > 0 {
		entities = scratch.Pick(entities, rows)
		counted := r.Run.Txn.Changes.PropertiesSet
		writer := propertySource{Rules: r}
		writer.writeUnguarded(entities, g.Keys[0], store.NoKey, g.Value(entities, nil))
		r.Run.Txn.Changes.PropertiesSet = counted
	}
	scratch.Release(mark)
}

// refuseGenerated fails if a key is generated for any of the entities.
func (r *Rules) refuseGenerated(entities batch.Vector, key string) {
	for _, rule := range r.reader.Schema[schema.Generated] {
		if rule.Keys[0] == key && slices.ContainsFunc(entities, func(entity datum.Value) bool { return rule.IsFor(r.Run.Graph, entity) }) {
			panic(fault.New(fault.Constraint, "GeneratedProperty", "the property %s of %s is generated, and cannot be written", key, rule.Target()))
		}
	}
}

// Generate gives a new generated property to the entities that are there already.
func (r *Rules) Generate(rule *schema.Rule) {
	run, scratch := r.Run, r.Run.NewScratch("generated property")
	g := r.reader.Generator(rule, scratch)
	entities, began := scratch.Vector(store.GroupRows), run.Txn.Now()
	g.Selector.Refresh()
	for cursor := (store.Cursor{}); !cursor.Ended(); {
		found := entities[:g.Selector.Scan(&cursor, entities)]
		for _, entity := range found {
			if !run.Graph.Property(nil, entity, rule.Keys[0]).IsNull() {
				panic(fault.New(fault.Constraint, "PropertyExists", "%s %d already has a property %s; remove it first",
					entity.Kind(), entity.ID(), rule.Keys[0]))
			}
		}
		run.Spend(access.GroupWork + len(found))
		if rule.Stored {
			r.storeGenerated(g, scratch, found)
		}
	}
	r.checkWritesSince(began)
}
