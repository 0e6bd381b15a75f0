package store

import "github.com/ebbgraph/ebb/agtype/datum"

// Way is a direction through an index.
type Way int

// The ways.
const (
	Backward Way = iota
	Forward
)

// Seek returns the first entity, going one way, that is not before those whose
// first keys are values, of which there is at least one.
func (x *Index) Seek(values []datum.Value, way Way) datum.Ref {
	return x.seek(x.prefixOf(values[0]), values, way)
}

// SeekPrefix is Seek for the entities whose first key has a datum.SortPrefix.
func (x *Index) SeekPrefix(prefix uint64, way Way) datum.Ref { return x.seek(prefix, nil, way) }

// Prefix returns the datum.SortPrefix of an entity's first key.
func (x *Index) Prefix(ref datum.Ref) uint64 {
	if b := x.borrowed; b != nil {
		return b.rows.Prefix(b.rowOf(ref))
	}
	return x.node(ref).prefix
}

func (x *Index) seek(prefix uint64, values []datum.Value, way Way) datum.Ref {
	if b := x.borrowed; b != nil {
		return b.vertexFrom(b.rows.seek(prefix, values, way), way)
	}
	found := NoRef
	for ref := x.root; ref != NoRef; {
		node := x.node(ref)
		// The side is as good as random, so it is computed and not branched on.
		side := Backward
		if node.prefix < prefix {
			side = Forward
		}
		if node.prefix == prefix {
			side = x.sideOfValues(ref, values, way)
		}
		if side != way {
			found = ref
		}
		ref = node.children[side&1]
	}
	return found
}

// sideOfValues says on which side of an entity a seek goes on. It looks for an equal one that comes sooner.
func (x *Index) sideOfValues(ref datum.Ref, values []datum.Value, way Way) Way {
	switch order := x.CompareTo(ref, values); {
	case order < 0:
		return Forward
	case order > 0:
		return Backward
	default:
		return 1 - way
	}
}

// CompareTo orders an entity's first keys against values.
func (x *Index) CompareTo(ref datum.Ref, values []datum.Value) int {
	for i, value := range values {
		if key := x.graph.PropertyAt(ref, x.keys[i]); key != value {
			if order := x.compareValues(key, value); order != 0 {
				return order
			}
		}
	}
	return 0
}

// KeyAt returns an entity's value for one of the keys.
func (x *Index) KeyAt(ref datum.Ref, key int) datum.Value {
	return x.graph.PropertyAt(ref, x.keys[key])
}

// IsBetween reports whether an entity's keys lie from those of one entity to those of another.
func (x *Index) IsBetween(ref, first, last datum.Ref) bool {
	return x.compare(first, ref) <= 0 && x.compare(ref, last) <= 0
}

// Step returns an entity's neighbour, or NoRef.
func (x *Index) Step(ref datum.Ref, way Way) datum.Ref {
	if b := x.borrowed; b != nil {
		return b.vertexFrom(b.rows.Step(b.rowOf(ref), way), way)
	}
	if next := x.node(ref).children[way]; next != NoRef {
		for x.node(next).children[1-way] != NoRef {
			next = x.node(next).children[1-way]
		}
		return next
	}
	for x.node(ref).parent != NoRef && x.sideOf(ref) == int(way) {
		ref = x.node(ref).parent
	}
	return x.node(ref).parent
}

// Twin returns another entity with the same keys, none of them null, or NoRef.
func (x *Index) Twin(ref datum.Ref) datum.Ref {
	if !x.has(ref) {
		return NoRef
	}
	for _, key := range x.keys {
		if x.graph.PropertyAt(ref, key).IsNull() {
			return NoRef
		}
	}
	for way := Backward; way <= Forward; way++ {
		if other := x.Step(ref, way); other != NoRef && x.node(other).prefix == x.node(ref).prefix && x.compare(ref, other) == 0 {
			return other
		}
	}
	return NoRef
}
