package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// Each of these has the table t, with $n rows, and the empty table u.
var sqlWorkloads = []workload{
	{name: "INSERT with every constraint", statement: "INSERT INTO u (t, note) SELECT id, s || '!' FROM t",
		proof: "SELECT count(*) = $n AND max(id) = $n FROM u"},
	{name: "COPY", statement: "COPY u (t, note, price, day) FROM 'rows.csv' CSV",
		proof: "SELECT count(day) = $n AND sum(price) = 1.5 * $n FROM u"},
	{name: "UPDATE", statement: "UPDATE t SET k = k + 1, s = upper(s) || k",
		proof: "SELECT count(*) = $n FROM t WHERE k = id + 1 AND s LIKE 'ROW%'"},
	{name: "ON CONFLICT", statement: "INSERT INTO t SELECT 2 * i FROM generate_series(1, $n) i ON CONFLICT (id) DO UPDATE SET k = 0",
		proof: "SELECT count(*) FILTER (WHERE k = 0) = $n / 2 FROM t"},
	{name: "DELETE that cascades", setUp: "INSERT INTO u (t, note) SELECT id, s FROM t", statement: "DELETE FROM t",
		proof: "SELECT count(*) = 0 FROM u"},
	{name: "joins", statement: `SELECT count(c.s) = $n FROM t a JOIN t b ON b.id = a.k LEFT JOIN (SELECT DISTINCT id, s FROM t) c ON c.id = b.k`},
	{name: "subqueries", statement: `SELECT count(*) = $n FROM t a WHERE -k NOT IN (SELECT k FROM t) AND s = (SELECT s FROM t WHERE id = a.k)`},
	{name: "groups and sets", statement: `SELECT count(*) = $n FROM (SELECT s, avg(k) FROM t GROUP BY s INTERSECT SELECT s, k FROM t) g`},
	{name: "recursion", statement: `WITH RECURSIVE r (id, s) AS (SELECT 1, '' UNION SELECT t.id, t.s FROM t JOIN r ON k = r.id + 1) SELECT count(s) = $n FROM r`},
	{name: "windows", statement: `SELECT count(*) = $n FROM (SELECT max(s) OVER w a, avg(k) OVER w b, lag(s) OVER w, rank() OVER (PARTITION BY k / 3 ORDER BY s)
		FROM t WINDOW w AS (ORDER BY id ROWS 40 PRECEDING)) w WHERE a > '' AND b > 0`},
	{name: "text", statement: `SELECT count(*) = $n FROM t WHERE s ILIKE '%OW _%' AND lpad(split_part(initcap(s), ' ', 2), 9, '0')::int = k`},
	{name: "numbers", statement: `SELECT count(*) = $n FROM t WHERE (k / 4.0)::real::text <> concat(s, k::numeric(12,2))`},
	{name: "dates", statement: `SELECT count(*) = $n FROM t WHERE to_char(('2000-01-0' || 1 + k % 9)::date + (k || ' ms')::interval, 'YYYY Mon') = '2000 Jan'`},
}

func (w workload) runOnTables(t *testing.T, rows int) usage {
	t.Helper()
	dir, csv := t.TempDir(), []byte(nil)
	for i := 1; strings.HasPrefix(w.statement, "COPY") && i <= rows; i++ {
		csv = fmt.Appendf(csv, "%d,\"note, %d\",1.50,2024-05-01\n", i, i)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rows.csv"), csv, 0o644))
	db, params := harness.Open(t, harness.WithFiles(dir)), harness.Params{"n": rows}
	db.Query("CREATE TABLE t (id int PRIMARY KEY, k int, s text)")
	db.Query(`CREATE TABLE u (id serial PRIMARY KEY, t int REFERENCES t ON DELETE CASCADE, note varchar(40) NOT NULL,
		price numeric(6,2) DEFAULT 1 CHECK (price > 0), day date)`)
	db.Query("INSERT INTO t SELECT i, i, 'row ' || i FROM generate_series(1, $n) i", params)
	if w.setUp != "" {
		db.Query(w.setUp)
	}
	db.Set("work_mem", "256MB") // each run that a sort spills takes a few Go objects
	used := measure(t, db, w.statement, params)
	w.proveAndClose(t, db, used, params)
	return used
}

func TestSQLScratchDoesNotGrowWithTheRows(t *testing.T) {
	for _, w := range sqlWorkloads {
		t.Run(w.name, func(t *testing.T) {
			assertFlat(t, w.runOnTables(t, fewRows/2), w.runOnTables(t, harness.Size(20_000, 200_000)))
		})
	}
}
