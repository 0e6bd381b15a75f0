package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	makePair = "CREATE (:D {name: 'a', x: 0}), (:D {name: 'b', x: 0})"
	findPair = "MATCH (a:D {name: 'a'}), (b:D {name: 'b'}) "
	// The second target is a until the first item has run, and b after that.
	setMovedTarget = findPair + "SET a.moved = true, (CASE WHEN a.moved THEN b ELSE a END).x = 1"
)

func TestAPolicyHoldsForAComputedTargetOfSet(t *testing.T) {
	db := harness.Open(t)
	for _, text := range []string{
		makePair, "CREATE ROLE r", "CREATE POLICY reads FOR (d:D) ON SELECT USING (true)",
		"CREATE POLICY writes FOR (d:D) ON UPDATE USING (d.name = 'a') WITH CHECK (true)", "SET ROLE r",
	} {
		db.Query(text)
	}
	assert.Equal(t, "PolicyViolation", db.Fail(setMovedTarget).Code)
	assert.Equal(t, "PolicyViolation", db.Fail(findPair+"UNWIND range(1, 500) AS i SET (CASE WHEN rand() < 0.5 THEN a ELSE b END).x = 1").Code)
	assert.Empty(t, db.Query(findPair+"SET (CASE WHEN a.x = 0 THEN b END).x = 1 RETURN a").Rows, "a target that stays the same drops its row")
	db.Query(findPair + "SET (CASE WHEN b.x = 0 THEN a END).x = 2")
	assert.Equal(t, [][]any{{int64(2), int64(0)}}, db.Query(findPair+"RETURN a.x, b.x").Rows)
}

func TestRulesFollowAComputedTargetOfSet(t *testing.T) {
	db := harness.Open(t)
	for _, text := range []string{
		makePair, "CREATE GENERATED twice FOR (d:D) ON (d.twice) AS (d.x * 2) STORED",
		"CREATE TRIGGER note FOR (d:D) AFTER UPDATE EXECUTE { CREATE (:Note {name: d.name, before: old.x, after: d.x}) }", setMovedTarget,
	} {
		db.Query(text)
	}
	assert.Equal(t, int64(2), db.Value(findPair+"RETURN b.twice"))
	assert.Equal(t, [][]any{{"a", int64(0), int64(0)}, {"b", int64(0), int64(1)}},
		db.Query("MATCH (n:Note) RETURN n.name, n.before, n.after ORDER BY n.name").Rows)
}
