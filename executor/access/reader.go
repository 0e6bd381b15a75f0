// Package access is the one way to find the entities of a graph. Scans, look-ups,
// expansions, path searches, procedures and exports all read through a Reader,
// which applies row security and computes virtual properties.
package access

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
)

// Reader reads the graph that a run is in, as one role.
type Reader struct {
	Schema *schema.Schema
	// Role is empty for the owner.
	Role string

	run      *batch.Run
	compiler RuleCompiler
	// root is the statement's reader. Those of its rules share its entities.
	root     *Reader
	entities datum.Entities
	// asOwner is set for the expression of a rule, which policies do not bind.
	asOwner bool
	lookups map[string]*index.Lookup
	// allLookups is set in the root, and has those of its rules too.
	allLookups []*index.Lookup
	// security is for entities that are asked about one at a time. It is made for the first.
	security *RowSecurity
}

// NewReader makes the reader of a statement.
func NewReader(run *batch.Run, rules *schema.Schema, role string, compiler RuleCompiler) *Reader {
	r := &Reader{Schema: rules, Role: role, run: run, compiler: compiler}
	r.root = r
	return r
}

// ForRule makes the reader of a rule that the statement runs.
func (r *Reader) ForRule(role string, asOwner bool, compiler RuleCompiler) *Reader {
	return &Reader{Schema: r.Schema, Role: role, run: r.run, compiler: compiler, root: r.root, asOwner: asOwner}
}

// IsRestricted reports whether policies bind this reader.
func (r *Reader) IsRestricted() bool { return !r.asOwner && r.Schema.Binds(r.Role) }

// Each visits the visible entities of a kind that have some labels. visit must not write.
func (r *Reader) Each(kind datum.Kind, labels []string, visit func(entity datum.Value)) {
	selector := r.run.Graph.Select(kind, labels)
	if !r.IsRestricted() {
		selector.Each(r.run.Spend, visit)
		return
	}
	selector.Each(r.run.Spend, func(entity datum.Value) {
		if r.Sees(entity) {
			visit(entity)
		}
	})
}

// Sees reports whether the role may see an entity.
func (r *Reader) Sees(entity datum.Value) bool {
	security := r.ownSecurity()
	return security == nil || security.Sees(entity)
}

func (r *Reader) ownSecurity() *RowSecurity {
	if r.security == nil && r.IsRestricted() {
		r.security = r.RowSecurity(r.run.NewScratch("policies"))
	}
	return r.security
}

// ExprEntities returns how an expression reads the entities that it is given.
func (r *Reader) ExprEntities() datum.Entities {
	entities := r.Entities()
	if r.IsRestricted() {
		entities = securedEndpoints{entities, r}
	}
	if r != r.root {
		entities = includingDeleted{entities}
	}
	return entities
}

// securedEndpoints refuses the ends of an edge if the role may not see them. An edge that was
// found has visible ends, but one that was handed to a trigger may not.
type securedEndpoints struct {
	datum.Entities
	reader *Reader
}

// Endpoints implements datum.Entities.
func (s securedEndpoints) Endpoints(edge datum.Value) (start, end datum.Value) {
	start, end = s.Entities.Endpoints(edge)
	if !s.reader.Sees(start) || !s.reader.Sees(end) {
		panic(fault.New(fault.Permission, "PolicyViolation", "the policies do not let the role %s see both ends of this edge", s.reader.Role))
	}
	return start, end
}

// includingDeleted reads a deleted entity as it was, which a trigger may need to.
type includingDeleted struct{ datum.Entities }

// Deleted implements datum.Entities.
func (includingDeleted) Deleted(datum.Value) bool { return false }

// NewOperator builds a step that finds entities. Row security comes straight after
// it, so no condition of the user's ever meets a hidden entity.
func (r *Reader) NewOperator(b *op.Builder, step plan.Step, next op.Operator) op.Operator {
	if found := step.Reads().Finds; found != nil && r.IsRestricted() {
		next = r.RowSecurity(b.Scratch()).filter(b, found.Slot, next)
	}
	switch s := step.(type) {
	case *plan.Scan:
		return newScan(b, s, next)
	case *plan.IndexScan:
		return newIndexScan(b, s, next)
	case *plan.Lookup:
		return r.newLookup(b, s, next)
	case *plan.Seek:
		return newSeek(b, s, next)
	case *plan.Endpoints:
		return newEndpoints(b, s, next)
	case *plan.Expand:
		if s.Counts {
			return r.newCount(b, s, next)
		}
		return r.newExpand(b, s, next)
	default:
		panic(fmt.Sprintf("executor: no operator for %T", step))
	}
}
