package importer

import (
	"io"
	"sort"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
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
	j, format, delimiter := s.job, "json", ""
	if !s.isJSON() {
		format, delimiter = "csv", string(s.dialect.Separator)
	}
	j.emit("file", s.Name, s.headerLine, "", func() datum.Value {
		return j.record([]string{"as", "format", "encoding", "delimiter", "label", "rows", "skipped"},
			j.text(s.As.String()), j.text(format), j.text(textfile.Names[max(s.encoding, textfile.UTF8)]), j.text(delimiter),
			j.text([...]string{Nodes: s.Label, Edges: s.Type, Table: s.Table}[s.As]), datum.Int(s.rows), datum.Int(s.skipped))
	})
	for _, c := range s.columns {
		j.emit("column", s.Name, 0, c.header, func() datum.Value {
			return j.record([]string{"role", "key", "type", "note"}, j.text(c.role.String()), j.text(c.key), j.text(c.typeName()), j.text(c.note))
		})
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

// preview converts every row, for the sake of the bad ones, and keeps the first few.
func (s *source) preview() {
	mem := s.job.scratch.Context
	s.eachRow(loading, func() {
		row := datum.NewItems(mem, len(s.columns))
		for i, c := range s.columns {
			if c.role == roleSkip || c.role == roleLabel {
				row[i] = s.job.text(s.cells[i].text)
			} else {
				row[i] = s.convert(mem, c)
			}
		}
		if len(s.sample) < sampleRows {
			s.sample = append(s.sample, datum.Copy(s.job.mem, datum.List(row)))
		}
	})
}

// reportProgress emits the fraction done, given the bytes that the current pass has read.
func (j *job) reportProgress(bytes int64) {
	if j.bytesInAll == 0 {
		for _, s := range j.sources {
			size := sizeOf(s.file, j.room[:1])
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
