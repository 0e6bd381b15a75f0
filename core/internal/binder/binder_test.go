package binder_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/internal/ast"
	"github.com/ebbgraph/ebb/core/internal/binder"
	"github.com/ebbgraph/ebb/core/internal/parser"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/plan"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

var procedures = []*function.Procedure{
	{Name: "shop.tidy"},
	{
		Name:    "shop.stock",
		Params:  []function.Param{{Name: "aisle", Type: datum.TypeString}, {Name: "least", Type: datum.TypeFloat, Optional: true}},
		Columns: []function.Param{{Name: "item", Type: datum.TypeString}, {Name: "amount", Type: datum.TypeInt}},
	},
}

// compile returns neither a plan nor an error for a statement that is not a query.
func compile(text string) (statement *plan.Statement, err *fault.Error) {
	err = fault.Catch(func() {
		if query, ok := parser.Parse(text, nil).(*ast.Query); ok {
			statement = binder.Bind(query, func() []*function.Procedure { return procedures }, nil)
		}
	})
	return statement, err
}

func mustCompile(t *testing.T, text string) *plan.Statement {
	t.Helper()
	statement, err := compile(text)
	require.Nil(t, err)
	return statement
}

// A file in testdata has comments, and queries of one line. Indented below each is
// its plan, or a caret and its error.
func readScripts(t testing.TB) map[string]string {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	scripts := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		scripts[path] = string(content)
	}
	return scripts
}

func isQuery(line string) bool { return !strings.ContainsAny(line[:1], " ^#\n") }

func outcome(t *testing.T, query string) string {
	statement, err := compile(query)
	if err != nil {
		return fmt.Sprintf("%*s\n  %s %s: %s\n", err.Offset+1, "^", err.Class, err.Code, err.Message)
	}
	checkPlan(t, query, statement)
	return "  " + strings.Join(printer{statement}.lines(), "\n  ") + "\n"
}

func TestScripts(t *testing.T) {
	for path, script := range readScripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var got strings.Builder
			for line := range strings.Lines(script) {
				if isQuery(line) {
					got.WriteString(line + outcome(t, strings.TrimSuffix(line, "\n")))
				} else if line[0] == '#' || line[0] == '\n' {
					got.WriteString(line)
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o644))
				return
			}
			assert.Equal(t, script, got.String())
		})
	}
}

func TestTypes(t *testing.T) {
	for expr, want := range map[string]datum.Type{
		"null": datum.TypeNull, "1 + 2": datum.TypeInt, "1 / 2.0": datum.TypeFloat, "2 ^ 2": datum.TypeFloat,
		"-(1)": datum.TypeInt, "'a' + 'b'": datum.TypeString, "[1] + [2]": datum.TypeList,
		"'a' + $x": datum.TypeAny, "1 * $x": datum.TypeAny, "{a: 1} - 'a'": datum.TypeAny,
		"{a: 1}.a": datum.TypeAny, "[1][0]": datum.TypeAny, "$x[..1]": datum.TypeList, "1 < 2 < $x": datum.TypeBool,
		"CASE WHEN $x THEN 1 ELSE 'a' END":     datum.TypeInt | datum.TypeString,
		"CASE $x + 1 WHEN 1 THEN 1.5 END":      datum.TypeFloat,
		"coalesce(null, 1, [])":                datum.TypeInt | datum.TypeList,
		"reduce(t = 0, x IN [] | toString(t))": datum.TypeInt | datum.TypeString,
		"COUNT { () }":                         datum.TypeInt,
		"shortestPath(()-[*]-())":              datum.TypePath,
		"count(*)":                             datum.TypeInt,
	} {
		statement := mustCompile(t, "RETURN "+expr)
		assert.Equal(t, want, statement.Slots[statement.Columns[0].Slot].Type, expr)
	}
}

func TestParametersAreListedAtTheirFirstUse(t *testing.T) {
	statement := mustCompile(t, "RETURN $b, $a + $b, $0, $`x y`")
	assert.Equal(t, []string{"b 7", "a 11", "0 20", "x y 24"},
		each(statement.Parameters, func(e *plan.Expr) string { return fmt.Sprint(e.Name, " ", e.Offset) }))
}

