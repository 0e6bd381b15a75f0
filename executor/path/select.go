package path

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/plan"
)

// selectBetween gives the selected paths between two vertices. It keeps the tree of an end that the
// last row had too, so that the paths from one vertex to many cost about one search between them.
func (o *search) selectBetween(from, to datum.Ref) bool {
	near, far := o.trees()
	fresh, kept := far, near
	if !near.hasRoot(from) {
		fresh, kept = near, far
	}
	kept.credit += fresh.nodes.Len()
	if fresh == near {
		near.restart(from, o.ends[forward])
	}
	if fresh == far || !far.hasRoot(to) {
		far.restart(to, o.ends[backward])
	}
	longest := o.longest
	if from == to && o.Selector.IsFunction {
		longest = min(longest, 0)
	}
	distance := o.both.search(fresh, longest)
	if distance > longest {
		return true
	}
	if o.WantsOne() {
		places := o.both.places
		if !o.needsRoute && o.isExact(from, to) {
			return o.giveEnd(to)
		}
		if o.listing.follow(near, places[forward], far, places[backward]) && o.listing.meetsCondition() {
			return o.givePath(to)
		}
	}
	if far.nodes.Len() > near.nodes.Len() {
		return o.listBest(far, from, to, distance)
	}
	return o.listBest(near, from, to, distance)
}

// selectFrom gives the selected paths to every end, nearest first.
func (o *search) selectFrom(from datum.Ref) bool {
	near, _ := o.trees()
	if !near.hasRoot(from) {
		near.restart(from, o.ends[forward])
	}
	wantsOne := o.WantsOne()
	return o.eachEnd(near, func(place int32, end datum.Ref) bool {
		distance := near.nodes.Items()[place].distance
		if distance > o.longest || from == end && o.Selector.IsFunction && distance > 0 {
			return true
		}
		if wantsOne && o.isExact(from, end) {
			if !o.needsRoute {
				return o.giveEnd(end)
			}
			if cost, isKnown := knownCost(near, distance); isKnown && o.needsOnlyCost {
				return o.giveCost(cost, end)
			}
		}
		if wantsOne && o.listing.follow(near, place, nil, 0) && o.listing.meetsCondition() {
			return o.givePath(end)
		}
		return o.listBest(near, from, end, distance)
	})
}

// eachEnd grows a forward tree to its end, and visits the nodes at which a path may end, until visit returns false.
func (o *search) eachEnd(near *tree, visit func(place int32, end datum.Ref) bool) bool {
	for nth, radius := 0, near.radius; ; {
		place := near.final(nth)
		if place >= 0 {
			nth++
			end := near.vertices.Items()[place]
			if near.nodes.Items()[place].state == o.ends[backward] && (o.isEnd == nil || o.isEnd.Passes(end)) && !visit(place, end) {
				return false
			}
			continue
		}
		if near.isExhausted() {
			o.run.Spend(nth >> 2)
			return true
		}
		// A LIMIT or an EXISTS may need no more than has been found.
		if o.satisfied != nil && o.out.N > 0 && near.radius > radius && !o.out.Flush() {
			return false
		}
		radius = near.radius
		near.grow()
	}
}

// isExact reports whether a tree's best walk between two vertices is sure to be a path that the pattern allows.
func (o *search) isExact(from, to datum.Ref) bool {
	return o.exactWalks || o.exactApart && from != to
}

// knownCost returns a node's distance as a cost, unless adding up the costs again could give another.
func knownCost(t *tree, distance float64) (datum.Value, bool) {
	switch {
	case !t.weighted:
		return datum.Null, false
	case t.costKinds == datum.TypeFloat && distance > 0 && !t.reversed:
		return datum.Float(distance), true
	default:
		return datum.Int(int64(distance)), t.costKinds == datum.TypeInt && distance < 1<<53
	}
}

func (o *search) giveCost(cost datum.Value, end datum.Ref) bool {
	for i := range o.outputs {
		o.values[i] = cost
	}
	o.values[len(o.outputs)] = o.run.Graph.Vertex(end)
	return o.out.Add(o.row, o.values...)
}

