package property

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebbgraph/ebb/agtype"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

const (
	enumeratorSteps = 30_000
	// longestWalk is how far the enumerator follows an unbounded WALK. Nothing is compared beyond it.
	longestWalk = 5
)

type pathSelector struct {
	text string
	// count is 0 for every path.
	count                      int
	byGroups, byCost, anyOrder bool
}

var pathSelectors = []pathSelector{
	{text: ""}, {text: ""}, {text: ""}, {text: "ALL"},
	{text: "ANY", count: 1, anyOrder: true},
	{text: "ANY 2", count: 2, anyOrder: true},
	{text: "ANY SHORTEST", count: 1},
	{text: "SHORTEST 3", count: 3},
	{text: "ALL SHORTEST", count: 1, byGroups: true},
	{text: "SHORTEST 2 GROUPS", count: 2, byGroups: true},
	{text: "ANY CHEAPEST", count: 1, byCost: true},
	{text: "CHEAPEST 3", count: 3, byCost: true},
}

// pathTrial is one pattern on one graph.
type pathTrial struct {
	pathWriter
	pathSelector
	// before binds a and b beforehand, and pattern is what follows MATCH.
	before, pattern string
	// after is a condition that comes after the selection, or nil.
	after func(walk) bool
	// reach is the greatest length or cost up to which the enumerator finds every path.
	reach int
}

func newPathTrial(d dice, g *graph) *pathTrial {
	p := &pathTrial{pathWriter: pathWriter{dice: d, isSQL: d.chance(30)}, pathSelector: pick(d, pathSelectors...), reach: unbounded}
	mode := pick(d, "", "", "", "WALK", "TRAIL", "ACYCLIC", "SIMPLE")
	function := ""
	if !p.isSQL && d.chance(15) {
		function, mode = pick(d, "shortestPath", "allShortestPaths"), ""
		p.pathSelector = pathSelector{count: 1, byGroups: function != "shortestPath"}
		p.conditions = append(p.conditions, func(w walk) bool { return len(w.edges) == 0 || w.vertices[0] != w.last() })
	}
	isWalk := mode == "WALK" || mode == "" && p.isSQL
	p.uniqueEdges, p.uniqueVertices, p.mayBeLoop = mode == "TRAIL" || !isWalk && !p.isSQL, mode == "ACYCLIC" || mode == "SIMPLE", mode == "SIMPLE"
	p.hasCosts, p.leastCostIsOne = p.byCost || d.chance(10), isWalk
	segments := pick(d, 1, 1, 1, 2, 2, 3)
	if function != "" {
		segments = 1
	}
	chain := p.chain(segments, !isWalk || p.count > 0, function != "")
	isEndless := isWalk && slices.ContainsFunc(p.segments, func(s modelSegment) bool { return s.most == unbounded })
	if isEndless {
		p.reach = longestWalk
	}
	where := p.pinEnds(g)
	switch {
	case function != "":
		p.pattern = "p = " + function + "(" + chain + ")"
		for range d.IntN(3) {
			text, holds := p.wholeCondition(true)
			where, p.conditions = append(where, text), append(p.conditions, holds)
		}
	case d.chance(40):
		text, holds := p.wholeCondition(!isEndless)
		p.pattern, p.conditions = fmt.Sprintf("%s %s (p = %s WHERE %s)", p.text, mode, chain, text), append(p.conditions, holds)
	default:
		p.pattern = fmt.Sprintf("p = %s %s %s", p.text, mode, chain)
	}
	// After a selection that may keep any of several paths, a condition would have no one answer.
	if function == "" && d.chance(30) {
		if text, holds := p.wholeCondition(true); p.count == 0 || p.byGroups {
			where, p.after = append(where, text), holds
		}
	}
	if len(where) > 0 {
		p.pattern += " WHERE " + strings.Join(where, " AND ")
	}
	return p
}

