package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/executor/transfer/internal/options"
)

// role is what a column is for.
type role uint8

const (
	roleProperty role = iota
	roleSkip
	roleID
	roleLabel // a vertex's labels, or an edge's type
	roleType  // only until roles are assigned
	roleSource
	roleTarget
	roleSourceLabel
	roleTargetLabel
	roleCount
)

func (r role) String() string {
	return [...]string{"property", "skip", "id", "label", "label", "source", "target", "sourceLabel", "targetLabel"}[r]
}

// endNames are the plain headers of an edge's ends. The last pair is as likely to be
// a span of time, so it does not make a file one of edges.
var endNames = [...][2]string{
	{"source", "target"}, {"start_id", "end_id"}, {"source_id", "target_id"}, {"from_id", "to_id"},
	{"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
	{"origin", "destination"}, {"origin", "dest"}, {"node1", "node2"}, {"fromnodeid", "tonodeid"}, {"start", "end"},
}

// marked returns the first column whose header gives it a role.
func (s *source) marked(r role) *column {
	if at := slices.IndexFunc(s.columns, func(c *column) bool { return c.role == r }); at >= 0 {
		return s.columns[at]
	}
	return nil
}

func (s *source) holdsBoth() bool {
	return s.As != Table && s.Model == "" && !slices.ContainsFunc([]role{roleID, roleLabel, roleType, roleSource, roleTarget}, func(r role) bool { return s.marked(r) == nil })
}

// choose returns the column that the user has named, or else the one that is marked.
func (s *source) choose(named string, r role) *column {
	if named == "" {
		return s.marked(r)
	}
	c := s.find(named)
	if c == nil {
		panic(s.unusable("it has no column %q for the %s; its columns are %s", named, r, s.headers()))
	}
	return c
}

func (s *source) findEnds() (source, target *column) {
	if s.As == Nodes && !s.mixed || s.As == Table || s.As == Undecided && s.Source != "" && s.find(s.Source) == nil {
		return nil, nil
	}
	if s.As == Undecided && s.Source == "" && s.marked(roleID) != nil && s.marked(roleSource) == nil {
		return nil, nil
	}
	source, target = s.choose(s.Source, roleSource), s.choose(s.Target, roleTarget)
	if source != nil && source == target {
		target = s.findAfter(source)
		if target == nil {
			panic(s.unusable("the option source and the option target name the same column, %s", source.header))
		}
	}
	for i, names := range endNames {
		if source != nil && target != nil || i == len(endNames)-1 && s.As != Edges {
			break
		}
		if from, to := cmp.Or(source, s.find(names[0])), cmp.Or(target, s.find(names[1])); from != nil && to != nil && from != to {
			source, target = from, to
		}
	}
	// LDBC's files start with Person.id and Post.id.
	if source == nil && target == nil && s.startsWithIDs() &&
		(s.As == Edges || strings.HasSuffix(s.columns[0].name, ".id") && strings.HasSuffix(s.columns[1].name, ".id")) {
		return s.columns[0], s.columns[1]
	}
	return source, target
}

// assignRoles decides what the source holds, and what each of its columns is for.
func (s *source) assignRoles() {
	if s.Model != "" && s.As != Table {
		s.bindModel()
		return
	}
	source, target := s.findEnds()
	hasEnds := source != nil && target != nil
	if s.As == Undecided {
		s.As, s.isGuessed = Nodes, true
		if hasEnds {
			s.As = Edges
		}
	}
	switch {
	case len(s.columns) == 0 && (s.As != Edges || s.rows == 0): // an empty list
	case s.As == Edges && !hasEnds:
		panic(s.unusable("edges need the columns source and target, or others named by the option source and the option target; its columns are %s", s.headers()))
	case s.As == Nodes && !s.mixed && s.marked(roleSource) != nil && s.marked(roleTarget) != nil:
		panic(s.unusable("it was given as nodes, but its column %s is that of edges", s.marked(roleSource).header))
	case s.As == Nodes:
		s.roles[roleID], s.roles[roleLabel] = cmp.Or(s.choose(s.ID, roleID), s.find("id")), s.choose(s.LabelColumn, roleLabel)
	case s.As == Edges:
		s.roles[roleLabel] = cmp.Or(s.choose(s.LabelColumn, roleType), s.marked(roleLabel))
		if s.marked(roleSource) == nil {
			s.roles[roleSourceLabel], s.roles[roleTargetLabel] = s.find("start_vertex_type"), s.find("end_vertex_type")
		}
	}
	s.roles[roleSource], s.roles[roleTarget] = source, target
	for _, c := range s.columns {
		s.assignRole(c)
		s.overrideType(c)
	}
	if s.As == Table {
		s.fitTable()
	} else {
		s.foldKeys()
	}
}

func (s *source) assignRole(c *column) {
	marked := c.role
	c.role, c.key = role(max(0, slices.Index(s.roles[:], c))), c.name
	// Gremlin's ids mean something to their users. Neo4j's, without a name, are only for the import.
	isKept := marked == roleID && c.header[0] != ':'
	switch {
	case marked == roleSkip, s.mixed && s.As == Nodes && c.role >= roleSource:
		c.role, c.key = roleSkip, ""
	case c.role == roleID && c.name == "" && isKept && s.find(s.key()) == nil:
		c.key, c.exact = s.key(), true
	case c.role > roleID:
		c.key = ""
	case c.role != roleProperty || c.name != "" || c.declared:
	case s.As == Table && marked != roleProperty, c.header != "" && c.header[0] == '_' && !s.mixed:
		c.key = strings.TrimLeft(c.header, "~:")
	case marked != roleProperty:
		c.role = roleSkip
	}
}

func (s *source) overrideType(c *column) {
	name, given := s.Types["*"]
	given = given && !c.declared && c.role <= roleID
	for header, own := range s.Types {
		if (strings.EqualFold(header, c.header) || strings.EqualFold(header, c.name)) && s.find(header) == c {
			name, given = own, true
		}
	}
	switch t, known := typeNamed(name); {
	case !given:
	case name == "skip" && s.As == Modelled:
	case name == "skip" && c.role == roleProperty:
		c.role, c.key = roleSkip, ""
	case name == "skip":
		c.key = ""
	case known:
		c.valueType, c.declared, c.keepsSpaces = t, true, t.scalar == typeString
	default:
		panic(options.Invalid("there is no type %.40q for the column %s; choose %s or skip", name, c.header, strings.Join(typeNames[1:], ", ")))
	}
}

// foldKeys puts keys in lower case, except where two would then be the same.
func (s *source) foldKeys() {
	taken := map[string]int{}
	for _, c := range s.columns {
		taken[folded(c.key)]++
	}
	for _, c := range s.columns {
		if key := folded(c.key); !c.exact && taken[key] == 1 {
			c.key = key
		}
	}
}

// listStored lists the columns that become properties. It runs after the survey, which finds the label columns and the empty ones.
func (s *source) listStored() {
	if s.As == Modelled {
		return
	}
	s.adoptLabelColumn()
	taken := map[string]int{}
	for _, c := range s.columns {
		if c.role == roleProperty && c.header == "" && !s.isJSON() {
			c.role, c.note = roleSkip, "it has no name"
			if c.values > 0 && c.index > 0 { // a nameless first column holds row numbers
				panic(s.unusable("column %d has values, but no name on line %d; if the header is on another line, give it with the option headerLine", c.index+1, s.headerLine))
			}
		}
		if c.role != roleProperty && c.key == "" {
			continue
		}
		if first := taken[c.key]; first > 0 {
			panic(s.unusable("columns %d and %d of line %d are both named %q", first, c.index+1, s.headerLine, c.key))
		}
		taken[c.key], s.stored = c.index+1, append(s.stored, c)
	}
	if id := s.roles[roleID]; id != nil && !id.isPosition && s.Key != "" && taken[s.Key] == 0 {
		again := *id
		again.key, again.declared, again.valueType = s.Key, false, valueType{}
		s.stored = append(s.stored, &again)
	}
}

// adoptLabelColumn takes labels from a column such as labels or type, if nothing else gives them and it holds words.
// A vertex's label is as often its caption, as in Gephi, so that stays a property.
func (s *source) adoptLabelColumn() {
	names := []string{"labels", "label"}
	given := s.Label
	if s.As == Edges {
		names, given = []string{"type", "label"}, s.Type
	}
	for _, name := range names {
		c := s.find(name)
		switch {
		case s.As == Table || given != "" || s.roles[roleLabel] != nil || c == nil || c.role != roleProperty || c.declared || c.values == 0 || c.readable > 0:
		case s.As == Nodes && name == "label":
			c.note = "kept as a property; the option labelColumn would make labels of it"
		case s.As == Nodes || c.values == s.rows && c.directions < c.values:
			c.role, c.key, s.roles[roleLabel] = roleLabel, "", c
		}
	}
}
