// Package importer loads CSV and JSON files as vertices, edges or tables.
//
// It reads a file twice. The survey finds the readings that all of a column's values
// allow, and so its type; the load converts the values and writes them in batches. All
// that it keeps meanwhile is the table from the files' ids to their vertices.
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
	for _, s := range j.sources {
		s.survey()
	}
	j.checkTypesWereUsed()
	slices.SortStableFunc(j.sources, func(a, b *source) int { return int(a.As) - int(b.As) })
	j.nameAfterFiles()

	graph, inGraph := newGraphLoad(j), len(j.sources)-j.count(Table)
	j.loadEach(j.sources[:inGraph], graph.load)
	graph.Finish()
	j.loadEach(j.sources[inGraph:], (*source).loadTable)
	j.mem.Delete()
}

func (j *job) loadEach(sources []*source, load func(*source)) {
	for _, s := range sources {
		if j.Preview {
			s.preview()
		} else {
			load(s)
		}
		s.report()
	}
}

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
		needsName := j.count(s.As) > 1 && s.roles[roleLabel] == nil
		switch {
		case s.As == Nodes && s.Label == "" && needsName:
			s.Label = s.stem()
		case s.As == Edges && s.Type == "" && needsName:
			s.Type = s.stem()
		case s.As == Edges && s.Type == "" && s.roles[roleLabel] == nil:
			s.Type = defaultType
		}
	}
}

const defaultType = "EDGE"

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
