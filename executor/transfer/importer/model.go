package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/executor/batch"
)

// model says which vertices and edges a row stands for.
type model struct {
	vertices []*vertexModel
	edges    []*edgeModel
}

// element is what the vertices and the edges of a model have in common.
type element struct {
	// labels are a vertex's, beside those of labelColumn. For an edge, it is the type of the rows that give none.
	labels      []string
	labelColumn *column
	properties  []*property

	classes classCache
	// row has the present row's value for each property.
	row  batch.Vector
	made elementBatch
	// madeCount and foundCount are for the report.
	madeCount, foundCount int64
}

type property struct {
	key    string
	column *column
	// header names the column, until the model meets its file.
	header string
	// differing counts the rows whose vertex had another value already, of which firstDiffering is a line.
	differing      int64
	firstDiffering int
}

// identity is how a row's vertex is told from others.
type identity uint8

const (
	// perRow makes a vertex of each row. Its id, if it has one, must be new.
	perRow identity = iota
	// byKey finds a vertex by its first label and its first property, or makes it.
	byKey
	// byReference finds the vertex that an edge's end names, in the import's files or in the graph.
	byReference
)

type vertexModel struct {
	element
	variable string
	identity identity
	// id is the column that identifies the vertex, or nil, and key the property that the graph has it in.
	id  *column
	key string
	// among, if set, is the file whose vertices a reference means.
	among *source
	// isOptional lets a row leave a reference empty.
	isOptional bool
	// isEarly is set if the vertices are made in a pass before any edge is, as other rows may refer to them.
	isEarly bool

	lookup
	counted bitSet // the vertices that the report has counted as made or found
	// met has the found vertices, which may lack some of the properties that keys names.
	met  elementBatch
	keys []string
}

type edgeModel struct {
	element
	from, to *vertexModel
	// isPerPair makes the edge once for each pair of vertices, and not for each row.
	isPerPair bool
	waiting   waitingEdges
}

func (m *model) elements() (all []*element) {
	for _, v := range m.vertices {
		all = append(all, &v.element)
	}
	for _, e := range m.edges {
		all = append(all, &e.element)
	}
	return all
}

// label is the one within which the vertex's key is unique.
func (e *element) label() string {
	if len(e.labels) == 0 {
		return ""
	}
	return e.labels[0]
}

// splitLabels reads an option such as A:B.
func splitLabels(text string) []string {
	return slices.Compact(strings.FieldsFunc(text, func(r rune) bool { return r == ':' }))
}

// bindModel gives the columns their roles in the model that the user wrote.
func (s *source) bindModel() {
	s.As, s.model = Modelled, parseModel(s.Model)
	for _, c := range s.columns {
		c.role = roleSkip
	}
	for _, e := range s.model.elements() {
		if e.labelColumn != nil {
			e.labelColumn = s.modelColumn(e.labelColumn.header)
			e.labelColumn.role = roleLabel
		}
	}
	for _, e := range s.model.elements() {
		for _, p := range e.properties {
			p.column = s.modelColumn(p.header)
			p.column.role, p.column.key = roleProperty, cmp.Or(p.column.key, p.key)
		}
	}
	for _, v := range s.model.vertices {
		if v.identity == byKey {
			v.id, v.key = v.properties[0].column, v.properties[0].key
			v.id.role = roleID
		}
	}
	for _, c := range s.columns {
		s.overrideType(c)
	}
}

func (s *source) modelColumn(header string) *column {
	c := s.find(header)
	if c == nil {
		panic(s.unusable("it has no column %q, which the option model names; its columns are %s", header, s.headers()))
	}
	if twin := s.findAfter(c); twin != nil {
		panic(s.unusable("columns %d and %d are both named %q; tell them apart with the option names and the option headerLine", c.index+1, twin.index+1, header))
	}
	return c
}

// deriveModel builds the model that a file's options and its columns' roles imply.
func (s *source) deriveModel() {
	own := element{labelColumn: s.roles[roleLabel]}
	for _, c := range s.stored {
		own.properties = append(own.properties, &property{key: c.key, column: c})
	}
	if s.As == Edges {
		own.labels = slices.DeleteFunc([]string{s.Type}, func(t string) bool { return t == "" })
		from, to := s.endModel(roleSource, s.SourceLabel), s.endModel(roleTarget, s.TargetLabel)
		s.model = model{[]*vertexModel{from, to}, []*edgeModel{{element: own, from: from, to: to}}}
		return
	}
	own.labels = splitLabels(s.Label)
	v := &vertexModel{element: own, id: s.roles[roleID]}
	if v.id != nil {
		v.key = v.id.key
		v.labels = slices.Compact(append(v.labels, v.id.labels...))
		first := slices.IndexFunc(v.properties, func(p *property) bool { return p.column == v.id })
		if first > 0 {
			v.properties = slices.Concat(v.properties[first:first+1], v.properties[:first], v.properties[first+1:])
		}
	}
	s.model.vertices = []*vertexModel{v}
	for _, c := range s.columns {
		if c.refers != nil {
			other := s.referenceModel(c, "")
			other.isOptional = true
			s.model.vertices = append(s.model.vertices, other)
			s.model.edges = append(s.model.edges, &edgeModel{element: element{labels: []string{typeFrom(stemOfID(c.name))}}, from: v, to: other})
		}
	}
}

func (s *source) endModel(r role, label string) *vertexModel {
	c := s.roles[r]
	if !s.job.hasVertexFiles() {
		label = cmp.Or(label, s.Label)
	}
	v := s.referenceModel(c, label)
	v.labelColumn = s.roles[r+roleSourceLabel-roleSource]
	return v
}

func (s *source) referenceModel(c *column, label string) *vertexModel {
	v := &vertexModel{identity: byReference, id: c, key: s.key()}
	v.labels = splitLabels(label)
	if to := c.refers; to != nil {
		v.key = cmp.Or(s.Key, to.key)
		switch {
		case label != "":
		case to.source != nil && !to.isModelled:
			v.among, v.labels = to.source, splitLabels(to.source.Label)
		case to.label != "":
			v.labels = []string{to.label}
		}
	}
	v.properties = []*property{{key: v.key, column: c}}
	return v
}

// orderVertices picks the vertices that must all be there before any row refers to one.
func (j *job) orderVertices() {
	isReferredTo := map[poolName]bool{}
	for _, s := range j.sources {
		for _, v := range s.model.vertices {
			if v.identity == byKey && len(v.properties) == 1 {
				isReferredTo[v.poolName()] = true
			}
		}
	}
	for _, s := range j.sources {
		for _, v := range s.model.vertices {
			v.isEarly = v.identity == perRow && (v.id != nil || len(s.model.edges) == 0) ||
				v.identity == byKey && len(v.properties) > 1 && isReferredTo[v.poolName()]
		}
	}
}

// agreeOnKeyTypes keeps one key from being a number in the vertices of one column, and text in those of another.
func (j *job) agreeOnKeyTypes() {
	isText := map[poolName]bool{}
	var makers []*vertexModel
	for _, s := range j.sources {
		for _, v := range s.model.vertices {
			if v.identity != perRow && v.id.values > 0 {
				makers = append(makers, v)
				isText[v.poolName()] = isText[v.poolName()] || v.id.scalar == typeString || v.identity == byReference && v.id.scalar != typeInteger
			}
		}
	}
	for _, v := range makers {
		v.keyIsText = isText[v.poolName()]
	}
}
