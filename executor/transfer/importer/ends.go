package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/store"
)

// vertexFinder finds the ends of edges: among the vertices of the import's files, and
// then among those that the graph had, by a property.
type vertexFinder struct {
	job    *job
	spaces []space
	pools  map[poolName]*pool
	// fresh has a bit for each vertex that the import has made, if the graph had others.
	fresh       ctx.Vec[uint64]
	hadVertices bool
	// idsAreIntegers is whether the vertices that edges make have integers for ids.
	idsAreIntegers bool
}

// space is the vertices among which an id is unique.
type space struct {
	name, label string
	*idTable
}

type poolName struct{ space, label, key string }

// pool is the vertices of the graph that have a label and a key, with those that edges have made since.
type pool struct {
	*idTable
	labels []string
	class  store.Class
	// hadVertices is set even if they all lack the key. An end that is not found is then an error, as the key may be wrong.
	hadVertices bool
}

func newVertexFinder(j *job) vertexFinder {
	f := vertexFinder{job: j, pools: map[poolName]*pool{}, hadVertices: j.Graph.Count(datum.KindVertex, nil) > 0, idsAreIntegers: true}
	for _, s := range j.sources {
		for _, c := range s.roles[roleSource : roleTarget+1] {
			f.idsAreIntegers = f.idsAreIntegers && (c == nil || c.role == roleSkip || c.scalar == typeInteger)
		}
	}
	return f
}

// spaceFor follows each convention: Neo4j's and Gremlin's ids are unique in the
// import unless they name a space, and plain ones, like AGE's, within their label.
func (f *vertexFinder) spaceFor(s *source) *idTable {
	id := s.roles[roleID]
	wanted := space{name: id.space}
	if id.name == id.header {
		wanted.label = s.Label
	}
	for _, known := range f.spaces {
		if known.name == wanted.name && known.label == wanted.label {
			return known.idTable
		}
	}
	wanted.idTable = newIDTable(f.job.mem)
	f.spaces = append(f.spaces, wanted)
	return wanted.idTable
}

func (f *vertexFinder) create(class store.Class) datum.Value {
	vertex := f.job.Txn.CreateVertex(class)
	if word := int(vertex.Ref() >> 6); f.hadVertices {
		for f.fresh.Len() <= word {
			f.fresh.Append(f.job.mem, 0)
		}
		f.fresh.Items()[word] |= 1 << (vertex.Ref() & 63)
	}
	return vertex
}

func (f *vertexFinder) isFresh(ref datum.Ref) bool {
	return int(ref>>6) < f.fresh.Len() && f.fresh.Items()[ref>>6]&(1<<(ref&63)) != 0
}

// pool returns the pool for a label and a key. It reads the graph on first use.
func (f *vertexFinder) pool(name poolName) *pool {
	if p := f.pools[name]; p != nil {
		return p
	}
	j, p := f.job, &pool{idTable: newIDTable(f.job.mem)}
	name.label = strings.Clone(name.label)
	if name.label != "" {
		p.labels = []string{name.label}
	}
	if f.hadVertices {
		reader := executor.NewReader(j.Run, j.Environment)
		entities := reader.Entities()
		reader.Each(datum.KindVertex, p.labels, func(vertex datum.Value) {
			if mark := j.scratch.Mark(); !f.isFresh(vertex.Ref()) {
				p.hadVertices = true
				p.admit(j.scratch.Context, entities.Property(j.scratch.Context, vertex, name.key), vertex.Ref())
				j.scratch.Release(mark)
			}
		})
	}
	f.pools[name] = p
	return p
}

func (p *pool) admit(scratch *ctx.Context, value datum.Value, ref datum.Ref) {
	if !value.IsNumber() && !value.IsTemporal() && value.Kind() != datum.KindString {
		return
	}
	if id := idOf(scratch, datum.PlainText(scratch, value).Str()); p.slot(id) != nil {
		*p.slot(id) = several
	} else {
		p.add(id, ref)
	}
}

// end finds one end of each of a source's edges.
type end struct {
	*vertexFinder
	source              *source
	column, labelColumn *column
	label               string // that the vertex must have, unless the row gives one
	hasVertexFiles      bool
	// pool is where the last search ended, if not in the import's files.
	pool *pool
}

func (f *vertexFinder) newEnd(s *source, r role, label string) *end {
	e := &end{vertexFinder: f, source: s, column: s.roles[r], labelColumn: s.roles[r+roleSourceLabel-roleSource], label: label}
	e.hasVertexFiles = f.job.count(Nodes) > 0
	if !e.hasVertexFiles {
		e.label = cmp.Or(label, s.Label)
	}
	return e
}

// find returns store.NoRef for a vertex that is to be made in e.pool.
func (e *end) find() datum.Ref {
	s, id, label, found := e.source, e.source.id(e.column), e.label, store.NoRef
	if e.labelColumn != nil {
		label = cmp.Or(s.cells[e.labelColumn.index].text, label)
	}
	for i := range e.spaces {
		space := &e.spaces[i]
		if e.column.space != "" && e.column.space != space.name {
			continue
		}
		if slot := space.slot(id); slot != nil && (label == "" || e.mayHave(*slot, label)) {
			if found != store.NoRef {
				panic(e.ambiguous())
			}
			found = *slot
		}
	}
	if found != store.NoRef {
		return found
	}
	if e.pool == nil || e.labelColumn != nil {
		e.pool = e.vertexFinder.pool(poolName{e.column.space, label, s.key()})
	}
	slot, creates := e.pool.slot(id), !e.pool.hadVertices && !e.hasVertexFiles
	if s.CreateMissing != nil {
		creates = *s.CreateMissing
	}
	switch {
	case slot != nil && *slot == several:
		panic(e.ambiguous())
	case slot != nil:
		return *slot
	case creates:
		return store.NoRef
	}
	panic(e.missing(label))
}

// mayHave reports whether an imported vertex has a label. One with no labels matches any.
func (e *end) mayHave(ref datum.Ref, label string) bool {
	labels := e.job.Graph.Labels(e.job.Graph.Vertex(ref))
	return len(labels) == 0 || slices.Contains(labels, label)
}

func (e *end) ambiguous() error {
	return e.source.bad(e.column, "AmbiguousID", "several vertices have the id %.40q; say which are meant with the option %sLabel",
		e.source.cells[e.column.index].text, e.column.role)
}

func (e *end) missing(label string) error {
	s, hint := e.source, ""
	if label != "" {
		label = " with the label " + label
	}
	switch {
	case !e.hasVertexFiles && e.pool.count == 0:
		hint = "; name another property with the option key, or make new vertices with the option createMissing"
	case !e.hasVertexFiles:
		hint = "; the option createMissing would make it"
	case len(e.spaces) == 0:
		hint = "; no column of the nodes is named id, so name one with the option id"
	}
	return s.bad(e.column, "UnknownID", "no vertex%s has the %s %.40q%s", label, s.key(), s.cells[e.column.index].text, hint)
}
