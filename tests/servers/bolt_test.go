package servers

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/host/server"
)

func TestOneCallStartsAServer(t *testing.T) {
	s := server.ForTest(t)
	for _, url := range []string{s.BoltURL, strings.Replace(s.BoltURL, "bolt", "neo4j", 1)} {
		driver, err := neo4j.NewDriverWithContext(url, neo4j.BasicAuth("neo4j", s.Password, ""))
		require.NoError(t, err)
		require.NoError(t, driver.VerifyConnectivity(t.Context()))
		require.NoError(t, driver.VerifyAuthentication(t.Context(), nil))
		result, err := neo4j.ExecuteQuery(t.Context(), driver, "MERGE (n:N {k: $k}) RETURN count(n)", map[string]any{"k": 1}, neo4j.EagerResultTransformer)
		require.NoError(t, err)
		assert.Equal(t, []any{int64(1)}, result.Records[0].Values)
		assert.Equal(t, "neo4j", result.Summary.Database().Name())
		require.NoError(t, driver.Close(t.Context()))
	}
}

func TestBoltValuesComeBackAsTheyWent(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{})
	long, wide := make([]any, 70_000), map[string]any{}
	for i := range long {
		long[i] = int64(i)
	}
	for i := range 300 {
		wide[strconv.Itoa(i)] = nil
	}
	values := []any{
		nil, true, false, 0.1, math.Inf(-1), "", "nul\x00 é😀", strings.Repeat("x", 16), strings.Repeat("x", 256), strings.Repeat("é", 70_000),
		[]any{}, long, wide, map[string]any{"a": []any{map[string]any{"": 1.5}}},
		neo4j.Duration{Months: -14, Days: 3, Seconds: -5, Nanos: 7},
		neo4j.Point2D{SpatialRefId: 7203, X: 1, Y: -2.5}, neo4j.Point3D{SpatialRefId: 4979, X: 12.5, Y: 55.5, Z: 100},
	}
	for _, edge := range []int64{0, 16, 1 << 7, 1 << 15, 1 << 31, math.MaxInt64} {
		values = append(values, edge, edge-1, -edge, -edge-1)
	}
	for _, v := range values {
		assert.Equal(t, [][]any{{v}}, mustRun(t, session, "RETURN $v", map[string]any{"v": v}))
	}

	paris, err := time.LoadLocation("Europe/Paris")
	require.NoError(t, err)
	at := time.Date(1969, 5, 1, 13, 45, 30, 5, time.FixedZone("Offset", -5400))
	for text, v := range map[string]any{
		"1969-05-01":                           neo4j.DateOf(at),
		"13:45:30.000000005":                   neo4j.LocalTimeOf(at),
		"13:45:30.000000005-01:30":             neo4j.OffsetTimeOf(at),
		"1969-05-01T13:45:30.000000005":        neo4j.LocalDateTimeOf(at),
		"1969-05-01T13:45:30.000000005-01:30":  at,
		"2024-10-27T02:30+02:00[Europe/Paris]": time.Date(2024, 10, 27, 0, 30, 0, 0, time.UTC).In(paris),
		"2024-10-27T02:30+01:00[Europe/Paris]": time.Date(2024, 10, 27, 1, 30, 0, 0, time.UTC).In(paris),
	} {
		first := mustRun(t, session, "RETURN $v", map[string]any{"v": v})[0][0]
		second := mustRun(t, session, "RETURN $v = $first, toString($first)", map[string]any{"v": v, "first": first})
		assert.Equal(t, true, second[0][0], text)
		assert.Equal(t, text, second[0][1])
	}

	assert.Equal(t, [][]any{{"0.10000000000000000001"}}, mustRun(t, session, "SELECT 0.10000000000000000001"))
	_, _, err = run(t, session, "RETURN $v", map[string]any{"v": []byte{1}})
	assert.Equal(t, "Neo.ClientError.Statement.TypeError", statusOf(t, err))
}

