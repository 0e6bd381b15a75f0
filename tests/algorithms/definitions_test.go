package algorithms

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// These compare each algorithm with its definition, computed the slow way. tests/bench compares them with graphology.

const near = 1e-9

func sum(numbers []float64) (total float64) {
	for _, number := range numbers {
		total += number
	}
	return total
}

// eachReading runs a test for each orientation, with weights and without. It gets the graph as that reads it.
func eachReading(g graph, test func(read graph, projection string, isUndirected bool)) {
	reversed := graph{g.DB, g.n, nil}
	for _, e := range g.edges {
		reversed.edges = append(reversed.edges, edge{e.to, e.from, e.weight})
	}
	for orientation, read := range map[string]graph{"NATURAL": g, "REVERSE": reversed, "UNDIRECTED": g.bothWays()} {
		test(read, fmt.Sprintf("{orientation: '%s', weight: 'w'}", orientation), orientation == "UNDIRECTED")
		test(read.unweighted(), fmt.Sprintf("{orientation: '%s'}", orientation), orientation == "UNDIRECTED")
	}
}

func TestDegreeAndPageRank(t *testing.T) {
	eachGraph(t, 30, func(t *testing.T, g graph) {
		eachReading(g, func(g graph, projection string, _ bool) {
			matrix := g.matrix()
			degrees := g.byVertex(func(v int) float64 { return sum(matrix[v]) })
			assert.Equal(t, degrees, g.column("degree.stream("+projection+")", "score"), projection)

			for _, sources := range []string{"[]", "[first]"} {
				ranks := g.column("pageRank.stream("+projection+", {maxIterations: 500, tolerance: 0, sourceNodes: "+sources+"})", "score")
				want := g.byVertex(func(v int) float64 {
					if sources == "[]" || v == 0 {
						return 0.15
					}
					return 0
				})
				for _, e := range g.edges {
					want[e.to] += 0.85 * ranks[e.from] * e.weight / degrees[e.from]
				}
				assert.InDeltaSlice(t, want, ranks, near, "%s from %s", projection, sources)
			}
		})
	})
}

func TestBetweennessAndCloseness(t *testing.T) {
	// More than 64 vertices take several rounds of searches.
	eachGraph(t, 80, func(t *testing.T, g graph) {
		eachReading(g, func(g graph, projection string, isUndirected bool) {
			d, lightest, paths := g.distances(), square(g.n, math.Inf(1)), square(g.n, -1)
			for _, e := range g.edges {
				lightest[e.from][e.to] = min(lightest[e.from][e.to], e.weight)
			}
			var count func(a, b int) float64
			count = func(a, b int) float64 {
				if a == b {
					return 1
				}
				if paths[a][b] < 0 {
					paths[a][b] = sum(g.byVertex(func(last int) float64 {
						if last == b || math.IsInf(d[a][b], 1) || d[a][last]+lightest[last][b] != d[a][b] {
							return 0
						}
						return count(a, last)
					}))
				}
				return paths[a][b]
			}
			want := g.byVertex(func(v int) (score float64) {
				for a := range g.n {
					for b := range g.n {
						if a != v && b != v && a != b && count(a, b) > 0 && d[a][v]+d[v][b] == d[a][b] {
							score += count(a, v) * count(v, b) / count(a, b)
						}
					}
				}
				if isUndirected {
					return score / 2
				}
				return score
			})
			assert.InDeltaSlice(t, want, g.column("betweenness.stream("+projection+")", "score"), near, projection)
			for v, sampled := range g.column("betweenness.stream("+projection+", {samplingSize: 2})", "score") {
				assert.LessOrEqual(t, sampled, min(want[v]+near, float64(2*g.n)))
			}
		})

		d := g.unweighted().distances()
		want := g.byVertex(func(v int) float64 {
			var reaching, farness float64
			for from := range g.n {
				if from != v && !math.IsInf(d[from][v], 1) {
					reaching, farness = reaching+1, farness+d[from][v]
				}
			}
			return reaching / max(farness, 1)
		})
		assert.Equal(t, want, g.column("closeness.stream({})", "score"))
	})
}

