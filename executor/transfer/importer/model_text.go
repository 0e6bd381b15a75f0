package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebbgraph/ebb/executor/transfer/internal/options"
	"github.com/ebbgraph/ebb/lexer"
)

// mostElements bounds the vertices, and the edges, of a model.
const mostElements = 100

// modelParser reads a model: Cypher's patterns, with columns for values.
type modelParser struct {
	model
	text    string
	scanner lexer.Scanner
	token   lexer.Token
}

func parseModel(text string) model {
	p := &modelParser{text: text, scanner: lexer.NewScanner(text)}
	p.token = p.scanner.Next()
	for more := true; more; more = p.accept(lexer.Comma) {
		p.path()
	}
	p.expect(lexer.EOF, "a comma or an edge")
	for _, v := range p.vertices {
		if v.labels == nil && v.properties == nil {
			panic(options.Invalid("in the option model, (%s) needs a label or a key, as in (%[1]s:Person {name: Name})", v.variable))
		}
	}
	return p.model
}

// path = vertex (("-" edge "->" | "<-" edge "-") vertex)*
func (p *modelParser) path() {
	for left := p.vertex(); p.token.Kind == lexer.Minus || p.token.Kind == lexer.Less; {
		pointsLeft := p.accept(lexer.Less)
		p.expect(lexer.Minus, "-[")
		e := p.edge()
		p.expect(lexer.Minus, "]->")
		if !pointsLeft {
			p.expect(lexer.Greater, "the > that gives the edge its direction")
		}
		e.from, e.to = left, p.vertex()
		left = e.to
		if pointsLeft {
			e.from, e.to = e.to, e.from
		}
	}
}

// vertex = "NEW"? "(" variable? (":" label)* properties? ")"
func (p *modelParser) vertex() *vertexModel {
	isNew := strings.EqualFold(p.text[p.token.Offset:p.token.End], "new") && p.accept(lexer.Word)
	p.expect(lexer.LeftParen, "a vertex, such as (:Person {name: Name})")
	v := &vertexModel{}
	if p.atName() {
		v.variable = p.name("a variable")
	}
	if at := slices.IndexFunc(p.vertices, func(other *vertexModel) bool { return other.variable == v.variable }); at >= 0 && v.variable != "" {
		v = p.vertices[at]
	} else {
		p.vertices = append(p.vertices, v)
	}
	if v.labels != nil || v.properties != nil {
		if isNew {
			panic(options.Invalid("in the option model, NEW goes where %s is described", v.variable))
		}
		p.expect(lexer.RightParen, "), since "+v.variable+" has been described already")
		return v
	}
	for p.accept(lexer.Colon) {
		v.labels = append(v.labels, p.name("a label"))
	}
	v.properties = p.properties()
	if v.properties != nil && !isNew {
		v.identity = byKey
	}
	p.expect(lexer.RightParen, ")")
	return v
}

// edge = "[" variable? ":" (type | "$(" column ")") properties? "]"
func (p *modelParser) edge() *edgeModel {
	e := &edgeModel{}
	p.edges = append(p.edges, e)
	p.expect(lexer.LeftBracket, "a type in brackets, such as [:KNOWS]")
	if p.atName() {
		p.name("a variable")
	}
	p.expect(lexer.Colon, "a colon and the edge's type")
	if p.text[p.token.Offset:p.token.End] == "$" {
		p.accept(p.token.Kind)
		p.expect(lexer.LeftParen, "(")
		e.labelColumn = &column{header: p.name("a column")}
		p.expect(lexer.RightParen, ")")
	} else {
		e.labels = []string{p.name("a type")}
	}
	e.properties = p.properties()
	e.isPerPair = e.properties == nil
	p.expect(lexer.RightBracket, "]")
	return e
}

