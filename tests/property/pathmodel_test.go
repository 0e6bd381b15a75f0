package property

import (
	"fmt"
	"slices"
	"strings"
)

// A path pattern as the enumerator sees it, with its text. The enumerator tries every edge at
// every step, and applies each condition where it is written. It shares nothing with the engine.

// walk is a path. cuts has the position of the vertex at which each segment ends.
type walk struct {
	vertices, edges []*entity
	cuts            []int
	cost            int
}

func (w walk) last() *entity { return w.vertices[len(w.vertices)-1] }

// start returns the position of a segment's first vertex.
func (w walk) start(segment int) int {
	if segment == 0 {
		return 0
	}
	return w.cuts[segment-1]
}

type modelHop struct {
	forward, backward bool
	accepts           func(left, edge, right *entity) bool
	cost              func(edge *entity) int
}

type modelSegment struct {
	hops        []modelHop
	least, most int
	// accepts tests one repetition.
	accepts func(vertices, edges []*entity) bool
}

type modelPath struct {
	segments []modelSegment
	// conditions are tested on the whole path, before the selection.
	conditions                []func(walk) bool
	uniqueEdges               bool
	uniqueVertices, mayBeLoop bool
}

type enumerator struct {
	modelPath
	vertices, edges []*entity
	longest, steps  int
	found           []walk
}

func (e *enumerator) run() {
	for _, v := range e.vertices {
		e.extend(walk{vertices: []*entity{v}})
	}
}

func (e *enumerator) extend(w walk) {
	e.steps--
	if e.steps < 0 {
		return
	}
	if len(w.cuts) == len(e.segments) {
		if !slices.ContainsFunc(e.conditions, func(holds func(walk) bool) bool { return !holds(w) }) {
			e.found = append(e.found, w)
		}
		return
	}
	s := e.segments[len(w.cuts)]
	taken, size := len(w.edges)-w.start(len(w.cuts)), len(s.hops)
	if taken%size == 0 {
		if from := len(w.edges) - size; taken > 0 && s.accepts != nil && !s.accepts(w.vertices[from:], w.edges[from:]) {
			return
		}
		if taken/size >= s.least {
			e.extend(walk{w.vertices, w.edges, append(slices.Clone(w.cuts), len(w.edges)), w.cost})
		}
	}
	if taken/size >= s.most || len(w.edges) == e.longest {
		return
	}
	hop := s.hops[taken%size]
	for _, edge := range e.edges {
		next := edge.to
		switch {
		case hop.forward && edge.from == w.last():
		case hop.backward && edge.to == w.last():
			next = edge.from
		default:
			continue
		}
		if hop.accepts(w.last(), edge, next) && e.mayTake(w, edge, next) {
			e.extend(walk{append(slices.Clone(w.vertices), next), append(slices.Clone(w.edges), edge), w.cuts, w.cost + hop.cost(edge)})
		}
	}
}

func (e *enumerator) mayTake(w walk, edge, next *entity) bool {
	if e.uniqueEdges && slices.Contains(w.edges, edge) {
		return false
	}
	if !e.uniqueVertices {
		return true
	}
	if !e.mayBeLoop {
		return !slices.Contains(w.vertices, next)
	}
	return !slices.Contains(w.vertices[1:], next) && (len(w.edges) == 0 || w.last() != w.vertices[0])
}

// pathWriter makes a random pattern in one language, as text and as a model.
type pathWriter struct {
	dice
	modelPath
	isSQL, hasCosts, leastCostIsOne bool
	// shown has an expression for each variable that tells how the path is divided, and its value.
	shown  []string
	values []func(walk) any
}

func (p *pathWriter) show(name string, value func(walk) any) {
	p.shown, p.values = append(p.shown, name), append(p.values, value)
}

func above(e *entity, key string, least int) bool {
	value, has := e.numbers[key]
	return has && value > least
}

func atMost(a, b *entity) bool {
	first, hasFirst := a.numbers["x"]
	second, hasSecond := b.numbers["x"]
	return hasFirst && hasSecond && first <= second
}

// vertex writes a vertex pattern, which has a test in percent of cases.
func (p *pathWriter) vertex(name string, percent int) (string, func(*entity) bool) {
	switch {
	case !p.chance(percent):
		return "(" + name + ")", func(*entity) bool { return true }
	case p.chance(50):
		return "(" + name + `:` + p.label("A") + ")", func(v *entity) bool { return v.has("A") }
	default:
		return fmt.Sprintf("(%s WHERE %[1]s.y > 0)", name), func(v *entity) bool { return above(v, "y", 0) }
	}
}

func (p *pathWriter) label(name string) string {
	if p.isSQL {
		return `"` + name + `"`
	}
	return name
}

