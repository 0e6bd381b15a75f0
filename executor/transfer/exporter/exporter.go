// Package exporter writes a graph or a whole database out as text, in chunks, holding one entity at a time.
package exporter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/access"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/transfer/internal/options"
)

// Columns are those of an export. A row is the next part of a file or, with a null file, a note.
var Columns = []string{"file", "text"}

// Spec is what to export.
type Spec struct {
	// GraphName is that of the one graph to export or, with All, of the first.
	GraphName string
	// All asks for the whole database.
	All    bool
	format int
	split  bool
}

// formats is in the order of formatNames.
var (
	formats     = [...]func(*job){(*job).writeCypher, (*job).writeCSV, (*job).writeGraphML, (*job).writeAGE, (*job).writeNeo4j}
	formatNames = []string{"cypher", "csv", "graphml", "age", "neo4j"}
)

// FormatName is the format as the option spells it.
func (s Spec) FormatName() string { return formatNames[s.format] }

// IsScript reports whether the format can hold tables and several graphs.
func (s Spec) IsScript() bool { return s.FormatName() == "cypher" || s.FormatName() == "age" }

// ParseSpec reads the argument of EXPORT. Naming or using a graph other than the default one asks for it alone.
func ParseSpec(argument datum.Value, graphInUse, defaultGraph string) Spec {
	spec := Spec{GraphName: graphInUse, All: graphInUse == defaultGraph}
	var isNamed, wantsAll bool
	for _, o := range (options.Option{Name: "the argument of EXPORT", Value: argument}).Entries() {
		switch o.Name {
		case "format":
			spec.format = o.Choice(formatNames...)
		case "graph":
			spec.GraphName, spec.All, isNamed = o.Text(), false, true
		case "all":
			wantsAll = o.Bool()
			spec.All = wantsAll
		case "split":
			spec.split = o.Bool()
		default:
			panic(options.Invalid("EXPORT has no option %.40q", o.Name))
		}
	}
	switch {
	case wantsAll && isNamed:
		panic(options.Invalid("EXPORT takes the option all or graph, not both"))
	case wantsAll && !spec.IsScript():
		panic(options.Invalid("the format %s holds one graph; export the whole database as cypher or age", spec.FormatName()))
	case wantsAll:
		spec.GraphName = defaultGraph
	}
	return spec
}

// Host is the statement that an export runs in.
type Host struct {
	*batch.Run
	// Graphs has at least one. Any more, and Tables, are for the script formats.
	Graphs []Graph
	Tables Tables
	Roles  []string
	// Notes say what is left out or changed.
	Notes []string
	// Emit takes a row, with a value for each of Columns.
	Emit func(row ...datum.Value)
}

// Graph is a graph to export.
type Graph struct {
	Name string
	// Enter points the run at the graph.
	Enter func() executor.Environment
	// Rules are those that users have declared for it.
	Rules *schema.Schema
	// Definition is the statement that makes it, if it is a property graph.
	Definition string
}

// job is one export.
type job struct {
	Host
	Spec
	// These are of the graph that was last entered.
	rules    *schema.Schema
	entities datum.Entities
	reader   *access.Reader

	scratch *batch.Scratch
	file    string
	// out is what has not been emitted, and aside is for text that has yet to be quoted.
	out, aside datum.Buffer
	written    int // in all
}

const chunkBytes = 32 << 10

// Run does an export, of what the role may see.
func Run(host Host, spec Spec) {
	mem := host.Mem.NewChild("export", ctx.AllocSet, ctx.SmallSizes)
	j := &job{
		Host: host, Spec: spec, scratch: host.NewScratch("EXPORT"), out: datum.Buffer{Mem: mem}, aside: datum.Buffer{Mem: mem},
	}
	j.enter(host.Graphs[0])
	formats[spec.format](j)
	j.flush()
	for _, note := range j.Notes {
		j.Emit(datum.Null, datum.String(j.scratch.Context, note))
	}
}

func (j *job) enter(graph Graph) {
	environment := graph.Enter()
	j.rules, j.reader = graph.Rules, executor.NewReader(j.Run, environment)
	j.entities = j.reader.Entities()
}

func (j *job) note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(j.Notes, text) {
		j.Notes = append(j.Notes, text)
	}
}

