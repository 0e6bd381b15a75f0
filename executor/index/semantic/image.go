package semantic

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/image"
	"github.com/ebbgraph/ebb/executor/store"
)

// An image is only ever a head start. Opening holds each of its entries to its entity's digest, and
// absorbs whatever differs. So a file's image may lag its data, and one that makes no sense is ignored.

// imageVersion changes with the layout of an image, with digests, and with what an analyzer makes of a text.
const imageVersion = 1

func (x *Index) noteUnsaved() {
	if x.unsaved >= 0 {
		x.unsaved++
	}
}

// IsImageDue reports whether the file's image lags by enough to slow opening.
func (x *Index) IsImageDue() bool {
	const least = 64
	return x.unsaved < 0 || x.unsaved > least+x.shown/tuning[x.Method].savedEvery
}

// ImageSaved says that the file has the image of now.
func (x *Index) ImageSaved() { x.unsaved = 0 }

// signature tells an image from that of another index with the same name.
func (x *Index) signature() uint64 {
	return xxhash.Sum64String(strings.Join(x.Keys, "\x00") + x.Options(x.Method))
}

// WriteImage gives the image in parts, none larger than the buffer.
func (x *Index) WriteImage(buffer []byte, emit func(part []byte)) {
	w := &image.Writer{Part: buffer[:0], Emit: emit}
	w.Number(imageVersion)
	w.Number(x.signature())
	w.Number(uint64(x.entries.Len()))
	var previous int64
	for _, e := range x.entries.Items() {
		if !e.isShown {
			w.Number(0)
			continue
		}
		id := x.graph.Entity(e.ref).ID()
		step := id - previous
		w.Number(uint64(step<<1 ^ step>>63))
		w.Number(e.digest)
		previous = id
	}
	x.structure.write(w)
	w.Flush()
}

func (x *Index) load(saved []byte, spend func(units int)) {
	r := &image.Reader{Rest: saved}
	if r.Number() != imageVersion || r.Number() != x.signature() {
		return
	}
	scratch := x.mem.NewChild("loading", ctx.Bump, ctx.SmallSizes)
	defer scratch.Delete()
	x.unsaved = 0
	x.loadEntries(r, spend)
	if !r.Failed {
		x.structure.read(r, scratch, spend)
	}
	if r.Failed || len(r.Rest) > 0 {
		x.empty()
		return
	}
	for number, e := range x.entries.Items() {
		if e.isShown {
			x.shown++
			x.structure.show(uint32(number), true)
		}
	}
}

func (x *Index) loadEntries(r *image.Reader, spend func(units int)) {
	entities, id := x.newReader(), int64(0)
	entries := x.entries.Extend(x.entryMem, r.Count())
	clear(entries)
	for number := range entries {
		step := r.Number()
		if step == 0 {
			continue
		}
		id += int64(step>>1) ^ -int64(step&1)
		digest, entity := r.Number(), x.graph.Find(x.Kind, id)
		if entity.IsNull() || !entities.read(entity.Ref()) || entities.digest() != digest {
			x.unsaved++
			continue
		}
		slot := &x.makePage(entity.Ref()).entries[entity.Ref()%store.GroupRows]
		r.Require(*slot == 0)
		*slot, entries[number] = uint32(number)+1, entry{digest, entity.Ref(), true}
		spend(entities.work())
	}
}
