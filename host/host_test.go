package host_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/host"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	endlessRows   = "UNWIND range(1, 1000000000000) AS i RETURN i"
	endlessWrites = "UNWIND range(1, 1000000000000) AS i CREATE (:Lost) RETURN i"
)

// onBothEngines holds core.Open and host.Open to the same behaviour.
func onBothEngines(t *testing.T, options core.Options, test func(*testing.T, *core.DB)) {
	for name, open := range map[string]func() (*core.DB, error){
		"native": func() (*core.DB, error) { return core.Open(options) },
		"wasm": func() (*core.DB, error) {
			return host.Open(t.Context(), host.Options{Files: options.Files, MemoryCeiling: options.MemoryCeiling, Role: options.Role, Module: harness.Module(t)})
		},
	} {
		db, err := open()
		require.NoError(t, err)
		t.Run(name, func(t *testing.T) { test(t, db) })
		require.NoError(t, db.Close())
	}
}

func value(t *testing.T, db *core.DB, text string) any {
	t.Helper()
	result, err := db.Query(t.Context(), text, nil)
	require.NoError(t, err)
	require.Len(t, result.Rows, 1)
	return result.Rows[0][0]
}

func failure(t *testing.T, err error) *core.Error {
	t.Helper()
	var failed *core.Error
	require.ErrorAs(t, err, &failed)
	return failed
}

func TestValuesGoInAndOut(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		sent := []any{nil, true, int64(math.MinInt64), 1.0, "é", map[string]any{"a": []any{int64(1)}}, strings.Repeat("long ", 100_000)}
		result, err := db.Query(t.Context(), "CREATE (n:V {k: 1}) RETURN $sent AS sent, n", map[string]any{"sent": sent})
		require.NoError(t, err)
		assert.Equal(t, []string{"sent", "n"}, result.Columns)
		assert.Equal(t, sent, result.Rows[0][0])
		assert.Equal(t, map[string]any{"k": int64(1)}, result.Rows[0][1].(agtype.Vertex).Properties)
		assert.Equal(t, int64(1), result.Changes.VerticesCreated)
		assert.Positive(t, result.Memory.GraphBytes)

		_, err = db.Query(t.Context(), "RETURN $c", map[string]any{"c": make(chan int)})
		assert.Equal(t, "InvalidParameter", failure(t, err).Code)
	})
}

func TestErrorHasItsPlace(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		_, err := db.Query(t.Context(), "WITH 1 AS one\nRETURN two", nil)
		failed := failure(t, err)
		assert.Equal(t, []any{"SyntaxError", "UndefinedVariable", 2, 8}, []any{failed.Class, failed.Code, failed.Line, failed.Column})
		assert.Equal(t, "RETURN two\n       ^", failed.Excerpt)
		assert.ErrorContains(t, err, "SyntaxError at 2:8: ")
	})
}

func TestErrorAfterRowsGivesNoResult(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		result, err := db.Query(t.Context(), "UNWIND range(100000, 0, -1) AS i CREATE () RETURN 1 / i", nil)
		assert.Nil(t, result)
		assert.Equal(t, "ArithmeticError", failure(t, err).Class)
		assert.Equal(t, int64(0), value(t, db, "MATCH (n) RETURN count(n)"))
	})
}

func TestClosingRowsEarlyRollsBack(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		steps := 0
		rows, err := db.Stream(t.Context(), endlessWrites, nil, core.OnProgress(func(core.Progress) { steps++ }))
		require.NoError(t, err)
		require.True(t, rows.Next())
		assert.Equal(t, []any{int64(1)}, rows.Values())
		assert.Equal(t, 1, steps, "the engine waits for its reader")

		rows.Close()
		assert.False(t, rows.Next())
		assert.NoError(t, rows.Err())
		assert.Zero(t, rows.Summary())
		assert.Equal(t, int64(0), value(t, db, "MATCH (n) RETURN count(n)"))
	})
}

