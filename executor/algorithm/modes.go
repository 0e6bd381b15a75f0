package algorithm

import (
	"math"
	"slices"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
	"github.com/ebbgraph/ebb/executor/function"
)

// modes is a set of the things that can be done with a result.
type modes uint8

const (
	stream modes = 1 << iota
	stats
	mutate
	write

	allModes = stream | stats | mutate | write
)

var modeTable = [...]struct{ name, help string }{
	{"stream", ""},
	{"stats", " Gives only a summary."},
	{"mutate", " Adds the result to the projection."},
	{"write", " Writes the result to the graph."},
}

// chosenKey is the edgeKey of an algorithm whose options name it.
const chosenKey = "?"

const estimateColumns = "requiredMemory treeView mapView bytesMin bytesMax nodeCount relationshipCount heapPercentageMin heapPercentageMax"

// unusedOptions are about threads and logs. Every procedure takes them, so that a call written for Neo4j runs.
var unusedOptions = []*option{
	{name: "concurrency", kind: integer, byDefault: 1, least: 1}, {name: "readConcurrency", kind: integer, byDefault: 1, least: 1},
	{name: "writeConcurrency", kind: integer, byDefault: 1, least: 1}, {name: "jobId", kind: text},
	{name: "logProgress", kind: flag, byDefault: true}, {name: "sudo", kind: flag, byDefault: false},
}

// Procedures lists all those of the library. They find its state through their Env, so every database has the same ones.
var Procedures = sync.OnceValue(func() []*function.Procedure {
	all := catalogProcedures()
	for i := range algorithms {
		for at := range modeTable {
			if algorithms[i].modes&(1<<at) != 0 {
				all = append(all, algorithms[i].procedures(at)...)
			}
		}
	}
	return all
})

func (a *algorithm) procedures(at int) []*function.Procedure {
	const params = "graph configuration?"
	mode, modeName := modes(1<<at), modeTable[at].name
	name, columns := a.name+"."+modeName, a.streamed
	if mode != stream {
		columns = a.summarized + " preProcessingMillis computeMillis postProcessingMillis configuration"
	}
	if mode >= mutate && a.makesEdges {
		columns = "relationshipsWritten " + modeName + "Millis " + columns
	} else if mode >= mutate {
		columns = "nodePropertiesWritten " + modeName + "Millis " + columns
	}
	run := newProcedure(name, params, columns, a.help+modeTable[at].help, func(c *call, args []datum.Value) { a.newJob(c, at, args).run() })
	run.WritesGraph, run.WritesProjections = mode == write, mode == mutate
	estimate := newProcedure(name+".estimate", params, estimateColumns, "Says how much memory that call may need.", func(c *call, args []datum.Value) {
		c.giveEstimate(a.newJob(c, at, args).estimate())
	})
	return []*function.Procedure{run, estimate}
}

// optionsFor lists those of one mode.
func (a *algorithm) optionsFor(at int) []*option {
	mode, modeName := modes(1<<at), modeTable[at].name
	declared := slices.Clip(a.options)
	if mode >= mutate && a.makesEdges {
		declared = append(declared, &option{name: modeName + "RelationshipType", kind: text, isRequired: true})
	}
	if mode >= mutate && (!a.makesEdges || a.edgeKey == chosenKey) {
		declared = append(declared, &option{name: modeName + "Property", kind: text, isRequired: true})
	}
	if mode == write && a.streamed == routes {
		declared = append(declared, &option{name: "writeNodeIds", kind: flag, byDefault: false}, &option{name: "writeCosts", kind: flag, byDefault: false})
	}
	return append(append(declared, &option{name: "nodeLabels"}, &option{name: "relationshipTypes"}), unusedOptions...)
}

// job is a call of an algorithm.
type job struct {
	*call
	algorithm *algorithm
	mode      modes
	modeName  string
	shape     projection.Shape
	// spec and size are for a projection that is made for this call alone.
	spec *projection.Spec
	size projection.Size

	g      kernel.Graph
	edges  edgeSink
	finder *edgeFinder // or nil
}

func (a *algorithm) newJob(c *call, at int, args []datum.Value) *job {
	j := &job{call: c, algorithm: a, mode: 1 << at, modeName: modeTable[at].name, shape: a.shape}
	if args[0].Kind() == datum.KindMap {
		j.readUnnamed(a.optionsFor(at), args[0], args[1])
	} else {
		c.options = readOptions(c.env.Mem, c.procedure.Name, a.optionsFor(at), args[1])
		j.takeView(c.mustFind(c.env, args[0]))
	}
	if c.given("orientation") { // its words are in the order of the shapes
		j.shape = projection.Shape(c.choice("orientation"))
	}
	return j
}

// readUnnamed reads a map that stands for a projection. The algorithm's own options may be in that too.
func (j *job) readUnnamed(declared []*option, graph, configuration datum.Value) {
	mem, known := j.env.Mem, options{declared: unnamedOptions}
	algorithms, own, others := options{declared: declared}, fields{}, fields{}
	for _, entry := range graph.Entries() {
		isOwn, isAlgorithms := known.position(entry.Key.Str()) >= 0, algorithms.position(entry.Key.Str()) >= 0
		if isOwn || !isAlgorithms {
			own = append(own, entry.Key, entry.Value)
		}
		if isAlgorithms && !isOwn {
			others = append(others, entry.Key, entry.Value)
		}
	}
	o := readOptions(mem, "a map that stands for a projection", unnamedOptions, valueOf(mem, own))
	if o.given("weight") {
		others = append(fields{weighted.name, o.value("weight")}, others...)
	}
	j.options = readOptions(mem, j.procedure.Name, declared, valueOf(mem, others), configuration)
	j.spec = j.unnamedSpec(&o)
	j.size = j.measure(j.spec, &o)
}

