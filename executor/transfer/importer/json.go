package importer

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/internal/jsonrows"
)

// shape is whose convention a JSON file's objects follow.
type shape uint8

const (
	plainObjects shape = iota
	// Cytoscape's have their id, ends and properties under "data".
	cytoscapeObjects
	// APOC's have a type, node or relationship, and their properties under "properties". The hosts write graph formats so.
	apocObjects
)

func (s *source) asJSON() jsonrows.File {
	return jsonrows.File{Text: s.text, Spend: s.job.Spend, Wrapper: [...]string{"", "data", "properties"}[s.shape]}
}

var listContents = map[string]Content{"nodes": Nodes, "vertices": Nodes, "edges": Edges, "links": Edges, "relationships": Edges, "rels": Edges}

// splitJSON finds the rows of a file, and tells its vertices from its edges.
func (s *source) splitJSON() (parts []*source) {
	var lists, unread []string
	if s.format == formatJSON {
		lists = s.asJSON().Lists(s.job.mem)
	}
	for _, list := range lists {
		name := strings.ToLower(list[strings.LastIndex(list, jsonrows.Within)+1:])
		switch as := listContents[name]; {
		case name == "adjacency":
			panic(s.unusable("it has NetworkX's adjacency lists; save the graph with node_link_data or write_graphml"))
		case name == "data" && slices.Contains(lists, "elements"+jsonrows.Within+"nodes"): // of the graph itself, in Cytoscape's
		case as == Undecided || s.As == Table:
			unread = append(unread, name)
		case s.takes(as):
			parts = append(parts, s.part(as, list))
		}
	}
	switch {
	case len(parts) > 0 && len(unread) > 0:
		parts[0].note = "it also has the list " + strings.Join(unread, ", ") + ", which is left out"
	case len(parts) > 0:
	case len(lists) > 1:
		panic(s.unusable("it has the lists %s; to tell which are which, name them nodes and edges", strings.Join(unread, ", ")))
	default:
		parts = s.splitObjects(strings.Join(lists, ""))
	}
	if len(parts) == 2 {
		parts[0].twin, parts[1].twin = parts[1], parts[0]
	}
	if len(parts) > 1 && s.Model != "" {
		panic(s.unusable("it holds a graph already, and the option model is for a table of rows"))
	}
	return parts
}

func (s *source) part(as Content, list string) *source {
	part := *s
	part.As, part.list = as, list
	part.findShape()
	return &part
}

// splitObjects splits a list in which each object says whether it is a vertex or an edge.
func (s *source) splitObjects(list string) (parts []*source) {
	s.list = list
	s.findShape()
	if s.shape == plainObjects || s.As == Table {
		return []*source{s}
	}
	for _, as := range [...]Content{Nodes, Edges} {
		if s.takes(as) {
			part := *s
			part.As, part.sharesList = as, true
			parts = append(parts, &part)
		}
	}
	return parts
}

// findShape goes by the first object.
func (s *source) findShape() {
	s.shape = plainObjects
	if s.text.ConvertedFrom != "" {
		if s.text.ConvertedFrom != "parquet" {
			s.shape = apocObjects
		}
		return
	}
	mem := s.job.mem.NewChild("first object", ctx.AllocSet, ctx.SmallSizes)
	defer mem.Delete()
	r, hasFirst := s.asJSON().Open(mem, s.list), false
	if raised := fault.Catch(func() { hasFirst = r.Next() }); raised != nil && raised.Class != fault.File {
		panic(raised)
	}
	isAPOC, isCytoscape, isEntity, hasData := true, true, false, false
	for i := 0; hasFirst && i < r.Len(); i++ {
		key, value, text := r.Member(i)
		isAPOC = isAPOC && (apocMarkers[key] != "" || key == "type" || key == "properties")
		isEntity = isEntity || key == "type" && (text == `"node"` || text == `"relationship"`)
		isCytoscape = isCytoscape && slices.Contains(cytoscapeKeys, key)
		hasData = hasData || key == "data" && (!member(value, "id").IsNull() || !member(value, "source").IsNull())
	}
	if isAPOC && isEntity {
		s.shape = apocObjects
	} else if isCytoscape && hasData {
		s.shape = cytoscapeObjects
	}
}

var cytoscapeKeys = []string{
	"data", "group", "position", "renderedPosition", "classes", "style", "scratch", "selected", "selectable", "locked", "grabbable", "grabbed", "pannable", "removed",
}

