// Package jsonload is apoc.load.json.
package jsonload

import (
	"bytes"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/jsonpath"
	"github.com/ebbgraph/ebb/executor/transfer/internal/jsonrows"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

// Request says what to load.
type Request struct {
	Files hostio.Files
	URL   string
	// Path picks a part of each of the file's values. It may be empty.
	Path string
	// Encoding is the web's label for the file's, or empty.
	Encoding string
}

// Load emits maps until emit returns false. Objects are read one at a time, where they follow
// one another, or are in an array and there is no path. Any other file is one value, and is read whole.
func (r Request) Load(env *function.Env, emit func(row ...datum.Value) bool) {
	mem := env.Mem.NewChild("JSON reader", ctx.AllocSet, ctx.DefaultSizes)
	defer mem.Delete()
	text := textfile.Find(mem, r.Files, strings.Clone(r.URL), "", textfile.Encoding{Label: r.Encoding, Option: "SET csv_encoding"})
	out := output{env, emit, make([]datum.Value, 1)}
	window := textfile.Open(mem, text.ReaderAt)
	const space = " \t\r\n"
	start := bytes.TrimLeft(window.Pending(), space)
	if r.Path == "" || r.Path == "$" {
		start = bytes.TrimLeft(bytes.TrimPrefix(start, []byte("[")), space)
	}
	if !bytes.HasPrefix(start, []byte("{")) && (len(start) > 0 || !window.AtEnd) {
		out.give(jsonpath.Select(env.Mem, readWhole(env, mem, text.Name, &window), r.Path, env.Spend))
		return
	}
	objects, mark := jsonrows.File{Text: text, Spend: env.Spend}.Open(mem, ""), env.Mem.Mark()
	for objects.Next() {
		entries := datum.NewEntries(env.Mem, objects.Len())
		for i := range entries {
			key, value, written := objects.Member(i)
			entries[i] = datum.Entry{Key: datum.String(env.Mem, key), Value: value}
			env.Spend(1 + len(written)/64)
		}
		if !out.give(jsonpath.Select(env.Mem, datum.Map(entries), r.Path, env.Spend)) {
			return
		}
		env.Mem.Rewind(mark)
	}
}

func readWhole(env *function.Env, mem *ctx.Context, name string, window *textfile.Window) (v datum.Value) {
	all := datum.Buffer{Mem: mem}
	for {
		all.Append(ctx.String(window.Buffer+ctx.Ptr(window.Start), window.End-window.Start))
		env.Spend(textfile.ChunkSize / 8)
		if window.Err != nil {
			panic(fault.New(fault.File, "ReadFailed", "%s could not be read: %v", name, window.Err))
		}
		if window.AtEnd {
			break
		}
		window.Start = window.End
		window.Fill()
	}
	raised := fault.Catch(func() { v = datum.ParsePlainJSON(env.Mem, all.Value().Str()) })
	if raised != nil && raised.Class == fault.Argument {
		raised = fault.New(fault.File, "InvalidJSON", "%s: %s", name, raised.Message)
	}
	if raised != nil {
		panic(raised)
	}
	return v
}

type output struct {
	env  *function.Env
	emit func(row ...datum.Value) bool
	row  []datum.Value
}

// give emits a map, each map of a list that starts with one, or for any other value, {result: value}.
func (o output) give(v datum.Value) (more bool) {
	switch {
	case v.IsNull():
		return true
	case v.Kind() != datum.KindList || v.Len() > 0 && v.Item(0).Kind() != datum.KindMap:
		return o.giveOne(v)
	}
	for _, item := range v.Items() {
		if !o.giveOne(item) {
			return false
		}
	}
	return true
}

func (o output) giveOne(v datum.Value) bool {
	o.env.Spend(1)
	if v.Kind() != datum.KindMap {
		entries := datum.NewEntries(o.env.Mem, 1)
		entries[0] = datum.Entry{Key: datum.String(o.env.Mem, "result"), Value: v}
		v = datum.SortedMap(entries)
	}
	o.row[0] = v
	return o.emit(o.row...)
}
