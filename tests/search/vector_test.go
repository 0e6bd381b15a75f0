package search

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// recall compares the index's top ten with the exact ones, among the Docs that pass a condition.
func recall(t *testing.T, db *harness.DB, c clusters, condition string) float64 {
	const queries, k = 30, 10
	search := "CALL db.index.vector.queryNodes('near', 10, $q) YIELD node RETURN collect(node.id)"
	if condition != "true" {
		search = "CALL db.index.vector.queryNodes('near', 10, $q, {among: COLLECT { MATCH (d:Doc) WHERE " + condition + " RETURN d }}) YIELD node RETURN collect(node.id)"
	}
	hits := 0
	for range queries {
		params := harness.Params{"q": c.draw()}
		got := db.Value(search, params).([]any)
		require.Len(t, got, k)
		for _, row := range db.Query("MATCH (d:Doc) WHERE "+condition+" RETURN d.id ORDER BY vector.similarity.cosine(d.v, $q) DESC LIMIT 10", params).Rows {
			if slices.Contains(got, row[0]) {
				hits++
			}
		}
	}
	return float64(hits) / (queries * k)
}

func TestRecall(t *testing.T) {
	size := harness.Size(5000, 200_000)
	f, c := newFile(t), newClusters(1, harness.Size(20, 100), harness.Size(16, 384))
	f.Set("memory_limit", "2GB")
	c.load(f.DB, 0, size)
	f.Query(vectorIndex)
	check := func(when, condition string) {
		got := recall(t, f.DB, c, condition)
		t.Logf("%s: %.3f", when, got)
		assert.GreaterOrEqual(t, got, 0.95, when)
	}
	check("as built", "true")
	check("among 1%", "d.id % 100 = 7")
	check("among half", "d.id % 2 = 1")

	f.Query("CREATE ROLE few")
	f.Query("CREATE ROLE most")
	f.Query("CREATE POLICY few FOR (d:Doc) TO few USING (d.id % 100 = 3)")
	f.Query("CREATE POLICY most FOR (d:Doc) TO most USING (d.id % 4 > 0)")
	for _, role := range []string{"few", "most"} {
		f.Query("SET ROLE " + role)
		check("as the role "+role, "true")
		f.Query("RESET ROLE")
	}

	f.Query("MATCH (d:Doc) WHERE d.id % 2 = 0 DELETE d")
	c.load(f.DB, size, size+size/2)
	check("with half replaced", "true")
	f.Query("MATCH (d:Doc) WHERE d.id % 10 < 3 DELETE d")
	check("with tombstones", "true")
	f.reopen()
	check("reopened, without the tombstones' vectors", "true")
}

func TestASearchReadsFewOfTheVectors(t *testing.T) {
	db, c := harness.Open(t), newClusters(2, 50, 8)
	c.load(db, 0, 12_000)
	db.Query(vectorIndex)
	work := func(options string) int64 {
		return db.Query("CALL db.index.vector.queryNodes('near', 10, $q, "+options+")", harness.Params{"q": c.draw()}).Work
	}
	assert.Less(t, 5*work("{}"), work("{ef: 1000000}"))
}

func TestCopiesOfOneVectorHideNoOthers(t *testing.T) {
	db, c := harness.Open(t), newClusters(3, 10, 8)
	db.Query("UNWIND range(-1500, -1) AS id CREATE (:Doc {id: id, v: $v})", harness.Params{"v": c.draw()})
	c.load(db, 0, 1500)
	db.Query(vectorIndex)
	found := db.Value(`MATCH (d:Doc) WHERE d.id % 10 = 0 CALL db.index.vector.queryNodes('near', 1, d.v) YIELD node
		RETURN sum(CASE node.v WHEN d.v THEN 1 ELSE 0 END)`)
	assert.GreaterOrEqual(t, found, int64(297))
}

