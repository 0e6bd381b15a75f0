package algorithm

import (
	"slices"
	"sync"

	"github.com/ebbgraph/ebb/agtype/datum"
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
