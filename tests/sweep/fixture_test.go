package sweep

import (
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

var (
	params = harness.Params{"n": fixtureRows}
	seed   = maphash.MakeSeed()
)

// fixture is a database with the graph that every statement starts from.
type fixture struct {
	*harness.DB
	t    *testing.T
	temp *harness.Temp
}

func prepare(t *testing.T) fixture {
	t.Helper()
	var csv strings.Builder
	csv.WriteString("id,name\n")
	for i := range fixtureRows {
		fmt.Fprintf(&csv, "%d,\"loaded, as row %d\"\n", i, i)
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rows.csv"), []byte(csv.String()), 0o644))

	f := fixture{t: t, temp: new(harness.Temp)}
	f.DB = harness.Open(t, harness.WithFiles(dir), harness.WithTemp(f.temp))
	for _, text := range []string{makeVertices, makeEdges, makeHub, makeView} {
		f.Query(text, params)
	}
	f.Set("work_mem", "64kB")
	f.temp.Mend()
	return f
}

// graph is a digest of the graph's content. It leaves out ids and order, since a
// rolled-back statement may use up ids.
func (f fixture) graph() (digest uint64) {
	f.t.Helper()
	for _, text := range []string{
		"MATCH (v) RETURN labels(v), properties(v)",
		"MATCH (a)-[e]-(b) RETURN a.id, type(e), properties(e), b.id, startNode(e) = a",
		"RETURN COUNT { (:V) }, COUNT { (:W) }, COUNT { (:X) }, COUNT { (:Fresh) }, COUNT { ()-[:NEW]->() }",
	} {
		cursor, err := f.Conn.Start(f.t.Context(), client.Statement{Text: text, Cells: wire.CellsAgtype})
		require.NoError(f.t, err)
		for cursor.Next() {
			var row uint64
			for _, cell := range cursor.Texts() {
				row = maphash.Comparable(seed, [2]uint64{row, maphash.Bytes(seed, cell)})
			}
			digest += row
		}
		require.NoError(f.t, cursor.Err())
	}
	return digest
}

// contexts lists those outside the graph, with their sizes, and adds up what the graph's own use.
func (f fixture) contexts() (others [][]any, graphBytes int64) {
	f.t.Helper()
	inGraphs := false
	for _, row := range f.Query(`CALL ebb.memory() YIELD name, level, used_bytes, total_bytes
		WHERE level IS NOT NULL RETURN name, level, used_bytes, total_bytes`).Rows {
		if row[1].(int64) <= 2 {
			inGraphs = row[0] == "graphs"
		}
		if inGraphs {
			graphBytes += row[2].(int64)
		} else {
			others = append(others, row)
		}
	}
	require.Positive(f.t, graphBytes)
	return others, graphBytes
}
