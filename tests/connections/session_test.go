package connections

import (
	"context"
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/sqldriver"
	"github.com/ebbgraph/ebb/tests/harness"
)

var teams = []string{
	"CREATE ROLE red", "CREATE ROLE blue", "CREATE (:Doc {team: 'red'}), (:Doc {team: 'blue'})",
	"CREATE POLICY own FOR (d:Doc) USING (d.team = current_role())", "CREATE GRAPH other",
}

const visible = "MATCH (d:Doc) WITH d ORDER BY d.team RETURN reduce(s = '', t IN collect(d.team) | s + t)"

func openTeams(t *testing.T) *core.DB {
	db := harness.Open(t)
	for _, text := range teams {
		db.Query(text)
	}
	return (*core.DB)(db.Conn)
}

func value(t *testing.T, db *core.DB, text string) any {
	t.Helper()
	result, err := db.Query(t.Context(), text, nil)
	require.NoError(t, err)
	if len(result.Rows) == 0 {
		return nil
	}
	return result.Rows[0][0]
}

func code(t *testing.T, db *core.DB, text string) string {
	t.Helper()
	_, err := db.Query(t.Context(), text, nil)
	var failure *core.Error
	require.ErrorAs(t, err, &failure)
	return failure.Code
}

func connect(t *testing.T, db *core.DB, options core.ConnectOptions) *core.DB {
	t.Helper()
	conn, err := db.Connect(t.Context(), options)
	require.NoError(t, err)
	return conn
}

func TestEachConnectionHasItsOwnSession(t *testing.T) {
	db := openTeams(t)
	a := connect(t, db, core.ConnectOptions{Settings: map[string]string{"work_mem": "1MB"}})
	b := connect(t, db, core.ConnectOptions{Graph: "other"})
	value(t, a, "SET ROLE red")
	value(t, a, "SET work_mem = '2MB'")
	value(t, a, "PREPARE p AS RETURN 1")
	assert.Equal(t, []any{"red", "", "bluered"}, []any{value(t, a, visible), value(t, b, visible), value(t, db, visible)})
	assert.Equal(t, "PreparedStatementNotFound", code(t, b, "EXECUTE p"))
	value(t, a, "RESET ALL")
	assert.Equal(t, []any{"1MB", "4MB"}, []any{value(t, a, "SHOW work_mem"), value(t, b, "SHOW work_mem")})

	value(t, db, "DROP GRAPH other")
	assert.Equal(t, "GraphNotFound", code(t, b, "CREATE (:Astray)"))
	value(t, b, "USE main")
	assert.Equal(t, "bluered", value(t, b, visible))

	require.NoError(t, a.Close())
	_, err := a.Query(t.Context(), "RETURN 1", nil)
	require.ErrorIs(t, err, core.ErrClosed)
	assert.Equal(t, "bluered", value(t, b, visible))
	require.NoError(t, db.Close())
	_, err = b.Query(t.Context(), "RETURN 1", nil)
	require.ErrorIs(t, err, core.ErrClosed)
}

func TestAFixedRoleCannotBeLeftThroughAnotherConnection(t *testing.T) {
	red := connect(t, openTeams(t), core.ConnectOptions{Role: "red"})
	child := connect(t, red, core.ConnectOptions{})
	assert.Equal(t, "red", value(t, child, visible))
	assert.Equal(t, "RoleIsFixed", code(t, child, "RESET ROLE"))
	_, err := red.Connect(t.Context(), core.ConnectOptions{Role: "blue"})
	require.ErrorContains(t, err, "cannot leave")
	_, err = red.Connect(t.Context(), core.ConnectOptions{Settings: map[string]string{"work_men": "1MB"}})
	require.ErrorContains(t, err, "work_mem")
}

func TestAReadWorksInsideTheLoopOverAStream(t *testing.T) {
	db, ctx := openTeams(t), t.Context()
	const long = "UNWIND range(1, 300) AS i RETURN i, range(1, 1000)"
	nest := func(stmt *core.Stmt) error {
		outer, err := stmt.Stream(ctx, nil)
		require.NoError(t, err)
		for want := int64(1); outer.Next(); want++ {
			require.Equal(t, want, outer.Values()[0])
			if want%100 == 1 {
				inner, err := stmt.Query(ctx, nil)
				require.NoError(t, err)
				require.Len(t, inner.Rows, 300)
			}
		}
		return outer.Err()
	}
	stmt, err := db.Prepare(ctx, long)
	require.NoError(t, err)
	require.NoError(t, nest(stmt))
	require.NoError(t, db.Transaction(ctx, func(tx *core.Tx) error { return nest(tx.Stmt(stmt)) }))
}

func TestATransactionEndsWithItsContextAndNotWithItsFunction(t *testing.T) {
	db := openTeams(t)
	ctx, cancel := context.WithCancel(t.Context())
	err := db.Transaction(ctx, func(tx *core.Tx) error {
		_, err := tx.Query(ctx, "MATCH (d:Doc) DELETE d", nil)
		cancel()
		assert.Equal(t, "bluered", value(t, db, visible))
		return err
	})
	require.ErrorIs(t, err, context.Canceled)
}

func TestAPoolsConnectionsShareNoRole(t *testing.T) {
	pool, ctx := sqldriver.OpenDB(openTeams(t)), t.Context()
	defer pool.Close()
	var conns []*sql.Conn
	for _, role := range []string{"red", "blue"} {
		conn, err := pool.Conn(ctx)
		require.NoError(t, err)
		_, err = conn.ExecContext(ctx, "SET ROLE "+role)
		require.NoError(t, err)
		conns = append(conns, conn)
	}
	var seen string
	for i, want := range []string{"red", "blue"} {
		require.NoError(t, conns[i].QueryRowContext(ctx, visible).Scan(&seen))
		assert.Equal(t, want, seen)
		require.NoError(t, conns[i].Close())
	}
	require.NoError(t, pool.QueryRow(visible).Scan(&seen))
	assert.Equal(t, "bluered", seen, "the pool resets a connection that it reuses")
}

func TestAPoolStartsWithAGraphAndSettings(t *testing.T) {
	pool, err := sql.Open("ebb", "?graph=g&work_mem=16MB")
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.Exec("CREATE GRAPH g; CREATE (); USE main; SET work_mem = '1MB'")
	require.NoError(t, err)
	var count int
	var workMem string
	require.NoError(t, pool.QueryRow("MATCH (n) RETURN count(n)").Scan(&count))
	require.NoError(t, pool.QueryRow("SHOW work_mem").Scan(&workMem))
	assert.Equal(t, []any{1, "16MB"}, []any{count, workMem})
}
