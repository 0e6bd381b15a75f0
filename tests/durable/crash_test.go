package durable

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

// padding is a string of 40 kB, which is more than a frame.
const padding = "reduce(s = toString(%d), i IN range(1, 12) | s + s) "

func padded(format string, seed int) string {
	return fmt.Sprintf(format, fmt.Sprintf(padding, 1_000_000_000+seed))
}

// workload is transactions that write every kind of record, and enough to be compacted twice.
var workload = [][]string{
	{"UNWIND range(1, 12) AS i CREATE (:A {i: i})-[:R {w: i}]->(:B {s: toString(i)})"},
	{"CREATE CONSTRAINT one FOR (a:A) REQUIRE a.i IS UNIQUE"},
	{"MATCH (a:A) WHERE a.i % 3 = 0 SET a:C, a.j = [a.i] REMOVE a.i"},
	{"BEGIN", "CREATE GRAPH g", "USE g", "CREATE (:G)", "USE main", "MATCH (a:A {i: 1}) DETACH DELETE a", "CREATE ROLE r", "COMMIT"},
	{padded("MATCH (a:A {i: 2}) SET a.big = %s, a.also = 1", 1)},
	{padded("MATCH (a:A {i: 2}) SET a.big = %s, a.also = 2", 2)},
	{padded("MATCH (a:A {i: 2}) SET a.big = %s, a.also = 3", 3)},
	{padded("MATCH (a:A {i: 2}) SET a.big = %s, a.also = 4", 4)},
	{"CREATE (:A {i: 100})"},
	{"BEGIN", "DROP GRAPH g", "MATCH (a:A) REMOVE a.big", "COMMIT"},
	{padded("CREATE (:Short {big: %s}), (:Short)", 5)},
	{padded("MATCH (s:Short) SET s.big = %s", 6)},
	{"MATCH (s:Short) DELETE s"},
	{"MATCH (b:B) SET b.last = true"},
}

// commit runs a transaction as far as its first failure.
func commit(t testing.TB, db *harness.DB, statements []string) *wire.Error {
	for _, statement := range statements {
		if failure := try(t, db, statement); failure != nil {
			return failure
		}
	}
	return nil
}

// recording is a run of the workload with no fault.
type recording struct {
	changes []change
	// states[i] is the database after i commits, the last acknowledged after acked[i] changes.
	states []string
	acked  []int
}

func record(t *testing.T) recording {
	d := &disk{}
	db := open(t, d)
	r := recording{states: []string{dump(db)}, acked: []int{0}}
	compactions := 0
	for _, statements := range workload {
		before := len(d.content)
		require.Nil(t, commit(t, db, statements))
		last := d.changes[len(d.changes)-1]
		if last.kind == writing && last.offset < headerBytes { // the root that confirms it
			last = d.changes[len(d.changes)-2]
		}
		require.Equal(t, syncing, last.kind, "a commit is synced before it is acknowledged")
		r.states, r.acked = append(r.states, dump(db)), append(r.acked, len(d.changes))
		if len(d.content) < before {
			compactions++
		}
	}
	require.GreaterOrEqual(t, compactions, 2)
	require.NoError(t, db.Conn.Close())
	r.changes = d.changes
	return r
}

// mustRecover checks what a crash during a change has left, and that it can be written to.
func (r recording) mustRecover(t *testing.T, content []byte, during int, how string) {
	t.Helper()
	acked, _ := slices.BinarySearch(r.acked, during+1)
	d := diskWith(content)
	db, err := harness.TryOpenNative(t, harness.WithStorage(d))
	require.NoError(t, err, "%s at change %d", how, during)
	defer db.Conn.Close()
	if found := dump(db); acked == len(r.states) || found != r.states[acked] { // the commit under way may be there, whole
		same(t, r.states[acked-1], found, how, " at change ", during)
	}
	db.Query("CREATE (:AfterTheCrash)")
	same(t, dump(db), dumpOf(t, d.content), "a commit after ", how, " at change ", during)
}

func TestEveryWriteIsCutInTurn(t *testing.T) {
	r := record(t)
	var content []byte
	for at, c := range r.changes {
		r.mustRecover(t, content, at, "a kill")
		for _, kept := range []int{1, len(c.data) / 2, len(c.data) - 1} {
			if c.kind == writing {
				r.mustRecover(t, change{writing, c.offset, c.data[:kept]}.applyTo(slices.Clone(content)), at, fmt.Sprint("a cut to ", kept))
			}
		}
		content = c.applyTo(content)
	}
	same(t, r.states[len(workload)], dumpOf(t, content))
	t.Logf("%d changes", len(r.changes))
}

