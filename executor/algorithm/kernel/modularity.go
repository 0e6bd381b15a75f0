package kernel

import (
	"math"

	"github.com/ebbgraph/ebb/ctx"
)

// Clustering is the settings of the Louvain method, or of the Leiden method, which refines it.
type Clustering struct {
	// Limits are for the moves within one level. The tolerance holds between levels too.
	Limits
	Levels int
	// Resolution is 1 for plain modularity. A higher one gives smaller communities.
	Resolution float64
	// Refines makes it Leiden's, whose communities are connected. Theta is how much its refining leaves to chance.
	Refines bool
	Theta   float64
	Random  Random
}

// level is one graph of the hierarchy. Each of its vertices stands for some of the level before.
type level struct {
	*Work
	*Clustering
	g         Graph
	community []int32
	degrees   []float64
	// total is the sum of the degrees, and volumes that of each community's.
	total   float64
	volumes []float64
	links   *tally
}

// Cluster improves the communities of an undirected graph, which are numbered below its vertices. It calls
// reached whenever a level has bettered them, and reports whether it stopped because one could not.
func (w *Work) Cluster(g Graph, community []int32, settings Clustering, reached func(modularity float64)) (converged bool) {
	place, start := w.Identity(len(community)), community // each vertex's in the level's graph
	// A level is made from the one before, so two contexts take turns.
	turns := [2]Work{{Spend: w.Spend}, {Spend: w.Spend}}
	for i := range turns {
		turns[i].Mem = w.Mem.NewChild("level", ctx.Bump, ctx.SmallSizes)
		defer turns[i].Mem.Delete()
	}
	last := math.Inf(-1)
	for depth := range settings.Levels {
		own, next, n := &turns[depth&1], &turns[1-depth&1], g.Vertices()
		l := level{Work: own, Clustering: &settings, g: g, community: own.Ints(n), degrees: own.Degrees(g), volumes: own.Floats(n), links: own.newTally(n)}
		copy(l.community, start)
		l.total = Sum(l.degrees)
		l.move()
		if settings.Refines {
			l.split()
		}
		count, modularity := own.Renumber(l.community), l.modularity()
		if modularity > last+leastGain {
			for v, at := range place {
				community[v] = l.community[at]
			}
			reached(modularity)
		}
		if count == n || modularity-last <= max(settings.Tolerance, leastGain) {
			return true
		}
		last = modularity
		parts := l.community
		if settings.Refines {
			parts = l.refine()
			count = own.Renumber(parts)
		}
		next.Mem.Reset()
		g, start = l.condense(next, parts, count), next.Ints(count)
		for v, part := range parts {
			start[part] = l.community[v]
		}
		for v, at := range place {
			place[v] = parts[at]
		}
	}
	return false
}

// leastGain is the least change of modularity that rounding cannot explain.
const leastGain = 1e-13

// Renumber numbers communities from zero, in the order of their first vertices, and returns how many there are.
func (w *Work) Renumber(community []int32) int {
	mark := w.Mem.Mark()
	after, count := w.Ints(len(community)), int32(0)
	for v, old := range community {
		if after[old] == 0 {
			count++
			after[old] = count
		}
		community[v] = after[old] - 1
	}
	w.Mem.Rewind(mark)
	return int(count)
}

func (l *level) sumVolumes() {
	clear(l.volumes)
	for v, community := range l.community {
		l.volumes[community] += l.degrees[v]
	}
}

// move takes each vertex to the neighbouring community that gains most. After the first
// round it looks only at those beside a vertex that has moved.
func (l *level) move() {
	l.sumVolumes()
	g, community, isSettled := &l.g, l.community, l.Flags(len(l.community))
	for round := 0; round < l.Iterations && l.total > 0; round++ {
		gained := 0.0
		for v := range int32(len(community)) {
			if isSettled[v] {
				continue
			}
			gain := l.moveVertex(v)
			if gain > 0 {
				gained += gain
				for _, to := range g.Neighbours(v) {
					if community[to] != community[v] {
						isSettled[to] = false
					}
				}
			}
			isSettled[v] = true
			l.Tick(8 + 4*g.Degree(v))
		}
		if 2*gained/l.total <= l.Tolerance {
			return
		}
	}
}