// edge writes an edge pattern. star goes within its brackets.
func (p *pathWriter) edge(name, star string) (string, modelHop) {
	inside, label, isTested := name, pick(p.dice, "", "", "", "R"), p.chance(15)
	if label != "" {
		inside += ":" + p.label(label)
	}
	inside += star
	if isTested {
		inside += " WHERE " + name + ".y > 0"
	}
	hop := modelHop{cost: func(*entity) int { return 1 }}
	hop.accepts = func(_, e, _ *entity) bool { return (label == "" || e.has(label)) && (!isTested || above(e, "y", 0)) }
	if p.hasCosts && p.chance(85) {
		key := pick(p.dice, "cost", "toll")
		if p.leastCostIsOne {
			key = "toll"
		}
		inside, hop.cost = inside+" COST "+name+"."+key, func(e *entity) int { return costOf(e, key) }
	}
	switch p.IntN(4) {
	case 0:
		hop.forward, hop.backward = true, true
		return "-[" + inside + "]-", hop
	case 1:
		hop.backward = true
		return "<-[" + inside + "]-", hop
	default:
		hop.forward = true
		return "-[" + inside + "]->", hop
	}
}

// setCosts gives edges the properties that costOf gives their models.
const setCosts = "MATCH ()-[e]->() SET e.cost = e.id % 4, e.toll = 1 + e.id % 3"

func costOf(e *entity, key string) int {
	if key == "cost" {
		return e.id % 4
	}
	return 1 + e.id%3
}

var quantifiers = [][2]int{{0, 1}, {0, 2}, {1, 1}, {1, 2}, {1, 3}, {2, 2}, {2, 4}, {3, 3}, {0, unbounded}, {1, unbounded}, {1, unbounded}, {2, unbounded}, {3, unbounded}}

const unbounded = 1000

// segment writes what stands between two vertices.
func (p *pathWriter) segment(mayBeUnbounded, isFunction bool) string {
	number := len(p.segments)
	name, bounds := fmt.Sprint("e", number), pick(p.dice, quantifiers...)
	for !mayBeUnbounded && bounds[1] == unbounded || isFunction && bounds[0] > 1 {
		bounds = pick(p.dice, quantifiers...)
	}
	most := strings.TrimPrefix(fmt.Sprint(bounds[1]), fmt.Sprint(unbounded))
	quantifier, s := fmt.Sprintf("{%d,%s}", bounds[0], most), modelSegment{least: bounds[0], most: bounds[1], hops: make([]modelHop, 1)}
	var text string
	switch form := p.IntN(10); {
	case isFunction || form < 2 && !p.isSQL:
		text, s.hops[0] = p.edge(name, fmt.Sprintf("*%d..%s", bounds[0], most))
	case form < 5:
		text, s.hops[0] = p.edge(name, "")
		text += quantifier
	case form < 7:
		text, s.hops[0] = p.edge(name, "")
		s.least, s.most = 1, 1
	default:
		text = " (" + p.group(&s) + ")" + quantifier + " "
	}
	p.segments = append(p.segments, s)
	return text
}

// group writes one repetition of a part in parentheses.
func (p *pathWriter) group(s *modelSegment) string {
	number, size := len(p.segments), pick(p.dice, 1, 1, 2)
	name := func(kind string, position int) string { return fmt.Sprintf("%s%d_%d", kind, number, position) }
	text, acceptsLeft := p.vertex(name("v", 0), 10)
	s.hops = nil
	for i := range size {
		edge, hop := p.edge(name("e", i), "")
		vertex, acceptsRight := p.vertex(name("v", i+1), 10)
		acceptsEdge := hop.accepts
		hop.accepts = func(left, e, right *entity) bool {
			return (i > 0 || acceptsLeft(left)) && acceptsEdge(left, e, right) && acceptsRight(right)
		}
		text, s.hops = text+edge+vertex, append(s.hops, hop)
	}
	switch p.IntN(6) {
	case 0:
		text += fmt.Sprintf(" WHERE %s.x <= %s.x", name("v", 0), name("v", size))
		s.accepts = func(vertices, _ []*entity) bool { return atMost(vertices[0], vertices[size]) }
	case 1:
		text += fmt.Sprintf(" WHERE %s.x <= %s.x", name("e", 0), name("e", size-1))
		s.accepts = func(_, edges []*entity) bool { return atMost(edges[0], edges[size-1]) }
	}
	position := p.IntN(2*size + 1)
	p.show(name([]string{"v", "e"}[position%2], position/2), func(w walk) any {
		items, all := []any{}, [][]*entity{w.vertices, w.edges}[position%2]
		for at := w.start(number); at < w.cuts[number]; at += size {
			items = append(items, all[at+position/2].id)
		}
		return items
	})
	return text
}

