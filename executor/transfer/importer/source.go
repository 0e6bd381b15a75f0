package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/internal/jsonrows"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// source is the rows of a file that become one thing. Most files are one source.
type source struct {
	File
	job     *job
	file    hostio.File
	dialect csv.Dialect
	list    string // the member of a JSON file that has the rows
	// mixed is set for a CSV file with both vertices and edges, of which this source takes one kind.
	mixed bool

	columns []*column
	byKey   map[string]*column // for JSON
	roles   [roleCount]*column
	stored  []*column // those that become properties

	// The present row.
	cells []cell
	line  int

	rows, skipped int64
	totalsLine    int // the last to start with the word total
	problem       problem
	sample        []datum.Value
}

func (j *job) open(file File) []*source {
	s := &source{File: file, job: j}
	var name string
	s.file, name = textfile.Find(j.mem, j.Run.Files, file.URL)
	s.Name = cmp.Or(s.Name, name)
	if s.format == anyFormat {
		s.format = s.guessFormat()
	}
	if s.isJSON() {
		return s.splitJSON()
	}
	if s.format == formatTSV {
		s.delimiter = cmp.Or(s.delimiter, '\t')
	}
	s.dialect = csv.Sniff(j.mem, s.file, csv.Dialect{
		Separator: s.delimiter, Encoding: s.encoding, SkipSpaces: true, NoQuotes: s.noQuotes, FirstLine: s.headerLine,
	})
	if s.Names != nil {
		s.dialect.FirstLine = s.headerLine
	}
	other := *s
	s.readHeader()
	if !s.holdsBoth() {
		s.assignRoles()
		return []*source{s}
	}
	return s.splitCSV(&other)
}

func (s *source) isJSON() bool { return s.format >= formatJSON }

func (s *source) asJSON() jsonrows.File {
	return jsonrows.File{ReaderAt: s.file, Name: s.Name, Encoding: s.encoding, Spend: s.job.Spend}
}

func (s *source) guessFormat() format {
	switch extension := strings.ToLower(path.Ext(s.Name)); {
	case extension == ".jsonl" || extension == ".ndjson":
		return formatJSONLines
	case extension == ".json" || s.asJSON().LooksLikeJSON(s.job.mem):
		return formatJSON
	default:
		return formatCSV
	}
}

// stem is the file's name without its folder and extension.
func (s *source) stem() string {
	base := s.Name[strings.LastIndexAny(s.Name, `/\`)+1:]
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

var listContents = map[string]Content{"nodes": Nodes, "vertices": Nodes, "edges": Edges, "links": Edges, "relationships": Edges}

// splitJSON finds the rows of a file that is one object.
func (s *source) splitJSON() (parts []*source) {
	var lists []string
	if s.format == formatJSON {
		lists = s.asJSON().Lists(s.job.mem)
	}
	for _, list := range lists {
		if as := listContents[strings.ToLower(list)]; as != Undecided && s.As != Table && s.takes(as) {
			part := *s
			part.As, part.list = as, list
			parts = append(parts, &part)
		}
	}
	switch {
	case len(parts) > 0:
		return parts
	case len(lists) > 1:
		panic(s.unusable("it has the lists %s; to tell which are which, name them nodes and edges", strings.Join(lists, ", ")))
	case len(lists) == 1:
		s.list = lists[0]
	}
	return []*source{s}
}

// unusable makes the error for a file that cannot be imported at all.
func (s *source) unusable(format string, args ...any) *fault.Error {
	return fault.New(fault.File, "UnusableFile", "cannot import %q: "+format, append([]any{s.Name}, args...)...)
}
