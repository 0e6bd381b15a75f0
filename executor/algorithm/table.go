package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

// algorithm declares a graph algorithm. Its procedures, one for each mode and another for that mode's estimate, are made from this.
type algorithm struct {
	name, help string
	// streamed is the columns of its rows, and summarized those that it adds to the one row of the other modes.
	streamed, summarized string
	modes                modes
	// makesEdges is for one whose result is edges, and not a property of vertices. edgeKey is the property that they get, if that is fixed.
	makesEdges bool
	edgeKey    string
	options    []*option

	shape   projection.Shape
	weights weightRule
	// Its arrays take so many bytes for each vertex and arc. weightedArc is added for an arc that has a weight, and more once.
	perVertex, perArc, weightedArc int
	more                           func(j *job, vertices int) int
	run                            func(j *job)
}

type weightRule uint8

const (
	notNegative weightRule = iota
	positive
	anyWeight
)

var (
	weighted       = &option{name: "relationshipWeightProperty", kind: text}
	seeded         = &option{name: "seedProperty", kind: text}
	consecutiveIDs = &option{name: "consecutiveIds", kind: flag, byDefault: false}
	leastCommunity = &option{name: "minCommunitySize", kind: integer, least: 1}
	intermediate   = &option{name: "includeIntermediateCommunities", kind: flag, byDefault: false}
	maxLevels      = &option{name: "maxLevels", kind: integer, byDefault: 10, least: 1}
	tenIterations  = &option{name: "maxIterations", kind: integer, byDefault: 10, least: 1}
	coarse         = &option{name: "tolerance", kind: number, byDefault: 0.0001}
	randomSeed     = &option{name: "randomSeed", kind: integer, byDefault: 0, least: unbounded}
	rankIterations = &option{name: "maxIterations", kind: integer, byDefault: 20, least: 1}
	fine           = &option{name: "tolerance", kind: number, byDefault: 1e-7}
	sourceNodes    = &option{name: "sourceNodes"}
	scaler         = &option{name: "scaler", kind: choice, choices: "None MinMax Max Mean Center StdScore L1Norm L2Norm Log"}
	sourceNode     = &option{name: "sourceNode", isRequired: true}
	targetNodes    = &option{name: "targetNodes"}
	topK           = &option{name: "topK", kind: integer, byDefault: 10, least: 1}
)

const (
	scores     = "nodeId score"
	levels     = "nodeId communityId intermediateCommunityIds"
	routes     = "index sourceNode targetNode totalCost nodeIds costs path"
	pairs      = "node1 node2 similarity"
	iterations = "ranIterations didConverge "
	components = "componentCount componentDistribution"
	clustering = "communityCount communityDistribution modularity modularities ranLevels"
	compared   = "nodesCompared similarityPairs similarityDistribution"
	centrality = "centralityDistribution"

	// searchBytes is for a search, and for the row of a path that passes every vertex.
	searchBytes = 62 + 2*72
)