// moveVertex returns what it gained, in units of weight.
func (l *level) moveVertex(v int32) float64 {
	links, community, volumes := l.links, l.community, l.volumes
	links.addArcs(&l.g, v, community)
	home, degree := community[v], l.degrees[v]
	price := l.Resolution * degree / l.total
	staying := links.sums[home] - float64(price*(volumes[home]-degree))
	best, most := home, staying+float64(leastGain*degree)
	for _, other := range links.used {
		if gain := links.sums[other] - float64(price*volumes[other]); gain > most {
			best, most = other, gain
		}
	}
	links.reset()
	if best == home {
		return 0
	}
	community[v] = best
	volumes[home] -= degree
	volumes[best] += degree
	return most - staying
}

// inside sums the weights of the arcs from a vertex to its own community.
func (l *level) inside(v int32, withLoops bool) (sum float64) {
	for arc, end := l.g.Offsets[v], l.g.Offsets[v+1]; arc < end; arc++ {
		if to := l.g.Targets[arc]; l.community[to] == l.community[v] && (withLoops || to != v) {
			sum += l.g.Weight(arc)
		}
	}
	l.Tick(1 + l.g.Degree(v))
	return sum
}

func (l *level) modularity() float64 {
	l.sumVolumes()
	if l.total == 0 {
		return 0
	}
	inside, expected := 0.0, 0.0
	for v, volume := range l.volumes {
		share := volume / l.total
		inside += l.inside(int32(v), true)
		expected += float64(share * share)
	}
	return inside/l.total - float64(l.Resolution*expected)
}

// split makes a community of each connected piece of one, which can only gain.
func (l *level) split() {
	pieces := Sets(l.Identity(len(l.community)))
	for v := range int32(len(pieces)) {
		for _, to := range l.g.Neighbours(v) {
			if to < v && l.community[to] == l.community[v] {
				pieces.Join(v, to)
			}
		}
		l.Tick(1 + 2*l.g.Degree(v))
	}
	l.community = pieces.flatten()
}

// refine divides each community into parts that are well connected to the rest of it. A vertex that is
// still alone joins a part with a chance in proportion to exp(gain / theta).
func (l *level) refine() []int32 {
	n := len(l.community)
	parts, volumes, outward, hasCompany := l.Identity(n), l.Floats(n), l.Floats(n), l.Flags(n)
	copy(volumes, l.degrees)
	for v := range outward {
		outward[v] = l.inside(int32(v), false)
	}
	isWellConnected := func(part int32) bool {
		return outward[part] >= l.Resolution*volumes[part]/l.total*(l.volumes[l.community[part]]-volumes[part])
	}
	for v := range int32(n) {
		if hasCompany[v] || !isWellConnected(v) {
			continue
		}
		for arc, end := l.g.Offsets[v], l.g.Offsets[v+1]; arc < end; arc++ {
			if to := l.g.Targets[arc]; to != v && l.community[to] == l.community[v] {
				l.links.add(parts[to], l.g.Weight(arc))
			}
		}
		best, most, price := v, math.Inf(-1), l.Resolution*l.degrees[v]/l.total
		for _, part := range l.links.used {
			gain := l.links.sums[part] - float64(price*volumes[part])
			if gain < 0 || !isWellConnected(part) {
				continue
			}
			// The greatest after Gumbel noise is such a draw.
			if drawn := gain - float64(l.Theta*math.Log(l.Random.exponential())); drawn > most {
				best, most = part, drawn
			}
		}
		if best != v {
			parts[v], hasCompany[best] = best, true
			volumes[best] += volumes[v]
			outward[best] += outward[v] - float64(2*l.links.sums[best])
		}
		l.links.reset()
		l.Tick(8 + 16*l.g.Degree(v))
	}
	return parts
}

// condense makes a graph with a vertex for each part. The arcs within a part become one loop.
func (l *level) condense(next *Work, parts []int32, count int) Graph {
	members, most := l.Group(count, parts), min(len(l.g.Targets), count*count)
	g := Graph{Offsets: next.Ints(count + 1), Targets: ctx.Make[int32](next.Mem, most), Weights: ctx.Make[float64](next.Mem, most)}
	var kept int32
	for part := range int32(count) {
		for _, v := range members.Neighbours(part) {
			for arc, end := l.g.Offsets[v], l.g.Offsets[v+1]; arc < end; arc++ {
				l.links.add(parts[l.g.Targets[arc]], l.g.Weight(arc))
			}
			l.Tick(1 + 4*l.g.Degree(v))
		}
		for _, other := range l.links.used {
			g.Targets[kept], g.Weights[kept] = other, l.links.sums[other]
			kept++
		}
		l.links.reset()
		g.Offsets[part+1] = kept
	}
	g.Targets = g.Targets[:kept]
	return g
}
