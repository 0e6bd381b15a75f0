package algorithms

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	weights = "relationshipWeightProperty: 'w'"
	ends    = "MATCH (first:V {i: 0}), (last:V {i: 700}) "
)

// calls has each algorithm, with options that make it use all its memory.
var calls = []struct {
	name, options, columns string
	isQuadratic            bool
}{
	{name: "pageRank", options: weights + ", normalize: true", columns: "score"},
	{name: "eigenvector", options: weights, columns: "score"},
	{name: "degree", options: "orientation: 'UNDIRECTED', " + weights, columns: "score"},
	{name: "betweenness", options: "samplingSize: 70", columns: "score"},
	{name: "betweenness", options: "samplingSize: 5, " + weights, columns: "score"},
	{name: "closeness", columns: "score", isQuadratic: true},
	{name: "wcc", options: "seedProperty: 'seed'", columns: "componentId"},
	{name: "scc", columns: "componentId"},
	{name: "louvain", options: weights + ", seedProperty: 'i', includeIntermediateCommunities: true", columns: "intermediateCommunityIds"},
	{name: "leiden", options: "gamma: 1", columns: "communityId"},
	{name: "labelPropagation", options: "seedProperty: 'i', nodeWeightProperty: 'seed'", columns: "communityId"},
	{name: "triangleCount", columns: "triangleCount"},
	{name: "localClusteringCoefficient", columns: "localClusteringCoefficient"},
	{name: "kcore", columns: "coreValue"},
	{name: "shortestPath.dijkstra", options: "sourceNode: first, targetNode: last, " + weights, columns: "path"},
	{name: "shortestPath.yens", options: "sourceNode: first, targetNode: last, k: 3, " + weights, columns: "path"},
	{name: "allShortestPaths.dijkstra", options: "sourceNode: first, " + weights, columns: "path"},
	{name: "bfs", options: "sourceNode: first", columns: "path"},
	{name: "spanningTree", options: "sourceNode: first, " + weights, columns: "weight"},
	{name: "dag.topologicalSort", columns: "nodeId"},
	{name: "nodeSimilarity", options: "topN: 1000000, " + weights, columns: "similarity"},
	{name: "knn", options: "nodeProperties: 'vector', maxIterations: 1, sampleRate: 0.1", columns: "similarity", isQuadratic: true},
}

func TestEachStaysWithinItsEstimateAndCanBeStopped(t *testing.T) {
	db := harness.Open(t)
	scattered(db, harness.Size(4000, 30_000))
	db.Query("CALL gds.graph.project('g', 'V', 'E', {nodeProperties: ['i', 'seed', 'vector'], relationshipProperties: 'w'})")
	for _, c := range calls {
		for _, graph := range []string{"'g'", "{}"} {
			if c.isQuadratic && graph == "{}" && harness.Size(0, 1) == 0 {
				continue
			}
			call := fmt.Sprintf("%sCALL gds.%s.stream%%s(%s, {%s}) YIELD ", ends, c.name, graph, c.options)
			estimate := db.Value(fmt.Sprintf(call, ".estimate") + "bytesMax RETURN bytesMax").(int64)
			run := client.Statement{Text: fmt.Sprintf(call, "") + fmt.Sprintf("%s RETURN count(%[1]s)", c.columns), Budget: 2000}
			var longest, last int64
			run.OnStep = func(reply *wire.Reply) { longest, last = max(longest, reply.Work-last), reply.Work }
			if c.isQuadratic {
				run.Budget = 0
			}
			result, failure := db.Try(t.Context(), run)
			require.Nil(t, failure, run.Text)
			// The rows that are on their way, and the MATCH, are no part of the algorithm.
			const statementBytes = 512 << 10
			assert.LessOrEqual(t, result.Memory.PeakWorkBytes, estimate+statementBytes, run.Text)
			assert.Greater(t, result.Memory.PeakWorkBytes, estimate/8, run.Text)
			assert.Less(t, longest, int64(200_000), "the most work between two checkpoints of %s", run.Text)

			ctx, cancel := context.WithCancel(t.Context())
			run.Budget, run.OnStep = 500, func(reply *wire.Reply) {
				if reply.Work > min(result.Work/2, 100_000) {
					cancel()
				}
			}
			_, failure = db.Try(ctx, run)
			cancel()
			require.NotNil(t, failure, run.Text)
			assert.Equal(t, "Cancelled", failure.Code)
		}
	}
}