// listBest lists the paths between two vertices, best first, until the selector has enough. None is
// nearer than least. The listing starts at the end that guide does not, and deepens by steps.
func (o *search) listBest(guide *tree, from, to datum.Ref, least float64) bool {
	l, w, start, goal := &o.listing, forward, from, to
	if guide.way == forward {
		w, start, goal = backward, to, from
	}
	l.guide, l.bound, l.mostVisits = guide, least, 0
	if o.Mode == plan.Walk && (o.weighted || !o.IsLocal() || !o.countsAll) && !o.conditionReadsLists() {
		l.mostVisits = o.count
	}
	l.remembersFailures = l.mostVisits > 0 && (!o.IsLocal() || !o.countsAll)
	defer func() { l.mostVisits = 0 }()
	if o.weighted {
		return o.listCheapest(w, start, goal, to)
	}
	more, byGroups := true, o.Selector.Keeps == plan.ShortestGroups && !o.EndsOnly
	for wanted := o.wanted(); ; l.bound = slices.Min(l.beyond.Items()) {
		found := false
		l.list(w, start, goal, func() bool {
			// A shorter path was given in an earlier round, and matters only in that it is no failure.
			if l.top().distance < l.bound {
				if l.remembersFailures {
					l.accepts()
				}
				return true
			}
			if !l.accepts() {
				return true
			}
			found, more = true, o.givePath(to)
			if !byGroups {
				wanted--
			}
			return more && wanted > 0
		})
		if found && byGroups {
			wanted--
		}
		if !more || wanted == 0 || l.beyond.Len() == 0 || from == to && o.Selector.IsFunction {
			return more
		}
	}
}

func (o *search) wanted() int64 {
	if o.EndsOnly {
		return 1
	}
	return o.count
}

// conditionReadsLists reports whether the condition on the whole path could tell a walk from the same without a cycle.
func (o *search) conditionReadsLists() bool {
	if o.condition == nil {
		return false
	}
	for i, slot := range o.condition.locals {
		output := o.outputs[i]
		isFixed := output.kind == fixedEdge || output.kind == junctionVertex
		if slot != plan.NoSlot && !isFixed {
			return true
		}
	}
	return false
}

// rankedRoute is a path that is kept until no cheaper one can turn up.
type rankedRoute struct {
	cost float64
	room ctx.Ptr
	size int
}

// listCheapest is listBest by cost. Costs are rarely equal, so each round raises the bound past
// about half of what the last cut off, and keeps the best paths that it finds below that.
func (o *search) listCheapest(w way, start, goal, end datum.Ref) bool {
	l, wanted := &o.listing, o.wanted()
	for {
		o.keepCheapest(0)
		l.list(w, start, goal, func() bool {
			if !l.accepts() {
				return true
			}
			size := o.routeSize(int(l.top().length))
			o.ranked.Reserve(o.mem, 1)
			room := ctx.Make[datum.Ref](o.mem, size)
			l.trace(room)
			o.ranked.Append(o.mem, rankedRoute{l.top().distance, ctx.AddressOf(room), size})
			if kept := int64(o.ranked.Len()); kept == wanted || kept/2 == wanted {
				o.keepCheapest(wanted)
				l.bound = math.Nextafter(o.ranked.Items()[wanted-1].cost, -1)
			}
			return true
		})
		samples := l.beyond.Items()
		if int64(o.ranked.Len()) >= wanted || len(samples) == 0 {
			break
		}
		slices.Sort(samples)
		l.bound = samples[len(samples)/2]
	}
	o.keepCheapest(wanted)
	for _, ranked := range o.ranked.Items() {
		if !o.giveRoute(o.routeIn(ctx.Slice[datum.Ref](ranked.room, ranked.size)), end) {
			return false
		}
	}
	return true
}

// keepCheapest sorts the ranked paths, and frees all but the first few.
func (o *search) keepCheapest(count int64) {
	ranked := o.ranked.Items()
	slices.SortStableFunc(ranked, func(a, b rankedRoute) int { return cmp.Compare(a.cost, b.cost) })
	kept := int(min(count, int64(len(ranked))))
	for _, dropped := range ranked[kept:] {
		o.mem.Free(dropped.room)
	}
	o.ranked.Truncate(kept)
	o.run.Spend(len(ranked))
}
