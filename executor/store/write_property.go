package store

import "github.com/ebbgraph/ebb/agtype/datum"

// SetProperty gives each entity its value for a key, in order. Null removes
// the property. No value may hold an entity.
func (t *Txn) SetProperty(entities []datum.Value, key Key, values []datum.Value) {
	t.writeProperty(entities, key, values, true)
}

// InitProperty is SetProperty for entities that have only just been made. Undoing
// their creation removes their properties, so it logs nothing more.
func (t *Txn) InitProperty(entities []datum.Value, key Key, values []datum.Value) {
	t.writeProperty(entities, key, values, false)
}

func (t *Txn) writeProperty(entities []datum.Value, key Key, values []datum.Value, logAdded bool) {
	g := t.graph
	for len(entities) > 0 {
		number, n := uint32(entities[0].Ref()>>groupShift), 0
		grp := &g.groups[number]
		col := grp.column(key)
		if col == nil && grp.overflow.rows == 0 && values[0].IsNull() { // there is nothing to remove
			entities, values = entities[1:], values[1:]
			continue
		}
		t.log.reserve()
		if col != nil && !values[0].Kind().HasPayload() {
			filled := col.filled
			n = t.overwrite(col, entities, values, logAdded)
			if col.filled < filled {
				g.markDirty(number)
			}
		}
		if n == 0 {
			t.writeFirst(col, entities, key, values, logAdded)
			n = 1
		}
		entities, values = entities[n:], values[n:]
	}
}

// overwrite is the common case, with no calls: values with no payload go into a column that
// has room for them. It stops at any other, at the group's end, or when the log's page is full.
func (t *Txn) overwrite(col *column, entities, values []datum.Value, logAdded bool) (n int) {
	words, kinds, log := col.words(), col.kinds(), &t.log
	base, rows, added := entities[0].Ref()&^rowMask, datum.Ref(col.rows), what(actionAdded, col.key)
	filled, unchanged := int32(0), 0
	for values = values[:min(len(entities), len(values), len(log.tail)-log.count)]; n < len(values); n++ {
		ref, value := entities[n].Ref(), values[n]
		if ref-base >= rows {
			break
		}
		kind, old := value.Kind(), kinds[ref&rowMask]
		if kind.HasPayload() || old.HasPayload() {
			break
		}
		switch {
		case old != datum.KindNull:
			log.add(record{words[ref&rowMask], ref, what(action(old), col.key)})
			if kind == datum.KindNull {
				filled--
			}
		case kind == datum.KindNull:
			unchanged++
		default:
			filled++
			if logAdded {
				log.addToRun(added, ref, 1)
			}
		}
		words[ref&rowMask], kinds[ref&rowMask] = uint64(value.Int()), kind
	}
	col.filled += filled
	t.Changes.PropertiesSet += int64(n - unchanged)
	return n
}

// writeFirst writes the first of some values, whatever it takes. col is its group's, or nil.
func (t *Txn) writeFirst(col *column, entities []datum.Value, key Key, values []datum.Value, logAdded bool) {
	g, ref, value := t.graph, entities[0].Ref(), values[0]
	grp, row := g.locate(ref)
	if col == nil || row >= int(col.rows) {
		if value.IsNull() && grp.rareValue(row, key).IsNull() {
			return
		}
		g.markDirty(uint32(ref >> groupShift)) // if memory is refused, the room may be left empty
		col = grp.makeRoom(g.rowMem, row, key, countArriving(entities, values))
	}
	next := cell{datum.Box(g.homeOf(value), value), value.Kind()}
	var old cell
	if col != nil {
		old = col.swap(row, next)
	} else {
		old = grp.swap(row, key, next)
	}
	switch {
	case old.kind != datum.KindNull:
		t.log.add(record{old.word, ref, what(action(old.kind), key)})
		t.replacedPayloads = t.replacedPayloads || old.kind.HasPayload()
		if value.IsNull() {
			g.markDirty(uint32(ref >> groupShift))
		}
	case value.IsNull():
		return
	case logAdded:
		t.log.addToRun(what(actionAdded, key), ref, 1)
	}
	t.Changes.PropertiesSet++
}

// countArriving counts the values for the first entity's group that are not null, up to as many as ever earn a column.
func countArriving(entities, values []datum.Value) (count int) {
	for i := 0; i < len(entities) && entities[i].Ref()>>groupShift == entities[0].Ref()>>groupShift && count < GroupRows/16; i++ {
		if !values[i].IsNull() {
			count++
		}
	}
	return count
}

// KeepOnly removes the properties of an entity whose keys are not in a map.
func (t *Txn) KeepOnly(entity, kept datum.Value) {
	grp, row := t.graph.locate(entity.Ref())
	names := t.graph.keys.names.Items()
	for key := range grp.properties(row) {
		if _, stays := kept.Get(names[key].Str()); stays {
			continue
		}
		t.log.reserve()
		old := grp.swap(row, key, cell{})
		t.log.add(record{old.word, entity.Ref(), what(action(old.kind), key)})
		t.replacedPayloads = t.replacedPayloads || old.kind.HasPayload()
		t.graph.markDirty(uint32(entity.Ref() >> groupShift))
		t.Changes.PropertiesSet++
	}
}
