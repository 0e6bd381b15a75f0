package sql

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func makeViews(db *harness.DB) {
	for _, text := range []string{
		"CREATE ROLE reader",
		"CREATE GRAPH notes", "USE notes", "CREATE (:Note {n: 1}), (:Note {n: 2})",
		"CREATE POLICY first_only FOR (x:Note) TO reader USING (x.n = 1)", "USE main",
		"CREATE TABLE town (id int PRIMARY KEY, name text)", "INSERT INTO town VALUES (1, 'Ayr'), (2, 'Ely')",
		"CREATE PROPERTY GRAPH atlas VERTEX TABLES (town)",
		"CREATE VIEW older AS SELECT 0::bigint AS total",
		"CREATE VIEW every_town AS SELECT * FROM town",
		"CREATE VIEW mapped AS SELECT * FROM GRAPH_TABLE (atlas MATCH (t IS town) COLUMNS (t.name))",
		"CREATE VIEW noted AS SELECT * FROM cypher('notes', $$ MATCH (x:Note) RETURN x.n $$) AS (n int)",
		"CREATE OR REPLACE VIEW older AS SELECT count(*) AS total FROM mapped, noted",
		"ALTER TABLE town ADD added int",
		"GRANT SELECT ON older, mapped TO reader",
	} {
		db.Query(text)
	}
}

func checkViews(t *testing.T, db *harness.DB) {
	assert.Equal(t, []string{"id", "name"}, db.Query("TABLE every_town").Columns)
	assert.EqualValues(t, 4, db.Value("TABLE older"))
	db.Query("SET ROLE reader")
	assert.EqualValues(t, 2, db.Value("TABLE older"), "the role's policy holds, and it needs no privilege on the table")
	assert.Equal(t, "InsufficientPrivilege", db.Fail("TABLE noted").Code)
	assert.Equal(t, "InsufficientPrivilege", db.Fail("SELECT * FROM GRAPH_TABLE (atlas MATCH (t) COLUMNS (t.name))").Code)
	db.Query("RESET ROLE")
}

func TestAQueryWritesOnceItsViewDoes(t *testing.T) {
	db := harness.Open(t)
	for _, text := range []string{
		"CREATE SEQUENCE s", "CREATE VIEW v AS SELECT 0::bigint AS n", "TABLE v", "PREPARE p AS SELECT n FROM v",
		"CREATE OR REPLACE VIEW v AS SELECT nextval('s') AS n",
	} {
		db.Query(text)
	}
	for i, text := range []string{"TABLE v", "EXECUTE p"} {
		db.Query("BEGIN READ ONLY")
		assert.Equal(t, "ReadOnlyTransaction", db.Fail(text).Code, text)
		db.Query("ROLLBACK")
		assert.EqualValues(t, i+1, db.Value(text), text)
	}
}

func TestViewsAreKeptInTheFile(t *testing.T) {
	file := harness.WithPath(filepath.Join(t.TempDir(), "views.ebb"))
	db, err := harness.TryOpen(t, file)
	require.NoError(t, err)
	makeViews(db)
	checkViews(t, db)
	listed := db.Query("SHOW TABLES").Rows
	require.NoError(t, db.Conn.Close())

	db = harness.Open(t, file)
	checkViews(t, db)
	assert.Equal(t, listed, db.Query("SHOW TABLES").Rows)
	assert.Equal(t, []any{"every_town", nil, []any{"id", "name"},
		`CREATE VIEW "every_town" ("id", "name") AS SELECT * FROM (SELECT "id", "name" FROM "town") "town"`}, listed[0])
	assert.Equal(t, "DependentObjectsStillExist", db.Fail("DROP VIEW noted").Code)
}

func TestViewsDependOnTheirGraphs(t *testing.T) {
	db := harness.Open(t)
	makeViews(db)
	for _, text := range []string{
		"DROP GRAPH notes", "DROP PROPERTY GRAPH atlas", "CREATE OR REPLACE PROPERTY GRAPH atlas VERTEX TABLES (town PROPERTIES (id))",
	} {
		assert.Equal(t, "DependentObjectsStillExist", db.Fail(text).Code, text)
	}
	db.Query("CREATE OR REPLACE PROPERTY GRAPH atlas VERTEX TABLES (town PROPERTIES (name))")
	for text, left := range map[string]string{
		"SELECT drop_graph('notes', true)":  "every_town mapped town",
		"DROP PROPERTY GRAPH atlas CASCADE": "every_town noted town",
		"DROP TABLE town CASCADE":           "noted",
	} {
		db.Query("BEGIN")
		db.Query(text)
		var names []string
		for _, row := range db.Query("SHOW TABLES").Rows {
			names = append(names, row[0].(string))
		}
		assert.Equal(t, left, strings.Join(names, " "), text)
		db.Query("ROLLBACK")
	}
	checkViews(t, db)
}

func TestWhatAViewCannotBe(t *testing.T) {
	db := harness.Open(t)
	makeViews(db)
	for text, message := range map[string]string{
		"CREATE OR REPLACE VIEW noted AS SELECT total::int AS n FROM older":          "infinite recursion",
		"CREATE VIEW v AS SELECT $1::int":                                            "no parameter $1",
		"CREATE VIEW v AS SELECT * FROM cypher('notes', $$ CREATE () $$) AS (n int)": "writes",
		"DELETE FROM every_town":                                                     "can only be read",
		"CREATE PROPERTY GRAPH g VERTEX TABLES (every_town KEY (id))":                "can only be read",
	} {
		assert.Contains(t, db.Fail(text).Message, message, text)
	}
}

func TestAnErrorWithinAViewPointsAtItsName(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE VIEW a_view_with_a_long_name AS SELECT n, 10 / n AS part FROM generate_series(0, 1) n")
	db.Query("CREATE VIEW v AS TABLE a_view_with_a_long_name")
	assert.Equal(t, len("TABLE v"), db.Fail("TABLE v").Column)
}

func TestAConditionOnAViewUsesItsTablesIndex(t *testing.T) {
	db := harness.Open(t)
	makeViews(db)
	db.Query("CREATE VIEW shouted AS SELECT t.id, upper(t.name), next.name FROM town t LEFT JOIN town next ON next.id = t.id + 1")
	for _, view := range []string{"every_town", "shouted"} {
		assert.Equal(t, "Index lookup", db.Query("EXPLAIN SELECT * FROM " + view + " WHERE id = 2").Plan.Steps[0].Operator, view)
	}
}

func TestWindowsAndRecursionsReadGraphs(t *testing.T) {
	db := harness.Open(t)
	db.Query("UNWIND range(1, 30) AS i CREATE (:Stop {n: i, fare: CASE WHEN i % 2 = 0 THEN i ELSE i + 0.5 END})")
	db.Query("MATCH (a:Stop), (b:Stop {n: a.n + 1}) CREATE (a)-[:NEXT]->(b)")
	assert.Equal(t, [][]any{{int64(30), 415.0}}, db.Query(`WITH RECURSIVE r (n, fare) AS (
		SELECT * FROM GRAPH_TABLE (main MATCH (a IS Stop WHERE a.n = 1) COLUMNS (a.n, a.fare))
		UNION SELECT g.m, g.fare FROM GRAPH_TABLE (main MATCH (a)-[]->(b) COLUMNS (a.n, b.n AS m, b.fare)) g JOIN r USING (n))
		SELECT n, sum(fare) OVER (ORDER BY n RANGE 19 PRECEDING) FROM r ORDER BY n DESC LIMIT 1`).Rows)
}
