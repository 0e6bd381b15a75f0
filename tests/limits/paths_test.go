package limits

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// openClique makes a complete graph, whose trails are too many to list, with a leaf and a vertex that nothing reaches.
func openClique(t *testing.T) *harness.DB {
	db := harness.Open(t)
	db.Query("UNWIND range(1, 30) AS i CREATE (:V {id: i})")
	db.Query("MATCH (a:V), (b:V) WHERE a <> b CREATE (a)-[:E {km: 1 + (a.id * b.id) % 7}]->(b)")
	db.Query("MATCH (a:V {id: 1}) CREATE (:V {id: 0})-[:E {km: 1}]->(a), (:V {id: 99})")
	return db
}

// within runs a statement, and cancels it once it has done some work.
func within(t *testing.T, db *harness.DB, text string, mostWork int64) (harness.Result, *wire.Error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	return db.Try(ctx, client.Statement{Text: text, Params: map[string]any{"two": 2}, OnStep: func(reply *wire.Reply) {
		if reply.Work > mostWork {
			cancel()
		}
	}})
}

func TestSearchesListNoMorePathsThanTheyMust(t *testing.T) {
	db := openClique(t)
	for query, want := range map[string]any{
		"MATCH (:V {id: 0})-[*]->(b) RETURN count(DISTINCT b)":                                                      30,
		"MATCH (:V {id: 0})-[*]-(b) RETURN count(DISTINCT b)":                                                       30,
		"MATCH (:V {id: 0})-[*3..]-(b) RETURN count(DISTINCT b)":                                                    30,
		"MATCH (:V {id: 0})-->(m)-[*]->(b) RETURN count(DISTINCT b)":                                                30,
		"MATCH (a)-[*]-(b) WITH DISTINCT a, b RETURN count(*)":                                                      31*31 - 1,
		"MATCH (a) CALL (a) { MATCH (a)-[*]->(b) RETURN b } RETURN max(b.id)":                                       30,
		"MATCH (a), (b) WHERE exists((a)-[*]-(b)) RETURN count(*)":                                                  31*31 - 1,
		"MATCH (a {id: 2}), (b {id: 99}) MATCH (a)-[*]->(b) RETURN count(*)":                                        0,
		"MATCH (a {id: 0}) MATCH (a)-[*]-(a) RETURN count(*)":                                                       0,
		"MATCH p = ({id: 0})-[*]->(b) WHERE none(n IN nodes(p) WHERE n.id IN [2, 3]) RETURN count(DISTINCT b)":      28,
		"MATCH p = ({id: 0})-[*]->() WHERE length(p) <= $two RETURN count(*)":                                       30,
		"MATCH p = shortestPath(({id: 0})-[*]->({id: 2})) WHERE length(p) < $two RETURN count(*)":                   0,
		"MATCH p = shortestPath(({id: 0})-[*]->({id: 2})) WHERE any(n IN nodes(p) WHERE n.id = 99) RETURN count(*)": 0,
		"MATCH p = shortestPath(({id: 0})-[*]->({id: 2})) WHERE length(p) > 9 RETURN length(p)":                     10,
		"MATCH SHORTEST $two ({id: 0})--+({id: 1}) RETURN count(*)":                                                 2,
		"MATCH SHORTEST $two ACYCLIC ({id: 0})--+({id: 1}) RETURN count(*)":                                         1,
		"MATCH CHEAPEST 100 ({id: 0})-[r COST r.km]->+({id: 2}) RETURN count(*)":                                    100,
		"SELECT count(*) FROM GRAPH_TABLE (main MATCH ANY SHORTEST TRAIL (a)-[]->{2,}(b) COLUMNS (1))":              31 * 30,
		"SELECT count(DISTINCT id) FROM GRAPH_TABLE (main MATCH TRAIL (a WHERE a.id = 0)-[]->+(b) COLUMNS (b.id))":  30,
	} {
		result, failure := within(t, db, query, 5_000_000)
		if assert.Nil(t, failure, query) {
			assert.EqualValues(t, want, result.Rows[0][0], query)
		}
	}
}

func TestASearchThatMustListPathsIsCancelledInLittleMemory(t *testing.T) {
	db := openClique(t)
	db.Query("SET memory_limit = '1MB'")
	for _, query := range []string{
		"MATCH ({id: 0})-[*]->() RETURN count(*)",
		"MATCH p = shortestPath(({id: 0})-[*]->({id: 2})) WHERE length(p) % 2 = 5 RETURN p",
		"MATCH ANY CHEAPEST (p = ({id: 0})-[r COST r.km]->+({id: 2}) WHERE length(p) % 2 = 5) RETURN p",
	} {
		_, failure := within(t, db, query, 2_000_000)
		if assert.NotNil(t, failure, query) {
			assert.EqualValues(t, fault.Cancelled, failure.Class, query)
		}
	}
}

func TestASearchCostsWhatItVisits(t *testing.T) {
	db, size := harness.Open(t), int64(harness.Size(30_000, 1_000_000))
	params := harness.Params{"n": size}
	db.Query("UNWIND range(0, $n - 1) AS i CREATE (:V {id: i})", params)
	db.Query("MATCH (a:V) UNWIND [1, 977] AS step MATCH (b:V {id: (a.id + step) % $n}) CREATE (a)-[:E]->(b)", params)
	db.Query("CREATE INDEX FOR (v:V) ON (v.id)")
	for _, query := range []string{
		"MATCH (:V {id: 29000})-[*..3]->(b) RETURN count(DISTINCT b)",
		"MATCH p = ALL SHORTEST (:V {id: 29000})-->{,3}(b) RETURN count(p)",
		"MATCH p = shortestPath((:V {id: 29000})-[*]->(:V {id: 29003})) RETURN count(p)",
		"MATCH p = ANY CHEAPEST (:V {id: 29000})-[COST 2]->+(:V {id: 29003}) RETURN cost(p)",
		"MATCH (a:V {id: 29000}) RETURN EXISTS { (a)-[*]->(b WHERE b.id % 2 = 0) }",
	} {
		result := db.Query(query)
		assert.Less(t, result.Work, int64(2000), query)
		assert.Less(t, result.Memory.PeakScratchBytes, int64(256<<10), query)
	}
	// Every vertex is a source, and they share one search.
	for _, arrow := range []string{"->", "-"} {
		result, failure := within(t, db, "MATCH (:V)-[*]"+arrow+"(b) RETURN count(DISTINCT b)", 100*size)
		require.Nil(t, failure)
		assert.Equal(t, size, result.Rows[0][0])
	}
}
