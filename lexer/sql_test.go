package lexer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/lexer"
)

func TestFirstWordsTellTheLanguage(t *testing.T) {
	for _, text := range []string{
		"select 1", "((SELECT 1))", "-- a\n/* b */ VALUES (1)", "INSERT INTO t", "DELETE FROM t", "UPDATE t",
		"WITH a AS (SELECT 1)", `WITH "a"(n, m) AS NOT MATERIALIZED (`, "WITH RECURSIVE a AS (",
		"CREATE TABLE t", "CREATE OR REPLACE TEMP VIEW v", "CREATE UNIQUE INDEX IF NOT EXISTS i ON t (a)", "CREATE INDEX ON t (a)",
		"DROP TABLE t", `DROP INDEX "i"`, "DROP INDEX a, b", "EXPLAIN ANALYZE SELECT 1", "EXPLAIN (ANALYZE) SELECT 1",
		"PREPARE p AS SELECT 1", "PREPARE p(int) AS SELECT $1", "LOAD 'age'", "SET search_path = a", "BEGIN ISOLATION LEVEL SERIALIZABLE",
	} {
		assert.True(t, lexer.IsSQL(text), text)
	}
	for _, text := range []string{
		"", "MATCH (n)", "-- a\nRETURN 1", "INSERT (n)", "CREATE table = ()", "CREATE (table)", "MERGE into = ()",
		"WITH a AS b", "WITH count(x) AS n", "WITH 1 AS select", "WITH recursive AS r", "WITH a AS not RETURN not",
		"CREATE INDEX i FOR (n:A) ON (n.a)", "CREATE INDEX ON :A(a)", "CREATE POLICY p FOR (n:A) ON SELECT", "DROP INDEX i",
		"EXPLAIN MATCH (n)", "PREPARE p AS RETURN 1", "EXECUTE p(1)", "LOAD CSV FROM 'a'", "SET work_mem = 1", "BEGIN",
	} {
		assert.False(t, lexer.IsSQL(text), text)
	}
}

func TestEachStatementIsSplitByItsOwnLanguage(t *testing.T) {
	statements := []string{
		`SELECT 'a;''b\', "c;""d", E'\';', $$ ';$x$ $$, $x$ $$; $x$ -- it's; not the end` + "\n, 1 /* a /* b */ ; */ // 2",
		`MATCH (a)--(b) RETURN 'a\';', "b;", ` + "`c;`",
		`\u0052ETURN 1`,
		"BEGIN",
		"SELECT $1, a$b$",
	}
	var got []string
	for _, statement := range lexer.Split(strings.Join(statements, "; -- don't; stop\n") + ";\n-- the end") {
		assert.True(t, statement.Terminated)
		got = append(got, statement.Text)
	}
	assert.Equal(t, statements, got)
	assert.False(t, lexer.Split("SELECT $$ a;")[0].Terminated)
}
