package executor

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/tuplestore"
)

// Transactions is the connection's part in a statement that commits in batches.
type Transactions interface {
	// IsExplicit reports whether BEGIN has opened the transaction. A batch is then only a savepoint.
	IsExplicit() bool
	// BeginBatch returns a name for the batch.
	BeginBatch() string
	// CommitBatch frees the values that the batch replaced, but leaves the rows that it deleted, so entities stay good.
	CommitBatch()
	RollBackBatch()
}

// inTransactions is CALL { } IN TRANSACTIONS. It gathers a batch of rows, runs its body for each, and ends
// the batch before it gives any row. Both what it takes and what it gives are copied, since a commit frees values.
type inTransactions struct {
	// release has the carried columns, then those of the body's results that are read, then the status.
	release
	step   *plan.InTransactions
	outer  *program
	size   batch.Held
	fresh  []plan.Slot
	needs  []plan.Slot // by the body
	inputs batch.Held  // the carried columns, then any others that the body needs
	// carried is how many columns pass through.
	carried int

	waiting, results *tuplestore.Store
	nextWaiting      *tuplestore.Reader
	nextResult       *tuplestore.Reader
	count            int64 // of the rows waiting
	// body is nil after a batch that failed, since an error may leave operators in any state.
	body *batchBody
	// row is the result being made. Its first columns view the input row.
	row              []batch.Vector
	found            bool
	broken, unwanted bool
}

// batchBody is the operators of the subquery, as a program of their own.
type batchBody struct {
	*program
	workspace *batch.Workspace
	pipeline  *op.Pipeline
}

func (b *builder) inTransactions(step *plan.InTransactions, next op.Operator) op.Operator {
	b.Satisfied = nil
	o := &inTransactions{step: step, outer: b.program}
	for _, slot := range step.Fresh {
		if b.Live.Take(slot) {
			o.fresh = append(o.fresh, slot)
		}
	}
	var status []plan.Slot
	if b.Live.Take(step.Status) {
		status = []plan.Slot{step.Status}
	}
	inputs := b.LiveSlots()
	o.release, o.carried = b.release(next, slices.Concat(inputs, o.fresh, status)), len(inputs)
	o.row = make([]batch.Vector, o.carried+len(o.fresh))
	o.buildBody(b.Slots)
	for _, slot := range o.needs {
		if !b.Live.Has(slot) {
			inputs = append(inputs, slot)
		}
	}
	o.inputs, o.size = b.Held(inputs...), b.HeldInputs(step.Rows)
	o.waiting, o.results = tuplestore.New(b.Run, b.Mem(), "batch rows", len(inputs), false), tuplestore.New(b.Run, b.Mem(), "batch results", len(o.row), false)
	o.nextWaiting, o.nextResult = o.waiting.NewReader(), o.results.NewReader()
	return o
}

func (o *inTransactions) buildBody(slots int) {
	outer, body := o.outer, &batchBody{workspace: o.run.NewWorkspace("batch")}
	o.run.Within(body.workspace, func() {
		body.program = newProgram(op.NewProgram(o.run, slots), Environment{
			Schema: outer.reader.Schema, Role: outer.reader.Role, Profile: outer.profile, Trace: outer.trace, Graphs: outer.graphs,
		})
		b := body.newBuilder()
		results := b.Held(o.fresh...)
		body.pipeline = b.pipeline(o.step.Body, op.Sink(func(n int) bool {
			results.Hold(o.run)
			for row := 0; o.step.Returns && row < n; row++ {
				for i, vector := range results.Vectors {
					o.row[o.carried+i] = vector[row:]
				}
				o.keepResult()
			}
			return true
		}))
		o.needs = b.LiveSlots()
	})
	body.workspace.Frame, o.body = make([]batch.Vector, body.state.Slots), body
}

func (o *inTransactions) dropBody() {
	if o.body != nil {
		o.body.state.Reset()
		o.body.workspace.Delete()
		o.body = nil
	}
}

func (o *inTransactions) Start() {
	if o.step.NeedsCommits && o.outer.transactions.IsExplicit() {
		panic(fault.New(fault.Transaction, "ExplicitTransaction",
			"CALL { } IN TRANSACTIONS commits by itself, so it cannot run within a transaction; run it as a statement of its own").At(o.step.Clause.Offset))
	}
	o.broken, o.unwanted = false, false
}

