package transfer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

const importRing = "IMPORT {nodes: 'nodes.csv', edges: 'edges.csv', label: 'V', progress: true}"

func TestAnImportTakesLinearWorkAndNoGoMemory(t *testing.T) {
	n := harness.Size(40_000, 1_000_000)
	small := open(t, ring(n/10)).Sampled(importRing)
	s := open(t, ring(n))
	large := s.Sampled(importRing)
	assert.Equal(t, []int64{int64(n), int64(2 * n)}, []int64{large.Changes.VerticesCreated, large.Changes.EdgesCreated})
	assert.Equal(t, int64(n), s.Value("MATCH (a)-[r]->(b) WHERE b.id = (a.id * 7919 + 1) % $n AND r.weight = a.id % 100 RETURN count(DISTINCT a)", harness.Params{"n": n}))
	assert.InDelta(t, 10, float64(large.Work)/float64(small.Work), 0.5)
	// Beyond its buffers it keeps only the ids and an undo log, which both spill.
	assert.Less(t, large.Memory.PeakWorkBytes, int64(1<<20+12*n))
	assert.LessOrEqual(t, large.Memory.PeakScratchBytes, small.Memory.PeakScratchBytes+64<<10)
	if !harness.Native() {
		assert.Less(t, large.Samples[len(large.Samples)-1].GoAllocations-large.Samples[0].GoAllocations, int64(n/10))
	}

	var fractions []float64
	for _, row := range events(large, "progress") {
		fractions = append(fractions, row[3].(float64))
	}
	require.Greater(t, len(fractions), 5)
	assert.True(t, slices.IsSorted(fractions))
	assert.Greater(t, fractions[len(fractions)-1], 0.8)
}

func TestAnExportStreams(t *testing.T) {
	n := harness.Size(5_000, 100_000)
	s := open(t, ring(n))
	s.Query(importRing)
	for _, format := range []string{"cypher", "csv", "graphml", "age", "neo4j"} {
		result := s.Sampled("EXPORT {format: $format}", harness.Params{"format": format})
		assert.Greater(t, len(result.Rows), n/500, format)
		assert.Less(t, result.Memory.PeakWorkBytes, int64(320<<10), format)
		if !harness.Native() {
			assert.Less(t, result.Samples[len(result.Samples)-1].GoAllocations-result.Samples[0].GoAllocations, int64(n/5), format)
		}
	}
}

func TestEveryRefusalOfMemoryLeavesNothing(t *testing.T) {
	content := ring(300)
	content["more.json"] = `[{"id": "a", "labels": ["A", "B"], "list": [1]}]`
	s := open(t, content)
	s.Query("CREATE CONSTRAINT FOR (v:V) REQUIRE v.id IS UNIQUE")
	for block := 1; ; block++ {
		_, failure := s.Try(t.Context(), client.Statement{
			Text: "IMPORT {nodes: ['nodes.csv', 'more.json'], edges: 'edges.csv', label: 'V', skipBadRows: true}", RefuseBlock: block,
		})
		if failure == nil {
			assert.Greater(t, block, 20)
			break
		}
		require.Equal(t, "MemoryLimitExceeded", failure.Code, failure.Message)
		require.Zero(t, s.Value("MATCH (n) RETURN count(*)"))
	}
	assert.Len(t, s.vertices(), 301)
}

func TestAirRoutes(t *testing.T) {
	dir := harness.AirRoutes(t)
	db := harness.Open(t, harness.WithFiles(dir))
	db.Query("IMPORT {nodes: 'nodes.csv', edges: 'edges.csv'}")
	assert.Equal(t, [][]string{{"3504"}}, db.Texts("MATCH (a:airport) RETURN count(*)"))
	assert.Equal(t, [][]string{{"50637", "61418542"}}, db.Texts("MATCH ()-[r:route]->() RETURN count(*), sum(r.dist)"))
	assert.Equal(t, "Mazatlán", db.Value("MATCH (a {code: 'MZT'}) RETURN a.city"))
}

func orders(n int) files {
	var text strings.Builder
	text.WriteString("Order,Customer,Product,Quantity,Price\n")
	for i := range n {
		fmt.Fprintf(&text, "SO-%d,customer %d.,%d,%d,1.5\n", i/2, i/2*7919%(n/10), i*31%(n/20), i%9)
	}
	return files{"orders.csv": text.String()}
}

func TestAModelTakesLinearWorkAndFlatMemory(t *testing.T) {
	n := harness.Size(100_000, 1_000_000)
	load := func(rows int, preview bool) (site, harness.Result) {
		s := open(t, orders(rows))
		s.Set("work_mem", "64kB")
		return s, s.Sampled("IMPORT {files: 'orders.csv', model: $model, preview: $preview}", harness.Params{"model": ordersModel, "preview": preview})
	}
	_, small := load(40_000, false)
	s, large := load(n, false)
	assert.Equal(t, []int64{int64(n/2 + n/10 + n/20), int64(n/2 + n)}, []int64{large.Changes.VerticesCreated, large.Changes.EdgesCreated})
	assert.Equal(t, int64(n/2), s.Value(
		"MATCH (c)-[:PLACED]->(o) WHERE c.name = 'customer ' + toString(toInteger(substring(o.id, 3)) * 7919 % $n) + '.' RETURN count(*)", harness.Params{"n": n / 10}))
	assert.InEpsilon(t, float64(n)/40_000, float64(large.Work)/float64(small.Work), 0.15)
	// The smaller has filled the tables of keys, but not the three sets that count vertices. Only the lists of pages grow on.
	assert.Less(t, large.Memory.PeakWorkBytes, small.Memory.PeakWorkBytes+3*64<<10+int64(n/4))
	if !harness.Native() {
		assert.Less(t, large.Samples[len(large.Samples)-1].GoAllocations-large.Samples[0].GoAllocations, int64(n/10))
	}
	_, preview := load(40_000, true)
	assert.Equal(t, counts(small), counts(preview))
}
