package lab

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/tests/harness"
)

const sortNumbers = "UNWIND range(1, 5000) AS i RETURN i ORDER BY -i"

func TestAComparisonAppliesEachSidesSettings(t *testing.T) {
	r := run(t, "compare", parameters{"setup": "", "statement": sortNumbers, "a": "", "b": "work_mem=64kB"})
	spilled := medians(t, r.Featured(), "spilled")
	assert.Zero(t, spilled[0])
	assert.Positive(t, spilled[1])
	assert.IsDecreasing(t, medians(t, r.Featured(), "peak_work"))
}

func TestAComparisonCountsItsRows(t *testing.T) {
	r := run(t, "compare", parameters{"setup": "UNWIND range(1, 5000) AS i CREATE ()", "statement": "MATCH (n) RETURN n"})
	assert.Contains(t, r.Findings, "Rows returned: A 5,000; B 5,000.")
}

func TestASetUpReadsTheHostsFiles(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "one.csv"), []byte("1\n"), 0o644))
	_, err := harness.Open(t, harness.WithFiles(dir)).Conn.RunExperiment(t.Context(), "compare", parameters{
		"setup": "LOAD CSV FROM 'file:///one.csv' AS row CREATE (:Row)", "statement": "RETURN 1 / COUNT { (:Row) }", "run_ms": "0",
	}, nil)
	assert.NoError(t, err)
}

func TestALimitIsTheResultOfTheVariantThatMeetsIt(t *testing.T) {
	r := run(t, "free-or-reset", parameters{"count": "20100", "settings": "memory_limit=1MB"})
	assert.Empty(t, r.Cases[0].Outcomes[1].Failure)
	outcomes := r.Featured().Outcomes
	assert.Contains(t, outcomes[1].Failure, "memory_limit is '1MB'")
	assert.Empty(t, outcomes[1].Figures)
	assert.Empty(t, outcomes[0].Failure+outcomes[2].Failure)

	r = run(t, "compare", parameters{"setup": "", "statement": sortNumbers, "a": "memory_limit=64kB", "b": ""})
	assert.NotEmpty(t, r.Featured().Outcomes[0].Failure)
	assert.Zero(t, r.Featured().Outcomes[1].Find("peak_work", "").Ratio)
	assert.NotContains(t, r.Findings[len(r.Findings)-1], "the same", "one answer has nothing to agree with")
}

func TestMistakesAreNamedAndLeaveTheLabReady(t *testing.T) {
	db := harness.Open(t)
	for _, c := range []struct {
		name          string
		given         parameters
		code, message string
		line, column  int
	}{
		{"tuplestor", nil, "UnknownExperiment", "tuplestore", 0, 0},
		{"tuplestore", parameters{"rows": "1"}, "InvalidLabParameter", `no parameter "rows"; it has tuples,`, 0, 0},
		{"tuplestore", parameters{"tuples": "0"}, "InvalidLabParameter", "from 1 to 1,048,576", 0, 0},
		{"tuplestore", parameters{"tuples": "1,5"}, "InvalidLabParameter", "whole number", 0, 0},
		{"tuplestore", parameters{"trim": "maybe"}, "InvalidLabParameter", "one of off, on", 0, 0},
		{"compare", parameters{"a": "work_mem"}, "InvalidLabParameter", "name=value", 0, 0},
		{"compare", parameters{"setup": "", "b": "work_men=1MB"}, "InvalidLabParameter", "work_mem", 0, 0},
		{"compare", parameters{"statement": "RETURN 1; RETURN 2"}, "InvalidLabParameter", "not 2", 0, 0},
		{"compare", parameters{"statement": "// nothing"}, "InvalidLabParameter", "not 0", 0, 0},
		{"compare", parameters{"setup": "CREATE ();\nCREATE (); RETURN x"}, "UndefinedVariable", report.InSetUp, 2, 19},
		{"compare", parameters{"setup": "", "statement": "\n RETURN y"}, "UndefinedVariable", report.InStatement, 2, 9},
	} {
		_, err := db.Conn.RunExperiment(t.Context(), c.name, c.given, nil)
		require.Error(t, err, c.given)
		got := client.Describe(err)
		assert.Equal(t, []any{c.code, c.line, c.column}, []any{got.Code, got.Line, got.Column}, got.Message)
		assert.Contains(t, got.Message, c.message)
	}
}

func TestCancellingFreesTheLabAndTheDatabaseIsUntouched(t *testing.T) {
	temp := &harness.Temp{}
	db := harness.Open(t, harness.WithTemp(temp))
	db.Query("CREATE (:V {k: 7})")
	const endless = "UNWIND range(1, 1000000000000) AS i RETURN i ORDER BY -i"
	for _, c := range []struct {
		name  string
		given parameters
	}{
		{"compare", parameters{"setup": endless, "settings": "work_mem=64kB"}},
		{"compare", parameters{"setup": "", "statement": endless}},
		{"free-or-reset", parameters{"count": "1000000000", "allocator": "bump", "runs": "2"}},
		{"tuplestore", nil},
		{"planner-paths", nil},
		{"lazy-start", nil},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var fractions []float64
		_, err := db.Conn.RunExperiment(ctx, c.name, c.given, func(p report.Progress) {
			if fractions = append(fractions, p.Fraction); len(fractions) == 4 {
				cancel()
			}
		})
		cancel()
		require.ErrorIs(t, err, context.Canceled, c.name)
		assert.IsNonDecreasing(t, fractions)
		assert.Zero(t, temp.OpenFiles, "temporary files")
	}
	assert.Equal(t, [][]any{{int64(7)}}, db.Query("MATCH (v) RETURN v.k").Rows)
}

func TestRequestsOutOfTurn(t *testing.T) {
	raw := harness.OpenRaw(t) // the lab needs no open database
	start := wire.Request{Op: wire.OpLabStart, Text: "tuplestore"}
	assert.Equal(t, "NotRunning", raw.Send(wire.Request{Op: wire.OpLabStep}).Error.Code)
	assert.True(t, raw.Send(wire.Request{Op: wire.OpLabCancel}).Done)
	notStrings := msgp.AppendInt(msgp.AppendString(msgp.AppendMapHeader(nil, 1), "runs"), 2)
	assert.Equal(t, "InvalidLabParameter", raw.Send(wire.Request{Op: wire.OpLabStart, Text: "tuplestore", Params: notStrings}).Error.Code)

	require.Nil(t, raw.Send(start).Error)
	assert.Equal(t, "Busy", raw.Send(start).Error.Code)
	assert.Nil(t, raw.Send(wire.Request{Op: wire.OpLabStep}).Error)
	assert.True(t, raw.Send(wire.Request{Op: wire.OpLabCancel}).Done)
	assert.Equal(t, "NotRunning", raw.Send(wire.Request{Op: wire.OpLabStep}).Error.Code)
}
