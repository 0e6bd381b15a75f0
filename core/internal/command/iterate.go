package command

import (
	"slices"
	"strings"
	"time"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/store"
)

// iterateProcedure is apoc.periodic.iterate, which runs its two statements as CALL { } IN TRANSACTIONS ON ERROR CONTINUE would.
func iterateProcedure(shared *Shared) *function.Procedure {
	return &function.Procedure{
		Name: "apoc.periodic.iterate", Help: "Runs the second statement for each row of the first, and commits in batches.",
		Params: append(columns(datum.TypeString, "cypherIterate", "cypherAction"), function.Param{Name: "config", Type: datum.TypeMap, Optional: true}),
		Columns: slices.Concat(
			columns(datum.TypeInt, "batches", "total", "timeTaken", "committedOperations", "failedOperations", "failedBatches", "retries"),
			columns(datum.TypeMap, "errorMessages", "batch", "operations"), columns(datum.TypeBool, "wasTerminated"),
			columns(datum.TypeMap, "failedParams", "updateStatistics")),
		WritesGraph: true, Commits: true,
		Run: func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
			c, began := shared.Running, time.Now()
			before, it := c.Txn.Changes, &iteration{errors: map[string]int64{}}
			if failure := fault.Catch(func() { it.run(c, args) }); failure != nil {
				if failure.Offset >= 0 { // which is not in the caller's text
					failure.Offset, failure.Message = fault.Nowhere, "in apoc.periodic.iterate: "+failure.Message
				}
				panic(failure)
			}
			emit(goValues(env.Mem, it.summary(env.Mem, time.Since(began), &before, &c.Txn.Changes))...)
		},
	}
}

// iteration tallies one call.
type iteration struct {
	batches, rows, failedBatches, failedRows int64
	lastBatch                                []byte
	// errors counts the batches that failed with each message.
	errors map[string]int64
}

// mostErrorMessages bounds what an iteration keeps on the Go heap.
const mostErrorMessages = 100

func (it *iteration) run(c *Context, args []datum.Value) {
	batchRows, params := iterationConfig(args[2:])
	source, action := parseIterated(c, args[0]), parseIterated(c, args[1])
	bound := binder.BindIteration(source, action, batchRows, c.State().Procedures, c.CountNode)
	outerParams, outerPinned, workspace := c.Params, c.Pinned, c.NewWorkspace("iteration")
	c.Params, c.Pinned = params, nil
	c.Within(workspace, func() {
		execute(c, bound, c.Environment(), func(columns []batch.Vector, n int, _ datum.Entities) {
			for _, status := range columns[0][:n] {
				it.count(status)
			}
		})
	})
	c.Params, c.Pinned = outerParams, outerPinned
	workspace.Delete()
}

func iterationConfig(given []datum.Value) (batchRows int64, params datum.Value) {
	batchRows = 10_000
	if len(given) == 0 || given[0].IsNull() {
		return batchRows, datum.Null
	}
	for _, entry := range given[0].Entries() {
		switch key, value := entry.Key.Str(), entry.Value; {
		case value.IsNull():
		case key == "batchSize" && value.Kind() == datum.KindInt && value.Int() > 0:
			batchRows = value.Int()
		case key == "batchSize":
			panic(iterationError("batchSize must be an integer above zero"))
		case key == "params" && value.Kind() == datum.KindMap:
			params = value
		case key == "params":
			panic(iterationError("params must be a map"))
		case key == "batchMode" && value.Kind() == datum.KindString && strings.EqualFold(value.Str(), "BATCH_SINGLE"):
			panic(iterationError("the batchMode BATCH_SINGLE is not supported; leave it out, and write the second statement for one row"))
		}
	}
	return batchRows, params
}

func parseIterated(c *Context, text datum.Value) *ast.Query {
	if text.IsNull() {
		panic(iterationError("a statement cannot be null"))
	}
	query, isQuery := parser.Parse(strings.Clone(text.Str()), c.Spend).(*ast.Query)
	if !isQuery || query.Show() != nil || query.Graph.Text != "" {
		panic(iterationError("both statements must be queries of the graph in use"))
	}
	return query
}

func iterationError(message string) *fault.Error {
	return fault.New(fault.Argument, "InvalidArgumentValue", "apoc.periodic.iterate: %s", message)
}

// count takes the status of one row.
func (it *iteration) count(status datum.Value) {
	name, _ := status.Get("transactionId")
	message, _ := status.Get("errorMessage")
	isNew := name.Str() != string(it.lastBatch)
	it.rows, it.lastBatch = it.rows+1, append(it.lastBatch[:0], name.Str()...)
	if isNew {
		it.batches++
	}
	if message.IsNull() {
		return
	}
	it.failedRows++
	if isNew {
		it.failedBatches++
		if it.errors[message.Str()] > 0 || len(it.errors) < mostErrorMessages {
			it.errors[strings.Clone(message.Str())]++
		}
	}
}

func (it *iteration) summary(mem *ctx.Context, taken time.Duration, before, after *store.Changes) []any {
	var pairs []any
	for message, count := range it.errors {
		pairs = append(pairs, message, count)
	}
	errors := cellMap(mem, pairs...)
	tally := func(total, failed int64) datum.Value {
		return cellMap(mem, "total", total, "committed", total-failed, "failed", failed, "errors", errors)
	}
	statistics := cellMap(mem,
		"nodesCreated", after.VerticesCreated-before.VerticesCreated, "nodesDeleted", after.VerticesDeleted-before.VerticesDeleted,
		"relationshipsCreated", after.EdgesCreated-before.EdgesCreated, "relationshipsDeleted", after.EdgesDeleted-before.EdgesDeleted,
		"propertiesSet", after.PropertiesSet-before.PropertiesSet,
		"labelsAdded", after.LabelsAdded-before.LabelsAdded, "labelsRemoved", after.LabelsRemoved-before.LabelsRemoved)
	return []any{
		it.batches, it.rows, int64(taken / time.Second), it.rows - it.failedRows, it.failedRows, it.failedBatches, int64(0),
		errors, tally(it.batches, it.failedBatches), tally(it.rows, it.failedRows), false, cellMap(mem), statistics,
	}
}
