package hnsw

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/rank"
	"github.com/ebbgraph/ebb/executor/kernel"
)

// Walker is one search's own state, so that searches can interleave.
type Walker struct {
	*Graph
	Mem *ctx.Context

	goal     []float32
	spend    func(units int)
	topLayer int
	// nearest has what the last walk found, by distance from the least up. The next starts from those.
	nearest ctx.Vec[rank.Key]
	// frontier has complemented keys, so that the nearest is on top.
	frontier, found rank.Heap
	// isVisited has a bit for each node, and visited lists those that are set.
	isVisited ctx.Vec[uint64]
	visited   ctx.Vec[uint32]
}

// descentWidth is how many nodes a walk of an upper layer keeps. One alone often ends in the wrong cluster.
const descentWidth = 8

// Work is that of one distance.
func Work(dimensions int) int { return 2 + dimensions/32 }

// Nearest returns up to ef near nodes that pass a filter, by squared distance from the least up.
// It gives up, and returns nothing, if it has visited more than most.
func (w *Walker) Nearest(goal []float32, ef, most int, passes func(number uint32) bool, spend func(units int)) []rank.Key {
	if !w.start(goal, spend) {
		return nil
	}
	for layer := w.topLayer; layer > 0; layer-- {
		w.walk(layer, descentWidth, nil, math.MaxInt)
	}
	w.walk(0, ef, passes, most)
	return w.nearest.Items()
}

// start reports false if there is no point of the goal's dimension.
func (w *Walker) start(goal []float32, spend func(units int)) bool {
	entrance := w.entrance(len(goal))
	if entrance == nil {
		return false
	}
	w.goal, w.spend, w.topLayer = goal, spend, int(w.nodes.Items()[*entrance].level)
	clear(w.isVisited.Extend(w.Mem, w.nodes.Len()/64+1-w.isVisited.Len()))
	w.nearest.Truncate(0)
	w.nearest.Append(w.Mem, rank.NewKey(kernel.SquaredDistance(goal, w.Point(*entrance)), *entrance))
	return true
}

// walk is a best-first search of one layer. A nil filter passes all.
func (w *Walker) walk(layer, ef int, passes func(number uint32) bool, most int) {
	isVisited := w.isVisited.Items()
	for _, number := range w.visited.Items() {
		isVisited[number/64] = 0
	}
	w.visited.Truncate(0)
	w.frontier.Truncate(0)
	w.found.Truncate(0)
	for _, key := range w.nearest.Items() {
		w.visited.Append(w.Mem, key.Item())
		isVisited[key.Item()/64] |= 1 << (key.Item() % 64)
		w.reach(key, ef, passes)
	}
	w.nearest.Truncate(0)
	for w.frontier.Len() > 0 {
		from, before := ^w.frontier.Pop(), w.visited.Len()
		if w.found.Len() == ef && from > w.found.Top() {
			break
		} else if before > most {
			return
		}
		for _, number := range w.links(from.Item(), layer) {
			if bit := uint64(1) << (number % 64); isVisited[number/64]&bit == 0 {
				w.visited.Append(w.Mem, number)
				isVisited[number/64] |= bit
			}
		}
		for fresh := w.visited.Items()[before:]; len(fresh) > 0; {
			keys, n := w.measure(w.goal, fresh)
			for _, key := range keys[:n] {
				if w.found.Len() < ef || key < w.found.Top() {
					w.reach(key, ef, passes)
				}
			}
			fresh = fresh[n:]
		}
		w.spend(1 + (w.visited.Len()-before)*Work(len(w.goal)))
	}
	found := w.found.Drain()
	copy(w.nearest.Extend(w.Mem, len(found)), found)
}

func (w *Walker) reach(key rank.Key, ef int, passes func(number uint32) bool) {
	w.frontier.Push(w.Mem, ^key)
	if passes == nil || passes(key.Item()) {
		w.found.KeepLeast(w.Mem, key, ef)
	}
}
