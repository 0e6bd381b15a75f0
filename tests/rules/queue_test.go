package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	makeWordy = "UNWIND range(1, $n) AS i CREATE (:V {id: i, k: i, note: 'a note that the queue must keep, number ' + toString(i)})"
	// auditBody chains each event to the one before, which shows the order of firing.
	auditBody = ` EXECUTE { MATCH (c:Chain) SET c.ordered = c.ordered AND v.id = c.last % c.n + 1, c.last = v.id,
		c.events = c.events + 1, c.sum = c.sum + old.k, c.whole = c.whole AND old.note ENDS WITH toString(v.id) }`
	makeChain = "CREATE (:Chain {n: $n, ordered: true, whole: true, last: 0, events: 0, sum: 0})"
	readChain = "MATCH (c:Chain) RETURN c.events, c.sum, c.ordered, c.whole"
	updateAll = "MATCH (v:V) SET v.k = v.k + 1"
)

func openAudited(t *testing.T, rows int, timing string) (*harness.DB, *harness.Temp) {
	temp := new(harness.Temp)
	db := harness.Open(t, harness.WithTemp(temp))
	t.Cleanup(func() { assert.Zero(t, temp.OpenFiles, "temporary files left open") })
	for _, text := range []string{makeWordy, makeChain} {
		db.Query(text, harness.Params{"n": rows})
	}
	db.Query("CREATE TRIGGER audit FOR (v:V) AFTER UPDATE " + timing + auditBody)
	db.Set("work_mem", "64kB")
	return db, temp
}

func TestTheTriggerQueueSpills(t *testing.T) {
	for _, timing := range []string{"", "DEFERRED"} {
		measure := func(rows int) wire.Memory {
			db, _ := openAudited(t, rows, timing)
			memory := db.Query(updateAll).Memory
			assert.Greater(t, memory.SpilledBytes, int64(rows*40), "each event holds a note")
			assert.Equal(t, [][]any{{int64(rows), int64(rows * (rows + 1) / 2), true, true}}, db.Query(readChain).Rows)
			return memory
		}
		few, many := measure(3000), measure(harness.Size(12_000, 200_000))
		// The number of each spilled page stays in memory: 4 bytes for 4 kB, in lists that double.
		pageNumbers := (many.SpilledBytes - few.SpilledBytes) / 256
		assert.LessOrEqual(t, many.PeakWorkBytes, few.PeakWorkBytes*5/4+pageNumbers, "%s: working memory grew with the events", timing)
	}
}

func TestRollbackToCutsASpilledQueue(t *testing.T) {
	const rows = 3000
	db, _ := openAudited(t, rows, "DEFERRED")
	for _, text := range []string{
		"BEGIN", updateAll, "SAVEPOINT a", updateAll, "SAVEPOINT b", updateAll, "ROLLBACK TO a",
		"SAVEPOINT c", updateAll, "RELEASE c", "SAVEPOINT d",
	} {
		db.Query(text)
	}
	db.Fail(updateAll + " RETURN 1 / (v.id - 2900)")
	db.Query("ROLLBACK TO d")
	assert.Less(t, db.Value("CALL ebb.memory() YIELD name, total_bytes WHERE name = 'trigger queue' RETURN sum(total_bytes)"), int64(128*kiB))
	require.Equal(t, int64(0), db.Query(readChain).Rows[0][0])
	db.Query("COMMIT")
	assert.Equal(t, [][]any{{int64(2 * rows), int64(rows*(rows+1) + rows), true, true}}, db.Query(readChain).Rows)
}

func TestAQueueThatCannotSpillFailsItsStatement(t *testing.T) {
	const rows = 3000
	db, temp := openAudited(t, rows, "")
	for _, op := range []harness.TempOp{harness.TempCreate, harness.TempWrite, harness.TempRead} {
		temp.FailAt(op, 1, op != harness.TempRead)
		assert.Equal(t, "SpillFailed", db.Fail(updateAll).Code)
		temp.Mend()
		assert.Zero(t, temp.OpenFiles)
		assert.Equal(t, int64(rows), db.Value("MATCH (v:V) WHERE v.k = v.id RETURN count(*)"))
		assert.Equal(t, int64(0), db.Query(readChain).Rows[0][0])
	}
}

func TestOnlyTheEventsBetweenRollbacksFire(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TRIGGER note FOR (s:S) AFTER INSERT DEFERRED EXECUTE { CREATE (:Note {n: s.n}) }")
	for _, text := range []string{
		"BEGIN", "CREATE (:S {n: 1})",
		"SAVEPOINT a", "CREATE (:S {n: 2})", "ROLLBACK TO a",
		"SAVEPOINT b", "CREATE (:S {n: 3})", "ROLLBACK TO b", "CREATE (:S {n: 4})",
		"SAVEPOINT c", "CREATE (:S {n: 5})", "SAVEPOINT d", "CREATE (:S {n: 6})", "ROLLBACK TO d", "CREATE (:S {n: 7})", "ROLLBACK TO c",
		"CREATE (:S {n: 8})", "COMMIT",
	} {
		db.Query(text)
	}
	assert.Equal(t, [][]any{{int64(1)}, {int64(4)}, {int64(8)}}, db.Query("MATCH (x:Note) RETURN x.n ORDER BY x.n").Rows)
}
