package lab

import (
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/lab/report"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/ctx"
)

var lazyStart = experiment{
	Experiment: report.Experiment{
		Name: "lazy-start", Title: "Starting lazily", Question: "What does a tiny statement pay for things that it never uses?",
		Explanation: []string{
			"Every statement runs in a transaction, which may need an undo log and a queue of triggers. Each has a pool of memory of its own, a memory context. " +
				"An eager start makes them at once, and a lazy start on first use, which for a read is never.",
			"Most of what a tiny statement still allocates goes on setting up its operators. With portal reuse, a prepared statement keeps them, and their pools, from one run to the next.",
		},
		Parameters: []report.Parameter{
			{Name: "rows", Label: "Rows", Help: "In the table that is read and written.", Kind: report.Integer, Default: "1000", Least: 1, Most: 1_000_000},
		},
		Source: "“Deferring some AtStart* allocations?”, pgsql-hackers",
		Caveat: "Ebb's rate is that of the engine alone, with no client or message between statements. An allocation is a context made, or a chunk cut from one. " +
			"PostgreSQL's second share is with only the triggers' state deferred; Ebb defers all of it. " +
			"An eager start makes the undo log of the graph in use, so a write to a table then makes a second.",
	},
	references: []reference{
		{what: "Prepared SELECT 1, eager → lazy", theirs: "28,151/s → 29,979/s", measure: &rate, like: "trivial"},
		{
			what: "Transaction start's share of a read's allocations, eager → lazy", theirs: "11.5% → 4.4%",
			measure: &startShare, like: "look-up",
		},
	},
	design: designLazyStart,
}

var (
	rate          = report.Measure{Name: "rate", Label: "Statements a second", Unit: report.PerSecond, Headline: true}
	allocations   = report.Measure{Name: "allocations", Label: "Allocations for each statement", Unit: report.Count, Exact: true, Headline: true}
	blocksTaken   = report.Measure{Name: "blocks", Label: "Blocks taken for each statement", Unit: report.Count, Exact: true}
	startShare    = report.Measure{Name: "transaction_share", Label: "Share of allocations for undo and triggers", Unit: report.Percent, Exact: true}
	goAllocations = report.Measure{Name: "go_allocations", Label: "Go objects for each statement", Unit: report.Count}
)

func designLazyStart(given arguments) design {
	rows := given.integer("rows")
	table := "CREATE TABLE accounts (id integer PRIMARY KEY, balance integer);" +
		"INSERT INTO accounts SELECT i, 7 * i FROM generate_series(1, " + given["rows"] + ") AS i"
	prepared := func(label, like, fixture, statement string) trialCase {
		return trialCase{label: label, like: like, fixture: fixture, statement: statement, run: func(t *trial) { timePrepared(t, statement, rows) }}
	}
	return design{
		variants: []report.Variant{
			{Name: "eager", Settings: "transaction_start=eager, portal_reuse=off"},
			{Name: "lazy", Settings: "transaction_start=lazy, portal_reuse=off"},
			{Name: "lazy with portal reuse", Settings: "transaction_start=lazy, portal_reuse=on"},
		},
		measures: []*report.Measure{&rate, &allocations, &blocksTaken, &startShare, &goAllocations},
		answers:  "answers",
		cases: []trialCase{
			prepared("SELECT 1", "trivial", "", "SELECT 1"),
			prepared("primary-key look-up", "look-up", table, "SELECT balance FROM accounts WHERE id = $1"),
			prepared("one-row write", "", table, "UPDATE accounts SET balance = balance + 1 WHERE id = $1"),
		},
	}
}

// timePrepared counts allocations in a pass of its own, since counting takes time.
func timePrepared(t *trial, statement string, rows int) {
	handle, failure := t.db.Prepare(statement)
	stop(report.InStatement, failure)
	request, key := wire.Request{Handle: handle}, 0
	onStep := func(reply *wire.Reply) { t.noteAnswer(reply.Rows) }
	execute := func() {
		key = key%rows + 1
		request.Params = msgp.AppendInt(msgp.AppendString(msgp.AppendMapHeader(request.Params[:0], 1), "1"), key)
		t.succeeded(t.db.Run(&request, onStep))
	}
	execute() // which plans, and opens the portal
	countAllocations(t, execute)
	onStep = func(*wire.Reply) {}
	t.record(&rate, 1000/t.repeat(execute))
}

// families are the contexts by which allocations are reported, each with those below it.
var families = [...]string{"undo", "trigger queue", "parameters", "row scratch", "operators", "graphs", "statement"}

// familyOf takes a portal, which holds what a statement's own context would, for the last.
func familyOf(c *ctx.Context) int {
	for ; c != nil; c = c.Parent() {
		for i, name := range families {
			if c.Name() == name {
				return i
			}
		}
	}
	return len(families) - 1
}

func countAllocations(t *trial, execute func()) {
	const statements = 100
	var counts [len(families)]int64
	arena := t.db.Arena()
	tally := func(c *ctx.Context, sign int64) { counts[familyOf(c)] += sign * (1 + c.Stats().Allocations) }

	// What was made meanwhile is what has gone or lives now, less what lived before.
	arena.Root().Walk(func(c *ctx.Context, _ int) { tally(c, -1) })
	arena.OnDelete = func(c *ctx.Context) { tally(c, 1) }
	blocksBefore := arena.BlocksTaken()
	_, objectsBefore := ctx.GoHeap()
	for range statements {
		execute()
	}
	_, objects := ctx.GoHeap()
	arena.OnDelete = nil
	arena.Root().Walk(func(c *ctx.Context, _ int) { tally(c, 1) })

	var total int64
	for i, count := range counts {
		total += count
		if count > 0 {
			t.recordIn(&allocations, families[i], float64(count)/statements)
		}
	}
	t.record(&allocations, float64(total)/statements)
	t.record(&startShare, float64(100*(counts[0]+counts[1]))/float64(max(total, 1)))
	t.record(&blocksTaken, float64(arena.BlocksTaken()-blocksBefore)/statements)
	t.record(&goAllocations, float64(objects-objectsBefore)/statements)
}
