package write

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/expr"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/store"
)

// propertySource computes properties and writes them, a column at a time. The
// entries of a map literal never become a map. A nil source has no properties.
type propertySource struct {
	*Rules
	scratch               *batch.Scratch
	offset                int
	creating, refusesNull bool
	// replacing removes the properties that it does not give.
	replacing, inPieces bool

	entries  []propertyEntry // of a literal
	entities datum.Entities
	whole    expr.Eval // of anything else
	maps     batch.Vector
}

type propertyEntry struct {
	name   string
	key    store.Key
	offset int
	eval   expr.Eval
	values batch.Vector
}

func (r *Rules) newPropertySource(c expr.Compiler, e *plan.Expr, byEntry bool) *propertySource {
	s := &propertySource{Rules: r, scratch: c.Scratch, offset: e.Offset, inPieces: expr.NeedsPieces(e)}
	if e.Op != plan.Map || !byEntry {
		s.whole, s.entities = c.Compile(e), c.Entities
		return s
	}
	for _, i := range expr.DistinctKeys(e.Keys) {
		s.entries = append(s.entries,
			propertyEntry{name: e.Keys[i], key: store.NoKey, offset: e.Args[i].Offset, eval: c.Compile(e.Args[i])})
	}
	return s
}

// apply computes the properties of some rows and gives them to entities, one for each.
func (s *propertySource) apply(rows batch.Rows, entities batch.Vector) {
	if s == nil || !s.inPieces {
		s.compute(rows)
		s.write(entities)
		return
	}
	s.scratch.InPieces(len(rows), func(from, to int) { s.compute(rows[from:to]) }, func(from, to int) bool {
		s.write(entities[from:to])
		return true
	})
}

// compute reads all that it needs, before write changes anything.
func (s *propertySource) compute(rows batch.Rows) {
	if s == nil {
		return
	}
	for i := range s.entries {
		s.entries[i].values = s.entries[i].eval(rows)
	}
	if s.whole == nil {
		return
	}
	sources := s.whole(rows)
	s.maps, s.At = s.scratch.Vector(len(rows)), s.offset
	for i, source := range sources {
		var ok bool
		s.maps[i], ok = expr.AsMap(s.entities, s.scratch, source)
		if !ok {
			panic(fault.New(fault.Type, "InvalidArgumentType",
				"properties come from a map, a vertex or an edge, but this is a value of type %s", source.Kind()))
		}
	}
}

// write gives the properties that compute found to entities, one for each of its rows.
func (s *propertySource) write(entities batch.Vector) {
	if s == nil {
		return
	}
	for i := 0; s.replacing && i < len(entities); i++ {
		s.Run.Txn.KeepOnly(entities[i], s.maps[i])
	}
	for i := range s.entries {
		entry := &s.entries[i]
		s.At = entry.offset
		entry.key = s.writeColumn(entities, entry.name, entry.key, entry.values)
	}
	if s.whole == nil {
		return
	}
	s.At = s.offset
	buffer := s.scratch.Vector(len(entities))
	for maps := s.maps; len(maps) > 0; {
		n := sameKeys(maps)
		for k, entry := range maps[0].Entries() {
			for row := range n {
				buffer[row] = maps[row].Entries()[k].Value
			}
			s.writeColumn(entities[:n], entry.Key.Str(), store.NoKey, buffer[:n])
		}
		entities, maps = entities[n:], maps[n:]
	}
}

// sameKeys returns how many of the first maps have the same keys.
func sameKeys(maps batch.Vector) int {
	first := maps[0].Entries()
	for n, other := range maps {
		if other != maps[0] && !slices.EqualFunc(first, other.Entries(), func(a, b datum.Entry) bool {
			return a.Key == b.Key || a.Key.Str() == b.Key.Str()
		}) {
			return n
		}
	}
	return len(maps)
}

// writeColumn returns the key's number, to pass in next time.
func (s *propertySource) writeColumn(entities batch.Vector, name string, key store.Key, values batch.Vector) store.Key {
	s.refuseGenerated(entities, name)
	return s.writeUnguarded(entities, name, key, values)
}

func (s *propertySource) writeUnguarded(entities batch.Vector, name string, key store.Key, values batch.Vector) store.Key {
	work, allNull := len(values), true
	for _, value := range values {
		if kind := value.Kind(); kind > datum.KindFloat || kind == datum.KindNull && s.refusesNull {
			s.check(name, value)
			work += value.PayloadSize() >> 6
		}
		allNull = allNull && value.IsNull()
	}
	if key == store.NoKey {
		key = s.Run.Graph.Key(name)
		if key == store.NoKey {
			if allNull {
				return key
			}
			key = s.Run.Txn.Key(name)
		}
	}
	if s.creating {
		s.Run.Txn.InitProperty(entities, key, values)
	} else {
		s.Run.Txn.SetProperty(entities, key, values)
	}
	s.Run.Spend(work)
	return key
}

func (s *propertySource) check(name string, value datum.Value) {
	switch {
	case value.IsNull():
		panic(fault.New(fault.Semantic, "MergeReadOwnWrites", "cannot MERGE on the property %q, because its value is null", name))
	case value.HoldsEntities():
		panic(fault.New(fault.Type, "InvalidPropertyType",
			"the property %q cannot hold a vertex, an edge or a path; store its id() or properties()", name))
	case s.Run.StrictProperties && isNested(value):
		panic(fault.New(fault.Type, "InvalidPropertyType",
			"the property %q cannot hold a map or a nested list while strict_properties is on", name))
	}
}

// isNested reports whether a value is a map, or a list with a list or a map in it.
func isNested(value datum.Value) bool {
	isContainer := func(v datum.Value) bool { return v.Kind() == datum.KindList || v.Kind() == datum.KindMap }
	return value.Kind() == datum.KindMap || value.Kind() == datum.KindList && !value.IsPacked() && slices.ContainsFunc(value.Items(), isContainer)
}
