package algorithms

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func readNumbers(t *testing.T, path string) (rows [][]float64) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		var row []float64
		for _, field := range strings.Fields(line) {
			number, err := strconv.ParseFloat(field, 64)
			require.NoError(t, err)
			row = append(row, number)
		}
		rows = append(rows, row)
	}
	return rows
}

// Graphalytics updates all labels at once, and counts directed edges among neighbours. Those two definitions are not ours.
func TestGraphalytics(t *testing.T) {
	dir := harness.Graphalytics(t)
	for name, orientation := range map[string]string{"directed": "NATURAL", "undirected": "UNDIRECTED"} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(dir, "example-"+name)
			vertices := readNumbers(t, file+".v")
			first := int(vertices[0][0]) // which is the source too
			var edges []edge
			for _, row := range readNumbers(t, file+".e") {
				edges = append(edges, edge{int(row[0]) - first, int(row[1]) - first, row[2]})
			}
			g := load(harness.Open(t), len(vertices), edges)
			g.Query("CALL gds.graph.project('g', 'V', {E: {orientation: $way, properties: 'w'}})", harness.Params{"way": orientation})
			reference := func(algorithm string) []float64 {
				rows := readNumbers(t, file+"-"+algorithm)
				return g.byVertex(func(v int) float64 { return rows[v][1] })
			}
			distances := func(options string, unreached float64) []float64 {
				found := slices.Repeat([]float64{unreached}, g.n)
				for _, row := range g.Query(`MATCH (first:V {i: 0}) CALL gds.allShortestPaths.dijkstra.stream('g', {sourceNode: first` + options + `})
					YIELD targetNode, totalCost RETURN gds.util.asNode(targetNode).i, totalCost`).Rows {
					found[row[0].(int64)] = row[1].(float64)
				}
				return found
			}

			assert.InDeltaSlice(t, reference("PR"), g.column("pageRank.stream('g', {normalize: true, maxIterations: 2})", "score"), 1e-14)
			assert.Equal(t, reference("BFS"), distances("", math.MaxInt64))
			costs := distances(", relationshipWeightProperty: 'w'", math.Inf(1))
			for v, want := range reference("SSSP") {
				assert.True(t, want == costs[v] || math.Abs(want-costs[v]) < 1e-14, "%v, not %v", costs[v], want)
			}
			components := g.column("wcc.stream('g')", "componentId")
			assert.Equal(t, reference("WCC"), g.byVertex(func(v int) float64 { return components[v] + float64(first) }))
			if name == "undirected" {
				assert.InDeltaSlice(t, reference("LCC"), g.column("localClusteringCoefficient.stream('g')", "localClusteringCoefficient"), 1e-14)
			}
		})
	}
}
