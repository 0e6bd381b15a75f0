package parser

import (
	"slices"

	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/lexer"
)

// Both languages write a path's selector, its mode and its parts in parentheses alike, so SQL's parser uses these too.

// PrefixReader is a parser at the start of a path pattern.
type PrefixReader interface {
	// Accept reads a word, which is given in lower case, if it is next.
	Accept(word string) bool
	// Count reads an integer or a parameter, or returns nil if neither is next.
	Count() ast.Expr
}

var (
	modes        = []string{"walk", "trail", "acyclic", "simple"}
	prefixStarts = append([]string{"all", "any", "shortest", "cheapest"}, modes...)
)

// ReadPathPrefix reads [selector] [mode] [PATH | PATHS]. GROUPS may come before or after those two.
func ReadPathPrefix(r PrefixReader, path *ast.Path) {
	selector, mayGroup := &path.Selector, false
	switch {
	case r.Accept("all"):
		if r.Accept("shortest") {
			selector.Search = ast.ShortestGroups
		} else if r.Accept("cheapest") {
			panic(unsupported(path.Offset, "ALL CHEAPEST is not supported; use ANY CHEAPEST, or CHEAPEST with a count"))
		}
	case r.Accept("any"):
		selector.Search = ast.Shortest // a shortest path is as good as any
		if r.Accept("cheapest") {
			selector.Search = ast.Cheapest
		} else if !r.Accept("shortest") {
			selector.Count = r.Count()
		}
	case r.Accept("shortest"):
		selector.Search, selector.Count, mayGroup = ast.Shortest, r.Count(), true
	case r.Accept("cheapest"):
		selector.Search, selector.Count = ast.Cheapest, r.Count()
	}
	for saidPaths := false; ; {
		switch {
		case mayGroup && (r.Accept("group") || r.Accept("groups")):
			selector.Search, mayGroup = ast.ShortestGroups, false
		case !saidPaths && (r.Accept("path") || r.Accept("paths")):
			saidPaths = true
		case path.Mode != "" || !acceptMode(r, path):
			checkCount(selector)
			return
		}
	}
}

func acceptMode(r PrefixReader, path *ast.Path) bool {
	at := slices.IndexFunc(modes, r.Accept)
	if at >= 0 {
		path.Mode = modes[at]
	}
	return at >= 0
}

func checkCount(selector *ast.Selector) {
	switch count, isLiteral := selector.Count.(*ast.Literal); {
	case !isLiteral:
	case count.Value == int64(0):
		panic(syntaxErrorCoded("InvalidPathCount", count.Offset(), "the count of a path selector must be an integer above 0"))
	case count.Value == int64(1):
		selector.Count = nil
	}
}

// AddPart adds a part in parentheses to a path. bounds has its quantifier, if it has one.
func AddPart(path, part *ast.Path, where ast.Expr, bounds ast.Edge) {
	if !bounds.Repeats {
		path.AddPart(part, where)
		return
	}
	bounds.Group = &ast.Path{Offset: part.Offset}
	bounds.Group.AddPart(part, where)
	switch {
	case len(part.Edges) == 0:
		panic(syntaxErrorCoded("InvalidRelationshipPattern", part.Offset, "a part with a quantifier must have an edge"))
	case slices.ContainsFunc(part.Edges, func(edge ast.Edge) bool { return edge.Repeats }):
		panic(unsupported(part.Offset, "a quantifier within a quantifier is not supported"))
	case slices.ContainsFunc(bounds.Group.Parts, func(part ast.Part) bool { return part.Name.Text != "" }):
		panic(unsupported(part.Offset, "naming a path within a quantifier is not supported; name its vertices and edges"))
	}
	path.AddEdge(bounds)
}

// prefixWords is Cypher's PrefixReader.
type prefixWords struct{ *parser }

func (p prefixWords) Accept(word string) bool { return p.acceptWords(word) }

func (p prefixWords) Count() ast.Expr {
	if p.kind != lexer.Integer && p.kind != lexer.Parameter {
		return nil
	}
	return p.atom()
}
