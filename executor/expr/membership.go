package expr

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// membership is IN. It hashes a long list that several rows ask about.
type membership struct {
	run  *batch.Run
	rule datum.Comparison
	// listLasts is whether every batch has the same list. Otherwise one at the same
	// address may be another list.
	listLasts bool

	list     datum.Value // the one in table
	table    hashtable.Table
	hasNull  bool
	hashedIn int64 // the run
}

// shortList is the longest list that is quicker to read through than to hash.
const shortList = 8

func (m *membership) compute(out, values, lists batch.Vector) {
	if !m.listLasts || m.hashedIn != m.run.Number {
		m.list, m.hashedIn = datum.Null, m.run.Number
	}
	for i := range out {
		v, list := values[i], lists[i]
		if v.Kind() == datum.KindInt && list.Kind() == datum.KindList && list.Len() <= shortList {
			items, at := list.Items(), 0
			for at < len(items) && items[at].Kind() == datum.KindInt && items[at] != v {
				at++
			}
			if at == len(items) || items[at] == v {
				out[i] = datum.Bool(at < len(items))
				continue
			}
		}
		// A null can be unknown against any item, and so can a container that holds one, unless the rule is total.
		hashable := list.Kind() == datum.KindList && list.Len() > shortList &&
			!v.IsNull() && (m.rule == datum.Total || v.Kind() != datum.KindList && v.Kind() != datum.KindMap)
		if hashable && list != m.list && (m.listLasts || i+2 < len(out) && lists[i+2] == list) {
			m.hash(list, func(datum.Value) {})
		}
		switch {
		case !hashable || list != m.list:
			m.run.Spend(weight(list))
			out[i] = m.rule.In(v, list).Value()
		case m.has(v):
			out[i] = datum.Bool(true)
		case m.hasNull:
			out[i] = datum.Null
		default:
			out[i] = datum.Bool(false)
		}
	}
}

// hash fills the table, and calls added for each item that differs from those before and can equal anything.
func (m *membership) hash(list datum.Value, added func(datum.Value)) {
	m.table.Free(m.run.Mem)
	m.list, m.hasNull = list, false
	for i, item := range list.Items() {
		m.hasNull = m.hasNull || item.IsNull()
		if m.rule.Equal(item, item) == datum.True && !m.has(item) {
			m.table.Insert(m.run.Mem, datum.Hash(item), i)
			added(item)
		}
		m.run.Spend(1)
	}
}

func (m *membership) has(v datum.Value) bool {
	hash, items := datum.Hash(v), m.list.Items()
	for item, at := m.table.Next(hash, m.table.Start(hash)); item >= 0; item, at = m.table.Next(hash, at) {
		if v.Kind() == datum.KindInt && items[item] == v || m.rule.Equal(items[item], v) == datum.True {
			return true
		}
	}
	return false
}

func (m *membership) distinctItems(mem *ctx.Context) scalar {
	return func(args []datum.Value) datum.Value {
		if args[0].Kind() != datum.KindList {
			return m.rule.In(datum.Null, args[0]).Value() // null, or IN's own error
		}
		items := datum.NewItems(mem, args[0].Len())[:0]
		m.hash(args[0], func(item datum.Value) { items = append(items, item) })
		return datum.List(items)
	}
}