func (j *job) takeView(p *projection.Projection) {
	j.view = p.View(&j.Work, textsOf("nodeLabels", j.value("nodeLabels")), textsOf("relationshipTypes", j.value("relationshipTypes")))
}

// fixedBytes is for batches, rows and the headers of blocks.
const fixedBytes = 256 << 10

// estimate returns the vertices, the arcs, and the most bytes that the job has yet to take.
func (j *job) estimate() (n, arcs, bytes int) {
	var (
		a      = j.algorithm
		viewed int
		copies bool
	)
	if j.view != nil {
		n, arcs = len(j.view.IDs), j.view.Arcs()
		viewed, copies = j.view.Cost(j.shape)
	} else {
		n, arcs = j.size.Vertices, j.size.Arcs
		viewed, copies = j.spec.Cost(j.shape)
	}
	perVertex, perArc, copied := a.perVertex, a.perArc, 4
	if j.given(weighted.name) {
		perArc, copied = perArc+a.weightedArc, 12
	}
	if copies {
		perVertex, perArc = perVertex+4, perArc+copied
	}
	if j.view == nil && j.given("nodeLabels") {
		perVertex += 17
	}
	if j.mode != stream { // to sort for a distribution, or for what is added
		perVertex += 16
	}
	if j.mode == mutate && a.makesEdges {
		perVertex += 96
	}
	bytes = n*perVertex + viewed*perArc
	if a.more != nil {
		bytes += a.more(j, n)
	}
	if j.view == nil {
		bytes = j.size.Kept + max(bytes, j.size.Passing)
	}
	return n, arcs, fixedBytes + bytes
}

func (c *call) giveEstimate(n, arcs, bytes int) {
	share := math.Ceil(1000*float64(bytes)/float64(c.Mem.Arena().Limit())) / 10
	size := inUnits(bytes)
	c.note("requiredMemory", size, "treeView", "Memory Estimation: "+size, "mapView", fields{"name", "Memory Estimation", "memoryUsage", size},
		"bytesMin", bytes, "bytesMax", bytes, "heapPercentageMin", share, "heapPercentageMax", share, "nodeCount", n, "relationshipCount", arcs)
	c.summarize()
}

func (j *job) run() {
	if j.view == nil {
		j.project()
	}
	j.mustSuitMode()
	_, _, bytes := j.estimate()
	j.mustFit(bytes)
	weight := j.text(weighted.name)
	j.g = j.view.Graph(&j.Work, j.shape, weight)
	switch j.algorithm.weights {
	case notNegative:
		j.view.CheckWeights(&j.Work, j.g, weight, 0, "cannot be negative")
	case positive:
		j.view.CheckWeights(&j.Work, j.g, weight, math.SmallestNonzeroFloat64, "must be above zero")
	case anyWeight:
		j.view.CheckWeights(&j.Work, j.g, weight, math.Inf(-1), "")
	}
	j.note("nodeCount", len(j.view.IDs))
	j.lap("preProcessingMillis")
	if j.algorithm.makesEdges && j.mode >= mutate {
		j.edges = j.newEdgeSink()
	}
	j.algorithm.run(j)
	j.lap("computeMillis")
	if j.edges != nil {
		j.note("relationshipsWritten", j.edges.finish())
		j.lap(j.modeName + "Millis")
	}
	if j.mode != stream {
		j.note("configuration", j.described(j.env.Mem))
		j.summarize()
	}
}

// project makes the projection that the call has described, in the call's own memory.
func (j *job) project() {
	if j.mode == mutate {
		panic(projection.Invalid("mutate needs a named projection to add to; make one with gds.graph.project"))
	}
	_, _, bytes := j.estimate()
	j.mustFit(bytes)
	p := &projection.Projection{Mem: j.Mem.NewChild("projection", ctx.Bump, ctx.SmallSizes)}
	j.spec.Read(&j.Work, readerOf(j.env), p)
	j.takeView(p)
}

func (j *job) mustSuitMode() {
	p := j.view.Projection
	if name := j.text("mutateRelationshipType"); name != "" && p.Type(name) != nil {
		panic(projection.Invalid("the projection already has the type %q", name))
	}
	if name := j.text("mutateProperty"); name != "" && !j.algorithm.makesEdges && p.Property(name) != nil {
		panic(projection.Invalid("the projection already has the vertex property %q; gds.graph.nodeProperties.drop drops it", name))
	}
}

// vertex returns the number of the one that an option names.
func (j *job) vertex(what string, value datum.Value) int32 {
	id := idOf(what, value)
	v := projection.Number(j.view.IDs, id)
	if v == kernel.None {
		panic(invalidOption("%s has the vertex %d, which is not in the projection", what, id))
	}
	return v
}

func (j *job) id(v int32) datum.Value { return datum.Int(j.view.IDs[v]) }

func (j *job) limits(tolerance string) kernel.Limits {
	return kernel.Limits{Iterations: j.int("maxIterations"), Tolerance: j.float(tolerance)}
}

func (j *job) noteOutcome(outcome kernel.Outcome) {
	j.note("ranIterations", outcome.Iterations, "didConverge", outcome.Converged)
}
