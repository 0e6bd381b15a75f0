package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/store"
)

// vertexFinder finds a row's vertices: among those of the import's files, and among those that the graph had.
type vertexFinder struct {
	job    *job
	keys   *keyTable
	reader *access.Reader
	spaces []idSpace
	pools  map[poolName]*pool
	// watching are the pools that take in every vertex that the import makes, if it has their label and key.
	watching []*pool
	// fresh has the vertices that the import has made, if the graph had others.
	fresh       bitSet
	hadVertices bool
}

// idSpace is the vertices of files among which an id is unique.
type idSpace struct {
	name, label string
	*keySpace
}

type poolName struct{ space, label, key string }

// pool is the vertices of the graph that have a label and a key, with those that have been made for it since.
type pool struct {
	*keySpace
	poolName
	// hadVertices is set even if they all lack the key. An end that is not found is then an error, as the key may be wrong.
	hadVertices bool
}

// lookup is the state of the search for one vertex of a model.
type lookup struct {
	ids *keySpace // for perRow
	// pool is where the last search ended, if not in the import's files.
	pool *pool
	// keyIsText makes a new vertex's key a string, whatever its column's type.
	keyIsText bool

	// These are of the present row. ref is store.NoRef for a vertex that is yet to be made.
	isAbsent bool
	sought   key
	ref      datum.Ref

	// These are of the last vertex that was found.
	hasLast bool
	last    key
	lastRef datum.Ref
}

func (l *lookup) isRepeat() bool {
	return l.hasLast && l.sought.low == l.last.low && l.sought.high == l.last.high
}

func newVertexFinder(j *job) *vertexFinder {
	return &vertexFinder{
		job: j, keys: newKeyTable(j), reader: executor.NewReader(j.Run, j.Environment), pools: map[poolName]*pool{},
		hadVertices: j.Graph.Count(datum.KindVertex, nil) > 0,
	}
}

func (v *vertexModel) poolName() poolName {
	if v.identity == byKey {
		return poolName{"", v.label(), v.key}
	}
	return poolName{v.id.space, v.label(), v.key}
}

// prepare gives each vertex of the models its place to look, before any is made.
func (f *vertexFinder) prepare() {
	watches := f.job.count(Modelled) > 0
	for _, s := range f.job.sources {
		for _, v := range s.model.vertices {
			switch {
			case v.id == nil:
			case v.identity == perRow:
				v.ids = f.spaceFor(s)
			case watches:
				v.pool = f.pool(v.poolName())
				if !slices.Contains(f.watching, v.pool) {
					f.watching = append(f.watching, v.pool)
				}
			}
		}
	}
}

// spaceFor follows each convention: Neo4j's and Gremlin's ids are unique in the
// import unless they name a space, and plain ones, like AGE's, within their label.
func (f *vertexFinder) spaceFor(s *source) *keySpace {
	id := s.roles[roleID]
	wanted := idSpace{name: id.space}
	if id.name == id.header {
		wanted.label = s.Label
	}
	for _, known := range f.spaces {
		if known.name == wanted.name && known.label == wanted.label {
			return known.keySpace
		}
	}
	wanted.keySpace = f.keys.newSpace()
	f.spaces = append(f.spaces, wanted)
	return wanted.keySpace
}

// pool returns the pool for a label and a key. It reads the graph on first use.
func (f *vertexFinder) pool(name poolName) *pool {
	if p := f.pools[name]; p != nil {
		return p
	}
	name.label = strings.Clone(name.label)
	j, p := f.job, &pool{keySpace: f.keys.newSpace(), poolName: name}
	f.pools[name] = p
	if !f.hadVertices {
		return p
	}
	entities, labels := f.reader.Entities(), []string{name.label}[:truth(name.label != "")]
	f.reader.Each(datum.KindVertex, labels, func(vertex datum.Value) {
		if f.fresh.has(ordinal(vertex.Ref())) {
			return
		}
		mark := j.scratch.Mark()
		p.hadVertices = true
		if k, isKey := keyOfValue(j.scratch.Context, entities.Property(j.scratch.Context, vertex, name.key)); isKey {
			p.put(k, vertex.Ref())
		}
		j.scratch.Release(mark)
	})
	return p
}

// register lets later rows find a new vertex.
func (f *vertexFinder) register(v *vertexModel, labels []string) {
	if f.hadVertices {
		f.fresh.add(f.job, ordinal(v.ref))
	}
	switch {
	case v.id == nil:
	case v.identity == perRow:
		v.ids.put(v.sought, v.ref)
	default:
		v.pool.put(v.sought, v.ref)
	}
	for _, p := range f.watching {
		if p == v.pool || p.label != "" && !slices.Contains(labels, p.label) {
			continue
		}
		for i, property := range v.properties {
			if property.key != p.key {
				continue
			}
			if k, isKey := keyOfValue(f.job.scratch.Context, v.row[i]); isKey {
				p.put(k, v.ref)
			}
		}
	}
}

