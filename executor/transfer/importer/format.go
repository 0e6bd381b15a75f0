package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// otherKinds are the extensions of text that could pass for a table, and is none.
const otherKinds = " xml html htm svg dot gv net paj mtx ttl nt nq n3 rdf owl jsonld yaml yml toml md rtf sql cypher cql cyp tgf dl vna tlp graph adjlist "

// textKinds are the extensions of files that may well have one column.
var textKinds = []string{"", "csv", "tsv", "txt"}

func (s *source) extension() string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(s.Name), "."))
}

// chooseFormat ignores the options on format for a file that the host has converted.
func (s *source) chooseFormat() {
	switch from := s.text.ConvertedFrom; {
	case from == "xlsx":
		s.format, s.delimiter, s.noQuotes = formatCSV, ',', false
		if s.sheet != "" {
			s.Name += "/" + s.sheet
		}
	case from != "":
		s.format = formatJSONLines
	case s.format == formatOfHost:
		panic(s.unusable("a statement cannot read that format; %s", textfile.ThroughHost))
	case s.format == anyFormat:
		s.format = s.guessFormat()
	}
}

func (s *source) guessFormat() format {
	start := strings.TrimLeft(s.text.Start(), "\uFEFF \t\r\n")
	switch extension := s.extension(); {
	case slices.Contains(textfile.HostFormats, extension):
		panic(s.unusable("a statement cannot read .%s; %s", extension, textfile.ThroughHost))
	case extension != "" && strings.Contains(otherKinds, " "+extension+" "), strings.Contains(start, "\x00\x00") && !slices.Contains(textKinds, extension):
		panic(s.ofOtherKind("." + extension + " files"))
	case strings.HasPrefix(start, "<?xml") || strings.HasPrefix(start, "<!") || strings.HasPrefix(start, "<html"):
		panic(s.ofOtherKind("this kind of XML or HTML"))
	case extension == "jsonl" || extension == "ndjson":
		return formatJSONLines
	case extension == "json" || s.asJSON().LooksLikeJSON(s.job.mem):
		return formatJSON
	case extension == "edgelist" || extension == "ncol" || s.delimiter == 0 && s.Names == nil && s.headerLine == 0 && s.looksLikeEdgeList():
		return formatEdgeList
	default:
		return formatCSV
	}
}

func (s *source) ofOtherKind(kind string) *fault.Error {
	return s.unusable("Ebb does not read %s; it reads %s, which the option format can name", kind, strings.Join(slices.Concat(formatNames, textfile.HostFormats), ", "))
}

// firstRecords returns the fields of the first few records that are not blank, up to any that is bad.
func (s *source) firstRecords(dialect csv.Dialect) (records [][]string) {
	const mostRecords, mostFields, mostBytes = 50, 100, 200
	mem := s.job.mem.NewChild("first rows", ctx.AllocSet, ctx.SmallSizes)
	defer mem.Delete()
	raised := fault.Catch(func() {
		for r := csv.Open(mem, s.text, dialect); len(records) < mostRecords && skipToHeader(r); {
			var fields []string
			for i := range min(r.Len(), mostFields) {
				text, _ := field(r, i)
				fields = append(fields, strings.Clone(text[:min(len(text), mostBytes)]))
			}
			records = append(records, fields)
		}
	})
	if raised != nil && raised.Class != fault.File {
		panic(raised)
	}
	return records
}

// looksLikeEdgeList reports whether each line is two whole numbers and perhaps a weight, with white space between.
func (s *source) looksLikeEdgeList() bool {
	records := s.firstRecords(csv.Dialect{Words: true})
	if len(records) > 1 && isEdgeListHeader(records[0]) {
		// A header with tabs between its names is that of a TSV file.
		if tabbed := s.firstRecords(csv.Dialect{Separator: '\t'}); tabbed == nil || tabbed[0][0] != records[0][0] {
			records = records[1:]
		}
	}
	return len(records) > 0 && s.As != Table && s.As != Nodes && !slices.ContainsFunc(records, func(words []string) bool {
		return len(words) < 2 || len(words) > 3 || !isDigits(words[0]) || !isDigits(words[1]) ||
			len(words) == 3 && words[2] != "{}" && datum.ParseNumber(words[2]).IsNull()
	})
}

func isEdgeListHeader(words []string) bool {
	return len(words) > 1 && slices.Contains(endNames[:], [2]string{strings.ToLower(words[0]), strings.ToLower(words[1])})
}

// openEdgeList names the columns of a file that has only words.
func (s *source) openEdgeList() {
	s.dialect = csv.Dialect{Words: true, FirstLine: s.headerLine}
	records := s.firstRecords(s.dialect)
	if s.Names != nil || len(records) == 0 || isEdgeListHeader(records[0]) {
		return
	}
	s.Names = []string{"source", "target"}
	if slices.ContainsFunc(records, func(words []string) bool { return len(words) > 2 && words[2] != "{}" }) {
		s.Names = append(s.Names, "weight")
		s.note = "its third column is taken for a weight; the option names changes that"
	}
}

// checkHeader refuses a first row that may as well be data, and a file that is no table.
func (s *source) checkHeader(names []string) {
	records := s.firstRecords(s.dialect)
	if cause := s.whyData(records); cause != "" {
		panic(s.unusable("line %d looks like data, as %s; name its %d columns with the option names, or, if it is the header, give its line with the option headerLine",
			s.headerLine, cause, len(names)))
	}
	if len(names) > 1 || s.formatIsGiven || s.delimiter != 0 {
		return
	}
	extension := s.extension()
	if extension != "csv" && len(records) > 1 && !slices.ContainsFunc(s.firstRecords(csv.Dialect{Words: true}), func(words []string) bool { return len(words) < 2 }) {
		panic(s.unusable("it may be one column, or have spaces between several; give the option format as csv or edgelist, or the option delimiter"))
	}
	if !slices.Contains(textKinds, extension) {
		panic(s.ofOtherKind("." + extension + " files"))
	}
}

// whyData says what the first record has that a header would not, or gives "".
func (s *source) whyData(records [][]string) string {
	if len(records) == 0 {
		return ""
	}
	header, below := records[0], records[min(1, len(records)-1)]
	isKnown := isEdgeListHeader(header)
	for i, name := range header {
		// Years head the columns of many tables, whose rows then have other numbers.
		isHeading := i < len(below) && isYear(name) && !isYear(below[i])
		if found := s.job.readingsOfText(name); name == `\N` || !isHeading && found != 0 && found&(nonFinite|debit) == 0 {
			return fmt.Sprintf("it has the value %.40q", name)
		}
		isKnown = isKnown || slices.Contains([]string{"id", "name", "type", "label", "source"}, strings.ToLower(name)) || strings.ContainsAny(name, ":~") || stemOfID(name) != name
	}
	for _, record := range records[1:] {
		for _, value := range record {
			if !isKnown && value != "" && slices.Contains(header, value) && !slices.Equal(header, record) {
				return fmt.Sprintf("%.40q comes again below it", value)
			}
		}
	}
	return ""
}

func isYear(text string) bool {
	return len(text) == 4 && isDigits(text) && (text[0] == '1' || text[0] == '2')
}

func (s *source) formatName() string {
	switch {
	case s.isJSON():
		return cmp.Or(s.text.ConvertedFrom, "json")
	case s.format == formatEdgeList:
		return "edgelist"
	}
	return cmp.Or(s.text.ConvertedFrom, "csv")
}