func TestStepsOfOneClauseShareIt(t *testing.T) {
	steps := mustCompile(t, "MERGE (n) ON MATCH SET n.a = 1 ON CREATE SET n.a = 0 RETURN n.a ORDER BY n.b").Body.Steps
	merge := steps[0].(*plan.Merge)
	assert.Equal(t, &plan.Clause{Keyword: "MERGE"}, merge.Clause)
	assert.Same(t, merge.Clause, merge.Match.Steps[0].Source())
	assert.Same(t, merge.Clause, merge.Create.Steps[0].Source())
	assert.Equal(t, &plan.Clause{Keyword: "ON MATCH", Offset: 10}, merge.Match.Steps[1].Source())
	assert.Equal(t, &plan.Clause{Keyword: "ON CREATE", Offset: 31}, merge.Create.Steps[1].Source())
	assert.Equal(t, &plan.Clause{Keyword: "RETURN", Offset: 53}, steps[1].Source())
	assert.Same(t, steps[1].Source(), steps[3].Source())
}

// repeat joins count copies of a format, in which %[1]d is the copy's number.
func repeat(format, separator string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

var largeStatements = map[string]func(n int) string{
	"dump": func(n int) string {
		return "CREATE (hub) " + repeat("CREATE (v%[1]d:V {id: %[1]d})-[:T]->(hub)", "\n", n)
	},
	"maps":  func(n int) string { return "UNWIND [" + repeat("{id: %[1]d, name: 'v'}", ", ", n) + "] AS m RETURN m" },
	"stars": func(n int) string { return repeat("WITH *, $p%[1]d AS v%[1]d", " ", n) + " RETURN *" },
	"calls": func(n int) string { return repeat("CALL (*) { RETURN 1 AS v%[1]d }", " ", n) + " RETURN 1" },
	"keys":  func(n int) string { return "MATCH (n {" + repeat("k%[1]d: 1", ", ", n) + "}) RETURN n" },
	"groups": func(n int) string {
		return "MATCH (n) RETURN " + repeat("n.k%[1]d, n.k%[1]d + sum(n.v + %[1]d)", ", ", n) + " ORDER BY " + repeat("sum(n.v + %[1]d)", ", ", n)
	},
}

func bytesToCompile(t *testing.T, text string) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustCompile(t, text)
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestMemoryGrowsInProportionToTheText(t *testing.T) {
	for name, statement := range largeStatements {
		assert.Less(t, bytesToCompile(t, statement(8000))/bytesToCompile(t, statement(2000)), 6.0, name)
	}
}

func TestTheDeepestStatementsBind(t *testing.T) {
	nest := func(before, inner, after string, depth int) string {
		return strings.Repeat(before, depth) + inner + strings.Repeat(after, depth)
	}
	for _, text := range []string{
		"RETURN $a" + strings.Repeat(" + 1", parser.MaxExpressionDepth-1),
		"RETURN " + nest("[", "$a"+strings.Repeat(" + 1", parser.MaxExpressionDepth-parser.MaxNesting-1), "]", parser.MaxNesting),
		"RETURN " + nest("$a OR $a AND $a = $a + coalesce(", "$a", ")", parser.MaxNesting-1),
		"RETURN " + nest("EXISTS { MATCH ()-[* {k: 1}]-() WHERE ", "true", "}", parser.MaxNesting-2),
		nest("CALL { ", "CREATE ()", "}", parser.MaxNesting-1),
	} {
		checkPlan(t, text, mustCompile(t, text))
	}
}

func TestStarsCannotMultiplyWithoutLimit(t *testing.T) {
	_, err := compile("WITH " + repeat("1 AS v%[1]d", ", ", 5000) + strings.Repeat(" WITH DISTINCT *", 401) + " RETURN 1")
	require.NotNil(t, err)
	assert.Equal(t, fault.Limit, err.Class)
}

const pointRead = "MATCH (n:V {id: $id}) RETURN n.name"

func TestSmallStatementsAllocateLittle(t *testing.T) {
	for text, most := range map[string]float64{"RETURN 1": 25, pointRead: 55} {
		assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { mustCompile(t, text) }), most, text)
	}
}

func BenchmarkCompile(b *testing.B) {
	texts := map[string]string{"point read": pointRead}
	for name, statement := range largeStatements {
		texts[name] = statement(5000)
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := compile(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzCompile(f *testing.F) {
	for _, script := range readScripts(f) {
		for line := range strings.Lines(script) {
			if isQuery(line) {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		statement, err := compile(text)
		if err != nil {
			require.True(t, err.Offset >= 0 && err.Offset <= len(text), "%v is at %d", err, err.Offset)
			require.NotContains(t, err.Message, "expected ,")
		} else if statement != nil {
			checkPlan(t, text, statement)
		}
	})
}
