package datum

import "github.com/ebbgraph/ebb/ctx"

// Room is the free bytes after a list's items or a string's bytes, into which it can be extended in place.
// That changes the header which a list's shorter versions share, so nothing may hold one of those.
type Room struct {
	// end is where the free bytes stop, and the payloads of a list's items begin.
	end ctx.Ptr
}

// LeastWithRoom is the smallest PayloadSize that is worth giving Room. A smaller value is as quickly copied.
const LeastWithRoom = 128

// CopyWithRoom is CopyTo for a space of size bytes, of which those that v does not need become its Room.
func CopyWithRoom(at ctx.Ptr, size int, v Value) (Value, Room) {
	room := Room{at + ctx.Ptr(size)}
	if !v.Kind().isContainer() || v.IsPacked() {
		return CopyTo(at, v), room
	}
	copied := Value{uint64(at), v.meta}
	*copied.header() = *v.header()
	children := copied.children()
	copy(children, v.children())
	room.end -= ctx.Ptr(v.PayloadSize() - headerSize - len(children)*ValueSize)
	CopyPayloads(room.end, children)
	return copied, room
}

// Extend gives v + more[0] + more[1] and so on, where v is the value that has the Room. It
// reports false, and changes nothing, unless that is a longer list or string and it fits.
func (r *Room) Extend(v Value, more []Value) (Value, bool) {
	switch v.Kind() {
	case KindList:
		if v.IsPacked() {
			return v, false
		}
		return r.extendList(v, more)
	case KindString:
		return r.extendString(v, more)
	default:
		return v, false
	}
}

func (r *Room) extendString(v Value, more []Value) (Value, bool) {
	var digits [maxNumberText]byte
	space, n := ctx.Slice[byte](v.payload(), int(r.end-v.payload())), v.Len()
	for _, part := range more {
		if !(TypeString | TypeNumber).Has(part.Kind()) {
			return v, false
		}
		text := plainText(digits[:0], part)
		if len(text) > len(space)-n {
			return v, false
		}
		n += copy(space[n:], text)
	}
	checkSize(n)
	return pointing(KindString, v.payload(), n), true
}

func (r *Room) extendList(v Value, more []Value) (Value, bool) {
	first := v.payload() + headerSize
	space, n := ctx.Slice[Value](first, int(r.end-first)/ValueSize), v.Len()
	for i, part := range more {
		items := more[i : i+1]
		if part.IsPacked() {
			if part.Len() > len(space)-n {
				return v, false
			}
			part.CopyItems(space[n:][:part.Len()], 0)
			n += part.Len()
			continue
		} else if part.Kind() == KindList {
			items = part.Items()
		}
		if part.IsNull() || len(items) > len(space)-n {
			return v, false
		}
		n += copy(space[n:], items)
	}
	added := space[v.Len():n]
	summary := v.header().with(added)
	payloads := int(summary.size-v.header().size) - len(added)*ValueSize
	if n*ValueSize+payloads > int(r.end-first) {
		return v, false
	}
	r.end -= ctx.Ptr(payloads)
	CopyPayloads(r.end, added)
	*v.header() = summary // only now, since an item may hold v
	return pointing(KindList, v.payload(), n), true
}

// Draft ends the chunk of a boxed value that its writer may still replace or extend in place.
type Draft struct {
	Writer uint64
	room   Room
}

// isDraft marks the first word of such a chunk.
const isDraft = 1 << 8

// BoxDraft is Box for a value with a payload, with at least spare bytes of Room.
func BoxDraft(mem *ctx.Context, v Value, spare int, writer uint64) uint64 {
	chunk := mem.Alloc(8 + v.PayloadSize() + padded(spare) + ctx.SizeOf[Draft]())
	size := mem.ChunkSize(chunk) - 8 - ctx.SizeOf[Draft]()
	*ctx.At[uint64](chunk) = v.meta | isDraft
	_, room := CopyWithRoom(chunk+8, size, v)
	*ctx.At[Draft](chunk + 8 + ctx.Ptr(size)) = Draft{writer, room}
	return uint64(chunk)
}

// DraftOf returns the Draft of a value that Unbox gave, or nil.
func DraftOf(mem *ctx.Context, boxed Value) *Draft {
	chunk := boxed.payload() - 8
	if !boxed.Kind().HasPayload() || *ctx.At[uint64](chunk)&isDraft == 0 {
		return nil
	}
	return ctx.At[Draft](chunk + ctx.Ptr(mem.ChunkSize(chunk)-ctx.SizeOf[Draft]()))
}

// Extend is Room.Extend for the boxed value, which Unbox then gives extended.
func (d *Draft) Extend(boxed Value, more []Value) bool {
	extended, fits := d.room.Extend(boxed, more)
	*ctx.At[uint64](boxed.payload() - 8) = extended.meta | isDraft
	return fits
}
