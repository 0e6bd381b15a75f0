package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// clauseRules is what the schema adds to one clause's writes. A clause that it adds
// nothing to has a nil one, and pays only for that test.
type clauseRules struct {
	*Rules
	scratch *batch.Scratch
	command schema.Commands
	// using admits the entities that may be changed, and check what they may become.
	using, check *access.Policies
	generators   []access.Generator
	triggers     []trigger
	clashes      []clash
}

// clash picks the vertices that have two labels whose rules cannot both hold.
type clash struct {
	schema.Clash
	selector *store.Selector
}

type trigger struct {
	access.Target
	when access.RuleExpr // or nil
}

func newClauseRules(rules *Rules, command schema.Commands, scratch *batch.Scratch) *clauseRules {
	r, reader := &clauseRules{Rules: rules, scratch: scratch, command: command}, rules.reader
	if command != schema.Insert {
		r.using = reader.Policies(command, false, r.scratch)
	}
	if command != schema.Delete {
		r.check, r.generators = reader.Policies(command, true, r.scratch), reader.Generators(true, r.scratch)
		for _, c := range reader.Schema.Clashes() {
			r.clashes = append(r.clashes, clash{c, r.Run.Graph.Select(datum.KindVertex, c.Labels[:])})
		}
	}
	for _, rule := range reader.Schema[schema.Trigger] {
		if rule.Commands&command != 0 {
			t := trigger{Target: reader.Target(rule)}
			if rule.Value != nil {
				t.when = reader.Compile(rule, rule.Value, r.scratch)
			}
			r.triggers = append(r.triggers, t)
		}
	}
	if r.using == nil && r.check == nil && len(r.generators)+len(r.triggers)+len(r.clashes) == 0 {
		return nil
	}
	return r
}

// oldProperties returns what triggers will see as old: for each entity, its
// properties if a trigger is for it or, when it is to gain labels, may be.
func (r *clauseRules) oldProperties(entities batch.Vector, relabels bool) batch.Vector {
	old := ctx.MakeZero[datum.Value](r.scratch.Context, len(entities))
	for _, t := range r.triggers {
		for row, entity := range entities {
			if old[row].IsNull() && entity.IsEntity() && (relabels || t.IsFor(r.Run.Graph, entity)) {
				old[row] = r.reader.Entities().Properties(r.scratch.Context, entity)
			}
		}
	}
	return old
}

// written applies the rules to entities that a CREATE or a SET has just written. The vectors may hold nulls.
func (r *clauseRules) written(entities, old []batch.Vector) {
	for _, vector := range entities {
		r.refuseClashes(vector)
		for _, g := range r.generators {
			r.storeGenerated(g, r.scratch, vector)
		}
	}
	action := "change it so"
	if r.command == schema.Insert {
		action = "create this"
	}
	for _, vector := range entities {
		r.check.Require(vector, r.reader.Role, action)
	}
	r.queueEvents(entities, old)
}

func (r *clauseRules) refuseClashes(entities batch.Vector) {
	for _, c := range r.clashes {
		c.selector.Refresh()
		if slices.ContainsFunc(entities, func(entity datum.Value) bool { return entity.IsEntity() && c.selector.Picks(entity.Ref()) }) {
			panic(fault.New(fault.Constraint, "ConflictingRules", "no vertex may have both the labels %s and %s: %s", c.Labels[0], c.Labels[1], c.Reason))
		}
	}
}

// queueEvents queues in the order of the rows, then of the entities, then of the
// triggers' names. If old is nil, triggers see null for it.
func (r *clauseRules) queueEvents(entities, old []batch.Vector) {
	if len(r.triggers) == 0 {
		return
	}
	mark, n := r.scratch.Mark(), len(entities[0])
	nulls := ctx.MakeZero[datum.Value](r.scratch.Context, n)
	oldOf := func(v int) batch.Vector {
		if old == nil {
			return nulls
		}
		return old[v]
	}
	// A batch of a clause with thousands of entities has few rows.
	fires := ctx.MakeZero[bool](r.scratch.Context, n*len(entities)*len(r.triggers))
	for v, vector := range entities {
		for i, t := range r.triggers {
			rows := t.Among(r.scratch, vector)
			var truths batch.Vector
			if t.when != nil && len(rows) > 0 {
				truths = t.when(r.scratch.Pick(vector, rows), r.scratch.Pick(oldOf(v), rows))
			}
			for at, row := range rows {
				fires[(int(row)*len(entities)+v)*len(r.triggers)+i] = truths == nil || truths[at].IsTrue()
			}
		}
	}
	for at, fired := range fires {
		if !fired {
			continue
		}
		t, v, row := r.triggers[at%len(r.triggers)], at/len(r.triggers)%len(entities), at/len(r.triggers)/len(entities)
		queue, depth := &r.immediate, r.depth
		if t.Internal { // a cascade takes its turn in the statement's queue, so it may be of any length
			queue, depth = &r.root.immediate, 0
		}
		if t.Deferred {
			queue = r.root.Deferred
		}
		queue.add(r.Run, cause{t.Rule, r.reader.Role, depth}, entities[v][row], oldOf(v)[row])
	}
	r.Run.Spend(len(fires))
	r.scratch.Release(mark)
}
