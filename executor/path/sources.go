package path

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// When nothing reads which row led to an end, the rows' vertices are all roots of one tree,
// and each end is given once. So the work is that of one search, however many sources there are.

func (o *search) mayShareSources() bool {
	readsRow := slices.ContainsFunc(o.formulas, func(f *formula) bool { return len(f.outer.Slots) > 0 })
	return o.EndsOnly && !o.step.Into && len(o.out.Carried.Slots) == 0 && len(o.usedHeld.Slots) == 0 && !readsRow &&
		(o.exactWalks || o.exactApart && o.maxLength > 1) && !o.Selector.IsFunction && !o.needsRoute && o.satisfied == nil && !o.isEmpty && len(o.limits) == 0
}

// Start implements op.Starter.
func (o *search) Start() {
	if o.sharesSources {
		near, _ := o.trees()
		near.clear()
		o.applyLimits()
	}
}

func (o *search) addSources(n int) {
	near := o.both.trees[forward]
	for _, source := range o.endsHeld.Vectors[0][:n] {
		if !source.IsNull() {
			near.addRoot(source.Ref(), o.ends[forward])
		}
	}
	o.run.Spend(n)
}

// Finish implements op.Finisher.
func (o *search) Finish() {
	if !o.sharesSources || !o.both.trees[forward].isWhole {
		return
	}
	near := o.both.trees[forward]
	o.out.Each(1, func(int) bool {
		return o.eachEnd(near, func(place int32, end datum.Ref) bool {
			isSource := !o.exactWalks && near.seen[o.ends[forward]].has(end)
			if !isSource || o.segments[0].min == 0 || near.rootOf(place) != end || o.isReachedByAnother(end) {
				return o.giveEnd(end)
			}
			return o.listBest(o.both.trees[backward], end, end, near.nodes.Items()[place].distance)
		})
	})
}

// isReachedByAnother reports whether a source is the end of a path from another one. It
// leaves the backward tree growing from that source.
func (o *search) isReachedByAnother(source datum.Ref) bool {
	sources, far := &o.both.trees[forward].seen[o.ends[forward]], o.both.trees[backward]
	far.restart(source, o.ends[backward])
	// The tree may come back to its root in another state.
	isAnother := func(vertex datum.Ref) bool { return vertex != source && sources.has(vertex) }
	for looked := 1; !far.isExhausted(); looked = far.nodes.Len() {
		far.grow()
		if slices.ContainsFunc(far.vertices.Items()[looked:], isAnother) {
			return true
		}
	}
	return false
}
