package property

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

// denseGraph has far more edges than vertices, so that counting and combining pay. Its floats are
// multiples of a half, whose sums do not depend on their order.
func denseGraph(d dice, types []string) string {
	vertices := d.between(3, 9)
	value := func() string {
		return fmt.Sprintf("x: %s, y: %s, z: %s", pick(d, "0", "1", "2", "3", "null"), pick(d, "1", "-7", "0.5", "2.5", "null"),
			pick(d, "'a'", "'b'", "null", "4000000000000000000", "-4000000000000000000", "duration('P1DT1S')"))
	}
	var parts []string
	for v := range vertices {
		parts = append(parts, fmt.Sprintf("(v%d%s {id: %[1]d, big: %[3]d, %s})", v, pick(d, ":A", ":A", ":A", ":B", ":A:B", ""), int64(v%3-1)<<61, value()))
	}
	for e := range d.between(4*vertices, 9*vertices) {
		from, to := d.IntN(vertices), d.IntN(vertices)
		if d.chance(30) {
			from = 0
		}
		parts = append(parts, fmt.Sprintf("(v%d)-[:%s {id: %d, %s}]->(v%d)", from, pick(d, types...), 100+e, value(), to))
	}
	if d.chance(30) { // a hub
		for e := range 70 {
			parts = append(parts, fmt.Sprintf("(v1)-[:%s {id: %d}]->(:A {id: %[2]d, x: %d})", types[0], 1000+e, e%3))
		}
	}
	return "CREATE " + strings.Join(parts, ", ")
}

// summary makes a query whose patterns end in an aggregate or DISTINCT.
type summary struct {
	dice
	types           []string
	vertices, edges []string
	hops            int
}

func (s *summary) newVertex() string {
	name := fmt.Sprint("v", len(s.vertices))
	s.vertices = append(s.vertices, name)
	return "(" + name + pick(s.dice, "", "", "", ":A", ":A", ":B") + ")"
}

func (s *summary) arrow(name string) string {
	types := pick(s.dice, ":"+pick(s.dice, s.types...), ":"+pick(s.dice, s.types...), ":"+pick(s.dice, s.types...), ":R|S", "")
	return fmt.Sprintf(pick(s.dice, "-[%s]->", "-[%s]->", "<-[%s]-", "<-[%s]-", "-[%s]-"), name+types)
}

// hop mostly goes on from the latest vertex, and now and then closes a cycle.
func (s *summary) hop() string {
	from, edge := s.vertices[len(s.vertices)-1], fmt.Sprint("e", len(s.edges))
	if s.chance(35) {
		from = pick(s.dice, s.vertices...)
	}
	s.edges, s.hops = append(s.edges, edge), s.hops+1
	if len(s.vertices) > 1 && s.chance(20) {
		return "(" + from + ")" + s.arrow(edge) + "(" + pick(s.dice, s.vertices...) + ")"
	}
	return "(" + from + ")" + s.arrow(edge) + s.newVertex()
}

func (s *summary) entity() string {
	if len(s.edges) > 0 && s.chance(15) {
		return pick(s.dice, s.edges...)
	}
	return pick(s.dice, s.vertices[0], s.vertices[len(s.vertices)-1], pick(s.dice, s.vertices...))
}

func (s *summary) subquery() string {
	one, other := pick(s.dice, s.vertices...), pick(s.dice, s.vertices...)
	return pick(s.dice,
		"("+one+")"+s.arrow("")+"("+other+")",
		"("+one+")"+s.arrow("")+"(:B)",
		"("+one+")"+s.arrow("")+"()"+s.arrow("")+"("+other+")",
		"("+one+")"+s.arrow("")+"(w)"+s.arrow("")+"(:A) WHERE w.x > 1",
		"(:B)"+s.arrow("")+"({x: 1})")
}

func (s *summary) condition() string {
	switch s.IntN(8) {
	case 0:
		return s.entity() + ".x < 3"
	case 1:
		return s.entity() + ".id <> " + s.entity() + ".id"
	case 2:
		return s.entity() + ".id % 4 < 3" // which might fail, and so is rechecked
	case 3:
		return "6 / " + s.entity() + ".x > 2" // which does fail, unless the row is dropped
	case 4:
		return "COUNT { " + s.subquery() + " } % 3 < 2"
	default:
		return pick(s.dice, "", "NOT ") + "EXISTS { " + s.subquery() + " }"
	}
}

func (s *summary) call() string {
	return fmt.Sprintf(pick(s.dice, "count(*)%.0s", "count(*)%.0s", "count(%s)", "count(%s.x)", "sum(%s.x)", "sum(%s.x)", "sum(%s.y)", "sum(%s.big)", "sum(%s.z)",
		"avg(%s.x)", "avg(%s.y)", "avg(6 / %s.x)", "max(%s.x)", "min(%s.y)", "max(%s.z)", "count(DISTINCT %s.x)", "sum(%s.x + 1)", "sum(6 / %s.x)", "max(6 / coalesce(%s.x, 0))", "size(collect(%s.x))"), s.entity())
}

