package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/function"
)

func (j *job) keepsLeast() bool { return j.given("bottomK") || j.int("bottomN") > 0 }

func (j *job) matchesKept() int {
	if j.keepsLeast() {
		return j.int("bottomK")
	}
	return j.int("topK")
}

// mostBytes keeps an estimate from overflowing.
const mostBytes = 1 << 60

// pairBytes is for lists of a size, and for all that is done with them.
func (j *job) pairBytes(n, size int) int {
	perPair := ctx.SizeOf[kernel.Match]()
	if j.int("topN") > 0 || j.int("bottomN") > 0 {
		perPair += 16
	}
	if j.mode != stream {
		perPair += 24
	}
	if j.mode == mutate {
		perPair += 72
	}
	return int(min(float64(n)*float64(size)*float64(perPair), mostBytes))
}

func similarVertices(j *job) {
	for _, top := range [...]string{"topK", "topN"} {
		j.mustNotCombine(top, "bottomK")
		j.mustNotCombine(top, "bottomN")
	}
	sign := 1.0
	if j.keepsLeast() {
		sign = -1
	}
	lists, compared := j.SimilarVertices(j.g, kernel.Comparison{
		Metric: kernel.Metric(j.choice("similarityMetric")), Cutoff: j.float("similarityCutoff"),
		LeastDegree: j.int("degreeCutoff"), MostDegree: j.int("upperDegreeCutoff"), Keep: j.matchesKept(), Sign: sign,
	})
	j.note("nodesCompared", compared)
	j.givePairs(&lists, math.Inf(-1), max(j.int("topN"), j.int("bottomN")))
}

// givePairs gives each vertex's best matches that reach a cutoff or, if most is not zero, that many of the best of them all.
func (j *job) givePairs(lists *kernel.Shortlists, cutoff float64, most int) {
	matches, size := lists.Sort(&j.Work)
	count, kept := len(matches), j.matchesKept()
	var order []int32
	if most > 0 {
		keys := j.Words(count)
		for at, match := range matches {
			keys[at] = kernel.FloatKey(-match.Score)
		}
		order, count = j.Order(keys), min(count, most)
	}
	var given []float64
	if j.mode != stream {
		given = j.Floats(count)[:0]
	}
	for i := range count {
		at := i
		if order != nil {
			at = int(order[i])
		}
		j.Tick(2)
		match, v := matches[at], int32(at/size)
		if match.Vertex == kernel.None || at%size >= kept || match.Score < cutoff {
			continue
		}
		score := math.Abs(match.Score) // the least alike were kept by their negatives
		if j.mode == stream {
			if !j.row(j.id(v), j.id(match.Vertex), datum.Float(score)) {
				return
			}
			continue
		}
		given = append(given, score)
		if j.edges != nil {
			j.edges.add(v, match.Vertex, [3]datum.Value{datum.Float(score)})
		}
	}
	j.note("similarityPairs", len(given))
	j.distribution("similarityDistribution", given, false)
}

func nearestBytes(j *job, n int) int {
	size := kernel.Listed(n, j.int("topK"))
	// The descent's two samples are each twice as long as the share of a list that it follows.
	samples := 4 * (1 + j.float("sampleRate")*float64(size))
	bytes := j.pairBytes(n, size) + int(min(float64(n)*samples*float64(ctx.SizeOf[kernel.Match]()), mostBytes))
	if j.view == nil {
		bytes += j.size.Lists
	}
	eachNamed("nodeProperties", j.value("nodeProperties"), func(name string, _ datum.Value) {
		bytes += n * 3 * datum.ValueSize
		if j.view == nil {
			return
		}
		values := j.view.Projection.Values(name)
		for v := range int32(n) {
			bytes += values[j.view.InProjection(v)].PayloadSize()
			j.Tick(2)
		}
	})
	return bytes
}

