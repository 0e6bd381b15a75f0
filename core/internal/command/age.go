package command

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/catalog"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/executor"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/store"
	"github.com/ebbgraph/ebb/lexer"
)

// ageCall is a call of one of AGE's functions that manage graphs.
type ageCall struct {
	*Context
	args []datum.Value
}

// PreparedCypher is what age_prepare_cypher has left for the next cypher(NULL, NULL).
type PreparedCypher struct{ Graph, Query string }

// ageFunction returns nil for a name that is none of AGE's. Each is an ordinary function of SQL's,
// so that a script may guard it with WHERE or pass it parameters.
func ageFunction(shared *Shared, name string) *function.Def {
	def := &function.Def{Name: name, Params: columns(datum.TypeString, "graph_name"), Volatile: true, SeesNull: true}
	var act func(ageCall)
	takes := func(action func(ageCall), texts []string, flags ...string) {
		act, def.Params = action, append(def.Params, columns(datum.TypeString, texts...)...)
		for _, flag := range flags {
			def.Params = append(def.Params, function.Param{Name: flag, Type: datum.TypeBool, Optional: true})
		}
	}
	label, file := []string{"label_name"}, []string{"label_name", "file_path"}
	switch name {
	case "graph_exists":
		def.Returns, def.SeesNull = datum.TypeBool, false
		def.Call = func(_ *function.Env, args []datum.Value) datum.Value {
			return datum.Bool(args[0].Str() != catalog.Graph && shared.Running.State().Graphs[args[0].Str()].Graph != nil)
		}
		return def
	case "age_prepare_cypher":
		def.Params, def.Returns, def.SeesNull = append(def.Params, columns(datum.TypeString, "query")...), datum.TypeBool, false
		def.Call = func(_ *function.Env, args []datum.Value) datum.Value {
			*shared.Running.PreparedCypher = PreparedCypher{strings.Clone(args[0].Str()), strings.Clone(args[1].Str())}
			return datum.Bool(true)
		}
		return def
	case "create_graph":
		takes(ageCall.createGraph, nil)
	case "drop_graph":
		takes(ageCall.dropGraph, nil, "cascade")
	case "create_vlabel":
		takes(func(c ageCall) { c.createLabel(datum.KindVertex) }, label)
	case "create_elabel":
		takes(func(c ageCall) { c.createLabel(datum.KindEdge) }, label)
	case "drop_label":
		takes(ageCall.dropLabel, label, "force")
	case "load_labels_from_file":
		takes(ageCall.loadVertices, file, "id_field_exists", "load_as_agtype")
	case "load_edges_from_file":
		takes(ageCall.loadEdges, file, "load_as_agtype")
	default:
		return nil
	}
	def.Writes = true
	def.Call = func(_ *function.Env, args []datum.Value) datum.Value {
		for i, arg := range args {
			if arg.IsNull() || arg.Kind() == datum.KindString && arg.Len() == 0 {
				panic(fault.New(fault.Argument, "InvalidArgumentValue", "the %s of %s cannot be null or empty", def.Params[i].Name, name))
			}
		}
		act(ageCall{shared.Running, args})
		return datum.Null
	}
	return def
}

func (c ageCall) text(i int) string { return strings.Clone(c.args[i].Str()) }

func (c ageCall) flag(i int, otherwise bool) bool {
	if i >= len(c.args) {
		return otherwise
	}
	return c.args[i].IsTrue()
}

// graph returns the one that the call names, which must hold its own data.
func (c ageCall) graph() *store.Graph {
	graph := c.State().Graph(c.text(0), fault.Nowhere).Graph
	mustHoldItsData(graph, fault.Nowhere)
	return graph
}

// label returns the call's label as Cypher writes it.
func (c ageCall) label() string { return lexer.QuoteName(c.text(1)) }

func (c ageCall) createGraph() {
	c.State().MustBeOwner()
	createGraph(c.Context, &ast.CreateGraph{Offset: fault.Nowhere, Name: c.text(0)})
}

func (c ageCall) dropGraph() {
	c.State().MustBeOwner()
	c.graph()
	if !c.flag(1, false) {
		panic(fault.New(fault.Semantic, "DependentObjects", "cannot drop the graph %q, because its labels depend on it; pass true to drop them too", c.text(0)))
	}
	dropGraph(c.Context, &ast.DropGraph{Offset: fault.Nowhere, Name: c.text(0)}, true)
}

// createLabel only numbers the label, so that ids come out as in AGE: no label needs declaring.
func (c ageCall) createLabel(kind datum.Kind) {
	c.State().MustBeOwner()
	txn, _ := c.Join(c.graph())
	txn.Class(kind, []string{c.text(1)})
}

func (c ageCall) dropLabel() {
	c.State().MustBeOwner()
	c.cypher("MATCH ()-[e:"+c.label()+"]->() DELETE e", nil)
	c.cypher("MATCH (v:"+c.label()+") DETACH DELETE v", nil)
}

// cypher runs a query on the call's graph, in the middle of the statement that made the call.
func (c ageCall) cypher(text string, emit executor.Emit, procedures ...*function.Procedure) {
	graph := c.graph()
	outer, outerTxn, frame := c.Graph, c.Txn, c.Frame
	defer func() { c.Graph, c.Txn, c.Frame = outer, outerTxn, frame }()
	if raised := fault.Catch(func() {
		c.Enter(graph)
		execute(c.Context, binder.Bind(parser.Parse(text, nil).(*ast.Query), func() []*function.Procedure { return procedures }, nil), c.Environment(), emit)
	}); raised != nil {
		panic(raised.At(fault.Nowhere)) // its place is in a text that the user has not seen
	}
}
