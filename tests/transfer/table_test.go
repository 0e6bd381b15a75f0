package transfer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFileBecomesATable(t *testing.T) {
	s := open(t, files{
		"Staff.csv": "ID;First Name;Pay;Zip;Since;Active\n1;Zoë;1.234,5;007;21.05.1990;TRUE\n2;;;;;\n",
		"tags.json": `[{"id": 1, "tags": ["a"], "at": "2024-05-01T10:00"}]`, "e": "source,target\n1,2",
	})
	s.Query("IMPORT {tables: ['Staff.csv', {file: 'tags.json', table: 'Tagged'}], edges: 'e'}")
	assert.Equal(t, []string{`1 "Zoë" 1234.5 "007" "1990-05-21"::date true`, "2 null null null null null"},
		s.lines("SELECT id, first_name, pay, zip, since, active FROM staff"))
	assert.Equal(t, []string{`1 ["a"] "2024-05-01T10:00"::localdatetime`}, s.lines("SELECT * FROM tagged"))
	assert.Equal(t, []string{`1 "EDGE" {} 2`}, s.edges())

	s.write(files{"bad.csv": "a\n1\n2,3\n"})
	s.Fail("IMPORT {tables: 'bad.csv'}")
	assert.Len(t, s.Query("SHOW TABLES").Rows, 2)
	s.script("CREATE ROLE r; SET ROLE r")
	assert.Equal(t, "NotTheOwner", s.Fail("IMPORT {tables: 'e'}").Code)
	assert.Equal(t, "InsufficientPrivilege", s.Fail("IMPORT {tables: 'Staff.csv'}").Code)
	assert.Equal(t, "InsufficientPrivilege", s.Fail("COPY staff FROM 'Staff.csv' WITH (FORMAT csv)").Code)
	s.script("RESET ROLE; GRANT INSERT ON staff TO r; SET ROLE r; IMPORT {tables: 'Staff.csv'}; RESET ROLE")
	assert.EqualValues(t, 4, s.Value("SELECT count(*) FROM staff"))
}

func TestAPropertyGraphExportsLikeAnyOther(t *testing.T) {
	s := open(t, files{"p.csv": "id,name\n1,x\n2,y", "k.csv": "id,a,b\n7,1,2"})
	s.script(`IMPORT {tables: ['p.csv', 'k.csv']};
		CREATE PROPERTY GRAPH g VERTEX TABLES (p KEY (id))
		EDGE TABLES (k KEY (id) SOURCE KEY (a) REFERENCES p (id) DESTINATION KEY (b) REFERENCES p (id) PROPERTIES (id + 1 AS w)); USE g`)
	exported, _ := s.export("{}")
	assert.Equal(t, "ReadOnlyGraph", s.Fail("IMPORT {nodes: 'p.csv'}").Code)
	s.script("USE main; " + exported["g.cypher"])
	assert.Equal(t, []string{`["p"] {"id": 1, "name": "x"}`, `["p"] {"id": 2, "name": "y"}`}, s.vertices())
	assert.Equal(t, []string{`1 "k" {"w": 8} 2`}, s.edges())
}

func TestATableThatExistsGivesTheTypes(t *testing.T) {
	s := open(t, files{"t.csv": "Price;Code;Took\n1,5;1.50;1 day\n2;too long;\n;x;\n", "twin.csv": "id,price\n1,1", "more.csv": "price,colour\n1,red"})
	s.Query("CREATE TABLE t (id serial PRIMARY KEY, code varchar(4), price numeric(5, 2) NOT NULL, took interval, note text DEFAULT 'none')")
	assert.Equal(t, `"t.csv", line 3, column 2 (Code): value too long for type character varying(4)`, s.Fail("IMPORT {tables: 't.csv'}").Message)
	require.Len(t, events(s.Query("IMPORT {tables: 't.csv', skipBadRows: true}"), "skipped"), 2)
	assert.Equal(t, []string{`"1.50" 1.50::numeric "P1D"::duration "none"`}, s.lines("SELECT code, price, took, note FROM t"))

	s.Query("UPDATE t SET id = 1")
	assert.Equal(t, "ConstraintVerificationFailed", s.Fail("IMPORT {tables: 'twin.csv', table: 't'}").Class)
	assert.Contains(t, s.Fail("IMPORT {tables: 'more.csv', table: 't'}").Message, `the table t has no column "colour"`)
}

func TestJSONBKeepsItsValuesInAndOut(t *testing.T) {
	s := open(t, files{
		"doc.csv":  "id,j\n1,\"{\"\"n\"\": 19.90}\"\n2,null\n3,\n",
		"doc.json": `[{"id": 4, "j": {"n": 12345678901234567890, "l": [[1.10], null]}}, {"id": 5, "j": "[1]\r"}, {"id": 6, "j": ""}, {"id": 7, "j": null}, {"id": 8, "j": 1.50}]`,
	})
	s.script(`CREATE TABLE doc (id int, j jsonb, several jsonb[] DEFAULT ARRAY['null'::jsonb, '[1]', NULL]);
		IMPORT {tables: 'doc.csv'}; IMPORT {tables: 'doc.json'}`)
	want := []string{
		`1 "{\"n\": 19.90}"`, `2 "null"`, `3 null`, `4 "{\"l\": [[1.10], null], \"n\": 12345678901234567890}"`,
		`5 "\"[1]\\r\""`, `6 "\"\""`, `7 null`, `8 "1.50"`,
	}
	assert.Equal(t, want, s.lines("SELECT id, j::text FROM doc"))

	exported, _ := s.export("{}")
	s.script("DROP TABLE doc; " + exported["main.cypher"])
	assert.Equal(t, want, s.lines("SELECT id, j::text FROM doc"))
	assert.Equal(t, []string{`"{\"null\",[1],NULL}"`}, s.lines("SELECT DISTINCT several::text FROM doc"))

	s.Query("TRUNCATE doc")
	s.Query("COPY doc (id, j) FROM 'doc.csv' WITH (FORMAT csv, HEADER)")
	assert.Equal(t, want[:3], s.lines("SELECT id, j::text FROM doc"))
}
