package property

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebbgraph/ebb/tests/harness"
)

// numberColumns are expressions of i. Most are of one kind, so that they make typed vectors, and some only nearly.
var numberColumns = []string{
	"i % 7", "i - 20", "1 + i % 3", "i * 0.5 - 4", "1.0 / (i % 9)", "(i % 5) / 0.0", "9007199254740990 + i % 6", "9007199254740992.0", "3037000499 - i % 2", "2147483647 - i", "2147483600 + i",
	"9223372036854775807 - i % 4", "-9223372036854775807 - i % 2", "CASE i WHEN 33 THEN null ELSE i END", "CASE i WHEN 33 THEN 2.0 ELSE i END",
}

func arithmetic(d dice, depth int) string {
	if depth == 0 || d.chance(35) {
		return pick(d, "v.a", "v.b", "v.c", "w.a", "x", "x", "0", "1", "3", "(-1)", "2.5", "LARGE")
	}
	return "(" + arithmetic(d, depth-1) + pick(d, " + ", " - ", " * ", " / ", " % ") + arithmetic(d, depth-1) + ")"
}

// Batches of one row are too small for typed vectors.
func TestTypedVectorsGiveWhatValuesGive(t *testing.T) {
	db := harness.Open(t)
	runTrials(t, 400, 20_000, func(d dice) verdict {
		column := func() string { return pick(d, numberColumns[:pick(d, 4, len(numberColumns))]...) }
		setup := []string{
			"DROP GRAPH main",
			fmt.Sprintf("UNWIND range(1, 60) AS i CREATE (:V {a: %s, b: %s, c: %s})-[:E]->(:W {a: %s})", column(), column(), column(), column()),
		}
		runAll(db, setup)
		comparison := arithmetic(d, 2) + pick(d, " = ", " <> ", " < ", " <= ", " > ", " >= ") + arithmetic(d, 1)
		text := "MATCH (v:V)-->(w) WITH v, w, v.c AS x " + pick(d,
			"WHERE "+comparison+" RETURN id(v)", "RETURN "+comparison, "RETURN toString("+arithmetic(d, 2)+")", "RETURN v.a % 2 = 0 OR "+comparison)
		text = strings.ReplaceAll(text, "LARGE", pick(d, "7", "2147483647", "1073741825", "0.0", "1e308", "4611686018427387904"))
		db.Set("batch_rows", 1)
		want := answer(t, db, text)
		db.Set("batch_rows", 1024)
		if problem := difference("rows", want, answer(t, db, text)); problem != "" {
			return verdict{fault: fmt.Sprintf("%s;\n%s\n%s", strings.Join(setup, ";\n"), text, problem)}
		}
		return verdict{telling: len(want) > 1}
	})
}
