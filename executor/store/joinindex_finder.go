package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// finder hashes the vertices of an element table by the columns that edges refer to.
// It holds no copy of a value.
type finder struct {
	columns    []string
	keys       []Key
	equalities []*Equality
	chains
}

type chains struct {
	// first leads from the low bits of a hash to a vertex, and next from there to the others.
	first, next refMap
	// hashes outlive the values, which have changed by the time a vertex is taken out.
	hashes      refMap
	mask, count datum.Ref
	// hasTwins is whether two vertices have ever had one key.
	hasTwins bool
}

func (e *ElementTable) finderBy(columns []string, equalities []*Equality) *finder {
	for _, f := range e.finders {
		if slices.Equal(f.columns, columns) {
			return f
		}
	}
	e.finders = append(e.finders, &finder{columns: columns, keys: make([]Key, len(columns)), equalities: equalities})
	return e.finders[len(e.finders)-1]
}

// mixHash adds a value to the hash of a key, which is NoRef once one is null.
func (e *Equality) mixHash(hash datum.Ref, value datum.Value) datum.Ref {
	if hash == NoRef || value.IsNull() {
		return NoRef
	}
	var own uint32
	if e == nil {
		own = datum.Hash(value)
	} else {
		own = e.Hash(value)
	}
	return (hash*0x9E3779B1 + datum.Ref(own)) &^ (1 << 31)
}

// holds compares two values that are not null.
func (e *Equality) holds(a, b datum.Value) bool {
	if e == nil {
		return datum.Same(a, b)
	}
	return e.Order(a, b) == 0
}

func (j *JoinIndex) hashOf(row datum.Ref, f *finder) (hash datum.Ref) {
	for i, key := range f.keys {
		hash = f.equalities[i].mixHash(hash, j.tables.PropertyAt(row, key))
	}
	return hash
}

func (f *finder) add(mem *ctx.Context, vertex, hash datum.Ref) {
	if f.count > f.mask {
		f.split(mem)
	}
	f.count++
	f.hashes.put(mem, vertex, hash)
	f.link(mem, vertex, hash)
}

func (f *finder) link(mem *ctx.Context, vertex, hash datum.Ref) {
	f.next.put(mem, vertex, f.first.get(hash&f.mask))
	f.first.put(mem, hash&f.mask, vertex)
}

// split doubles the chains.
func (f *finder) split(mem *ctx.Context) {
	old := f.mask + 1
	f.mask += old
	for chain := range old {
		vertex := f.first.get(chain)
		f.first.put(mem, chain, NoRef)
		for vertex != NoRef {
			next := f.next.get(vertex)
			f.link(mem, vertex, f.hashes.get(vertex))
			vertex = next
		}
	}
}

func (f *finder) remove(mem *ctx.Context, vertex datum.Ref, spend func(units int)) {
	hash := f.hashes.get(vertex)
	if hash == NoRef {
		return
	}
	links, at := &f.first, hash&f.mask
	for links.get(at) != vertex {
		links, at = &f.next, links.get(at)
		spend(1)
	}
	links.put(mem, at, f.next.get(vertex))
	f.hashes.put(mem, vertex, NoRef)
	f.count--
}

// search is a walk through the vertices whose columns equal a row's.
type search struct {
	finder    *finder
	keys      []Key
	row, hash datum.Ref
}

// nextMatch returns the vertex after another, or after NoRef the first. At the end it returns NoRef.
func (j *JoinIndex) nextMatch(s *search, after datum.Ref) datum.Ref {
	f := s.finder
	vertex := f.next.get(after)
	if after == NoRef {
		vertex = f.first.get(s.hash & f.mask)
	}
	for vertex != NoRef && (f.hashes.get(vertex) != s.hash || !j.matches(s, j.rows.get(vertex))) {
		vertex = f.next.get(vertex)
	}
	return vertex
}

func (j *JoinIndex) matches(s *search, row datum.Ref) bool {
	for i, key := range s.keys {
		if !s.finder.equalities[i].holds(j.tables.PropertyAt(s.row, key), j.tables.PropertyAt(row, s.finder.keys[i])) {
			return false
		}
	}
	return true
}
