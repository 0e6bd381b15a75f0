package store

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
)

// Tracker is an index outside the store that follows the undo log. Neither of its methods may take memory.
type Tracker interface {
	// RolledBack comes when the writes since a Position have been undone, but can still be replayed.
	RolledBack(t *Txn, to Position)
	// Ending comes when a transaction that has written commits or has rolled back.
	Ending(spend func(units int))
}

// Track tells a tracker of rollbacks, for as long as the context that it returns is not deleted.
func (g *Graph) Track(name string, tracker Tracker) *ctx.Context {
	mem := g.mem.NewChild(name, ctx.AllocSet, graphSizes)
	g.trackers = append(g.trackers, tracker)
	mem.OnReset(func() { g.trackers = slices.DeleteFunc(g.trackers, func(t Tracker) bool { return t == tracker }) })
	return mem
}

// Holds is IsLive for a ref from an earlier transaction, whose row or group may have been freed.
func (g *Graph) Holds(ref datum.Ref) bool {
	return int(ref>>groupShift) < len(g.groups) && g.groups[ref>>groupShift].states.get(int(ref&rowMask)) == live
}
