package core

import "github.com/ebbgraph/ebb/core/wire"

// QueryOption changes how one statement is run.
type QueryOption func(*queryOptions)

// OnProgress calls f after each step of the statement, on the goroutine that reads
// the rows. f must not use the database.
func OnProgress(f func(Progress)) QueryOption {
	return func(o *queryOptions) { o.progress = f }
}

// OnSample is like [OnProgress], for the memory in use.
func OnSample(f func(Sample)) QueryOption {
	return func(o *queryOptions) { o.sample = f }
}

// RawJSON gives each value of a jsonb column as a []byte with its text, ready for json.Unmarshal.
// JSON's null then differs from SQL's NULL, which is nil.
func RawJSON() QueryOption {
	return func(o *queryOptions) { o.cells = wire.CellsRawJSON }
}

// Progress is what a statement has done so far.
type Progress struct {
	// Work counts units of about one row through one operator.
	Work    int64
	Changes Changes
}

// Sample is the memory in use at the end of a step.
type Sample struct {
	// Contexts has the bytes in each family of memory contexts: at least "graph",
	// "undo", "statement" and "scratch".
	Contexts    map[string]int64
	GoHeapBytes int64
	LinearBytes int64
	// SpilledBytes is what the statement has written to temporary storage so far.
	SpilledBytes int64
}

type queryOptions struct {
	progress func(Progress)
	sample   func(Sample)
	cells    string
}

func (o *queryOptions) notify(reply *wire.Reply) {
	if o.progress != nil {
		o.progress(Progress{Work: reply.Work, Changes: Changes(reply.Changes)})
	}
	if taken := reply.Sample; o.sample != nil && taken != nil {
		contexts := make(map[string]int64, len(taken.Contexts))
		for _, family := range taken.Contexts {
			contexts[family.Name] = family.Bytes
		}
		o.sample(Sample{Contexts: contexts, GoHeapBytes: taken.GoHeapBytes, LinearBytes: taken.LinearBytes, SpilledBytes: taken.SpilledBytes})
	}
}
