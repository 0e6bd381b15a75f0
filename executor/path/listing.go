package path

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/access"
)

// listing goes through a walker's paths depth first. With a goal, it leaves out those that cannot reach it within a bound.
type listing struct {
	*walker
	// options is a stack of the arcs that the frames have read and not yet tried.
	options ctx.Vec[option]

	// visitLast, if it is set, takes in place of visit all the arcs that would each end a path for good.
	// Most paths end so, and they then need no frames. isStopped is set once it has returned false.
	visitLast func(arcs []access.Arc) bool
	isStopped bool

	// guide grows from the goal. It is nil if there is none.
	guide *tree
	bound float64
	// beyond samples the least distances of the branches that the bound cut off, one for each frame.
	beyond ctx.Vec[float64]
	// work counts the arcs read, and guided is the share of that which the guide has matched.
	work, guided int64

	// detour looks for a way to the goal that does not cross the path. It is made on first use.
	detour *meeting
	// hopeful is how many frames, from the first, are known to have such a way.
	hopeful int
	// patience is the work that a branch may do in vain before that is looked for.
	patience int64

	// failures is in use only if remembersFailures is set. fruitful is how many frames, from the first, have led to a path.
	failures          failures
	remembersFailures bool
	fruitful          int
}

// choices is a frame's place among the ways to go on from it.
type choices struct {
	// tried counts the transitions that it has finished reading.
	tried  int32
	cursor access.ArcCursor
	// Its options, all by one transition, are those from firstOption on. It has tried those before nextOption.
	by, firstOption, nextOption int32
	// beyond is the least distance that the bound has cut off here, or 0.
	beyond      float64
	firstSample int32
	workBefore  int64
	// entry and binding are its places among the listing's failures.
	entry, binding int32
}

type option struct {
	edge, vertex datum.Ref
	distance     float64
}

const (
	leastPatience = 512
	mostSamples   = 1024
)

// list calls visit with the walker at each path, until it returns false. It reports whether it came to the end.
func (l *listing) list(w way, from, goal datum.Ref, visit func() bool) bool {
	l.begin(w, from, goal)
	l.options.Truncate(0)
	l.beyond.Truncate(0)
	l.failures.clear(l.mem)
	l.hopeful, l.fruitful, l.patience, l.isStopped = 0, 0, leastPatience, false
	if ctx.Checking { // so that the small graphs of tests reach abandonDeadEnd
		l.patience = 0
	}
	for isNew := true; l.frames.Len() > 0; {
		// With room for the next frame, f stays good while a step from it is tried and taken back.
		l.frames.Reserve(l.mem, 1)
		f := l.top()
		if isNew && l.remembersFailures && l.hasFailed() {
			l.retreat()
			isNew = false
			continue
		}
		if isNew {
			f.firstOption, f.nextOption = int32(l.options.Len()), int32(l.options.Len())
			f.firstSample, f.workBefore = int32(l.beyond.Len()), l.work
			if l.hasArrived(f) {
				l.hopeful = l.frames.Len()
				if !visit() {
					return false
				}
			}
		}
		isNew = l.tryNext(f)
		if l.isStopped {
			return false
		}
		if !isNew {
			l.leave()
		}
	}
	return true
}

// accepts tests a path that has arrived against the condition on the whole.
func (l *listing) accepts() bool {
	if !l.meetsCondition() {
		return false
	}
	l.fruitful = l.frames.Len()
	return true
}

// tryNext moves on from the top frame by its next option that the pattern and the bound allow.
func (l *listing) tryNext(f *frame) bool {
	isRestricted := l.UniqueEdges || l.restrictsVertices
	if l.guide != nil && isRestricted && l.frames.Len() > l.hopeful && l.work-f.workBefore > l.patience && l.abandonDeadEnd() {
		return false
	}
	for int(f.nextOption) < l.options.Len() || l.readOptions(f) {
		o := l.options.Items()[f.nextOption]
		f.nextOption++
		if l.guide != nil && !l.isWithinBound(f, o.distance+l.guide.lowerBound(o.vertex, l.transitions[f.by].to[l.way])) {
			continue
		}
		if l.advance(move{f.by, o.edge}, o.vertex, o.distance) {
			return true
		}
	}
	return false
}