func TestComponents(t *testing.T) {
	eachGraph(t, 40, func(t *testing.T, g graph) {
		lowest := func(g graph) []float64 {
			d := g.distances()
			return g.byVertex(func(v int) float64 { return g.first(func(u int) bool { return !math.IsInf(d[u][v]+d[v][u], 1) }) })
		}
		assert.Equal(t, lowest(g), g.column("scc.stream({})", "componentId"))
		assert.Equal(t, lowest(g.bothWays()), g.column("wcc.stream({})", "componentId"))
		heavy := graph{g.DB, g.n, slices.DeleteFunc(slices.Clone(g.edges), func(e edge) bool { return e.weight <= 3 })}
		assert.Equal(t, lowest(heavy.bothWays()), g.column("wcc.stream({weight: 'w'}, {threshold: 3})", "componentId"))
	})
}

func TestTrianglesAndCores(t *testing.T) {
	eachGraph(t, 20, func(t *testing.T, g graph) {
		joined, neighbours := g.bothWays().matrix(), make([][]int, g.n)
		for a := range g.n {
			for b := range g.n {
				if a != b && joined[a][b] > 0 {
					neighbours[a] = append(neighbours[a], b)
				}
			}
		}
		triangles := g.byVertex(func(v int) (count float64) {
			for at, a := range neighbours[v] {
				for _, b := range neighbours[v][:at] {
					count += min(joined[a][b], 1)
				}
			}
			return count
		})
		assert.Equal(t, triangles, g.column("triangleCount.stream({orientation: 'UNDIRECTED'})", "triangleCount"))
		assert.Equal(t, int64(sum(triangles)/3), g.Value("CALL gds.triangleCount.stats({}) YIELD globalTriangleCount"))
		assert.InDeltaSlice(t, g.byVertex(func(v int) float64 {
			return 2 * triangles[v] / float64(max(1, len(neighbours[v])*(len(neighbours[v])-1)))
		}), g.column("localClusteringCoefficient.stream({})", "localClusteringCoefficient"), near)

		cores, isGone := make([]float64, g.n), make([]bool, g.n)
		for k := 1; k < g.n; k++ {
			for range g.n {
				for v := range g.n {
					isGone[v] = isGone[v] || len(slices.DeleteFunc(slices.Clone(neighbours[v]), func(u int) bool { return isGone[u] })) < k
				}
			}
			for v := range g.n {
				if !isGone[v] {
					cores[v] = float64(k)
				}
			}
		}
		assert.Equal(t, cores, g.column("kcore.stream({})", "coreValue"))
	})
}

func TestLabelPropagation(t *testing.T) {
	eachGraph(t, 30, func(t *testing.T, g graph) {
		eachReading(g, func(g graph, projection string, _ bool) {
			labels, matrix := g.byVertex(func(v int) float64 { return float64(v) }), g.matrix()
			for range 10 {
				for v := range g.n {
					votes := make([]float64, g.n)
					for to, weight := range matrix[v] {
						votes[int(labels[to])] += weight
					}
					if most := slices.Max(votes); most > 0 {
						labels[v] = float64(slices.Index(votes, most))
					}
				}
			}
			want := g.byVertex(func(v int) float64 { return float64(slices.Index(labels, labels[v])) })
			assert.Equal(t, want, g.column("labelPropagation.stream("+projection+")", "communityId"), projection)
		})
	})
}

func (g graph) modularity(community []float64, resolution float64) (q float64) {
	matrix := g.bothWays().matrix()
	degrees := g.byVertex(func(v int) float64 { return sum(matrix[v]) })
	total := sum(degrees)
	for a := range g.n {
		for b := range g.n {
			if community[a] == community[b] {
				q += (matrix[a][b] - resolution*degrees[a]*degrees[b]/total) / total
			}
		}
	}
	return q
}

