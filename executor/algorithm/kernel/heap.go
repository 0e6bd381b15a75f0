package kernel

import "github.com/ebbgraph/ebb/ctx"

// heap is a priority queue of numbered items whose keys can be lowered.
type heap struct {
	entries []heapEntry
	// after has each item's place plus one, or zero if it is not in the queue.
	after []int32
}

type heapEntry struct {
	key  float64
	item int32
}

// reserve makes room for the items below n.
func (h *heap) reserve(w *Work, n int) {
	if n <= len(h.after) {
		return
	}
	n = max(n, 2*len(h.after))
	entries, after := ctx.Make[heapEntry](w.Mem, n), w.Ints(n)
	copy(after, h.after)
	h.entries, h.after = entries[:copy(entries, h.entries)], after
}

// put adds an item, or lowers its key.
func (h *heap) put(item int32, key float64) {
	at := int(h.after[item]) - 1
	if at < 0 {
		at = len(h.entries)
		h.entries = h.entries[:at+1]
	}
	h.rise(at, heapEntry{key, item})
}

func (h *heap) rise(at int, entry heapEntry) {
	entries, after := h.entries, h.after
	for at > 0 {
		parent := (at - 1) >> 1
		if entries[parent].key <= entry.key {
			break
		}
		entries[at] = entries[parent]
		after[entries[at].item] = int32(at + 1)
		at = parent
	}
	entries[at], after[entry.item] = entry, int32(at+1)
}

// pop takes the item with the least key. The gap sinks to a leaf first, which saves a comparison at each level.
func (h *heap) pop() int32 {
	entries, after := h.entries, h.after
	least, last := entries[0].item, len(entries)-1
	h.entries, after[least] = entries[:last], 0
	at := 0
	for child := 1; child < last; child = 2*at + 1 {
		if child+1 < last && entries[child+1].key < entries[child].key {
			child++
		}
		entries[at] = entries[child]
		after[entries[at].item] = int32(at + 1)
		at = child
	}
	if last > 0 {
		h.rise(at, entries[last])
	}
	return least
}
