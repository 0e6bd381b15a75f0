package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
)

// A graphid is its table's number above a sequence number, as in AGE.
const (
	sequenceBits = 48
	maxTables    = 1 << 15 // keeps ids positive
)

// catalog is a graph's tables and sets of labels. The sets can multiply with the rows,
// so they are in the graph's context. The tables, which maxTables bounds, are on the Go heap.
type catalog struct {
	tables []*table // by number
	// firstRetired is a number below which no table is retired.
	firstRetired int

	labelSets []labelSet // by id; setRoom's items, once the graph has a label
	setRoom   ctx.Vec[labelSet]
	setIndex  hashtable.Table
	// firstFreeSet is an id below which no set is free.
	firstFreeSet labelSetID

	// version rises whenever a Selector could pick, or refuse, more than it did.
	version int
}

// table is the home of the edges of one type, or of the vertices that were made
// with one first label. A vertex stays there whatever happens to its labels.
type table struct {
	number uint16
	// kind is null once the table is retired. Its number may then go to another label,
	// whose ids go on from lastID.
	kind      datum.Kind
	labels    labelSetID          // just the table's own label
	otherSets ctx.Vec[labelSetID] // any other that a row here may have, in order
	// hasOwnSet is whether a row may have just that label. In a table of (:Post:Message), none does.
	hasOwnSet bool
	// assignedAt is the catalog's version when the table got its label.
	assignedAt int
	formerHash uint32 // of the label that a retired table had

	groups    ctx.Vec[uint32]
	firstOpen int // no group before this position has a free row
	shrunk    bool
	lastID    int64
	ids       idMap
}

// As in AGE, table 1 is the vertices with no label, 2 is taken, and labels start at 3.
const (
	unlabelledHome = 1
	// FirstNamedHome is the number of the first table that a graph is not born with.
	FirstNamedHome = 3
)

// manyLabels is how many tables, or sets of labels, a graph has before it reuses those that fell empty.
const manyLabels = 1024

func newCatalog() catalog {
	c := catalog{
		labelSets:    []labelSet{{}, noLabels: {kind: datum.KindVertex, home: unlabelledHome, version: 1}},
		firstRetired: FirstNamedHome, firstFreeSet: firstNamedSet, version: 1,
	}
	c.extendTables(FirstNamedHome)
	c.tables[unlabelledHome].kind, c.tables[unlabelledHome].labels = datum.KindVertex, noLabels
	return c
}

// extendTables adds retired tables until there are count.
func (c *catalog) extendTables(count int) {
	for number := len(c.tables); number < count; number++ {
		c.tables = append(c.tables, &table{number: uint16(number), lastID: IDBeforeFirst(number)})
	}
}

// findTable returns the home of a label, or nil.
func (g *Graph) findTable(kind datum.Kind, label string) *table {
	if number := g.labelSets[g.findLabelSet(kind, []string{label})].home; number != 0 {
		return g.tables[number]
	}
	return nil
}

// table returns the home of entities with these labels, making it if need be.
func (g *Graph) table(kind datum.Kind, labels []string) *table {
	set := g.labelSet(kind, labels[:min(1, len(labels))])
	if g.labelSets[set].home == 0 {
		g.assign(g.spareTable(g.labelSets[set].hash), set)
	}
	return g.tables[g.labelSets[set].home]
}

// spareTable keeps ids as AGE would give them while there are few tables: a label that was
// rolled back gets its number again, and any other a new one.
func (c *catalog) spareTable(labelHash uint32) *table {
	for number := c.firstRetired; len(c.tables) <= manyLabels && number < len(c.tables); number++ {
		if t := c.tables[number]; t.kind == datum.KindNull && t.formerHash == labelHash {
			return t
		}
	}
	for ; len(c.tables) > manyLabels && c.firstRetired < len(c.tables); c.firstRetired++ {
		if t := c.tables[c.firstRetired]; t.kind == datum.KindNull {
			return t
		}
	}
	if len(c.tables) == maxTables {
		panic(fault.New(fault.Limit, "TooManyLabels", "a graph has at most %d labels and edge types in use", maxTables-FirstNamedHome))
	}
	c.extendTables(len(c.tables) + 1)
	return c.tables[len(c.tables)-1]
}

// assign makes a retired table the home of a set's one label.
func (c *catalog) assign(t *table, set labelSetID) {
	c.version++
	t.kind, t.labels, t.assignedAt = c.labelSets[set].kind, set, c.version
	c.labelSets[set].home = t.number
}

// retire takes the label from a table that has no rows.
func (g *Graph) retire(t *table) {
	t.otherSets.Free(g.mem)
	t.groups.Free(g.mem)
	t.ids.dropEmptyPages(g.rowMem)
	g.labelSets[t.labels].home = 0
	*t = table{number: t.number, lastID: t.lastID, formerHash: g.labelSets[t.labels].hash}
	g.firstRetired = min(g.firstRetired, int(t.number))
	g.version++
}

// admit notes that rows of t may have a set of labels.
func (g *Graph) admit(t *table, set labelSetID) {
	if set == t.labels && !t.hasOwnSet {
		t.hasOwnSet = true
		g.version++
	}
	if at, found := slices.BinarySearch(t.otherSets.Items(), set); !found && set != t.labels {
		insert(g.mem, &t.otherSets, at, set)
		g.version++
	}
}

// tableSet has a bit for each table. Those whose numbers differ by 64 share one, so it may seem to have more than it does.
type tableSet uint64

func setOfTable(number uint16) tableSet { return 1 << (number % 64) }

// holdsOnly reports whether every set that a row of t may have is picked.
func (t *table) holdsOnly(picked []bool) bool {
	return (picked[t.labels] || !t.hasOwnSet) && !slices.ContainsFunc(t.otherSets.Items(), func(set labelSetID) bool { return !picked[set] })
}

// mayHold reports whether a row of t may have a set for which picked is as wanted.
func (t *table) mayHold(picked []bool, wanted bool) bool {
	return picked[t.labels] == wanted || slices.ContainsFunc(t.otherSets.Items(), func(set labelSetID) bool { return picked[set] == wanted })
}
