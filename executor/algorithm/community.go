package algorithm

import (
	"math"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

// seeds is the communities that vertices start in. They are numbered in the order of their ids.
type seeds struct {
	community []int32 // of each vertex
	ids       []int64 // of each community
	// order has the vertices, by community.
	order []int32
	// fresh is above every id that was given. A vertex that had none has that plus its number.
	fresh int64
}

// readSeeds returns nil if there are none.
func (j *job) readSeeds() *seeds {
	j.mustNotCombine("seedProperty", "consecutiveIds")
	if !j.given("seedProperty") {
		return nil
	}
	values := j.view.Values(&j.Work, j.text("seedProperty"))
	n, declared := len(values), option{name: "a seed", kind: integer, most: 1 << 62}
	s, keys := &seeds{community: j.Ints(n), ids: ctx.Make[int64](j.Mem, n)[:0]}, j.Words(n)
	for v, value := range values {
		if !value.IsNull() {
			keys[v] = uint64(declared.checkNumber(value).Int())
			s.fresh = max(s.fresh, int64(keys[v])+1)
		}
		j.Tick(8)
	}
	for v, value := range values {
		if value.IsNull() {
			keys[v] = uint64(s.fresh) + uint64(v)
		}
	}
	s.order = j.Order(keys)
	for i, v := range s.order {
		if i == 0 || keys[v] != keys[s.order[i-1]] {
			s.ids = append(s.ids, int64(keys[v]))
		}
		s.community[v] = int32(len(s.ids) - 1)
	}
	return s
}

// firstCommunities returns each vertex's first community, as a copy.
func (j *job) firstCommunities(s *seeds) []int32 {
	community := j.Identity(len(j.view.IDs))
	if s != nil {
		copy(community, s.community)
	}
	return community
}

// communityIDs gives each community an id: the least seed among its vertices that no other
// has taken, or else one that is made from the number of its first vertex.
func (j *job) communityIDs(community []int32, s *seeds) []int64 {
	ids, fresh := ctx.Make[int64](j.Mem, len(community)), int64(0)
	if s != nil {
		fresh = s.fresh
	}
	for v := len(community) - 1; v >= 0; v-- {
		ids[community[v]] = fresh + int64(v)
	}
	if s == nil {
		return ids
	}
	taken := int64(-1)
	for _, v := range s.order {
		if seed := s.ids[s.community[v]]; seed < fresh && seed != taken && ids[community[v]] >= fresh {
			ids[community[v]], taken = seed, seed
		}
	}
	return ids
}

func weakComponents(j *job) {
	threshold, s := math.Inf(-1), j.readSeeds()
	if j.given("threshold") {
		if !j.given(weighted.name) {
			panic(invalidOption("threshold needs relationshipWeightProperty"))
		}
		threshold = j.float("threshold")
	}
	sets := kernel.Sets(j.Identity(len(j.view.IDs)))
	for i := 1; s != nil && i < len(sets); i++ {
		if a, b := s.order[i-1], s.order[i]; s.community[a] == s.community[b] {
			sets.Join(a, b)
		}
	}
	component := j.WeakComponents(j.g, sets, threshold)
	j.giveCommunities(component, j.communityIDs(component, s), nil)
}

func propagateLabels(j *job) {
	s := j.readSeeds()
	var influence []float64
	if j.given("nodeWeightProperty") {
		influence = j.numbers("nodeWeightProperty", 1)
	}
	labels := j.firstCommunities(s)
	j.noteOutcome(j.PropagateLabels(j.g, labels, influence, j.int("maxIterations")))
	if s != nil {
		j.giveCommunities(labels, s.ids, nil)
	} else {
		j.giveCommunities(labels, nil, nil)
	}
}

// numbers reads the vertex property that an option names. None may be negative.
func (j *job) numbers(name string, missing float64) []float64 {
	numbers, declared := j.Floats(len(j.view.IDs)), option{name: "each value of " + name, kind: number}
	for v, value := range j.view.Values(&j.Work, j.text(name)) {
		numbers[v] = missing
		if !value.IsNull() {
			numbers[v] = declared.checkNumber(value).Float()
		}
		j.Tick(8)
	}
	return numbers
}

// level is the communities that Louvain or Leiden had reached at some point.
type level struct {
	community []int32
	ids       []int64
}

func levelBytes(j *job, n int) int {
	if !j.flag(intermediate.name) {
		return 0
	}
	return n * (12 + datum.ValueSize) * min(j.int("maxLevels"), 64)
}

// cluster is Louvain, or Leiden, which has a theta.
func cluster(j *job) {
	const leidenRounds = 32
	j.mustNotCombine(intermediate.name, "consecutiveIds")
	settings := kernel.Clustering{Limits: j.limits("tolerance"), Levels: j.int("maxLevels"), Resolution: 1}
	if !j.value("theta").IsNull() {
		settings.Refines, settings.Iterations, settings.Random = true, leidenRounds, kernel.Random(j.int("randomSeed"))
		settings.Resolution, settings.Theta = j.float("gamma"), j.float("theta")
	}
	s := j.readSeeds()
	var (
		modularities datum.ListBuilder
		levels       []level
	)
	community := j.firstCommunities(s)
	converged := j.Cluster(j.g, community, settings, func(modularity float64) {
		modularities.Append(j.env.Mem, datum.Float(modularity))
		j.note("modularity", modularity)
		if j.flag(intermediate.name) {
			own := j.Ints(len(community))
			copy(own, community)
			levels = append(levels, level{own, j.communityIDs(own, s)})
		}
	})
	j.note("didConverge", converged, "ranLevels", modularities.Len(), "modularities", modularities.List(j.env.Mem))
	j.giveCommunities(community, j.communityIDs(community, s), levels)
}

// giveCommunities takes each vertex's community, and each community's id. Without ids, it makes them from the first vertices.
func (j *job) giveCommunities(community []int32, ids []int64, levels []level) {
	j.lap("computeMillis")
	if j.flag("consecutiveIds") {
		ids = ctx.Make[int64](j.Mem, j.Renumber(community))
		for i := range ids {
			ids[i] = int64(i)
		}
	} else if ids == nil {
		ids = j.communityIDs(community, nil)
	}
	sizes, least := j.Ints(len(community)), max(j.int("minCommunitySize"), j.int("minComponentSize"))
	for _, own := range community {
		sizes[own]++
	}
	if j.mode != stream {
		j.summarizeSizes(sizes)
	}
	j.lap("postProcessingMillis")
	history := func(mem *ctx.Context, v int32) datum.Value {
		if levels == nil {
			return datum.Null
		}
		items := datum.NewItems(mem, len(levels))
		for i, l := range levels {
			items[i] = datum.Int(l.ids[l.community[v]])
		}
		return datum.List(items)
	}
	if j.mode == stream && len(j.procedure.Columns) == 3 {
		for v, own := range community {
			if int(sizes[own]) >= least && !j.row(j.id(int32(v)), datum.Int(ids[own]), history(j.rowMem, int32(v))) {
				break
			}
		}
		return
	}
	j.giveVertices(func(mem *ctx.Context, v int32) datum.Value {
		switch {
		case int(sizes[community[v]]) < least:
			return datum.Null
		case levels != nil:
			return history(mem, v)
		default:
			return datum.Int(ids[community[v]])
		}
	})
}

func (j *job) summarizeSizes(sizes []int32) {
	found, noun := j.Floats(len(sizes))[:0], "community"
	for _, size := range sizes {
		if size > 0 {
			found = append(found, float64(size))
		}
	}
	if strings.HasPrefix(j.algorithm.summarized, "component") {
		noun = "component"
	}
	j.note(noun+"Count", len(found))
	j.distribution(noun+"Distribution", found, true)
}

func countTriangles(j *job) {
	counts, total := j.Triangles(j.Simplify(j.g, kernel.Lightest), j.int("maxDegree")), 0
	for _, count := range counts {
		total += max(0, int(count))
	}
	j.note("globalTriangleCount", total/3)
	j.giveVertices(func(_ *ctx.Context, v int32) datum.Value { return datum.Int(int64(counts[v])) })
}

func clusteringCoefficient(j *job) {
	g := j.Simplify(j.g, kernel.Lightest)
	var shares []float64
	if j.given("triangleCountProperty") {
		shares = j.numbers("triangleCountProperty", -1)
	} else {
		shares = j.Triangles(g, math.MaxInt)
	}
	for v, triangles := range shares {
		if triangles < 0 {
			panic(projection.Invalid("the vertex %d has no triangleCountProperty", j.view.IDs[v]))
		}
		degree := g.Degree(int32(v))
		shares[v] = 2 * triangles / float64(max(1, degree*(degree-1)))
	}
	j.note("averageClusteringCoefficient", kernel.Sum(shares)/float64(max(1, len(shares))))
	j.giveScores(shares)
}

func cores(j *job) {
	cores, degeneracy := j.Cores(j.Simplify(j.g, kernel.Lightest)), 0
	for _, core := range cores {
		degeneracy = max(degeneracy, int(core))
	}
	j.note("degeneracy", degeneracy)
	j.giveVertices(func(_ *ctx.Context, v int32) datum.Value { return datum.Int(int64(cores[v])) })
}
