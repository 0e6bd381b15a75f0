package durable

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

var fillers = map[string]string{
	"edges":   "UNWIND range(1, 2000) AS i CREATE (a:V)-[:E]->(b:V), (b)-[:F]->(a), (a)-[:G]->(a)",
	"strings": "UNWIND range(1, 500) AS i CREATE (:V {i: i, s: 'a string that is stored apart ' + toString(rand())})",
	"a hub":   "MERGE (hub:V {i: 0}) WITH hub UNWIND range(1, 2000) AS i CREATE (hub)-[:E {i: i}]->(hub)",
}

// mustOpenAndEmpty opens a file under a ceiling, and reads, exports and deletes all of it.
func mustOpenAndEmpty(t *testing.T, d *disk, ceiling int64, graphs [][]any) {
	t.Helper()
	db := open(t, d, harness.WithMemoryCeiling(ceiling))
	assert.Equal(t, graphs, db.Query("SHOW GRAPHS").Rows)
	assert.Equal(t, graphs[0][3], db.Value("MATCH (a)-[r]->(b) WHERE id(a) + id(b) > 0 RETURN count(r)"))
	assert.NotEmpty(t, db.Query("EXPORT {format: 'csv'}").Rows)
	assert.Equal(t, graphs, open(t, saved(t, db), harness.WithMemoryCeiling(ceiling)).Query("SHOW GRAPHS").Rows)
	db.Query("MATCH (v) DETACH DELETE v")
	db.Query(fillers["edges"])
}

func TestAFullDatabaseOpensUnderTheSameCeiling(t *testing.T) {
	ceiling := int64(harness.Size(8, 32)) << 20
	for name, fill := range fillers {
		t.Run(name, func(t *testing.T) {
			d := &disk{}
			db := open(t, d, harness.WithMemoryCeiling(ceiling))
			db.Query("CREATE INDEX FOR (v:V) ON (v.i)")
			failure := try(t, db, fill)
			for ; failure == nil; failure = try(t, db, fill) {
				d.changes = nil
			}
			require.Equal(t, "MemoryLimitExceeded", failure.Code)
			full := db.Query("SHOW GRAPHS")
			require.Greater(t, full.Memory.GraphBytes, ceiling*2/3)
			require.NoError(t, db.Conn.Close())
			mustOpenAndEmpty(t, d, ceiling, full.Rows)
		})
	}
}

// Version 1 kept no reserve, so its files may hold data up to the ceiling itself.
func TestDataThatFillsTheCeilingOpensUnderIt(t *testing.T) {
	for name, fill := range fillers {
		t.Run(name, func(t *testing.T) {
			d := &disk{}
			db := open(t, d)
			for db.Query(fill).Memory.GraphBytes < int64(harness.Size(8, 32))<<20 {
				d.changes = nil
			}
			full := db.Query("SHOW GRAPHS")
			require.NoError(t, db.Conn.Close())
			mustOpenAndEmpty(t, d, full.Memory.GraphBytes, full.Rows)
		})
	}
}
