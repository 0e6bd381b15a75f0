package lab

import (
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/tests/harness"
)

type parameters = map[string]string

// run also checks what holds of every report: exact counts repeat, and the variants agree.
func run(t *testing.T, name string, given parameters) *report.Report {
	t.Helper()
	runs := harness.Size(2, 5)
	all := parameters{"runs": strconv.Itoa(runs), "run_ms": strconv.Itoa(harness.Size(0, 5))}
	maps.Copy(all, given)
	r, err := harness.Open(t).Conn.RunExperiment(t.Context(), name, all, nil)
	require.NoError(t, err)
	for _, c := range r.Cases {
		assert.False(t, c.Differs, c.Label)
		for _, outcome := range c.Outcomes {
			for _, m := range r.Measures {
				if f := outcome.Find(m.Name, ""); outcome.Failure == "" {
					require.Len(t, f.Runs, runs)
					assert.True(t, !m.Exact || f.CV == 0, "%s, %s: %s varies: %v", c.Label, outcome.Variant, m.Name, f.Runs)
				}
			}
		}
	}
	return r
}

// medians gives a measure under each variant.
func medians(t *testing.T, c *report.Case, measure string) (values []float64) {
	t.Helper()
	for _, outcome := range c.Outcomes {
		require.Empty(t, outcome.Failure)
		values = append(values, outcome.Find(measure, "").Median)
	}
	return values
}

func TestStatementScratchGrowsWithTheRowsAndRowScratchDoesNot(t *testing.T) {
	const statement, row, batch = 0, 1, 2
	// Even a third fills the batches in which a hash table is built, or a hub's edges are checked.
	manyRows := harness.Size(4500, 30_000)
	few := run(t, "write-memory", parameters{"statement": "all", "rows": strconv.Itoa(manyRows / 3)})
	many := run(t, "write-memory", parameters{"statement": "all", "rows": strconv.Itoa(manyRows)})
	require.Len(t, many.Cases, 9)
	for i, c := range many.Cases {
		before, after := medians(t, &few.Cases[i], "peak_scratch"), medians(t, &c, "peak_scratch")
		assert.Greater(t, after[statement], 2*before[statement], c.Label)
		assert.Equal(t, before[row], after[row], c.Label)
		assert.Less(t, after[batch], float64(1<<20), c.Label)
	}
}

func TestOneStatementIsRunAtFourSizesWithItsCurves(t *testing.T) {
	rows := harness.Size(8000, 100_000)
	r := run(t, "write-memory", parameters{"rows": strconv.Itoa(rows)})
	require.Len(t, r.Cases, 4)
	assert.Equal(t, []int{rows / 8, rows}, []int{r.Cases[0].X, r.Cases[3].X})
	for i, peak := range medians(t, r.Featured(), "peak_work") {
		outcome := r.Featured().Outcomes[i]
		assert.Contains(t, outcome.CurveBytes, int64(peak), outcome.Variant)
		assert.Len(t, outcome.CurveMs, len(outcome.CurveBytes))
	}
	climb := r.Featured().Outcomes[0].CurveBytes
	assert.Less(t, climb[len(climb)/4], climb[len(climb)*3/4])
	assert.Equal(t, rows == 100_000, r.Published[0].Ours != "", "ours stands beside theirs only for the same work")
}

func TestWideVerticesTakeNoMoreScratch(t *testing.T) {
	scratch := func(properties string) []float64 {
		given := parameters{"statement": "set-existing", "rows": strconv.Itoa(harness.Size(400, 4000)), "properties": properties}
		return medians(t, run(t, "write-memory", given).Featured(), "peak_scratch")
	}
	assert.Equal(t, scratch("2"), scratch("100"))
}

func TestGenerationNeedsAboutHalfOfAllocSetsStorage(t *testing.T) {
	r := run(t, "tuplestore", nil)
	require.Len(t, r.Cases, 14)
	require.Equal(t, 8192, r.Featured().X)
	storage := medians(t, r.Featured(), "storage")
	assert.LessOrEqual(t, storage[1], 0.55*storage[0])
	assert.LessOrEqual(t, storage[2], storage[1])
	assert.Greater(t, storage[2], 8192*1024.0, "every tuple is held, and none spills")
	assert.NotEmpty(t, r.Published[0].Ours)
}

