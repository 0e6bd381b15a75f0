package durable

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// createLabels makes a vertex for each of some labels.
func createLabels(prefix string, count int) string {
	patterns := make([]string, count)
	for i := range patterns {
		patterns[i] = fmt.Sprintf("(:%s%d)", prefix, i)
	}
	return "CREATE " + strings.Join(patterns, ", ")
}

func TestLabelsThatNothingHasAreGivenBack(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE (:First)")
	assert.Equal(t, "TooManyLabels", db.Fail(createLabels("A", 33_000)).Code)
	db.Query("CREATE (:Second)")
	assert.Less(t, len(d.content), 1000)

	run(db, createLabels("B", 17_000), "MATCH (n) WHERE NOT n:First DELETE n", createLabels("C", 17_000))
	assert.Equal(t, int64(1), db.Value("MATCH (n:C16999) RETURN count(n)"))
	assert.Equal(t, int64(0), db.Value("MATCH (n:B16999) RETURN count(n)"))
	const all = "MATCH (n) RETURN id(n), labels(n) ORDER BY id(n)"
	assert.Equal(t, db.Texts(all), open(t, diskWith(d.content)).Texts(all))
}

func TestTablesCanBeMadeAndDroppedForEver(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE TABLE t0 (i int)")
	for i := 1; i <= harness.Size(1100, 33_000); i++ {
		run(db, fmt.Sprintf("CREATE TABLE t%d (i int)", i), fmt.Sprintf("INSERT INTO t%d VALUES (1)", i), fmt.Sprintf("DROP TABLE t%d", i-1))
		d.changes = nil
	}
	assert.Less(t, len(d.content), 200_000)
	same(t, dump(db), dumpOf(t, d.content))
}

func TestReusedLabelsKeepTheirIDsApart(t *testing.T) {
	d, random := &disk{}, rand.New(rand.NewPCG(14, 14))
	db := open(t, d)
	run(db, createLabels("Many", 1100), "CREATE INDEX FOR (n:L3) ON (n.k)", "PREPARE make AS CREATE (n:L3:L4 {k: 1}) RETURN id(n)", "MATCH (n) DELETE n")
	given := map[any]bool{}
	for step := range harness.Size(300, 3000) {
		a, b := random.IntN(8), random.IntN(8)
		text := [...]string{
			fmt.Sprintf("CREATE (n:L%d {k: 1}) RETURN id(n)", a),
			fmt.Sprintf("MATCH (n:L%d) WITH n LIMIT 1 CREATE (n)-[r:L%d]->(n) RETURN id(r)", a, b),
			"EXECUTE make",
			fmt.Sprintf("MATCH (n:L%d) SET n:L%d REMOVE n:L%d", a, b, a),
			fmt.Sprintf("MATCH (n:L%d) DETACH DELETE n", a),
			fmt.Sprintf("CREATE (n:L%d:New%d) RETURN 1 / (id(n) - id(n))", a, step),
		}[random.IntN(6)]
		if strings.Contains(text, "New") {
			db.Fail(text)
			continue
		}
		for _, row := range db.Query(text).Rows {
			require.False(t, given[row[0]], "%s gave the id %d again", text, row[0])
			given[row[0]] = true
		}
		require.Equal(t, db.Value("MATCH (n) WHERE 'L3' IN labels(n) RETURN count(n)"), db.Value("MATCH (n:L3 {k: 1}) RETURN count(n)"), text)
		if step%25 == 0 {
			want := dump(db)
			require.NoError(t, db.Conn.Close())
			db = open(t, d)
			same(t, want, dump(db), "at step ", step)
			db.Query("PREPARE make AS CREATE (n:L3:L4 {k: 1}) RETURN id(n)")
		}
	}
}

func TestCombinationsOfLabelsCountAgainstTheLimit(t *testing.T) {
	db := harness.Open(t)
	db.Set("memory_limit", "16MB")
	empty := db.Query("UNWIND range(0, 131071) AS i CREATE (:V {i: i})").Memory.GraphBytes
	heap := db.Sampled("RETURN 1").Samples[0].GoHeapBytes
	db.Query("BEGIN")
	bit := 0
	for ; try(t, db, fmt.Sprintf("MATCH (v:V) WHERE v.i / %d %% 2 = 1 SET v:Label%d", 1<<bit, bit)) == nil; bit++ {
		require.Less(t, bit, 16, "131,072 combinations do not fit")
	}
	assert.Greater(t, bit, 12)
	after := db.Sampled("ROLLBACK")
	assert.Less(t, after.Memory.GraphBytes, empty+1<<20)
	if !harness.Native() {
		assert.Less(t, after.Samples[0].GoHeapBytes, heap+4<<20)
	}
}
