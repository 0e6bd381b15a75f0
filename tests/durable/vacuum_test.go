package durable

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVacuumLeavesNothingThatWasDeleted(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	run(db, "CREATE (:Kept {k: 'secret before'})-[:secretType]->(:secretLabel {secretKey: 'secret value'})",
		"CREATE TABLE secret_table (s text DEFAULT 'secret default')", "INSERT INTO secret_table VALUES ('secret row')",
		"CREATE GRAPH secret_graph", "CREATE ROLE secret_role", "CREATE ROLE r",
		"MATCH (k:Kept)-->(s) SET k.k = 'after' DETACH DELETE s", "DROP TABLE secret_table", "DROP GRAPH secret_graph", "DROP ROLE secret_role")
	require.Contains(t, string(d.content), "secret value")
	want := dump(db)
	db.Query("VACUUM")
	assert.NotContains(t, string(d.content), "secret")
	same(t, want, dumpOf(t, d.content))

	run(db, "CREATE (:secretLabel)", "VACUUM FULL", "VACUUM")
	same(t, dump(db), dumpOf(t, d.content))
	db.Query("BEGIN")
	assert.Equal(t, "TransactionOpen", db.Fail("VACUUM").Code)
	run(db, "ROLLBACK", "SET ROLE r")
	assert.Equal(t, "NotTheOwner", db.Fail("VACUUM").Code)
}

func TestVacuumOfAFileThatIsShorterThanItsSnapshot(t *testing.T) {
	d := diskWith(fileOf(encode(rec{graph, "main"}, rec{vertices, rec{}, 1<<48 + 1}, rec{property, "k", 1<<48 + 1, "secret"}, rec{deletion, 1<<48 + 1},
		append(rec{vertices, rec{}, 1<<48 + 2}, ones(20_000)...))))
	db := open(t, d)
	db.Query("VACUUM")
	assert.NotContains(t, string(d.content), "secret")
	assert.Equal(t, int64(20_001), open(t, diskWith(d.content)).Value("MATCH (n) RETURN count(n)"))
}

func ones(count int) (list rec) {
	for range count {
		list = append(list, 1)
	}
	return list
}