// seek notes the key of the present row's vertex, or that the row has none.
func (g *graphLoad) seek(v *vertexModel) {
	s := g.source
	v.isAbsent = false
	switch {
	case v.id == nil:
	case v.identity == byKey:
		var isKey bool
		v.sought, isKey = keyOfValue(g.job.scratch.Context, v.row[0])
		v.isAbsent = !isKey
		if kind := v.row[0].Kind(); kind == datum.KindList || kind == datum.KindMap {
			panic(s.bad(v.id, "BadValue", "a key cannot be %s", kind.WithArticle()))
		}
	case v.id.isPosition:
		v.sought = numberKey(uint64(s.record - 1))
	case s.hasID(v.id):
		v.sought = keyOfText(s.cells[v.id.index].text)
	case v.isOptional:
		v.isAbsent = true
	default:
		panic(s.bad(v.id, "MissingID", "the id is missing"))
	}
}

func (s *source) hasID(c *column) bool {
	text := s.cells[c.index].text
	return text != "" && !c.standsForNothing(text)
}

// find returns store.NoRef for a vertex that is to be made.
func (g *graphLoad) find(v *vertexModel) datum.Ref {
	s := g.source
	switch {
	case v.id == nil:
		return store.NoRef
	case v.identity == byReference:
		return g.findReference(v)
	case v.identity == perRow:
		ref := v.ids.get(v.sought)
		if ref != store.NoRef && g.isMaking(v) {
			panic(s.bad(v.id, "DuplicateID", "an earlier row has the id %.40q too", s.cells[v.id.index].text))
		}
		return ref
	}
	ref := v.pool.get(v.sought)
	switch {
	case ref == several:
		panic(s.bad(v.id, "AmbiguousID", "%s", s.whyNoKey(v)))
	case ref == store.NoRef && len(v.properties) == 1 && s.CreateMissing != nil && !*s.CreateMissing:
		panic(s.bad(v.id, "UnknownID", "no vertex%s has the %s %.40q; the option createMissing would make it", withLabel(v.label()), v.key, s.cells[v.id.index].text))
	}
	return ref
}

func (s *source) whyNoKey(v *vertexModel) string {
	return fmt.Sprintf("several vertices%s have the %s %.40q, so it is no key", withLabel(v.label()), v.key, s.cells[v.id.index].text)
}

func (g *graphLoad) findReference(v *vertexModel) datum.Ref {
	s, label := g.source, v.label()
	if v.labelColumn != nil {
		label = cmp.Or(s.cells[v.labelColumn.index].text, label)
	}
	if found := g.findInFiles(v, label); found != store.NoRef {
		return found
	}
	if v.pool == nil || v.labelColumn != nil {
		v.pool = g.pool(poolName{v.id.space, label, v.key})
	}
	ref, creates := v.pool.get(v.sought), !v.pool.hadVertices && !g.hasVertexFiles
	if s.CreateMissing != nil {
		creates = *s.CreateMissing
	}
	switch {
	case ref == several:
		panic(g.ambiguous(v))
	case ref == store.NoRef && !creates:
		panic(g.missing(v, label))
	}
	return ref
}

func (g *graphLoad) findInFiles(v *vertexModel, label string) datum.Ref {
	if v.among != nil {
		return v.among.model.vertices[0].ids.get(v.sought)
	}
	found := store.NoRef
	for i := range g.spaces {
		space := &g.spaces[i]
		if v.id.space != "" && v.id.space != space.name {
			continue
		}
		if ref := space.get(v.sought); ref != store.NoRef && (label == "" || g.mayHave(ref, label)) {
			if found != store.NoRef {
				panic(g.ambiguous(v))
			}
			found = ref
		}
	}
	return found
}

// mayHave reports whether an imported vertex has a label. One with no labels matches any.
func (g *graphLoad) mayHave(ref datum.Ref, label string) bool {
	labels := g.labelsOf(ref)
	return len(labels) == 0 || slices.Contains(labels, label)
}

func (g *graphLoad) ambiguous(v *vertexModel) error {
	option := [...]string{"sourceLabel", "targetLabel"}[truth(v.id.role != roleSource)]
	return g.source.bad(v.id, "AmbiguousID", "several vertices have the id %.40q; say which are meant with the option %s", g.source.cells[v.id.index].text, option)
}

func (g *graphLoad) missing(v *vertexModel, label string) error {
	s, hint := g.source, ""
	switch {
	case !g.hasVertexFiles && v.pool.count == 0:
		hint = "; name another property with the option key, or make new vertices with the option createMissing"
	case !g.hasVertexFiles:
		hint = "; the option createMissing would make it"
	case len(g.spaces) == 0 && g.job.count(Modelled) == 0:
		hint = "; no column of the nodes is named id, so name one with the option id"
	}
	return s.bad(v.id, "UnknownID", "no vertex%s has the %s %.40q%s", withLabel(label), v.key, s.cells[v.id.index].text, hint)
}

func withLabel(label string) string {
	if label == "" {
		return ""
	}
	return " with the label " + label
}
