package semantic

import (
	"cmp"
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/hnsw"
	"github.com/ebbgraph/ebb/executor/index/image"
	"github.com/ebbgraph/ebb/executor/index/rank"
	"github.com/ebbgraph/ebb/executor/kernel"
	"github.com/ebbgraph/ebb/executor/similarity"
	"github.com/ebbgraph/ebb/executor/store"
)

// vectors is the structure of a vector index. It has its own copy of each vector, which a tombstone still needs.
type vectors struct {
	x     *Index
	world *hnsw.Graph
}

func newVectors(x *Index) *vectors { return &vectors{x, hnsw.New(x.entryMem, x.M, x.EfConstruction)} }

// vectorOf returns nil for a value that the index leaves out.
func (v *vectors) vectorOf(value datum.Value, scratch *ctx.Context) []float32 {
	if value.Kind() != datum.KindList || value.Len() > datum.MaxPacked || value.Len() != cmp.Or(v.x.Dimensions, value.Len()) {
		return nil
	}
	if vector := similarity.Floats(scratch, value); v.x.Measure.Flaw(vector) == "" {
		return vector
	}
	return nil
}

func (v *vectors) pointOf(value datum.Value, scratch *ctx.Context) []float32 {
	if vector := v.vectorOf(value, scratch); vector != nil {
		return v.x.Measure.Place(scratch, vector)
	}
	return nil
}

func (v *vectors) add(number uint32, values []datum.Value, scratch *ctx.Context, spend func(units int)) {
	if point := v.pointOf(values[0], scratch); point != nil {
		v.world.Add(number, point, spend)
	} else {
		v.world.Skip(int(number) + 1)
	}
}

func (v *vectors) show(uint32, bool) {}

func (v *vectors) write(w *image.Writer) { v.world.Write(w, v.x.entries.Len()) }

func (v *vectors) read(r *image.Reader, scratch *ctx.Context, spend func(units int)) {
	entities := v.x.newReader()
	v.world.Read(r, v.x.entries.Len(), func(number uint32) []float32 {
		scratch.Rewind(ctx.Mark{})
		if e := v.x.entries.Items()[number]; e.isShown && entities.read(e.ref) {
			return v.pointOf(entities.values[0], scratch)
		}
		return nil
	}, spend)
}

const (
	defaultEf = 128
	// exactBelow is about as many entries as a walk would visit anyway.
	exactBelow = 2000
	// rescored is how many candidates beyond those wanted get their scores, which round otherwise than distances do.
	rescored = 8
)

func (v *vectors) search(s *search) {
	query := v.queryOf(s)
	if s.Most == 0 {
		return
	}
	// Scores come from the entities' own values, so they are those of vector.similarity.
	score := func(ref datum.Ref) {
		mark := s.mem.Mark()
		var score float32
		vector, isValid := similarity.Floats(s.mem, s.values[0]), false
		if len(vector) == len(query) {
			score, isValid = s.Measure.Score(vector, query)
		}
		s.mem.Rewind(mark)
		if isValid {
			s.found(ref, score)
		}
		s.spend(s.work())
	}
	goal, wanted := s.Measure.Place(s.mem, query), min(s.Most, s.shown)+rescored
	nearest := v.walk(s, goal, max(cmp.Or(s.Ef, defaultEf), wanted))
	if len(nearest) < wanted {
		nearest = v.scan(s, goal, wanted)
	}
	for _, key := range nearest[:min(len(nearest), wanted)] {
		if ref := s.entries.Items()[key.Item()].ref; s.read(ref) {
			score(ref)
		}
	}
	s.eachVisiblePending(func(ref datum.Ref) {
		if s.isAmong(ref) {
			score(ref)
		}
	})
}

func (v *vectors) queryOf(s *search) []float32 {
	query := similarity.Floats(s.mem, s.query)
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New(fault.Argument, "InvalidVector", "the query vector "+format, args...)
	}
	switch flaw := s.Measure.Flaw(query); {
	case flaw != "":
		panic(invalid("%s", flaw))
	case s.Dimensions > 0 && len(query) != s.Dimensions:
		panic(invalid("has %d dimensions, but the index %q is for %d", len(query), s.Name, s.Dimensions))
	case len(query) > datum.MaxPacked:
		panic(invalid("has %d dimensions, but an index covers at most %d", len(query), datum.MaxPacked))
	}
	return query
}

// walk searches the graph, unless a scan would cost less. It gives up once it has cost as much as one.
func (v *vectors) walk(s *search, goal []float32, ef int) []rank.Key {
	candidates := s.shown
	if s.among != nil {
		candidates = min(candidates, s.Among.Len())
	}
	if candidates < exactBelow || candidates < ef*s.M/2 {
		return nil
	}
	entity, isHidden := ctx.Make[datum.Value](s.mem, 1), ctx.MakeZero[bool](s.mem, 1)
	walker := hnsw.Walker{Graph: v.world, Mem: s.mem}
	most := candidates
	if s.Hide != nil { // a walk tests one entity at a time, at many times the cost
		most = max(candidates/8, ef*s.M)
	}
	return walker.Nearest(goal, ef, most, func(number uint32) bool {
		e := &s.entries.Items()[number]
		if !e.isShown || !s.isAmong(e.ref) {
			return false
		}
		if s.Hide != nil {
			entity[0] = s.graph.Entity(e.ref)
			s.Hide(entity, isHidden)
		}
		return !isHidden[0]
	}, s.spend)
}

// scan is the exact search.
func (v *vectors) scan(s *search, goal []float32, wanted int) []rank.Key {
	var nearest rank.Heap
	visible := s.newSieve(func(_ datum.Ref, number uint32) {
		nearest.KeepLeast(s.mem, rank.NewKey(kernel.SquaredDistance(goal, v.world.Point(number)), number), wanted)
	})
	offer := func(number uint32) {
		if e := s.entries.Items()[number]; e.isShown && len(v.world.Point(number)) == len(goal) {
			visible.add(e.ref, number)
		}
		s.spend(hnsw.Work(len(goal)))
	}
	for number := 0; s.among == nil && number < s.entries.Len(); number++ {
		offer(uint32(number))
	}
	for i, word := range s.among {
		for ; word != 0; word &= word - 1 {
			ref := datum.Ref(64*i + bits.TrailingZeros64(word))
			if slot := s.pageOf(ref).entries[ref%store.GroupRows]; slot != 0 {
				offer(slot - 1)
			}
		}
	}
	visible.flush()
	return nearest.Drain()
}
