package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/store"
)

// writer makes the same random writes to a transaction and to a model.
type writer struct {
	*rand.Rand
	txn     *store.Txn
	model   model
	scratch *ctx.Context
	most    int // entities in one write
}

func isVertex(e entity) bool { return !e.isEdge() }

func anyEntity(entity) bool { return true }

func (w *writer) write() {
	writes := []func(){w.createVertices, w.createVertices, w.createEdges, w.set, w.set, w.set, w.keepOnly, w.relabel, w.delete}
	writes[w.IntN(len(writes))]()
}

// count is as often a handful as a great many, so that keys are both rare and common.
func (w *writer) count() int { return 1 + w.IntN([]int{4, w.most}[w.IntN(2)]) }

// pick gives a run of neighbours, or a scattering with repeats.
func (w *writer) pick(keep func(entity) bool) (picked []int64) {
	ids, n := w.model.ids(keep), w.count()
	if len(ids) == 0 {
		return nil
	}
	if from := w.IntN(len(ids)); w.IntN(2) == 0 {
		return ids[from:min(from+n, len(ids))]
	}
	for range n {
		picked = append(picked, ids[w.IntN(len(ids))])
	}
	return picked
}

func (w *writer) key() string { return fmt.Sprint("k", w.IntN([]int{3, 40}[w.IntN(2)])) }

func (w *writer) labels() (labels []string) {
	for _, label := range labelNames {
		if w.IntN(2) == 0 {
			labels = append(labels, label)
		}
	}
	return labels
}

const valueShapes = 6

func (w *writer) value(shape int) datum.Value {
	switch shape {
	case 0:
		return datum.Null
	case 1:
		return datum.Int(w.Int64() >> w.IntN(64))
	case 2:
		return datum.Float(w.Float64())
	case 3:
		return datum.Bool(w.IntN(2) == 0)
	case 4:
		return datum.String(w.scratch, strings.Repeat(string(rune('a'+w.IntN(26))), w.IntN(1<<w.IntN(9))))
	default:
		return datum.ListOf(w.scratch, []datum.Value{w.value(w.IntN(valueShapes))})
	}
}

func (w *writer) assign(ids []int64, key string, write func([]datum.Value, store.Key, []datum.Value)) {
	var entities, values []datum.Value
	shape, mixed := w.IntN(valueShapes), w.IntN(2) == 0
	for _, id := range ids {
		if mixed {
			shape = w.IntN(valueShapes)
		}
		e, value := w.model[id], w.value(shape)
		e.properties = maps.Clone(e.properties)
		e.properties[key] = text(value)
		if value.IsNull() {
			delete(e.properties, key)
		}
		w.model[id] = e
		entities, values = append(entities, e.value), append(values, value)
	}
	write(entities, w.txn.Key(key), values)
}

func (w *writer) add(e entity) int64 {
	e.properties = map[string]string{}
	w.model[e.value.ID()] = e
	return e.value.ID()
}

func (w *writer) createVertices() {
	var made []int64
	labels := w.labels()
	class := w.txn.Class(datum.KindVertex, labels)
	for range w.count() {
		made = append(made, w.add(entity{value: w.txn.CreateVertex(class), labels: labels}))
	}
	w.assign(made, w.key(), w.txn.InitProperty)
}

func (w *writer) createEdges() {
	var made []int64
	labels := []string{typeNames[w.IntN(len(typeNames))]}
	class := w.txn.Class(datum.KindEdge, labels)
	starts, ends := w.pick(isVertex), w.pick(isVertex)
	for i := range max(len(starts), len(ends)) {
		start, end := starts[i%len(starts)], ends[i%len(ends)]
		edge := make([]datum.Value, 1)
		w.txn.CreateEdges(class, []datum.Value{w.model[start].value}, []datum.Value{w.model[end].value}, edge)
		made = append(made, w.add(entity{value: edge[0], labels: labels, start: start, end: end}))
	}
	w.assign(made, w.key(), w.txn.InitProperty)
}

func (w *writer) set() { w.assign(w.pick(anyEntity), w.key(), w.txn.SetProperty) }

func (w *writer) keepOnly() {
	kept, entries := w.key(), datum.NewEntries(w.scratch, 1)
	entries[0] = datum.Entry{Key: datum.String(w.scratch, kept), Value: datum.Int(1)}
	for _, id := range w.pick(anyEntity) {
		e := w.model[id]
		w.txn.KeepOnly(e.value, datum.Map(entries))
		e.properties = maps.Clone(e.properties)
		maps.DeleteFunc(e.properties, func(key, _ string) bool { return key != kept })
		w.model[id] = e
	}
}

func (w *writer) relabel() {
	labels, add := w.labels(), w.IntN(2) == 0
	for _, id := range w.pick(isVertex) {
		e := w.model[id]
		w.txn.Relabel(e.value.Ref(), labels, add)
		e.labels = slices.Clone(e.labels)
		for _, label := range labels {
			if !add {
				e.labels = slices.DeleteFunc(e.labels, func(has string) bool { return has == label })
			} else if !slices.Contains(e.labels, label) {
				e.labels = append(e.labels, label)
			}
		}
		w.model[id] = e
	}
}

func (w *writer) delete() { w.deleteWithEdges(w.pick(anyEntity)) }

// deleteWithEdges deletes vertices before their edges, as a statement may.
func (w *writer) deleteWithEdges(ids []int64) {
	remove := func(ids []int64) {
		var entities []datum.Value
		for _, id := range ids {
			if e, live := w.model[id]; live {
				entities = append(entities, e.value)
			}
		}
		w.txn.DeleteAll(entities)
		for _, id := range ids {
			delete(w.model, id)
		}
	}
	remove(ids)
	remove(w.model.ids(func(e entity) bool {
		_, hasStart := w.model[e.start]
		_, hasEnd := w.model[e.end]
		return e.isEdge() && (!hasStart || !hasEnd)
	}))
}
