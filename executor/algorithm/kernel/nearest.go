package kernel

import "math"

// Descent is the settings of NearestNeighbours.
type Descent struct {
	// Limits has the share of the lists that must change for there to be another iteration.
	Limits
	Keep int
	// SampleRate is the share of a list that an iteration follows. RandomJoins is the vertices tried at random beside those.
	SampleRate  float64
	RandomJoins int
	Random      Random
	// Similarity must account for its own work.
	Similarity func(a, b int32) float64
}

const (
	// Up to exactVertices, comparing all pairs costs little more than the descent.
	exactVertices = 2048
	// Lists shorter than leastListed lead to too few others, and the descent stalls.
	leastListed = 16
)

// Listed is how long the lists are when each of n vertices is to keep some matches.
func Listed(n, keep int) int { return max(0, min(n-1, max(keep, leastListed))) }

// NearestNeighbours finds the most similar of n vertices for each, and counts the comparisons. Past a few
// thousand it is the approximate descent of Dong, Charikar and Li, which tries the neighbours of neighbours.
// A list may be longer than was asked for.
func (w *Work) NearestNeighbours(n int, d Descent) (lists Shortlists, comparisons int, outcome Outcome) {
	size := Listed(n, d.Keep)
	lists = w.newShortlists(n, size)
	if n <= max(exactVertices, 4*size*size) {
		for a := range int32(n) {
			for b := range a {
				score := d.Similarity(a, b)
				lists.offer(a, Match{Score: score, Vertex: b})
				lists.offer(b, Match{Score: score, Vertex: a})
			}
		}
		return lists, n * (n - 1) / 2, Outcome{1, true}
	}
	s := descent{Work: w, Descent: d, lists: lists}
	width := 2 * int(math.Ceil(d.SampleRate*float64(size)))
	fresh, old := w.newShortlists(n, width), w.newShortlists(n, width)
	s.joinAtRandom(n, size)
	for outcome.Iterations < d.Iterations && !outcome.Converged {
		s.changes = 0
		s.sample(n, fresh, old)
		for v := range int32(n) {
			for at, a := range fresh.of(v) {
				s.joinAll(a.Vertex, fresh.of(v)[:at])
				s.joinAll(a.Vertex, old.of(v))
			}
		}
		s.joinAtRandom(n, d.RandomJoins)
		outcome = Outcome{outcome.Iterations + 1, float64(s.changes) <= d.Tolerance*float64(n*size)}
	}
	return lists, s.comparisons, outcome
}

type descent struct {
	*Work
	Descent
	lists                Shortlists
	comparisons, changes int
}

// sample picks, for each vertex, some of those that it lists or that list it. Those that were
// picked as new are then old, since two old ones have been compared already.
func (s *descent) sample(n int, fresh, old Shortlists) {
	for i := range fresh.matches {
		fresh.matches[i] = Match{Score: -1, Vertex: None}
	}
	copy(old.matches, fresh.matches)
	for v := range int32(n) {
		for _, match := range s.lists.of(v) {
			picks, draw := &old, float64(s.Random.next()>>11)
			if match.isNew {
				picks = &fresh
			}
			if match.Vertex != None {
				picks.offerOnce(v, Match{Score: draw, Vertex: match.Vertex})
				picks.offerOnce(match.Vertex, Match{Score: draw, Vertex: v})
			}
		}
		s.Tick(32 * s.lists.size)
	}
	for v := range int32(n) {
		list := s.lists.of(v)
		for i := range list {
			list[i].isNew = list[i].isNew && !fresh.has(v, list[i].Vertex)
		}
		s.Tick(8 * len(list))
	}
}

func (s *descent) joinAtRandom(n, times int) {
	for v := range int32(n) {
		for range times {
			s.join(v, int32((int(v)+1+s.Random.below(n-1))%n))
		}
	}
}

func (s *descent) joinAll(a int32, others []Match) {
	for _, b := range others {
		if a|b.Vertex >= 0 && a != b.Vertex {
			s.join(a, b.Vertex)
		}
	}
}

func (s *descent) join(a, b int32) {
	score := s.Similarity(a, b)
	s.comparisons++
	s.changes += s.lists.offerOnce(a, Match{score, b, true}) + s.lists.offerOnce(b, Match{score, a, true})
}

func (s *Shortlists) has(v, other int32) bool {
	list := s.of(v)
	for i := range list {
		if list[i].Vertex == other {
			return true
		}
	}
	return false
}

// offerOnce is offer for a match that may be listed already. It returns 1 if it was taken.
func (s *Shortlists) offerOnce(v int32, match Match) int {
	if !s.admits(v, match) || s.has(v, match.Vertex) {
		return 0
	}
	replaceWorst(s.of(v), match)
	return 1
}
