package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/engine"
	"github.com/ebbgraph/ebb/core/tempfile"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
)

// stop is a traced statement between two steps.
type stop struct {
	*wire.Trace
	operators []wire.TracedOperator
	contexts  []wire.ContextReport
	changes   wire.Changes
}

func (s stop) String() string {
	switch {
	case s.Gave > 0:
		return fmt.Sprintf("%s gave %d", s.operators[s.Operator].Step.Operator, s.Gave)
	case s.Took > 0:
		return fmt.Sprintf("%s took %d", s.operators[s.Operator].Step.Operator, s.Took)
	default:
		return s.Stage
	}
}

// owners names the operators that use a context.
func (s stop) owners(name string) (names []string) {
	for _, number := range s.context(name).Operators {
		names = append(names, s.operators[number].Step.Operator)
	}
	slices.Sort(names)
	return names
}

func (s stop) context(name string) wire.ContextReport {
	return s.contexts[slices.IndexFunc(s.contexts, func(c wire.ContextReport) bool { return c.Name == name })]
}

// byBatches steps a statement to its end, and checks each sample against an inspection.
func byBatches(t *testing.T, s subject, text string) (stops []stop, last wire.Reply) {
	t.Helper()
	var operators []wire.TracedOperator
	request := wire.Request{Op: wire.OpStart, Text: text, Sample: true, Trace: true, ByBatch: true}
	for ; !last.Done && last.Error == nil; request.Op = wire.OpStep {
		last = s.send(request)
		operators = append(operators, last.Sample.Trace.Operators...)
		inspection := last.Sample.Inspection
		if last.Sample.Trace.Stage != wire.StageEnded {
			inspection = s.send(wire.Request{Op: wire.OpInspect}).Inspection
		} else if inspection == nil {
			continue
		}
		sums := families(t, inspection)
		for _, family := range last.Sample.Contexts {
			require.Equal(t, family.Bytes, sums[family.Name], family.Name)
		}
		stops = append(stops, stop{last.Sample.Trace, operators, inspection.Contexts, last.Changes})
	}
	return stops, last
}

func TestAStepIsOneBatchThroughOneOperator(t *testing.T) {
	s := newSubject(t)
	s.must("UNWIND range(1, 30) AS i CREATE (:T {k: i})")
	const update = "/* é */ MATCH (n:T) SET n.k = n.k + 1"
	stops, _ := byBatches(t, s, update)
	require.Equal(t, "[Scan gave 4 Set gave 4 Scan gave 16 Set gave 16 Scan gave 10 Set gave 10 finished ended]", fmt.Sprint(stops))
	for _, operator := range stops[0].operators {
		require.True(t, strings.HasPrefix(update[operator.Offset:], operator.Clause))
	}
	require.Equal(t, []string{"Set"}, stops[1].owners("undo"))
	require.Equal(t, []string{"Scan"}, stops[1].owners("MATCH"))
	require.Equal(t, []int64{0, 1}, []int64{stops[1].context("MATCH").Resets, stops[2].context("MATCH").Resets})
	require.Equal(t, stops[1].context("MATCH").ID, stops[2].context("MATCH").ID)
	require.Equal(t, []int64{30, 30}, stops[7].Rows)

	s.must("SET batch_rows = 1")
	s.must("SET scratch_lifetime = statement")
	stops, _ = byBatches(t, s, update)
	require.Len(t, stops, 62)
	for i, at := range stops[:60] {
		require.Equal(t, int64(i+1)/2, at.changes.PropertiesSet)
		require.True(t, at.KeepsScratch)
		require.Zero(t, at.context("MATCH").Resets)
	}
}

