package function

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// bag counts distinct values, as DISTINCT tells them apart, and keeps them in the order in which they came.
type bag struct {
	table  hashtable.Table
	values []datum.Value
	counts []int64
}

func newBag(env *Env, capacity int) (b bag) {
	b.table.Reserve(env.Mem, capacity)
	b.values, b.counts = datum.NewItems(env.Mem, capacity)[:0], ctx.MakeZero[int64](env.Mem, capacity+1)
	return b
}

func bagOf(env *Env, list datum.Value) bag {
	items := env.items(list)
	b := newBag(env, len(items))
	for _, item := range items {
		b.add(env, item)
	}
	return b
}

// find returns the place of a value, or -1.
func (b *bag) find(env *Env, v datum.Value) (at int, hash uint32) {
	env.Spend(1 + v.PayloadSize()/bytesPerUnit)
	hash = datum.Hash(v)
	at, next := b.table.Next(hash, b.table.Start(hash))
	for at >= 0 && !datum.Same(b.values[at], v) {
		at, next = b.table.Next(hash, next)
	}
	return at, hash
}

func (b *bag) count(env *Env, v datum.Value) int64 {
	if at, _ := b.find(env, v); at >= 0 {
		return b.counts[at]
	}
	return 0
}

// add returns the value's place.
func (b *bag) add(env *Env, v datum.Value) int {
	at, hash := b.find(env, v)
	if at < 0 {
		at, b.values = len(b.values), append(b.values, v)
		b.table.Insert(env.Mem, hash, at)
	}
	b.counts[at]++
	return at
}

func distinctItems(env *Env, list datum.Value) datum.Value {
	if list.IsNull() {
		return list
	}
	return datum.List(bagOf(env, list).values)
}

// itemsAmong keeps the items of a list that are in another, or else those that are not.
func itemsAmong(env *Env, list, other datum.Value, areIn bool) datum.Value {
	items, others := env.items(list), bagOf(env, other)
	kept := datum.NewItems(env.Mem, len(items))[:0]
	for _, item := range items {
		if others.count(env, item) > 0 == areIn {
			kept = append(kept, item)
		}
	}
	return datum.List(kept)
}

func unionAll(env *Env, args []datum.Value) datum.Value {
	switch {
	case args[0].IsNull():
		return args[1]
	case args[1].IsNull():
		return args[0]
	}
	return env.list(env.items(args[0]), env.items(args[1]))
}

func union(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return unionAll(env, args)
	}
	return distinctItems(env, unionAll(env, args))
}

func intersection(env *Env, args []datum.Value) datum.Value {
	return distinctItems(env, itemsAmong(env, args[0], args[1], true))
}

func disjunction(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) {
		return unionAll(env, args)
	}
	return itemsAmong(env, union(env, args), intersection(env, args), false)
}

func removeAll(env *Env, args []datum.Value) datum.Value {
	if args[0].IsNull() {
		return datum.Null
	}
	return itemsAmong(env, args[0], args[1], false)
}

func containsAll(env *Env, args []datum.Value) datum.Value {
	return datum.Bool(!eitherIsNull(args) && args[0].Len() > 0 && itemsAmong(env, args[1], args[0], false).Len() == 0)
}

func isPermutation(env *Env, args []datum.Value) datum.Value {
	if eitherIsNull(args) || args[0].Len() != args[1].Len() {
		return datum.Bool(args[0].IsNull() && args[1].IsNull())
	}
	first, second := bagOf(env, args[0]), bagOf(env, args[1])
	for at, v := range first.values {
		if second.count(env, v) != first.counts[at] {
			return datum.Bool(false)
		}
	}
	return datum.Bool(true)
}

// duplicates gives each item where it comes for the second time.
func duplicates(env *Env, args []datum.Value) datum.Value {
	items := env.items(args[0])
	seen := newBag(env, len(items))
	var repeated datum.ListBuilder
	for _, item := range items {
		if at := seen.add(env, item); seen.counts[at] == 2 {
			repeated.Append(env.Mem, item)
		}
	}
	return repeated.List(env.Mem)
}

func frequencies(env *Env, list datum.Value, fewest int64) datum.Value {
	b, item, count := bagOf(env, list), datum.String(env.Mem, "item"), datum.String(env.Mem, "count")
	var maps datum.ListBuilder
	for at, v := range b.values {
		if b.counts[at] >= fewest {
			entries := datum.NewEntries(env.Mem, 2)
			entries[0], entries[1] = datum.Entry{Key: item, Value: v}, datum.Entry{Key: count, Value: datum.Int(b.counts[at])}
			maps.Append(env.Mem, datum.SortedMap(entries))
		}
	}
	return maps.List(env.Mem)
}

func frequenciesAsMap(env *Env, args []datum.Value) datum.Value {
	items := env.items(args[0])
	keys := newBag(env, len(items))
	for _, item := range items {
		keys.add(env, keyOf(env, "apoc.coll.frequenciesAsMap", item))
	}
	entries := datum.NewEntries(env.Mem, len(keys.values))
	for at, key := range keys.values {
		entries[at] = datum.Entry{Key: key, Value: datum.Int(keys.counts[at])}
	}
	return datum.Map(entries)
}
