package kernel

import "math"

// Limits end an algorithm that iterates.
type Limits struct {
	Iterations int
	Tolerance  float64
}

// Outcome says how it ended.
type Outcome struct {
	Iterations int
	Converged  bool
}

// flow passes an amount from each vertex along its arcs.
type flow struct {
	*Work
	g Graph
	// sources has each arc's. One flat loop is much quicker than a short one for each vertex, whose end is hard to predict.
	sources []int32
	// portions is what one unit of weight takes of its vertex's amount. It is zero at a dead end.
	portions, shares, received []float64
}

func (w *Work) newFlow(g Graph, divides bool) *flow {
	n := g.Vertices()
	f := &flow{Work: w, g: g, sources: w.Ints(len(g.Targets)), portions: w.Degrees(g), shares: w.Floats(n), received: w.Floats(n)}
	for v := range int32(n) {
		for arc, end := g.Offsets[v], g.Offsets[v+1]; arc < end; arc++ {
			f.sources[arc] = v
		}
		if !divides {
			f.portions[v] = 1
		} else if f.portions[v] > 0 {
			f.portions[v] = 1 / f.portions[v]
		}
	}
	return f
}

// pass returns what each vertex receives. The result lasts until the next pass.
func (f *flow) pass(amounts []float64) []float64 {
	shares, portions := f.shares[:len(amounts)], f.portions[:len(amounts)]
	for v, amount := range amounts {
		shares[v] = amount * portions[v]
	}
	clear(f.received)
	f.Tick(1 + len(amounts))
	for from := 0; from < len(f.sources); from += stepsPerCheckpoint {
		to := min(from+stepsPerCheckpoint, len(f.sources))
		if f.g.Weights == nil {
			scatter(f.received, shares, f.sources[from:to], f.g.Targets[from:to])
		} else {
			scatterWeighted(f.received, shares, f.sources[from:to], f.g.Targets[from:to], f.g.Weights[from:to])
		}
		f.Tick(to - from)
	}
	return f.received
}

//go:noinline
func scatter(received, shares []float64, sources, targets []int32) {
	targets = targets[:len(sources)]
	for arc, source := range sources {
		received[targets[arc]] += shares[source]
	}
}

//go:noinline
func scatterWeighted(received, shares []float64, sources, targets []int32, weights []float64) {
	targets, weights = targets[:len(sources)], weights[:len(sources)]
	for arc, source := range sources {
		received[targets[arc]] += float64(shares[source] * weights[arc])
	}
}

// PageRank turns each vertex's bias into its rank, on the scale where a vertex that nothing links to
// has 1 - damping. It passes on only what each vertex has just gained, and what reaches a dead end is lost.
// The first iteration is the one that gives each vertex its start.
func (w *Work) PageRank(g Graph, ranks []float64, damping float64, limits Limits) Outcome {
	f, gains := w.newFlow(g, true), w.Floats(len(ranks))
	for v := range ranks {
		ranks[v] *= 1 - damping
	}
	copy(gains, ranks)
	for iteration := 1; iteration < limits.Iterations; iteration++ {
		if !absorb(ranks, gains, f.pass(gains), damping, limits.Tolerance) {
			return Outcome{iteration, true}
		}
	}
	return Outcome{limits.Iterations, false}
}

//go:noinline
func absorb(ranks, gains, received []float64, damping, tolerance float64) (goesOn bool) {
	gains, received = gains[:len(ranks)], received[:len(ranks)]
	for v := range ranks {
		gain := float64(damping * received[v])
		ranks[v] += gain
		if gain > tolerance {
			gains[v], goesOn = gain, true
		} else {
			gains[v] = 0
		}
	}
	return goesOn
}

// NormalizedPageRank is PageRank as probabilities. What reaches a dead end starts again, by the biases.
func (w *Work) NormalizedPageRank(g Graph, ranks []float64, damping float64, limits Limits) Outcome {
	f, biases, total := w.newFlow(g, true), w.Floats(len(ranks)), Sum(ranks)
	for v := range ranks {
		biases[v] = ranks[v] / total
	}
	copy(ranks, biases)
	for iteration := range limits.Iterations {
		received := f.pass(ranks)
		restarting, change := max(0, 1-float64(damping*Sum(received))), 0.0
		for v, old := range ranks {
			ranks[v] = float64(damping*received[v]) + float64(restarting*biases[v])
			change += math.Abs(ranks[v] - old)
		}
		if change <= limits.Tolerance {
			return Outcome{iteration + 1, true}
		}
	}
	return Outcome{limits.Iterations, false}
}

// Eigenvector turns a start into the principal eigenvector, by power iteration. Each vertex also keeps
// its own score, without which a bipartite graph would swing for ever. Weights are shares of their vertex's total.
func (w *Work) Eigenvector(g Graph, scores []float64, limits Limits) Outcome {
	f := w.newFlow(g, g.Weights != nil)
	Normalize(scores)
	for iteration := range limits.Iterations {
		next, isStill := f.pass(scores), true
		for v, score := range scores {
			next[v] += score
		}
		Normalize(next)
		for v, score := range next {
			isStill = isStill && math.Abs(score-scores[v]) <= limits.Tolerance
		}
		copy(scores, next)
		if isStill {
			return Outcome{iteration + 1, true}
		}
	}
	return Outcome{limits.Iterations, false}
}
