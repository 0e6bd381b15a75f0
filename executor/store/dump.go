package store

import (
	"sort"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Home describes a table to those who keep a graph outside memory.
type Home struct {
	// Kind is null for a number that no label has.
	Kind  datum.Kind
	Label string
	// AssignedAt changes whenever the number goes to another label.
	AssignedAt int
	// LastID is the last that was given out, or the one before the first.
	LastID int64
}

// HomeOf returns the number of the table that an id belongs to.
func HomeOf(id int64) int { return int(uint64(id) >> sequenceBits) }

// IDBeforeFirst returns the LastID of a new table.
func IDBeforeFirst(home int) int64 { return int64(home) << sequenceBits }

// Homes returns one more than the highest number of a table.
func (g *Graph) Homes() int { return len(g.tables) }

// Home describes the table with a number. Its Label is good until the transaction ends.
func (g *Graph) Home(number int) Home {
	t := g.tables[number]
	home := Home{Kind: t.kind, AssignedAt: t.assignedAt, LastID: t.lastID}
	if names := g.labelSets[t.labels].names(); len(names) > 0 {
		home.Label = names[0]
	}
	return home
}

// Footprint returns the bytes that the graph has in use, with its indexes.
func (g *Graph) Footprint() (bytes int64) {
	g.mem.Walk(func(c *ctx.Context, _ int) { bytes += c.Stats().Used })
	return bytes
}

// KeyName views the name of a key.
func (g *Graph) KeyName(key Key) string { return g.keys.names.Items()[key].Str() }

// RunAfter fills out with the live entities that follow an id in its table, in order
// of id, for as long as they share a group. It returns 0 only if there are none.
func (g *Graph) RunAfter(id int64, out []datum.Value) (n int) {
	t := g.tables[HomeOf(id)]
	pages, first := t.ids.pages.Items(), id+1
	at := sort.Search(len(pages), func(i int) bool { return pages[i].number >= first>>idPageShift })
	for _, page := range pages[at:] {
		base := page.number << idPageShift
		for id := max(first, base); id < base+int64(page.refs.rows); id++ {
			ref := page.refs.all()[id&idPageMask]
			if grp, row := g.locate(ref); grp.states.get(row) != live || grp.id(row) != id {
				continue
			}
			if n == len(out) || n > 0 && ref>>groupShift != out[0].Ref()>>groupShift {
				return n
			}
			out[n] = datum.Entity(t.kind, id, ref)
			n++
		}
	}
	return n
}

// EachProperty visits the properties of entities that share a group: a column at a
// time, and then the rare ones.
func (g *Graph) EachProperty(run []datum.Value, visit func(id int64, key Key, value datum.Value)) {
	grp, _ := g.locate(run[0].Ref())
	columns := grp.columns.Items()
	for i := range columns {
		col := &columns[i]
		for _, entity := range run {
			if row := int(entity.Ref() & rowMask); row < int(col.rows) && col.kinds()[row] != datum.KindNull {
				visit(entity.ID(), col.key, datum.Unbox(col.kinds()[row], col.words()[row]))
			}
		}
	}
	for i := 0; i < len(run) && grp.overflow.rows > 0; i++ {
		for _, rare := range grp.rareCells(int(run[i].Ref() & rowMask)) {
			if rare.kind != datum.KindNull {
				visit(run[i].ID(), rare.key, datum.Unbox(rare.kind, rare.word))
			}
		}
	}
}
