package property

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

// An expansion over many vertices remembers where their lists lie, which must not outlast a write.
func TestExpansionsFollowWrites(t *testing.T) {
	db := harness.Open(t)
	db.Query("UNWIND range(0, 5999) AS i CREATE (:V {id: i})")
	const link = "MATCH (a:V) WHERE a.id % 3 > 0 MATCH (b:V {id: (a.id * 7 + 11) % 6000}) CREATE (a)-[:E]->(b)"
	queries := map[string]string{
		"MATCH (a:V)-[:E]->(b:V) RETURN count(*), sum(a.id)":                             "counted",
		"MATCH (a:V)-[:E]->(b:V) RETURN count(*), sum(a.id + 0 * b.id)":                  "listed",
		"MATCH (a:V) WITH a, COUNT { (a)-[:E]->(:V) } AS n RETURN sum(n), sum(n * a.id)": "in a subquery",
	}
	for _, write := range []string{
		link, link, "MATCH (a:V)-[e]->() WHERE a.id % 5 = 0 DELETE e", "BEGIN", link, "MATCH (v:V) WHERE v.id % 7 = 0 REMOVE v:V",
		"MATCH (a:V)-[e]->() WHERE a.id % 2 = 0 DELETE e", "ROLLBACK", "MATCH (a:V) CREATE (a)-[:E]->(:W)",
	} {
		db.Query(write)
		want := db.Query("MATCH ()-[e:E]->() WITH startNode(e) AS a, endNode(e) AS b WHERE a:V AND b:V RETURN count(*), sum(a.id)").Rows
		for text, how := range queries {
			assert.Equal(t, want, db.Query(text).Rows, "%s, after %s", how, write)
		}
	}
	// Here the pools move while the expansion is under way.
	db.Query("MATCH (a:V)-[:E]->(b:V) CREATE (a)-[:F]->(b)")
	assert.Equal(t, db.Value("MATCH (:V)-[:E]->(b:V) RETURN sum(b.id)"), db.Value("MATCH ()-[:F]->(b) RETURN sum(b.id)"))
}