// When the power fails, each piece of a write that was not synced is kept, lost or garbled.
func TestThePowerFailsBeforeEverySync(t *testing.T) {
	r, random := record(t), rand.New(rand.NewPCG(7, 7))
	var synced []byte
	var pending []change
	for at, c := range r.changes {
		if c.kind != syncing {
			pending = append(pending, c)
			continue
		}
		for range harness.Size(4, 60) {
			content := slices.Clone(synced)
			for _, c := range pending {
				content = mangle(random, c, content, len(synced) == 0 || synced[0] == 0)
			}
			r.mustRecover(t, content, at, "a loss of power")
		}
		for _, c := range pending {
			synced = c.applyTo(synced)
		}
		pending = nil
	}
}

// mangle applies a change as a failing disk might. Garbage in place of a new file's
// header would be refused as a stranger's file, so that is only kept or zeroed.
func mangle(random *rand.Rand, c change, content []byte, isNew bool) []byte {
	if c.kind == truncating && random.IntN(2) == 0 || c.kind == writing && random.IntN(2) == 0 {
		return c.applyTo(content)
	}
	for from := 0; from < len(c.data); {
		piece := slices.Clone(c.data[from:min(len(c.data), from+1+random.IntN(len(c.data)))])
		switch fate := random.IntN(4); {
		case fate == 0:
			clear(piece)
		case fate == 1 && !isNew:
			piece[random.IntN(len(piece))] ^= 0x55
		}
		if random.IntN(4) > 0 {
			content = change{writing, c.offset + int64(from), piece}.applyTo(content)
		}
		from += len(piece)
	}
	return content
}

func TestEveryWriteFailsInTurn(t *testing.T) {
	r := record(t)
	const creating = 4 // the changes that make the file
	for at := creating + 1; at <= len(r.changes); at++ {
		for failures := 1; failures <= harness.Size(2, 6); failures++ {
			failInTurn(t, r, at, failures)
		}
	}
}

// failInTurn has a run of changes refused, and repeats each transaction until it succeeds.
func failInTurn(t *testing.T, r recording, first, failures int) {
	d := &disk{refuses: func(number int, _ change) bool { return number >= first && number < first+failures }}
	db := openNative(t, d)
	defer func() { _ = db.Conn.Close() }()
	where := fmt.Sprintf("%d failures from change %d", failures, first)
	for done := 0; done < len(workload) && d.asked < first+failures+12; {
		before := ""
		if done+1 < len(r.acked) && r.acked[done+1]+failures >= first {
			before = dump(db)
		}
		failure := commit(t, db, workload[done])
		if failure == nil {
			if done++; d.asked >= first {
				same(t, dump(db), dumpOf(t, d.content), where)
			}
			continue
		}
		require.Contains(t, failure.Message, errDisk.Error(), where)
		if failure.Code == "FileDiverged" {
			require.Greater(t, failures, 1, "one failure can always be taken back")
			require.Equal(t, failure.Code, try(t, db, "RETURN 1").Code, "it must be reopened")
			if found := dumpOf(t, d.content); found != before && before == r.states[done] {
				same(t, r.states[done+1], found, where)
			}
			return
		}
		require.Equal(t, "WriteFailed", failure.Code, where)
		require.Empty(t, db.Conn.TransactionState(), where)
		same(t, before, dump(db), "memory after ", where)
		same(t, before, dumpOf(t, d.content), "the file after ", where)
	}
	want := dump(db)
	require.NoError(t, db.Conn.Close())
	same(t, want, dumpOf(t, d.content), "closing after ", where)
}

func TestAFailedCommitOnTheModule(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	db.Query("CREATE (:A {i: 1})")
	d.refuses = func(_ int, c change) bool { return c.kind == writing }
	failure := db.Fail("MATCH (a:A) SET a.i = 2")
	require.Equal(t, []string{"FileError", "WriteFailed"}, []string{failure.Class, failure.Code})
	require.Contains(t, failure.Message, errDisk.Error())
	require.Equal(t, int64(1), db.Value("MATCH (a:A) RETURN a.i"))
	d.refuses = nil
	db.Query("MATCH (a:A) SET a.i = a.i + 10")
	require.Equal(t, int64(11), open(t, diskWith(d.content)).Value("MATCH (a:A) RETURN a.i"))
}

func TestAnotherWriterIsNoticed(t *testing.T) {
	d := &disk{}
	first, second := open(t, d), open(t, d)
	first.Query("CREATE (:First)")
	require.Equal(t, "FileDiverged", second.Fail("CREATE (:Second)").Code)
	require.NoError(t, second.Conn.Close())
	same(t, dump(first), dumpOf(t, d.content))
}
