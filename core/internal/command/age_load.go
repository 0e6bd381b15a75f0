package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
)

// AGE's loaders are Cypher with procedures of their own, so they stream, and obey
// constraints, policies and triggers. As in AGE, a vertex keeps its number in the
// file as __id__, and that is how the file of edges finds it.

// ageFile reads the records of one of AGE's CSV files.
type ageFile struct {
	ageCall
	asAgtype bool
	// ends is how many of the first columns say where an edge goes, and are no properties.
	ends   int
	header []datum.Value
	record int64
}

func (c ageCall) loadVertices() {
	f, hasIDs, last := &ageFile{ageCall: c, asAgtype: c.flag(4, false)}, c.flag(3, true), int64(0)
	c.cypher("MATCH (v:"+c.label()+") RETURN max(toInteger(v.__id__))", func(columns []batch.Vector, _ int, _ datum.Entities) { last = columns[0][0].Int() })
	key := datum.String(c.Values, "__id__")
	read := f.reader([]string{"properties"}, func(mem *ctx.Context, fields, row []datum.Value) {
		id := datum.Int(last + f.record - 1)
		if hasIDs {
			id = f.id(fields, 0)
		}
		row[0] = datum.Map(append(f.properties(mem, fields), datum.Entry{Key: key, Value: id}))
	})
	c.cypher(f.source()+"CREATE (v:"+c.label()+") SET v = properties", nil, f.name(), read)
	c.cypher("MATCH (v:"+c.label()+") WITH v.__id__ AS id, count(v.__id__) AS n WHERE n > 1 RETURN toInteger(id)", func(columns []batch.Vector, _ int, _ datum.Entities) {
		panic(fault.New(fault.File, "DuplicateID", "%s: two vertices with the label %s have the id %d", c.text(2), c.text(1), columns[0][0].Int()))
	})
}

func (c ageCall) loadEdges() {
	f := &ageFile{ageCall: c, asAgtype: c.flag(3, false), ends: 4}
	read := f.reader([]string{"record", "aId", "aLabel", "bId", "bLabel", "properties"}, func(mem *ctx.Context, fields, row []datum.Value) {
		row[0], row[1], row[2], row[3], row[4] = datum.Int(f.record), f.id(fields, 0), trimmed(fields[1]), f.id(fields, 2), trimmed(fields[3])
		row[5] = datum.Map(f.properties(mem, fields))
	})
	found := &function.Procedure{
		Name: "found", Params: columns(datum.TypeAny, "vertex", "record", "id", "label"),
		Run: func(env *function.Env, args []datum.Value, _ func(...datum.Value) bool) {
			if args[0].IsNull() {
				f.record = args[1].Int()
				panic(f.fault("there is no vertex with the label %q and the id %d; load its file first", textOf(args[3]), args[2].Int()))
			}
		},
	}
	text := f.source()
	for _, end := range []string{"a", "b"} {
		text += strings.ReplaceAll("OPTIONAL MATCH (@ {__id__: @Id}) WHERE @Label IN labels(@) CALL found(@, record, @Id, @Label) ", "@", end)
	}
	c.cypher(text+"CREATE (a)-[e:"+c.label()+"]->(b) SET e = properties", nil, f.name(), read, found)
}

func (f *ageFile) source() string {
	yields := "properties"
	if f.ends > 0 {
		yields += ", record, aId, aLabel, bId, bLabel"
	}
	return "CALL file() YIELD name LOAD CSV FROM name AS fields CALL read(fields) YIELD " + yields + " "
}

func (f *ageFile) name() *function.Procedure {
	return report("file", "", columns(datum.TypeString, "name"), func(*function.Env) [][]any { return [][]any{{f.args[2]}} })
}