func TestWhatCannotFitIsRefusedBeforeItStarts(t *testing.T) {
	db := harness.Open(t)
	scattered(db, 20_000)
	db.Query("CALL gds.graph.project('g', 'V', 'E')")
	db.Set("memory_limit", fmt.Sprint((db.Query("RETURN 1").Memory.GraphBytes+1<<20)>>10, "kB"))
	for _, text := range []string{"CALL gds.louvain.stream('g')", "CALL gds.wcc.stream({})", "CALL gds.graph.project('h', '*', '*')"} {
		result, failure := db.Try(t.Context(), client.Statement{Text: text, Budget: 1000})
		require.NotNil(t, failure, text)
		assert.Equal(t, "MemoryLimitExceeded", failure.Code)
		assert.Contains(t, failure.Message, "may need")
		assert.Zero(t, result.Steps, "it ran for a step: %s", text)
	}
	db.Query("CALL gds.graph.drop('g')")
}

func TestAProjectionTakesAtMostSixteenBytesAnEdge(t *testing.T) {
	const n = 10_000
	db := harness.Open(t)
	scattered(db, n)
	before := db.Query("RETURN 1").Memory.GraphBytes
	for _, text := range []string{
		"CALL gds.graph.project('g', 'V', {E: {properties: 'w'}})",
		"CALL gds.graph.project('g', 'V', {E: {properties: 'w', orientation: 'UNDIRECTED'}})",
		"MATCH (a)-[e]->(b) RETURN gds.graph.project('g', a, b, {relationshipProperties: e {.w}})",
	} {
		bytes := db.Query(text).Memory.GraphBytes - before
		assert.Equal(t, bytes, db.Value("CALL ebb.memory() YIELD name, total_bytes WHERE name = 'projection g' RETURN total_bytes"))
		assert.LessOrEqual(t, bytes, int64(16*5*n), text)
		assert.Equal(t, before, db.Query("CALL gds.graph.drop('g')").Memory.GraphBytes)
	}
}

func TestWorkAndGoAllocationsKeepPaceWithTheGraph(t *testing.T) {
	n := harness.Size(1000, 10_000)
	small, large := harness.Open(t), harness.Open(t)
	scattered(small, n)
	scattered(large, 10*n)
	texts := []string{
		"MATCH (a)-[e]->(b) RETURN gds.graph.project('g', a, b, {sourceNodeLabels: labels(a), sourceNodeProperties: a {.i}, relationshipProperties: e {.w}})",
		"CALL gds.degree.write('g', {writeProperty: 'degree'})",
		"CALL gds.graph.relationshipProperty.stream('g', 'w') YIELD propertyValue RETURN count(*)",
		"CALL gds.graph.relationship.write('g', '__ALL__', 'w')",
	}
	for _, c := range calls {
		// How far apart two vertices lie is chance, and the paths to all are longer in a larger graph.
		if !c.isQuadratic && !strings.Contains(c.name, "hortestPath") {
			texts = append(texts, fmt.Sprintf("%sCALL gds.%s.stream({types: 'E'}, {%s}) YIELD %s RETURN count(%[4]s)", ends, c.name, c.options, c.columns))
		}
	}
	for _, text := range texts {
		measure := func(db *harness.DB) (work, allocations int64) {
			const ask = "CALL ebb.memory() YIELD name, allocations WHERE name = 'Go heap' RETURN allocations"
			before := db.Value(ask).(int64)
			result, failure := db.Try(t.Context(), client.Statement{Text: text, Budget: 1 << 40})
			require.Nil(t, failure)
			return result.Work, db.Value(ask).(int64) - before
		}
		smallWork, smallAllocations := measure(small)
		largeWork, largeAllocations := measure(large)
		assert.LessOrEqual(t, largeWork, 15*smallWork, text)
		if !harness.Native() {
			assert.Less(t, largeAllocations, smallAllocations+int64(n), text)
		}
	}
}
