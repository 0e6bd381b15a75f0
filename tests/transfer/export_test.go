package transfer

import (
	"encoding/csv"
	"encoding/xml"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// awkward is also what tests/postgres exports.
func awkward(t *testing.T) site {
	text, err := os.ReadFile("testdata/awkward.cypher")
	require.NoError(t, err)
	s := open(t, nil)
	s.script(string(text))
	return s
}

func assertRoundTrips(t *testing.T, s site) {
	t.Helper()
	want := s.graph()
	script, _ := s.export("{format: 'cypher'}")
	single, _ := s.export("{format: 'csv'}")
	split, _ := s.export("{format: 'csv', split: true}")

	s.reset(single).Query("IMPORT {files: 'main.csv'}")
	assert.Equal(t, want, s.graph(), "one CSV file")
	s.reset(split).Query("IMPORT {files: ['nodes.csv', 'edges.csv']}")
	assert.Equal(t, want, s.graph(), "two CSV files")
	s.reset(nil).script(script["main.cypher"])
	assert.Equal(t, want, s.graph(), "Cypher")
}

func TestEveryTypeAndAwkwardTextRoundTrips(t *testing.T) {
	assertRoundTrips(t, awkward(t))
	assertRoundTrips(t, open(t, nil))
}

func TestPointsRoundTrip(t *testing.T) {
	s := open(t, nil)
	s.Query(`CREATE ({at: point({x: -1e-7, y: 2}), some: [point({x: 1, y: 2, z: 3}), 1]})-[:T {m: {k: point({x: 1, y: 2})}}]->
		({at: point({latitude: -1, longitude: 2, height: 3})})`)
	assertRoundTrips(t, s)
}

func TestPointsAreReadAsNeo4jWritesThem(t *testing.T) {
	s := open(t, nil)
	s.reset(map[string]string{"stops.csv": `n:int,at:point{crs:WGS-84}
1,"{latitude:55.6, longitude:13}"
2,"{y:1.5,x:2}"
3,"{""crs"":""cartesian"",""x"":1,""y"":2,""z"":null}"
`}).Query("IMPORT {files: 'stops.csv'}")
	assert.Equal(t, s.lines("UNWIND [{x: 13, y: 55.6, srid: 4326}, {x: 2, y: 1.5, srid: 4326}, {x: 1, y: 2}] AS m RETURN point(m)"),
		s.lines("MATCH (s) RETURN s.at ORDER BY s.n"))
}

func TestRandomGraphsRoundTrip(t *testing.T) {
	pieces := []string{
		"a", "B", "id", "label", "source", "target", "7", "007", "1.5", "true", "null", "NA", " ", "\t", "\n", "\r", "\x00", ",", ";", "|", ":", ":int", "ID",
		`"`, "'", "`", `\`, "$$", "=", "-", "~", "_", "[", "]", "{", "}", "(", "//", "é", "😀", "\u00A0", "\uFEFF", "sep=",
	}
	s := open(t, nil)
	for seed := range harness.Size(30, 1000) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		text := func() (made string) {
			for range random.IntN(4) {
				made += pieces[random.IntN(len(pieces))]
			}
			return made
		}
		name := func() string {
			return "`" + replace(text()+pieces[random.IntN(len(pieces))], "`", "``", "\x00", "0") + "`"
		}
		keys := []string{text(), text(), text(), text()}
		properties := func() map[string]any {
			return map[string]any{
				keys[0]: text(), keys[random.IntN(2)]: nil, keys[2]: []any{math.Float64frombits(random.Uint64()), int64(random.Uint64())}[seed%2],
				keys[3]: []any{text(), int64(1), 1.0, false, []any{text(), nil}, map[string]any{text(): text()}}[random.IntN(6)],
			}
		}
		s.reset(nil)
		for range 1 + random.IntN(4) {
			s.Query("CREATE (a:"+name()+":"+name()+")-[r:"+name()+"]->(b) SET a = $a, r = $r, b = $b",
				harness.Params{"a": properties(), "r": properties(), "b": properties()})
		}
		if assertRoundTrips(t, s); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

const rules = `CREATE (:Doc {id: 1, owner: 'red', _export: 'own'})-[:CITES {n: 1}]->(:Doc {id: 2, owner: 'blue'});
	CREATE INDEX FOR (d:Doc) ON (d.owner); CREATE CONSTRAINT one FOR (d:Doc) REQUIRE d.id IS UNIQUE;
	CREATE GENERATED twice FOR (d:Doc) ON (d.twice) AS (2 * d.id) STORED; CREATE GENERATED next FOR ()-[c:CITES]-() ON (c.next) AS (c.n + 1) VIRTUAL;
	CREATE ROLE red; CREATE POLICY own FOR (d:Doc) TO red USING (d.owner = current_role()) // a comment
	; CREATE TRIGGER log FOR (d:Doc) AFTER INSERT EXECUTE { CREATE (:Log {text: ';'}) }`

func TestTheScriptCarriesTheSchema(t *testing.T) {
	from, to := open(t, nil), open(t, nil)
	from.script(rules)
	script, notes := from.export("{format: 'cypher'}")
	assert.Empty(t, notes)
	to.script(script["main.cypher"])
	assert.Equal(t, from.graph(), to.graph())
	for _, kind := range []string{"INDEXES WHERE owningConstraint IS NULL", "CONSTRAINTS", "GENERATED", "ROLES", "POLICIES", "TRIGGERS"} {
		require.Len(t, to.lines("SHOW "+kind), strings.Count(kind, "GENERATED")+1)
		assert.Equal(t, from.lines("SHOW "+kind), to.lines("SHOW "+kind))
	}

	table, notes := from.export("{format: 'csv'}")
	assert.Len(t, notes, 6)
	to.reset(table).Query("IMPORT {files: 'main.csv'}")
	assert.Equal(t, from.graph(), to.graph(), "generated properties come as their values")
}

func TestAnExportHasOnlyWhatTheRoleMaySee(t *testing.T) {
	s := open(t, nil)
	s.script(rules + "; MATCH (d:Doc {id: 2}) SET d.secret = 1, d:Hidden; SET ROLE red")
	for _, format := range []string{"cypher", "csv", "graphml", "age", "neo4j"} {
		exported, _ := s.export("{format: '" + format + "'}")
		text := strings.Join(slices.Collect(maps.Values(exported)), "")
		assert.Contains(t, text, "red", format)
		assert.NotRegexp(t, `blue|secret|Hidden|CITES.*\n.*}'\)|\bn: 1|"CITES"`, text, format)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	exported, _ := awkward(t).export("{format: 'csv'}")
	records, err := csv.NewReader(strings.NewReader(exported["main.csv"])).ReadAll()
	require.NoError(t, err)
	assert.Contains(t, exported["main.csv"], "=SUM(A1)")
	for _, record := range records {
		for _, cell := range record {
			assert.NotRegexp(t, `^\s*([=+@]|-\D)`, cell)
		}
	}
}

func TestGraphMLIsXMLWithTheUsersText(t *testing.T) {
	type element struct {
		ID     string `xml:"id,attr"`
		Source string `xml:"source,attr"`
		Data   []struct {
			Key  string `xml:"key,attr"`
			Text string `xml:",chardata"`
		} `xml:"data"`
	}
	var document struct {
		Keys []struct {
			ID   string `xml:"id,attr"`
			Name string `xml:"attr.name,attr"`
			Type string `xml:"attr.type,attr"`
		} `xml:"key"`
		Nodes []element `xml:"graph>node"`
		Edges []element `xml:"graph>edge"`
	}
	s := awkward(t)
	exported, notes := s.export("{format: 'graphml'}")
	require.NoError(t, xml.Unmarshal([]byte(exported["main.graphml"]), &document))
	assert.Len(t, document.Nodes, len(s.vertices()))
	assert.Len(t, document.Edges, len(s.edges()))

	names, found := map[string]string{}, map[string][]string{}
	for _, key := range document.Keys {
		names[key.ID] = key.Name + " " + key.Type
	}
	for _, node := range document.Nodes {
		for _, data := range node.Data {
			found[names[data.Key]] = append(found[names[data.Key]], data.Text)
		}
	}
	for _, row := range s.Query("MATCH (n:Text) RETURN n.text").Rows {
		assert.Contains(t, found["text string"], replace(row[0].(string), "\x00", "\uFFFD", "\x01", "\uFFFD"))
	}
	assert.Equal(t, []string{"-9223372036854775808"}, found["least long"])
	assert.Equal(t, []string{"x"}, found["<a \"b\">\n&c string"])
	assert.Contains(t, found["labelV string"], "Person::Admin")
	assert.Contains(t, notes, "XML cannot hold most control characters: each is written as U+FFFD.")
}

func TestAnotherGraphIsExportedByName(t *testing.T) {
	s := open(t, nil)
	s.script("CREATE (:Here); CREATE GRAPH `../g`; USE `../g`; CREATE (:There); USE main")
	exported, notes := s.export("{format: 'csv', graph: '../g'}")
	assert.Regexp(t, `\n\d+,There,,,\n$`, exported["___g.csv"])
	assert.Equal(t, []string{`This is one graph. The database also has the graph "main".`}, notes)
	assert.Equal(t, "GraphNotFound", s.Fail("EXPORT {graph: 'none'}").Code)
}

func TestANoteDoesNotTellARoleWhetherAGraphIsEmpty(t *testing.T) {
	notesWith := func(data string) []string {
		s := open(t, nil)
		s.script("CREATE (:Here); CREATE ROLE r; CREATE GRAPH g; USE g; CREATE POLICY p FOR (n:Secret) USING (false);" + data + "; USE main; SET ROLE r")
		_, notes := s.export("{format: 'csv', graph: 'main'}")
		return notes
	}
	assert.Equal(t, notesWith("RETURN 1"), notesWith("CREATE (:Secret)"))
}

func TestNeo4jsFilesHaveOnlyItsTypes(t *testing.T) {
	const field = `^(:(ID|LABEL|START_ID|END_ID|TYPE)|[^:{}()\n]+:(long|double|boolean|string|date|localtime|time|localdatetime|datetime|duration)(\[])?)$`
	s := awkward(t)
	exported, notes := s.export("{format: 'neo4j'}")
	for _, name := range []string{"nodes.csv", "relationships.csv"} {
		records, err := csv.NewReader(strings.NewReader(exported[name])).ReadAll()
		require.NoError(t, err)
		for _, header := range records[0] {
			assert.Regexp(t, field, header)
		}
	}
	assert.Contains(t, exported["import.sh"], "--nodes=nodes.csv --relationships=relationships.csv --multiline-fields=true\n")
	assert.Contains(t, notes, `Neo4j has no type for the values of the vertex property "exact": they are written as text.`)
	const texts = "MATCH (n:Text) RETURN n.id, n.text"
	want, edges := s.lines(texts), len(s.edges())
	s.reset(exported).Query("IMPORT {files: ['nodes.csv', 'relationships.csv']}")
	assert.Equal(t, want, s.lines(texts))
	assert.Len(t, s.edges(), edges)

	s.reset(nil).Query(`CREATE (:A:B {n: -1, x: 0.5, ok: true, tags: ['a', 'b c'], ns: [1, 2], on: date('2024-05-01'), for: duration('P1D'),
		at: datetime('2024-05-01T10:00[Europe/Oslo]'), home: point({latitude: 1.5, longitude: -2}), route: [point({x: 1, y: 2, z: 3}), point({x: 0, y: 0, z: 0})]})-[:T {s: '', xs: [1.5]}]->()`)
	want = s.graph()
	exported, notes = s.export("{format: 'neo4j'}")
	assert.Empty(t, notes)
	s.reset(exported).Query("IMPORT {files: ['nodes.csv', 'relationships.csv']}")
	assert.Equal(t, want, s.graph())
}
