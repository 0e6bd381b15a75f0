package algorithm

import (
	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

// routing gives the paths from one source.
type routing struct {
	*job
	source int32
	index  int64
	// These are the parts of a path that are read or written.
	wantsIDs, wantsCosts, wantsPath bool
}

func (j *job) newRouting() *routing {
	return &routing{
		job: j, source: j.vertex("sourceNode", j.value("sourceNode")),
		wantsIDs: j.wants("nodeIds") || j.flag("writeNodeIds"), wantsCosts: j.wants("costs") || j.flag("writeCosts"), wantsPath: j.wants("path"),
	}
}

// give gives a path, and reports whether more are wanted. Its hops are needed only for its parts.
func (r *routing) give(target int32, cost float64, hops []kernel.Hop) bool {
	var ids, costs, path datum.Value
	if r.wantsIDs {
		items, all := datum.NewItems(r.rowMem, len(hops)+1), r.view.IDs
		items[0] = r.id(r.source)
		for i := range hops {
			items[i+1] = datum.Int(all[hops[i].To])
		}
		ids = datum.List(items)
	}
	if r.wantsCosts {
		items := datum.NewItems(r.rowMem, len(hops)+1)
		items[0] = datum.Float(0)
		for i, hop := range hops {
			items[i+1] = datum.Float(items[i].Float() + r.g.Weight(hop.Arc))
		}
		costs = datum.List(items)
	}
	if r.wantsPath {
		path = r.storedPath(r.source, hops, nil)
	}
	r.index++
	r.Tick(8 * len(hops))
	if r.edges != nil {
		r.edges.add(r.source, target, [3]datum.Value{datum.Float(cost), ids, costs})
		return true
	}
	return r.row(datum.Int(r.index-1), r.id(r.source), r.id(target), datum.Float(cost), ids, costs, path)
}

// targets marks those that the options name, and counts them.
func (j *job) targets() (isTarget []bool, count int) {
	j.mustNotCombine("targetNode", "targetNodes")
	isTarget = j.Flags(len(j.view.IDs))
	for _, name := range [...]string{"targetNode", "targetNodes"} {
		for _, target := range itemsOf(j.value(name)) {
			if v := j.vertex(name, target); !isTarget[v] {
				isTarget[v] = true
				count++
			}
			j.Tick(16)
		}
	}
	return isTarget, count
}

func cheapestToTargets(j *job) {
	if !j.given("targetNode") && !j.given("targetNodes") {
		panic(invalidOption("%s needs the option targetNode or targetNodes", j.procedure.Name))
	}
	j.cheapest(j.targets())
}

// cheapest gives the paths to some targets or, with nil and -1, to all.
func (j *job) cheapest(isTarget []bool, left int) {
	r, s := j.newRouting(), j.NewSearch(j.g)
	s.Start(r.source)
	for v := s.Next(); v != kernel.None && left != 0; v = s.Next() {
		if isTarget != nil && !isTarget[v] {
			continue
		}
		var hops []kernel.Hop
		if r.wantsIDs || r.wantsCosts || r.wantsPath {
			hops = s.Route(j.rowMem, nil)
		}
		if !r.give(v, s.Cost[v], hops) {
			return
		}
		left--
	}
}

func cheapestFew(j *job) {
	r, target, k := j.newRouting(), j.vertex("targetNode", j.value("targetNode")), int64(j.int("k"))
	j.Yen(j.g, r.source, target, func(hops []kernel.Hop) bool { return r.give(target, j.g.Cost(hops), hops) && r.index < k })
}

func breadthFirst(j *job) {
	source := j.vertex("sourceNode", j.value("sourceNode"))
	isTarget, _ := j.targets()
	tree := j.BreadthFirst(j.g, source, isTarget, j.int("maxDepth"))
	for i := 1; i < len(tree) && j.edges != nil; i++ {
		j.edges.add(tree[i-1].To, tree[i].To, [3]datum.Value{})
	}
	if j.mode != stream {
		return
	}
	ids, hops, path := datum.NewItems(j.rowMem, len(tree)), ctx.Make[kernel.Hop](j.Mem, len(tree)), datum.Null
	for i, branch := range tree {
		ids[i], hops[i] = j.id(branch.To), branch.Hop
	}
	if j.wants("path") {
		path = j.storedPath(source, hops[1:], tree)
	}
	j.row(j.id(source), datum.List(ids), path)
}

func spanningTree(j *job) {
	source, sign := j.vertex("sourceNode", j.value("sourceNode")), 1.0
	if j.text("objective") == "maximum" && j.g.Weights != nil {
		sign = -1
	}
	for arc := range j.g.Weights { // which are this job's copy
		j.g.Weights[arc] *= sign
	}
	s, total := j.NewSearch(j.g), 0.0
	s.Spanning = true
	s.Start(source)
	for v := s.Next(); v != kernel.None; v = s.Next() {
		branch := s.Settled[len(s.Settled)-1]
		parent, weight := s.Settled[branch.Parent].To, 0.0
		if v != source {
			weight = sign * j.g.Weight(branch.Arc)
		}
		total += weight
		if j.mode == stream && !j.row(j.id(v), j.id(parent), datum.Float(weight)) {
			return
		}
		if j.edges != nil && v != source {
			j.edges.add(parent, v, [3]datum.Value{datum.Float(weight)})
		}
	}
	j.note("effectiveNodeCount", len(s.Settled), "totalWeight", total)
}

func topologicalSort(j *job) {
	if j.view.UndirectedTypes() > 0 {
		panic(projection.Invalid("a topological order needs directed edges, but the projection has undirected ones"))
	}
	order, distances := j.TopologicalOrder(j.g)
	withDistances := j.flag("computeMaxDistanceFromSource")
	for _, v := range order {
		distance := datum.Null
		if withDistances {
			distance = datum.Float(distances[v])
		}
		if !j.row(j.id(v), distance) {
			return
		}
	}
}
