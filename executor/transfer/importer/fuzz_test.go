package importer

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/hostio"
	"github.com/ebbgraph/ebb/executor/schema"
	"github.com/ebbgraph/ebb/executor/spill"
	"github.com/ebbgraph/ebb/executor/store"
)

// oneFile has the same content under any name.
type oneFile struct{ *strings.Reader }

func (f oneFile) Open(string) (hostio.File, error)              { return f, nil }
func (oneFile) Decode(hostio.File, string) (hostio.File, error) { return nil, errors.New("only UTF-8") }
func (oneFile) Close() error                                    { return nil }

// FuzzImport takes a file through sniffing, the survey and the load. Any error must be
// about the file, and a type that the survey chose must fit every value.
func FuzzImport(f *testing.F) {
	for _, text := range []string{
		"id,name,score,born\n1,Ann,1.5,2024-01-31\n2,\"B,b\",n/a,1/13/2024 9:30", "Title\n\nsource;target;w\n1;2;1.234,5\n2;a;−1\u00A0000",
		":ID,:LABEL,:START_ID,:END_ID,:TYPE,x:int[],y:agtype\n1,A;B,,,,1;2,[1]\n,,1,1,T,,", "~id\t~label\td:Date\n1\ta\t31 Jan 2024",
		`{"nodes": [{"id": 1, "labels": ["A"], "x": 1e3}], "links": [{"source": 1, "target": "1"}]}`, "{\"a\": \"2024-01-31T10:00Z\"}\n{\"a\": 1}",
		"# c\n1 2\n2\t3 {}", "Staff ID,name,Manager ID\n1,a,\n2,b,1", `[{"data": {"id": "a"}}, {"data": {"source": "a", "target": "a"}}]`,
		`{"type": "node", "id": "0", "properties": {"id": [1]}} {"type": "relationship", "label": "T", "start": {"id": 0}, "end": "0"}`,
		`{"nodes": [{"name": "a"}], "links": [{"source": 0, "target": 0}]}`,
	} {
		for mode := range uint8(32) {
			f.Add(text, mode)
		}
	}
	arena := ctx.NewArena(1 << 30)
	f.Cleanup(arena.Close)
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		mem := arena.Root()
		defer mem.Reset()
		run := &batch.Run{
			Settings: batch.Settings{BatchRows: 3}, Mem: mem, RowScratch: mem, Files: oneFile{strings.NewReader(text)},
			Graph: store.NewGraph(mem, "main"), Spill: spill.NewSpace(mem, nil, 1<<30), Pause: func() {},
		}
		run.Txn = run.Graph.Begin(mem, run.Spill)
		host := Host{Run: run, Environment: executor.Environment{Schema: &schema.Schema{}}, Emit: func(...datum.Value) {}}
		spec := Spec{Files: []File{{URL: "data", As: Content(mode % 3)}}, SkipBadRows: mode&4 != 0, Preview: mode&8 != 0}
		if mode&16 != 0 {
			spec.Files[0].Model = "(a:A {k: id, x: name})-[:T]->(:A {k: name}), (a)-[:$(name) {x: id}]->(:B)"
		}
		if failure := fault.Catch(func() { Run(host, spec) }); failure != nil {
			require.Equal(t, fault.File, failure.Class, failure.Message)
			if failure.Code == "BadValue" && !strings.Contains(failure.Message, "a label must") && !strings.Contains(failure.Message, "a key cannot") {
				require.Regexp(t, `(?s)column.*:.*: `, failure.Message, "only a header with a type can make a value bad")
			}
		}
	})
}

// FuzzModel checks that a model is refused as an option, or is read the same from its own text.
func FuzzModel(f *testing.F) {
	f.Add("(:A:B {k: `a b`, x: y})<-[e:T {w: w}]-(o), (o:O {id: id})-[:$(t)]->(o), ({k: k})")
	f.Fuzz(func(t *testing.T, text string) {
		var m model
		if failure := fault.Catch(func() { m = parseModel(text) }); failure != nil {
			require.Equal(t, "InvalidOption", failure.Code, failure.Message)
			return
		}
		for _, e := range m.elements() {
			for _, p := range e.properties {
				p.column = &column{header: p.header}
			}
		}
		again := parseModel(m.String())
		require.Len(t, again.vertices, len(m.vertices), m.String())
		require.Len(t, again.edges, len(m.edges), m.String())
	})
}