func TestLouvainAndLeidenReportTheModularityOfTheirCommunities(t *testing.T) {
	eachGraph(t, 60, func(t *testing.T, g graph) {
		for _, c := range []struct {
			name, options string
			resolution    float64
		}{{"louvain", "{}", 1}, {"louvain", "{maxLevels: 1}", 1}, {"leiden", "{}", 1}, {"leiden", "{gamma: 1.7, theta: 2, randomSeed: 5}", 1.7}} {
			arguments := "({weight: 'w'}, " + c.options + ")"
			community := g.column(c.name+".stream"+arguments, "communityId")
			modularity := g.Value("CALL gds." + c.name + ".stats" + arguments + " YIELD modularity").(float64)
			assert.InDelta(t, g.modularity(community, c.resolution), modularity, near, c)
			assert.GreaterOrEqual(t, modularity+near, g.modularity(g.byVertex(func(v int) float64 { return float64(v) }), c.resolution), c)
			if c.name == "leiden" {
				inside := graph{g.DB, g.n, slices.DeleteFunc(slices.Clone(g.edges), func(e edge) bool { return community[e.from] != community[e.to] })}
				for v, distances := range inside.bothWays().distances() {
					assert.False(t, math.IsInf(distances[int(community[v])], 1), "the community of %d is not connected", v)
				}
			}
		}
	})
}

func TestPlantedCommunitiesAreFound(t *testing.T) {
	const cliques, size = 12, 8
	var edges []edge
	for a := range cliques * size {
		for b := a - cliques; b >= 0; b -= cliques {
			edges = append(edges, edge{a, b, 1})
		}
	}
	for clique := range cliques {
		edges = append(edges, edge{cliques + clique, 2*cliques + (clique+1)%cliques, 1})
	}
	g := load(harness.Open(t), cliques*size, edges)
	for _, name := range []string{"louvain", "leiden", "labelPropagation"} {
		assert.Equal(t, g.byVertex(func(v int) float64 { return float64(v % cliques) }), g.column(name+".stream({orientation: 'UNDIRECTED'})", "communityId"), name)
	}
}

const pathColumns = ` YIELD index, targetNode, totalCost, nodeIds, costs, path
	RETURN gds.util.asNode(targetNode).i, totalCost, costs[-1], index,
		nodeIds = [v IN nodes(path) | id(v)] AND nodeIds[0] = id(first) AND nodeIds[-1] = targetNode, reduce(total = 0.0, e IN relationships(path) | total + e.w)`

// costsOf checks that each path is what its row says, and returns the targets and the costs.
func (g graph) costsOf(t *testing.T, call string, isWeighted bool) (targets []int, costs []float64) {
	for at, row := range g.Query("MATCH (first:V {i: 0}), (second:V {i: 1}) CALL gds." + call + pathColumns).Rows {
		targets, costs = append(targets, int(row[0].(int64))), append(costs, row[1].(float64))
		require.Equal(t, []any{row[1], int64(at), true}, row[2:5], call)
		if isWeighted {
			require.Equal(t, row[1], row[5], call)
		}
	}
	require.True(t, slices.IsSorted(costs), call)
	return targets, costs
}

func TestCheapestPaths(t *testing.T) {
	eachGraph(t, 8, func(t *testing.T, g graph) {
		eachReading(g, func(g graph, projection string, _ bool) {
			isWeighted, got := g.edges[0].weight > 1, square(g.n, math.Inf(1))[0]
			targets, costs := g.costsOf(t, "allShortestPaths.dijkstra.stream("+projection+", {sourceNode: first})", isWeighted)
			for at, target := range targets {
				got[target] = costs[at]
			}
			assert.Equal(t, g.distances()[0], got, projection)

			var all []float64
			var walk func(v int, passed uint, cost float64)
			walk = func(v int, passed uint, cost float64) {
				for _, e := range g.edges {
					if e.from == v && e.to == 1 {
						all = append(all, cost+e.weight)
					} else if e.from == v && passed&(1<<e.to) == 0 {
						walk(e.to, passed|1<<e.to, cost+e.weight)
					}
				}
			}
			walk(0, 1, 0)
			slices.Sort(all)
			_, costs = g.costsOf(t, "shortestPath.yens.stream("+projection+", {sourceNode: first, targetNode: second, k: 200})", isWeighted)
			assert.Equal(t, all[:min(len(all), 200)], costs, projection)
			_, costs = g.costsOf(t, "shortestPath.dijkstra.stream("+projection+", {sourceNode: first, targetNode: second})", isWeighted)
			assert.Equal(t, all[:min(len(all), 1)], costs, projection)
		})
	})
}