func TestATraceNamesWhoBuffersSpillsAndFails(t *testing.T) {
	s := subject{engine.New(hostio.Host{Temp: tempfile.System{}}, nil), t}
	defer s.send(wire.Request{Op: wire.OpClose})
	require.Nil(t, s.send(wire.Request{Op: wire.OpOpen}).Error)
	s.must("SET work_mem = '64kB'")
	stops, last := byBatches(t, s, "UNWIND range(1, 9000) AS i WITH i ORDER BY -i RETURN count(i)")
	sorting := stops[slices.IndexFunc(stops, func(at stop) bool { return at.String() == "Sort took 16" })]
	require.Equal(t, []string{"Sort"}, sorting.owners("sort"))
	require.Equal(t, []string{"Project", "Sort"}, sorting.owners("WITH"))
	require.True(t, sorting.operators[sorting.Operator].Buffers)
	require.Positive(t, last.Memory.SpilledBytes)
	require.Equal(t, last.Memory.SpilledBytes, last.Sample.Trace.Spilled[sorting.Operator])

	stops, last = byBatches(t, s, "UNWIND [1, 0] AS i CREATE (:T {k: 1 / i})")
	require.NotNil(t, last.Error)
	require.Equal(t, "Create", stops[0].operators[last.Sample.Trace.Operator].Step.Operator)
}

var tracedStatements = []string{
	sortingWrite,
	"UNWIND range(1, 300) AS i MERGE (a:M {k: i % 40}) MERGE (b:M {k: i % 7}) MERGE (a)-[:E]->(b) ON CREATE SET a.s = toString(i)",
	"MATCH (a:M) OPTIONAL MATCH (a)-[:E*1..2]->(b) WHERE EXISTS { (b)--() } RETURN a.k, count(DISTINCT b) ORDER BY a.k LIMIT 9",
	"MATCH (a:M), (b:M) WHERE a.k = b.k + 1 CALL { WITH a MATCH (a)--(c) RETURN c UNION WITH a RETURN a AS c } RETURN sum(c.k)",
	"CREATE TABLE traced (k integer PRIMARY KEY)",
	"INSERT INTO traced SELECT g FROM generate_series(1, 50) g",
	"WITH w AS (SELECT k % 5 AS m FROM traced) SELECT count(*) FROM w a, w b WHERE a.m = b.m",
	"PREPARE again AS MATCH (a:M) RETURN max(a.k)",
	"EXECUTE again",
	"EXECUTE again",
	"MATCH (a:M) DETACH DELETE a",
}

func TestTracingChangesNoRowAndNoByte(t *testing.T) {
	plain, traced := newSubject(t), newSubject(t)
	plain.must("SET portal_reuse = off") // a traced statement builds its operators anew
	for _, text := range tracedStatements {
		finish := func(s subject, request wire.Request) (rows []byte, last wire.Reply) {
			for ; !last.Done; request.Op = wire.OpStep {
				last = s.send(request)
				require.Nil(t, last.Error, text)
				rows = append(rows, last.Rows...)
			}
			last.Memory.LinearBytes = 0
			return rows, last
		}
		wantRows, want := finish(plain, wire.Request{Op: wire.OpStart, Text: text, Sample: true})
		gotRows, got := finish(traced, wire.Request{Op: wire.OpStart, Text: text, Sample: true, Trace: true, ByBatch: true})
		require.Nil(t, want.Sample.Trace)
		require.Equal(t, wantRows, gotRows, text)
		require.Equal(t, want.Changes, got.Changes, text)
		require.Equal(t, want.Memory, got.Memory, text)
	}
}

func TestACancelAtAnyBatchChangesNothing(t *testing.T) {
	s := newSubject(t)
	before := s.contents()
	request := wire.Request{Text: "UNWIND range(1, 9) AS i MERGE (a:M {k: i % 4}) WITH a ORDER BY a.k SET a.s = 'x'", Sample: true, Trace: true, ByBatch: true}
	for steps, stage := 0, ""; stage != wire.StageFinished; steps++ {
		request.Op = wire.OpStart
		for range steps + 1 {
			stage, request.Op = s.send(request).Sample.Trace.Stage, wire.OpStep
		}
		require.Equal(t, "Cancelled", s.send(wire.Request{Op: wire.OpCancel}).Error.Code)
		require.Equal(t, before, s.contents())
	}
}
