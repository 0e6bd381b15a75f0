package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// Loader does for an import what CREATE does once it has made a batch of entities:
// it gives them their properties, and holds them to the schema's rules.
type Loader struct {
	// Scratch is for the batch, and for the rules' work on it.
	Scratch *batch.Scratch

	properties propertySource
	rules      *clauseRules // or nil
	checked    store.Position

	// These are for Amend.
	changes      propertySource
	updates      *clauseRules // or nil
	changed, old [1]batch.Vector
}

// NewLoader makes a loader.
func (r *Rules) NewLoader() *Loader {
	scratch := r.Run.NewScratch("IMPORT")
	return &Loader{
		Scratch: scratch, properties: propertySource{Rules: r, creating: true},
		rules: newClauseRules(r, schema.Insert, scratch), checked: r.Run.Txn.Now(),
		changes: propertySource{Rules: r}, updates: newClauseRules(r, schema.Update, scratch),
	}
}

// Write gives new entities one property. It refuses any but null for a generated one.
func (l *Loader) Write(entities batch.Vector, name string, values batch.Vector) {
	for i := 0; len(l.properties.reader.Schema[schema.Generated]) > 0 && i < len(values); i++ {
		if !values[i].IsNull() {
			l.properties.refuseGenerated(entities[i:i+1], name)
		}
	}
	l.properties.writeUnguarded(entities, name, store.NoKey, values)
}

// Amend does what SET does for one entity, with the values that are not null. The next Admit checks the constraints.
func (l *Loader) Amend(entity batch.Vector, names []string, values batch.Vector) {
	if l.updates != nil {
		l.updates.using.Require(entity, l.changes.reader.Role, "change this")
		l.changed[0], l.old[0] = entity, l.updates.oldProperties(entity, false)
	}
	for i, name := range names {
		if !values[i].IsNull() {
			l.changes.writeColumn(entity, name, store.NoKey, values[i:i+1])
		}
	}
	if l.updates != nil {
		l.updates.written(l.changed[:], l.old[:])
	}
}

// Admit applies the rules to vectors of new entities, which must be all that have been
// made since it was last called. Entities are only added, so constraints need not wait.
func (l *Loader) Admit(made ...batch.Vector) {
	s := l.properties.Rules
	for _, entities := range made {
		if l.rules != nil && len(entities) > 0 {
			l.rules.written([]batch.Vector{entities}, nil)
		}
	}
	if len(s.reader.Schema[schema.Index])+len(s.reader.Schema[schema.Constraint]) > 0 {
		s.checkWritesSince(l.checked)
		l.checked = s.Run.Txn.Now()
	}
}

// Culprit follows an error from Admit. It returns the last of some entities that
// breaks a policy or a constraint, with its own error, or else nil.
func (l *Loader) Culprit(entities batch.Vector) (row int, cause *fault.Error) {
	s := l.properties.Rules
	for row, entity := range slices.Backward(entities) {
		cause = fault.Catch(func() {
			if l.rules != nil {
				l.rules.check.Require(entities[row:row+1], s.reader.Role, "create this")
			}
			for _, c := range s.constraints {
				c.check(entity.Ref(), false)
			}
		})
		if cause != nil {
			return row, cause
		}
	}
	return 0, nil
}

// Finish runs the triggers that do not wait for the commit.
func (l *Loader) Finish() { l.properties.fireAll(&l.properties.immediate) }
