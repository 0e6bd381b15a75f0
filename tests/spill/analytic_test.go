package spill

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// Each of these is true of a table with $n rows, which are a chain by next and a binary tree by parent.
var analyticQueries = map[string]string{
	"running sum": "SELECT max(s) = $n::bigint * ($n + 1) / 2 FROM (SELECT sum(id) OVER (ORDER BY k) AS s FROM node) w",
	"ranking":     "SELECT count(*) FILTER (WHERE r = k / 2 + 1) = $n FROM (SELECT k, rank() OVER (PARTITION BY k % 2 ORDER BY k) AS r FROM node) w",
	"moving frame": `SELECT count(*) FILTER (WHERE least = greatest(k - $n / 2, 0)) = $n
		FROM (SELECT k, min(k) OVER (ORDER BY k ROWS $n / 2 PRECEDING) AS least FROM node) w`,
	"chain":          "WITH RECURSIVE r (id) AS (SELECT 1 UNION ALL SELECT next FROM node JOIN r USING (id)) SELECT max(id) = $n + 1 FROM r",
	"distinct chain": "WITH RECURSIVE r (id) AS (SELECT 1 UNION SELECT (next - 1) % $n + 1 FROM node JOIN r USING (id)) SELECT count(*) = $n FROM r",
	"distinct tree":  "WITH RECURSIVE r (id) AS (SELECT 1 UNION SELECT node.id FROM node JOIN r ON parent = r.id) SELECT count(*) = $n FROM r",
}

func TestWindowsAndRecursionsStayWithinFourWorkMems(t *testing.T) {
	rows, workMem := harness.Size(40_000, 1_000_000), harness.Size(512<<10, 4<<20)
	db, params := harness.Open(t), harness.Params{"n": rows}
	db.Query("CREATE TABLE node (id int PRIMARY KEY, next int, parent int, k int)")
	db.Query("INSERT INTO node SELECT i, i + 1, i / 2, i * 7919::bigint % $n FROM generate_series(1, $n) i", params)
	db.Set("work_mem", workMem)
	for name, text := range analyticQueries {
		result := db.Query(text, params)
		assert.Equal(t, [][]any{{true}}, result.Rows, name)
		assert.Less(t, result.Memory.PeakWorkBytes, int64(4*workMem), name)
		assert.Less(t, result.Work, int64(200*rows), "%s must not cost a frame or a table for each row", name)
		assert.Less(t, result.Memory.SpilledBytes, int64(300*rows), "%s must not write a block for each row", name)
		t.Logf("%s: %d kB, %d kB spilled, %d units of work for each row", name, result.Memory.PeakWorkBytes>>10, result.Memory.SpilledBytes>>10, result.Work/int64(rows))
	}
}

func TestWindowsAndRecursionsTrimTheirRows(t *testing.T) {
	db := harness.Open(t)
	db.Set("work_mem", "4MB")
	const count = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 20000) "
	for calls, isTrimmed := range map[string]bool{
		"sum(n) OVER (ROWS UNBOUNDED PRECEDING), row_number() OVER (), last_value(n) OVER (ROWS UNBOUNDED PRECEDING)": true,
		"max(n) OVER (ROWS BETWEEN 9 PRECEDING AND 9 FOLLOWING), lag(n, 5) OVER (), lead(n) OVER ()":                  true,
		"count(*) OVER ()": false,
	} {
		storage := map[string]int64{}
		for _, step := range db.Query("EXPLAIN ANALYZE " + count + "SELECT " + calls + " FROM r").Plan.Steps {
			storage[step.Operator] = step.Actual.MaxStorageBytes
		}
		require.Positive(t, min(storage["Window"], storage["Recursive union"]))
		assert.Less(t, storage["Recursive union"], int64(1<<10))
		assert.Equal(t, isTrimmed, storage["Window"] < 8<<10, calls)
	}
}

func TestAnEndlessRecursionCanBeStopped(t *testing.T) {
	db := harness.Open(t)
	db.Set("statement_timeout", "20ms")
	for _, union := range []string{"UNION", "UNION ALL"} {
		text := strings.Replace("WITH RECURSIVE r (n) AS (SELECT 1::bigint ? SELECT n + 1 FROM r) SELECT count(*) FROM r", "?", union, 1)
		assert.Equal(t, "Cancelled", db.Fail(text).Class)
	}
}