func TestTrimmingKeepsAllButBumpLevel(t *testing.T) {
	r := run(t, "tuplestore", parameters{"trim": "on", "tuples": "500", "tuple_bytes": "2000"})
	half, whole := medians(t, &r.Cases[len(r.Cases)-2], "storage"), medians(t, r.Featured(), "storage")
	assert.Equal(t, half[:2], whole[:2])
	assert.Greater(t, whole[2], 1.9*half[2])
	assert.Empty(t, r.Published[0].Ours)
}

func TestEachStepThatBuffersReportsItsStorage(t *testing.T) {
	for _, node := range []string{"cte-scan", "recursive-union", "window-agg"} {
		whole := medians(t, run(t, "tuplestore", parameters{"node": node, "tuples": "512"}).Featured(), "storage")
		assert.LessOrEqual(t, whole[1], 0.55*whole[0], node)
		assert.Greater(t, whole[2], 512*1024.0, node)
		trimmed := medians(t, run(t, "tuplestore", parameters{"node": node, "tuples": "512", "trim": "on"}).Featured(), "storage")
		assert.Equal(t, node != "cte-scan", trimmed[1] < whole[1]/5, node)
		assert.GreaterOrEqual(t, trimmed[2], whole[2], node)
	}
}

func TestOnlyALateResetGrows(t *testing.T) {
	count := harness.Size(40_100, 2_000_100)
	for _, allocator := range []string{"allocset", "generation", "slab", "bump"} {
		r := run(t, "free-or-reset", parameters{"allocator": allocator, "count": strconv.Itoa(count)})
		quarter, whole := medians(t, &r.Cases[1], "peak"), medians(t, r.Featured(), "peak")
		assert.Equal(t, allocator != "bump", r.Variants[0].Name == "free each", allocator)
		for i, variant := range r.Variants {
			if variant.Name == "reset once" {
				assert.Greater(t, whole[i], float64(100*count), allocator)
			} else {
				assert.Equal(t, quarter[i], whole[i], "%s, %s", allocator, variant.Name)
			}
		}
	}
}

func TestFreeingPathsLowersThePeakAndKeepsThePlan(t *testing.T) {
	r := run(t, "planner-paths", nil)
	require.Len(t, r.Cases, 11)
	for _, c := range r.Cases {
		peak, made, freed := medians(t, &c, "peak"), medians(t, &c, "paths_made"), medians(t, &c, "paths_freed")
		assert.LessOrEqual(t, peak[1], peak[0], c.Label)
		assert.Equal(t, made[0], made[1], c.Label)
		assert.Zero(t, freed[0], c.Label)
		assert.Positive(t, freed[1], c.Label)
	}
	peak := medians(t, r.Featured(), "peak")
	assert.Less(t, peak[1], 0.9*peak[0])
	assert.Contains(t, r.Findings, "The plans are the same.")
}

func TestLazyStartAllocatesLess(t *testing.T) {
	r := run(t, "lazy-start", parameters{"rows": "200"})
	require.Len(t, r.Cases, 3)
	for i, c := range r.Cases {
		assert.IsDecreasing(t, medians(t, &c, "allocations"), c.Label)
		eager, lazy, writes := &c.Outcomes[0], &c.Outcomes[1], i == 2
		assert.Positive(t, eager.Find("allocations", "trigger queue").Median, c.Label)
		assert.Zero(t, lazy.Find("allocations", "trigger queue").Median, c.Label)
		assert.Equal(t, writes, lazy.Find("allocations", "undo").Median > 0, c.Label)
		for _, outcome := range c.Outcomes {
			parts := 0.0
			for _, f := range outcome.Figures {
				if f.Context != "" {
					parts += f.Median
				}
			}
			assert.InDelta(t, outcome.Find("allocations", "").Median, parts, 1e-9, "%s, %s", c.Label, outcome.Variant)
		}
	}
}