// properties = "{" (key ":" column ("," key ":" column)*)? "}"
func (p *modelParser) properties() (list []*property) {
	if len(p.vertices) > mostElements || len(p.edges) > mostElements {
		panic(options.Invalid("a model may have at most %d vertices, and as many edges", mostElements))
	}
	if !p.accept(lexer.LeftBrace) || p.accept(lexer.RightBrace) {
		return nil
	}
	taken := map[string]bool{}
	for more := true; more; more = p.accept(lexer.Comma) {
		key := p.name("a property's key")
		if taken[key] || len(list) == mostColumns {
			panic(options.Invalid("the option model has the property %.40q twice, or after %d others", key, mostColumns))
		}
		taken[key] = true
		p.expect(lexer.Colon, "a colon, with backticks around a name that has spaces")
		list = append(list, &property{key: key, header: p.name("a column, in backticks if it is not one word")})
	}
	p.expect(lexer.RightBrace, "a comma or }, with backticks around a name that has spaces")
	return list
}

func (p *modelParser) atName() bool {
	return p.token.Kind == lexer.Word || p.token.Kind == lexer.QuotedName && p.token.End-p.token.Offset > len("``")
}

func (p *modelParser) name(expected string) string {
	token := p.token
	if !p.atName() {
		p.fail(expected)
	}
	p.accept(token.Kind)
	return lexer.NameValue(p.text[token.Offset:token.End])
}

func (p *modelParser) accept(kind lexer.Kind) bool {
	found := p.token.Kind == kind
	if found {
		p.token = p.scanner.Next()
	}
	return found
}

func (p *modelParser) expect(kind lexer.Kind, expected string) {
	if !p.accept(kind) {
		p.fail(expected)
	}
}

func (p *modelParser) fail(expected string) {
	if p.token.Kind == lexer.EOF {
		panic(options.Invalid("the option model ends where it needs %s", expected))
	}
	panic(options.Invalid("the option model has %.30q where it needs %s", p.text[p.token.Offset:], expected))
}

// String writes the model as the option takes it, but that labels from a column are $(column) too.
func (m *model) String() string {
	var paths []string
	written := map[*vertexModel]bool{}
	vertex := func(v *vertexModel) string {
		variable, uses := "", 0
		for _, e := range m.edges {
			uses += truth(e.from == v) + truth(e.to == v)
		}
		if uses > 1 {
			variable = m.variableOf(v)
		}
		if written[v] {
			return "(" + variable + ")"
		}
		written[v] = true
		opening := "("
		if v.identity == perRow && v.id == nil && len(v.properties) > 0 {
			opening = "NEW ("
		}
		return opening + strings.TrimSpace(variable+v.text()) + ")"
	}
	for _, e := range m.edges {
		paths = append(paths, vertex(e.from)+"-["+e.text()+"]->"+vertex(e.to))
	}
	for _, v := range m.vertices {
		if !written[v] {
			paths = append(paths, vertex(v))
		}
	}
	return strings.Join(paths, ", ")
}

func (m *model) variableOf(v *vertexModel) string {
	for n := slices.Index(m.vertices, v); v.variable == ""; n++ {
		name := "v" + strconv.Itoa(n)
		if !slices.ContainsFunc(m.vertices, func(other *vertexModel) bool { return other.variable == name }) {
			v.variable = name
		}
	}
	return quoted(v.variable)
}

func (e *element) text() string {
	var text strings.Builder
	for _, label := range e.labels {
		text.WriteString(":" + quoted(label))
	}
	if e.labelColumn != nil {
		text.WriteString(":$(" + quoted(e.labelColumn.header) + ")")
	}
	opening := " {"
	for _, p := range e.properties {
		text.WriteString(opening + quoted(p.key) + ": " + quoted(p.column.header))
		opening = ", "
	}
	if len(e.properties) > 0 {
		text.WriteString("}")
	}
	return text.String()
}

func quoted(name string) string {
	scanner := lexer.NewScanner(name)
	if token := scanner.Next(); token.Kind == lexer.Word && token.End-token.Offset == len(name) && lexer.NameValue(name) == name {
		return name
	}
	return lexer.QuoteName(name)
}
