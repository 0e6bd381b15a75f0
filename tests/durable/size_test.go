package durable

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// makeGraph gives each vertex two properties, and two edges of one property to far-off vertices.
func makeGraph(db *harness.DB, vertices int) (peakWork int64) {
	params := harness.Params{"n": vertices}
	made := db.Query("UNWIND range(0, $n - 1) AS i CREATE (:V {id: i, name: 'vertex ' + toString(i)})", params)
	db.Query("MATCH (a:V) UNWIND [7919, 104729] AS step MATCH (b:V {id: (a.id * step + 1) % $n}) CREATE (a)-[:E {w: a.id % 1000}]->(b)", params)
	return made.Memory.PeakWorkBytes
}

const summary = "MATCH (a:V)-[e:E]->(b) RETURN count(*), sum(a.id * e.w % 97), sum(b.id * size(a.name) % 89)"

func TestALargeGraphStreamsOutAndIn(t *testing.T) {
	vertices := harness.Size(40_000, 1_000_000)
	smallPeak := makeGraph(open(t, &disk{}), 10_000)
	path := filepath.Join(t.TempDir(), "large.ebb")
	db := harness.Open(t, harness.WithPath(path))
	assert.LessOrEqual(t, makeGraph(db, vertices), smallPeak+16<<10, "the memory to write a commit does not grow with it")
	want := db.Query(summary)
	require.Equal(t, int64(2*vertices), want.Rows[0][0])
	require.NoError(t, db.Conn.Close())

	db = harness.Open(t, harness.WithPath(path))
	opened := db.Sampled("RETURN 1")
	if !harness.Native() {
		assert.Less(t, opened.Samples[0].GoAllocations, int64(20_000+vertices/20), "loading allocates nothing for each row")
	}
	assert.LessOrEqual(t, opened.Memory.GraphBytes, want.Memory.GraphBytes*11/10)
	assert.Equal(t, want.Rows, db.Query(summary).Rows)
}

func TestTheFileFollowsTheData(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	written := func() (bytes int) {
		for _, c := range d.changes {
			bytes += len(c.data)
		}
		d.changes = nil
		return bytes
	}
	const load = "UNWIND range(1, 10000) AS i CREATE (:V {i: i, s: 'some text ' + toString(i)})"
	db.Query(load)
	size := len(d.content)
	assert.Less(t, written(), size+1000, "loading is no reason to compact")

	db.Query("MATCH (v:V {i: 5}) SET v.i = -5")
	assert.Less(t, written(), 120, "a small commit is small")

	db.Query("MATCH (v:V {i: 6}) UNWIND range(1, 20000) AS i SET v.hot = CASE i WHEN 20000 THEN " + fmt.Sprintf(padding, 1_000_000_000) + " ELSE i END")
	assert.Less(t, written(), 10*size, "the last value is not written each time that it was set, which would be 800 MB")

	for range 12 {
		db.Query("MATCH (v:V) SET v.i = v.i + 1, v.s = v.s")
		require.Less(t, len(d.content), 3*size)
	}
	for range 6 {
		run(db, "MATCH (v:V) DELETE v", load)
		require.Less(t, len(d.content), 3*size)
	}
	same(t, dump(db), dumpOf(t, d.content))
	db.Query("MATCH (v:V) DELETE v")
	assert.Less(t, len(d.content), 1000, "deleting everything gives the space back")
}

// BenchmarkReopen times opening a million vertices and two million edges, on the module.
func BenchmarkReopen(b *testing.B) {
	path := filepath.Join(b.TempDir(), "large.ebb")
	db, err := harness.TryOpenNative(b, harness.WithPath(path))
	require.NoError(b, err)
	makeGraph(db, 1_000_000)
	require.NoError(b, db.Conn.Close())
	harness.Open(b) // compiles the module
	for b.Loop() {
		db, err := harness.TryOpen(b, harness.WithPath(path))
		require.NoError(b, err)
		require.Equal(b, []any{"main", true, int64(1_000_000), int64(2_000_000)}, db.Query("SHOW GRAPHS").Rows[0])
		require.NoError(b, db.Conn.Close())
	}
	info, err := os.Stat(path)
	require.NoError(b, err)
	b.ReportMetric(float64(info.Size())/1e6, "MB/file")
}

func TestEachNewTableCostsTheSame(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE TABLE t0 (id serial PRIMARY KEY)")
	create := func(i int) (written int, allocations int64) {
		before, heap := len(d.content), db.Sampled("RETURN 1").Samples[0].GoAllocations
		db.Query(fmt.Sprintf("CREATE TABLE t%d (id serial PRIMARY KEY, s text NOT NULL DEFAULT 'x', up int REFERENCES t%d)", i, i-1))
		return len(d.content) - before, db.Sampled("RETURN 1").Samples[0].GoAllocations - heap
	}
	var written int
	var allocations int64
	for i := 1; i < 150; i++ {
		written, allocations = create(i)
	}
	assert.Less(t, written, 500, "the definitions of the other tables are not written again")
	if !harness.Native() {
		assert.Less(t, allocations, int64(30_000), "nor are they replayed")
	}
	same(t, dump(db), dumpOf(t, d.content))
}
