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

	hashedList
	hashedIn int64 // the run
}

type hashedList struct {
	list    datum.Value // the one in table
	table   hashtable.Table
	hasNull bool
}

// shortList is the longest list that is quicker to read through than to hash.
const shortList = 8

func (m *membership) compute(out, values, lists batch.Vector) {
	if !m.listLasts || m.hashedIn != m.run.Number {
		m.list, m.hashedIn = datum.Null, m.run.Number
	}
	for i := range out {
		v, list := values[i], lists[i]
		if v.Kind() == datum.KindInt && list.Kind() == datum.KindList && list.Len() <= shortList && !list.IsPacked() {
			items, at := list.Items(), 0
			for at < len(items) && items[at].Kind() == datum.KindInt && items[at] != v {
				at++
			}
			if at == len(items) || items[at] == v {
				out[i] = datum.Bool(at < len(items))
				continue
			}
		}
		hashable := isWorthHashing(list) && m.canLookUp(v)
		if hashable && list != m.list && (m.listLasts || i+2 < len(out) && lists[i+2] == list) {
			m.hash(list, func(datum.Value) {})
		}
		if hashable && list == m.list {
			out[i] = m.lookUp(m.rule, v)
		} else {
			m.run.Spend(weight(list))
			out[i] = m.rule.In(v, list).Value()
		}
	}
}

func isWorthHashing(list datum.Value) bool {
	return list.Kind() == datum.KindList && list.Len() > shortList
}

// canLookUp is false of a null, which can be unknown against any item, as can a container that holds one unless the rule is total.
func (m *membership) canLookUp(v datum.Value) bool {
	return !v.IsNull() && (m.rule == datum.Total || v.Kind() != datum.KindList && v.Kind() != datum.KindMap)
}

func (m *membership) hash(list datum.Value, added func(datum.Value)) {
	m.table.Free(m.run.Mem)
	m.list = list
	m.fill(m.run, m.run.Mem, m.rule, added)
}

// fill takes an empty table. It calls added for each item that differs from those before and can equal anything.
func (h *hashedList) fill(run *batch.Run, mem *ctx.Context, rule datum.Comparison, added func(datum.Value)) {
	h.hasNull = false
	for i, item := range h.list.All() {
		h.hasNull = h.hasNull || item.IsNull()
		if rule.Equal(item, item) == datum.True && !h.lookUp(rule, item).IsTrue() {
			h.table.Insert(mem, datum.Hash(item), i)
			added(item)
		}
		run.Spend(1)
	}
}

func (h *hashedList) lookUp(rule datum.Comparison, v datum.Value) datum.Value {
	hash := datum.Hash(v)
	for item, at := h.table.Next(hash, h.table.Start(hash)); item >= 0; item, at = h.table.Next(hash, at) {
		if own := h.list.Item(item); v.Kind() == datum.KindInt && own == v || rule.Equal(own, v) == datum.True {
			return datum.Bool(true)
		}
	}
	if h.hasNull {
		return datum.Null
	}
	return datum.Bool(false)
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
