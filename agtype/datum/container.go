package datum

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
)

// Limits on one value. They bound every recursion and every copy, even of a
// list that holds the same sublist many times over.
const (
	MaxDepth = 200
	MaxSize  = 256 << 20
)

// header precedes the items of a list or path, and the entries of a map.
type header struct {
	size        uint32 // of a deep copy, this header included
	depth       uint16
	hasEntities bool
}

const headerSize = 8

// Entry is one key of a map, with its value.
type Entry struct{ Key, Value Value }

// Items views the items of a list, or the alternating vertices and edges of a path. Those of
// a packed list are a copy on Go's heap, so what reads a user's list for each row takes Item, All or ItemsIn.
func (v Value) Items() []Value { return v.itemsOr(unpacked) }

// itemsOr takes its slow path as a parameter, so that Items inlines.
func (v Value) itemsOr(slow func(Value) []Value) []Value {
	if v.meta&packedBit != 0 {
		return slow(v)
	}
	return ctx.Slice[Value](ctx.Ptr(v.word)+headerSize, int(v.meta>>32))
}

// Entries views a map's entries, in the order of CompareKeys.
func (v Value) Entries() []Entry { return ctx.Slice[Entry](v.payload()+headerSize, v.Len()) }

// HoldsEntities reports whether v is, or at any depth contains, a vertex or an edge.
func (v Value) HoldsEntities() bool {
	return v.IsEntity() || v.Kind().isContainer() && v.header().hasEntities
}

// Get returns a map's value for a key, and whether the key is there.
func (v Value) Get(key string) (Value, bool) {
	entries := v.Entries()
	if at, found := findKey(entries, key); found {
		return entries[at].Value, true
	}
	return Null, false
}

// GetEach reads a key from each of the maps at the start of values, and returns how many there were.
// Maps made by one literal or from one file share their keys, so one search serves them all.
func GetEach(values []Value, key string, out []Value) int {
	at, known := 0, Null
	for i, v := range values {
		if v.Kind() != KindMap {
			return i
		}
		entries := v.Entries()
		if at >= len(entries) || entries[at].Key != known {
			var found bool
			at, found = findKey(entries, key)
			if !found {
				out[i] = Null
				continue
			}
			known = entries[at].Key
		}
		out[i] = entries[at].Value
	}
	return len(values)
}

func findKey(entries []Entry, key string) (at int, found bool) {
	low, high := 0, len(entries)
	for low < high {
		middle := (low + high) >> 1
		switch order := CompareKeys(entries[middle].Key.Str(), key); {
		case order == 0:
			return middle, true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return 0, false
}

// CompareKeys orders map keys as AGE prints them: shorter first, then by bytes.
func CompareKeys(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// NewItems makes room for n items. Fill them in and pass them, or a prefix of
// them, to List or Path.
func NewItems(mem *ctx.Context, n int) []Value {
	checkSize(min(n, MaxSize) * ValueSize)
	// The spare word keeps the address of an empty slice inside the chunk.
	return ctx.Slice[Value](mem.Alloc(headerSize+max(n*ValueSize, 8))+headerSize, n)
}

// NewEntries makes room for n entries. Fill them in and pass them, or a prefix
// of them, to Map or SortedMap.
func NewEntries(mem *ctx.Context, n int) []Entry {
	return ctx.Slice[Entry](ctx.AddressOf(NewItems(mem, 2*n)), n)
}

// List seals items that came from NewItems.
func List(items []Value) Value { return seal(KindList, ctx.AddressOf(items), len(items)) }

// Path seals alternating vertices and edges that came from NewItems.
func Path(items []Value) Value { return seal(KindPath, ctx.AddressOf(items), len(items)) }

// ListOf makes a list in mem that shares the payloads of items.
func ListOf(mem *ctx.Context, items []Value) Value {
	own := NewItems(mem, len(items))
	copy(own, items)
	return List(own)
}

// Map sorts and seals entries that came from NewEntries. Of equal keys, the last wins.
func Map(entries []Entry) Value {
	if len(entries) < 2 {
		return SortedMap(entries)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return CompareKeys(a.Key.Str(), b.Key.Str()) })
	kept := 0
	for i, entry := range entries {
		if i+1 == len(entries) || entry.Key.Str() != entries[i+1].Key.Str() {
			entries[kept] = entry
			kept++
		}
	}
	return SortedMap(entries[:kept])
}

// SortedMap is Map for entries whose keys are already distinct and in order.
func SortedMap(entries []Entry) Value { return seal(KindMap, ctx.AddressOf(entries), len(entries)) }

func seal(kind Kind, first ctx.Ptr, n int) Value {
	v := pointing(kind, first-headerSize, n)
	*v.header() = header{size: headerSize, depth: 1}.with(v.children())
	return v
}

// with gives the header of a container that has gained some children.
func (h header) with(children []Value) header {
	size, summary := int(h.size)+len(children)*ValueSize, h
	for _, child := range children {
		switch kind := child.Kind(); {
		case kind < KindVertex:
		case kind < KindList:
			summary.hasEntities = true
		case kind.isContainer():
			inner := child.header()
			size += int(inner.size)
			summary.depth = max(summary.depth, inner.depth+1)
			summary.hasEntities = summary.hasEntities || inner.hasEntities
		default:
			size += padded(child.Len())
		}
	}
	checkSize(size)
	if summary.depth > MaxDepth {
		panic(fault.New(fault.Limit, "ValueTooDeep", "lists and maps may be nested at most %d deep", MaxDepth))
	}
	summary.size = uint32(size)
	return summary
}

func (v Value) header() *header { return ctx.At[header](v.payload()) }

// children views every value directly inside a container, a map's keys included. A packed list has none, and a virtual entity one more.
func (v Value) children() []Value {
	n := v.Len()
	if v.Kind() == KindMap {
		n = 2*n + int(v.meta/virtualBit&1)
	} else if v.IsPacked() {
		n = 0
	}
	return ctx.Slice[Value](v.payload()+headerSize, n)
}

func checkSize(bytes int) {
	if bytes > MaxSize {
		panic(tooLarge())
	}
}

func tooLarge() *fault.Error {
	return fault.New(fault.Limit, "ValueTooLarge", "the limit on the size of one value is %d MB", MaxSize>>20)
}

func padded(n int) int { return (n + 7) &^ 7 }
