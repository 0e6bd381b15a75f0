package search

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const searchUncommitted = `MATCH (d:Doc) CREATE (c:Doc:Copy) SET c = properties(d) WITH count(*) AS n UNWIND range(1, 4) AS i
	CALL db.index.fulltext.queryNodes('words', 'a* bax~ "aax bax"') YIELD node RETURN count(*)`

// Each of these leaves the docs as they were if it fails, and the next puts them back if it does not.
var swept = []struct{ name, text, undo string }{
	{"create", "MATCH (d:Doc) CREATE (c:Doc:Copy) SET c = properties(d)", "MATCH (c:Copy) DELETE c"},
	{
		"change all, and so start again", "MATCH (d:Doc) SET d.old = [d.v, d.body], d.v = [1, 2, 3, d.id], d.body = 'new ' + toString(d.id)",
		"MATCH (d:Doc) SET d.v = d.old[0], d.body = d.old[1], d.old = null",
	},
	{"build a vector index", "CREATE VECTOR INDEX other FOR (d:Other) ON d.v", "DROP INDEX other"},
	{"build a text index", "CREATE FULLTEXT INDEX other FOR (d:Doc) ON EACH [d.body]", "DROP INDEX other"},
	{"search uncommitted text", searchUncommitted, "MATCH (c:Copy) DELETE c"},
	{"search vectors", "CALL db.index.vector.queryNodes('near', 300, [1, 2, 3, 4]) YIELD node RETURN node.id", "RETURN 1"},
}

func TestEveryRefusalAndCancelIsSurvived(t *testing.T) {
	for _, s := range swept {
		for _, code := range []string{"MemoryLimitExceeded", "Cancelled"} {
			t.Run(s.name+", "+code, func(t *testing.T) {
				m := newModel(t, 7)
				for len(m.docs) < 200 {
					m.write()
				}
				m.Query("MATCH (d:Doc) SET d:Other") // an index may not repeat another's label and property
				failures, bytes := 0, bytesOf(m.DB, "used_bytes", indexContexts)
				for n := 1; failsAt(m, s.text, code, n); n += 1 + harness.Size(n/4, 0) {
					failures++
					m.check()
					require.Less(t, bytesOf(m.DB, "used_bytes", indexContexts), 6*bytes, "at %d", n)
				}
				require.Positive(t, failures)
				m.Query(s.undo)
				m.check()
				m.reopen()
				m.check()
			})
		}
	}
}

// failsAt refuses a statement its nth block, or cancels it after its nth step.
func failsAt(m *model, text, code string, n int) bool {
	ctx, cancel := context.WithCancel(m.t.Context())
	defer cancel()
	run := client.Statement{Text: text, Budget: 300, RefuseBlock: n}
	if code == "Cancelled" {
		run.RefuseBlock = 0
		run.OnStep = func(*wire.Reply) {
			n--
			if n == 0 {
				cancel()
			}
		}
	}
	_, failure := m.Try(ctx, run)
	if failure != nil {
		require.Equal(m.t, code, failure.Code, failure.Message)
	}
	return failure != nil
}

func TestSearchesThatAreRolledBackLeaveFewTombstones(t *testing.T) {
	m := newModel(t, 7)
	for len(m.docs) < 200 {
		m.write()
	}
	bytes := bytesOf(m.DB, "used_bytes", indexContexts)
	for range 40 {
		m.Query("BEGIN")
		m.Query(searchUncommitted)
		m.Query("ROLLBACK")
		require.Less(t, bytesOf(m.DB, "used_bytes", indexContexts), 4*bytes)
	}
	m.check()
}
