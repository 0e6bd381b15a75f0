package pgq

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

// SQL has sums and means of its own, for each type.
func TestAggregatesTakeMultiplicities(t *testing.T) {
	db := harness.Open(t)
	for _, statement := range []string{
		"CREATE TABLE node (id integer PRIMARY KEY, small integer, large bigint, exact numeric, real float8, span interval)",
		`INSERT INTO node SELECT i, nullif(i % 5, 2), 9000000000000000000 - i, i / 4.0, i * 0.5, i * interval '1 day 1 second' FROM generate_series(0, 19) i`,
		"CREATE TABLE link AS SELECT i AS id, i % 20 AS a, i * i / 7 % 20 AS b FROM generate_series(1, 300) i",
		"CREATE PROPERTY GRAPH g VERTEX TABLES (node) EDGE TABLES (link KEY (id) SOURCE KEY (a) REFERENCES node DESTINATION KEY (b) REFERENCES node)",
	} {
		db.Query(statement)
	}
	for _, column := range []string{"small", "large", "exact", "real", "span"} {
		const aggregates = "SELECT k, count(*), count(v), sum(v), avg(v), min(v), max(v) FROM %s GROUP BY k ORDER BY k"
		graph := fmt.Sprintf(aggregates, "GRAPH_TABLE (g MATCH (a)->(b)->(c)->(d), (b)->(e) COLUMNS (a.id AS k, d."+column+" AS v))")
		joins := fmt.Sprintf(aggregates, `(SELECT x.a AS k, d.`+column+` AS v
			FROM link x JOIN link y ON y.a = x.b JOIN link z ON z.a = y.b JOIN node d ON d.id = z.b JOIN link e ON e.a = x.b WHERE x.a < 2) t`)
		assert.Equal(t, db.Texts(joins), db.Texts(graph)[:2], column)
		plan := fmt.Sprint(db.Query("EXPLAIN " + graph).Rows)
		assert.Contains(t, plan, "Combine", column)
		assert.Contains(t, plan, "Count (", column)
	}
}

func TestACountPastTheLargestIntegerIsAnError(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE (h:Hub), (:Hub) WITH h UNWIND range(1, 10000) AS i CREATE (h)-[:E]->()")
	const star = "MATCH (h:Hub) MATCH (h)-->() MATCH (h)-->() MATCH (h)-->() MATCH (h)-->() "
	assert.EqualValues(t, int64(1e16), db.Value(star+"RETURN count(*)"))
	assert.Contains(t, db.Fail(star+"MATCH (h)-->() RETURN count(*)").Message, "the number of rows")
	assert.EqualValues(t, 0, db.Value(star+"MATCH (h)-->() MATCH (h)<--() RETURN count(*)"), "a row that is dropped is no error")
	assert.EqualValues(t, 1, db.Value(star+"MATCH (h)-->() RETURN max(1)"))
}