// pinEnds decides which ends are known before the search, and returns the conditions for that.
func (p *pathTrial) pinEnds(g *graph) (where []string) {
	first, last := pick(p.dice, g.vertices...), pick(p.dice, g.vertices...)
	if p.chance(25) {
		where = append(where, fmt.Sprint("a.id = ", first.id))
		p.conditions = append(p.conditions, func(w walk) bool { return w.vertices[0] == first })
	}
	if p.chance(25) {
		where = append(where, fmt.Sprint("b.id = ", last.id))
		p.conditions = append(p.conditions, func(w walk) bool { return w.last() == last })
	}
	if !p.isSQL {
		p.before = pick(p.dice, "", "", "MATCH (a) ", "MATCH (b) ", "MATCH (a) MATCH (b) ", "MATCH (b) MATCH (a) ")
	}
	return where
}

func (p *pathTrial) measure(w walk) int {
	if p.byCost {
		return w.cost
	}
	return len(w.edges)
}

// partition is the paths between two ends: those that the selector may keep, best first, and how many it must.
type partition struct {
	allowed []walk
	wanted  int
}

func (p *pathTrial) partitions(found []walk) map[[2]int]partition {
	byEnds, partitions := map[[2]int][]walk{}, map[[2]int]partition{}
	for _, w := range found {
		if ends := [2]int{w.vertices[0].id, w.last().id}; p.measure(w) <= p.reach {
			byEnds[ends] = append(byEnds[ends], w)
		}
	}
	for ends, walks := range byEnds {
		slices.SortStableFunc(walks, func(a, b walk) int { return p.measure(a) - p.measure(b) })
		wanted := len(walks)
		if p.byGroups {
			groups := slices.CompactFunc(slices.Clone(walks), func(a, b walk) bool { return len(a.edges) == len(b.edges) })
			longest := len(groups[min(p.count, len(groups))-1].edges)
			walks = slices.DeleteFunc(walks, func(w walk) bool { return len(w.edges) > longest })
		} else if p.count > 0 {
			wanted = min(wanted, p.count)
		}
		if p.after != nil {
			walks = slices.DeleteFunc(walks, func(w walk) bool { return !p.after(w) })
		}
		if len(walks) > 0 {
			partitions[ends] = partition{walks, min(wanted, len(walks))}
		}
	}
	return partitions
}

func (p *pathTrial) statement(distinct, columns string) string {
	if p.isSQL {
		return fmt.Sprintf("SELECT %s * FROM GRAPH_TABLE (main MATCH %s COLUMNS (%s))", distinct, p.pattern, columns)
	}
	return fmt.Sprintf("%sMATCH %s RETURN %s %s", p.before, p.pattern, distinct, columns)
}

// modelID replaces the entities in a value with their ids in the model.
func modelID(value any) any {
	switch v := value.(type) {
	case agtype.Vertex:
		return int(v.Properties["id"].(int64))
	case agtype.Edge:
		return int(v.Properties["id"].(int64))
	case int64:
		return int(v)
	case []any:
		ids := make([]any, len(v))
		for i, item := range v {
			ids[i] = modelID(item)
		}
		return ids
	default:
		return v
	}
}

// askPaths returns a statement for the paths themselves, and a check of its rows.
func (p *pathTrial) askPaths(partitions map[[2]int]partition) (string, func(rows [][]any) string) {
	columns := []string{"a", "b", "relationships(p)", "cost(p)", "nodes(p)"}
	if p.isSQL {
		columns[2], columns[4] = "edges(p)", "vertices(p)"
	}
	rowOf := func(w walk) string {
		row := []any{w.vertices[0].id, w.last().id, append([]any{}, idsOf(w.edges)...), w.cost, idsOf(w.vertices)}
		for _, value := range p.values {
			row = append(row, value(w))
		}
		return show(row)
	}
	return p.statement("", strings.Join(append(columns, p.shown...), ", ")), func(rows [][]any) string {
		// Where the rows do not show how a path is divided among the segments, it may come once for each way.
		left, measures := map[string]int{}, map[[2]int][]int{}
		for _, part := range partitions {
			for _, w := range part.allowed {
				left[rowOf(w)]++
			}
		}
		for _, given := range rows {
			row := modelID(given).([]any)
			ends, measure := [2]int{row[0].(int), row[1].(int)}, len(row[2].([]any))
			if p.byCost {
				measure = row[3].(int)
			}
			if measure > p.reach {
				continue
			}
			left[show(row)]--
			if left[show(row)] < 0 {
				return show(row) + " is not a path that may be selected, or comes too often"
			}
			measures[ends] = append(measures[ends], measure)
		}
		for ends, part := range partitions {
			var want []int
			for _, w := range part.allowed[:part.wanted] {
				want = append(want, p.measure(w))
			}
			slices.Sort(measures[ends])
			if len(want) != len(measures[ends]) || !p.anyOrder && !slices.Equal(want, measures[ends]) {
				return fmt.Sprintf("between %v: want paths of %v, got %v", ends, want, measures[ends])
			}
		}
		return ""
	}
}