func TestBoltEntities(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{})
	row := mustRun(t, session, "CREATE p = (a:A:B {k: 1})-[r:R {w: 2}]->(b)<-[s:S]-(a) RETURN a, r, b, s, p, elementId(a), elementId(r)")[0]
	a, r, b, s := row[0].(neo4j.Node), row[1].(neo4j.Relationship), row[2].(neo4j.Node), row[3].(neo4j.Relationship)
	assert.Equal(t, []any{[]string{"A", "B"}, map[string]any{"k": int64(1)}, row[5]}, []any{a.Labels, a.Props, a.ElementId})
	assert.Equal(t, []any{"R", map[string]any{"w": int64(2)}, row[6]}, []any{r.Type, r.Props, r.ElementId})
	assert.Equal(t, []string{a.ElementId, b.ElementId}, []string{s.StartElementId, s.EndElementId})
	assert.Equal(t, neo4j.Path{Nodes: []neo4j.Node{a, b, a}, Relationships: []neo4j.Relationship{r, s}}, row[4])
}

func TestBoltSummaries(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{})
	for _, c := range []struct {
		query string
		kind  neo4j.StatementType
		// Vertices, edges, labels, indexes and constraints, each made and then removed; then properties.
		counts [11]int
	}{
		{"CREATE (:A {k: 1})-[:R]->(:A:B {k: 2})", neo4j.StatementTypeWriteOnly, [11]int{0: 2, 2: 1, 4: 3, 10: 2}},
		{"MATCH (n:B) REMOVE n:B RETURN n", neo4j.StatementTypeReadWrite, [11]int{5: 1}},
		{"MATCH (n) RETURN n", neo4j.StatementTypeReadOnly, [11]int{}},
		{"CREATE INDEX i FOR (n:A) ON (n.j)", neo4j.StatementTypeSchemaWrite, [11]int{6: 1}},
		{"CREATE INDEX i IF NOT EXISTS FOR (n:A) ON (n.j)", neo4j.StatementTypeSchemaWrite, [11]int{}},
		{"CREATE CONSTRAINT c FOR (n:A) REQUIRE n.k IS UNIQUE", neo4j.StatementTypeSchemaWrite, [11]int{8: 1}},
		{"DROP INDEX i", neo4j.StatementTypeSchemaWrite, [11]int{7: 1}},
		{"DROP CONSTRAINT c", neo4j.StatementTypeSchemaWrite, [11]int{9: 1}},
		{"MATCH (n) DETACH DELETE n", neo4j.StatementTypeWriteOnly, [11]int{1: 2, 3: 1}},
	} {
		_, summary, err := run(t, session, c.query, nil)
		require.NoError(t, err, c.query)
		n := summary.Counters()
		assert.Equal(t, c.kind, summary.StatementType(), c.query)
		assert.Equal(t, c.counts != [11]int{}, n.ContainsUpdates(), c.query)
		got := [11]int{
			n.NodesCreated(), n.NodesDeleted(), n.RelationshipsCreated(), n.RelationshipsDeleted(), n.LabelsAdded(), n.LabelsRemoved(),
			n.IndexesAdded(), n.IndexesRemoved(), n.ConstraintsAdded(), n.ConstraintsRemoved(), n.PropertiesSet(),
		}
		assert.Equal(t, c.counts, got, c.query)
	}

	_, summary, err := run(t, session, "EXPLAIN UNWIND [2, 1] AS i RETURN i ORDER BY i", nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"Sort", "Unwind"}, []string{summary.Plan().Operator(), summary.Plan().Children()[0].Operator()})
	rows, summary, err := run(t, session, "PROFILE UNWIND [2, 1] AS i RETURN i ORDER BY i", nil)
	require.NoError(t, err)
	assert.Equal(t, [][]any{{int64(1)}, {int64(2)}}, rows)
	assert.Equal(t, int64(2), summary.Profile().Records())
}