func (o *inTransactions) Push(n int) bool {
	o.inputs.Hold(o.run)
	o.size.Hold(o.run)
	size := o.size.Vectors[0][0]
	if size.Kind() != datum.KindInt || size.Int() < 1 {
		panic(fault.New(fault.Argument, "InvalidArgumentValue", "the rows in a batch must be an integer above zero").At(o.step.Rows.Offset))
	}
	for n > 0 {
		taken := int(min(int64(n), size.Int()-o.count))
		o.waiting.Append(o.inputs.Vectors, taken)
		for i, vector := range o.inputs.Vectors {
			o.inputs.Vectors[i] = vector[taken:]
		}
		o.run.Spend(taken)
		n, o.count = n-taken, o.count+int64(taken)
		if o.count == size.Int() {
			o.endBatch()
		}
	}
	return true
}

func (o *inTransactions) Finish() {
	if o.count > 0 {
		o.endBatch()
	}
	o.dropBody()
}

// batchStatus is what became of a batch. One that never began has no name.
type batchStatus struct {
	name    string
	failure *fault.Error
}

func (s batchStatus) committed() bool { return s.name != "" && s.failure == nil }

func (o *inTransactions) endBatch() {
	var status batchStatus
	if !o.broken {
		status = o.runBatch()
	}
	if !o.unwanted {
		o.unwanted = !o.give(status)
	}
	o.waiting.Clear()
	o.results.Clear()
	o.count = 0
}

func (o *inTransactions) runBatch() (status batchStatus) {
	if o.body == nil {
		o.buildBody(o.outer.state.Slots)
	}
	transactions := o.outer.transactions
	status.name = transactions.BeginBatch()
	status.failure = fault.Catch(func() { o.run.Within(o.body.workspace, o.runRows) })
	if status.failure == nil {
		transactions.CommitBatch()
		return status
	}
	if o.step.OnError == plan.Fail || !op.IsRowError(status.failure) {
		o.outer.state.At = o.body.state.At
		panic(status.failure)
	}
	transactions.RollBackBatch()
	o.dropBody()
	o.run.Number++ // which forgets what the body's buffers had claimed
	o.broken = o.step.OnError == plan.Break
	return status
}

// runRows does all of a batch's work but for the commit itself.
func (o *inTransactions) runRows() {
	body, began, width := o.body, o.run.Txn.Now(), len(o.inputs.Slots)
	body.rules.Deferred = o.outer.rules.Deferred
	for tuple, _ := o.nextWaiting.Next(); tuple != 0; tuple, _ = o.nextWaiting.Next() {
		values := tuple.Values(width)
		for i, slot := range o.inputs.Slots {
			o.run.Frame[slot] = values[i : i+1]
			if i < o.carried {
				o.row[i] = values[i : i+1]
			}
		}
		o.found = false
		body.pipeline.Run(1)
		if o.step.Optional && !o.found {
			for i := range o.fresh {
				o.row[o.carried+i] = oneNull
			}
			o.keepResult()
		}
		o.run.Spend(1)
	}
	body.rules.AfterWrites(began)
	if !o.outer.transactions.IsExplicit() {
		body.rules.FireDeferred()
	}
	body.reader.CatchUp()
}

var oneNull = batch.Vector{datum.Null}

func (o *inTransactions) keepResult() {
	o.results.Append(o.row, 1)
	o.found = true
	o.run.Spend(1)
}

// give pushes a batch's results, or if it has none to give, its own rows. It returns whether more are wanted.
func (o *inTransactions) give(status batchStatus) bool {
	source, filled := o.nextResult, len(o.row)
	if !o.step.Returns || !status.committed() {
		source, filled = o.nextWaiting, o.carried
		source.Rewind()
	}
	return o.pushAll(func(most int) int {
		n := unpack(o.scratch, source, 0, o.columns.Vectors[:filled], most)
		for i := filled; i < len(o.columns.Vectors); i++ {
			value := datum.Null
			if i == len(o.row) {
				value = status.value(o.scratch.Context)
			}
			for row := range n {
				o.columns.Vectors[i][row] = value
			}
		}
		return n
	})
}

func (s batchStatus) value(mem *ctx.Context) datum.Value {
	name, message := datum.Null, datum.Null
	if s.name != "" {
		name = datum.String(mem, s.name)
	}
	if s.failure != nil {
		message = datum.String(mem, strings.ToValidUTF8(s.failure.Message, "\uFFFD"))
	}
	entries := datum.NewEntries(mem, 4)
	entries[0] = datum.Entry{Key: datum.String(mem, "started"), Value: datum.Bool(s.name != "")}
	entries[1] = datum.Entry{Key: datum.String(mem, "committed"), Value: datum.Bool(s.committed())}
	entries[2] = datum.Entry{Key: datum.String(mem, "transactionId"), Value: name}
	entries[3] = datum.Entry{Key: datum.String(mem, "errorMessage"), Value: message}
	return datum.Map(entries)
}

func (o *inTransactions) usage() tuplestore.Usage { return o.waiting.Plus(o.results.Usage) }
