package path

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/hashtable"
	"github.com/ebbgraph/ebb/executor/plan"
)

// failures remembers where a listing of walks has found nothing. The guide cannot see conditions that span several
// hops, so without this a listing would try the same hopeless endings after each of exponentially many beginnings.
type failures struct {
	entries ctx.Vec[failure]
	byHash  hashtable.Table
}

// situation is all that the rest of a walk depends on, between two repetitions.
type situation struct {
	// binding is the entry that stands for the vertices and edges which the condition on the whole may read.
	binding int32
	vertex  datum.Ref
	state   int32
	// detail is the number of edges in the segment, as far as its quantifier cares. In a binding, it is the edge.
	detail uint32
}

// failure has the best walk that came to a situation in vain. No worse one can do better from there.
type failure struct {
	situation
	distance float64
	length   int32
}

const (
	// noEntry marks a frame that is not remembered, and noBinding one that has bound nothing yet.
	noEntry, noBinding = -1, -2
	// bindingState is the state of an entry that is a binding.
	bindingState = -1
	// mostFailures bounds the memory. Past it, a listing is only slower.
	mostFailures = 1 << 16
)

func (m *failures) clear(mem *ctx.Context) {
	if m.entries.Len() > 0 {
		m.entries.Truncate(0)
		m.byHash.Free(mem)
	}
}

// entryFor returns the place of a situation, which it adds if there is room, or noEntry.
func (m *failures) entryFor(mem *ctx.Context, s situation) int32 {
	if s.binding == noEntry {
		return noEntry
	}
	hash := hashOf(s.vertex, s.state) ^ hashOf(datum.Ref(s.detail), ^s.binding)>>1
	for place, at := m.byHash.Next(hash, m.byHash.Start(hash)); place >= 0; place, at = m.byHash.Next(hash, at) {
		if m.entries.Items()[place].situation == s {
			return int32(place)
		}
	}
	place := m.entries.Len()
	if place == mostFailures {
		return noEntry
	}
	m.entries.Append(mem, failure{situation: s, distance: infinity})
	m.byHash.Insert(mem, hash, place)
	return int32(place)
}

// hasFailed finds the entry of the top frame, which is new, and reports whether a walk as good has failed there.
func (l *listing) hasFailed() bool {
	frames := l.frames.Items()
	f := &frames[len(frames)-1]
	f.binding, f.entry = noBinding, noEntry
	if len(frames) == 1 {
		return false
	}
	s, step := &l.segments[f.segment], &l.transitions[f.transition]
	f.binding = frames[len(frames)-2].binding
	if l.condition != nil && (step.isJunction || step.hop != nil && s.maxEdges == 1) {
		f.binding = l.failures.entryFor(l.mem, situation{f.binding, f.vertex, bindingState, uint32(f.edge)})
	}
	if int(f.edges)%len(s.hops) != 0 {
		return false
	}
	edges := int64(f.edges)
	if s.maxEdges == plan.Unbounded {
		edges = min(edges, s.minEdges)
	}
	f.entry = l.failures.entryFor(l.mem, situation{f.binding, f.vertex, f.state, uint32(edges)})
	return f.entry != noEntry && !f.beats(&l.failures.entries.Items()[f.entry])
}

// noteFailure records that no path goes on from a frame.
func (l *listing) noteFailure(f *frame) {
	if f.entry == noEntry {
		return
	}
	if failed := &l.failures.entries.Items()[f.entry]; f.beats(failed) {
		failed.distance, failed.length = f.distance, f.length
	}
}

// beats breaks a tie by length, since of two walks that cost the same, mostVisits keeps the shorter.
func (f *frame) beats(failed *failure) bool {
	return f.distance < failed.distance || f.distance == failed.distance && f.length < failed.length
}
