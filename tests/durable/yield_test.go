package durable

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const yieldBudget = 5000

// stepped sends a request and then steps, or from some step on, cancels. No step may run far past its budget.
func stepped(t *testing.T, raw *harness.Raw, request wire.Request, cancelAt int) (last wire.Reply, steps int) {
	t.Helper()
	request.Budget = yieldBudget
	for work := int64(0); !last.Done && last.Error == nil; steps++ {
		last = raw.Send(request)
		require.Less(t, last.Work-work, int64(8*yieldBudget), "the work of one step")
		work, request = last.Work, wire.Request{Op: wire.OpStep, Budget: yieldBudget}
		if steps+1 >= cancelAt {
			request.Op = wire.OpCancel
		}
	}
	return last, steps
}

const never = 1 << 30

func indexedFile(t *testing.T, vertices int) []byte {
	d := &disk{}
	db := openNative(t, d)
	db.Query("CREATE INDEX FOR (v:V) ON (v.k)")
	db.Query("UNWIND range(1, $n) AS i CREATE (:V {k: i * 7919 % $n})", harness.Params{"n": vertices})
	require.NoError(t, db.Conn.Close())
	return d.content
}

func openRaw(t *testing.T, d *disk) *harness.Raw {
	raw := harness.OpenRaw(t, harness.WithStorage(d))
	require.True(t, raw.Send(wire.Request{Op: wire.OpOpen}).Done)
	return raw
}

func start(text string) wire.Request { return wire.Request{Op: wire.OpStart, Text: text} }

func TestRollbackYields(t *testing.T) {
	vertices := harness.Size(50_000, 1_000_000)
	raw := openRaw(t, diskWith(indexedFile(t, vertices)))
	const update = "MATCH (v:V) SET v.k = -v.k - 1"
	stepped(t, raw, start("BEGIN"), never)
	_, updating := stepped(t, raw, start(update), never)
	last, steps := stepped(t, raw, start("ROLLBACK"), 3)
	assert.True(t, last.Done, "a rollback cannot be cancelled")
	assert.Greater(t, steps, vertices/yieldBudget)

	last, steps = stepped(t, raw, start(update), updating-5)
	assert.Equal(t, "Cancelled", last.Error.Code)
	assert.Greater(t, steps, updating+vertices/yieldBudget)

	last, steps = stepped(t, raw, start(update), 10)
	assert.Equal(t, "Cancelled", last.Error.Code)
	assert.Less(t, steps, 20, "an index that has not seen the writes has nothing to undo")
	last, _ = stepped(t, raw, start("MATCH (v:V) WHERE v.k < 3 RETURN count(v)"), never)
	assert.Equal(t, []byte{0x91, 3}, last.Rows)
}

func TestOpeningAndSavingYieldAndCanBeCancelled(t *testing.T) {
	content := indexedFile(t, 20_000)
	before := makeHistory(t).closed
	_, total := stepped(t, harness.OpenRaw(t, harness.WithStorage(&disk{source: diskWith(content)})), wire.Request{Op: wire.OpOpen}, never)
	require.Greater(t, total, 30)
	for cancelAt := 1; cancelAt < total; cancelAt += harness.Size(5, 1) {
		d := &disk{content: slices.Clone(before), source: diskWith(content), copy: &disk{}}
		raw := harness.OpenRaw(t, harness.WithStorage(d))
		if last, _ := stepped(t, raw, wire.Request{Op: wire.OpOpen}, cancelAt); last.Done {
			assert.Equal(t, int64(20_000), openNative(t, diskWith(d.content)).Value("MATCH (v) RETURN count(v)"))
		} else {
			require.Equal(t, "Cancelled", last.Error.Code)
			same(t, dumpOf(t, before), dumpOf(t, d.content), "cancelled at step ", cancelAt)
			assert.Equal(t, "NotOpen", raw.Send(start("RETURN 1")).Error.Code)
		}
	}

	d := &disk{content: content, copy: &disk{}}
	raw := openRaw(t, d)
	last, _ := stepped(t, raw, wire.Request{Op: wire.OpSave}, 6)
	assert.Equal(t, "Cancelled", last.Error.Code)
	assert.Equal(t, "NotADatabase", refusal(t, d.copy.content).Code)
	d.copy = &disk{}
	_, steps := stepped(t, raw, wire.Request{Op: wire.OpSave}, never)
	assert.Greater(t, steps, 4)
	same(t, dumpOf(t, content), dumpOf(t, d.copy.content))
}

func TestCancellingACompactionKeepsTheCommit(t *testing.T) {
	content := indexedFile(t, 40_000)
	const deletion = "MATCH (v:V) WHERE v.k % 8 > 0 DELETE v"
	d := diskWith(content)
	_, total := stepped(t, openRaw(t, d), start(deletion), never)
	require.Less(t, len(d.content), len(content)/2, "it was compacted")
	stoppedCompaction := false
	for cancelAt := total - 12; cancelAt < total; cancelAt++ {
		d := diskWith(content)
		last, _ := stepped(t, openRaw(t, d), start(deletion), cancelAt)
		want := int64(40_000)
		if last.Done {
			want, stoppedCompaction = 5000, stoppedCompaction || len(d.content) > len(content)
		}
		assert.Equal(t, want, openNative(t, diskWith(d.content)).Value("MATCH (v) RETURN count(v)"))
	}
	assert.True(t, stoppedCompaction)
}

func TestAHugeStatementCanBeCancelledWhileItIsParsed(t *testing.T) {
	raw := openRaw(t, &disk{})
	list := strings.Repeat("1, ", 100_000) + "1"
	for _, format := range []string{"RETURN [%s]", "SELECT ARRAY[%s]", "SELECT * FROM cypher('main', $$ RETURN [%s] $$) AS (a agtype)"} {
		first := raw.Send(wire.Request{Op: wire.OpStart, Text: fmt.Sprintf(format, list), Budget: yieldBudget})
		assert.False(t, first.Started, format)
		assert.Equal(t, "Cancelled", raw.Send(wire.Request{Op: wire.OpCancel}).Error.Code)
	}
}

func TestAHugeStatementYieldsWhileItIsBoundAndCompiled(t *testing.T) {
	raw := openRaw(t, &disk{})
	list := strings.Repeat("1, ", 100_000) + "1"
	for _, format := range []string{"RETURN size([%s])", "SELECT cardinality(ARRAY[%s])"} {
		handle := raw.Send(wire.Request{Op: wire.OpPrepare, Text: fmt.Sprintf(format, list)}).Handle
		last, steps := stepped(t, raw, wire.Request{Op: wire.OpStart, Handle: handle}, never)
		assert.True(t, last.Done)
		assert.Greater(t, steps, 45, format)
	}
}
