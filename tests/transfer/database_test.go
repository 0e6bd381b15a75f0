package transfer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withTables(t *testing.T) site {
	text, err := os.ReadFile("testdata/tables.sql")
	require.NoError(t, err)
	s := open(t, nil)
	s.script(string(text))
	return s
}

// database is all that a user can see, but for ids.
func (s site) database() (lines []string) {
	s.Query("USE main")
	for _, kind := range []string{"ROLES", "GRANTS", "TABLES", "GRAPHS"} {
		lines = append(lines, s.lines("SHOW "+kind)...)
	}
	for _, table := range s.Query("SHOW TABLES").Rows {
		lines = append(lines, s.lines(`TABLE "`+strings.ReplaceAll(table[0].(string), `"`, `""`)+`"`)...)
	}
	for _, graph := range s.Query("SHOW GRAPHS").Rows {
		s.Query("USE " + graph[0].(string))
		lines = append(append(lines, s.graph()...), s.lines("SHOW INDEXES")...)
		lines = append(lines, s.lines("SHOW CONSTRAINTS")...)
	}
	s.Query("USE main")
	return lines
}

// reloaded runs an export as a text file is run, with its line ends made alike.
func (s site) reloaded(t *testing.T, options string) (site, []string) {
	script, notes := s.export(options)
	to := open(t, nil)
	to.script(replace(script["main.cypher"], "\r\n", "\n", "\r", "\n"))
	return to, notes
}

func TestTheScriptMakesAnEqualDatabase(t *testing.T) {
	from := withTables(t)
	from.Query("USE other")
	to, notes := from.reloaded(t, "{all: true}")
	assert.Empty(t, notes)
	assert.Equal(t, from.database(), to.database())
	for _, s := range []site{from, to} {
		assert.Equal(t, []string{"30"}, s.lines(`INSERT INTO "it's ""odd""" ("na;me") VALUES ('new') RETURNING id`))
		assert.Equal(t, []string{"1"}, s.lines("INSERT INTO unused DEFAULT VALUES RETURNING id"))
		assert.Equal(t, []string{"4"}, s.lines("INSERT INTO link (a, b) VALUES (30, 10) RETURNING id"))
		assert.Equal(t, "ForeignKeyViolation", s.Fail("INSERT INTO link (a) VALUES (99)").Code)
	}
	assert.Equal(t, from.database(), to.database(), "the property graph follows its tables")
}

func TestEveryKindOfIndexAndConstraintSurvivesTheScript(t *testing.T) {
	from := open(t, nil)
	from.Query("CREATE (:A {k: 1, s: 'one'})-[:R {k: [1]}]->()")
	for _, definition := range []string{
		"CREATE CONSTRAINT $name FOR (n:A) REQUIRE (n.k, n.s) IS NODE KEY", "CREATE CONSTRAINT FOR ()-[r:R]-() REQUIRE r.k IS :: LIST<INTEGER NOT NULL>",
		"CREATE TEXT INDEX FOR (n:A) ON (n.s) OPTIONS $options", "CREATE POINT INDEX at FOR (n:A) ON (n.at)", "CREATE LOOKUP INDEX FOR ()-[r]-() ON EACH type(r)",
	} {
		from.Query(definition, map[string]any{"name": "odd `name`;", "options": map[string]any{}})
	}
	to, notes := from.reloaded(t, "{}")
	assert.Empty(t, notes)
	assert.Equal(t, from.database(), to.database())
	assert.Equal(t, "NotNullViolation", to.Fail("CREATE (:A {k: 2})").Code)
	assert.Equal(t, "PropertyTypeViolation", to.Fail("CREATE ()-[:R {k: 1}]->()").Code)
}