// isWithinBound notes the distances that a higher bound would let through.
func (l *listing) isWithinBound(f *frame, distance float64) bool {
	switch {
	case distance > l.longest:
	case distance <= l.bound:
		return true
	case f.beyond == 0 || distance < f.beyond:
		f.beyond = distance
	}
	return false
}

// readOptions replaces a frame's options with its next few, and reports whether there were any.
func (l *listing) readOptions(f *frame) bool {
	l.options.Truncate(int(f.firstOption))
	f.nextOption = f.firstOption
	for leaving := l.leaving[l.way][f.state]; int(f.tried) < len(leaving) && !l.isStopped; {
		f.by = leaving[f.tried]
		step := &l.transitions[f.by]
		if step.hop == nil {
			f.tried++
			if l.mayStay(step, f.vertex) {
				l.options.Append(l.mem, option{vertex: f.vertex, distance: f.distance})
				return true
			}
			continue
		}
		if !l.mayGoOn(f) {
			return false // the rest all follow edges
		}
		if l.readArcs(f, step) {
			return true
		}
	}
	return false
}

func (l *listing) readArcs(f *frame, step *transition) bool {
	const mostOptions = 256
	if l.guide != nil {
		l.growGuide()
	}
	room := l.arcRoom()
	l.from[0] = f.vertex
	arcs := step.hop.edges.Read(l.from[:], step.direction(l.way), &f.cursor, room[:min(len(room), mostOptions)])
	if f.cursor.Vertex > 0 {
		f.tried, f.cursor = f.tried+1, access.ArcCursor{}
	}
	l.work += int64(1 + len(arcs))
	isLast := l.visitLast != nil && l.isLastHop(f, step)
	if isLast {
		arcs = l.keepEnds(arcs)
	} else if l.guide != nil && !l.weighted {
		arcs = l.keepGuided(f, arcs, step.to[l.way])
	}
	if len(step.tests) > 0 || l.usedList.Len() > 0 {
		arcs = step.keep(l.withoutUsed(arcs), l.way)
	}
	if len(arcs) == 0 {
		return false
	}
	if isLast {
		l.hopeful, l.isStopped = l.frames.Len(), !l.visitLast(arcs)
		return false
	}
	options := l.options.Extend(l.mem, len(arcs))
	for i, arc := range arcs {
		options[i] = option{arc.Edge, arc.To, f.distance + 1}
	}
	if l.weighted {
		costs, _ := l.weigh(arcs, step, l.way)
		for i, cost := range costs {
			options[i].distance = f.distance + cost
		}
	}
	return true
}

// isLastHop reports whether a transition completes a path that can go no further, and that needs no more tests.
func (l *listing) isLastHop(f *frame, step *transition) bool {
	s, edges := &l.segments[f.segment], int64(f.edges)+1
	return edges == s.maxEdges && edges >= s.minEdges && step.to[l.way] == l.ends[1-l.way] && s.condition == nil && l.condition == nil
}

// keepEnds returns the arcs that the mode allows and that lead to the goal, if there is one.
func (l *listing) keepEnds(arcs []access.Arc) []access.Arc {
	w, kept := l.walker, 0
	goal, uniqueEdges, restrictsVertices := w.goal, w.UniqueEdges, w.restrictsVertices
	for i := range arcs {
		arc := &arcs[i]
		if goal != anyVertex && arc.To != goal || uniqueEdges && w.crossed.has(arc.Edge) || restrictsVertices && w.revisits(arc.To) {
			continue
		}
		arcs[kept] = *arc
		kept++
	}
	return arcs[:kept]
}

