package importer

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/executor/transfer/internal/options"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// Spec is what to import. docs/import.md has the meaning of each option.
type Spec struct {
	Files                          []File
	SkipBadRows, Preview, Progress bool
}

// File is one file of an import.
type File struct {
	URL string
	// Name is for messages, if the URL will not do.
	Name string
	As   Content
	Options
}

// Content is what a file's rows become.
type Content uint8

// The contents.
const (
	Undecided Content = iota
	Nodes
	Edges
	Table
	// Modelled is for a file with the option model.
	Modelled
)

func (c Content) String() string { return [...]string{"files", "nodes", "edges", "table", "model"}[c] }

// rank orders the files so that vertices come before the edges that may need them.
func (c Content) rank() int { return [...]int{Nodes: 0, Modelled: 1, Edges: 2, Table: 3}[c] }

// Options say how to read a file. A zero leaves the matter to be worked out.
type Options struct {
	Model                           string
	Label, Type, Table              string
	ID, Source, Target, LabelColumn string
	Key, SourceLabel, TargetLabel   string
	CreateMissing                   *bool
	// Types has a type's name for some headers. The header * stands for all the others.
	Types    map[string]string
	Names    []string
	KeepCase bool

	format     format
	sheet      string
	encoding   string
	delimiter  rune
	noQuotes   bool
	headerLine int
	decimal    byte
	dates      readings // dayFirst or monthFirst
}

type format uint8

const (
	anyFormat format = iota
	formatCSV
	formatTSV
	formatEdgeList
	formatJSON
	formatJSONLines
	formatOfHost
)

var formatNames = []string{"csv", "tsv", "edgelist", "json", "jsonl"}

// ParseSpec reads the argument of IMPORT.
func ParseSpec(argument datum.Value) (spec Spec) {
	var shared Options
	var lists [Table + 1][]options.Option
	for _, o := range (options.Option{Name: "the argument of IMPORT", Value: argument}).Entries() {
		switch o.Name {
		case "files":
			lists[Undecided] = o.Items()
		case "nodes":
			lists[Nodes] = o.Items()
		case "edges":
			lists[Edges] = o.Items()
		case "tables":
			lists[Table] = o.Items()
		case "skipBadRows":
			spec.SkipBadRows = o.Bool()
		case "preview":
			spec.Preview = o.Bool()
		case "progress":
			spec.Progress = o.Bool()
		default:
			shared.set(o)
		}
	}
	for as, list := range lists {
		for _, item := range list {
			spec.Files = append(spec.Files, parseFile(item, File{As: Content(as), Options: shared}))
		}
	}
	if len(spec.Files) == 0 {
		panic(options.Invalid("IMPORT needs a file, as in {nodes: 'people.csv', edges: 'knows.csv'}"))
	}
	return spec
}

func parseFile(item options.Option, file File) File {
	if item.Value.Kind() != datum.KindMap {
		file.URL = item.Text()
		return file
	}
	for _, o := range item.Entries() {
		switch o.Name {
		case "file":
			file.URL = o.Text()
		case "name":
			file.Name = o.Text()
		default:
			file.set(o)
		}
	}
	if file.URL == "" {
		panic(options.Invalid("each map in %s needs a file", item.Name))
	}
	return file
}

func (f *Options) set(o options.Option) {
	if text := f.textOption(o.Name); text != nil {
		*text = o.Text()
		return
	}
	switch o.Name {
	case "createMissing":
		f.CreateMissing = new(o.Bool())
	case "noQuotes":
		f.noQuotes = o.Bool()
	case "keepCase":
		f.KeepCase = o.Bool()
	case "types":
		f.Types = map[string]string{}
		for _, entry := range o.Entries() {
			f.Types[entry.Name] = entry.Text()
		}
	case "names":
		f.Names = nil
		for _, item := range o.Items() {
			f.Names = append(f.Names, item.Text())
		}
	case "format":
		f.format = formatCSV + format(min(len(formatNames), o.Choice(slices.Concat(formatNames, textfile.HostFormats)...)))
	case "delimiter":
		f.delimiter = parseDelimiter(o.Text())
	case "headerLine":
		f.headerLine = o.Count()
	case "decimal":
		f.decimal = ".,"[o.Choice(".", ",")]
	case "dates":
		f.dates = dayFirst << o.Choice("dmy", "mdy")
	default:
		panic(options.Invalid("IMPORT has no option %.40q", o.Name))
	}
}

func (f *Options) textOption(name string) *string {
	switch name {
	case "model":
		return &f.Model
	case "sheet":
		return &f.sheet
	case "encoding":
		return &f.encoding
	case "label":
		return &f.Label
	case "type":
		return &f.Type
	case "table":
		return &f.Table
	case "id":
		return &f.ID
	case "source":
		return &f.Source
	case "target":
		return &f.Target
	case "labelColumn":
		return &f.LabelColumn
	case "key":
		return &f.Key
	case "sourceLabel":
		return &f.SourceLabel
	case "targetLabel":
		return &f.TargetLabel
	default:
		return nil
	}
}

// key is the property in which vertices keep their ids.
func (f *Options) key() string { return cmp.Or(f.Key, "id") }

func parseDelimiter(text string) rune {
	if text == "tab" || text == `\t` {
		return '\t'
	}
	delimiter, width := utf8.DecodeRuneInString(text)
	if width < len(text) {
		panic(options.Invalid("delimiter must be one character, or 'tab', not %.40q", text))
	}
	return delimiter
}
