package spill

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	budget = 1000
	// A step may finish the batch that it is in, at each of a few operators.
	mostWorkInAStep = 20 * budget
)

var endless = map[string]string{
	"a cartesian product": "MATCH (a), (b), (c), (d), (e), (f), (g), (h) RETURN count(*)",
	"a path search":       "MATCH p = (:V {id: 0})-[*]->() WHERE length(p) % 2 = 2 RETURN p",
	"a sort":              "UNWIND range(1, 1000000000000) AS i RETURN i ORDER BY i * 7919 % 1000003",
	"reduce":              "WITH range(1, 10000) AS l RETURN reduce(a = 0, i IN l | reduce(b = 0, j IN l | reduce(c = 0, k IN l | k)))",
}

func openClique(t *testing.T) database {
	db := open(t, "64kB")
	db.Query(makeVertices, harness.Params{"n": 40})
	db.Query("MATCH (a:V), (b:V) CREATE (a)-[:E]->(b)")
	return db
}

func TestCancelTakesEffectAtTheNextStep(t *testing.T) {
	const steps = 500
	db := openClique(t)
	for name, text := range endless {
		ctx, cancel := context.WithCancel(t.Context())
		var work, longest int64
		taken := 0
		_, failure := db.Try(ctx, client.Statement{Text: text, Budget: budget, OnStep: func(reply *wire.Reply) {
			work, longest = reply.Work, max(longest, reply.Work-work)
			if taken++; taken == steps {
				cancel()
			}
		}})
		cancel()
		require.NotNil(t, failure, name)
		assert.Equal(t, "Cancelled", failure.Code, name)
		assert.Equal(t, steps, taken, name)
		assert.LessOrEqual(t, longest, int64(mostWorkInAStep), name)
		assert.Zero(t, db.temp.OpenFiles, name)
	}
}

func TestStatementTimeoutStopsThem(t *testing.T) {
	db := openClique(t)
	db.Set("statement_timeout", 50)
	for name, text := range endless {
		for _, each := range []int64{budget, 1 << 60} {
			_, failure := db.Try(t.Context(), client.Statement{Text: text, Budget: each})
			require.NotNil(t, failure, name)
			assert.Equal(t, "StatementTimeout", failure.Code, name)
			assert.Zero(t, db.temp.OpenFiles, name)
		}
	}
}

// Work that is never counted would not show in Reply.Work, but its reads and writes do.
func TestEveryPhaseOfASpillReachesCheckpoints(t *testing.T) {
	const source = "UNWIND range(1, 60000) AS j WITH j * 7919 % 60000 AS i "
	for _, workMem := range []string{"64kB", "1GB"} {
		db := open(t, workMem)
		for _, text := range []string{
			source + "WITH i ORDER BY i RETURN sum(i)",
			source + "WITH DISTINCT i RETURN sum(i)",
			source + "WITH i, count(*) AS c RETURN sum(i * c)",
			source + "RETURN sum(DISTINCT i)",
		} {
			var work, longest int64
			var mostCalls int
			result, failure := db.Try(t.Context(), client.Statement{Text: text, Budget: budget, OnStep: func(reply *wire.Reply) {
				work, longest = reply.Work, max(longest, reply.Work-work)
				mostCalls = max(mostCalls, db.temp.Calls[harness.TempRead]+db.temp.Calls[harness.TempWrite])
				db.temp.Mend()
			}})
			require.Nil(t, failure, text)
			assert.Equal(t, [][]any{{int64(60000 * 59999 / 2)}}, result.Rows, text)
			assert.LessOrEqual(t, longest, int64(mostWorkInAStep), "%s with %s", text, workMem)
			assert.LessOrEqual(t, mostCalls, 100, "reads and writes in one step of %s", text)
		}
	}
}

func TestOversizedValuesFailEarlyAndNameTheLimit(t *testing.T) {
	for _, text := range []string{
		"RETURN range(1, 10000000000)",
		"RETURN reduce(s = 'x', i IN range(1, 40) | s + s)",
		"WITH 'x' AS s " + strings.Repeat("WITH s + s AS s ", 40) + "RETURN s",
	} {
		db := open(t, "4MB")
		result, failure := db.Try(t.Context(), client.Statement{Text: text, Budget: budget})
		require.NotNil(t, failure, text)
		assert.Equal(t, "LimitExceeded", failure.Class, text)
		assert.Regexp(t, `limit\b.*\d+ ?[MG]B`, failure.Message, text)
		assert.Less(t, result.Steps, 100, text)
		assert.EqualValues(t, 1, db.Value("RETURN 1"))
		require.NoError(t, db.Conn.Close())
	}
}