// keepGuided drops the arcs to vertices that the guide has not reached, if those are all beyond the bound.
func (l *listing) keepGuided(f *frame, arcs []access.Arc, state int32) []access.Arc {
	unreached := f.distance + 1 + l.guide.radius
	if unreached <= min(l.bound, l.longest) || l.guide.skips(state) {
		return arcs
	}
	reached := l.guide.seen[state].filter(arcs, true)
	if len(reached) < len(arcs) {
		l.isWithinBound(f, unreached)
	}
	return reached
}

// growGuide grows the guide in step with the listing's work, so that together they cost a small multiple of what the better of them would.
func (l *listing) growGuide() {
	const arcsPerNode = 4
	for l.guided < l.work && l.guide.radius <= l.bound && !l.guide.isExhausted() {
		before := l.guide.nodes.Len()
		l.guide.grow()
		l.guided += arcsPerNode * int64(1+l.guide.nodes.Len()-before)
	}
	l.guided = max(l.guided, l.work)
}

// leave drops the top frame.
func (l *listing) leave() {
	f := l.top()
	if samples := l.beyond.Items(); f.beyond > 0 && len(samples) == mostSamples {
		samples[mostSamples-1] = min(samples[mostSamples-1], f.beyond)
	} else if f.beyond > 0 {
		l.beyond.Append(l.mem, f.beyond)
	}
	if l.remembersFailures && l.frames.Len() > l.fruitful {
		l.noteFailure(f)
	}
	l.options.Truncate(int(f.firstOption))
	l.retreat()
	l.hopeful, l.fruitful = min(l.hopeful, l.frames.Len()), min(l.fruitful, l.frames.Len())
}

// abandonDeadEnd drops the frames from which the path can no longer reach the goal within the bound,
// and reports whether there were any. The guide cannot tell, since it knows only walks. Without
// this, a path that has used up a bridge would try every trail on the wrong side of it.
func (l *listing) abandonDeadEnd() bool {
	dead, distance := l.frames.Len(), 0.0
	// The frames below hopeful have a way, and those from dead on have none. The top one is the likeliest to have none.
	for at := dead - 1; l.hopeful < dead; at = (l.hopeful + dead) / 2 {
		if least := l.distanceAround(at); least <= min(l.bound, l.longest) {
			l.hopeful = at + 1
		} else {
			dead, distance = at, least
		}
	}
	if dead == l.frames.Len() {
		return false
	}
	for l.frames.Len() > dead+1 {
		l.retreat()
	}
	// What was cut off within this branch was too optimistic.
	f := l.top()
	l.beyond.Truncate(int(f.firstSample))
	f.beyond = 0
	l.isWithinBound(f, distance)
	return true
}

// distanceAround is the distance of the best walk to the goal that starts with the path up to a frame, and
// does not cross that part. It is not held to the bound, so that a hopeless branch is not tried again for each higher one.
func (l *listing) distanceAround(at int) float64 {
	if l.detour == nil {
		l.detour = l.newMeeting()
	}
	frames := l.frames.Items()
	for i := len(frames) - 1; i > at; i-- {
		l.uncross(i)
	}
	ahead, behind := l.detour.trees[l.way], l.detour.trees[1-l.way]
	ahead.avoids, behind.avoids, l.tip = l.walker, l.walker, frames[at].vertex
	ahead.restart(l.tip, frames[at].state)
	behind.restart(l.goal, l.ends[1-l.way])
	distance := frames[at].distance + l.detour.search(ahead, l.longest)
	l.patience = max(leastPatience, int64(ahead.nodes.Len()+behind.nodes.Len()+len(frames)))
	for i := at + 1; i < len(frames); i++ {
		if frames[i].length > frames[i-1].length {
			l.cross(&frames[i])
		}
	}
	l.run.Spend(len(frames) - at)
	return distance
}
