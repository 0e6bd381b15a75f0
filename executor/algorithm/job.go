package algorithm

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/algorithm/kernel"
	"github.com/ebbgraph/ebb/executor/algorithm/projection"
)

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
