package access

import (
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/batch"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/index"
	"github.com/ebbgraph/ebb/executor/index/semantic"
	"github.com/ebbgraph/ebb/executor/schema"
)

// Search implements function.Searcher. Policies apply within the search, so hidden entities
// neither use up its rows nor count in its scores.
func (r *Reader) Search(mem *ctx.Context, s *function.Search, emit func(row ...datum.Value) bool) {
	cursor := index.Ranked{Run: r.run, Index: r.semanticIndex(s), Mem: mem}
	cursor.Request = semantic.Request{Most: s.Skip + s.Limit, Among: s.Among, Ef: s.Ef}
	if r.IsRestricted() {
		cursor.Hide = r.hide
	}
	const rows = 32
	found := ctx.Make[datum.Value](mem, rows+2)
	found, row := found[:rows], found[rows:]
	row[0] = s.Query
	cursor.Open([]batch.Vector{row}, 0)
	for passed := 0; !cursor.Ended(); {
		for i, entity := range found[:cursor.Fill(found)] {
			passed++
			row[0], row[1] = entity, datum.Float(float64(cursor.Scores[i]))
			if passed > s.Skip && !emit(row...) {
				return
			}
		}
	}
}

func (r *Reader) hide(entities []datum.Value, isHidden []bool) {
	security := r.ownSecurity()
	mark := security.scratch.Mark()
	copy(isHidden, security.hidden(entities))
	security.scratch.Release(mark)
}

func (r *Reader) semanticIndex(s *function.Search) *semantic.Index {
	method := semantic.Vector
	if s.IsText {
		method = semantic.FullText
	}
	var others []string
	for _, rule := range r.Schema[schema.Index] {
		switch {
		case rule.Name != s.Index && rule.Method == method:
			others = append(others, rule.Name)
		case rule.Name != s.Index:
		case rule.Method != method:
			panic(fault.New(fault.Semantic, "WrongIndex", "%q is a %s index, not a %s index", rule.Name, rule.Method, method))
		case rule.Entity != s.Kind && s.Kind == datum.KindVertex:
			panic(fault.New(fault.Semantic, "WrongIndex", "the index %q is for edges; use queryRelationships", rule.Name))
		case rule.Entity != s.Kind:
			panic(fault.New(fault.Semantic, "WrongIndex", "the index %q is for vertices; use queryNodes", rule.Name))
		default:
			return rule.Semantic
		}
	}
	var hint string
	if len(others) > 0 {
		hint = "; this graph has " + strings.Join(others, ", ")
	}
	panic(fault.New(fault.Semantic, "NotFound", "there is no %s index named %.100q%s", method, s.Index, hint))
}