// apocMarkers has the headers by which Neo4j's CSV says the same as APOC's keys.
var apocMarkers = map[string]string{"id": ":ID", "labels": ":LABEL", "label": ":TYPE", "start": ":START_ID", "end": ":END_ID"}

func member(object datum.Value, key string) datum.Value {
	if object.Kind() == datum.KindMap {
		for _, entry := range object.Entries() {
			if entry.Key.Str() == key {
				return entry.Value
			}
		}
	}
	return datum.Null
}

func (s *source) isEdgeObject(r *jsonrows.Reader) bool {
	ends := 0
	for i := range r.Len() {
		switch key, _, _ := r.Member(i); {
		case s.shape == apocObjects && !r.IsWrapped(i) && (key == "start" || key == "end"),
			s.shape == cytoscapeObjects && r.IsWrapped(i) && (key == "source" || key == "target"):
			ends++
		}
	}
	return ends == 2
}

func (s *source) fillFromJSON(r *jsonrows.Reader) bool {
	if s.sharesList && s.isEdgeObject(r) != (s.As == Edges) {
		return false
	}
	clear(s.cells)
	for i := range r.Len() {
		key, value, text := r.Member(i)
		isLiteral := s.shape == apocObjects && r.IsWrapped(i)
		if s.shape != plainObjects && !r.IsWrapped(i) {
			key, value, text = s.outerMember(key, value, text)
			if key == "" {
				continue
			}
		}
		c := s.columnFor(i, key, isLiteral)
		if value.Kind() == datum.KindString {
			s.cells[c.index] = cell{value.Str(), true, value}
		} else if !value.IsNull() {
			s.cells[c.index] = cell{text, false, value}
		}
	}
	return true
}

// outerMember renames a member that is not among an object's properties, or gives no key to leave it out.
func (s *source) outerMember(key string, value datum.Value, text string) (string, datum.Value, string) {
	switch {
	case s.shape == cytoscapeObjects && (key == "position" || key == "classes" && text != `""`):
		return key, value, text
	case s.shape == cytoscapeObjects, key == "id" && s.As == Edges:
		return "", value, text
	case value.Kind() == datum.KindMap:
		value = member(value, "id")
		if value.IsNumber() {
			text = datum.PlainText(s.job.scratch.Context, value).Str()
		}
	}
	return apocMarkers[key], value, text
}

// columnKey tells a property from a marker of the same name.
type columnKey struct {
	header    string
	isLiteral bool
}

func (s *source) columnFor(position int, key string, isLiteral bool) *column {
	// Objects mostly have their keys in one order.
	if position < len(s.columns) && s.columns[position].header == key && s.columns[position].isLiteral == isLiteral {
		return s.columns[position]
	}
	c := s.byKey[columnKey{key, isLiteral}]
	if c == nil {
		if s.byKey == nil {
			s.byKey = map[columnKey]*column{}
		}
		c = s.add(strings.Clone(key), isLiteral)
		s.byKey[columnKey{c.header, isLiteral}] = c
		if s.text.ConvertedFrom != "" && c.role != roleProperty {
			c.space = s.URL // the ids of one document mean nothing in another
		}
	}
	return c
}

// findImplicitIDs lets D3's links name their nodes by position, or by name, where the nodes have no id that fits.
func (s *source) findImplicitIDs() {
	nodes := s.twin
	if s.As != Edges || nodes == nil || nodes.As != Nodes || s.shape != plainObjects || len(s.columns) == 0 || nodes.ID != "" || s.Key != "" {
		return
	}
	from, to, id := s.roles[roleSource], s.roles[roleTarget], nodes.roles[roleID]
	areIntegers := from.shared&to.shared&pointInteger != 0
	switch {
	case areIntegers && (id == nil || id.seen&anyNumber == 0 && !s.mostlyRefers(from, &referent{source: nodes, column: id})):
		if id != nil {
			id.role = roleProperty
		}
		nodes.roles[roleID] = &column{role: roleID, space: s.URL, isPosition: true}
		from.space, to.space = s.URL, s.URL
		from.linkNote = "it is the position of a node in the file, from 0"
	case id == nil && nodes.find("name") != nil:
		(&referent{source: nodes, column: nodes.find("name")}).adoptID()
	}
}
