package limits

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

// The limits are written out, since users rely on them and none may shrink unnoticed.
const mostNesting = 200

func nested(n int, opening, inner, closing string) string {
	return strings.Repeat(opening, n) + inner + strings.Repeat(closing, n)
}

func TestAtAndPastEachLimit(t *testing.T) {
	returning := func(opening, inner, closing string) func(int) string {
		return func(n int) string { return "RETURN " + nested(n, opening, inner, closing) }
	}
	for _, c := range []struct {
		name      string
		limit     int
		statement func(n int) string
		want      string
		cause     string
	}{
		{"bytes", 16 << 20, func(n int) string { return "RETURN 1" + strings.Repeat(" ", n-8) }, "1", "16 MB"},
		{"parentheses", mostNesting, returning("(", "1", ")"), "1", "200"},
		{"lists", mostNesting, returning("[", "1", "]"), nested(mostNesting, "[", "1", "]"), "200"},
		{"maps", mostNesting, returning("{k: ", "1", "}"), nested(mostNesting, `{"k": `, "1", "}"), "200"},
		{"calls", mostNesting, returning("abs(", "-1", ")"), "1", "200"},
		{"NOT", mostNesting, returning("NOT ", "true", ""), "true", "200"},
		{"CASE", mostNesting, returning("CASE WHEN true THEN ", "1", " END"), "1", "200"},
		{"subqueries", mostNesting / 2, func(n int) string { return "RETURN " + nested(n, "(EXISTS { RETURN ", "1", " AS x })") }, "true", "200"},
		{"operations", 1000, func(n int) string { return "WITH 1 AS x RETURN x" + strings.Repeat(" + x", n-1) }, "1000", "1000"},
		{"clauses", 20_000, func(n int) string { return "WITH 0 AS x " + strings.Repeat("WITH x + 1 AS x ", n-2) + "RETURN x" }, "19998", "20000"},
		{"pattern elements", 1000, func(n int) string { return "MATCH ()" + strings.Repeat(", ()", n-1) + " RETURN count(*)" }, "1", "1000"},
		{"depth of a value", mostNesting, func(n int) string { return fmt.Sprintf("RETURN reduce(l = 1, i IN range(1, %d) | [l])", n) },
			nested(mostNesting, "[", "1", "]"), "200"},
	} {
		t.Run(c.name, func(t *testing.T) {
			db := harness.Open(t)
			db.Query("CREATE ()")
			assertError(t, db.Fail(c.statement(c.limit+1)), "LimitExceeded", c.cause)
			assert.Equal(t, [][]string{{c.want}}, db.Texts(c.statement(c.limit)))
		})
	}
}

func TestNestedUncorrelatedSubqueriesEachRunOnce(t *testing.T) {
	const depth = 60
	db := harness.Open(t)
	db.Query("CREATE (), ()")
	db.Set("statement_timeout", "1min")
	for _, subquery := range []string{"EXISTS { MATCH (v%d) WHERE %s }", "COUNT { MATCH (v%d) WHERE %s } > 0"} {
		condition := "false"
		for level := range depth {
			condition = fmt.Sprintf(subquery, level, condition)
		}
		result := db.Query("RETURN " + condition + " AS found")
		assert.Equal(t, [][]any{{false}}, result.Rows)
		assert.Less(t, result.Work, int64(1000*depth))
	}
}

func TestLimitOnTokens(t *testing.T) {
	const most = 2_000_000
	db := harness.Open(t)
	list := "[" + strings.Repeat("1,", most/2-4) + "1]"
	assertError(t, db.Fail("RETURN size("+list+") AS n"), "LimitExceeded", "tokens")
	assert.Equal(t, int64(3-most/2), db.Value("RETURN -size("+list+")"))
}

func TestFarPastTheLimits(t *testing.T) {
	const far = 200_000
	db := harness.Open(t)
	for _, statement := range []string{
		"RETURN " + strings.Repeat("(", far),
		"RETURN " + strings.Repeat("- ", far) + "1",
		"RETURN " + strings.Repeat("CASE ", far),
		"RETURN {}" + strings.Repeat(".k", far),
		"RETURN []" + strings.Repeat("[0]", far),
		"RETURN 1" + strings.Repeat(" IS NULL", far),
		"RETURN 2" + strings.Repeat(" ^ 1", far),
		"MATCH (v:" + strings.Repeat("!", far) + "A) RETURN v",
		"MATCH ()" + strings.Repeat("--()", far/4) + " RETURN 1",
		strings.Repeat("CALL { ", far),
		"RETURN reduce(m = 1, i IN range(1, 1000000) | {k: m})",
		"RETURN reduce(l = [1], i IN range(1, 100) | [l, l])",
		"RETURN size(range(1, 9223372036854775807) + [1])",
	} {
		assert.Equal(t, "LimitExceeded", db.Fail(statement).Class, "%.60s", statement)
	}
	assert.Equal(t, int64(1), db.Value("RETURN 1"))
}

func TestDeepestValueIsStoredAndCompared(t *testing.T) {
	var deep any = int64(1)
	for range mostNesting - 1 { // the map of properties, or of parameters, is one more
		deep = []any{deep}
	}
	db, params := harness.Open(t), harness.Params{"deep": deep}
	db.Query("UNWIND [1, 2] AS i MERGE (:V {k: $deep})", params)
	assert.Equal(t, deep, db.Value("MATCH (v:V) WHERE v.k = $deep RETURN DISTINCT v.k ORDER BY v.k", params))
	assert.Contains(t, db.Texts("MATCH p = (v:V) RETURN [p]")[0][0], nested(mostNesting-1, "[", "1", "]"))
	assert.Equal(t, "LimitExceeded", db.Fail("RETURN [[$deep]]", params).Class)
}