func TestValuesThatComeFromCypherSurviveInTables(t *testing.T) {
	from := open(t, nil)
	for i, c := range []struct{ of, value string }{
		{"text", `'a\u0000b'`}, {"text[]", `['\u0000', null]`}, {"integer[]", "[1, [2, [3]], []]"}, {"double precision[]", "[-0.0, 1e-320]"},
		{"agtype", "{at: datetime('2024-10-27T02:30+01:00[Europe/Paris]'), n: [1.0, 1, '1.50'::numeric]}"}, {"agtype", `'\r'`},
		{"agtype[]", "[1, '1', [null], {a: date('2024-01-01')}, null]"}, {"date", "date('-0044-03-15')"}, {"date", "date('+12345-01-01')"},
		{"timestamp", "localdatetime('2024-01-01T00:00:00.123456789')"}, {"timestamptz", "datetime('-0001-01-01T00:00+05:00')"},
		{"time", "localtime('23:59:59.999999999')"}, {"interval", "duration('P1Y-2M3DT-0.000000001S')"}, {"interval[]", "[duration('P-1DT1H')]"},
	} {
		from.Query(fmt.Sprintf("CREATE TABLE t%d AS SELECT * FROM cypher('main', $$ RETURN %s $$) AS (v %s)", i, c.value, c.of))
	}
	to, _ := from.reloaded(t, "{}")
	assert.Equal(t, from.database(), to.database())
}

func TestLongAndWideTablesAreCutIntoStatements(t *testing.T) {
	from := open(t, nil)
	var columns []string
	for i := range 400 {
		columns = append(columns, fmt.Sprintf("i %% 10 AS c%d", i))
	}
	from.Query("CREATE TABLE wide AS SELECT " + strings.Join(columns, ", ") + " FROM generate_series(1, 300) AS i")
	from.Query("CREATE TABLE long AS SELECT i, date '2024-01-01' + i AS day FROM generate_series(1, 2500) AS i")
	to, _ := from.reloaded(t, "{}")
	assert.Equal(t, from.database(), to.database())
}

func TestARoleExportsOnlyTheTablesThatItMayRead(t *testing.T) {
	from := withTables(t)
	from.Query("SET ROLE `o'\"dd`")
	to, notes := from.reloaded(t, "{}")
	var names []any
	for _, table := range to.Query("SHOW TABLES").Rows {
		names = append(names, table[0])
	}
	assert.Equal(t, []any{"kinds", "link"}, names)
	assert.Equal(t, from.lines("TABLE link"), to.lines("TABLE link"))
	assert.Len(t, notes, 4)
	assert.Contains(t, notes[3], `The property graph "linked" is left out`)
	script, _ := from.export("{format: 'age'}")
	assert.NotContains(t, script["main.sql"], "😀")
}

func TestFormatsForOneGraphRefuseTables(t *testing.T) {
	s := withTables(t)
	for _, format := range []string{"csv", "graphml"} {
		assert.Equal(t, "TablesNotExportable", s.Fail("EXPORT {format: '"+format+"'}").Code)
		assert.Contains(t, s.Fail("EXPORT {format: '"+format+"', all: true}").Message, "holds one graph")
		_, notes := s.export("{format: '" + format + "', graph: 'main'}")
		assert.Contains(t, notes, `This is one graph. The database also has tables and the graph "other".`)
	}
	alone, _ := s.reloaded(t, "{graph: 'main'}")
	assert.Empty(t, alone.Query("SHOW TABLES").Rows)
	assert.Equal(t, s.graph(), alone.graph())
	assert.Contains(t, s.Fail("EXPORT {graph: 'main', all: true}").Message, "not both")
}

func TestTheScriptHasTheViews(t *testing.T) {
	from := withTables(t)
	from.Query("CREATE VIEW links AS SELECT a, b FROM link")
	from.Query("CREATE VIEW counted AS SELECT * FROM links, cypher('other', $$ MATCH (n) RETURN count(n) $$) AS (n int)")
	from.Query("GRANT SELECT ON counted TO PUBLIC")
	to, notes := from.reloaded(t, "{all: true}")
	assert.Empty(t, notes)
	assert.Equal(t, from.database(), to.database())

	script, notes := from.export("{all: true, format: 'age'}")
	assert.Contains(t, script["main.sql"], `CREATE VIEW "links"`)
	assert.Contains(t, strings.Join(notes, "\n"), `The view "counted" is left out`)
}