// askEnds is askPaths for a statement that needs only some of the ends.
func (p *pathTrial) askEnds(partitions map[[2]int]partition) (string, func(rows [][]any) string) {
	kept := pick(p.dice, []int{0, 1}, []int{0, 1}, []int{0}, []int{1})
	var columns []string
	for _, end := range kept {
		columns = append(columns, []string{"a.id AS first", "b.id AS last"}[end])
	}
	text := p.statement("DISTINCT", strings.Join(columns, ", "))
	if !p.isSQL && len(kept) == 2 && p.chance(50) {
		text = fmt.Sprintf("MATCH (a), (b) WHERE EXISTS { MATCH %s } RETURN a.id, b.id", p.pattern)
	}
	var want [][]any
	for ends := range partitions {
		var row []any
		for _, end := range kept {
			row = append(row, ends[end])
		}
		want = append(want, row)
	}
	return text, func(rows [][]any) string {
		return difference("ends", slices.Compact(showRows(want, false)), showRows(rows, false))
	}
}

// pathPolicies hide what isHidden says.
var pathPolicies = []string{
	"CREATE POLICY vertices FOR (v:B) USING (v.id % 3 <> 0)", "CREATE POLICY edges FOR ()-[e:R]-() USING (e.id % 5 <> 0)", "SET ROLE reader",
}

func isHidden(e *entity) bool {
	if e.from == nil {
		return e.has("B") && e.id%3 == 0
	}
	return e.has("R") && e.id%5 == 0 || isHidden(e.from) || isHidden(e.to)
}

func TestPathsAreThoseThatAnEnumeratorFinds(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE ROLE reader")
	runTrials(t, 1200, 60_000, func(d dice) verdict {
		size := d.between(2, 6)
		g := newGraph(d, size, d.between(size, min(2*size+1, 10)), 0)
		g.setup = append(g.setup, setCosts, fmt.Sprint("SET batch_rows = ", pick(d, 1, 3, 1024)))
		vertices, edges := g.vertices, g.edges
		if d.chance(25) {
			g.setup = append(g.setup, pathPolicies...)
			vertices, edges = slices.DeleteFunc(slices.Clone(g.vertices), isHidden), slices.DeleteFunc(slices.Clone(g.edges), isHidden)
		}
		var (
			p *pathTrial
			e enumerator
		)
		for tries := 0; tries < 3 && (len(e.found) == 0 || e.steps < 0); tries++ {
			p = newPathTrial(d, g)
			e = enumerator{modelPath: p.modelPath, vertices: vertices, edges: edges, longest: p.reach, steps: enumeratorSteps}
			e.run()
		}
		if e.steps < 0 {
			return verdict{}
		}
		partitions, ask := p.partitions(e.found), p.askPaths
		if p.reach == unbounded && d.chance(40) {
			ask = p.askEnds
		}
		text, check := ask(partitions)
		db.Query("RESET ROLE")
		g.load(db)
		result, failure := tryWithin(t, db, client.Statement{Text: text}, 2000*enumeratorSteps)
		problem := fmt.Sprint(failure)
		if failure == nil {
			problem = check(result.Rows)
		}
		if problem != "" {
			return verdict{fault: fmt.Sprintf("%s\n%s;\n%s", g, text, problem)}
		}
		return verdict{telling: len(partitions) > 0}
	})
}
