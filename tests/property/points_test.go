package property

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

// somePoint is on a coarse grid, so that points often lie on an edge. On the Earth the grid reaches the poles and the 180th meridian.
func somePoint(x, y, system string) string {
	return fmt.Sprintf("point([{x: %[1]s * 30, y: %[2]s * 15}, {longitude: %[1]s * 30, latitude: %[2]s * 15}, {x: %[1]s, y: %[2]s, z: 1}][%s])", x, y, system)
}

func spatialTest(d dice) string {
	system := fmt.Sprint(d.between(0, 2))
	point := func() string {
		if d.chance(4) {
			return pick(d, "null", "{k: row}.k", "point({x: 1 / (row - 1), y: 0})")
		}
		return somePoint(fmt.Sprint(d.between(-6, 6)), pick(d, fmt.Sprint(d.between(-6, 6)), "row"), system)
	}
	radius := pick(d, "0", "2", "30", "45.0", "100", "4e6", "1e7", "3e7", "-1", "null", "0.0 / 0.0", "1 / 0.0", "'far'")
	return pick(d,
		"point.withinBBox(v.p, "+point()+", "+point()+")", "point.withinBBox(v.p, "+point()+", "+point()+")",
		"point.distance(v.p, "+point()+") "+pick(d, "<", "<=", "<=", ">")+" "+radius, radius+" >= point.distance("+point()+", v.p)",
		"v.p "+pick(d, "=", "<=", ">=")+" "+point(), "v.p > 3", fmt.Sprintf("v.id > %d", d.between(100, 400)))
}

func TestPointIndexesFindWhatScansFind(t *testing.T) {
	db := harness.Open(t)
	circles := 0
	runTrials(t, 300, 10_000, func(d dice) verdict {
		setup := []string{
			"DROP GRAPH main",
			"UNWIND range(1, 400) AS i CREATE (:V {id: i, p: [i % 7, null, " + strings.Repeat(somePoint("(i % 13 - 6)", "(i / 13 % 13 - 6)", "i % 3")+", ", 2) + "'x'][i % 5]})",
			"CREATE POINT INDEX FOR (v:V) ON (v.p)", "CREATE INDEX FOR (v:V) ON (v.id)",
			fmt.Sprintf("MATCH (v:V) WHERE v.id %% 4 = 0 SET v.p = %s", somePoint("(v.id % 11 - 5)", "(v.id % 9 - 4)", fmt.Sprint(d.between(0, 2)))),
		}
		runAll(db, setup)
		condition := spatialTest(d)
		if d.chance(40) {
			condition += pick(d, " AND ", " OR ") + spatialTest(d)
		}
		text := "UNWIND " + pick(d, "[2, 1]", "[2, 3]") + " AS row MATCH (v:V) WHERE " + condition + " RETURN v.id"
		if d.chance(15) {
			text = "MATCH (v:V) WHERE " + strings.ReplaceAll(condition, "row", "2") + " WITH v.p AS p ORDER BY p RETURN collect(p)"
		}
		want, plan := answer(t, db, strings.Replace(text, " WHERE ", " WITH * SKIP 0 WHERE ", 1)), fmt.Sprint(db.Query("EXPLAIN "+text).Rows)
		circles += strings.Count(plan, " within ")
		// An index spares the rows that would fail, so a scan's error proves nothing.
		if want[0] == "failed" {
			return verdict{}
		}
		if problem := difference("rows", want, answer(t, db, text)); problem != "" {
			return verdict{fault: fmt.Sprintf("%s;\n%s\n%s\n%s", strings.Join(setup, ";\n"), text, plan, problem)}
		}
		return verdict{telling: len(want) > 1}
	})
	assert.Greater(t, circles, 20)
}

func TestAPointIndexDoesWorkInProportionToItsAnswer(t *testing.T) {
	db := harness.Open(t)
	db.Query("UNWIND range(0, 39999) AS i CREATE (:V {p: point({longitude: (i % 200 - 100) * 1.8, latitude: (i / 200 - 100) * 0.9})})")
	// Each region lies across the curve's longest jumps.
	queries := []string{
		"MATCH (v:V) WHERE point.distance(v.p, point({longitude: 0, latitude: 0})) < 5e5 RETURN count(*)",
		"MATCH (v:V) WHERE point.withinBBox(v.p, point({longitude: 175, latitude: -3}), point({longitude: -175, latitude: 3})) RETURN count(*)",
		"UNWIND [-90, 90] AS x MATCH (v:V) WHERE point.distance(point({longitude: x, latitude: 0}), v.p) < 3e5 RETURN count(*)",
	}
	var scans []harness.Result
	for _, query := range queries {
		scans = append(scans, db.Query(query))
	}
	db.Query("CREATE POINT INDEX FOR (v:V) ON (v.p)")
	for i, query := range queries {
		indexed := db.Query(query)
		assert.Equal(t, scans[i].Rows, indexed.Rows)
		assert.NotEqual(t, [][]any{{int64(0)}}, indexed.Rows)
		assert.Less(t, indexed.Work, scans[i].Work/50, query)
	}
}
