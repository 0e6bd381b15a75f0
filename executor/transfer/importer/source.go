package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// source is the rows of a file that become one thing. Most files are one source.
type source struct {
	File
	job     *job
	text    textfile.Text
	dialect csv.Dialect
	// isSpaced is set if a space follows each delimiter, and so is no part of a value.
	isSpaced bool
	// mixed is set for a CSV file with both vertices and edges, of which this source takes one kind.
	mixed bool
	// These say what the user has left to be worked out.
	isGuessed, formatIsGiven, headerIsGiven bool

	// These are for JSON. list is the member that has the rows, and twin the source for the file's other kind.
	list       string
	shape      shape
	sharesList bool
	twin       *source
	byKey      map[columnKey]*column

	columns []*column
	roles   [roleCount]*column
	stored  []*column // those that become properties, unless the user wrote the model
	model   model

	// The present row. record counts from 1, with the bad ones.
	cells        []cell
	line, record int
	quotesAll    bool // it is CSV, and every field is in quotes

	rows, skipped int64
	totals        bitSet // the records that the survey took for totals
	badRecords    bitSet
	totalsLine    int // the last to start with the word total
	problem       problem
	sample        []datum.Value
	note          string
}

func (j *job) open(file File) []*source {
	s := &source{File: file, job: j, formatIsGiven: file.format != anyFormat, headerIsGiven: file.headerLine != 0}
	s.text = textfile.Find(j.mem, j.Run.Files, file.URL, file.Name, textfile.Encoding{Label: s.encoding, Option: "the option encoding"})
	s.Name = s.text.Name
	s.chooseFormat()
	switch s.format {
	case formatJSON, formatJSONLines:
		return s.splitJSON()
	case formatEdgeList:
		s.openEdgeList()
	default:
		s.sniff()
	}
	other := *s
	s.readHeader()
	if !s.holdsBoth() {
		s.assignRoles()
		return []*source{s}
	}
	return s.splitCSV(&other)
}

func (s *source) sniff() {
	if s.format == formatTSV {
		s.delimiter = cmp.Or(s.delimiter, '\t')
	}
	s.dialect = csv.Sniff(s.job.mem, s.text, csv.Dialect{Separator: s.delimiter, NoQuotes: s.noQuotes, FirstLine: s.headerLine})
	s.isSpaced, s.dialect.SkipSpaces = s.dialect.SkipSpaces, true
	if s.Names != nil {
		s.dialect.FirstLine = s.headerLine
	}
}

func (s *source) isJSON() bool { return s.format >= formatJSON }

// stem is the file's name without its folder and extension.
func (s *source) stem() string {
	base := s.Name[strings.LastIndexAny(s.Name, `/\`)+1:]
	if s.text.ConvertedFrom == "xlsx" && s.sheet != "" {
		return s.sheet
	}
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
}

// takes reports whether a file that holds both vertices and edges is to give one of them
// here. It gives both, unless the user has named it once for each.
func (s *source) takes(as Content) bool {
	return s.As == as || !slices.ContainsFunc(s.job.Files, func(f File) bool { return f.URL == s.URL && f.As == as })
}

func (s *source) splitCSV(edges *source) (parts []*source) {
	edges.readHeader()
	for i, part := range []*source{s, edges} {
		if as := Nodes + Content(i); part.takes(as) {
			part.As, part.mixed = as, true
			part.assignRoles()
			parts = append(parts, part)
		}
	}
	return parts
}

// unusable makes the error for a file that cannot be imported at all.
func (s *source) unusable(format string, args ...any) *fault.Error {
	return fault.New(fault.File, "UnusableFile", "cannot import %q: "+format, append([]any{s.Name}, args...)...)
}
