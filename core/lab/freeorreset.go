package lab

import (
	"strings"

	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
)

const allocationsArticle = "“PostgreSQL's memory allocations”, a PostgreSQL developer's blog"

var freeOrReset = experiment{
	Experiment: report.Experiment{
		Name: "free-or-reset", Title: "Free or reset", Question: "Is it quicker to free each piece, or to drop them all at once?",
		Explanation: []string{
			"A memory context is a pool that hands out pieces of memory, called chunks. Code may give each chunk back when it is done with it, " +
				"or leave them all to a reset, which empties the pool in one go.",
			"A reset looks like less work. But a freed chunk is handed out again while the processor still has it in its cache, " +
				"whereas a pool that waits for its reset must keep taking new memory. Resetting every so often, as Ebb does between batches of rows, lies in between.",
		},
		Parameters: []report.Parameter{
			{
				Name: "count", Label: "Chunks", Help: "Four smaller counts are run too. A variant that passes memory_limit is reported as that.",
				Kind: report.Integer, Default: "2000100", Least: fewestChunks, Most: 1_000_000_000,
			},
			{Name: "chunk_bytes", Label: "Chunk size", Help: "In bytes.", Kind: report.Integer, Default: "100", Least: 1, Most: 1 << 20},
			{
				Name: "allocator", Label: "Allocator", Kind: report.Choice, Default: "allocset",
				Choices: []report.Option{
					{Value: "allocset", Label: "AllocSet"},
					{Value: "generation", Label: "Generation"},
					{Value: "bump", Label: "Bump, which cannot free"},
					{Value: "slab", Label: "Slab"},
				},
			},
			{Name: "every", Label: "Reset every", Help: "In chunks.", Kind: report.Integer, Default: "1000", Least: 1, Most: 1_000_000_000},
		},
		Source: allocationsArticle,
		Caveat: "Only the ratio of the times carries over. In the module, new memory comes from Go's heap, which clears it first, and that adds to the cost of one late reset.",
	},
	references: []reference{
		{what: "Time for 2,000,100 chunks of 100 bytes, free each → reset once", theirs: "56.7 → 104.7", measure: &elapsed, like: "published"},
	},
	design: designFreeOrReset,
}

var poolPeak = report.Measure{Name: "peak", Label: "Peak memory", Unit: report.Bytes, Exact: true, Headline: true}

const (
	fewestChunks = 100
	// freeEach stands for a number of chunks between resets.
	freeEach = 0
)

func designFreeOrReset(given arguments) design {
	most, size, every := given.integer("count"), given.integer("chunk_bytes"), given.integer("every")
	kind := ctx.AllocSet
	for other := range ctx.Slab + 1 {
		if strings.EqualFold(other.String(), given["allocator"]) {
			kind = other
		}
	}
	d := design{
		axis:     "chunks",
		variants: []report.Variant{{Name: "free each"}, {Name: "reset once"}, {Name: "reset every " + report.Number(float64(every))}},
		measures: []*report.Measure{&elapsed, &poolPeak},
	}
	periods := []int{freeEach, most, every}
	if kind == ctx.Bump {
		d.variants, periods = d.variants[1:], periods[1:]
	}
	for quarter := range 5 {
		count := fewestChunks + (most-fewestChunks)*quarter/4
		if quarter > 0 && count == d.cases[len(d.cases)-1].x {
			continue
		}
		c := trialCase{
			label: sized(count, "chunk", "chunks"), x: count, weight: 1 + quarter,
			run: func(t *trial) { timeChunks(t, kind, count, size, periods[t.variant]) },
		}
		if count == 2_000_100 && size == 100 && kind == ctx.AllocSet {
			c.like = "published"
		}
		d.cases = append(d.cases, c)
	}
	return d
}

func timeChunks(t *trial, kind ctx.Kind, count, size, period int) {
	t.borrow(func(run *batch.Run) {
		sizes := ctx.DefaultSizes
		sizes.Chunk = size
		pool := run.Mem.NewChild("chunks", kind, sizes)
		t.record(&elapsed, t.repeat(func() {
			untilReset := period
			for range count {
				chunk := pool.Alloc(size)
				*ctx.At[byte](chunk) = 1 // or a Bump would never touch its memory
				untilReset--
				if period == freeEach {
					pool.Free(chunk)
				} else if untilReset == 0 {
					pool.Reset()
					untilReset = period
				}
				run.Spend(1 + size>>8)
			}
			pool.Reset()
		}))
		t.record(&poolPeak, float64(pool.TreePeak()))
	})
}
