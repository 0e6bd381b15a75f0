package spill

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPlanAccountsForAllThatWasSpilled(t *testing.T) {
	db := open(t, "64kB")
	db.Query("UNWIND range(1, 20000) AS i CREATE (:V {k: i, s: toString(i * 7919 % 20011)})")
	for _, c := range []struct{ operator, text string }{
		{"Sort", "MATCH (n:V) RETURN n.s ORDER BY n.s"},
		{"Aggregate", "MATCH (n:V) RETURN n.s, count(*)"},
		{"Set", "MATCH (n:V) SET n.k = n.k + 1"},
	} {
		result := db.Query("EXPLAIN ANALYZE " + c.text)
		spilled := map[string]int64{}
		for _, step := range result.Plan.Steps {
			if step.Actual.SpilledBytes > 0 {
				spilled[step.Operator] += step.Actual.SpilledBytes
			}
		}
		require.Equal(t, map[string]int64{c.operator: result.Memory.SpilledBytes}, spilled, c.text)
	}
}

func TestASortThatOnlyReadsHasNoUndo(t *testing.T) {
	result := open(t, "64kB").Sampled("UNWIND range(1, 100000) AS i RETURN i ORDER BY -i")
	require.Positive(t, result.Memory.SpilledBytes)
	for _, sample := range result.Samples {
		require.Zero(t, sample.Contexts[1].Bytes)
	}
}
