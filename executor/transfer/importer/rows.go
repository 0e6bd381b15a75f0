package importer

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// cell is one value of the present row. Its text views the reader's buffer.
type cell struct {
	text   string
	quoted bool
	// value is null except in JSON. There, text is a string's content, or anything else as written.
	value datum.Value
}

// reader is what the readers of CSV and JSON have in common.
type reader interface {
	Next() bool
	Line() int
	Recover() (textfile.Flaw, bool)
	Window() *textfile.Window
}

// problem is why a row is bad.
type problem struct {
	line   int
	column *column // or nil
	reason string
	raised *fault.Error
}

// pass is one reading of a file.
type pass uint8

const (
	surveying pass = iota
	probing        // does not count as progress
	loading        // lists bad rows, and leaves out those that an earlier one has listed
)

// eachRow calls visit with each row in s.cells. visit may reject it.
func (s *source) eachRow(p pass, visit func()) {
	j := s.job
	mem := j.mem.NewChild("reader", ctx.AllocSet, ctx.DefaultSizes)
	r, fill := s.openReader(mem)
	mark, window := j.scratch.Mark(), r.Window()
	s.rows, s.record = 0, 0
	reading, reported := false, int64(0)
	// A bad row unwinds out of the loop, which then starts again with the next.
	loop := func() {
		for reading = true; r.Next(); reading = true {
			reading, s.line = false, r.Line()
			s.record++
			if !s.badRecords.has(s.record) && fill() {
				if s.totals.has(s.record) {
					panic(s.badTotals())
				}
				visit()
				s.rows++
			}
			j.scratch.Release(mark)
			j.Spend(1 + len(s.cells))
			if j.Progress && p != probing && window.Offset() > reported+progressBytes {
				reported = window.Offset()
				j.reportProgress(reported)
			}
		}
	}
	for raised := fault.Catch(loop); raised != nil; raised = fault.Catch(loop) {
		if reading && raised.Class == fault.File {
			s.record++
			raised = s.recover(r, raised)
		}
		if raised != s.problem.raised || !j.SkipBadRows && !j.Preview {
			panic(raised)
		}
		j.scratch.Release(mark)
		if p == loading && s.badRecords.add(j, s.record) {
			s.skipped++
			s.reportSkipped()
		}
		j.Spend(1 + len(s.cells))
	}
	if p != probing {
		j.bytesDone += window.Offset()
	}
	mem.Delete()
}

// openReader also returns a function that fills s.cells from the current record, and reports whether the record is a row.
func (s *source) openReader(mem *ctx.Context) (r reader, fill func() bool) {
	if s.isJSON() {
		objects := s.asJSON().Open(mem, s.list)
		return objects, func() bool { return s.fillFromJSON(objects) }
	}
	records := csv.Open(mem, s.text, s.dialect)
	if s.Names == nil {
		skipToHeader(records)
	}
	return records, func() bool { return s.fillFromCSV(records) }
}

// recover turns a reader's error into a bad row, if the reader can go on.
func (s *source) recover(r reader, raised *fault.Error) *fault.Error {
	flaw, recovered := r.Recover()
	if !recovered || raised.Code == "InvalidEncoding" || raised.Code == "NulByte" && s.record <= 2 { // the whole file is misread
		return raised
	}
	if raised.Code == "TextAfterQuote" {
		flaw.Reason += "; if the file's quotes are plain text, give the option noQuotes"
	}
	s.line = flaw.Line
	if !s.isJSON() && flaw.Column <= len(s.columns) {
		return s.bad(s.columns[flaw.Column-1], raised.Code, "%s", flaw.Reason)
	}
	s.problem = problem{flaw.Line, nil, flaw.Reason, raised}
	return raised
}

// bad makes the error that rejects the present row.
func (s *source) bad(c *column, code, format string, args ...any) *fault.Error {
	reason := fmt.Sprintf(format, args...)
	s.problem = problem{s.line, c, reason, fault.New(fault.File, code, "%s: %s", s.place(s.line, c), reason)}
	return s.problem.raised
}

func (s *source) place(line int, c *column) string {
	switch place := fmt.Sprintf("%q, line %d", s.Name, line); {
	case c == nil:
		return place
	case s.isJSON():
		return fmt.Sprintf("%s, column %q", place, c.header)
	case c.header == "":
		return fmt.Sprintf("%s, column %d", place, c.index+1)
	default:
		return fmt.Sprintf("%s, column %d (%s)", place, c.index+1, c.header)
	}
}

// field drops the spaces around a field that is not quoted.
func field(r *csv.Reader, i int) (text string, quoted bool) {
	text, quoted = r.Field(i)
	if !quoted && text != "" && (text[0]-'!' > '~'-'!' || text[len(text)-1]-'!' > '~'-'!') {
		text = strings.TrimSpace(text)
	}
	return text, quoted
}

func isBlank(r *csv.Reader) bool {
	for i := range r.Len() {
		if text, _ := r.Field(i); strings.TrimSpace(text) != "" {
			return false
		}
	}
	return true
}

func skipToHeader(r *csv.Reader) (found bool) {
	for r.Next() {
		if !isBlank(r) {
			return true
		}
	}
	return false
}

func (s *source) fillFromCSV(r *csv.Reader) bool {
	cells, filled, quotedFields := s.cells[:min(len(s.cells), r.Len())], false, 0
	for i := range cells {
		c := &cells[i]
		c.text, c.quoted = field(r, i)
		filled = filled || c.text != ""
		switch column := s.columns[i]; {
		case c.quoted:
			quotedFields++
		case c.text == `\N` && column.role != roleLabel:
			c.text = ""
			column.nullMarker.note(s.line, `\N`)
		case column.keepsSpaces && !s.isSpaced:
			c.text = r.Padded(i)
		}
	}
	s.quotesAll = quotedFields == len(cells)
	for i := len(cells); i < r.Len(); i++ {
		if text, _ := field(r, i); text != "" && (text != "{}" || !s.dialect.Words) { // NetworkX writes {} for no properties
			panic(s.tooManyFields(i, text))
		}
	}
	if filled && len(cells) < len(s.cells) {
		panic(s.bad(s.columns[len(cells)], "TooFewFields", "the row that starts with %.40q ends after %d of the %d columns",
			cells[0].text, len(cells), len(s.cells)))
	}
	return filled && (!s.mixed || s.isEdgeRow() == (s.As == Edges))
}

func (s *source) tooManyFields(at int, text string) *fault.Error {
	hint := "check the row's quotes"
	switch {
	case s.dialect.Words && strings.HasPrefix(s.cells[len(s.cells)-1].text, "{"):
		hint = "from NetworkX, save properties with write_weighted_edgelist or write_graphml"
	case s.dialect.Words:
		hint = "give all the columns' names with the option names"
	case s.rows == 0:
		hint = "if the header was misread, give the option headerLine or the option delimiter"
	}
	return s.bad(&column{index: at}, "TooManyFields", "%.40q is beyond the header's last column; %s", text, hint)
}

func (s *source) isEdgeRow() bool {
	return s.cells[s.roles[roleSource].index].text != "" || s.cells[s.roles[roleTarget].index].text != ""
}

// isEmptyString reports whether a cell is "" and not a missing value. In a row that quotes every field, it is missing.
func (s *source) isEmptyString(c *cell) bool { return c.quoted && !s.quotesAll }
