package durable

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// loadKilobytes makes vertices that each take about a thousand bytes of the file.
func loadKilobytes(db *harness.DB, count int) {
	db.Query("UNWIND range(1, $n) AS i CREATE (:V {i: i, s: reduce(s = toString(1000000 + i), j IN range(1, 7) | s + s) + toString(range(10, 31)[0])})", harness.Params{"n": count})
}

func TestUpdatesGoOnWhileTheDiskHasRoomForACopy(t *testing.T) {
	scale := harness.Size(4, 1)
	for _, share := range []int{60, 8, 1} {
		d := &disk{capacity: 8_000_000 / scale}
		db := open(t, d)
		loadKilobytes(db, 3300/scale)
		require.InEpsilon(t, 3_000_000/scale, len(d.content), 0.02)
		for round := range 5 * share {
			db.Query("MATCH (v:V) WHERE v.i % $share = $round % $share SET v.s = reverse(v.s)", harness.Params{"share": share, "round": round})
			d.changes = nil
		}
		same(t, dump(db), dumpOf(t, d.content))
		db.Query("MATCH (v:V) DELETE v")
		assert.Less(t, len(d.content), 1000)
	}
}

func TestADiskThatDataHasFilledCanBeEmptied(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("UNWIND range(1, 20000) AS i CREATE (:V {i: i})")
	d.capacity = len(d.content) + 500
	assert.Equal(t, "WriteFailed", db.Fail("MATCH (v:V) SET v.i = -v.i").Code)
	db.Query("MATCH (v:V) WHERE v.i > 3 DELETE v")
	assert.Less(t, len(d.content), 500)
	same(t, dump(db), dumpOf(t, d.content))
}

// A commit that is written as a snapshot must be as safe as any other.
func TestEveryWriteOfACommitAsASnapshotIsCutOrFails(t *testing.T) {
	const update = "MATCH (v:V) SET v.s = reverse(v.s)"
	loaded := &disk{}
	db := openNative(t, loaded)
	loadKilobytes(db, 100)
	start, before := slices.Clone(loaded.content), dump(db)
	loaded.changes, loaded.asked, loaded.capacity = nil, 0, len(start)*5/2
	db.Query(update)
	after := dump(db)
	require.Less(t, len(loaded.content), len(start)+100, "it was written as a snapshot")

	content := slices.Clone(start)
	for at, c := range loaded.changes {
		content = c.applyTo(content)
		if found := dumpOf(t, content); found != after {
			same(t, before, found, "a kill after change ", at)
		}
		d := &disk{content: slices.Clone(start), capacity: loaded.capacity, refuses: func(number int, _ change) bool { return number == at+1 }}
		db := openNative(t, d)
		want := after
		if failure := try(t, db, update); failure != nil {
			require.Equal(t, "WriteFailed", failure.Code)
			want = before
		}
		same(t, want, dump(db), "memory after a failure of change ", at)
		same(t, want, dumpOf(t, d.content), "the file after a failure of change ", at)
		require.NoError(t, db.Conn.Close())
	}
}

func TestAFailedInsertLeavesNothingToWrite(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE TABLE t (id serial, s text)")
	d.refuses = func(_ int, c change) bool { return c.kind == writing }
	assert.Equal(t, "WriteFailed", db.Fail("INSERT INTO t (s) VALUES ('x')").Code)
	run(db, "USE main", "SET work_mem = '1MB'", "BEGIN", "SELECT * FROM t", "COMMIT")
	assert.Equal(t, "WriteFailed", db.Fail("SELECT nextval('t_id_seq')").Code)
	d.refuses = nil
	assert.Equal(t, int64(3), db.Value("SELECT nextval('t_id_seq')"))
	assert.Equal(t, int64(4), open(t, diskWith(d.content)).Value("SELECT nextval('t_id_seq')"))
}
