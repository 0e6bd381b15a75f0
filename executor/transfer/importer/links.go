package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/store"
)

// This file proposes links where no header or option gives them: a column is taken to refer
// to some vertices only if its name says so, and its values are their keys.

// referent is the vertices that a column refers to: those of a file, or else those of the graph.
type referent struct {
	source     *source
	column     *column
	label, key string
	// isModelled is set if a model makes the file's vertices, which are then found by label and key, as the graph's are.
	isModelled bool
}

// ownKind are the words for one who is of the same kind as the row's vertex.
var ownKind = []string{
	"manager", "parent", "supervisor", "boss", "reportsto", "mentor", "referrer", "referredby", "father", "mother", "spouse", "friend", "follower", "replyto",
}

// squeezed keeps a name's letters and digits, in lower case.
func squeezed(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// stemOfID returns Employee for "Employee ID", employee_id and EmployeeId, and any other name as it is.
func stemOfID(name string) string {
	at := len(name) - len("id")
	if at < 1 || !strings.EqualFold(name[at:], "id") {
		return name
	}
	if before := name[at-1]; strings.IndexByte(" _.-", before) >= 0 || name[at] == 'I' && (before-'a' < 26 || before-'0' < 10) {
		return strings.TrimRight(name[:at], " _.-")
	}
	return name
}

func (c *column) namesAnID() bool { return stemOfID(c.name) != c.name && stemOfID(c.name) != "" }

// typeFrom makes REPORTS_TO of reports-to or ReportsTo.
func typeFrom(name string) string {
	var words strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToUpper(r))
		afterLower = unicode.IsLower(r)
	}
	parts := strings.FieldsFunc(words.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(parts, "_"), defaultType)
}

// isNamedAfter reports whether a column such as customer_id is named after a label or a file such as customers.
func (c *column) isNamedAfter(name string) bool {
	stem, name := squeezed(stemOfID(c.name)), strings.TrimRight(squeezed(name), "0123456789")
	return c.namesAnID() && (name == stem || name == stem+"s" || name == stem+"es" || name == strings.TrimSuffix(stem, "y")+"ies" ||
		stem == "person" && name == "people")
}

func (c *column) namesOwnKind() bool { return slices.Contains(ownKind, squeezed(stemOfID(c.name))) }

// startsWithIDs reports whether a file has the shape of a table of links.
func (s *source) startsWithIDs() bool {
	return len(s.columns) > 1 && s.columns[0].namesAnID() && s.columns[1].namesAnID() && s.find("id") == nil
}

// keyColumn is the one by which other rows would refer to a file's vertices, or nil.
func (s *source) keyColumn() *column {
	switch {
	case s.roles[roleID] != nil:
		return s.roles[roleID]
	case len(s.columns) > 0 && s.columns[0].namesAnID() && (!s.startsWithIDs() || s.columns[0].isNamedAfter(s.stem())):
		return s.columns[0]
	}
	return nil
}

func (j *job) proposeLinks() {
	for _, s := range j.sources {
		if s.As == Nodes && s.mayLink() && s.startsWithIDs() && s.keyColumn() == nil {
			s.proposeEdges()
		}
	}
	for _, s := range j.sources {
		if s.As == Edges && len(s.columns) > 0 && s.Key == "" {
			s.resolveEnds()
		} else if s.As == Nodes && s.mayLink() {
			s.proposeForeignKeys()
		}
	}
}

// mayLink reports whether nothing but guessing has said what the file holds.
func (s *source) mayLink() bool {
	return s.isGuessed && (s.roles[roleID] == nil || s.roles[roleID].name == s.roles[roleID].header)
}

// proposeEdges makes edges of a file whose first two columns refer to vertices.
func (s *source) proposeEdges() {
	from, to := s.columns[0], s.columns[1]
	start, end := s.referentsOf(from, to)
	if start == nil || end == nil || !s.mostlyRefers(from, start) || !s.mostlyRefers(to, end) {
		return
	}
	if start.source == nil && start.label == "" && s.job.Graph.Key(to.key) != store.NoKey && start == end {
		return // the graph has these very rows as vertices
	}
	s.As, s.Type = Edges, cmp.Or(s.Type, typeFrom(s.stem()))
	s.roles = [roleCount]*column{roleSource: from, roleTarget: to}
	from.role, from.key, to.role, to.key = roleSource, "", roleTarget, ""
}

func (s *source) referentsOf(from, to *column) (start, end *referent) {
	start, end = s.referentOf(from, true), s.referentOf(to, false)
	if start != nil && to.namesOwnKind() && (end == nil || end.source == nil && end.label == "") {
		return start, start
	}
	return start, cmp.Or(end, s.referentOf(to, true))
}

// resolveEnds goes by the names of an edge's ends, such as Person.id, where the options leave them open.
func (s *source) resolveEnds() {
	from, to := s.roles[roleSource], s.roles[roleTarget]
	if from.name != from.header || s.roles[roleSourceLabel] != nil {
		return
	}
	from.refers, to.refers = s.referentsOf(from, to)
	if from.refers == nil && to.refers == nil {
		s.proposeID(from)
	}
	for _, c := range [...]*column{from, to} {
		switch label, isDotted := strings.CutSuffix(c.name, ".id"); {
		case c.refers != nil:
			c.refers.adoptID()
		case isDotted && !s.job.finder.hadVertices && !s.job.hasVertexFiles():
			c.refers = &referent{label: label, key: "id"}
		}
	}
}