var algorithms = [...]algorithm{
	{
		name: "pageRank", help: "Ranks each vertex by the ranks of those that link to it.",
		streamed: scores, summarized: iterations + centrality, modes: allModes,
		options: []*option{
			{name: "dampingFactor", kind: number, byDefault: 0.85, most: 1}, rankIterations, fine, weighted, sourceNodes, scaler,
			{name: "normalize", kind: flag, byDefault: false},
		},
		perVertex: 40, perArc: 4, run: pageRank,
	},
	{
		name: "eigenvector", help: "Scores each vertex by the scores of those that link to it, without dividing them among its links.",
		streamed: scores, summarized: iterations + centrality, modes: allModes,
		options:   []*option{rankIterations, fine, weighted, sourceNodes, scaler},
		perVertex: 32, perArc: 4, run: eigenvector,
	},
	{
		name: "degree", help: "Counts each vertex's edges, or sums their weights.",
		streamed: scores, summarized: centrality, modes: allModes, options: []*option{orientation, weighted},
		perVertex: 8, run: func(j *job) { j.giveScores(j.Degrees(j.g)) },
	},
	{
		name: "betweenness", help: "Counts the shortest paths that pass through each vertex.",
		streamed: scores, summarized: centrality, modes: allModes,
		options: []*option{{name: "samplingSize", kind: integer}, {name: "samplingSeed", kind: integer, byDefault: 0, least: unbounded}, weighted},
		weights: positive, perVertex: 124, perArc: 4, weightedArc: 8, more: betweennessBytes, run: betweenness,
	},
	{
		name: "closeness", help: "Scores each vertex by how near the others are to it.",
		streamed: scores, summarized: centrality, modes: allModes, options: []*option{{name: "useWassermanFaust", kind: flag, byDefault: false}},
		perVertex: 76, perArc: 4, more: func(_ *job, n int) int { return 12 * n * kernel.Lanes(n) },
		run: func(j *job) { j.giveScores(j.Closeness(j.Simplify(j.g, kernel.Lightest), j.flag("useWassermanFaust"))) },
	},

	{
		name: "wcc", help: "Finds the sets of vertices that edges join, whichever way they lead.",
		streamed: "nodeId componentId", summarized: components, modes: allModes,
		options: []*option{
			weighted, {name: "threshold", kind: number, least: unbounded}, seeded, consecutiveIDs, {name: "minComponentSize", kind: integer, least: 1},
		},
		shape: projection.OneWay, weights: anyWeight, perVertex: 64, run: weakComponents,
	},
	{
		name: "scc", help: "Finds the sets of vertices that can all reach one another.",
		streamed: "nodeId componentId", summarized: components, modes: allModes, options: []*option{consecutiveIDs},
		perVertex: 68, run: func(j *job) { j.giveCommunities(j.StrongComponents(j.g), nil, nil) },
	},
	{
		name: "louvain", help: "Finds communities of high modularity.",
		streamed: levels, summarized: clustering, modes: allModes,
		options: []*option{maxLevels, tenIterations, coarse, weighted, seeded, intermediate, consecutiveIDs, leastCommunity},
		shape:   projection.BothWays, perVertex: 180, perArc: 24, more: levelBytes, run: cluster,
	},
	{
		name: "leiden", help: "Finds communities of high modularity, each of which is connected.",
		streamed: levels, summarized: clustering + " nodeCount didConverge", modes: allModes,
		options: []*option{
			maxLevels, {name: "gamma", kind: number, byDefault: 1.0}, {name: "theta", kind: number, byDefault: 0.01}, coarse, randomSeed,
			weighted, seeded, intermediate, consecutiveIDs, leastCommunity,
		},
		shape: projection.BothWays, perVertex: 230, perArc: 24, more: levelBytes, run: cluster,
	},
	{
		name: "labelPropagation", help: "Finds communities by letting each vertex take the commonest label of its neighbours.",
		streamed: "nodeId communityId", summarized: iterations + "communityCount communityDistribution", modes: allModes,
		options:   []*option{tenIterations, {name: "nodeWeightProperty", kind: text}, weighted, seeded, consecutiveIDs, leastCommunity},
		perVertex: 100, run: propagateLabels,
	},
	{
		name: "triangleCount", help: "Counts the triangles at each vertex.",
		streamed: "nodeId triangleCount", summarized: "globalTriangleCount nodeCount", modes: allModes,
		options: []*option{{name: "maxDegree", kind: integer, byDefault: math.MaxInt64, least: 2}},
		shape:   projection.BothWays, perVertex: 24, perArc: 6, run: countTriangles,
	},
	{
		name: "localClusteringCoefficient", help: "Gives each vertex the share of its pairs of neighbours that are neighbours too.",
		streamed: "nodeId localClusteringCoefficient", summarized: "averageClusteringCoefficient nodeCount", modes: allModes,
		options: []*option{{name: "triangleCountProperty", kind: text}},
		shape:   projection.BothWays, perVertex: 32, perArc: 6, run: clusteringCoefficient,
	},
	{
		name: "kcore", help: "Gives each vertex the greatest k for which it is in a subgraph where all have k neighbours.",
		streamed: "nodeId coreValue", summarized: "degeneracy", modes: allModes,
		shape: projection.BothWays, perVertex: 24, perArc: 4, run: cores,
	},

	{
		name: "shortestPath.dijkstra", help: "Finds the cheapest path from a vertex to each of some others.",
		streamed: routes, modes: allModes &^ stats, makesEdges: true, edgeKey: "totalCost",
		options:   []*option{sourceNode, {name: "targetNode"}, targetNodes, weighted},
		perVertex: searchBytes, run: cheapestToTargets,
	},
	{
		name: "shortestPath.yens", help: "Finds the k cheapest paths between two vertices that repeat no vertex.",
		streamed: routes, modes: allModes &^ stats, makesEdges: true, edgeKey: "totalCost",
		options:   []*option{sourceNode, {name: "targetNode", isRequired: true}, {name: "k", kind: integer, byDefault: 1, least: 1}, weighted},
		perVertex: searchBytes, perArc: 1, run: cheapestFew,
	},
	{
		name: "allShortestPaths.dijkstra", help: "Finds the cheapest path from a vertex to each that it can reach.",
		streamed: routes, modes: allModes &^ stats, makesEdges: true, edgeKey: "totalCost", options: []*option{sourceNode, weighted},
		perVertex: searchBytes, run: func(j *job) { j.cheapest(nil, -1) },
	},
	{
		name: "bfs", help: "Lists the vertices that one can reach, nearest first.",
		streamed: "sourceNode nodeIds path", modes: allModes &^ write, makesEdges: true,
		options:   []*option{sourceNode, targetNodes, {name: "maxDepth", kind: integer, byDefault: -1, least: -1}},
		perVertex: searchBytes, run: breadthFirst,
	},
	{
		name: "spanningTree", help: "Finds the lightest or the heaviest tree that joins a vertex to all that it is connected with.",
		streamed: "nodeId parentId weight", summarized: "effectiveNodeCount totalWeight", modes: allModes, makesEdges: true, edgeKey: chosenKey,
		options: []*option{sourceNode, weighted, {name: "objective", kind: choice, choices: "minimum maximum"}},
		shape:   projection.BothWays, weights: anyWeight, perVertex: 56, run: spanningTree,
	},
	{
		name: "dag.topologicalSort", help: "Lists each vertex after all that lead to it. Those that a cycle leads to are left out.",
		streamed: "nodeId maxDistanceFromSource", modes: stream,
		options:   []*option{{name: "computeMaxDistanceFromSource", kind: flag, byDefault: false}, weighted},
		perVertex: 16, run: topologicalSort,
	},

	{
		name: "nodeSimilarity", help: "Finds the vertices that lead to many of the same ones.",
		streamed: pairs, summarized: compared, modes: allModes, makesEdges: true, edgeKey: chosenKey,
		options: []*option{
			{name: "similarityMetric", kind: choice, choices: "JACCARD OVERLAP COSINE"}, {name: "similarityCutoff", kind: number, byDefault: 1e-42, most: 1},
			{name: "degreeCutoff", kind: integer, byDefault: 1, least: 1}, {name: "upperDegreeCutoff", kind: integer, byDefault: math.MaxInt32, least: 1},
			topK, {name: "bottomK", kind: integer, byDefault: 10, least: 1}, {name: "topN", kind: integer, byDefault: 0},
			{name: "bottomN", kind: integer, byDefault: 0}, weighted, {name: "useComponents", byDefault: false},
		},
		perVertex: 40, perArc: 8, weightedArc: 16, more: func(j *job, n int) int { return j.pairBytes(n, min(n, j.matchesKept())) }, run: similarVertices,
	},
	{
		name: "knn", help: "Finds the vertices whose properties are most alike.",
		streamed: pairs, summarized: iterations + compared + " nodePairsConsidered", modes: allModes, makesEdges: true, edgeKey: chosenKey,
		options: []*option{
			{name: "nodeProperties", isRequired: true}, topK, {name: "similarityCutoff", kind: number, byDefault: 0.0, most: 1},
			{name: "sampleRate", kind: number, byDefault: 0.5, least: 0.001, most: 1}, {name: "deltaThreshold", kind: number, byDefault: 0.001, most: 1},
			{name: "maxIterations", kind: integer, byDefault: 100, least: 1}, {name: "randomJoins", kind: integer, byDefault: 10}, randomSeed,
			{name: "initialSampler", kind: choice, choices: "uniform randomWalk"}, {name: "perturbationRate", kind: number, byDefault: 0.0, most: 1},
		},
		shape: projection.OneWay, more: nearestBytes, run: nearestNeighbours,
	},
}