func TestTraversals(t *testing.T) {
	eachGraph(t, 25, func(t *testing.T, g graph) {
		d := g.unweighted().distances()
		var want, got []float64
		for _, depth := range slices.Sorted(slices.Values(d[0])) {
			if depth <= 2 {
				want = append(want, depth)
			}
		}
		for _, row := range g.Query(`MATCH (first:V {i: 0}) CALL gds.bfs.stream({}, {sourceNode: first, maxDepth: 2}) YIELD path
			UNWIND nodes(path) AS v RETURN v.i`).Rows {
			got = append(got, d[0][row[0].(int64)])
		}
		assert.Equal(t, want, got)

		// Kruskal's algorithm, on the component of the first vertex.
		reach := g.bothWays().distances()[0]
		for objective, sign := range map[string]float64{"minimum": 1, "maximum": -1} {
			tree, total := graph{g.DB, g.n, nil}, 0.0
			for _, e := range slices.SortedFunc(slices.Values(g.edges), func(a, b edge) int { return cmp.Compare(sign*a.weight, sign*b.weight) }) {
				if !math.IsInf(reach[e.from], 1) && math.IsInf(tree.bothWays().distances()[e.from][e.to], 1) {
					tree.edges, total = append(tree.edges, e), total+e.weight
				}
			}
			assert.Equal(t, [][]any{{total, int64(len(tree.edges) + 1)}}, g.Query(`MATCH (first:V {i: 0})
				CALL gds.spanningTree.stats({weight: 'w'}, {sourceNode: first, objective: '`+objective+`'}) YIELD totalWeight, effectiveNodeCount
				RETURN totalWeight, effectiveNodeCount`).Rows)
		}
	})
}

func TestTopologicalSort(t *testing.T) {
	eachGraph(t, 25, func(t *testing.T, g graph) {
		// Most edges that lead back go, so that some vertices are clear of cycles.
		g = load(g.DB, g.n, slices.DeleteFunc(g.edges, func(e edge) bool { return e.from >= e.to && e.weight < 5 }))
		d, longest, listed := g.distances(), make([]float64, g.n), []int{}
		for _, row := range g.Query(`CALL gds.dag.topologicalSort.stream({}, {computeMaxDistanceFromSource: true})
			YIELD nodeId, maxDistanceFromSource RETURN gds.util.asNode(nodeId).i, maxDistanceFromSource`).Rows {
			v := int(row[0].(int64))
			for _, e := range g.edges {
				if e.to == v {
					require.Contains(t, listed, e.from)
					longest[v] = max(longest[v], longest[e.from]+1)
				}
			}
			assert.Equal(t, longest[v], row[1])
			listed = append(listed, v)
		}
		for v := range g.n {
			followsCycle := slices.ContainsFunc(g.edges, func(e edge) bool { return !math.IsInf(d[e.to][e.from]+d[e.to][v], 1) })
			assert.Equal(t, !followsCycle, slices.Contains(listed, v), v)
		}
	})
}

type pair struct {
	a, b  int64
	score float64
}

func (g graph) pairs(call string) (pairs []pair) {
	for _, row := range g.Query("CALL gds." + call + " YIELD node1, node2, similarity RETURN gds.util.asNode(node1).i, gds.util.asNode(node2).i, similarity").Rows {
		pairs = append(pairs, pair{row[0].(int64), row[1].(int64), row[2].(float64)})
	}
	return pairs
}