// reader makes the procedure that keeps the first record as the header, and converts each of the others.
func (f *ageFile) reader(yields []string, convert func(mem *ctx.Context, fields, row []datum.Value)) *function.Procedure {
	row := make([]datum.Value, len(yields))
	return &function.Procedure{
		Name: "read", Params: columns(datum.TypeList, "fields"), Columns: columns(datum.TypeAny, yields...),
		Run: func(env *function.Env, args []datum.Value, emit func(...datum.Value) bool) {
			fields := args[0].Items()
			f.record++
			if f.record == 1 {
				f.readHeader(datum.Copy(f.Values, args[0]).Items())
				return
			}
			if len(fields) < len(f.header) || slices.ContainsFunc(fields[len(f.header):], func(v datum.Value) bool { return !v.IsNull() }) {
				panic(f.fault("it has %d fields, but the header names %d", len(fields), len(f.header)))
			}
			convert(env.Mem, fields, row)
			emit(row...)
		},
	}
}

func (f *ageFile) readHeader(names []datum.Value) {
	for len(names) > 1 && names[len(names)-1].IsNull() { // spreadsheets pad it
		names = names[:len(names)-1]
	}
	for i := range names {
		names[i] = trimmed(fieldText(f.Values, names[i]))
		if name := names[i].Str(); name == "" || slices.ContainsFunc(names[:i], func(other datum.Value) bool { return other.Str() == name }) {
			panic(f.fault("column %d needs a name of its own", i+1))
		}
	}
	f.header = names
	switch {
	case len(names) == 1 && strings.ContainsAny(names[0].Str(), ";\t|"):
		panic(f.fault("the header is one column, %.60q; AGE's files have commas between their fields", names[0].Str()))
	case len(names) < f.ends:
		panic(f.fault("a file of edges starts with the columns start_id, start_vertex_type, end_id and end_vertex_type"))
	case f.ends > 0 && !strings.EqualFold(names[0].Str(), "start_id") || isInteger(names[0].Str()):
		panic(f.fault("the first line must be the header, but starts with %.60q", names[0].Str()))
	}
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

func (f *ageFile) id(fields []datum.Value, column int) datum.Value {
	text := textOf(trimmed(fields[column]))
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		panic(f.fault("the %s must be an integer, not %.60q", f.header[column].Str(), text))
	}
	return datum.Int(id)
}

// properties leaves room for one more entry.
func (f *ageFile) properties(mem *ctx.Context, fields []datum.Value) []datum.Entry {
	entries := datum.NewEntries(mem, len(f.header)+1)[:0]
	for i := f.ends; i < len(f.header); i++ {
		value := trimmed(fieldText(mem, fields[i]))
		if f.asAgtype {
			value = asAgtype(mem, value)
		}
		entries = append(entries, datum.Entry{Key: f.header[i], Value: value})
	}
	return entries
}

func (f *ageFile) fault(format string, args ...any) *fault.Error {
	return fault.New(fault.File, "InvalidRecord", "%s, record %d: "+format, append([]any{f.text(2), f.record}, args...)...)
}

// fieldText reads an empty field as AGE does: as a string.
func fieldText(mem *ctx.Context, field datum.Value) datum.Value {
	if field.IsNull() {
		return datum.String(mem, "")
	}
	return field
}

func trimmed(field datum.Value) datum.Value {
	if field.IsNull() {
		return field
	}
	from := field.Len() - len(strings.TrimLeft(field.Str(), " \t"))
	return field.Substring(from, max(from, len(strings.TrimRight(field.Str(), " \t"))))
}

// asAgtype reads a field as a value if it spells one, and else leaves it a string.
func asAgtype(mem *ctx.Context, field datum.Value) datum.Value {
	switch text := field.Str(); {
	case text == "":
		return datum.Null
	case text == "true", text == "false", text == "null", strings.IndexByte(`[{"`, text[0]) >= 0, !datum.ParseNumber(text).IsNull():
		_ = fault.Catch(func() { field = datum.ParseText(mem, text) })
	}
	return field
}
