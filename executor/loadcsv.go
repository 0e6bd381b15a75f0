package executor

import (
	"slices"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/op"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/transfer/csv"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// loadCSV streams the records of a file.
type loadCSV struct {
	*op.Program
	out  op.FanOut
	step *plan.LoadCSV
	url  batch.Held
	mem  *ctx.Context // the open file's buffers; a reset closes the file

	name   string
	reader *csv.Reader
	// header maps each column's name to its position.
	header datum.Value
	width  int
}

func (b *builder) loadCSV(step *plan.LoadCSV, next op.Operator) op.Operator {
	o := &loadCSV{Program: b.Program, out: b.FanOut(next, step.Yields()...), step: step}
	o.url = b.Held(b.Input(step.URL))
	o.mem = b.Mem().NewChild("CSV reader", ctx.AllocSet, ctx.DefaultSizes)
	return o
}

func (o *loadCSV) Push(n int) bool {
	o.url.Hold(o.Run)
	return o.out.Each(n, o.loadFile)
}

func (o *loadCSV) loadFile(row int) bool {
	o.At = o.step.URL.Offset
	o.open(o.url.Vectors[0][row])
	more := !o.step.Headers || o.readHeader()
	wanted, name := true, datum.String(o.mem, absolute(o.name))
	for more && wanted {
		o.At = o.step.URL.Offset
		more = o.next()
		if more {
			o.out.Open()
			wanted = o.out.Add(row, o.record(), datum.Int(int64(o.reader.Line())), name)
		}
	}
	// The records' keys point into the header.
	wanted = wanted && o.out.Flush()
	o.mem.Reset()
	return wanted
}

// absolute is a file's path, with what the host offers as the root. A URL stays as it is.
func absolute(name string) string {
	if strings.Contains(name, "://") {
		return name
	}
	return "/" + strings.TrimPrefix(name, "/")
}

func (o *loadCSV) open(url datum.Value) {
	if url.Kind() != datum.KindString {
		panic(fault.New(fault.Type, "InvalidArgumentType", "LOAD CSV needs a file's name, not a value of type %s", url.Kind()))
	}
	encoding := textfile.Encoding{Label: o.Run.CSVEncoding, Option: "SET csv_encoding"}
	file := textfile.Find(o.mem, o.Run.Files, strings.Clone(url.Str()), "", encoding)
	o.name = file.Name
	dialect := csv.Sniff(o.mem, file, csv.Dialect{Separator: o.step.Separator, Headerless: !o.step.Headers, Backslashes: true})
	if !o.step.Headers {
		dialect.FirstLine, dialect.SkipSpaces = 0, false
	}
	o.reader = csv.Open(o.mem, file, dialect)
}

// next skips the rows that a spreadsheet saves as nothing but separators.
func (o *loadCSV) next() bool {
	for o.reader.Next() {
		o.Run.Spend(o.reader.Len())
		for i := range o.reader.Len() {
			if text, quoted := o.reader.Field(i); text != "" || quoted {
				return true
			}
		}
	}
	return false
}

func (o *loadCSV) readHeader() bool {
	if !o.next() {
		return false
	}
	o.width = o.reader.Len()
	// Spreadsheets pad the header with empty names.
	for o.width > 0 && o.field(o.width-1) == "" {
		o.width--
	}
	if name, quoted := o.reader.Field(0); o.width == 1 && !quoted {
		if at := strings.IndexAny(name, ",;\t|"); at >= 0 {
			panic(fault.New(fault.File, "WrongSeparator", "%s, line %d: the header is one column, %q; say FIELDTERMINATOR %q if it is several",
				o.name, o.reader.Line(), name, name[at]))
		}
	}
	entries := datum.NewEntries(o.mem, o.width)
	for i := range entries {
		entries[i] = datum.Entry{Key: datum.String(o.mem, strings.TrimSpace(o.field(i))), Value: datum.Int(int64(i))}
	}
	slices.SortFunc(entries, func(a, b datum.Entry) int { return datum.CompareKeys(a.Key.Str(), b.Key.Str()) })
	for i := 1; i < len(entries); i++ {
		if name := entries[i].Key.Str(); name == entries[i-1].Key.Str() {
			panic(fault.New(fault.File, "DuplicateHeader", "%s, line %d: two columns are named %q", o.name, o.reader.Line(), name))
		}
	}
	o.header = datum.SortedMap(entries)
	return true
}

func (o *loadCSV) field(i int) string {
	text, _ := o.reader.Field(i)
	return text
}

func (o *loadCSV) record() datum.Value {
	mem := o.out.Scratch.Context
	if !o.step.Headers {
		items := datum.NewItems(mem, o.reader.Len())
		for i := range items {
			items[i] = o.value(i)
		}
		return datum.List(items)
	}
	for i := o.width; i < o.reader.Len() && !o.Run.IgnoreExtraFields; i++ {
		if o.field(i) != "" {
			panic(fault.New(fault.File, "TooManyFields",
				"%s, line %d: field %d has no column, as the header names %d; check the quotes and the FIELDTERMINATOR, "+
					"or SET csv_extra_fields = ignore",
				o.name, o.reader.Line(), i+1, o.width))
		}
	}
	entries := datum.NewEntries(mem, o.width)
	for i, column := range o.header.Entries() {
		entries[i] = datum.Entry{Key: column.Key, Value: o.value(int(column.Value.Int()))}
	}
	return datum.SortedMap(entries)
}

// value is null for a field that is missing or empty. An empty string is written "".
func (o *loadCSV) value(i int) datum.Value {
	if i >= o.reader.Len() {
		return datum.Null
	}
	text, quoted := o.reader.Field(i)
	if text == "" && !quoted {
		return datum.Null
	}
	return datum.String(o.out.Scratch.Context, text)
}
