package transactions

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

// Each may fail for some i: by dividing by zero, by the constraint, or by leaving an edge without its vertex.
var batchBodies = []string{
	"CREATE (:A {k: i + 100 * #, s: 'made for ' + i})",
	"MERGE (n:B {k: i % 7}) SET n.s = coalesce(n.s, '') + 'one more, ', n.q = 1 / (i - #)",
	"MATCH (n:B {k: i % 7}) SET n.k = (i + #) % 7, n.q = 1 / (i % 9 - 4)",
	"MATCH (n:A) WHERE n.k % 5 = i % 5 WITH n ORDER BY n.k LIMIT 1 DELETE n",
	"MATCH (n:A) WHERE n.k % 11 = i WITH n ORDER BY n.k LIMIT 2 DETACH DELETE n CREATE (:C {q: 1 / (i - #)})",
	"MATCH (a:A), (b:B) WHERE a.k % 13 = i AND b.k = i % 7 MERGE (a)-[:$('T' + i % 3) {q: 1 / (i - #)}]->(b)",
	"MATCH (n:A) WHERE n.k % 6 = i % 6 SET n.s = 'now ' + i + ' and ' + #, n:$('L' + i % 4) SET n.q = 1 / (i - #)",
	"MATCH (a:A)-[*1..2]-(b) WITH count(DISTINCT b) AS reached, i MATCH (a:A {k: i})-[r]-() DELETE r CREATE (:C {q: reached / (i - #)})",
}

func contentOf(db *harness.DB) (all [][]string) {
	for _, query := range []string{
		"MATCH (n) RETURN labels(n) AS l, properties(n) AS p ORDER BY l, p",
		"MATCH (a)-[r]->(b) RETURN a.k AS from, type(r) AS t, r.q AS q, b.k AS to ORDER BY from, t, q, to",
		"MATCH (n:A) WHERE n.s STARTS WITH 'now' RETURN n.k ORDER BY n.k",
		"CALL db.index.fulltext.queryNodes('words', 'made') YIELD node RETURN node.k ORDER BY node.k",
	} {
		all = append(all, db.Texts(query)...)
	}
	return all
}

func TestBatchesDoWhatAStatementForEachWould(t *testing.T) {
	const rows = 12
	for seed := range uint64(harness.Size(6, 200)) {
		random, batched, apart := rand.New(rand.NewPCG(seed, 1)), harness.Open(t), harness.Open(t)
		for _, db := range []*harness.DB{batched, apart} {
			db.Query("CREATE CONSTRAINT FOR (n:A) REQUIRE n.k IS UNIQUE")
			db.Query("CREATE TEXT INDEX FOR (n:A) ON (n.s)")
			db.Query("CREATE FULLTEXT INDEX words FOR (n:A) ON EACH [n.s]")
			db.Query("CREATE TRIGGER audit FOR (n:C) AFTER INSERT DEFERRED EXECUTE { MERGE (l:Log {q: n.q}) SET l.n = coalesce(l.n, 0) + 1 }")
			db.Query("UNWIND range(1, 6) AS k CREATE (:A {k: k})-[:T0]->(:B {k: k})")
		}
		for range 25 {
			body := strings.ReplaceAll(batchBodies[random.IntN(len(batchBodies))], "#", fmt.Sprint(random.IntN(rows)))
			size := 1 + random.IntN(5)
			var want [][]any
			for from := 0; from < rows; from += size {
				to := min(from+size, rows)
				_, failure := apart.Try(t.Context(), client.Statement{Text: fmt.Sprintf("UNWIND range(%d, %d) AS i CALL (i) { %s }", from, to-1, body)})
				for range to - from {
					want = append(want, []any{failure == nil})
				}
			}
			text := fmt.Sprintf("UNWIND range(0, %d) AS i CALL (i) { %s } IN TRANSACTIONS OF %d ROWS ON ERROR CONTINUE REPORT STATUS AS s RETURN s.committed", rows-1, body, size)
			require.Equal(t, want, batched.Query(text).Rows, "seed %d: %s", seed, text)
			require.Equal(t, contentOf(apart), contentOf(batched), "seed %d: %s", seed, text)
		}
	}
}

func TestBatchesHoldNoMoreForMoreRows(t *testing.T) {
	// Every tenth batch fails, and each row replaces a string.
	const overwrite = `UNWIND range(1, $rows) AS i
		CALL (i) { MERGE (n:N {k: i % 100}) SET n.s = 'a string that is replaced again and again, by row ' + i, n.q = 1 / (i % 1000) }
		IN TRANSACTIONS OF 100 ROWS ON ERROR CONTINUE`
	measure := func(rows int) harness.Result {
		db := harness.Open(t)
		return db.Query(overwrite, harness.Params{"rows": rows})
	}
	few, many := measure(5_000), measure(harness.Size(40_000, 1_000_000))
	assert.Equal(t, few.Memory.PeakWorkBytes, many.Memory.PeakWorkBytes)
	assert.Equal(t, few.Memory.GraphBytes, many.Memory.GraphBytes)
	assert.Zero(t, many.Memory.SpilledBytes)
}

func TestBatchesKeepTheirLookUpTable(t *testing.T) {
	work := func(rows int) int64 {
		result := harness.Open(t).Query("UNWIND range(1, $rows) AS i CALL (i) { MERGE (:N {k: i / 2}) } IN TRANSACTIONS OF 10 ROWS", harness.Params{"rows": rows})
		require.Equal(t, int64(rows/2+1), result.Changes.VerticesCreated)
		return result.Work
	}
	assert.Less(t, work(8000), 5*work(2000))
}
