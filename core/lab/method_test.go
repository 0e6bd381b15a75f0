package lab

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/lexer"
)

// runCase measures one case under variants A and B, and does not repeat a run for being short.
func runCase(fixture string, run func(*trial)) *session {
	e := &experiment{design: func(arguments) design {
		return design{
			variants: []report.Variant{{Name: "A"}, {Name: "B"}}, measures: []*report.Measure{&elapsed}, answers: "answers",
			cases: []trialCase{{label: "case", fixture: fixture, run: run}},
		}
	}}
	s := newSession(hostio.Host{}, e, e.readArguments(nil))
	s.leastTimed = 0
	s.run(func(struct{}) bool { return true })
	return s
}

func TestRunsAlternateAfterAWarmUpThatDoesNotCount(t *testing.T) {
	var order []byte
	s := runCase("", func(t *trial) {
		order = append(order, "AB"[t.variant])
		t.record(&elapsed, float64(len(order)))
	})
	assert.Equal(t, "AB"+"AB"+"BA"+"AB"+"BA"+"AB", string(order))
	outcomes := s.report.Cases[0].Outcomes
	assert.Equal(t, []float64{3, 6, 7, 10, 11}, outcomes[0].Figures[0].Runs)
	assert.Equal(t, []float64{4, 5, 8, 9, 12}, outcomes[1].Figures[0].Runs)
}

func TestEveryRunStartsFromTheFixture(t *testing.T) {
	var deleted []int64
	runCase("CREATE (); CREATE ()", func(run *trial) {
		require.Nil(t, run.db.Run(&wire.Request{Text: "MATCH (n) DELETE n"}, func(reply *wire.Reply) {
			deleted = append(deleted, reply.Changes.VerticesDeleted)
		}))
	})
	assert.Equal(t, []int64{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}, deleted)
}

func TestVariantsThatDisagreeAreReported(t *testing.T) {
	for _, statements := range [][2]string{{"RETURN 1", "RETURN 2"}, {"CREATE ()", "CREATE (), ()"}, {"UNWIND [1, 2] AS i RETURN i", "UNWIND [2, 1] AS i RETURN i"}} {
		s := runCase("", func(t *trial) { t.timeStatement(lexer.Statement{Text: statements[t.variant]}) })
		assert.True(t, s.report.Cases[0].Differs, statements)
		assert.Contains(t, s.report.Findings, "The answers differ: case.")
	}
}

func TestFigures(t *testing.T) {
	f := figure([]float64{9, 2, 4, 4, 6}, nil, true)
	assert.Equal(t, 4.0, f.Median)
	assert.InDelta(t, 2.6458/5, f.CV, 1e-4)
	assert.Equal(t, 2.5, figure([]float64{4, 1, 3, 2}, nil, true).Median)
	assert.Zero(t, figure([]float64{0.1, 0.1, 0.1}, nil, true).CV)

	noisy, exact := []float64{90, 100, 110}, []float64{100, 100, 100}
	for _, c := range []struct {
		runs, baseline []float64
		verdict        string
	}{
		{[]float64{110, 120, 130}, noisy, "within noise"},
		{[]float64{111, 121, 131}, noisy, "21% more"},
		{exact, exact, "the same"},
		{[]float64{100.5, 100.5}, exact, "under 1% more"},
		{[]float64{52, 52}, exact, "48% less"},
		{[]float64{4, 4}, exact, "÷25"},
		{[]float64{250, 250}, exact, "×2.5"},
		{[]float64{0, 0}, exact, ""},
		{exact, []float64{0, 0}, ""},
		{exact, nil, ""}, // the first variant failed
	} {
		assert.Equal(t, c.verdict, figure(c.runs, c.baseline, false).Verdict, "%v against %v", c.runs, c.baseline)
	}
}

func TestACurveStaysShortAndKeepsAPeakBetweenSteps(t *testing.T) {
	var c curve
	c.clear()
	for step := range 10_000 {
		peak := int64(5)
		if step >= 777 {
			peak = 900
		}
		c.add(time.Duration(step+1), 5, peak)
	}
	assert.LessOrEqual(t, len(c.ms), mostCurvePoints+1)
	assert.IsIncreasing(t, c.ms)
	assert.Contains(t, c.bytes, int64(900))
}

func TestSettingsAsPeopleWriteThem(t *testing.T) {
	want := []string{"SET work_mem = '16MB'", "SET batch_rows = '1'"}
	for _, text := range []string{
		"work_mem=16MB,batch_rows=1", " WORK_MEM = '16MB' ,\r\n batch_rows=\"1\", ", "SET work_mem = '16MB';\nSET batch_rows = 1;",
	} {
		assert.Equal(t, want, setStatements(text), text)
	}
}

func TestEveryPublishedFigureHasALikeCase(t *testing.T) {
	for _, e := range experiments {
		for i, published := range e.describe().Published {
			d, r := e.design(e.readArguments(msgp.AppendMapStrStr(nil, published.Parameters))), e.references[i]
			assert.Contains(t, d.measures, r.measure, r.what)
			assert.True(t, slices.ContainsFunc(d.cases, func(c trialCase) bool { return c.like == r.like }), r.what)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(uint8(0), "rows", "1,000")
	f.Add(uint8(2), "count", "101")
	f.Add(uint8(5), "a", "work_mem='1MB'; x=y' RETURN '")
	f.Fuzz(func(t *testing.T, which uint8, name, value string) {
		e := experiments[int(which)%len(experiments)]
		_ = fault.Catch(func() { e.readArguments([]byte(value)) }) // any other panic fails the test
		_ = fault.Catch(func() {
			require.NotEmpty(t, e.design(e.readArguments(msgp.AppendMapStrStr(nil, map[string]string{name: value}))).cases)
		})
		_ = fault.Catch(func() {
			for _, statement := range setStatements(value) {
				require.Len(t, lexer.Split(statement), 1)
				require.Equal(t, 2, strings.Count(statement, "'"))
			}
		})
	})
}
