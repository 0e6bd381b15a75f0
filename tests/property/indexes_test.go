package property

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func indexedTest(d dice, key string) string {
	value := func() string {
		return pick(d, "0", "1", "1", "2", "2.0", "3", "1.5", "'a'", "'ab'", "null", "row", "row", "[1]", "2 / (row - 1)")
	}
	if d.chance(12) {
		return fmt.Sprintf("v.%s IN [%s, %s]", key, value(), value())
	}
	return "v." + key + pick(d, " = ", " = ", " = ", " = ", " < ", " <= ", " > ", " >= ", " STARTS WITH ") + value()
}

func indexedCondition(d dice) string {
	var operands []string
	for range pick(d, 1, 1, 2, 3) {
		keys := pick(d, "a", "b", "c", "ab", "ab", "bc", "ac", "abb", "abc")
		tests := make([]string, len(keys))
		for i := range keys {
			tests[i] = indexedTest(d, keys[i:i+1])
		}
		operands = append(operands, strings.Join(tests, " AND "))
	}
	return strings.Join(operands, " OR ")
}

func TestIndexesFindWhatScansFind(t *testing.T) {
	db := harness.Open(t)
	plans := map[string]int{}
	runTrials(t, 600, 30_000, func(d dice) verdict {
		const values = "[0, 1, 1, 1, 2, 2.0, 3, 1.5, 'a', 'ab', 'b', null, [1]]"
		setup := []string{"DROP GRAPH main", fmt.Sprintf(`UNWIND range(1, 150) AS i
			CREATE (:V {id: i, a: %s[i * %d %% 13], b: %[1]s[i / %[3]d %% 13], c: %[1]s[i * i %% 17]})`, values, d.between(1, 12), d.between(2, 9))}
		runAll(db, setup)
		text := pick(d, "UNWIND [2, 1] AS row ", "UNWIND [2, 3] AS row ", "") + "MATCH (v:V) WHERE " + indexedCondition(d)
		if !strings.HasPrefix(text, "UNWIND") {
			text = strings.ReplaceAll(text, "row", "2")
		}
		ordered := d.chance(30)
		if ordered { // toString would tell 2 from 2.0, which sort as equals
			text += " WITH v.b AS b ORDER BY b" + pick(d, "", " DESC") + " RETURN collect(CASE b WHEN 2 THEN 2 ELSE b END)"
		} else {
			text += " RETURN v.id"
		}
		want := answer(t, db, strings.Replace(text, " WHERE ", " WITH * SKIP 0 WHERE ", 1))
		for _, keys := range []string{"v.a", "v.b", "v.c", "v.a, v.b", "v.b, v.c"} {
			if d.chance(65) {
				setup = append(setup, "CREATE INDEX FOR (v:V) ON ("+keys+")")
				db.Query(setup[len(setup)-1])
			}
		}
		plan := fmt.Sprint(db.Query("EXPLAIN " + text).Rows)
		for _, mark := range []string{" at ", ", and in ", "or if shorter"} {
			plans[mark] += strings.Count(plan, mark)
		}
		// An index spares the rows that would fail, so a scan's error proves nothing.
		if want[0] == "failed" {
			return verdict{}
		}
		if problem := difference("rows", want, answer(t, db, text)); problem != "" {
			return verdict{fault: fmt.Sprintf("%s;\n%s\n%s\n%s", strings.Join(setup, ";\n"), text, plan, problem)}
		}
		return verdict{telling: len(want) > 1}
	})
	for mark, count := range plans {
		assert.Greater(t, count, 10, "too few plans have %q", mark)
	}
}
