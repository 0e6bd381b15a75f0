package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
)

func pageRank(j *job) {
	ranks, damping := j.biases(), j.float("dampingFactor")
	if damping == 1 {
		panic(invalidOption("dampingFactor must be below 1"))
	}
	if j.flag("normalize") {
		j.noteOutcome(j.NormalizedPageRank(j.g, ranks, damping, j.limits("tolerance")))
	} else {
		j.noteOutcome(j.PageRank(j.g, ranks, damping, j.limits("tolerance")))
	}
	j.giveScores(scale(ranks, j.text("scaler")))
}

func eigenvector(j *job) {
	scores := j.biases()
	j.noteOutcome(j.Eigenvector(j.g, scores, j.limits("tolerance")))
	j.giveScores(scale(scores, j.text("scaler")))
}

// biases gives each of sourceNodes a one, or the bias that it is paired with. With none, all get one.
func (j *job) biases() []float64 {
	biases, sources := j.Floats(len(j.view.IDs)), itemsOf(j.value("sourceNodes"))
	if len(sources) == 0 {
		for v := range biases {
			biases[v] = 1
		}
		return biases
	}
	for _, source := range sources {
		bias := 1.0
		if source.Kind() == datum.KindList && source.Len() == 2 {
			declared := option{name: "a bias in sourceNodes", kind: number, most: 1e150}
			source, bias = source.Items()[0], declared.checkNumber(source.Items()[1]).Float()
		}
		biases[j.vertex("sourceNodes", source)] = bias
		j.Tick(16)
	}
	if kernel.Sum(biases) == 0 {
		panic(invalidOption("some bias in sourceNodes must be above zero"))
	}
	return biases
}

func scale(scores []float64, scaler string) []float64 {
	if scaler == "None" {
		return scores
	}
	least, most := math.Inf(1), 0.0 // no score is negative
	for _, score := range scores {
		least, most = min(least, score), max(most, score)
	}
	mean, deviation := moments(scores)
	origin, unit := 0.0, 1.0
	switch scaler {
	case "MinMax":
		origin, unit = least, most-least
	case "Max":
		unit = most
	case "Mean":
		origin, unit = mean, most-least
	case "Center":
		origin = mean
	case "StdScore":
		origin, unit = mean, min(deviation, most-least) // rounding gives equal scores a deviation
	case "L1Norm":
		unit = kernel.Sum(scores)
	case "L2Norm":
		unit = math.Sqrt(kernel.Dot(scores, scores))
	}
	for v, score := range scores {
		switch {
		case scaler == "Log":
			scores[v] = math.Log(score)
		case unit == 0:
			scores[v] = 0
		default:
			scores[v] = (score - origin) / unit
		}
	}
	return scores
}

// betweennessBytes is for the breadth-first searches that run together.
func betweennessBytes(j *job, n int) int {
	if j.given(weighted.name) {
		return 0
	}
	return 20 * n * kernel.Lanes(n)
}

func betweenness(j *job) {
	size := len(j.view.IDs)
	if j.given("samplingSize") {
		size = j.int("samplingSize")
	}
	g := j.Simplify(j.g, kernel.Lightest)
	scores, ok := j.Betweenness(g, j.Sample(g, size, kernel.Random(j.int("samplingSeed"))))
	if !ok {
		panic(fault.New(fault.Arithmetic, "NumberOutOfRange", "some vertices have more shortest paths between them than a float can count"))
	}
	if j.view.UndirectedTypes() == len(j.view.Types) { // each path was found from both its ends
		for v := range scores {
			scores[v] /= 2
		}
	}
	j.giveScores(scores)
}

func (j *job) giveScores(scores []float64) {
	j.lap("computeMillis")
	j.distribution("centralityDistribution", scores, false)
	j.lap("postProcessingMillis")
	j.giveVertices(func(_ *ctx.Context, v int32) datum.Value { return datum.Float(scores[v]) })
}
