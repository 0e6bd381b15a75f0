package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
)

var graphSQLSeeds = []string{
	"SELECT * FROM GRAPH_TABLE (g MATCH p = TRAIL (a IS v|!w&% WHERE a.id < $k)<-[r:e]-{1,3}(b), (b)-(a) COLUMNS (p, b.*, sum(r.id)))",
	"SELECT count(*) FROM v, GRAPH_TABLE (g MATCH ANY SHORTEST (a WHERE a.id = v.id) ((x)->(y) WHERE x.id < y.id)+ ()->?(b) COLUMNS (b.twice))",
	"SELECT * FROM GRAPH_TABLE (g MATCH CHEAPEST 2 SIMPLE (p = (a) ((x)-[r COST r.id]-(y)){1,3} (m)-(b) WHERE cost(p) < 9) COLUMNS (cost(p), sum(x.id)))",
	"DELETE FROM e WHERE id IN (SELECT k FROM GRAPH_TABLE (main MATCH ACYCLIC (a IS A)-*(b) COLUMNS (b.k)))",
	"INSERT INTO v SELECT k + 5 FROM cypher('main', $$ MATCH (n:A) SET n.k = n.k + 1 RETURN n.k, $s $$, $map) AS (k int, s text)",
	"SELECT n::text FROM cypher('g', $$ MATCH (n)-[*]->() RETURN n $$) AS c (n agtype) ORDER BY n LIMIT 2",
	"CREATE OR REPLACE PROPERTY GRAPH g VERTEX TABLES (v AS w KEY (id) LABEL a NO PROPERTIES DEFAULT LABEL PROPERTIES (id / 0 AS x)) " +
		"EDGE TABLES (e SOURCE w DESTINATION KEY (b) REFERENCES w PROPERTIES ALL COLUMNS EXCEPT (a))",
	"SELECT create_graph('h'), create_vlabel('h', 'V'), drop_label('main', 'B'), load_labels_from_file('h', 'V', 'absent.csv')",
	"DROP TABLE v, e CASCADE", "DROP PROPERTY GRAPH IF EXISTS g", "SET search_path = ag_catalog, public",
}

func FuzzGraphSQL(f *testing.F) {
	for _, text := range graphSQLSeeds {
		f.Add(text)
	}
	params := sampleParams(f)
	f.Fuzz(func(t *testing.T, text string) {
		s := newSubject(t)
		s.must("CREATE TABLE v (id int PRIMARY KEY)")
		s.must("CREATE TABLE e (id int PRIMARY KEY, a int REFERENCES v, b int)")
		s.must("INSERT INTO v VALUES (1), (2), (3)")
		s.must("INSERT INTO e VALUES (1, 1, 2), (2, 2, 3), (3, 3, 1), (4, 1, 1), (5, 2, 9)")
		s.must("CREATE PROPERTY GRAPH g VERTEX TABLES (v LABEL w DEFAULT LABEL PROPERTIES (id, 2 * id AS twice)) " +
			"EDGE TABLES (e SOURCE v DESTINATION KEY (b) REFERENCES v)")
		contents := func() string {
			return s.contents() + s.must("SELECT * FROM GRAPH_TABLE (g MATCH p = ()->?() COLUMNS (p)) ORDER BY 1")
		}
		before := contents()
		if _, failure := s.run(wire.Request{Text: text, Params: params}, fuzzSteps); failure != nil {
			require.Equal(t, before, contents(), "the graphs after %s", failure.Message)
		}
	})
}
