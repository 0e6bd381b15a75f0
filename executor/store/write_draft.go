package store

import "github.com/ebbgraph/ebb/agtype/datum"

// A draft is a large value that a Writer has stored, and that nothing but the graph holds. No rollback
// stops at it, so its writer may extend it in place, or free it when it stores another.

// Writer is one item of a SET, in one run of its statement. The zero Writer is none.
type Writer uint64

// NewWriter returns one that has no drafts.
func (t *Txn) NewWriter() Writer {
	t.graph.lastWriter++
	return t.graph.lastWriter
}

// draftOf returns a property's value and, if that is a draft of w's, its record.
func (t *Txn) draftOf(w Writer, ref datum.Ref, key Key) (datum.Value, *datum.Draft) {
	if key == NoKey {
		return datum.Null, nil
	}
	stored := t.graph.PropertyAt(ref, key)
	if draft := datum.DraftOf(t.graph.valueMem, stored); draft != nil && draft.Writer == uint64(w) {
		return stored, draft
	}
	return stored, nil
}

// HasDraft reports whether a property's value is a draft of w's.
func (t *Txn) HasDraft(w Writer, ref datum.Ref, key Key) bool {
	_, draft := t.draftOf(w, ref, key)
	return draft != nil
}

// MakeDraft makes a draft of the value with a payload that w has just given a property.
func (t *Txn) MakeDraft(w Writer, ref datum.Ref, key Key) {
	t.boxDraft(w, ref, key, t.graph.PropertyAt(ref, key), 0)
}

// ReplaceDraft is SetProperty for a property that HasDraft, and a value with a payload.
func (t *Txn) ReplaceDraft(w Writer, ref datum.Ref, key Key, value datum.Value) {
	t.log.reserve()
	spare := 0
	if value.PayloadSize() > t.graph.PropertyAt(ref, key).PayloadSize() {
		spare = value.PayloadSize() / 2
	}
	t.boxDraft(w, ref, key, value, spare)
	t.logRevision(ref, key)
}

func (t *Txn) boxDraft(w Writer, ref datum.Ref, key Key, value datum.Value, spare int) {
	g := t.graph
	next := cell{kind: value.Kind()}
	if value.IsPacked() { // which cannot be extended, and has a home of its own
		next.word = datum.Box(g.homeOf(value), value)
	} else {
		next.word = datum.BoxDraft(g.valueMem, value, spare, uint64(w))
	}
	grp, row := g.locate(ref)
	g.release(grp.swap(row, key, next))
}

// ExtendDraft sets a property to the sum of some terms, if the first is its draft and the rest fit in that.
func (t *Txn) ExtendDraft(w Writer, ref datum.Ref, key Key, terms []datum.Value) bool {
	stored, draft := t.draftOf(w, ref, key)
	if draft == nil || terms[0] != stored {
		return false
	}
	t.log.reserve()
	if !draft.Extend(stored, terms[1:]) {
		return false
	}
	t.logRevision(ref, key)
	return true
}

func (t *Txn) logRevision(ref datum.Ref, key Key) {
	l, r := &t.log, record{0, ref, what(actionRevised, key)}
	if l.count == l.sealed || l.tail[l.count-1] != r {
		l.add(r)
	}
	t.Changes.PropertiesSet++
}
