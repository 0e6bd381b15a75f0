package access

import (
	"math/bits"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/store"
)

// neighbours finds the edges between two vertices, oldest first. It reads the shorter of
// their lists, until one vertex has come up often enough to repay a hash table of its own.
// So closing a triangle costs the same between hubs as anywhere.
type neighbours struct {
	// recent has each end as it was last, with the links read since it changed.
	recent [2]struct {
		vertex datum.Ref
		read   int
	}
	hashed linkList
	cells  ctx.Vec[uint32] // open-addressed positions in that list, plus one
}

// linkList names one side of a vertex. Within a run a list only grows, so its length dates it.
type linkList struct {
	vertex datum.Ref
	side   store.Side
	length int
	run    int64
}

type neighbourSearch struct {
	vertex, sought, edge datum.Ref
	side                 store.Side
	isHashed             bool
	at                   int
}

const mostHashedLinks = 1 << 15

func (n *neighbours) search(run *batch.Run, from, to datum.Ref, side store.Side) neighbourSearch {
	lists := [2]linkList{
		{from, side, len(run.Graph.Links(from, side)), run.Number},
		{to, side.Opposite(), len(run.Graph.Links(to, side.Opposite())), run.Number},
	}
	shorter := 0
	if lists[1].length < lists[0].length {
		shorter = 1
	}
	for end := range lists {
		list, recent := &lists[end], &n.recent[end]
		if recent.vertex != list.vertex {
			recent.vertex, recent.read = list.vertex, 0
		}
		if n.hashed != *list && recent.read > 4*list.length+64 && list.length <= mostHashedLinks {
			n.hash(run, *list)
			recent.read = 0
		}
		if n.hashed == *list && list.length > 0 {
			sought := lists[1-end].vertex
			return neighbourSearch{vertex: list.vertex, sought: sought, side: list.side, isHashed: true, at: cellOf(sought)}
		}
	}
	n.recent[0].read += lists[shorter].length
	n.recent[1].read += lists[shorter].length
	return neighbourSearch{vertex: lists[shorter].vertex, sought: lists[1-shorter].vertex, side: lists[shorter].side}
}

func cellOf(vertex datum.Ref) int { return int(vertex * 0x9E3779B1 >> 15) }

func (n *neighbours) hash(run *batch.Run, list linkList) {
	n.hashed = linkList{}
	n.cells.Truncate(0)
	cells := n.cells.Extend(run.Mem, 2<<bits.Len(uint(list.length)))
	clear(cells)
	work := 0
	for position, link := range run.Graph.Links(list.vertex, list.side) {
		at := cellOf(link.Other)
		for ; cells[at&(len(cells)-1)] != 0; at++ {
			work++
		}
		if work > 16*list.length { // so many parallel edges that reading the list is no worse
			return
		}
		cells[at&(len(cells)-1)] = uint32(position + 1)
	}
	n.hashed = list
	run.Spend(list.length >> 2)
}

// next moves a search on to its next edge, and reports whether there is one.
func (n *neighbours) next(run *batch.Run, s *neighbourSearch) bool {
	links := run.Graph.Links(s.vertex, s.side)
	if s.isHashed {
		for cells := n.cells.Items(); ; {
			position := cells[s.at&(len(cells)-1)]
			s.at++
			if position == 0 {
				return false
			} else if link := links[position-1]; link.Other == s.sought {
				s.edge = link.Edge
				return true
			}
		}
	}
	for s.at < len(links) {
		part, sought := links[s.at:min(len(links), s.at+linksPerCheckpoint)], s.sought
		for read, link := range part {
			if link.Other == sought {
				s.at, s.edge = s.at+read+1, link.Edge
				run.Spend(read >> 2)
				return true
			}
		}
		s.at += len(part)
		run.Spend(len(part) >> 2)
	}
	return false
}