func nearestNeighbours(j *job) {
	var measures []measure
	eachNamed("nodeProperties", j.value("nodeProperties"), func(name string, metric datum.Value) {
		declared := option{name: "the metric of " + name, kind: choice, choices: "DEFAULT COSINE EUCLIDEAN PEARSON JACCARD OVERLAP"}
		if metric.IsNull() {
			metric = datum.String(j.env.Mem, "DEFAULT")
		}
		measures = append(measures, j.newMeasure(name, declared.check(j.env.Mem, metric).Str()))
	})
	if len(measures) == 0 {
		panic(invalidOption("nodeProperties must name at least one"))
	}
	lists, comparisons, outcome := j.NearestNeighbours(len(j.view.IDs), kernel.Descent{
		Limits: j.limits("deltaThreshold"), Keep: j.int("topK"), SampleRate: j.float("sampleRate"),
		RandomJoins: j.int("randomJoins"), Random: kernel.Random(j.int("randomSeed")),
		Similarity: func(a, b int32) (sum float64) {
			for _, m := range measures {
				sum += m(int(a), int(b))
			}
			return sum / float64(len(measures))
		},
	})
	j.noteOutcome(outcome)
	j.note("nodesCompared", len(j.view.IDs), "nodePairsConsidered", comparisons)
	j.givePairs(&lists, j.float("similarityCutoff"), 0)
}

// measure says how alike two vertices are in one property, from 0 to 1.
type measure func(a, b int) float64

func (j *job) newMeasure(name, metric string) measure {
	values, areLists, areIntegers := j.view.Values(&j.Work, name), false, true
	for v, value := range values {
		if value.IsNull() {
			panic(projection.Invalid("the vertex %d has no %q to compare; leave it out by its label, or project a defaultValue", j.view.IDs[v], name))
		}
		isList := value.Kind() == datum.KindList
		if v > 0 && isList != areLists {
			panic(projection.Invalid("%q is a list on some vertices and a number on others", name))
		}
		areLists = isList
		areIntegers = areIntegers && isList && hasOnlyIntegers(value)
		j.Tick(8)
	}
	switch {
	case !areLists && metric != "DEFAULT" && metric != "EUCLIDEAN" && len(values) > 0:
		panic(invalidOption("%s compares lists, but %q is a number", metric, name))
	case !areLists:
		return j.vectorMeasure(name, values, "EUCLIDEAN")
	case metric == "OVERLAP":
		return j.setMeasure(values, function.Overlap)
	case metric == "JACCARD", metric == "DEFAULT" && areIntegers:
		return j.setMeasure(values, function.Jaccard)
	default:
		return j.vectorMeasure(name, values, metric)
	}
}

func hasOnlyIntegers(list datum.Value) bool {
	for i := range list.Len() {
		if list.Item(i).Kind() != datum.KindInt {
			return false
		}
	}
	return true
}

func (j *job) setMeasure(values []datum.Value, compare func(a, b []datum.Value) float64) measure {
	sets, env := ctx.Make[datum.Value](j.Mem, len(values)), &function.Env{Mem: j.Mem, Spend: j.Spend}
	for v, value := range values {
		sets[v] = datum.List(function.SortedItems(env, value))
	}
	return func(a, b int) float64 {
		j.Tick(8 + 4*(sets[a].Len()+sets[b].Len()))
		return compare(sets[a].Items(), sets[b].Items())
	}
}

// vectorMeasure scales the vectors beforehand, so that a cosine or a correlation is one dot product.
func (j *job) vectorMeasure(name string, values []datum.Value, metric string) measure {
	width := 1
	if len(values) > 0 && values[0].Kind() == datum.KindList {
		width = values[0].Len()
	}
	vectors, isDistance := j.Floats(len(values)*width), metric == "EUCLIDEAN"
	for v, value := range values {
		length, vector := 1, vectors[v*width:][:width]
		if value.Kind() == datum.KindList {
			length = value.Len()
		}
		if length != width || width == 0 {
			panic(projection.Invalid("the vectors in %q must be of one length and not empty, but have %d and %d items", name, width, length))
		}
		if value.Kind() == datum.KindList {
			for i := range vector {
				vector[i] = value.Item(i).AsFloat()
			}
		} else {
			vector[0] = value.AsFloat()
		}
		if !(kernel.Dot(vector, vector) <= math.MaxFloat64) {
			panic(projection.Invalid("the vertex %d has a number in %q that is too large, or NaN", j.view.IDs[v], name))
		}
		if metric == "PEARSON" {
			function.Centre(vector)
		}
		if !isDistance {
			kernel.Normalize(vector)
		}
		j.Tick(8 * width)
	}
	return func(a, b int) float64 {
		j.Tick(8 + width)
		x, y := vectors[a*width:][:width], vectors[b*width:][:width]
		if isDistance {
			return 1 / (1 + function.Distance(x, y))
		}
		return max(0, min(1, (kernel.Dot(x, y)+1)/2))
	}
}
