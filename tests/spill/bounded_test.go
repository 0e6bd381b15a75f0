package spill

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// The reduced bound on work is still below what the rows would take if nothing spilled.
var (
	manyRows      = int64(harness.Size(200_000, 2_000_000))
	workMem       = fmt.Sprintf("%dkB", harness.Size(256, 4096))
	mostWorkBytes = int64(harness.Size(1536*kiB, 16*miB))
	mostGrowth    = int64(harness.Size(12*miB, 32*miB)) // memory is taken 8 MiB at a time
)

// workload is a statement over $n rows.
type workload struct {
	name, statement string
	setUp           string // makeVertices if empty
	// operator, if set, must be in the plan. It is the one that the workload is about.
	operator string
	fits     bool // it need not spill
	// row gives the ith row of the answer, or nil past the last.
	row   func(i, n int64) []any
	proof string // returns true afterwards
	fails string // an error's code
}

func rows(count func(n int64) int64, row func(i, n int64) []any) func(i, n int64) []any {
	return func(i, n int64) []any {
		if i >= count(n) {
			return nil
		}
		return row(i, n)
	}
}

func all(n int64) int64 { return n }
func one(int64) int64   { return 1 }

const untouched = "MATCH (v:V) WHERE v.k = v.id * 7919 % $n AND size(keys(v)) = 2 RETURN count(*) = $n"

var workloads = []workload{
	{name: "SET a new key", statement: "MATCH (v:V) SET v.fresh = v.id", fits: true,
		proof: "MATCH (v:V) WHERE v.fresh = v.id RETURN count(*) = $n"},
	{name: "SET an existing key", statement: "MATCH (v:V) SET v.k = v.k + 1",
		proof: "MATCH (v:V) WHERE v.k = v.id * 7919 % $n + 1 RETURN count(*) = $n"},
	{name: "REMOVE", statement: "MATCH (v:V) REMOVE v.k",
		proof: "MATCH (v:V) WHERE v.k IS NULL RETURN count(*) = $n"},
	{name: "SET from a map", statement: "MATCH (v:V) SET v += {k: -1, a: v.id, b: 'text'}",
		proof: "MATCH (v:V) WHERE v.k = -1 AND v.a = v.id AND v.b = 'text' RETURN count(*) = $n"},
	{name: "DELETE", statement: "MATCH (v:V) DELETE v", fits: true,
		proof: "MATCH (v) RETURN count(*) = 0"},
	{name: "MERGE ON MATCH SET", statement: "MERGE (v:V) ON MATCH SET v.k = -v.id",
		proof: "MATCH (v:V) WHERE v.k = -v.id RETURN count(*) = $n"},
	{name: "MERGE by key", setUp: "RETURN 1", statement: "UNWIND range(0, 2 * $n - 1) AS i MERGE (v:V {k: i * 7919 % $n}) ON CREATE SET v.id = i",
		proof: "MATCH (v:V) WHERE v.k = v.id * 7919 % $n RETURN count(*) = $n AND max(v.id) = $n - 1"},
	{name: "rollback", statement: "MATCH (v:V) SET v.k = -1, v.fresh = 1 / (v.id - $n + 1)",
		fails: "DivisionByZero", proof: untouched},

	{name: "ORDER BY", statement: "MATCH (v:V) RETURN v.k, 'row ' + toString(v.id * 7919 % $n) ORDER BY v.k", operator: "Sort",
		row: rows(all, func(i, _ int64) []any { return []any{i, fmt.Sprint("row ", i)} })},
	{name: "top-k", statement: "MATCH (v:V) RETURN v.k ORDER BY v.k DESC SKIP 5 LIMIT 10", fits: true,
		row: rows(func(int64) int64 { return 10 }, func(i, n int64) []any { return []any{n - 6 - i} })},
	{name: "top-k past work_mem", statement: "MATCH (v:V) RETURN v.k ORDER BY v.k DESC LIMIT $n / 2",
		row: rows(func(n int64) int64 { return n / 2 }, func(i, n int64) []any { return []any{n - 1 - i} })},
	{name: "DISTINCT", statement: "MATCH (v:V) UNWIND [v.k, v.id / 2 * 7919 % $n] AS k RETURN DISTINCT k", operator: "Distinct",
		row: rows(all, func(i, n int64) []any { return []any{i * shuffler % n} })},
	{name: "grouping", statement: "MATCH (v:V) RETURN v.k, count(*), sum(v.id)", operator: "Aggregate",
		row: rows(all, func(i, n int64) []any { return []any{i * shuffler % n, int64(1), i} })},
	{name: "count(DISTINCT)", statement: "MATCH (v:V) RETURN count(DISTINCT v.k / 2), count(*)", operator: "Aggregate",
		row: rows(one, func(_, n int64) []any { return []any{n / 2, n} })},
	{name: "Eager", statement: "MATCH (v:V) SET v.fresh = v.id + 1 WITH v OPTIONAL MATCH (v)-->(w {fresh: 0}) RETURN v.id", operator: "Eager",
		row:   rows(all, func(i, _ int64) []any { return []any{i} }),
		proof: "MATCH (v:V) WHERE v.fresh = v.id + 1 RETURN count(*) = $n"},
	{name: "hash join", setUp: "UNWIND range(0, $n / 2 - 1) AS i CREATE (:A {x: i}), (:B {y: i * 7919 % ($n / 2)})",
		statement: "MATCH (a:A), (b:B) WHERE a.x + 1 = b.y * 2 RETURN count(*), sum(a.x), sum(b.y)", operator: "Hash join",
		row: rows(one, func(_, n int64) []any { m := n / 4; return []any{m, m * m, m * (m + 1) / 2} })},
	{name: "materialised inner scan", statement: "UNWIND [1, 2, 3] AS i MATCH (v:V) WHERE v.k % 4 > 0 RETURN count(*), sum(i * (v.k % 4))", operator: "Materialize",
		row: rows(one, func(_, n int64) []any { return []any{n / 4 * 9, n / 4 * 36} })},
}

