package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Selector picks the live vertices that have all of some labels, or the live
// edges that have any of some types. With no names it picks all of its kind.
type Selector struct {
	graph   *Graph
	kind    datum.Kind
	names   []string
	bare    bool // it picks the vertices that have no label
	version int
	sets    []bool   // by labelSetID: whether it is picked
	tables  []*table // those that may hold a picked row
	anySet  bool     // whether every set that a row of its kind has had is picked
	// partly has the tables of its kind that may hold a row which is not picked.
	partly tableSet
	// only is the one type of edge that is picked, or zero.
	only labelSetID
}

// Select makes a Selector, which must be refreshed before it is used.
func (g *Graph) Select(kind datum.Kind, names []string) *Selector {
	return &Selector{graph: g, kind: kind, names: names}
}

// SelectUnlabelled is Select for the vertices that have no label.
func (g *Graph) SelectUnlabelled() *Selector {
	return &Selector{graph: g, kind: datum.KindVertex, bare: true}
}

// Count counts the entities that are picked.
func (s *Selector) Count() (count int64) {
	s.Refresh()
	for id, picked := range s.sets {
		if picked {
			count += s.graph.labelSets[id].live
		}
	}
	return count
}

// Refresh catches up with new labels. Call it whenever something may have been written.
func (s *Selector) Refresh() {
	if s.version != s.graph.version {
		s.rebuild()
	}
}

func (s *Selector) rebuild() {
	sets := s.graph.labelSets
	s.sets = append(s.sets, make([]bool, max(0, len(sets)-len(s.sets)))...)
	for id := range sets {
		if set := &sets[id]; set.version > s.version {
			s.sets[id] = set.kind == s.kind && accepts(set, s.names) && (!s.bare || set.count == 0)
		}
	}
	s.version = s.graph.version
	s.tables, s.anySet, s.only, s.partly = s.tables[:0], true, 0, 0
	for _, t := range s.graph.tables {
		if t.kind == s.kind && t.groups.Len() > 0 && t.mayHold(s.sets, false) {
			s.anySet = false
		}
		if t.mayHold(s.sets, true) {
			s.tables = append(s.tables, t)
		}
		if t.kind == s.kind && !t.holdsOnly(s.sets) {
			s.partly |= setOfTable(t.number)
		}
	}
	if s.kind == datum.KindEdge && len(s.tables) == 1 {
		s.only = s.tables[0].labels
	}
}

func accepts(set *labelSet, names []string) bool {
	if set.kind == datum.KindEdge {
		return len(names) == 0 || slices.ContainsFunc(set.names(), func(name string) bool { return slices.Contains(names, name) })
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(set.names(), name) })
}

// Count returns how many entities a Selector would pick.
func (g *Graph) Count(kind datum.Kind, names []string) (count int64) {
	for id := range g.labelSets {
		if set := &g.labelSets[id]; set.kind == kind && accepts(set, names) {
			count += set.live
		}
	}
	return count
}

// Picks reports whether the entity at ref is live and has the labels.
func (s *Selector) Picks(ref datum.Ref) bool {
	grp, row := s.graph.locate(ref)
	return s.sets[grp.labelsOf(row)] && (grp.taken-grp.deleted == GroupRows || grp.states.all()[row] == live) // which may miss the cache
}

// PicksByTable reports whether a vertex's id alone shows that it is picked, as it mostly does.
func (s *Selector) PicksByTable(id int64) bool {
	return s.picksAllOf(setOfTable(uint16(id>>sequenceBits))) && !s.graph.hasDeleted
}

func (s *Selector) picksAllOf(tables tableSet) bool { return tables&s.partly == 0 }

// PicksAll reports whether Picks is true of every entity of its kind that has a row. That holds until the next write.
func (s *Selector) PicksAll() bool { return s.anySet && !s.graph.hasDeleted }

// PicksEdge is Picks for an edge found in a list of links. It is small enough to inline.
func (s *Selector) PicksEdge(ref datum.Ref) bool {
	grp := &s.graph.groups[ref>>groupShift]
	return s.sets[grp.labels] && (grp.deleted == 0 || grp.states.all()[ref&rowMask] == live)
}

// Each visits every entity that is picked. visit must not write.
func (s *Selector) Each(spend func(units int), visit func(entity datum.Value)) {
	var found [64]datum.Value
	s.Refresh()
	for cursor := (Cursor{}); !cursor.Ended(); {
		for _, entity := range found[:s.Scan(&cursor, found[:])] {
			visit(entity)
		}
		spend(len(found))
	}
}

// Cursor is a place in a scan. The zero Cursor is the start.
type Cursor struct {
	table      uint16 // a number, since a Refresh may shift the selector's tables
	group, row int
	ended      bool
}

// Ended reports whether the scan has nothing more to give.
func (c *Cursor) Ended() bool { return c.ended }

// Scan fills out from at most one group, so that its work is bounded. It may
// give nothing although the scan has not ended.
func (s *Selector) Scan(c *Cursor, out []datum.Value) (n int) {
	at, _ := slices.BinarySearchFunc(s.tables, c.table, func(t *table, number uint16) int {
		return int(t.number) - int(number)
	})
	if at == len(s.tables) {
		c.ended = true
		return 0
	}
	t := s.tables[at]
	c.table = t.number
	if c.group < t.groups.Len() {
		number := t.groups.Items()[c.group]
		grp := &s.graph.groups[number]
		n, c.row = s.scanGroup(grp, datum.Ref(number)<<groupShift, c.row, out)
		if c.row == grp.used {
			c.group, c.row = c.group+1, 0
		}
	}
	if c.group == t.groups.Len() {
		*c = Cursor{table: t.number + 1, ended: at+1 == len(s.tables)}
	}
	return n
}

func (s *Selector) scanGroup(grp *group, base datum.Ref, row int, out []datum.Value) (n, next int) {
	uniform := grp.relabels.rows == 0
	if uniform && !s.sets[grp.labels] {
		return 0, grp.used
	}
	kind, used, states := s.kind, grp.used, grp.states.all()
	if uniform && grp.taken-grp.deleted == used && grp.ids.rows == 0 {
		out = out[:min(len(out), used-row)]
		id, ref := grp.firstID+int64(row), base|datum.Ref(row)
		for i := range out {
			out[i] = datum.Entity(kind, id+int64(i), ref+datum.Ref(i))
		}
		return len(out), row + len(out)
	}
	for ; row < used && n < len(out); row++ {
		if states[row&rowMask] == live && (uniform || s.sets[grp.labelsOf(row)]) {
			out[n] = datum.Entity(kind, grp.id(row), base|datum.Ref(row))
			n++
		}
	}
	return n, row
}
