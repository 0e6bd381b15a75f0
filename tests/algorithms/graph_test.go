package algorithms

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ebbgraph/ebb/tests/harness"
)

type edge struct {
	from, to int
	weight   float64
}

// graph is one that a database has too. Its vertices are (:V {i}), and its edges [:E {w}].
type graph struct {
	*harness.DB
	n     int
	edges []edge
}

func load(db *harness.DB, n int, edges []edge) graph {
	var rows []any
	for _, e := range edges {
		rows = append(rows, []any{e.from, e.to, e.weight})
	}
	db.Query("DROP GRAPH main")
	db.Query("UNWIND range(0, $n - 1) AS i CREATE (:V {i: i})", harness.Params{"n": n})
	db.Query("UNWIND $edges AS e MATCH (a:V {i: e[0]}), (b:V {i: e[1]}) CREATE (a)-[:E {w: e[2]}]->(b)", harness.Params{"edges": rows})
	return graph{db, n, edges}
}

// eachGraph runs a test on seeded graphs, each with a loop, parallel edges and an isolated vertex.
func eachGraph(t *testing.T, mostVertices int, test func(t *testing.T, g graph)) {
	db := harness.Open(t)
	for seed := range harness.Size(12, 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		n := 3 + random.IntN(mostVertices-2)
		edges := []edge{{0, 0, 2}, {0, 1, 3}, {0, 1, 1}}
		for range random.IntN(3 * n) {
			edges = append(edges, edge{random.IntN(n - 1), random.IntN(n - 1), float64(1 + random.IntN(5))})
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, load(db, n, edges)) })
	}
}

// column gives each vertex its value in a stream, or NaN.
func (g graph) column(call, column string) []float64 {
	values := make([]float64, g.n)
	for v := range values {
		values[v] = math.NaN()
	}
	text := fmt.Sprintf("MATCH (first:V {i: 0}) CALL gds.%s YIELD nodeId, %s RETURN gds.util.asNode(nodeId).i, toFloat(%[2]s)", call, column)
	for _, row := range g.Query(text).Rows {
		values[row[0].(int64)] = row[1].(float64)
	}
	return values
}

func (g graph) bothWays() graph {
	both := graph{g.DB, g.n, nil}
	for _, e := range g.edges {
		both.edges = append(both.edges, e, edge{e.to, e.from, e.weight})
	}
	return both
}

func (g graph) unweighted() graph {
	plain := graph{g.DB, g.n, nil}
	for _, e := range g.edges {
		plain.edges = append(plain.edges, edge{e.from, e.to, 1})
	}
	return plain
}

func square(n int, value float64) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		for j := range n {
			rows[i][j] = value
		}
	}
	return rows
}

// matrix sums the weights of the edges between each two vertices.
func (g graph) matrix() [][]float64 {
	sums := square(g.n, 0)
	for _, e := range g.edges {
		sums[e.from][e.to] += e.weight
	}
	return sums
}

// distances is Floyd and Warshall's.
func (g graph) distances() [][]float64 {
	d := square(g.n, math.Inf(1))
	for _, e := range g.edges {
		d[e.from][e.to] = min(d[e.from][e.to], e.weight)
	}
	for v := range g.n {
		d[v][v] = 0
	}
	for via := range g.n {
		for a := range g.n {
			for b := range g.n {
				d[a][b] = min(d[a][b], d[a][via]+d[via][b])
			}
		}
	}
	return d
}

// byVertex makes a value for each.
func (g graph) byVertex(value func(v int) float64) []float64 {
	values := make([]float64, g.n)
	for v := range values {
		values[v] = value(v)
	}
	return values
}

// first returns the lowest vertex that passes a test.
func (g graph) first(test func(v int) bool) float64 {
	for v := range g.n {
		if test(v) {
			return float64(v)
		}
	}
	return math.NaN()
}

// scattered makes a graph of some size in the database alone, with five edges for each vertex.
func scattered(db *harness.DB, n int) {
	params := harness.Params{"n": n}
	db.Query("UNWIND range(0, $n - 1) AS i CREATE (:V {i: i, seed: i % 7, vector: [sin(i), cos(i * 3), sin(i * 7), cos(i * 11)]})", params)
	db.Query(`UNWIND range(0, 5 * $n - 1) AS j WITH j, j * 2654435761 % 4294967291 % $n AS s
		MATCH (a:V {i: s}), (b:V {i: (s + 1 + (j * 40503 + 977) * 20011 % 2147483647 % CASE j % 5 WHEN 0 THEN $n ELSE 30 END) % $n})
		CREATE (a)-[:E {w: 1 + j % 97}]->(b)`, params)
}