// best keeps the first few of each vertex's pairs, by their scores times a sign. A score of NaN is no pair.
func (g graph) best(keep int, sign float64, score func(a, b int) float64) (pairs []pair) {
	for a := range g.n {
		var own []pair
		for b := range g.n {
			if s := score(a, b); a != b && !math.IsNaN(s) {
				own = append(own, pair{int64(a), int64(b), s})
			}
		}
		slices.SortStableFunc(own, func(x, y pair) int { return cmp.Compare(sign*y.score, sign*x.score) })
		pairs = append(pairs, own[:min(keep, len(own))]...)
	}
	return pairs
}

func TestNodeSimilarity(t *testing.T) {
	eachGraph(t, 25, func(t *testing.T, g graph) {
		for projection, isWeighted := range map[string]bool{"{}": false, "{weight: 'w'}": true} {
			matrix := g.matrix()
			over := func(a, b int, f func(x, y float64) float64) float64 {
				return sum(g.byVertex(func(v int) float64 {
					if isWeighted {
						return f(matrix[a][v], matrix[b][v])
					}
					return f(min(matrix[a][v], 1), min(matrix[b][v], 1))
				}))
			}
			product := func(x, y float64) float64 { return x * y }
			for metric, score := range map[string]func(a, b int) float64{
				"JACCARD": func(a, b int) float64 { return over(a, b, math.Min) / over(a, b, math.Max) },
				"OVERLAP": func(a, b int) float64 { return over(a, b, math.Min) / min(over(a, a, math.Min), over(b, b, math.Min)) },
				"COSINE": func(a, b int) float64 {
					return over(a, b, product) / math.Sqrt(over(a, a, product)*over(b, b, product))
				},
			} {
				from := func(cutoff float64) func(a, b int) float64 {
					return func(a, b int) float64 {
						if sum(matrix[a]) == 0 || sum(matrix[b]) == 0 || score(a, b) < cutoff {
							return math.NaN()
						}
						return score(a, b)
					}
				}
				call := func(options string) []pair {
					return g.pairs(fmt.Sprintf("nodeSimilarity.stream(%s, {similarityMetric: '%s', %s})", projection, metric, options))
				}
				top := g.best(3, 1, from(1e-42))
				assert.Equal(t, top, call("topK: 3"), metric)
				assert.Equal(t, g.best(2, -1, from(0)), call("bottomK: 2, similarityCutoff: 0"), metric)
				slices.SortStableFunc(top, func(x, y pair) int { return cmp.Compare(y.score, x.score) })
				assert.Equal(t, top[:min(5, len(top))], call("topK: 3, topN: 5"), metric)
			}
		}
	})
}

func TestNearestNeighbours(t *testing.T) {
	for _, c := range []struct {
		n           int
		leastRecall float64
	}{{300, 1}, {2100, 0.99}} {
		g := graph{DB: harness.Open(t), n: c.n}
		scattered(g.DB, c.n)
		vectors := g.Query("MATCH (v:V) RETURN v.vector ORDER BY v.i").Rows
		want, found := map[[2]int64]bool{}, 0
		for _, p := range g.best(5, 1, func(a, b int) (score float64) {
			for i, x := range vectors[a][0].([]any) {
				difference := x.(float64) - vectors[b][0].([]any)[i].(float64)
				score -= difference * difference
			}
			if score < -2 { // too far to matter, and slow to sort
				return math.NaN()
			}
			return score
		}) {
			want[[2]int64{p.a, p.b}] = true
		}
		got := g.pairs("knn.stream({}, {nodeProperties: {vector: 'EUCLIDEAN'}, topK: 5})")
		for _, p := range got {
			if want[[2]int64{p.a, p.b}] {
				found++
			}
		}
		assert.Len(t, got, 5*c.n)
		assert.GreaterOrEqual(t, float64(found)/float64(5*c.n), c.leastRecall, "recall on %d vertices", c.n)
	}
}