// fileNamed starts a file that is named after the graph, as far as any file system would allow.
func (j *job) fileNamed(extension string) {
	j.begin(identifier(j.GraphName) + extension)
}

func (j *job) begin(file string) {
	j.flush()
	j.file = file
}

func (j *job) write(parts ...string) {
	for _, part := range parts {
		j.out.Append(part)
	}
}

// writeSeparator comes before the item at a position in a list.
func (j *job) writeSeparator(position int) {
	if position > 0 {
		j.write(", ")
	}
}

func (j *job) writeInt(n int64) { j.out.WriteText(datum.Int(n), nil, nil) }

func (j *job) writeID(entity datum.Value) { j.writeInt(entity.ID()) }

// size is how much has been written so far.
func (j *job) size() int { return j.written + j.out.Len() }

func (j *job) flush() {
	if j.out.Len() == 0 {
		return
	}
	mark := j.scratch.Mark()
	j.Emit(datum.String(j.scratch.Context, j.file), j.out.Value())
	j.scratch.Release(mark)
	j.written += j.out.Len()
	j.out.Truncate(0)
}

func (j *job) flushIfFull() {
	if j.out.Len() >= chunkBytes {
		j.flush()
	}
}

// each visits the vertices or the edges, label by label.
func (j *job) each(kind datum.Kind, visit func(entity datum.Value, labels []string, properties []datum.Entry)) {
	j.reader.Each(kind, nil, func(entity datum.Value) {
		mark := j.scratch.Mark()
		properties := j.entities.Properties(j.scratch.Context, entity).Entries()
		visit(entity, j.entities.Labels(entity), properties)
		j.scratch.Release(mark)
		j.Spend(len(properties))
		j.flushIfFull()
	})
}

// text views a value in agtype's text form, until the next call.
func (j *job) text(v datum.Value) string {
	j.aside.Truncate(0)
	j.aside.WriteText(v, nil, nil)
	return j.aside.Value().Str()
}

// json is text, but in JSON.
func (j *job) json(v datum.Value) string {
	j.aside.Truncate(0)
	j.aside.WriteJSON(v, nil, nil)
	return j.aside.Value().Str()
}

// plainText is text, but with no quotes or ::type around a string, a numeric or a temporal.
func (j *job) plainText(v datum.Value) string {
	switch kind := v.Kind(); {
	case kind == datum.KindString:
		return v.Str()
	case kind > datum.KindString:
		return datum.PlainText(j.scratch.Context, v).Str()
	default:
		return j.text(v)
	}
}

// writeQuoted writes text between quotes, with those inside it doubled.
func (j *job) writeQuoted(text, quote string) {
	j.out.Append(quote)
	for at := strings.Index(text, quote); at >= 0; at = strings.Index(text, quote) {
		j.write(text[:at+1], quote)
		text = text[at+1:]
	}
	j.write(text, quote)
}

// noteRules names the rules of some kinds, which the format has no place for.
func (j *job) noteRules(format string, kinds ...schema.Kind) {
	for _, kind := range kinds {
		for _, rule := range j.rules[kind] {
			if kind == schema.Generated {
				j.note("%s has no generated properties: %q is written as its values.", format, rule.Keys[0])
			} else {
				j.note("%s has no place for the %s %q: it is left out.", format, kind, rule.Name)
			}
		}
	}
}

var everyRule = []schema.Kind{schema.Index, schema.Constraint, schema.Generated, schema.Policy, schema.Trigger}

// statements gathers rows into statements of a bounded size.
type statements struct {
	job        *job
	rows, from int
	// ending closes the open statement.
	ending string
}

const (
	statementRows  = 1000
	statementBytes = 256 << 10
)

// continues reports whether a row can join the open statement, and else closes that.
func (s *statements) continues(isAlike bool) bool {
	if s.rows > 0 && isAlike && s.rows < statementRows && s.job.size()-s.from < statementBytes {
		s.job.write(",\n  ")
		s.rows++
		return true
	}
	s.close()
	s.rows, s.from = 1, s.job.size()
	return false
}

func (s *statements) close() {
	if s.rows > 0 {
		s.job.write(s.ending)
	}
	s.rows = 0
}