// proposeID gives the import's one file of vertices an id, if it has none: a column whose values the edges use.
func (s *source) proposeID(from *column) {
	j := s.job
	if j.count(Nodes) != 1 || j.count(Modelled) > 0 || j.finder.hadVertices || s.CreateMissing != nil {
		return
	}
	nodes := j.sources[slices.IndexFunc(j.sources, func(other *source) bool { return other.As == Nodes })]
	for _, c := range slices.Concat(nodes.columns[:min(1, len(nodes.columns))], []*column{nodes.find("code"), nodes.find("name")}) {
		if c == nil || c.role != roleProperty || nodes.roles[roleID] != nil {
			continue
		}
		r := &referent{source: nodes, column: c}
		if found, _ := s.countFound(from, r); 2*found > s.rows {
			r.adoptID()
			c.linkNote = "it holds the values by which the edges name their ends"
		}
	}
}

func (s *source) proposeForeignKeys() {
	own := s.keyColumn()
	if own == nil && s.startsWithIDs() && s.columns[1].namesOwnKind() {
		own = s.columns[0]
	}
	for _, c := range s.columns {
		if c == own || c.role != roleProperty || c.values == 0 {
			continue
		}
		candidates := []*referent{s.referentOf(c, false)}
		if c.namesOwnKind() {
			for _, key := range [...]*column{own, s.find("name")} {
				// A file has one id, which an earlier column's link may have chosen.
				if key != nil && (s.roles[roleID] == nil || key == s.roles[roleID]) {
					candidates = append(candidates, &referent{source: s, column: key, key: key.key})
				}
			}
		}
		s.proposeForeignKey(c, candidates)
	}
}

func (s *source) proposeForeignKey(c *column, candidates []*referent) {
	for _, r := range candidates {
		if r == nil {
			continue
		}
		found, stray := s.countFound(c, r)
		if found > 0 && stray.line == 0 {
			c.refers, c.linkNote = r, "it holds the keys of other vertices, so it makes edges too"
			r.adoptID()
			return
		}
		if found > 0 {
			c.linkNote = "it makes no edges, as " + stray.text + " is no vertex's key; the option model can link it"
		}
	}
}

func (r *referent) adoptID() {
	if r.source != nil && !r.isModelled {
		r.source.roles[roleID], r.column.role = r.column, roleID
	}
}

// referentOf goes by a column's name. byKeyAlone also accepts vertices of any label that have a property of that name.
func (s *source) referentOf(c *column, byKeyAlone bool) *referent {
	j := s.job
	for _, other := range j.sources {
		for _, v := range other.model.vertices {
			if v.identity == byKey && c.namesAnID() && (squeezed(v.id.name) == squeezed(c.name) || c.isNamedAfter(v.label())) {
				return &referent{source: other, column: v.id, label: v.label(), key: v.key, isModelled: true}
			}
		}
		key := other.keyColumn()
		if other == s || other.As != Nodes || key == nil || key.name != key.header {
			continue
		}
		if squeezed(key.name) == squeezed(c.name) && squeezed(c.name) != "id" || c.isNamedAfter(cmp.Or(other.Label, other.stem())) {
			return &referent{source: other, column: key, key: cmp.Or(key.key, "id")}
		}
	}
	if !c.namesAnID() || !j.finder.hadVertices {
		return nil
	}
	var labels []string
	for _, label := range j.Graph.LabelCounts(datum.KindVertex) {
		if c.isNamedAfter(label.Name) {
			labels = append(labels, label.Name)
		}
	}
	for _, label := range append(labels, "")[:len(labels)+truth(byKeyAlone)] {
		for _, key := range []string{folded(c.name), c.name, "id"}[:2+truth(label != "")] {
			if j.Graph.Key(key) != store.NoKey && j.finder.pool(poolName{"", label, key}).count > 0 {
				return &referent{label: label, key: key}
			}
		}
	}
	return nil
}

func (s *source) mostlyRefers(c *column, r *referent) bool {
	found, _ := s.countFound(c, r)
	return 2*found > c.values
}

// countFound counts a column's values that are each the key of one vertex, and gives the first that is not.
func (s *source) countFound(c *column, r *referent) (found int64, stray example) {
	keys := s.job.keysOf(r)
	if keys == nil {
		return 0, stray
	}
	s.eachRow(probing, func() {
		text := s.cells[c.index].text
		switch {
		case text == "" || isPlaceholder(text) && c.readable > 0:
		case keys.get(keyOfText(text)) < several:
			found++
		default:
			stray.note(s.line, text)
		}
	})
	return found, stray
}

// keysOf returns nil for a file's column that repeats or lacks a value, and so is no key.
func (j *job) keysOf(r *referent) *keySpace {
	if r.source == nil {
		return j.finder.pool(poolName{"", r.label, r.key}).keySpace
	}
	s, c := r.source, r.column
	if c.keys == nil {
		c.keys = j.finder.keys.newSpace()
		s.eachRow(probing, func() {
			k := keyOfText(s.cells[c.index].text)
			c.isNoKey = c.isNoKey || s.cells[c.index].text == "" || c.keys.get(k) != store.NoRef
			if !r.isModelled || c.keys.get(k) == store.NoRef {
				c.keys.put(k, 0)
			}
		})
	}
	if c.isNoKey && c != s.roles[roleID] && !r.isModelled {
		return nil
	}
	return c.keys
}
