// Package importer loads CSV and JSON files as vertices, edges or tables.
//
// The survey reads a file for the readings that all of a column's values allow, and so its
// type. A model, written by the user or derived from the options and the headers, says which
// vertices and edges a row stands for. The load then reads the file again, and writes those in
// batches. All that it keeps meanwhile is a table from keys to vertices, which spills.
package importer

import (
	"maps"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/transfer/internal/options"
)

// Host is the statement that an import runs in.
type Host struct {
	*batch.Run
	Environment executor.Environment
	// Emit takes a row of the report, with a value for each of Columns.
	Emit   func(row ...datum.Value)
	Tables Tables
}

// job is one import.
type job struct {
	Host
	Spec
	mem *ctx.Context
	// scratch is for what lasts no longer than a row.
	scratch *batch.Scratch
	// room is where a number or a date is written out again in the form that the engine reads.
	room    []byte
	sources []*source
	finder  *vertexFinder
	// bytesDone is the bytes read by finished passes. bytesInAll is their final total, or 0 until progress is first reported.
	bytesDone, bytesInAll int64
}

// Run does an import. It fails by panicking, and then the caller rolls back.
func Run(host Host, spec Spec) {
	j := &job{Host: host, Spec: spec, mem: host.Mem.NewChild("import", ctx.AllocSet, ctx.SmallSizes), scratch: host.NewScratch("import row")}
	j.room = ctx.Make[byte](j.mem, roomSize)
	for _, file := range spec.Files {
		j.sources = append(j.sources, j.open(file)...)
	}
	j.checkSheetWasUsed()
	j.finder = newVertexFinder(j)
	for _, s := range j.sources {
		s.survey()
	}
	j.checkTypesWereUsed()
	for _, s := range j.sources {
		s.findImplicitIDs()
	}
	j.proposeLinks()
	for _, s := range j.sources {
		s.chooseTypes()
	}
	slices.SortStableFunc(j.sources, func(a, b *source) int { return a.As.rank() - b.As.rank() })
	j.nameAfterFiles()

	inGraph := len(j.sources) - j.count(Table)
	j.loadGraph(j.sources[:inGraph])
	for _, s := range j.sources[inGraph:] {
		if j.Preview {
			s.previewTable()
		} else {
			s.loadTable()
		}
		s.report()
	}
	j.mem.Delete()
}

func (j *job) loadGraph(sources []*source) {
	for _, s := range sources {
		if s.As != Modelled && len(s.columns) > 0 || s.As == Nodes {
			s.deriveModel()
		}
	}
	j.orderVertices()
	j.agreeOnKeyTypes()
	j.finder.prepare()
	graph := newGraphLoad(j)
	for _, s := range sources {
		graph.loadEarly(s)
	}
	for _, s := range sources {
		graph.loadRest(s)
		s.report()
	}
	graph.Finish()
}

func (j *job) hasVertexFiles() bool { return j.count(Nodes)+j.count(Modelled) > 0 }

func (j *job) count(as Content) (n int) {
	for _, s := range j.sources {
		if s.As == as {
			n++
		}
	}
	return n
}

// nameAfterFiles labels rows by their file's name, if there are several files and nothing else labels them.
func (j *job) nameAfterFiles() {
	for _, s := range j.sources {
		isLabelled := s.roles[roleLabel] != nil || s.roles[roleID] != nil && s.roles[roleID].labels != nil
		needsName := j.count(s.As) > 1 && !isLabelled
		switch {
		case s.As == Nodes && s.Label == "" && needsName:
			s.Label = s.stem()
		case s.As == Edges && s.Type == "" && needsName:
			s.Type = s.stem()
		case s.As == Edges && s.Type == "" && (!isLabelled || s.text.ConvertedFrom != ""):
			s.Type = defaultType
		}
	}
}

const defaultType = "EDGE"

func (j *job) checkSheetWasUsed() {
	if slices.ContainsFunc(j.sources, func(s *source) bool { return s.sheet != "" }) &&
		!slices.ContainsFunc(j.sources, func(s *source) bool { return s.text.ConvertedFrom == "xlsx" }) {
		panic(options.Invalid("the option sheet is for a workbook, and none of the files is one"))
	}
}

// checkTypesWereUsed catches a misspelt header. Files may share their types, so any file's column will do.
func (j *job) checkTypesWereUsed() {
	for _, s := range j.sources {
		for _, name := range slices.Sorted(maps.Keys(s.Types)) {
			if name != "*" && !slices.ContainsFunc(j.sources, func(s *source) bool { return s.find(name) != nil }) {
				panic(options.Invalid("a type is given for the column %q, but the columns of %q are %s", name, s.Name, s.headers()))
			}
		}
	}
}
