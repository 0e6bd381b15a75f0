package write

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
)

// Direct does what SET and CREATE would for a procedure, which learns its keys and types only as it runs.
type Direct struct {
	rules          *Rules
	scratch        *batch.Scratch
	update, insert *clauseRules // or nil
}

// NewDirect makes one that works in some scratch.
func (r *Rules) NewDirect(scratch *batch.Scratch) *Direct {
	return &Direct{r, scratch, newClauseRules(r, schema.Update, scratch), newClauseRules(r, schema.Insert, scratch)}
}

// SetProperty implements function.Writer.
func (d *Direct) SetProperty(vertices []datum.Value, key string, values []datum.Value) int {
	mark := d.scratch.Mark()
	defer d.scratch.Release(mark)
	source := propertySource{Rules: d.rules}
	if d.update == nil {
		source.writeColumn(vertices, key, store.NoKey, values)
		return len(vertices)
	}
	if policies := d.update.using; policies != nil {
		refused := policies.NoneRefused(len(vertices))
		policies.Refuse(vertices, refused)
		rows := access.Unrefused(d.scratch, batch.First(len(vertices)), refused)
		if len(rows) == 0 {
			return 0
		}
		vertices, values = d.scratch.Pick(vertices, rows), d.scratch.Pick(values, rows)
	}
	old := d.update.oldProperties(vertices, false)
	source.writeColumn(vertices, key, store.NoKey, values)
	d.update.written([]batch.Vector{vertices}, []batch.Vector{old})
	return len(vertices)
}

// CreateEdges implements function.Writer.
func (d *Direct) CreateEdges(label string, starts, ends []datum.Value, keys []string, values [][]datum.Value) {
	mark := d.scratch.Mark()
	defer d.scratch.Release(mark)
	txn, edges, source := d.rules.Run.Txn, d.scratch.Vector(len(starts)), propertySource{Rules: d.rules, creating: true}
	txn.CreateEdges(txn.Class(datum.KindEdge, []string{label}), starts, ends, edges)
	for i, key := range keys {
		source.writeColumn(edges, key, store.NoKey, values[i][:len(edges)])
	}
	if d.insert != nil {
		d.insert.written([]batch.Vector{edges}, nil)
	}
}
