package function

import (
	"math"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/index/fulltext"
)

// Search is a call of a vector or a full-text index.
type Search struct {
	Index  string
	IsText bool
	Kind   datum.Kind
	Query  datum.Value
	// Among is a list of the only entities that may be found, or null.
	Among           datum.Value
	Skip, Limit, Ef int
}

// Searcher searches indexes as the role may. It is an *access.Reader.
type Searcher interface {
	// Search emits each entity with its score, best first.
	Search(mem *ctx.Context, s *Search, emit func(row ...datum.Value) bool)
}

// SearchProcedures makes the procedures of vector and full-text indexes.
func SearchProcedures() []*Procedure {
	name, options := Param{Name: "indexName", Type: datum.TypeString}, Param{Name: "options", Type: datum.TypeMap, Optional: true}
	nothing := func(*Env, []datum.Value, func(...datum.Value) bool) {}
	procedures := []*Procedure{
		{Name: "db.index.fulltext.awaitEventuallyConsistentIndexRefresh", Help: "Returns at once, since no search lags a write.", Run: nothing},
		{
			Name: "db.index.fulltext.listAvailableAnalyzers", Help: "Lists the analyzers of full-text indexes.", Run: listAnalyzers,
			Columns: []Param{{Name: "analyzer", Type: datum.TypeString}, {Name: "description", Type: datum.TypeString}, {Name: "stopwords", Type: datum.TypeList}},
		},
	}
	for _, of := range [...]struct {
		kind         datum.Kind
		word, column string
	}{{datum.KindVertex, "Node", "node"}, {datum.KindEdge, "Relationship", "relationship"}} {
		entity := Param{Name: of.column, Type: 1 << of.kind}
		columns := []Param{entity, {Name: "score", Type: datum.TypeFloat}}
		procedures = append(procedures, &Procedure{
			Name:   "db.create.set" + of.word + "VectorProperty",
			Params: []Param{entity, {Name: "key", Type: datum.TypeString}, {Name: "vector", Type: datum.TypeList}},
			Help:   "Sets a property to a packed vector.", SetsThrough: Lookup("vector.pack"),
		}, &Procedure{
			Name:    "db.index.vector.query" + of.word + "s",
			Params:  []Param{name, {Name: "numberOfNearestNeighbours", Type: datum.TypeInt}, {Name: "query", Type: datum.TypeList}, options},
			Columns: columns, ReadsGraph: true, Help: "Finds the nearest vectors in an index, best first.",
			Run: func(env *Env, args []datum.Value, emit func(...datum.Value) bool) {
				s := Search{Kind: of.kind, Query: args[2], Limit: count("numberOfNearestNeighbours", args[1])}
				s.run(env, args[0], args[3:], emit)
			},
		}, &Procedure{
			Name:    "db.index.fulltext.query" + of.word + "s",
			Params:  []Param{name, {Name: "queryString", Type: datum.TypeString}, options},
			Columns: columns, ReadsGraph: true, Help: "Finds what matches a query in a full-text index, best first.",
			Run: func(env *Env, args []datum.Value, emit func(...datum.Value) bool) {
				s := Search{IsText: true, Kind: of.kind, Query: args[1], Limit: math.MaxInt32}
				s.run(env, args[0], args[2:], emit)
			},
		})
	}
	return procedures
}

func listAnalyzers(env *Env, _ []datum.Value, emit func(...datum.Value) bool) {
	for i, analyzer := range fulltext.Analyzers {
		words := datum.NewItems(env.Mem, len(fulltext.StopWords))[:0]
		for _, word := range fulltext.StopWords {
			if fulltext.Analyzer(i).HasStopWords() {
				words = append(words, datum.String(env.Mem, word))
			}
		}
		if !emit(datum.String(env.Mem, analyzer.Name), datum.String(env.Mem, analyzer.Description), datum.List(words)) {
			return
		}
	}
}

func count(name string, v datum.Value) int {
	if v.Kind() != datum.KindInt || v.Int() < 0 {
		panic(invalidArgument("%s must be an integer that is not negative", name))
	}
	return int(min(v.Int(), math.MaxInt32))
}

func (s *Search) run(env *Env, index datum.Value, options []datum.Value, emit func(...datum.Value) bool) {
	if index.IsNull() || s.Query.IsNull() {
		panic(invalidArgument("neither the index's name nor the query can be null"))
	}
	s.Index = index.Str()
	if len(options) > 0 && !options[0].IsNull() {
		for _, option := range options[0].Entries() {
			s.set(option.Key.Str(), option.Value)
		}
	}
	env.Searcher.Search(env.Mem, s, emit)
}

func (s *Search) set(name string, v datum.Value) {
	switch {
	case name == "among":
		if v.Kind() != datum.KindList {
			panic(invalidArgument("among must be a list, not %s", v.Kind().WithArticle()))
		}
		for _, item := range v.All() {
			if item.Kind() != s.Kind && !item.IsNull() {
				panic(invalidArgument("each item of among must be %s, not %s", s.Kind.WithArticle(), item.Kind().WithArticle()))
			}
		}
		s.Among = v
	case name == "ef" && !s.IsText:
		s.Ef = count(name, v)
	case name == "skip" && s.IsText:
		s.Skip = count(name, v)
	case name == "limit" && s.IsText:
		s.Limit = count(name, v)
	case s.IsText:
		panic(invalidArgument("a full-text search has no option %.40q; it has among, skip and limit", name))
	default:
		panic(invalidArgument("a vector search has no option %.40q; it has among and ef", name))
	}
}
