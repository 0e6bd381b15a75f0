package sqlbinder

import (
	"cmp"
	"slices"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	cypherbinder "github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/sqlast"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
	"github.com/ebbgraph/ebb/executor/sqltype"
	"github.com/ebbgraph/ebb/executor/store"
)

// Graphs is what a statement can reach beyond its tables.
type Graphs interface {
	// GraphNamed returns the graph of the first of some spellings that has one, or fails.
	GraphNamed(offset int, spellings ...string) (string, *store.Graph)
	// PropertyTypes is nil for a graph that is not a property graph.
	PropertyTypes(graph string) PropertyTypes
	Procedures() []*function.Procedure
	// AGEFunction returns nil for a name that is none of AGE's.
	AGEFunction(name string) *function.Def
}

// graphSources is what the binder knows of the statement's GRAPH_TABLEs and calls of cypher().
type graphSources struct {
	// matching is set within a GRAPH_TABLE.
	matching *matching
	// writers has the calls that write.
	writers []*sqlast.Cypher
}

// cypher binds AGE's cypher(), whose columns the alias declares.
func (b *binder) cypher(written *sqlast.Cypher, alias sqlast.Alias) (columns relation) {
	offset := written.Offset()
	if len(alias.Types) == 0 {
		panic(syntaxError(offset, "cypher() needs a list of its columns with their types, as in AS (n agtype)"))
	}
	step := b.inGraph("cypher", written.Graph.Offset, written.Graph.Text)
	step.Body, _ = b.nested(frame{}, func() {
		results := b.cypherQuery(written)
		for i, name := range alias.Columns {
			value := b.literal(nil, name.Offset)
			if results != nil && len(results) != len(alias.Columns) {
				panic(mismatch("DatatypeMismatch", name.Offset, "the query returns %d columns, but the list after AS has %d", len(results), len(alias.Columns)))
			} else if results != nil {
				value = typed{b.statement.Ref(results[i].Slot, name.Offset), agtype}
			}
			value = b.exported(b.explicitCast(value, alias.Types[i], name.Offset), step.Graph)
			columns = append(columns, column{table: cmp.Or(alias.Name.Text, "cypher"), name: name.Text, typed: value})
		}
		if results == nil {
			b.filter(b.literal(false, offset))
		} else if b.pipeline().Writes() { // nothing outside may see the writes half done
			b.emit(&plan.Eager{Origin: b.origin})
		}
		columns = b.computed(columns)
	})
	if step.Body.Writes() {
		if slices.Contains(b.writers, written) { // a full join reads each side twice
			panic(unsupported(offset, "reading the rows of a cypher() that writes more than once is not supported"))
		}
		b.writers = append(b.writers, written)
	}
	b.emit(step)
	return columns
}

// cypherQuery emits the query's steps. If the call has a map of parameters, the query's come from there.
func (b *binder) cypherQuery(written *sqlast.Cypher) []plan.Column {
	if written.Parameters == nil {
		body, results := cypherbinder.BindWithin(b.statement, written.Query, b.Graphs.Procedures, b.Checkpoint)
		b.emit(body.Steps...)
		return results
	}
	given := b.expr(written.Parameters)
	b.infer(given, agtype)
	if anywhere(given.Expr, func(e *plan.Expr) bool { return e.Op == plan.Variable || e.Query != nil }) {
		panic(unsupported(given.Offset, "the third argument of cypher() must be a parameter or a constant"))
	}
	own := len(b.statement.Parameters)
	body, results := cypherbinder.BindWithin(b.statement, written.Query, b.Graphs.Procedures, b.Checkpoint)
	var uses []*plan.Expr
	plan.WalkExprs(body.Steps, func(e *plan.Expr) {
		if e.Op == plan.Parameter {
			uses = append(uses, e)
		}
	})
	for _, use := range uses {
		*use = *node(plan.Index, agtype, use.Offset, call(&parameterMap, agtype, given.Offset, given.copy()), b.literal(use.Name, use.Offset)).Expr
	}
	b.statement.Parameters = b.statement.Parameters[:own]
	b.emit(body.Steps...)
	return results
}

// parameterMap also takes a map's text, which is how drivers send an agtype.
var parameterMap = function.Def{Name: "parameters", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
	given := args[0]
	if given.Kind() == datum.KindString {
		given = datum.ParseText(env.Mem, given.Str())
	}
	if given.Kind() != datum.KindMap {
		panic(mismatch("InvalidArgumentType", fault.Nowhere, "the parameters of cypher() must be a map, not %s", given.Kind().WithArticle()))
	}
	return given
}}

// inGraph begins a clause that runs on another graph, and returns its step, which has no Body yet.
func (b *binder) inGraph(keyword string, offset int, spellings ...string) *plan.InGraph {
	b.begin(keyword, offset)
	step := &plan.InGraph{Origin: b.origin}
	step.Name, step.Graph = b.Graphs.GraphNamed(offset, spellings...)
	if joinIndex := step.Graph.JoinIndex(); joinIndex != nil {
		b.RequirePropertyGraph(joinIndex, offset)
	}
	b.statement.OriginOf(step.Graph)
	b.noteGraph(step.Name)
	return step
}

// exported readies a value to leave its graph.
func (b *binder) exported(value typed, graph *store.Graph) typed {
	if value.Type&(datum.TypeEntity|datum.TypePath|datum.TypeList|datum.TypeMap) == 0 || value.Op == plan.Property {
		return value
	}
	origin := b.statement.OriginOf(graph)
	export := &function.Def{Name: "export", Params: sqltype.TakesAny, Call: func(env *function.Env, args []datum.Value) datum.Value {
		return datum.Export(env.Mem, args[0], origin)
	}}
	return call(export, value.of, value.Offset, value)
}

// graphFunction binds a call of one of GRAPH_TABLE's functions or of AGE's, if it is one.
func (b *binder) graphFunction(written *sqlast.Call) (value typed, found bool) {
	if b.matching != nil {
		value, found = b.patternFunction(written)
		if found {
			return value, true
		}
	}
	def := b.Graphs.AGEFunction(written.Name)
	if def == nil {
		return typed{}, false
	}
	b.statement.CallsWriter = b.statement.CallsWriter || def.Writes
	args := b.exprs(written.Args)
	if len(args) > len(def.Params) || len(args) < len(def.Params) && !def.Params[len(args)].Optional {
		panic(mismatch("UndefinedFunction", written.Offset(), "wrong number of arguments for %s", def.Signature()))
	}
	typeOf := func(t datum.Type) sqltype.Type {
		if t == datum.TypeBool {
			return boolean
		}
		return text
	}
	for i, arg := range args {
		args[i] = b.explicitCast(arg, typeOf(def.Params[i].Type), arg.Offset)
	}
	return call(def, typeOf(def.Returns), written.Offset(), args...), true
}
