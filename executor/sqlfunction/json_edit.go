package sqlfunction

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// The functions in this file give a changed copy of a jsonb value.

var concatenate = cypher("||")

// concatenateJSON merges two objects. Anything else that is not an array joins as an array of one.
func concatenateJSON(env *function.Env, args []datum.Value) datum.Value {
	if args[0].Kind() == datum.KindMap && args[1].Kind() == datum.KindMap {
		return concatenate(env, args)
	}
	asArray := func(side []datum.Value) datum.Value {
		if side[0].Kind() == datum.KindList {
			return side[0]
		}
		return buildArray(env, side)
	}
	return datum.Add(env.Mem, asArray(args[:1]), asArray(args[1:]))
}

// deleteMember is -, which takes a position, a key or an array of keys. A key also deletes the strings of an array that equal it.
func deleteMember(env *function.Env, args []datum.Value) datum.Value {
	owner, keys := args[0], args[1:]
	switch {
	case isScalar(owner):
		panic(invalidArgument("cannot delete from scalar"))
	case keys[0].Kind() == datum.KindInt && owner.Kind() == datum.KindMap:
		panic(invalidArgument("cannot delete from object using integer index"))
	case keys[0].Kind() == datum.KindInt:
		at, found := itemAt(owner, keys[0].Int())
		if !found {
			return owner
		}
		return datum.List(slices.Delete(copyItems(env, owner), at, at+1))
	case keys[0].Kind() == datum.KindList:
		keys = keys[0].ItemsIn(env.Mem)
	}
	isDeleted := func(v datum.Value) bool {
		env.Spend(1 + len(keys)>>3)
		return !v.IsNull() && slices.ContainsFunc(keys, func(key datum.Value) bool { return datum.Same(key, v) })
	}
	if owner.Kind() == datum.KindList {
		return datum.List(slices.DeleteFunc(copyItems(env, owner), isDeleted))
	}
	return datum.SortedMap(slices.DeleteFunc(copyEntries(env, owner), func(entry datum.Entry) bool { return isDeleted(entry.Key) }))
}

// copyItems leaves room for one more, as does copyEntries.
func copyItems(env *function.Env, list datum.Value) []datum.Value {
	items := datum.NewItems(env.Mem, list.Len()+1)[:list.Len()]
	list.CopyItems(items, 0)
	return items
}

func copyEntries(env *function.Env, object datum.Value) []datum.Entry {
	return append(datum.NewEntries(env.Mem, object.Len()+1)[:0], object.Entries()...)
}

func setPath(env *function.Env, args []datum.Value) datum.Value {
	edit := pathEdit{path: args[1].ItemsIn(env.Mem), value: args[2].AsMember(), creates: len(args) < 4 || args[3].Bool()}
	return edit.applyTo(env, args[0], "set")
}

func insertAtPath(env *function.Env, args []datum.Value) datum.Value {
	edit := pathEdit{path: args[1].ItemsIn(env.Mem), value: args[2].AsMember(), creates: true, inserts: true, isAfter: len(args) > 3 && args[3].Bool()}
	return edit.applyTo(env, args[0], "set")
}

func deleteAtPath(env *function.Env, args []datum.Value) datum.Value {
	edit := pathEdit{path: args[1].ItemsIn(env.Mem), deletes: true}
	return edit.applyTo(env, args[0], "delete")
}

// pathEdit is a call of jsonb_set, of jsonb_insert or of #-.
type pathEdit struct {
	path  []datum.Value
	value datum.Value
	// creates is whether the last step of the path may name a member that is not there yet.
	creates bool
	// isAfter is whether it inserts after the item that the path names, and not before.
	inserts, isAfter, deletes bool
}

func (e *pathEdit) applyTo(env *function.Env, document datum.Value, verb string) datum.Value {
	if isScalar(document) {
		panic(invalidArgument("cannot %s path in scalar", verb))
	}
	return e.apply(env, document, 0)
}

func (e *pathEdit) apply(env *function.Env, owner datum.Value, depth int) datum.Value {
	if depth == len(e.path) {
		return owner
	}
	step, isLast := e.path[depth], depth == len(e.path)-1
	if step.Kind() != datum.KindString {
		panic(invalidArgument("path element at position %d is null", depth+1))
	}
	replace := func(old datum.Value) datum.Value {
		if isLast {
			return e.value
		}
		return e.apply(env, old, depth+1)
	}
	switch owner.Kind() {
	case datum.KindMap:
		switch old, found := owner.Get(step.Str()); {
		case found && isLast && e.inserts:
			panic(invalidArgument("cannot replace existing key"))
		case found && isLast && e.deletes:
			return deleteMember(env, pair(env, owner, step))
		case found, isLast && e.creates:
			return datum.Map(append(copyEntries(env, owner), datum.Entry{Key: step, Value: replace(old)}))
		}
	case datum.KindList:
		position := datum.ParseNumber(step.Str())
		if position.Kind() != datum.KindInt {
			panic(invalidArgument(`path element at position %d is not an integer: "%.60s"`, depth+1, step.Str()))
		}
		at, found := itemAt(owner, position.Int())
		items := copyItems(env, owner)
		switch {
		case found && isLast && e.deletes:
			items = slices.Delete(items, at, at+1)
		case found && isLast && e.isAfter:
			items = slices.Insert(items, at+1, e.value)
		case found && (!isLast || !e.inserts):
			items[at] = replace(items[at])
		case isLast && e.creates:
			items = slices.Insert(items, min(max(at, 0), len(items)), e.value)
		}
		return datum.List(items)
	default:
	}
	return owner
}

func stripNulls(env *function.Env, v datum.Value) datum.Value {
	env.Spend(1)
	switch v.Kind() {
	case datum.KindList:
		return sqltype.MapItems(env, v, stripNulls)
	case datum.KindMap:
		entries := datum.NewEntries(env.Mem, v.Len())[:0]
		for _, entry := range v.Entries() {
			if !entry.Value.IsNull() {
				entries = append(entries, datum.Entry{Key: entry.Key, Value: stripNulls(env, entry.Value)})
			}
		}
		return datum.SortedMap(entries)
	default:
		return v
	}
}
