package executor

import (
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/executor/write"
)

// Graphs is the way to the graphs that a statement is not in.
type Graphs interface {
	SchemaOf(graph *store.Graph) *schema.Schema
	// Join returns the transaction's part in a graph, and its queue of deferred triggers.
	Join(graph *store.Graph) (*store.Txn, *write.Queue)
}

// otherGraph is a statement's program on one of its other graphs. Each graph has
// rules, look-up tables and a queue of triggers of its own.
type otherGraph struct {
	*program
	graph *store.Graph
}

// openGraphs readies a statement to use other graphs, and to read the entities that leave them.
func (p *program) openGraphs(graphs []*store.Graph) {
	if len(graphs) == 0 {
		return
	}
	run, homes := p.state.Run, make([]datum.Entities, len(graphs))
	own := run.Graph
	defer func() { run.Graph = own }()
	p.reader.ReadAcross(homes)
	for i, graph := range graphs {
		run.Graph = graph
		other := newProgram(p.state.Child(0), Environment{Schema: p.graphs.SchemaOf(graph), Role: p.reader.Role, Profile: p.profile, Trace: p.trace, Graphs: p.graphs})
		homes[i] = other.reader.Entities()
		other.reader.ReadAcross(homes)
		p.others = append(p.others, otherGraph{other, graph})
	}
}

// inGraph points the run at another graph for as long as its body's operators are at work.
type inGraph struct {
	outer  *program
	other  *otherGraph
	body   *op.Pipeline
	writes bool
	offset int

	// The run is pointed at one of these two, and they are swapped.
	graph  *store.Graph
	txn    *store.Txn
	inside bool

	began   store.Position
	written bool // in this run
}

func (b *builder) inGraph(step *plan.InGraph, next op.Operator) op.Operator {
	o := &inGraph{outer: b.program, graph: step.Graph, writes: step.Body.Writes(), offset: step.Clause.Offset}
	o.other = &b.others[slices.IndexFunc(b.others, func(other otherGraph) bool { return other.graph == step.Graph })]
	b.OnReset(func() { o.written = false })
	inner := o.other.newBuilder()
	inner.Live, inner.Satisfied, inner.Slots, inner.operators = b.Live, b.Satisfied, b.Slots, b.operators
	o.txn, _ = b.graphs.Join(o.graph)
	o.enter()
	defer o.leave()
	o.body = inner.pipeline(step.Body, op.Sink(func(n int) bool {
		o.leave()
		more := next.Push(n)
		o.enter()
		return more
	}))
	b.Live, b.Satisfied, b.Slots, b.operators = inner.Live, inner.Satisfied, inner.Slots, inner.operators
	return o
}

func (o *inGraph) enter() {
	o.swap()
	o.inside = true
}

// leave does nothing after an error further on, which has left already.
func (o *inGraph) leave() {
	if o.inside {
		o.swap()
		o.inside, o.outer.state.At = false, o.other.state.At
	}
}

func (o *inGraph) swap() {
	run := o.outer.state.Run
	run.Graph, run.Txn, o.graph, o.txn = o.graph, o.txn, run.Graph, run.Txn
}

func (o *inGraph) Start() {
	if o.written {
		panic(fault.New(fault.Semantic, "RepeatedWrite", "a cypher() that writes cannot be run once for each row of another table").At(o.offset))
	}
	o.txn, o.other.rules.Deferred = o.outer.graphs.Join(o.graph)
	o.written, o.began = o.writes, o.txn.Now()
	o.enter()
	defer o.leave()
	for _, s := range o.body.Starters {
		s.Start()
	}
}

func (o *inGraph) Push(n int) bool {
	o.enter()
	defer o.leave()
	return o.body.Head.Push(n)
}

func (o *inGraph) Finish() {
	o.enter()
	defer o.leave()
	for _, f := range o.body.Finishers {
		f.Finish()
	}
	if o.writes {
		o.other.rules.AfterWrites(o.began)
	}
}
