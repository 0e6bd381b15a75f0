package batch

import (
	"math/bits"

	"github.com/ebbgraph/ebb/executor/plan"
)

// MaxRows is the most rows in a batch, whatever the settings allow.
const MaxRows = 4096

// Rows picks rows of the current batch by number.
type Rows = []int32

var everyRow = func() (rows [MaxRows]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// First picks the first n rows.
func First(n int) Rows { return everyRow[:n:n] }

// Gather makes a vector of the values at rows, which must not be empty.
func (s *Scratch) Gather(from Vector, rows Rows) Vector {
	if len(rows) == 1 {
		return from[rows[0]:][:1]
	}
	out := s.Vector(len(rows))
	for i, row := range rows {
		out[i] = from[row]
	}
	return out
}

// Pick is like Gather, for rows that are distinct and in order. It copies only if they have gaps.
func (s *Scratch) Pick(from Vector, rows Rows) Vector {
	if first := int(rows[0]); int(rows[len(rows)-1])-first == len(rows)-1 {
		return from[first : first+len(rows)]
	}
	return s.Gather(from, rows)
}

// SlotSet is a set of slots. The zero SlotSet is empty.
type SlotSet struct{ words []uint64 }

// Add adds slots to the set.
func (s *SlotSet) Add(slots ...plan.Slot) {
	for _, slot := range slots {
		for int(slot>>6) >= len(s.words) {
			s.words = append(s.words, 0)
		}
		s.words[slot>>6] |= 1 << (slot & 63)
	}
}

// Has reports whether a slot is in the set. plan.NoSlot never is.
func (s *SlotSet) Has(slot plan.Slot) bool {
	return slot >= 0 && int(slot>>6) < len(s.words) && s.words[slot>>6]&(1<<(slot&63)) != 0
}

// Take removes a slot, and reports whether it was there.
func (s *SlotSet) Take(slot plan.Slot) bool {
	had := s.Has(slot)
	if had {
		s.words[slot>>6] &^= 1 << (slot & 63)
	}
	return had
}

// List returns the slots in order.
func (s *SlotSet) List() []plan.Slot {
	count := 0
	for _, word := range s.words {
		count += bits.OnesCount64(word)
	}
	slots := make([]plan.Slot, 0, count)
	for i, word := range s.words {
		for ; word != 0; word &= word - 1 {
			slots = append(slots, plan.Slot(i<<6+bits.TrailingZeros64(word)))
		}
	}
	return slots
}

// Held saves some of the frame's vectors while the frame is used for other batches.
type Held struct {
	Slots   []plan.Slot
	Vectors []Vector
}

// NewHeld makes a holder for slots.
func NewHeld(slots []plan.Slot) Held { return Held{slots, make([]Vector, len(slots))} }

// Hold takes the vectors from the frame.
func (h *Held) Hold(r *Run) {
	for i, slot := range h.Slots {
		h.Vectors[i] = r.Frame[slot]
	}
}

// Restore puts the held vectors in the frame.
func (h *Held) Restore(r *Run) {
	for i, slot := range h.Slots {
		r.Frame[slot] = h.Vectors[i]
	}
}

// BindRow makes one of the held rows the current batch.
func (h *Held) BindRow(r *Run, row int) {
	for i, slot := range h.Slots {
		r.Frame[slot] = h.Vectors[i][row:][:1]
	}
}

// BindRange makes a stretch of the held rows the current batch.
func (h *Held) BindRange(r *Run, from, to int) {
	for i, slot := range h.Slots {
		r.Frame[slot] = h.Vectors[i][from:to]
	}
}

// BindRows makes some of the held rows, repeated at will, the current batch.
func (h *Held) BindRows(s *Scratch, rows Rows) {
	for i, slot := range h.Slots {
		s.run.Frame[slot] = s.Gather(h.Vectors[i], rows)
	}
}

// Fresh holds unset vectors of n rows, for the caller to fill.
func (h *Held) Fresh(s *Scratch, n int) {
	for i := range h.Vectors {
		h.Vectors[i] = s.Vector(n)
	}
}
