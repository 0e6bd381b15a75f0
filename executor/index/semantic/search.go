package semantic

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/rank"
	"github.com/ebbgraph/ebb/executor/store"
)

// Request is what a search takes besides its query.
type Request struct {
	// Most is how many of the best are wanted.
	Most int
	// Among is a list of the only entities that may be found, or null.
	Among datum.Value
	// Ef is how many candidates a vector search keeps, or zero for the default.
	Ef int
	// Hide marks the entities that policies hide. It is nil if there are none.
	Hide func(entities []datum.Value, isHidden []bool)
}

// search is one search's own state, so that searches can interleave.
type search struct {
	Request
	reader
	query datum.Value
	mem   *ctx.Context // a Bump
	spend func(units int)
	// among has a bit for each ref, or is nil.
	among []uint64
	// hits has complemented keys until the end, so that the worst is on top.
	hits rank.Heap
}

// Hit returns the entity of a key that Search gave, and its score.
func Hit(key rank.Key) (ref datum.Ref, score float32) { return ^datum.Ref(key.Item()), key.Number() }

// Search returns the best entities, as a heap in mem, which must be a Bump. Of equal scores, the lower ref is the better.
func (x *Index) Search(t *store.Txn, query datum.Value, request Request, mem *ctx.Context, spend func(units int)) rank.Heap {
	x.CatchUp(t, spend)
	// A transaction that has written has the graph to itself. Once it has paid as much for its pending
	// entities as absorbing them would cost, it does that.
	if x.pending > leastTombstones && t.Now() > 0 && x.searching == 0 {
		x.detours++
		if x.detours > tuning[x.Method].detours {
			x.refresh(spend)
		}
	}
	x.searching++
	defer func() { x.searching-- }()

	s := &search{Request: request, reader: x.newReader(), query: query, mem: mem, spend: spend}
	if !s.Among.IsNull() {
		s.markAmong()
	}
	x.structure.search(s)
	for i := range s.hits.Items() {
		s.hits.Items()[i] = ^s.hits.Items()[i]
	}
	s.hits.Order()
	return s.hits
}

func (s *search) markAmong() {
	s.among = ctx.MakeZero[uint64](s.mem, s.pages.Len()*store.GroupRows/64+1)
	for _, entity := range s.Among.All() {
		if entity.Kind() == s.Kind && s.pageOf(entity.Ref()) != nil {
			s.among[entity.Ref()/64] |= 1 << (entity.Ref() % 64)
		}
	}
	s.spend(s.Among.Len())
}

func (s *search) isAmong(ref datum.Ref) bool {
	return s.among == nil || s.among[ref/64]>>(ref%64)&1 != 0
}

// found offers a hit.
func (s *search) found(ref datum.Ref, score float32) {
	key := ^rank.NewKey(score, uint32(^ref))
	if s.Most >= s.shown+s.pending { // all are kept, so they need no order yet
		s.hits.Append(s.mem, key)
	} else {
		s.hits.KeepLeast(s.mem, key, s.Most)
	}
}

// sieve passes on the entities that policies do not hide, testing a batch at a time.
type sieve struct {
	*search
	visit    func(ref datum.Ref, number uint32)
	entities []datum.Value
	numbers  []uint32
	isHidden []bool
}

func (s *search) newSieve(visit func(ref datum.Ref, number uint32)) *sieve {
	const batch = 256
	v := &sieve{search: s, visit: visit}
	if s.Hide != nil {
		v.entities, v.numbers, v.isHidden = ctx.Make[datum.Value](s.mem, batch)[:0], ctx.Make[uint32](s.mem, batch), ctx.Make[bool](s.mem, batch)
	}
	return v
}

// add takes a live entity, with a number to hand on.
func (v *sieve) add(ref datum.Ref, number uint32) {
	if v.Hide == nil {
		v.visit(ref, number)
		return
	}
	v.numbers[len(v.entities)] = number
	v.entities = append(v.entities, v.graph.Entity(ref))
	if len(v.entities) == cap(v.entities) {
		v.flush()
	}
}

func (v *sieve) flush() {
	if len(v.entities) == 0 {
		return
	}
	v.Hide(v.entities, v.isHidden)
	for i, entity := range v.entities {
		if !v.isHidden[i] {
			v.visit(entity.Ref(), v.numbers[i])
		}
	}
	v.entities = v.entities[:0]
}

// eachVisiblePending visits the pending entities that are covered and not hidden, having read their values.
func (s *search) eachVisiblePending(visit func(ref datum.Ref)) {
	if s.pending == 0 {
		return
	}
	visible := s.newSieve(func(ref datum.Ref, _ uint32) {
		if s.read(ref) {
			visit(ref)
		}
	})
	s.eachPending(func(_ *page, ref datum.Ref) {
		if s.graph.Holds(ref) && s.graph.Entity(ref).Kind() == s.Kind {
			visible.add(ref, 0)
		}
		s.spend(1)
	})
	visible.flush()
}
