package importer

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
	"github.com/ebbgraph/ebb/executor/store"
)

// several is stored in place of a vertex for an id that more than one vertex has.
const several = store.NoRef - 1

// idTable finds vertices by the ids that files give them: integers or strings.
type idTable struct {
	mem, texts *ctx.Context
	count      int
	// dense has the vertices of small integers, which most ids are, in four bytes each.
	dense   ctx.Vec[datum.Ref]
	entries ctx.Vec[idEntry]
	index   hashtable.Table
}

type idEntry struct {
	id  datum.Value
	ref datum.Ref
}

func newIDTable(parent *ctx.Context) *idTable {
	mem := parent.NewChild("ids", ctx.AllocSet, ctx.SmallSizes)
	return &idTable{mem: mem, texts: mem.NewChild("id text", ctx.Bump, ctx.Sizes{First: 1 << 10, Max: 256 << 10})}
}

// idOf normalizes an id: 7, "7" and a data frame's 7.0 are the same, but "007" is not.
func idOf(mem *ctx.Context, text string) datum.Value {
	whole := strings.TrimSuffix(text, ".0")
	if len(whole) > 18 || whole == "" || whole[0] == '0' && len(whole) > 1 {
		return datum.String(mem, text)
	}
	var n int64
	for i := range len(whole) {
		digit := whole[i] - '0'
		if digit > 9 {
			return datum.String(mem, text)
		}
		n = n*10 + int64(digit)
	}
	return datum.Int(n)
}

// slot returns where an id's vertex is kept, or nil.
func (t *idTable) slot(id datum.Value) *datum.Ref {
	if id.Kind() == datum.KindInt && id.Int() < int64(t.dense.Len()) {
		if slot := &t.dense.Items()[id.Int()]; *slot != store.NoRef {
			return slot
		}
	}
	if t.entries.Len() == 0 {
		return nil
	}
	hash := datum.Hash(id)
	for item, at := t.index.Next(hash, t.index.Start(hash)); item >= 0; item, at = t.index.Next(hash, at) {
		if entry := &t.entries.Items()[item]; entry.id == id || datum.Same(entry.id, id) {
			return &entry.ref
		}
	}
	return nil
}

// add inserts an id that is not yet in the table.
func (t *idTable) add(id datum.Value, ref datum.Ref) {
	t.count++
	if id.Kind() != datum.KindInt || id.Int() > int64(1024+8*t.count) && id.Int() >= int64(t.dense.Len()) {
		t.entries.Append(t.mem, idEntry{datum.Copy(t.texts, id), ref})
		t.index.Insert(t.mem, datum.Hash(id), t.entries.Len()-1)
		return
	}
	for t.dense.Len() <= int(id.Int()) {
		t.dense.Append(t.mem, store.NoRef)
	}
	t.dense.Items()[id.Int()] = ref
}
