package sqldriver_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/core"
	"github.com/ebbgraph/ebb/core/sqldriver"
)

func open(t *testing.T, name string) *sql.DB {
	t.Helper()
	db, err := sql.Open("ebb", name)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// runner is a database or a transaction.
type runner interface {
	Exec(string, ...any) (sql.Result, error)
	Query(string, ...any) (*sql.Rows, error)
	QueryRow(string, ...any) *sql.Row
}

func exec(t *testing.T, on runner, text string, args ...any) (affected int64) {
	t.Helper()
	result, err := on.Exec(text, args...)
	require.NoError(t, err)
	affected, err = result.RowsAffected()
	require.NoError(t, err)
	return affected
}

func scan[T any](t *testing.T, on runner, text string, args ...any) (value T) {
	t.Helper()
	require.NoError(t, on.QueryRow(text, args...).Scan(&value))
	return value
}

func vertices(t *testing.T, on runner) int {
	t.Helper()
	return scan[int](t, on, "MATCH (n) RETURN count(n)")
}

func failure(t *testing.T, err error) *core.Error {
	t.Helper()
	var failed *core.Error
	require.ErrorAs(t, err, &failed)
	return failed
}

func TestValuesGoInAndOut(t *testing.T) {
	db := open(t, "")
	assert.Equal(t, []any{"a", "b"}, scan[[]any](t, db, "RETURN $1", []string{"a", "b"}))
	assert.Equal(t, map[string]any{"k": int64(1)}, scan[map[string]any](t, db, "RETURN $m", sql.Named("m", map[string]int{"k": 1})))
	assert.Equal(t, []string{"V"}, scan[agtype.Vertex](t, db, "CREATE (n:V) RETURN n").Labels)
	assert.Equal(t, agtype.Numeric("1.50"), scan[agtype.Numeric](t, db, "RETURN $1", agtype.Numeric("1.50")))
	assert.Equal(t, 1.5, scan[float64](t, db, "RETURN 1.50::numeric"))
	assert.Equal(t, "PT1M30S", scan[string](t, db, "RETURN $1", 90*time.Second))
	for _, sent := range []sql.NullString{{}, {String: "é", Valid: true}} {
		assert.Equal(t, sent, scan[sql.NullString](t, db, "RETURN $1", sent))
	}
	for text, want := range map[string]string{
		"date('2024-05-01')":                           "2024-05-01T00:00:00Z",
		"localdatetime('2024-05-01T13:45')":            "2024-05-01T13:45:00Z",
		"localdatetime('2024-05-01T13:45:01.25')":      "2024-05-01T13:45:01.25Z",
		"datetime('2024-05-01T13:45Z')":                "2024-05-01T13:45:00Z",
		"datetime('2024-05-01T13:45:07.000000001-03')": "2024-05-01T13:45:07.000000001-03:00",
		"datetime('2024-05-01T13:45[Europe/Paris]')":   "2024-05-01T13:45:00+02:00",
	} {
		assert.Equal(t, want, scan[time.Time](t, db, "RETURN "+text).Format(time.RFC3339Nano), text)
	}
	_, err := db.Exec("RETURN $1", make(chan int))
	assert.Equal(t, "InvalidParameter", failure(t, err).Code)
	assert.ErrorIs(t, db.QueryRow("MATCH (n:None) RETURN n").Scan(new(any)), sql.ErrNoRows)
}

func TestTables(t *testing.T) {
	db := open(t, "")
	exec(t, db, "CREATE TABLE city (id serial PRIMARY KEY, name text)")
	assert.EqualValues(t, 2, exec(t, db, "INSERT INTO city (name) VALUES ($1), ($2)", "Oslo", "Lima"))
	assert.Equal(t, 3, scan[int](t, db, "INSERT INTO city (name) VALUES ($1) RETURNING id", "Lyon"))
	assert.EqualValues(t, 2, exec(t, db, "UPDATE city SET name = upper(name), id = id + 10 WHERE id > $1", 1))
	assert.EqualValues(t, 1, exec(t, db, "DELETE FROM city WHERE name = $1", "LIMA"))
	assert.EqualValues(t, 0, exec(t, db, "DELETE FROM city WHERE id = 9"))
}

func TestExecRunsAScriptUpToItsFirstFailure(t *testing.T) {
	db := open(t, "")
	assert.EqualValues(t, 2, exec(t, db, "BEGIN; CREATE (:V {k: $1}); COMMIT; CREATE (:V {k: $1 + ';'});", "a"))
	assert.EqualValues(t, 4, exec(t, db, "MATCH (n:V) SET n.a = 1, n.b = 2"))
	_, err := db.Exec("CREATE ();\nBEGIN; CREATE (); RETURN nothing; COMMIT; CREATE ()")
	assert.Equal(t, [2]int{2, 26}, [2]int{failure(t, err).Line, failure(t, err).Column})
	assert.Equal(t, 3, vertices(t, db))
}

func TestPreparedStatementServesEveryConnection(t *testing.T) {
	db := open(t, "")
	db.SetMaxIdleConns(0)
	_, err := db.Prepare("RETURN nothing")
	assert.Equal(t, "UndefinedVariable", failure(t, err).Code)
	add, err := db.Prepare("CREATE (n:V {k: $1}) RETURN n.k * 2")
	require.NoError(t, err)
	defer add.Close()
	_, err = add.Exec(1)
	require.NoError(t, err)

	tx, err := db.Begin()
	require.NoError(t, err)
	var twice int
	require.NoError(t, tx.Stmt(add).QueryRow(21).Scan(&twice))
	require.NoError(t, tx.Commit())
	assert.Equal(t, [2]int{42, 2}, [2]int{twice, vertices(t, db)})
}

func TestNameChoosesTheFileAndTheOptions(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "graph.ebb")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.csv"), []byte("x\ny\n"), 0o644))
	first := open(t, path+"?files="+dir)
	exec(t, first, "LOAD CSV FROM 'file:///a.csv' AS row CREATE ()")
	assert.Equal(t, "DatabaseLocked", failure(t, open(t, path).Ping()).Code)
	require.NoError(t, first.Close())
	assert.Equal(t, 2, vertices(t, open(t, path)))

	bounded := open(t, ":memory:?role=clerk&memory_ceiling=1048576")
	assert.Equal(t, "clerk", scan[string](t, bounded, "RETURN current_role()"))
	assert.Equal(t, "1MB", scan[string](t, bounded, "SHOW memory_limit"))
	assert.NoFileExists(t, ":memory:")

	for name, want := range map[string]string{"?rolle=a": `no option "rolle"`, "?role=": "one value", "?memory_ceiling=big": "bytes", "?%": "cannot read"} {
		_, err := sql.Open("ebb", name)
		assert.ErrorContains(t, err, want)
	}
}

func TestOpenDBLeavesItsDatabaseOpen(t *testing.T) {
	inner, err := core.Open(core.Options{})
	require.NoError(t, err)
	db := sqldriver.OpenDB(inner)
	exec(t, db, "CREATE ()")
	require.NoError(t, db.Close())

	db = sqldriver.OpenDB(inner)
	defer db.Close()
	assert.Equal(t, 1, vertices(t, db))
	require.NoError(t, inner.Close())
	assert.ErrorIs(t, db.Ping(), core.ErrClosed)
}
