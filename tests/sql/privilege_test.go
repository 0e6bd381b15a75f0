package sql

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

// tests/postgres compares the rules for plain SQL with PostgreSQL's. These are the routes that only Ebb has.

func staff(t *testing.T) *harness.DB {
	db := harness.Open(t)
	runAll(db, `CREATE ROLE Clerk;
		CREATE TABLE person (id integer PRIMARY KEY, name text, secret text, UNIQUE (name, secret));
		CREATE TABLE knows (a integer REFERENCES person, b integer REFERENCES person, PRIMARY KEY (a, b));
		INSERT INTO person VALUES (7001, 'Ada', 'hush'), (7002, 'Bo', 'hush'); INSERT INTO knows VALUES (7001, 7002);
		CREATE PROPERTY GRAPH g VERTEX TABLES (person PROPERTIES (upper(name) AS name))
		EDGE TABLES (knows SOURCE KEY (a) REFERENCES person (id) DESTINATION KEY (b) REFERENCES person (id))`)
	return db
}

func runAll(db *harness.DB, script string) {
	for statement := range strings.SplitSeq(script, ";") {
		db.Query(statement)
	}
}

func TestAPropertyGraphNeedsEveryColumnThatItUses(t *testing.T) {
	db := staff(t)
	db.Query("PREPARE names AS MATCH (p:person) RETURN p.name")
	db.Query("USE g")
	routes := []string{
		"SELECT * FROM GRAPH_TABLE (g MATCH (p IS person) COLUMNS (p.name))",
		"SELECT * FROM cypher('g', $$ MATCH (p) RETURN p $$) AS (p agtype)",
		"MATCH (p) RETURN p", "MATCH ()-[k]->() RETURN count(k)", "EXPLAIN MATCH (p) RETURN p", "EXECUTE names",
		"CALL ebb.schema()", "CALL db.labels()", "EXPORT {format: 'csv'}",
	}
	check := func(change string, allowed bool) {
		db.Query(change)
		for _, route := range routes {
			db.Query(route) // the owner's plan is cached
		}
		db.Query("SET ROLE Clerk")
		for _, route := range routes {
			if allowed {
				assert.NotEmpty(t, db.Query(route).Rows, route)
			} else {
				assert.Equal(t, "InsufficientPrivilege", db.Fail(route).Code, route)
			}
		}
		assert.Equal(t, allowed, db.Query("SHOW GRAPHS").Rows[0][2] != nil, "the count of vertices")
		db.Query("RESET ROLE")
	}
	check("RESET ROLE", false)
	check("GRANT SELECT ON knows TO Clerk", false)
	check("GRANT SELECT (id) ON person TO Clerk", false)
	check("GRANT SELECT (name) ON person TO Clerk", true)
	check("REVOKE SELECT ON knows FROM Clerk", false)
}

func TestNoStatementNamesTheGraphOfTheTables(t *testing.T) {
	db := staff(t)
	db.Query("SET ROLE Clerk")
	for _, statement := range []string{"EXPORT {graph: ''}", "USE ``", "SELECT * FROM cypher('', $$ MATCH (n) RETURN n $$) AS (n agtype)"} {
		db.Fail(statement)
	}
}

func TestErrorsShowOnlyKeysThatTheRoleMayRead(t *testing.T) {
	db := staff(t)
	runAll(db, "GRANT UPDATE, DELETE ON person, knows TO Clerk; SET ROLE Clerk")
	breaches := map[string]string{"UPDATE person SET name = 'Cy'": "hush", "DELETE FROM person": "700", "UPDATE knows SET a = 4242": "4242"}
	for statement, value := range breaches {
		message := db.Fail(statement).Message
		assert.Contains(t, message, "violates")
		assert.NotContains(t, message, value)
	}
	runAll(db, "RESET ROLE; GRANT SELECT ON person, knows TO Clerk; SET ROLE Clerk")
	for statement, value := range breaches {
		assert.Contains(t, db.Fail(statement).Message, value)
	}
}

func TestShowListsGrantsAndHidesCounts(t *testing.T) {
	db := staff(t)
	runAll(db, "CREATE ROLE other; GRANT DELETE ON person TO other; GRANT SELECT, INSERT ON knows TO PUBLIC; GRANT UPDATE (name) ON person TO Clerk")
	assert.Len(t, db.Query("SHOW GRANTS").Rows, 3)
	db.Query("SET ROLE Clerk")
	assert.Equal(t, [][]any{
		{"table", "person", "name", "Clerk", []any{"UPDATE"}, `GRANT UPDATE ("name") ON TABLE "person" TO "Clerk"`},
		{"table", "knows", nil, nil, []any{"SELECT", "INSERT"}, `GRANT SELECT, INSERT ON TABLE "knows" TO PUBLIC`},
	}, db.Query("SHOW GRANTS").Rows)
	tables := db.Query("SHOW TABLES").Rows
	assert.Equal(t, []any{int64(1), nil}, []any{tables[0][1], tables[1][1]})
	assert.Equal(t, "NotTheOwner", db.Fail("GRANT SELECT ON person TO Clerk").Code)
	assert.Equal(t, "NotTheOwner", db.Fail("REVOKE SELECT ON knows FROM PUBLIC").Code)
}

func TestGrantsThatEbbLacksAreNamed(t *testing.T) {
	db := staff(t)
	for _, statement := range []string{
		"GRANT SELECT ON person TO Clerk WITH GRANT OPTION", "GRANT other TO Clerk", "GRANT CREATE ON SCHEMA public TO Clerk",
		"GRANT TRIGGER ON person TO Clerk", "GRANT SELECT ON PROPERTY GRAPH g TO Clerk", "REVOKE ALL ON DATABASE ebb FROM PUBLIC",
	} {
		assert.Equal(t, "UnsupportedFeature", db.Fail(statement).Code, statement)
	}
}
