package store

import (
	"iter"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// ReadProperty fills out with one property of each owner. It stops at the first
// that is not a live entity, and returns how many it read.
func (g *Graph) ReadProperty(owners []datum.Value, key Key, out []datum.Value) int {
	if g.joinIndex != nil {
		return g.joinIndex.readProperty(owners, key, out)
	}
	var (
		number = datum.Ref(maxGroups)
		grp    *group
		col    column
		at     int // groups of one table mostly keep a key at the same position
	)
	out = out[:len(owners)]
	i := 0
	if !g.hasDeleted && changeGroups(owners) {
		i = g.readScattered(owners, key, out)
	}
	for ; i < len(owners); i++ {
		owner := owners[i]
		if !owner.IsEntity() {
			return i
		}
		ref := owner.Ref()
		if ref>>groupShift != number {
			number = ref >> groupShift
			grp = &g.groups[number]
			columns := grp.columns.Items()
			if at >= len(columns) || columns[at].key != key {
				at = searchColumns(columns, key)
			}
			col.data, col.rows = 0, 0
			if at < len(columns) && columns[at].key == key {
				col.data, col.rows = columns[at].data, columns[at].rows
			}
		}
		switch row := int(ref & rowMask); {
		case grp.deleted > 0 && grp.states.all()[row] != live:
			return i
		case row < int(col.rows) && grp.deleted == 0 && i+1 < len(owners) && owners[i+1].Ref()>>groupShift == number:
			i += readRun(&col, owners[i:], out[i:]) - 1
		case row < int(col.rows):
			out[i] = datum.Unbox(col.kinds()[row], col.words()[row])
		case col.data == 0 && row < grp.overflow.rows:
			out[i] = grp.rareValue(row, key)
		default:
			out[i] = datum.Null
		}
	}
	return len(owners)
}

// changeGroups guesses whether owners go from group to group too often to be read in runs.
func changeGroups(owners []datum.Value) bool {
	const sampled = 8
	changes := 0
	for i := 0; len(owners) >= 2*sampled && i < sampled; i++ {
		at := i * (len(owners) - 2) / (sampled - 1)
		if owners[at].Ref()>>groupShift != owners[at+1].Ref()>>groupShift {
			changes++
		}
	}
	return changes > 1
}

// readScattered reads for as long as the owners are rows of a column, and returns how many were.
func (g *Graph) readScattered(owners []datum.Value, key Key, out []datum.Value) int {
	// The columns of recent groups. A group's number is kept plus one, so that zero is none.
	var recent [32]struct {
		number, rows datum.Ref
		words        ctx.Ptr
	}
	groups, at := g.groups, 0
	out = out[:len(owners)]
	for i := range owners {
		ref := owners[i].Ref()
		if !owners[i].IsEntity() {
			return i
		}
		known, row := &recent[ref>>groupShift%32], ref&rowMask
		if known.number != ref>>groupShift+1 {
			columns := groups[ref>>groupShift].columns.Items()
			if at >= len(columns) || columns[at].key != key {
				at = searchColumns(columns, key)
				if at == len(columns) || columns[at].key != key {
					return i
				}
			}
			known.number, known.rows, known.words = ref>>groupShift+1, datum.Ref(columns[at].rows), columns[at].data
		}
		if row >= known.rows {
			return i
		}
		out[i] = datum.Unbox(*ctx.At[datum.Kind](known.words + 8*ctx.Ptr(known.rows) + ctx.Ptr(row)), *ctx.At[uint64](known.words + 8*ctx.Ptr(row)))
	}
	return len(owners)
}

// ReadNumbers is ReadProperty into bare words. It reports the one kind
// of all the values, or null unless they are all integers or all floats, and lie in runs.
func (g *Graph) ReadNumbers(owners []datum.Value, key Key, out []int64) (kind datum.Kind) {
	if g.joinIndex != nil || g.hasDeleted || changeGroups(owners) {
		return datum.KindNull
	}
	for len(owners) > 0 {
		if !owners[0].IsEntity() {
			return datum.KindNull
		}
		grp, row := g.locate(owners[0].Ref())
		col := grp.column(key)
		if col == nil || row >= int(col.rows) {
			return datum.KindNull
		}
		if kind == datum.KindNull {
			kind = col.kinds()[row]
		}
		n := min(len(owners), int(col.rows)-row)
		if datum.AreConsecutive(owners[:n]) && areAll(col.kinds()[row:row+n], kind) {
			copy(out, ctx.Slice[int64](col.data, row+n)[row:])
		} else {
			n = readWords(col, kind, owners, out)
		}
		if n == 0 || kind != datum.KindInt && kind != datum.KindFloat {
			return datum.KindNull
		}
		owners, out = owners[n:], out[n:]
	}
	return kind
}

// areAll tests eight kinds at a time.
func areAll(kinds []datum.Kind, kind datum.Kind) bool {
	eight, wrong := uint64(kind)*0x0101010101010101, uint64(0)
	for _, word := range ctx.Slice[uint64](ctx.AddressOf(kinds), len(kinds)/8) {
		wrong |= word ^ eight
	}
	for _, other := range kinds[len(kinds)&^7:] {
		wrong |= uint64(other ^ kind)
	}
	return wrong == 0
}

// readWords is readRun for cells of one kind.
func readWords(col *column, kind datum.Kind, owners []datum.Value, out []int64) int {
	words, rows := col.data, datum.Ref(col.rows)
	kinds, ownerKind, base := words+8*ctx.Ptr(rows), owners[0].Kind(), owners[0].Ref()&^rowMask
	out = out[:len(owners)]
	for i := range owners {
		row := owners[i].Ref() - base
		if owners[i].Kind() != ownerKind || row >= rows || *ctx.At[datum.Kind](kinds + ctx.Ptr(row)) != kind {
			return i
		}
		out[i] = *ctx.At[int64](words + 8*ctx.Ptr(row))
	}
	return len(owners)
}

// readRun reads for as long as the owners are rows of the first one's column, and returns how many were.
func readRun(col *column, owners, out []datum.Value) int {
	kinds, words, rows := col.kinds(), col.words(), datum.Ref(col.rows)
	kind, base := owners[0].Kind(), owners[0].Ref()&^rowMask
	out = out[:len(owners)]
	for i, owner := range owners {
		row := owner.Ref() - base
		if owner.Kind() != kind || row >= rows {
			return i
		}
		out[i] = datum.Unbox(kinds[row&rowMask], words[row&rowMask])
	}
	return len(owners)
}

// PropertyAt returns one property of the entity at ref, deleted or not.
func (g *Graph) PropertyAt(ref datum.Ref, key Key) datum.Value {
	grp, row := g.locate(ref)
	col := grp.column(key)
	switch {
	case col == nil && g.joinIndex != nil:
		return g.joinIndex.propertyAt(ref, key)
	case col == nil:
		return grp.rareValue(row, key)
	case row < int(col.rows):
		return datum.Unbox(col.kinds()[row], col.words()[row])
	default:
		return datum.Null
	}
}

// Property implements datum.Entities.
func (g *Graph) Property(_ *ctx.Context, entity datum.Value, key string) datum.Value {
	return g.PropertyAt(entity.Ref(), g.Key(key))
}

// Properties implements datum.Entities.
func (g *Graph) Properties(mem *ctx.Context, entity datum.Value) datum.Value {
	if g.joinIndex != nil {
		return g.joinIndex.properties(mem, entity.Ref())
	}
	grp, row := g.locate(entity.Ref())
	count := 0
	for range grp.properties(row) {
		count++
	}
	entries, names := datum.NewEntries(mem, count)[:0], g.keys.names.Items()
	for key, value := range grp.properties(row) {
		entries = append(entries, datum.Entry{Key: names[key], Value: value})
	}
	return datum.Map(entries)
}

// properties gives a row's properties in no useful order. They may be set to null meanwhile.
func (g *group) properties(row int) iter.Seq2[Key, datum.Value] {
	return func(yield func(Key, datum.Value) bool) {
		columns := g.columns.Items()
		for i := range columns {
			col := &columns[i]
			if row < int(col.rows) && col.kinds()[row] != datum.KindNull &&
				!yield(col.key, datum.Unbox(col.kinds()[row], col.words()[row])) {
				return
			}
		}
		for _, rare := range g.rareCells(row) {
			if rare.kind != datum.KindNull && !yield(rare.key, datum.Unbox(rare.kind, rare.word)) {
				return
			}
		}
	}
}
