package binder

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/executor/plan"
)

// defaultBatchRows is Neo4j's.
const defaultBatchRows = 1000

func (b *binder) inTransactions(apply *plan.Apply, written *ast.Batching) *plan.InTransactions {
	onError := [...]plan.OnError{ast.OnErrorFail: plan.Fail, ast.OnErrorContinue: plan.Continue, ast.OnErrorBreak: plan.Break}[written.OnError]
	step := &plan.InTransactions{Apply: *apply, OnError: onError, Status: plan.NoSlot, NeedsCommits: true}
	b.noteCommits(step)
	// There is one thread, so concurrency is only checked.
	b.positiveCount(written.Concurrency, "CONCURRENT")
	step.Rows = b.positiveCount(written.Rows, "OF ... ROWS")
	if step.Rows == nil {
		step.Rows = b.literal(int64(defaultBatchRows), written.Offset)
	}
	if written.Status.Text != "" {
		step.Status = b.declare(written.Status, datum.TypeMap)
	}
	return step
}

func (b *binder) positiveCount(written ast.Expr, keyword string) *plan.Expr {
	count := b.rowCount(written, keyword)
	if count != nil && count.Literal == int64(0) {
		panic(syntaxError("InvalidArgumentValue", count.Offset, "%s needs a number above zero", keyword))
	}
	return count
}

// commitThrough readies the call of a procedure that commits. Its arguments get a step of
// their own, so that the planner can buffer any that are read from the graph.
func (b *binder) commitThrough(step *plan.CallProcedure) {
	b.noteCommits(step)
	var bindings []plan.Binding
	for i, arg := range step.Args {
		step.Args[i] = b.ref(b.slotFor("", arg, &bindings), arg.Offset)
	}
	b.project(bindings)
}

func (b *binder) noteCommits(step plan.Step) {
	if !b.mayCommit {
		panic(nestedCommit(step))
	}
	b.committing = append(b.committing, step)
}

// checkCommits refuses a step that commits unless it is in the statement's own pipeline, with nothing uncommitted before it.
func (b *binder) checkCommits(body *plan.Pipeline) {
	if len(b.committing) == 0 {
		return
	}
	write := slices.IndexFunc(body.Steps, func(step plan.Step) bool { return plan.Writes(step) && !plan.Commits(step) })
	for _, step := range b.committing {
		if at := slices.Index(body.Steps, step); at < 0 {
			panic(nestedCommit(step))
		} else if write >= 0 && write < at {
			panic(misplaced(step.Source().Offset, "this CALL commits in batches, so it cannot follow %s; put that in a statement of its own", body.Steps[write].Source().Keyword))
		}
	}
}

func nestedCommit(step plan.Step) *fault.Error {
	return misplaced(step.Source().Offset, "this CALL commits in batches, so it cannot stand within a subquery, a UNION, a trigger or another statement")
}

// BindIteration lowers apoc.periodic.iterate: an action runs in batches for the rows of a source, whose columns
// it sees as variables and as parameters. The statement has a row for each of those, with the status of its batch.
func BindIteration(source, action *ast.Query, batchRows int64, procedures Procedures, checkpoint func()) *plan.Statement {
	b := binder{statement: &plan.Statement{}, procedures: procedures, checkpoint: checkpoint}
	rows := b.query(source, setting{role: wholeStatement})
	if !rows.returns || rows.body.Writes() {
		panic(misplaced(source.Offset, "the first statement must only read, and end with RETURN"))
	}
	b.rowParameters = &scope{}
	for _, column := range rows.columns {
		b.rowParameters.names.put(column.Name, column.Slot)
	}
	body := b.query(action, setting{role: wholeStatement, input: &passed{columns: rows.columns, floor: b.nextSlot()}}).body
	b.begin(ast.Head{Keyword: "CALL"})
	step := &plan.InTransactions{
		Apply: plan.Apply{Origin: b.origin, Body: body}, Rows: b.literal(batchRows, 0), OnError: plan.Continue, Status: b.statement.NewSlot("", datum.TypeMap),
	}
	b.statement.Body, b.statement.Columns = &plan.Pipeline{Steps: append(rows.body.Steps, step)}, []plan.Column{{Slot: step.Status}}
	return b.statement
}