// chain writes a whole pattern from a to b.
func (p *pathWriter) chain(segments int, mayBeUnbounded, isFunction bool) string {
	text, acceptsFirst := p.vertex("a", 20)
	p.conditions = append(p.conditions, func(w walk) bool { return acceptsFirst(w.vertices[0]) })
	for i := range segments {
		name := "b"
		if i < segments-1 {
			name = fmt.Sprint("m", i)
			p.show(name, func(w walk) any { return w.vertices[w.cuts[i]].id })
		}
		segment := p.segment(mayBeUnbounded, isFunction)
		vertex, accepts := p.vertex(name, 20)
		text += segment + vertex
		p.conditions = append(p.conditions, func(w walk) bool { return accepts(w.vertices[w.cuts[i]]) })
	}
	return text
}

type wholeCondition struct {
	cypher, sql string
	holds       func(walk) bool
}

func isShunned(e *entity) bool { return e.id%4 == 1 }

func trim(vertices []*entity, first, last int) []*entity {
	return vertices[min(first, len(vertices)-last):max(len(vertices)-last, 0)]
}

func avoids(first, last int) func(walk) bool {
	return func(w walk) bool { return !slices.ContainsFunc(trim(w.vertices, first, last), isShunned) }
}

// wholeConditions read the path p.
var wholeConditions = []wholeCondition{
	{"none(n IN nodes(p) WHERE n.id % 4 = 1)", "", avoids(0, 0)},
	{"NOT any(n IN nodes(p) WHERE n.id IN [1, 5])", "", avoids(0, 0)},
	{"NOT (1 IN [n IN nodes(p) | n.id] OR 5 IN [n IN nodes(p) | n.id])", "", avoids(0, 0)},
	{"all(n IN nodes(p) WHERE NOT EXISTS { (n) WHERE n.id % 4 = 1 })", "", avoids(0, 0)},
	{"all(n IN nodes(p)[1..-1] WHERE NOT n.id IN [1, 5])", "", avoids(1, 1)},
	{"none(n IN tail(nodes(p)) WHERE n.id IN [1, 5])", "", avoids(1, 0)},
	{"none(n IN nodes(p)[..-1] WHERE n.id IN [1, 5])", "", avoids(0, 1)},
	{"NOT a IN nodes(p)[1..]", "", func(w walk) bool { return !slices.Contains(w.vertices[1:], w.vertices[0]) }},
	{"all(n IN nodes(p) WHERE n.x <= b.x)", "", func(w walk) bool {
		return !slices.ContainsFunc(w.vertices, func(v *entity) bool { return !atMost(v, w.last()) })
	}},
	{"all(r IN relationships(p) WHERE r.y > 0)", "", func(w walk) bool {
		return !slices.ContainsFunc(w.edges, func(e *entity) bool { return !above(e, "y", 0) })
	}},
	{"any(n IN nodes(p) WHERE n.id IN [1, 5])", "", func(w walk) bool { return slices.ContainsFunc(w.vertices, isShunned) }},
	{"NOT none(r IN relationships(p) WHERE r.y > 1)", "", func(w walk) bool {
		return slices.ContainsFunc(w.edges, func(e *entity) bool { return above(e, "y", 1) })
	}},
	{"length(p) > 1", "path_length(p) > 1", func(w walk) bool { return len(w.edges) > 1 }},
	{"3 <= length(p)", "3 <= path_length(p)", func(w walk) bool { return len(w.edges) >= 3 }},
	{"length(p) < 3", "path_length(p) < 3", func(w walk) bool { return len(w.edges) < 3 }},
	{"length(p) = 1 + 1", "path_length(p) = 1 + 1", func(w walk) bool { return len(w.edges) == 2 }},
	{"length(p) % 2 = 0", "path_length(p) % 2 = 0", func(w walk) bool { return len(w.edges)%2 == 0 }},
	{"cost(p) <= 3", "cost(p) <= 3", func(w walk) bool { return w.cost <= 3 }},
	{"cost(p) > 2", "cost(p) > 2", func(w walk) bool { return w.cost > 2 }},
	{"a.x <= b.x", "a.x <= b.x", func(w walk) bool { return atMost(w.vertices[0], w.last()) }},
}

// junctionConditions read the vertices within a path that has at least one, or two.
var junctionConditions = []wholeCondition{
	{"m0.x <= b.x", "m0.x <= b.x", func(w walk) bool { return atMost(w.vertices[w.cuts[0]], w.last()) }},
	{"m0.x <= m1.x", "m0.x <= m1.x", func(w walk) bool { return atMost(w.vertices[w.cuts[0]], w.vertices[w.cuts[1]]) }},
}

func (p *pathWriter) wholeCondition(mayReadPath bool) (string, func(walk) bool) {
	choices := slices.Clone(junctionConditions[:len(p.segments)-1])
	if mayReadPath {
		choices = append(choices, wholeConditions...)
	} else {
		choices = append(choices, wholeConditions[len(wholeConditions)-1])
	}
	for {
		switch c := pick(p.dice, choices...); {
		case !p.isSQL:
			return c.cypher, c.holds
		case c.sql != "":
			return c.sql, c.holds
		}
	}
}
