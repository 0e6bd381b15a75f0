package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// ElementOf returns the table that the entity at ref comes from.
func (j *JoinIndex) ElementOf(ref datum.Ref) *ElementTable {
	return j.homes[j.graph.groups[ref>>groupShift].table]
}

func (j *JoinIndex) propertyAt(ref datum.Ref, key Key) datum.Value {
	if key == NoKey {
		return datum.Null
	}
	return j.tables.PropertyAt(j.rows.get(ref), j.ElementOf(ref).columns[key])
}

// readProperty puts rows in the place of entities, and lets their tables read a run of them at once.
func (j *JoinIndex) readProperty(owners []datum.Value, key Key, out []datum.Value) int {
	done := 0
	for done < len(owners) && owners[done].IsEntity() {
		e, end := j.ElementOf(owners[done].Ref()), done
		for home := owners[done].ID() >> sequenceBits; end < len(owners) && owners[end].IsEntity() && owners[end].ID()>>sequenceBits == home; end++ {
			out[end] = datum.Entity(datum.KindVertex, 0, j.rows.get(owners[end].Ref()))
		}
		column := NoKey
		if key != NoKey {
			column = e.columns[key]
		}
		done += j.tables.ReadProperty(out[done:end], column, out[done:end])
		for ; done < end; done++ {
			out[done] = j.tables.PropertyAt(out[done].Ref(), column) // the statement has deleted a row
		}
	}
	return done
}

func (j *JoinIndex) properties(mem *ctx.Context, ref datum.Ref) datum.Value {
	properties := j.ElementOf(ref).Properties
	entries := datum.NewEntries(mem, len(properties))[:0]
	for _, property := range properties {
		key := j.graph.Key(property.Name)
		if value := j.propertyAt(ref, key); !value.IsNull() && !property.Hidden {
			entries = append(entries, datum.Entry{Key: j.graph.keys.names.Items()[key], Value: value})
		}
	}
	return datum.Map(entries)
}

// keysInUse lists the properties of the element tables that a Selector picks, or of all.
func (j *JoinIndex) keysInUse(mem *ctx.Context, among *Selector) []datum.Value {
	var keys ctx.Vec[datum.Value]
	for _, e := range j.Elements {
		for _, property := range e.Properties {
			if !property.Hidden && (among == nil || slices.Contains(among.tables, e.class.table)) {
				keys.Append(mem, datum.String(mem, property.Name))
			}
		}
	}
	return keys.Items()
}

// An entity's id is its element table's number above its row's sequence number, and so
// is the same however often the index is built. Between the two it numbers the edges of a row that has several.
const (
	rowIDBits    = 34
	mostSiblings = 1 << (sequenceBits - rowIDBits)
)

func (e *ElementTable) idOf(row datum.Value) int64 {
	return int64(e.class.table.number)<<sequenceBits | row.ID()&(1<<rowIDBits-1)
}

func (j *JoinIndex) find(kind datum.Kind, id int64) datum.Value {
	e := j.homes[id>>sequenceBits]
	if e == nil {
		return datum.Null
	}
	if home := j.tables.findTable(datum.KindVertex, e.Table); home != nil {
		if row := j.tables.Find(datum.KindVertex, int64(home.number)<<sequenceBits|id&(1<<rowIDBits-1)); !row.IsNull() {
			for ref := e.entities.get(row.Ref()); isEntity(ref); ref = j.sibling.get(ref) {
				if j.graph.Entity(ref).ID() == id {
					return datum.Entity(kind, id, ref)
				}
			}
		}
	}
	return datum.Null
}
