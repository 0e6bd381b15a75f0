package store

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// Key numbers a property key within a graph.
type Key uint32

// NoKey is the number of a key that no entity has.
const NoKey Key = 1<<keyBits - 1

// keyBits is what an undo record has room for.
const keyBits = 24

// keyDictionary lives in the graph's context because keys, unlike labels, can come from rows.
type keyDictionary struct {
	names ctx.Vec[datum.Value]
	index hashtable.Table
}

// Key returns the number of a key, or NoKey.
func (g *Graph) Key(name string) Key {
	hash := hashName(name)
	for item, at := g.keys.index.Next(hash, g.keys.index.Start(hash)); item >= 0; item, at = g.keys.index.Next(hash, at) {
		if g.keys.names.Items()[item].Str() == name {
			return Key(item)
		}
	}
	return NoKey
}

// KeyNames lists up to most of the keys that the graph has been given, oldest first.
func (g *Graph) KeyNames(most int) []string {
	names := make([]string, min(most, g.keys.names.Len()))
	for i, name := range g.keys.names.Items()[:len(names)] {
		names[i] = strings.Clone(name.Str())
	}
	return names
}

// KeysInUse lists in mem the keys of the entities that a Selector picks and
// sees allows. Either may be nil.
func (g *Graph) KeysInUse(mem *ctx.Context, among *Selector, sees func(datum.Value) bool, spend func(units int)) []datum.Value {
	tables := g.tables
	if among != nil {
		among.Refresh()
		tables = among.tables
	}
	if g.joinIndex != nil {
		return g.joinIndex.keysInUse(mem, among)
	}
	inUse := ctx.MakeZero[bool](mem, g.keys.names.Len())
	for _, t := range tables {
		for _, number := range t.groups.Items() {
			g.groups[number].markKeys(datum.Ref(number)<<groupShift, inUse, among, sees)
			spend(g.groups[number].used)
		}
	}
	var keys ctx.Vec[datum.Value]
	for key, name := range g.keys.names.Items() {
		if inUse[key] {
			keys.Append(mem, name)
		}
	}
	return keys.Items()
}

func (g *group) markKeys(base datum.Ref, inUse []bool, among *Selector, sees func(datum.Value) bool) {
	// Where every row counts, the columns' counts answer for them.
	whole := g.deleted == 0 && sees == nil && (among == nil || g.relabels.rows == 0 && among.sets[g.labels])
	for _, col := range g.columns.Items() {
		inUse[col.key] = inUse[col.key] || whole && col.filled > 0
	}
	for row := 0; row < g.used && (!whole || row < g.overflow.rows); row++ {
		if g.states.all()[row] == live && (among == nil || among.sets[g.labelsOf(row)]) &&
			(sees == nil || sees(datum.Entity(g.kind, g.id(row), base|datum.Ref(row)))) {
			for key := range g.properties(row) {
				inUse[key] = true
			}
		}
	}
}

// Key returns the number of a key, giving it one if it is new.
func (t *Txn) Key(name string) Key {
	g := t.graph
	if key := g.Key(name); key != NoKey {
		return key
	}
	key := Key(g.keys.names.Len())
	if key == NoKey {
		panic(fault.New(fault.Limit, "TooManyKeys", "a graph has at most %d property keys", NoKey))
	}
	g.keys.names.Reserve(g.mem, 1)
	g.keys.names.Append(g.mem, datum.String(g.mem, name))
	g.keys.index.Insert(g.mem, hashName(name), int(key))
	return key
}

// truncate forgets the newest keys. The index only shrinks, so it needs no memory.
func (d *keyDictionary) truncate(mem *ctx.Context, count int) {
	for _, name := range d.names.Items()[count:] {
		datum.Free(mem, name)
	}
	d.names.Truncate(count)
	d.index.Clear()
	for key, name := range d.names.Items() {
		d.index.Insert(mem, hashName(name.Str()), key)
	}
}

// hashName is FNV-1a, folded so that the low bits depend on all the others.
func hashName(name string) uint32 {
	hash := uint32(2166136261)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	return hash ^ hash>>15
}
