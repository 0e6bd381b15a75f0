package store

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// labelSetID numbers a list of labels. Zero is none.
type labelSetID uint32

const noLabels, firstNamedSet labelSetID = 1, 2

// labelSet is the labels of some vertices, in the order given, or the type of some edges.
type labelSet struct {
	live int64
	// version is the catalog's when the set was made or freed.
	version int
	// chunk holds count string headers, and then the bytes that they point at.
	chunk       ctx.Ptr
	count, hash uint32
	home        uint16     // the table whose own label this is, or zero
	kind        datum.Kind // null if the id is free
}

func (s *labelSet) names() []string { return ctx.Slice[string](s.chunk, int(s.count)) }

func hashLabels(kind datum.Kind, names []string) uint32 {
	hash := uint32(kind)
	for _, name := range names {
		hash = hash*31 + hashName(name)
	}
	return hash
}

// findLabelSet returns zero if there is none.
func (c *catalog) findLabelSet(kind datum.Kind, names []string) labelSetID {
	if kind == datum.KindVertex && len(names) == 0 {
		return noLabels
	}
	hash := hashLabels(kind, names)
	for id, at := c.setIndex.Next(hash, c.setIndex.Start(hash)); id >= 0; id, at = c.setIndex.Next(hash, at) {
		if set := &c.labelSets[id]; set.kind == kind && slices.Equal(set.names(), names) {
			return labelSetID(id)
		}
	}
	return 0
}

// labelSet interns a list of labels. A refusal leaves at worst an unused set, for reclaimLabels.
func (g *Graph) labelSet(kind datum.Kind, names []string) labelSetID {
	if id := g.findLabelSet(kind, names); id != 0 {
		return id
	}
	g.version++
	id := g.spareSet()
	set := labelSet{version: g.version, chunk: copyNames(g.mem, names), count: uint32(len(names)), hash: hashLabels(kind, names), kind: kind}
	g.labelSets[id] = set
	g.setIndex.Insert(g.mem, set.hash, int(id))
	return id
}

func (g *Graph) spareSet() labelSetID {
	for ; int(g.firstFreeSet) < len(g.labelSets); g.firstFreeSet++ {
		if g.labelSets[g.firstFreeSet].kind == datum.KindNull {
			return g.firstFreeSet
		}
	}
	if g.setRoom.Len() == 0 {
		copy(g.setRoom.Extend(g.mem, len(g.labelSets)), g.labelSets)
		g.labelSets = g.setRoom.Items()
	}
	g.setRoom.Append(g.mem, labelSet{})
	g.labelSets = g.setRoom.Items()
	return g.firstFreeSet
}

func copyNames(mem *ctx.Context, names []string) ctx.Ptr {
	headerBytes, textBytes := len(names)*ctx.SizeOf[ctx.StringView](), 0
	for _, name := range names {
		textBytes += len(name)
	}
	chunk := mem.Alloc(headerBytes + textBytes)
	views, text := ctx.Slice[ctx.StringView](chunk, len(names)), chunk+ctx.Ptr(headerBytes)
	for i, name := range names {
		copy(ctx.Slice[byte](text, len(name)), name)
		views[i] = ctx.ViewString(text, len(name))
		text += ctx.Ptr(len(name))
	}
	return chunk
}

// Labels implements datum.Entities. The list and its names are good until the transaction ends.
func (g *Graph) Labels(entity datum.Value) []string {
	grp, row := g.locate(entity.Ref())
	return g.labelSets[grp.labelsOf(row)].names()
}

// LabelCount is how many entities have a label or type.
type LabelCount struct {
	Name  string
	Count int64
}

// LabelCounts lists the labels of vertices, or the types of edges, that are in use, by name.
func (g *Graph) LabelCounts(kind datum.Kind) []LabelCount {
	counts := map[string]int64{}
	for _, set := range g.labelSets {
		if set.kind == kind && set.live > 0 {
			for _, name := range set.names() {
				counts[name] += set.live
			}
		}
	}
	list := make([]LabelCount, 0, len(counts))
	for name, count := range counts {
		list = append(list, LabelCount{strings.Clone(name), count})
	}
	slices.SortFunc(list, func(a, b LabelCount) int { return strings.Compare(a.Name, b.Name) })
	return list
}
