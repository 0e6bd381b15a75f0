package kernel

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Match is a vertex that is like another.
type Match struct {
	Score  float64
	Vertex int32
	// isNew is for the descent of NearestNeighbours.
	isNew bool
}

func (m *Match) isWorse(other *Match) bool {
	return m.Score < other.Score || m.Score == other.Score && m.Vertex > other.Vertex
}

// Shortlists keeps the best few matches of each vertex. Each list is a heap with its worst first, until it is sorted.
type Shortlists struct {
	matches []Match
	size    int
}

func (w *Work) newShortlists(n, size int) Shortlists {
	s := Shortlists{ctx.Make[Match](w.Mem, n*size), size}
	for i := range s.matches {
		s.matches[i] = Match{Score: math.Inf(-1), Vertex: None}
		w.Tick(1)
	}
	return s
}

func (s *Shortlists) of(v int32) []Match { return s.matches[int(v)*s.size:][:s.size] }

func (s *Shortlists) admits(v int32, match Match) bool {
	return s.size > 0 && s.matches[int(v)*s.size].isWorse(&match)
}

func (s *Shortlists) offer(v int32, match Match) {
	if s.admits(v, match) {
		replaceWorst(s.of(v), match)
	}
}

func replaceWorst(list []Match, match Match) {
	at := 0
	for child := 1; child < len(list); child = 2*at + 1 {
		if child+1 < len(list) && list[child+1].isWorse(&list[child]) {
			child++
		}
		if !list[child].isWorse(&match) {
			break
		}
		list[at], at = list[child], child
	}
	list[at] = match
}

// Sort ends the lists. It returns them end to end, each of one size, with its best first and then any places that name None.
func (s *Shortlists) Sort(w *Work) (matches []Match, size int) {
	for first := 0; first < len(s.matches); first += s.size {
		list := s.matches[first:][:s.size]
		for end := len(list) - 1; end > 0; end-- {
			worst := list[0]
			replaceWorst(list[:end], list[end])
			list[end] = worst
		}
		w.Tick(8 * s.size)
	}
	return s.matches, s.size
}
