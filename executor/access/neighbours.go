package access

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
)

// neighbours finds the edges between pairs of vertices. It reads the shorter of their lists,
// unless one vertex comes up often enough to repay a hash table of its own.
// So closing a triangle costs the same between hubs as anywhere.
type neighbours struct {
	run    *batch.Run
	ends   [2]pairEnd
	hashed hashedList
	cells  ctx.Vec[store.Link] // open-addressed, with one added to Other
}

// pairEnd is the first or the second vertices of some pairs.
type pairEnd struct {
	hop      store.Hop // to the other end
	vertices []datum.Ref
	degrees  []store.Degree
	// recent is the vertex that it had last, until the pair at runEnd. read is the links that have been read meanwhile.
	recent       datum.Ref
	runEnd, read int
	unhashable   bool
}

// hashedList names the links of one end. Within a run they only grow, so their number dates them.
type hashedList struct {
	vertex     datum.Ref
	end, links int
	run        int64
}

const mostHashedLinks = 1 << 15

// newNeighbours takes the hop from the first of a pair to the second.
func newNeighbours(run *batch.Run, hop store.Hop) neighbours {
	return neighbours{run: run, ends: [2]pairEnd{{hop: hop}, {hop: hop.Reversed()}}}
}

// begin makes room to be asked about n pairs at a time.
func (n *neighbours) begin(scratch *batch.Scratch, pairs int) {
	for i := range n.ends {
		n.ends[i].degrees = ctx.Make[store.Degree](scratch.Context, pairs)
	}
}

// pairSearch is where the edges that are found go.
type pairSearch struct {
	// first is the Origin of the first pair. With isAny, one edge for a pair is enough.
	first int
	isAny bool
	room  []Arc
	found int
}

// each gives the edges between pairs of vertices, in the order of the pairs, until take returns false. An arc's To is
// the second vertex, and its From is not set.
func (n *neighbours) each(from, to []datum.Ref, s pairSearch, take func([]Arc) bool) bool {
	n.ends[0].vertices, n.ends[1].vertices, n.ends[0].runEnd, n.ends[1].runEnd = from, to, 0, 0
	for pair, measured, more := 0, 0, true; pair < len(from); {
		if pair >= measured {
			measured = n.measure(pair)
		}
		links := [2]int{n.ends[0].degrees[pair].Links(), n.ends[1].degrees[pair].Links()}
		switch {
		case links[0] == 0 || links[1] == 0:
			pair++
		case n.isHashed(pair, links):
			pair, more = n.probe(pair, &s, take)
		default:
			pair, more = pair+1, n.scan(pair, links, &s, take)
		}
		if !more {
			return false
		}
	}
	n.run.Spend(len(from) >> 1)
	return s.found == 0 || take(s.room[:s.found])
}

// measure finds the degrees of some pairs from one on, and returns where it stopped. Those that a hash table will take need none.
func (n *neighbours) measure(first int) (end int) {
	const few, many, longRun = 2, 64, 16
	pairs := len(n.ends[0].vertices)
	end = min(first+many, pairs)
	for i := range n.ends {
		if vertices := n.ends[i].vertices; first+longRun < pairs && vertices[first] == vertices[first+longRun] {
			end = first + few
		}
	}
	for i := range n.ends {
		n.ends[i].hop.Expect(end - first)
		n.ends[i].hop.Degrees(n.ends[i].vertices[first:end], n.ends[i].degrees[first:end])
	}
	return end
}

// add reports whether the room is full.
func (s *pairSearch) add(pair int, edge, to datum.Ref) bool {
	s.room[s.found] = Arc{Edge: edge, To: to, Origin: int32(s.first + pair)}
	s.found++
	return s.found == len(s.room)
}

func (s *pairSearch) flush(take func([]Arc) bool) bool {
	s.found = 0
	return take(s.room)
}

