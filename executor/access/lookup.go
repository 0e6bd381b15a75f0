package access

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// lookup finds entities by their properties. One look-up is a scan; more use an index.Lookup.
type lookup struct {
	out      op.FanOut
	table    KeyLookup
	selector *store.Selector
	names    []string // of the keys
	rule     datum.Comparison
	inMerge  bool
	failed   *bool // see op.Builder.DeferErrors
}

func (r *Reader) newLookup(b *op.Builder, step *plan.Lookup, next op.Operator) op.Operator {
	o := &lookup{out: b.FanOut(next, step.Slot), selector: selectorOf(b, step.Element), names: step.Keys, rule: step.Comparison, failed: b.DeferErrors(step.Attempt)}
	o.table, o.inMerge = KeyLookup{r.lookupIndex(b, step), b.HeldInputs(step.Values...)}, b.InMerge
	return o
}

func (o *lookup) Push(n int) bool {
	o.table.Keys.Hold(o.out.Run)
	keys := o.names
	if o.failed != nil && *o.failed {
		keys = nil
	} else if o.table.IsWorthBuilding(int64(n) * max(1, o.table.Candidates())) {
		return o.probe(n)
	}
	scratch := o.out.Scratch
	mark, size := scratch.Mark(), int(min(o.table.Candidates()+1, store.GroupRows))
	entities, properties := scratch.Vector(size), scratch.Vector(size)
	more := o.out.Each(n, func(row int) bool { return o.scan(row, keys, entities, properties) })
	scratch.Release(mark)
	return more
}

func (o *lookup) probe(n int) bool {
	// After FindAll, a key with several entities would have to be read from the file again.
	if n == 1 || o.table.HasSpilled() {
		return o.out.Each(n, func(row int) bool { return o.table.giveEach(&o.out, row) })
	}
	if !o.inMerge { // which may add to the table without end
		o.table.PreferHashing(n)
	}
	mark := o.out.Scratch.Mark()
	more := o.table.GiveAll(&o.out, o.table.FindAll(o.out.Scratch, o.table.Keys.Vectors, n))
	o.out.Scratch.Release(mark)
	return more
}

func (o *lookup) scan(row int, keys []string, entities, properties batch.Vector) bool {
	run := o.out.Run
	for cursor := (store.Cursor{}); !cursor.Ended(); {
		o.selector.Refresh()
		found := entities[:o.selector.Scan(&cursor, entities)]
		run.Spend(GroupWork + len(found))
		for k, key := range keys {
			run.Graph.ReadProperty(found, run.Graph.Key(key), properties)
			found = o.keepEqual(found, properties, o.table.Keys.Vectors[k][row])
		}
		for _, entity := range found {
			if !o.out.Add(row, entity) {
				return false
			}
		}
	}
	return true
}

func (o *lookup) keepEqual(entities, properties batch.Vector, wanted datum.Value) batch.Vector {
	kept := 0
	for i, entity := range entities {
		if property := properties[i]; property.Kind() == datum.KindInt && wanted.Kind() == datum.KindInt {
			if property != wanted {
				continue
			}
		} else if o.rule.Equal(property, wanted) != datum.True {
			continue
		}
		entities[kept] = entity
		kept++
	}
	return entities[:kept]
}

// lookupIndex returns the program's one index.Lookup for a label and keys.
func (r *Reader) lookupIndex(b *op.Builder, step *plan.Lookup) *index.Lookup {
	name := fmt.Sprintf("%d %d%q%q", step.Comparison, step.Kind, step.Labels, step.Keys)
	if r.lookups == nil {
		r.lookups = map[string]*index.Lookup{}
	}
	if r.lookups[name] == nil {
		r.lookups[name] = index.NewLookup(b.Run, b.Mem(), step)
		r.root.allLookups = append(r.root.allLookups, r.lookups[name])
		b.OnReset(r.lookups[name].Reset)
	}
	return r.lookups[name]
}

// CatchUp comes before a batch is committed, and its undo log lost. It spares the look-up tables being built again.
func (r *Reader) CatchUp() {
	for _, table := range r.allLookups {
		table.KeepUp()
	}
}

// KeyLookup finds the entities for a whole batch of keys at once.
type KeyLookup struct {
	*index.Lookup
	Keys batch.Held
}

// NewKeyLookup is for a MERGE that takes whole batches. That leaves no place for row
// security, so it returns nil if the role is restricted.
func (r *Reader) NewKeyLookup(b *op.Builder, step *plan.Lookup) *KeyLookup {
	if r.IsRestricted() {
		return nil
	}
	return &KeyLookup{r.lookupIndex(b, step), b.HeldInputs(step.Values...)}
}

// GiveAll gives each row the entities that FindAll has found for it.
func (t *KeyLookup) GiveAll(out *op.FanOut, found []datum.Ref) bool {
	graph := out.Run.Graph
	return out.Each(1, func(int) bool {
		for row, ref := range found {
			if ref == index.Several {
				if !t.giveEach(out, row) {
					return false
				}
			} else if ref != store.NoRef {
				out.Open()
				if out.Columns[0] != nil {
					out.Columns[0][out.N] = graph.Entity(ref)
				}
				out.Origins[out.N] = int32(row)
				out.N++
				if out.N == len(out.Origins) && !out.Flush() {
					return false
				}
			}
		}
		out.Run.Spend(len(found))
		return true
	})
}

func (t *KeyLookup) giveEach(out *op.FanOut, row int) bool {
	t.CatchUp()
	for search := t.Search(t.Keys.Vectors, row); search.Next(); {
		if !out.Add(row, out.Run.Graph.Entity(search.Found)) {
			return false
		}
	}
	return true
}