type cost struct{ peak, spilled, growth, work int64 }

func (w workload) run(t *testing.T, n int64) (used cost) {
	db, params := open(t, workMem), harness.Params{"n": n}
	if w.setUp == "" {
		w.setUp = makeVertices
	}
	db.Query(w.setUp, params)
	if w.operator != "" {
		explained := db.Query("EXPLAIN "+w.statement, params)
		require.True(t, slices.ContainsFunc(explained.Plan.Steps, func(s wire.PlanStep) bool { return s.Operator == w.operator }),
			"no %s in %v", w.operator, explained.Rows)
	}

	graphBefore, linearBefore := db.sizes()
	graphPeak := graphBefore
	// A statement that fails has no summary, so its samples must tell. Short steps keep the last of them near its end.
	cursor, err := db.Conn.Start(t.Context(), client.Statement{Text: w.statement, Params: params, Sample: true, Budget: 20_000, OnStep: func(reply *wire.Reply) {
		var held int64
		for _, family := range reply.Sample.Contexts[1:] {
			held += family.Bytes
		}
		graphPeak = max(graphPeak, reply.Sample.Contexts[0].Bytes)
		used = cost{peak: max(used.peak, held), spilled: reply.Sample.SpilledBytes, work: reply.Work}
	}})
	if err == nil {
		defer cursor.Close()
		err = w.read(t, cursor, n)
		_, memory := cursor.Outcome()
		used.peak = max(used.peak, memory.PeakWorkBytes)
		if err == nil {
			assert.Equal(t, used.spilled, memory.SpilledBytes, "spilled bytes in the last sample and in the summary")
		}
	}
	if w.fails == "" {
		require.NoError(t, err)
	} else {
		require.Error(t, err)
		require.Equal(t, w.fails, client.Describe(err).Code, err)
	}
	assert.Zero(t, db.temp.OpenFiles, "temporary files left open")
	_, linear := db.sizes()
	used.growth = linear - linearBefore - (graphPeak - graphBefore)
	if w.proof != "" {
		assert.Equal(t, true, db.Value(w.proof, params), w.proof)
	}
	t.Logf("%d rows: %+v", n, used)
	require.NoError(t, db.Conn.Close())
	return used
}

func (w workload) read(t *testing.T, cursor *client.Cursor, n int64) error {
	var i int64
	for ; cursor.Next(); i++ {
		if want, got := w.row(i, n), cursor.Values(); !slices.Equal(want, got) {
			require.Equal(t, want, got, "row %d", i)
		}
	}
	if cursor.Err() == nil && w.row != nil {
		require.Nil(t, w.row(i, n), "the answer ended after %d rows", i)
	}
	return cursor.Err()
}

func TestWorkingMemoryIsBounded(t *testing.T) {
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			few, many := w.run(t, manyRows/10), w.run(t, manyRows)
			assert.Less(t, many.peak, mostWorkBytes, "peak_work_bytes")
			assert.Less(t, many.growth, mostGrowth, "growth of linear memory beyond the graph's")
			assert.Positive(t, few.work)
			assert.LessOrEqual(t, many.work, 15*few.work, "work for ten times the rows")
			if !w.fits {
				assert.Positive(t, many.spilled, "spilled_bytes")
			}
		})
	}
}
