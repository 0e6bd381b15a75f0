package spill

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAStatementsBuffersShareOneBudget(t *testing.T) {
	const rows, buffers = 40_000, 8
	db := open(t, "1MB")
	var counts, sorts []string
	for i := range buffers {
		counts = append(counts, fmt.Sprintf("count(DISTINCT 'key %d ' + toString(i))", i))
		sorts = append(sorts, fmt.Sprintf("WITH DISTINCT i + %d AS i", i))
	}
	for _, rest := range []string{
		fmt.Sprintf("RETURN (%s) / %d", strings.Join(counts, " + "), buffers),
		strings.Join(sorts, " ") + " RETURN count(*)",
	} {
		result := db.Query(fmt.Sprintf("UNWIND range(1, %d) AS i %s", rows, rest))
		assert.Equal(t, [][]any{{int64(rows)}}, result.Rows, rest)
		// Twice work_mem for the tables, and an eighth of it for the pages of each one's partitions.
		assert.Less(t, result.Memory.PeakWorkBytes, int64(4*miB+miB/2), rest)
	}
}

func TestAFailedStatementLeavesTheBudgetWhole(t *testing.T) {
	db := open(t, "1MB")
	const tables = "UNWIND range(1, 7500) AS i RETURN count(DISTINCT i), count(DISTINCT -i), sum(1 / (i - %d))"
	for range 5 {
		db.Fail(fmt.Sprintf(tables, 7500))
	}
	assert.Zero(t, db.Query(fmt.Sprintf(tables, 0)).Memory.SpilledBytes)
}

func TestGroupsSpillEachRowAboutOnce(t *testing.T) {
	const rows = 100_000
	db := open(t, "1MB")
	// On a tape, a row has four bytes, then sixteen for its arrival and for each value.
	for statement, bytesEach := range map[string]int64{"RETURN count(DISTINCT i)": 52, "WITH i, count(*) AS n RETURN sum(n)": 36 + 52} {
		result := db.Query(fmt.Sprintf("UNWIND range(1, %d) AS i WITH toFloat(i) AS i %s", rows, statement))
		assert.Equal(t, [][]any{{int64(rows)}}, result.Rows, statement)
		assert.Positive(t, result.Memory.SpilledBytes, statement)
		assert.Less(t, result.Memory.SpilledBytes, rows*bytesEach, statement)
	}
}