func TestCancellationKeepsEarlierData(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		value(t, db, "CREATE (:Kept) RETURN 1")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := db.Query(ctx, endlessWrites, nil, core.OnProgress(func(p core.Progress) {
			if p.Changes.VerticesCreated > 0 {
				cancel()
			}
		}))
		assert.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, "Cancelled", failure(t, err).Class)

		_, err = db.Query(ctx, "CREATE ()", nil)
		assert.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, int64(1), value(t, db, "MATCH (n) RETURN count(n)"))
	})
}

func TestWritersWaitForOpenRows(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		reading, abandon := context.WithCancel(t.Context())
		defer abandon()
		rows, err := db.Stream(reading, endlessRows, nil)
		require.NoError(t, err)

		waiting, stop := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer stop()
		_, err = db.Query(waiting, "CREATE ()", nil)
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		abandon()
		assert.Equal(t, int64(1), value(t, db, "CREATE () RETURN 1"), "a cancelled reader gives up its turn by itself")
		for rows.Next() {
		}
		assert.ErrorIs(t, rows.Err(), context.Canceled)
	})
}

func TestGoroutinesTakeTurns(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		value(t, db, "CREATE (:Counter {n: 0}) RETURN 1")
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 25 {
					_, err := db.Query(t.Context(), "MATCH (c:Counter) SET c.n = c.n + 1", nil)
					assert.NoError(t, err)
				}
			})
		}
		group.Wait()
		assert.Equal(t, int64(200), value(t, db, "MATCH (c:Counter) RETURN c.n"))
	})
}

func TestCloseEndsEveryStatement(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		running := make(chan struct{})
		announce := sync.OnceFunc(func() { close(running) })
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				_, err := db.Query(t.Context(), "UNWIND range(1, 1000000000000) AS i RETURN sum(i % 2)", nil,
					core.OnProgress(func(core.Progress) { announce() }))
				assert.ErrorIs(t, err, core.ErrClosed)
			})
		}
		<-running
		require.NoError(t, db.Close())
		group.Wait()
		_, err := db.Query(t.Context(), "RETURN 1", nil)
		assert.ErrorIs(t, err, core.ErrClosed)
	})
}

func TestSamplesFollowTheGraph(t *testing.T) {
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		var graph []int64
		_, err := db.Query(t.Context(), "UNWIND range(1, 200000) AS i CREATE (:V {k: i})", nil,
			core.OnSample(func(s core.Sample) { graph = append(graph, s.Contexts["graph"]) }))
		require.NoError(t, err)
		require.Greater(t, len(graph), 1)
		assert.Greater(t, graph[len(graph)-1], graph[0])
	})
}

func TestStatementsReadOnlyTheirFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "n.csv"), []byte("n\n"+strings.Repeat("12345\n", 100_000)), 0o644))
	onBothEngines(t, core.Options{Files: dir}, func(t *testing.T, db *core.DB) {
		assert.Equal(t, int64(1_234_500_000), value(t, db, "LOAD CSV WITH HEADERS FROM 'file:///n.csv' AS row RETURN sum(toInteger(row.n))"))
		_, err := db.Query(t.Context(), "LOAD CSV FROM 'file:///../n.csv' AS row RETURN row", nil)
		assert.Contains(t, failure(t, err).Message, "it is outside "+dir)
	})
	onBothEngines(t, core.Options{}, func(t *testing.T, db *core.DB) {
		_, err := db.Query(t.Context(), "LOAD CSV FROM 'file:///host.go' AS row RETURN row", nil)
		assert.Contains(t, failure(t, err).Message, "no folder")
	})
}

func TestCeilingBoundsTheMemoryLimit(t *testing.T) {
	onBothEngines(t, core.Options{MemoryCeiling: 32 << 20}, func(t *testing.T, db *core.DB) {
		_, err := db.Query(t.Context(), "SET memory_limit = '16MB'", nil)
		assert.NoError(t, err)
		_, err = db.Query(t.Context(), "SET memory_limit = '64MB'", nil)
		assert.Contains(t, failure(t, err).Message, "memory_limit")
	})
}