// isHashed hashes one end of a pair, if the work done for it and the work to come would pay for that.
func (n *neighbours) isHashed(pair int, links [2]int) bool {
	const scanWork, hashWork = 16, 4 // for a pair, and for a link
	if h := &n.hashed; h.run == n.run.Number && h.vertex == n.ends[h.end].vertices[pair] && h.links == links[h.end] {
		return true
	}
	work := scanWork + min(links[0], links[1])
	for i := range n.ends {
		end := &n.ends[i]
		if pair >= end.runEnd {
			vertex := end.vertices[pair]
			if vertex != end.recent {
				end.recent, end.read, end.unhashable = vertex, 0, false
			}
			for end.runEnd = pair + 1; end.runEnd < len(end.vertices) && end.vertices[end.runEnd] == vertex; {
				end.runEnd++
			}
		}
		if end.read+(end.runEnd-pair)*work > hashWork*(links[i]+scanWork) && links[i] <= mostHashedLinks && !end.unhashable {
			end.read, end.unhashable = 0, !n.hash(hashedList{end.recent, i, links[i], n.run.Number})
			return !end.unhashable
		}
		end.read += work
	}
	return false
}

func cellOf(vertex datum.Ref) int { return int(vertex * 0x9E3779B1 >> 15) }

// hash gives up if there are so many parallel edges that reading the list is no worse.
func (n *neighbours) hash(list hashedList) bool {
	n.hashed = hashedList{}
	n.cells.Truncate(0)
	size := 2 << bits.Len(uint(list.links))
	if size <= 1<<9 { // so that most misses find an empty cell at once
		size *= 4
	}
	cells := n.cells.Extend(n.run.Mem, size)
	clear(cells)
	var room [32]Arc
	work, vertex := 0, [1]datum.Ref{list.vertex}
	for cursor := (ArcCursor{}); cursor.Vertex == 0; {
		found, _ := n.ends[list.end].hop.Read(vertex[:], &cursor, room[:])
		for _, arc := range room[:found] {
			at := cellOf(arc.To)
			for ; cells[at&(size-1)].Other != 0; at++ {
				work++
			}
			cells[at&(size-1)] = store.Link{Edge: arc.Edge, Other: arc.To + 1}
		}
		if work > 16*list.links {
			return false
		}
	}
	n.hashed = list
	n.run.Spend(list.links >> 2)
	return true
}

// probe takes the pairs that share the hashed vertex, and returns the first that does not.
func (n *neighbours) probe(pair int, s *pairSearch, take func([]Arc) bool) (next int, more bool) {
	cells, vertex := n.cells.Items(), n.hashed.vertex
	shared, sought, to := n.ends[n.hashed.end].vertices, n.ends[1-n.hashed.end].vertices, n.ends[1].vertices
	for ; pair < len(shared) && shared[pair] == vertex; pair++ {
		other := sought[pair]
		for at := cellOf(other); cells[at&(len(cells)-1)].Other != 0; at++ {
			cell := &cells[at&(len(cells)-1)]
			if cell.Other != other+1 || !n.ends[0].hop.Edges.PicksEdge(cell.Edge) {
				continue
			}
			if s.add(pair, cell.Edge, to[pair]) && !s.flush(take) {
				return pair, false
			}
			if s.isAny {
				break
			}
		}
	}
	return pair, true
}

func (n *neighbours) scan(pair int, links [2]int, s *pairSearch, take func([]Arc) bool) bool {
	near, far := &n.ends[0], &n.ends[1]
	if links[1] < links[0] {
		near, far = far, near
	}
	for cursor := (ArcCursor{}); cursor.Vertex == 0; {
		edge, work := near.hop.Seek(near.vertices[pair], far.vertices[pair], &cursor)
		n.run.Spend(work >> 2)
		if edge == store.NoRef {
			continue
		}
		if s.add(pair, edge, n.ends[1].vertices[pair]) && !s.flush(take) {
			return false
		}
		if s.isAny {
			break
		}
	}
	return true
}
