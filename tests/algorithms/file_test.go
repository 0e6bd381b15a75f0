package algorithms

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestAFileKeepsWhatWasWrittenAndNoProjection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "graph.ebb")
	db := harness.Open(t, harness.WithPath(path))
	scattered(db, 500)
	db.Query("CREATE INDEX FOR (v:V) ON (v.i)")
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	db.Query("CALL gds.graph.project('g', 'V', 'E')")
	db.Query("CALL gds.wcc.mutate('g', {mutateProperty: 'part'})")
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, before, after)

	db.Query("CALL gds.pageRank.write('g', {writeProperty: 'rank'})")
	ranks := db.Query("CALL gds.pageRank.stream('g')").Rows
	require.NoError(t, db.Conn.Close())

	db = harness.Open(t, harness.WithPath(path))
	assert.Equal(t, ranks, db.Query("MATCH (v) RETURN id(v), v.rank").Rows)
	assert.Equal(t, ranks, db.Query("CALL gds.pageRank.stream({})").Rows)
	assert.Equal(t, false, db.Value("RETURN gds.graph.exists('g')"))
}