func (s *summary) query() string {
	text := pick(s.dice, "", "", "", "UNWIND [1, 1, 2] AS u ", "UNWIND ['a', 'a'] AS u ")
	var items []string
	if text != "" && s.chance(50) {
		items = append(items, "u")
	}
	text += "MATCH " + s.newVertex() + ", " + s.hop()
	for most := s.between(2, 4); s.hops < most; {
		joint := pick(s.dice, ", ", ", ", ", ", "\nMATCH ", "\nMATCH ", "\nOPTIONAL MATCH ")
		if joint != ", " && s.chance(30) {
			text += " WHERE " + s.condition()
		}
		text += joint + s.hop()
	}
	if s.chance(35) {
		text += " WHERE " + s.condition()
	}
	if s.chance(8) {
		text += "\nCALL (*) { MATCH (c:B) WHERE c.x " + pick(s.dice, "> 0", "= v0.x") + " RETURN " + pick(s.dice, "c.id", "max(c.id)") + " AS called }"
		items = append(items, "called")
	}
	for i := range pick(s.dice, 0, 0, 1, 1, 2) {
		items = append(items, fmt.Sprintf("%s.%s AS k%d", s.entity(), pick(s.dice, "id", "x"), i))
	}
	if len(items) > 0 && s.chance(15) {
		return text + "\nRETURN DISTINCT " + strings.Join(items, ", ")
	}
	for i := range s.between(1, 3) {
		items = append(items, fmt.Sprintf("%s AS a%d", s.call(), i))
	}
	return text + "\nRETURN " + strings.Join(items, ", ")
}

var policies = []string{"CREATE POLICY p FOR (n:A) USING (n.id % 3 <> 2)", "CREATE POLICY q FOR ()-[e:R]-() USING (e.id % 2 = 0)"}

// circumstances returns statements that change how the graph is read, and those that undo them.
func circumstances(d dice) (before, after []string) {
	before = []string{fmt.Sprint("SET batch_rows = ", pick(d, 1, 3, 1024, 1024)), "SET work_mem = " + pick(d, "'64kB'", "'4MB'")}
	switch d.IntN(8) {
	case 0:
		return append(before, "BEGIN", "MATCH ()-[e {x: 1}]->() DELETE e", "MATCH (v {x: 2}) SET v:B"), []string{"ROLLBACK"}
	case 1:
		return append(before, "SET ROLE reader"), []string{"RESET ROLE"}
	default:
		return before, nil
	}
}

func TestPlansGiveWhatPlainPlansGive(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE ROLE reader")
	seen := map[string]int{}
	runTrials(t, 1200, 60_000, func(d dice) verdict {
		types := []string{"R", "S", "T"}
		if d.chance(20) { // more than a vertex keeps apart
			types = append(types, "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8")
		}
		setup := append([]string{"DROP GRAPH main", denseGraph(d, types)}, policies...)
		before, after := circumstances(d)
		text := (&summary{dice: d, types: types}).query()
		runAll(db, setup)
		for _, line := range db.Query("EXPLAIN " + text).Rows {
			seen[operatorName.FindString(strings.TrimSpace(line[0].(string)))]++
		}
		answerWith := func(plain string) []string {
			db.Set("plain_plans", plain)
			runAll(db, before)
			defer runAll(db, after)
			return answer(t, db, text)
		}
		want, got := answerWith("on"), answerWith("off")
		if want == nil || got == nil {
			return verdict{}
		}
		if problem := difference("rows", want, got); problem != "" {
			return verdict{fault: fmt.Sprintf("%s;\n%s\n%s", text, problem, strings.Join(slices.Concat(before, setup), ";\n"))}
		}
		return verdict{telling: len(want) > 1 && !slices.Contains(want, "failed")}
	})
	for _, operator := range []string{"Count", "Count into", "Optional count", "Combine", "Intersect", "With"} {
		assert.Greater(t, seen[operator], 10, "too few plans have %s", operator)
	}
}

var operatorName = regexp.MustCompile(`^\w+( into| count)?`)

func runAll(db *harness.DB, statements []string) {
	for _, statement := range statements {
		db.Query(statement)
	}
}

// answer is nil if the query takes too long. Which of several errors comes first depends on the plan.
func answer(t *testing.T, db *harness.DB, text string) []string {
	result, failure := tryWithin(t, db, client.Statement{Text: text}, 1_000_000)
	switch {
	case failure == nil:
		return append(showRows(result.Rows, false), "succeeded")
	case failure.Class == string(fault.Cancelled):
		return nil
	default:
		return []string{"failed"}
	}
}
