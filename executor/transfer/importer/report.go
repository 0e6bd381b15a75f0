package importer

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sort"

	"github.com/ebbgraph/ebb/agtype/datum"
)

// Columns are those of an import's report. docs/import.md lists the events.
var Columns = []string{"event", "file", "line", "column", "detail"}

const (
	sampleRows    = 10
	progressBytes = 256 << 10
)

// text is null for an empty string.
func (j *job) text(s string) datum.Value {
	if s == "" {
		return datum.Null
	}
	return datum.String(j.scratch.Context, s)
}

func (j *job) record(keys []string, values ...datum.Value) datum.Value {
	entries := datum.NewEntries(j.scratch.Context, len(keys))
	for i, key := range keys {
		entries[i] = datum.Entry{Key: j.text(key), Value: values[i]}
	}
	return datum.Map(entries)
}

// emit reports an event, and then frees the scratch that detail used.
func (j *job) emit(event, file string, line int, column string, detail func() datum.Value) {
	mark, lineValue := j.scratch.Mark(), datum.Null
	if line > 0 {
		lineValue = datum.Int(int64(line))
	}
	j.Emit(j.text(event), j.text(file), lineValue, j.text(column), detail())
	j.scratch.Release(mark)
}

func (s *source) report() {
	j, delimiter := s.job, ""
	if s.formatName() == "csv" {
		delimiter = string(s.dialect.Separator)
	}
	j.emit("file", s.Name, s.headerLine, "", func() datum.Value {
		return j.record([]string{"as", "format", "encoding", "delimiter", "label", "rows", "skipped"},
			j.text(s.As.String()), j.text(s.formatName()), j.text(s.text.Encoding), j.text(delimiter),
			j.text([...]string{Nodes: s.Label, Edges: s.Type, Table: s.Table, Modelled: ""}[s.As]), datum.Int(s.rows), datum.Int(s.skipped))
	})
	for _, c := range s.columns {
		j.emit("column", s.Name, 0, c.header, func() datum.Value {
			return j.record([]string{"role", "key", "type", "note"}, j.text(c.role.String()), j.text(c.key), j.text(c.typeName()), j.text(cmp.Or(c.linkNote, c.note)))
		})
	}
	s.reportModel()
	for _, note := range s.notes() {
		j.emit("note", s.Name, 0, "", func() datum.Value { return j.text(note) })
	}
	for _, row := range s.sample {
		j.emit("sample", s.Name, 0, "", func() datum.Value { return row })
	}
}

func (s *source) reportSkipped() {
	p, header := &s.problem, ""
	if p.column != nil {
		header = p.column.header
	}
	s.job.emit("skipped", s.Name, p.line, header, func() datum.Value { return s.job.text(p.reason) })
}

func (s *source) reportModel() {
	j, m := s.job, &s.model
	if len(m.vertices) == 0 {
		return
	}
	j.emit("model", s.Name, 0, "", func() datum.Value { return j.text(m.String()) })
	for _, v := range m.vertices {
		j.emit("vertex", s.Name, 0, "", func() datum.Value {
			header := ""
			if v.id != nil {
				header = v.id.header
			}
			return j.describe(&v.element, []string{"key", "keyColumn", "found"}, j.text(v.key), j.text(header), datum.Int(v.foundCount))
		})
	}
	for _, e := range m.edges {
		j.emit("edge", s.Name, 0, "", func() datum.Value {
			from, to := slices.Index(m.vertices, e.from), slices.Index(m.vertices, e.to)
			return j.describe(&e.element, []string{"from", "to"}, datum.Int(int64(from)), datum.Int(int64(to)))
		})
	}
}

// describe makes a record of an element, with some entries more.
func (j *job) describe(e *element, keys []string, values ...datum.Value) datum.Value {
	labels, properties, header := datum.NewItems(j.scratch.Context, len(e.labels)), datum.NewItems(j.scratch.Context, len(e.properties)), ""
	for i, label := range e.labels {
		labels[i] = j.text(label)
	}
	for i, p := range e.properties {
		properties[i] = j.record([]string{"key", "column"}, datum.String(j.scratch.Context, p.key), datum.String(j.scratch.Context, p.column.header))
	}
	if e.labelColumn != nil {
		header = e.labelColumn.header
	}
	return j.record(append(keys, "labels", "labelColumn", "properties", "made"),
		append(values, datum.List(labels), j.text(header), datum.List(properties), datum.Int(e.madeCount))...)
}

func (s *source) notes() (notes []string) {
	if s.note != "" {
		notes = append(notes, s.note)
	}
	for _, v := range s.model.vertices {
		for _, p := range v.properties {
			if p.differing > 0 {
				notes = append(notes, fmt.Sprintf("a vertex%s keeps the %s that it has, where a row gives another: on line %d, and %d in all",
					withLabel(v.label()), p.key, p.firstDiffering, p.differing))
			}
		}
	}
	return notes
}

// reportProgress emits the fraction done, given the bytes that the current pass has read.
func (j *job) reportProgress(bytes int64) {
	if j.bytesInAll == 0 {
		for _, s := range j.sources {
			size := sizeOf(s.text, j.room[:1])
			j.bytesInAll += size
			if s.isSurveyed() {
				j.bytesInAll += size
			}
		}
	}
	j.emit("progress", "", 0, "", func() datum.Value { return datum.Float(min(1, float64(j.bytesDone+bytes)/float64(j.bytesInAll))) })
}

// sizeOf searches for the end of a file to within a step of progress, since hosts offer nothing but reading.
func sizeOf(file io.ReaderAt, room []byte) int64 {
	const step, mostSteps = progressBytes / 4, 1 << 20
	return step * int64(sort.Search(mostSteps, func(steps int) bool {
		n, _ := file.ReadAt(room, step*int64(steps))
		return n == 0
	}))
}
