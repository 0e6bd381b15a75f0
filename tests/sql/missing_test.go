package sql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestWhatIsMissingIsNamed(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id int PRIMARY KEY, s text)")
	for text, feature := range map[string]string{
		"WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone": "data-modifying",
		"SELECT * INTO u FROM t":                                          "SELECT INTO",
		"SELECT t FROM t":                                                 "whole row",
		`SELECT s COLLATE "en_US" FROM t`:                                 "collations",
		"SELECT * FROM t TABLESAMPLE SYSTEM (1)":                          "TABLESAMPLE",
		"SELECT * FROM other.t":                                           "schemas",
		"SELECT (SELECT max(t.id)) FROM t":                                "outer query",
		"SELECT '24:00'::time":                                            "24:00:00",
		"CREATE TABLE u (i interval year)":                                "some fields",
		"SELECT 'a'::bytea":                                               "bytea",
		"CREATE FUNCTION f() RETURNS int AS $$ SELECT 1; $$ LANGUAGE sql": "CREATE FUNCTION",
		"CREATE VIEW v AS TABLE t WITH CHECK OPTION":                      "CHECK OPTION",
		"CREATE MATERIALIZED VIEW v AS SELECT 1":                          "CREATE MATERIALIZED VIEW",
		"CREATE TYPE mood AS ENUM ('a')":                                  "CREATE TYPE",
		"CREATE SCHEMA s":                                                 "schemas",
		"CREATE TABLE u (id int CHECK (id < nextval('s')))":               "nextval",
		"SELECT to_char(id, '999') FROM t":                                "to_char(integer",
		"CREATE TEMP TABLE u (id int)":                                    "temporary tables",
		"CREATE TABLE u (id int) PARTITION BY RANGE (id)":                 "partitions",
		"CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION f()":         "triggers",
		"CREATE INDEX ON t (lower(s))":                                    "indexes on expressions",
		"CREATE INDEX ON t (s) WHERE id > 0":                              "partial indexes",
		"ALTER TABLE t RENAME TO u":                                       "RENAME",
		"MERGE INTO t USING t u ON true WHEN MATCHED THEN DELETE":         "MERGE",
		"COPY t FROM PROGRAM 'x'":                                         "program",
		"COPY t FROM 't.bin' BINARY":                                      "binary",
		"DO $$ BEGIN END $$":                                              "DO",
		"SET TIME ZONE 'Europe/Oslo'":                                     "time zone",
		"EXPLAIN (FORMAT json) SELECT 1":                                  "FORMAT json",
	} {
		failure := db.Fail(text)
		assert.Equal(t, "UnsupportedFeature", failure.Code, text)
		assert.Contains(t, failure.Message, feature, text)
	}
}

func TestErrorsPointAtTheirCause(t *testing.T) {
	db := harness.Open(t)
	db.Query(`CREATE TABLE t (id int PRIMARY KEY, "Name" text CHECK ("Name" <> ''))`)
	db.Query("INSERT INTO t VALUES (0)")
	for marked, message := range map[string]string{
		"SELECT id FROM t WHERE id = 1 ‸ODER BY id": "did you mean ORDER?",
		"SELECT id, ‸name FROM t":                   `did you mean "Name"?`,
		"SELECT ‸lengthh('a')":                      "did you mean length?",
		"SELECT 1 ‸/ id FROM t":                     "division by zero",
		"INSERT INTO t VALUES (1), (‸'x')":          "invalid input syntax",
		"CREATE TABLE u (‸user text)":               "reserved word",
		"SELECT * FROM t WHERE id = ‸$1":            "$1 has no value",
	} {
		failure := db.Fail(strings.Replace(marked, "‸", "", 1))
		assert.Contains(t, failure.Message, message)
		assert.Equal(t, 1+strings.Index(marked, "‸"), failure.Column, marked)
	}
}

func TestOutsizedStatementsAreRefused(t *testing.T) {
	db := harness.Open(t)
	doubling := "WITH t0 AS (SELECT 1 AS n)"
	for i := range 40 {
		doubling += fmt.Sprintf(", t%d AS NOT MATERIALIZED (SELECT a.n FROM t%d a, t%[2]d b)", i+1, i)
	}
	for _, text := range []string{
		"SELECT " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000),
		"SELECT 1" + strings.Repeat(" + 1", 5000),
		"SELECT 1" + strings.Repeat(" EXCEPT SELECT 1", 5000),
		"SELECT " + strings.Repeat("true NOT IN (SELECT ", 30) + "true" + strings.Repeat(")", 30),
		doubling + " TABLE t40",
		"SELECT 1 GROUP BY CUBE (1" + strings.Repeat(", 1", 12) + ")",
		"SELECT 1 GROUP BY " + strings.Repeat("1, ", 5000) + "CUBE (1" + strings.Repeat(", 1", 11) + ")",
	} {
		assert.Equal(t, "StatementTooLarge", db.Fail(text).Code, "%.60s", text)
	}
	assert.EqualValues(t, 900, db.Value("SELECT 0"+strings.Repeat(" + 1", 900)))
	assert.Len(t, db.Query("SELECT 1"+strings.Repeat(" UNION ALL SELECT 1", 1999)).Rows, 2000)
}