func TestBoltErrorsAreNotRetried(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{})
	mustRun(t, session, "CREATE CONSTRAINT c FOR (n:A) REQUIRE n.k IS UNIQUE")
	mustRun(t, session, "CREATE (:A {k: 1}), (:B {k: 1}), (:B {k: 1})")
	for query, status := range map[string]string{
		"RETRUN 1":                           "ClientError.Statement.SyntaxError",
		"RETURN $nothing":                    "ClientError.Statement.ParameterMissing",
		"RETURN 1 / 0":                       "ClientError.Statement.ArithmeticError",
		many + ", 1 / (i - 40000)":           "ClientError.Statement.ArithmeticError",
		"CREATE (:A {k: 1})":                 "ClientError.Schema.ConstraintValidationFailed",
		"CALL no.such()":                     "ClientError.Procedure.ProcedureNotFound",
		"CALL { CREATE () } IN TRANSACTIONS": "DatabaseError.Transaction.TransactionStartFailed",
		"COMMIT":                             "ClientError.Transaction.ForbiddenDueToTransactionType",
		"LOAD CSV FROM 'file:///doc.go' AS r RETURN r":        "ClientError.Statement.ExternalResourceFailed",
		"CREATE CONSTRAINT c FOR (n:A) REQUIRE n.k IS UNIQUE": "ClientError.Schema.EquivalentSchemaRuleAlreadyExists",
		"CREATE CONSTRAINT d FOR (n:B) REQUIRE n.k IS UNIQUE": "DatabaseError.Schema.ConstraintCreationFailed",
	} {
		attempts := 0
		_, err := session.ExecuteWrite(t.Context(), func(tx neo4j.ManagedTransaction) (any, error) {
			attempts++
			_, err := tx.Run(t.Context(), "CREATE (:Lost)", nil)
			require.NoError(t, err)
			result, err := tx.Run(t.Context(), query, nil)
			if err != nil {
				return nil, err
			}
			return result.Collect(t.Context())
		})
		assert.Equal(t, "Neo."+status, statusOf(t, err), query)
		assert.Equal(t, 1, attempts, query)
	}
	assert.Empty(t, mustRun(t, session, "MATCH (n:Lost) RETURN n"))
}

func TestBoltTransactions(t *testing.T) {
	f := serve(t, server.Options{})
	session := f.session(neo4j.SessionConfig{})
	for _, commits := range []bool{false, true} {
		tx, err := session.BeginTransaction(t.Context())
		require.NoError(t, err)
		_, err = tx.Run(t.Context(), "UNWIND range(1, 20000) AS i CREATE (:N {i: i}) RETURN i", nil) // which is never read
		require.NoError(t, err)
		if commits {
			require.NoError(t, tx.Commit(t.Context()))
		} else {
			require.NoError(t, tx.Rollback(t.Context()))
		}
	}
	require.Len(t, session.LastBookmarks(), 1)

	reader := f.session(neo4j.SessionConfig{AccessMode: neo4j.AccessModeRead, Bookmarks: session.LastBookmarks()})
	assert.Equal(t, [][]any{{int64(20000)}}, mustRun(t, reader, "MATCH (n:N) RETURN count(n)"))
	_, _, err := run(t, reader, "CREATE ()", nil)
	assert.Equal(t, "Neo.ClientError.Statement.AccessMode", statusOf(t, err))
	_, err = session.ExecuteRead(t.Context(), func(tx neo4j.ManagedTransaction) (any, error) { return tx.Run(t.Context(), "CREATE ()", nil) })
	assert.Equal(t, "Neo.ClientError.Statement.AccessMode", statusOf(t, err))
}

func TestBoltCommitsInBatches(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{})
	_, _, err := run(t, session, "UNWIND [1, 1, 1, 0] AS i CALL (i) { CREATE ({k: 1 / i}) } IN TRANSACTIONS OF 2 ROWS", nil)
	assert.Equal(t, "Neo.ClientError.Statement.ArithmeticError", statusOf(t, err))
	assert.Equal(t, [][]any{{int64(2)}}, mustRun(t, session, "MATCH (n) RETURN count(n)"))
}

