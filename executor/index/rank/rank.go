// Package rank keeps the best of many scored items.
package rank

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Key is a number that is not negative, with an item. Keys compare as their numbers do, and then as their items.
type Key uint64

// NewKey makes a Key.
func NewKey(number float32, item uint32) Key { return Key(math.Float32bits(number))<<32 | Key(item) }

// Number returns the number.
func (k Key) Number() float32 { return math.Float32frombits(uint32(k >> 32)) }

// Item returns the item.
func (k Key) Item() uint32 { return uint32(k) }

// Heap has its greatest Key on top. For the least, complement the keys. The zero Heap is empty.
type Heap struct{ ctx.Vec[Key] }

// Top returns the greatest key.
func (h *Heap) Top() Key { return h.Items()[0] }

// Push adds a key.
func (h *Heap) Push(mem *ctx.Context, key Key) {
	h.Append(mem, key)
	keys, at := h.Items(), h.Len()-1
	for ; at > 0 && keys[(at-1)/2] < key; at = (at - 1) / 2 {
		keys[at] = keys[(at-1)/2]
	}
	keys[at] = key
}

// KeepLeast adds a key, and drops the greatest if there are then more than most.
func (h *Heap) KeepLeast(mem *ctx.Context, key Key, most int) {
	if h.Len() < most {
		h.Push(mem, key)
	} else if most > 0 && key < h.Top() {
		sink(h.Items(), 0, key)
	}
}

// Pop takes the greatest key.
func (h *Heap) Pop() Key {
	keys, last := h.Items(), h.Len()-1
	top := keys[0]
	sink(keys, 0, keys[last])
	h.Truncate(last)
	return top
}

// Drain empties the heap, and views its keys from the least up, until the next Push.
func (h *Heap) Drain() []Key {
	keys := h.Items()
	for i := len(keys) - 1; i >= 0; i-- {
		keys[i] = h.Pop()
	}
	return keys
}

// Order makes a heap of keys that were appended, in linear time.
func (h *Heap) Order() {
	keys := h.Items()
	for at := len(keys)/2 - 1; at >= 0; at-- {
		sink(keys, at, keys[at])
	}
}

func sink(keys []Key, at int, key Key) {
	for child := 2*at + 1; child < len(keys); at, child = child, 2*child+1 {
		if child+1 < len(keys) && keys[child+1] > keys[child] {
			child++
		}
		if keys[child] <= key {
			break
		}
		keys[at] = keys[child]
	}
	keys[at] = key
}