func TestAVectorTakesFourBytesADimension(t *testing.T) {
	const count = 640
	for _, dimensions := range []int{384, 1024} {
		f, c := newFile(t), newClusters(4, 1, dimensions)
		c.load(f.DB, 0, count)
		f.reopen()
		perDimension := float64(bytesOf(f.DB, "total_bytes", "vectors of .*")) / float64(count*dimensions)
		if !harness.Checking { // whose chunks are larger
			assert.InDelta(t, 4.1, perDimension, 0.1)
		}
		f.Query("MATCH (d) DELETE d")
		assert.Zero(t, bytesOf(f.DB, "total_bytes", "vectors of .*"))
	}
}

func TestAPackedListActsAsAPlainOne(t *testing.T) {
	db := harness.Open(t)
	db.Set("strict_properties", "on")
	db.Query("CREATE TABLE t (a float8[], j jsonb, g agtype)")
	for _, length := range []int{0, 1, 3, 40, 4096, 4097} {
		packed, plain := make([]float32, length), make([]float64, length)
		for i := range packed {
			packed[i] = float32(i%7) / 10
			plain[i] = float64(packed[i])
		}
		for _, statement := range []string{
			"RETURN $v, size($v), $v[0], $v[-1], $v[1..3], head($v), last($v), tail($v), reverse($v), isEmpty($v)",
			"RETURN $v + 1, 1 + $v, $v + $v, [$v], {k: $v}, valueType($v), valueType([$v]), toStringList($v), $v IS :: LIST<FLOAT>",
			"RETURN $v = $plain, $v < $plain, $v <= $plain, $v < $plain + 1, $v = [null], $v IN [$plain], $v @> [0], $v = $v",
			"UNWIND [0, 0.5, 9, null] AS x RETURN x IN $v",
			"UNWIND [$v, [0.05], $plain, []] AS x RETURN x, count(*) ORDER BY x",
			"UNWIND $v AS x RETURN sum(x)",
			"RETURN reduce(s = 0, y IN $v[..9] | s + y), [y IN $v WHERE y > 0.3 | -y]",
			"RETURN reduce(all = $v, i IN range(1, 3) | all + i + $v), reduce(all = [], i IN range(1, 5) | all + $v)",
			"CREATE (n {v: []}) FOREACH (i IN range(1, 4) | SET n.v = n.v + $v) WITH n, n.v AS v DELETE n RETURN v",
			"CREATE (n {v: $v}) FOREACH (i IN range(1, 6) | SET n.v = CASE WHEN i % 3 = 0 THEN n.v + i ELSE $v END) WITH n, n.v AS v DELETE n RETURN v",
			"CREATE (n {v: $v}) WITH n, properties(n) AS p DELETE n RETURN p",
			"SELECT CAST($v AS float8[]), cardinality(CAST($v AS float8[])), CAST($v AS agtype), to_jsonb(CAST($v AS float8[]))",
			"INSERT INTO t VALUES ($v, $v, $v) RETURNING a, j, g, j -> 0, a[1]",
			"INSERT INTO t VALUES ($v, $v, $v) RETURNING a[2:3], array_position(a, 0), array_to_string(a, ' '), a && '{0}', j - 0, jsonb_pretty(j), j @> '[0]'",
		} {
			want := db.Texts(statement, harness.Params{"v": plain, "plain": plain})
			assert.Equal(t, want, db.Texts(statement, harness.Params{"v": packed, "plain": plain}), "%s, of %d", statement, length)
		}
	}
}

func TestOpeningBuildsNoIndex(t *testing.T) {
	f, c := newFile(t), newClusters(5, 10, 8)
	c.load(f.DB, 0, 2500)
	f.Query(vectorIndex)
	for round := range 3 {
		// An index that was built anew would have no tombstones, and so take less.
		f.Query("MATCH (d:Doc) WHERE d.id % 10 = $round DELETE d", harness.Params{"round": round})
		before := bytesOf(f.DB, "used_bytes", "points and links")
		f.reopen()
		assert.Equal(t, before, bytesOf(f.DB, "used_bytes", "points and links"), fmt.Sprint("round ", round))
	}
	f.Query("DROP INDEX near")
	assert.Zero(t, bytesOf(f.DB, "total_bytes", indexContexts))
}