func TestBoltWritesWithinALoopOverAResult(t *testing.T) {
	f := serve(t, server.Options{IdleTimeout: patience})
	f.db.Query("UNWIND range(1, 50000) AS i CREATE (:N {i: i})")
	loop := func(result neo4j.ResultWithContext, err error, write func(query string)) {
		require.NoError(t, err)
		sum := int64(0)
		for result.Next(t.Context()) {
			if sum == 0 {
				write("MATCH (n:N) SET n.i = -n.i")
			}
			sum += result.Record().Values[0].(int64)
		}
		require.NoError(t, result.Err())
		assert.InDelta(t, 50000*50001/2, math.Abs(float64(sum)), 0, "the rows are those from before the write")
	}

	session, other := f.session(neo4j.SessionConfig{}), f.session(neo4j.SessionConfig{})
	result, err := session.Run(t.Context(), "MATCH (n:N) RETURN n.i", nil)
	loop(result, err, func(query string) { mustRun(t, other, query) })

	tx, err := session.BeginTransaction(t.Context())
	require.NoError(t, err)
	result, err = tx.Run(t.Context(), "MATCH (n:N) RETURN n.i", nil)
	loop(result, err, func(query string) {
		_, err := tx.Run(t.Context(), query, nil)
		require.NoError(t, err)
	})
	require.NoError(t, tx.Commit(t.Context()))
	assert.Equal(t, int64(1), f.db.Value("MATCH (n:N) RETURN min(n.i)"))
}

func TestBoltTakesOnlyTheRowsThatAreAskedFor(t *testing.T) {
	session := serve(t, server.Options{}).session(neo4j.SessionConfig{FetchSize: 3})
	result, err := session.Run(t.Context(), "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN b", nil)
	require.NoError(t, err)
	for i := range int64(10) {
		require.True(t, result.Next(t.Context()))
		assert.Equal(t, []any{i + 1}, result.Record().Values)
	}
	_, err = result.Consume(t.Context())
	require.NoError(t, err)

	result, err = session.Run(t.Context(), "UNWIND range(1, 30000) AS i CREATE (:N) RETURN i", nil)
	require.NoError(t, err)
	summary, err := result.Consume(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 30000, summary.Counters().NodesCreated(), "a write that is discarded still runs to its end")
}

func TestBoltDatabaseIsAGraph(t *testing.T) {
	f := serve(t, server.Options{})
	driver := f.driver()
	in := func(database, query string) ([][]any, error) {
		session := driver.NewSession(t.Context(), neo4j.SessionConfig{DatabaseName: database})
		defer session.Close(t.Context())
		rows, _, err := run(t, session, query, nil)
		return rows, err
	}
	for _, step := range [][2]string{{"", "CREATE GRAPH `a b`"}, {"a b", "CREATE ()"}, {"", "USE `a b`"}, {"", "CREATE (), ()"}} {
		_, err := in(step[0], step[1])
		require.NoError(t, err)
	}
	for database, count := range map[string]int64{"": 2, "neo4j": 2, "main": 2, "a b": 1} {
		rows, err := in(database, "MATCH (n) RETURN count(n)")
		require.NoError(t, err)
		assert.Equal(t, [][]any{{count}}, rows, database)
	}
	_, err := in("a b", "DROP GRAPH `a b`")
	require.NoError(t, err)
	_, err = in("a b", "CREATE ()")
	assert.Equal(t, "Neo.ClientError.Database.DatabaseNotFound", statusOf(t, err))
}

func TestBoltTimeouts(t *testing.T) {
	f := serve(t, server.Options{IdleTimeout: 300 * time.Millisecond})
	session := f.session(neo4j.SessionConfig{})
	result, err := session.Run(t.Context(), endless, nil, neo4j.WithTxTimeout(50*time.Millisecond))
	if err == nil {
		_, err = result.Collect(t.Context())
	}
	assert.Equal(t, "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration", statusOf(t, err))

	tx, err := session.BeginTransaction(t.Context())
	require.NoError(t, err)
	_, err = tx.Run(t.Context(), "CREATE ()", nil)
	require.NoError(t, err)
	assert.Equal(t, int64(0), f.db.Value("MATCH (n) RETURN count(n)"), "which waits until the idle client is rolled back")
	assert.Equal(t, "Neo.ClientError.Transaction.TransactionTimedOut", statusOf(t, tx.Commit(t.Context())))
	assert.Equal(t, [][]any{{int64(0)}}, mustRun(t, session, "MATCH (n) RETURN count(n)"))
}
