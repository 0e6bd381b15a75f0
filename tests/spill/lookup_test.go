package spill

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestASpilledLookUpTableFindsWhatOneInMemoryDoes(t *testing.T) {
	params := harness.Params{"n": 40_000}
	for name, statement := range map[string]string{
		"hits and misses": "UNWIND range($n / 2, 3 * $n / 2) AS i MERGE (v:V {k: i}) RETURN v.id",
		"shared keys":     "UNWIND range(0, 299) AS i MATCH (v:V {g: 'g' + toString(i)}) RETURN v.id",
		"keys that leave and return": `UNWIND range(0, 3 * $n - 1) AS i MERGE (v:V {k: i % $n + i / $n % 2 * $n})
			ON MATCH SET v.k = (v.k + $n) % (2 * $n) RETURN v.id`,
		"keys set to what they were": "UNWIND range(0, 2 * $n - 1) AS i MERGE (v:V {k: i % $n}) ON MATCH SET v.k = i % $n, v:W RETURN v.id",
		"deleted and relabelled": `UNWIND range(0, 2 * $n - 1) AS i CALL (i) { MATCH (v:V {k: i % $n})
			FOREACH (x IN CASE WHEN i % 3 = 0 THEN [v] ELSE [] END | DELETE x)
			FOREACH (x IN CASE WHEN i % 3 = 1 THEN [v] ELSE [] END | REMOVE x:V) RETURN count(*) AS found } RETURN found`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := func(workMem string) harness.Result {
				db := open(t, workMem)
				db.Query("UNWIND range(0, $n - 1) AS i CREATE (:V {id: i, k: i * 7919 % $n, g: 'g' + toString(i % 200)})", params)
				return db.Query(statement, params)
			}
			spilled, roomy := run("64kB"), run("64MB")
			require.GreaterOrEqual(t, len(roomy.Rows), 40_000)
			assert.True(t, assert.ObjectsAreEqual(roomy.Rows, spilled.Rows), "the rows differ")
			assert.Equal(t, roomy.Changes, spilled.Changes)
			assert.Positive(t, spilled.Memory.SpilledBytes)
			assert.Less(t, spilled.Memory.PeakWorkBytes, roomy.Memory.PeakWorkBytes*3/4)
		})
	}
}

func TestAQueueOnOneSpilledKeyIsNotQuadratic(t *testing.T) {
	const waiting, taken = 20_000, 5000
	db := open(t, "64kB")
	db.Query("UNWIND range(1, $n) AS i CREATE (:Job {state: 0})", harness.Params{"n": waiting})
	db.Set("batch_rows", 1)
	result := db.Query("UNWIND range(1, $n) AS i CALL (i) { MATCH (j:Job {state: 0 * i}) WITH j LIMIT 1 SET j.state = i }", harness.Params{"n": taken})
	assert.EqualValues(t, taken, result.Changes.PropertiesSet)
	assert.Positive(t, result.Memory.SpilledBytes)
	assert.Less(t, result.Work, int64(taken*taken/8))
}
