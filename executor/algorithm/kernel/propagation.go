package kernel

import "github.com/ebbgraph/ebb/ctx"

// tally sums weights by a number, for one vertex at a time.
type tally struct {
	sums   []float64
	isUsed []uint8
	used   []int32
}

func (w *Work) newTally(n int) *tally {
	return &tally{w.Floats(n), ctx.MakeZero[uint8](w.Mem, n), w.Ints(n + 1)[:0]}
}

func (t *tally) add(number int32, weight float64) {
	if t.isUsed[number] == 0 {
		t.isUsed[number], t.used = 1, t.used[:len(t.used)+1]
		t.used[len(t.used)-1] = number
	}
	t.sums[number] += weight
}

// addArcs adds the arcs that lead from a vertex to others, by the numbers of those. It has no branch that is hard to predict.
func (t *tally) addArcs(g *Graph, v int32, numbers []int32) {
	sums, isUsed, used, count, first := t.sums, t.isUsed, t.used[:cap(t.used)], len(t.used), g.Offsets[v]
	for at, to := range g.Neighbours(v) {
		if to == v {
			continue
		}
		number := numbers[to]
		used[count] = number
		count += 1 - int(isUsed[number])
		isUsed[number] = 1
		sums[number] += g.Weight(first + int32(at))
	}
	t.used = used[:count]
}

func (t *tally) reset() {
	for _, number := range t.used {
		t.sums[number], t.isUsed[number] = 0, 0
	}
	t.used = t.used[:0]
}

// PropagateLabels has each vertex in turn take the label that weighs most among those that it leads to,
// and the lowest of equals. Labels are below the number of vertices. influence weighs each vertex, or is nil.
func (w *Work) PropagateLabels(g Graph, labels []int32, influence []float64, iterations int) Outcome {
	votes := w.newTally(len(labels))
	for iteration := range iterations {
		isStill := true
		for v := range int32(len(labels)) {
			for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
				to, weight := g.Targets[arc], g.Weight(arc)
				if influence != nil {
					weight = float64(weight * influence[to])
				}
				votes.add(labels[to], weight)
			}
			best, most := labels[v], -1.0
			for _, label := range votes.used {
				if sum := votes.sums[label]; sum > most || sum == most && label < best {
					best, most = label, sum
				}
			}
			votes.reset()
			isStill, labels[v] = isStill && best == labels[v], best
			w.Tick(4 + 4*g.Degree(v))
		}
		if isStill {
			return Outcome{iteration + 1, true}
		}
	}
	return Outcome{iterations, false}
}
