package lab

import (
	"fmt"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

var tuplestores = experiment{
	Experiment: report.Experiment{
		Name: "tuplestore", Title: "Buffering rows", Question: "Which allocator suits a buffer of rows?",
		Explanation: []string{
			"A tuplestore is a buffer in which a query keeps rows, or tuples, to read them later. Its memory comes from a pool called a memory context, " +
				"and each kind of pool hands out memory in its own way.",
			"AllocSet, the general one, rounds each piece up to a power of two, so a tuple just over 1,024 bytes takes 2,048. " +
				"Generation packs pieces end to end, and reuses a block once all in it are freed. " +
				"Bump is simpler still, but cannot free one piece, so it cannot trim the tuples that a reader has passed.",
		},
		Parameters: []report.Parameter{
			{Name: "tuples", Label: "Tuples", Help: "The powers of two up to this are run too.", Kind: report.Integer, Default: "8192", Least: 1, Most: 1 << 20},
			{Name: "tuple_bytes", Label: "Tuple size", Help: "In bytes.", Kind: report.Integer, Default: "1032", Least: datum.ValueSize, Most: 1 << 16},
			{
				Name: "trim", Label: "Trimming", Kind: report.Choice, Default: "off",
				Choices: []report.Option{{Value: "off", Label: "Off: keep every tuple"}, {Value: "on", Label: "On: keep the last 64"}},
			},
			{
				Name: "node", Label: "Used by", Help: "Any but the first runs a SQL statement, under PostgreSQL's name for its step.", Kind: report.Choice, Default: "none",
				Choices: []report.Option{
					{Value: "none", Label: "Nothing: the store alone"}, {Value: "cte-scan", Label: "CTE Scan"},
					{Value: "recursive-union", Label: "Recursive Union"}, {Value: "window-agg", Label: "Window Agg"},
				},
			},
		},
		Source: "David Rowley and Matthias van de Meent, pgsql-hackers, May 2024",
		Caveat: "Storage is counted as PostgreSQL counts it: each tuple's chunk with its header, and the array of pointers, but not the slack in blocks. " +
			"Peak memory counts whole blocks. The thread left Bump untried. " +
			"Ebb keeps 16 MiB of freed memory at hand, so a store larger than that also pays for new memory each time. " +
			"For CTE Scan, Recursive Union and Window Agg, which the thread left without this report, Ebb times the whole statement. " +
			"With trimming, the recursion is read once and the window looks 64 rows back, while a CTE Scan must keep every row. " +
			"With trimming, Generation can hold more whole blocks than AllocSet, since it reuses a block only when all of it is free.",
	},
	references: []reference{
		{
			what: "Maximum storage, 8,192 tuples of just over 1,024 bytes, AllocSet → Generation", theirs: "16,577 kB → 8,577 kB (16.2 → 8.38 MiB)",
			measure: &storage, like: "published",
		},
	},
	design: designTuplestore,
}

var (
	storage      = report.Measure{Name: "storage", Label: "Maximum storage", Unit: report.Bytes, Exact: true, Headline: true}
	storeBlocks  = report.Measure{Name: "peak", Label: "Peak memory", Unit: report.Bytes, Exact: true}
	timePerTuple = report.Measure{Name: "time_per_tuple", Label: "Time for each tuple", Unit: report.Milliseconds, Headline: true}
)

// trimWindow is how far the reader is behind the writer, in a store that trims.
const trimWindow = 64

func designTuplestore(given arguments) design {
	const neverSpill = ", work_mem=4GB" // which is more than memory_limit can be
	d := design{
		axis: "tuples", logAxis: true,
		variants: []report.Variant{
			{Name: "AllocSet", Settings: "tuplestore_context=allocset" + neverSpill},
			{Name: "Generation", Settings: "tuplestore_context=generation" + neverSpill},
			{Name: "Bump", Settings: "tuplestore_context=bump" + neverSpill},
		},
		measures: []*report.Measure{&storage, &timePerTuple, &storeBlocks},
	}
	most, size, trims := given.integer("tuples"), given.integer("tuple_bytes"), given["trim"] == "on"
	for power := 1; power < 2*most; power *= 2 {
		tuples := min(power, most)
		c := trialCase{label: sized(tuples, "tuple", "tuples"), x: tuples, run: func(t *trial) { timeStore(t, tuples, size, trims) }}
		if node := given["node"]; node != "none" {
			statement := bufferingStatement(node, tuples, size, trims)
			c.statement, c.run = statement, func(t *trial) { timeBuffering(t, statement, tuples) }
		} else if tuples == 8192 && size > 1024 && size <= 1088 && !trims {
			c.like = "published"
		}
		d.cases = append(d.cases, c)
	}
	return d
}

// timeStore times a store's whole life: it is made, filled, read and deleted.
func timeStore(t *trial, tuples, size int, trims bool) {
	t.borrow(func(run *batch.Run) {
		text, bytes := datum.NewBytes(run.Mem, datum.KindString, size-datum.ValueSize)
		clear(bytes)
		row, before := []batch.Vector{{text}}, run.Mem.TreeBytes()
		var usage tuplestore.Usage
		each := t.repeat(func() {
			store := tuplestore.New(run, run.Mem, "tuplestore", len(row), trims)
			reader := store.NewReader()
			for appended := range tuples {
				if trims && appended >= trimWindow {
					reader.Next()
					store.Trim()
				}
				store.Append(row, 1)
				run.Spend(1 + size/256)
			}
			for tuple, _ := reader.Next(); tuple != 0; tuple, _ = reader.Next() {
				run.Spend(1)
			}
			usage = store.Usage
			store.Delete()
		})
		t.record(&storage, float64(usage.Bytes))
		t.record(&storeBlocks, float64(run.Mem.TreePeak()-before))
		t.record(&timePerTuple, each/float64(tuples))
	})
}

// bufferingStatement returns SQL in which one step buffers tuples of a size. Each has a number and a text.
func bufferingStatement(node string, tuples, size int, trims bool) string {
	text := fmt.Sprintf("repeat('x', %d)", max(size-2*datum.ValueSize, 0))
	switch {
	case node == "cte-scan":
		return fmt.Sprintf("WITH t AS MATERIALIZED (SELECT n, %s AS s FROM generate_series(1, %d) n) SELECT count(s) FROM t", text, tuples)
	case node == "window-agg" && trims:
		return fmt.Sprintf("SELECT count(c) FROM (SELECT count(%s) OVER (ROWS %d PRECEDING) AS c FROM generate_series(1, %d)) t", text, trimWindow, tuples)
	case node == "window-agg":
		return fmt.Sprintf("SELECT count(c) FROM (SELECT count(%s) OVER () AS c FROM generate_series(1, %d)) t", text, tuples)
	}
	recursion := fmt.Sprintf("WITH RECURSIVE t (n, s) AS (SELECT n, %s FROM generate_series(1, %d) n UNION ALL SELECT n + %d, s FROM t WHERE n + %[3]d <= %d) ",
		text, min(tuples, trimWindow/2), trimWindow/2, tuples) // it keeps the rows of two steps
	if trims {
		return recursion + "SELECT count(s) FROM t"
	}
	return recursion + "SELECT count(s), (SELECT max(n) FROM t) FROM t"
}

// timeBuffering uses EXPLAIN ANALYZE, which reports the storage of the step that buffers most.
func timeBuffering(t *trial, statement string, tuples int) {
	request := wire.Request{Text: "EXPLAIN ANALYZE " + statement}
	onStep := func(reply *wire.Reply) {
		if !reply.Done {
			t.checkpoint()
			return
		}
		most := &wire.Actual{}
		for _, step := range reply.Plan.Steps {
			if step.Actual.MaxStorageBytes > most.MaxStorageBytes {
				most = step.Actual
			}
		}
		t.record(&storage, float64(most.MaxStorageBytes))
		t.record(&storeBlocks, float64(most.PeakBytes))
		t.record(&timePerTuple, reply.Plan.ExecutionMs/float64(tuples))
	}
	t.repeat(func() { t.succeeded(t.db.Run(&request, onStep)) })
}
