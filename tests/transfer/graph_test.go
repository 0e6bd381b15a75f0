package transfer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHeaderConventions(t *testing.T) {
	s := open(t, nil)
	for name, c := range map[string]struct{ nodes, edges, options string }{
		"Neo4j":   {"id:ID(P),:LABEL,age:int,x:IGNORE\n1,Person,30,z\n2,Person,,z", ":START_ID(P),:END_ID(P),:TYPE,w:float\n1,2,KNOWS,1", ""},
		"Gremlin": {"~id,~label,age:Int(single)\n1,Person,30\n2,Person,", "~id,~from,~to,~label,w:Double\ne1,1,2,KNOWS,1", ""},
		"AGE":     {"id,age\n1,30\n2,", "start_id,start_vertex_type,end_id,end_vertex_type,w\n1,Person,2,Person,1.0", ", label: 'Person', type: 'KNOWS'"},
		"plain":   {"Id,Labels,Age\n1,Person,30\n2,Person,", "Source,Target,Type,W\n1,2,KNOWS,1.0", ""},
		"JSON":    {`[{"id":1,"labels":["Person"],"age":30},{"id":2,"labels":["Person"]}]`, `{"from":"1","to":2,"type":"KNOWS","w":1.0}`, ""},
		"by name": {"id,kind,age\n1,Person,30\n2,Person,", "a,b,kind,w\n1,2,KNOWS,1.0", ", labelColumn: 'kind', source: 'a', target: 'b'"},
	} {
		for _, lists := range []string{"nodes: 'n', edges: 'e'", "files: ['e', 'n']"} {
			s.reset(files{"n": c.nodes, "e": c.edges}).Query("IMPORT {" + lists + c.options + "}")
			assert.Equal(t, []string{`["Person"] {"id": 1, "age": 30}`, `["Person"] {"id": 2}`}, s.vertices(), name)
			assert.Equal(t, []string{`1 "KNOWS" {"w": 1.0} 2`}, s.edges(), name)
		}
	}
}

func TestOneFileOfVerticesAndEdges(t *testing.T) {
	s := open(t, files{
		"d3.json":  `{"directed": true, "links": [{"source": "a", "target": "b"}], "nodes": [{"id": "a"}, {"id": "b"}]}`,
		"apoc.csv": "_id,_labels,id,_start,_end,_type\n7,,a,,,\n8,,b,,,\n,,,7,8,EDGE\n",
	})
	for _, options := range []string{"files: 'd3.json'", "nodes: 'd3.json'", "edges: 'apoc.csv'", "nodes: 'apoc.csv', edges: 'apoc.csv'"} {
		s.reset(nil).Query("IMPORT {" + options + "}")
		assert.Equal(t, []string{`[] {"id": "a"}`, `[] {"id": "b"}`}, s.vertices(), options)
		assert.Equal(t, []string{`"a" "EDGE" {} "b"`}, s.edges(), options)
	}
}

func TestAnEdgeListMakesItsVertices(t *testing.T) {
	s := open(t, files{"e": "source,target\n1,2\n3,3\n2,1", "bare": "# a comment\n7\t007\n7\t8\n", "more": "source,target\n3,4"})
	s.Query("IMPORT {edges: 'e', label: 'N'}")
	assert.Equal(t, []string{`["N"] {"id": 1}`, `["N"] {"id": 2}`, `["N"] {"id": 3}`}, s.vertices())
	assert.Equal(t, []string{`1 "EDGE" {} 2`, `2 "EDGE" {} 1`, `3 "EDGE" {} 3`}, s.edges())

	assert.Equal(t, `"more", line 2, column 2 (target): no vertex has the id "4"; the option createMissing would make it`,
		s.Fail("IMPORT {edges: 'more'}").Message)
	assert.Equal(t, int64(1), s.Query("IMPORT {edges: 'more', createMissing: true}").Changes.VerticesCreated)

	s.reset(nil).Query("IMPORT {edges: 'bare', names: ['source', 'target'], headerLine: 2}")
	assert.Equal(t, []string{`"7" "EDGE" {} "007"`, `"7" "EDGE" {} "8"`}, s.edges())
}

func TestEdgesFindTheGraphsVerticesByKey(t *testing.T) {
	s := open(t, files{"e": "from,to\n1,x", "n": "id,code\n5,1", "to5": "from,to\n5,9"})
	s.Query("CREATE (:A {id: 'a', code: 1}), (:B {id: 'b', code: '1'}), (:B {id: 'x', code: 'x'})")
	assert.Contains(t, s.Fail("IMPORT {edges: 'e', key: 'name'}").Message, "name another property with the option key")
	assert.Contains(t, s.Fail("IMPORT {edges: 'e', key: 'code'}").Message, `several vertices have the id "1"; say which are meant with the option sourceLabel`)
	s.Query("IMPORT {edges: 'e', key: 'code', sourceLabel: 'A'}")
	assert.Equal(t, []string{`"a" "EDGE" {} "x"`}, s.edges())

	s.Query("CREATE ({id: 9})")
	s.Query("IMPORT {nodes: 'n', edges: 'to5'}")
	assert.Contains(t, s.edges(), `5 "EDGE" {} 9`)
}

func TestPlainIDsAreUniqueWithinTheirLabel(t *testing.T) {
	s := open(t, files{"Person.csv": "id\n1", "City.csv": "id\n1", "plain": "source,target\n1,1",
		"age": "start_id,start_vertex_type,end_id,end_vertex_type\n1,Person,1,City"})
	assert.Equal(t, "AmbiguousID", s.Fail("IMPORT {nodes: ['Person.csv', 'City.csv'], edges: 'plain'}").Code)
	s.Query("IMPORT {nodes: ['Person.csv', 'City.csv'], edges: 'age'}")
	assert.Equal(t, []string{`["Person"] ["City"]`}, s.lines("MATCH (a)-->(b) RETURN labels(a), labels(b)"))
}

func TestBadRowsFailTheImportOrAreSkipped(t *testing.T) {
	const people, knows = "id,age:int\n1,30\n2,40\n", "source,target\n1,2\n"
	s := open(t, nil)
	for _, c := range []struct{ nodes, edges, code, message string }{
		{people + "3,old\n", knows, "BadValue", `"n", line 4, column 2 (age:int): "old" is not an integer`},
		{people + "3,1.5\n", knows, "BadValue", `"n", line 4, column 2 (age:int): "1.5" is not an integer`},
		{people + "\n1,50\n", knows, "DuplicateID", `"n", line 5, column 1 (id): an earlier row has the id "1" too`},
		{people + ",50\n", knows, "MissingID", `"n", line 4, column 1 (id): the id is missing`},
		{people + "3,4,5\n", knows, "TooManyFields", `"n", line 4, column 3: "5" is beyond the header's last column`},
		{people + "3\n", knows, "TooFewFields", `"n", line 4, column 2 (age:int): the row that starts with "3" ends after 1 of the 2 columns`},
		{"id,age:int\n1,30\n3,\"4\n2,40", knows, "UnclosedQuote", `"n", line 3, column 2 (age:int): the quote that opens this field is never closed`},
		{people + "NA,50\n", "source,target\n1.0,2.0", "MissingID", `"n", line 4, column 1 (id): the id is missing`},
		{people, knows + "2,9\n", "UnknownID", `"e", line 3, column 2 (target): no vertex has the id "9"`},
		{people, ":START_ID,:END_ID,:TYPE\n2,1,\n1,2,EDGE", "MissingType", `"e", line 2, column 3 (:TYPE): an edge needs exactly one type`},
		{"{\"id\":1,\"age\":30}\n{\"id\":3,\"é\" 1}\n{\"id\":2,\"age\":40}", knows, "InvalidJSON", `"n", line 2, column 13: expected a colon, but found '1'`},
		{"{\"id\":1,\"age\":30}\n{\"id\":3\n{\"id\":2,\"age\":40}", knows, "InvalidJSON", `expected a comma or }, but found '{', in the object that starts on line 2`},
		{`[{"id":1,"age":30},{"id":2,"age":40},` + "\n" + `{"id":2}]`, knows, "DuplicateID", `"n", line 2, column "id": an earlier row`},
	} {
		failure := s.reset(files{"n": c.nodes, "e": c.edges}).Fail("IMPORT {nodes: 'n', edges: 'e'}")
		assert.Equal(t, c.code, failure.Code)
		assert.Contains(t, failure.Message, c.message)
		assert.Empty(t, s.vertices())

		skipped := events(s.Query("IMPORT {nodes: 'n', edges: 'e', skipBadRows: true}"), "skipped")
		require.Len(t, skipped, 1, c.message)
		assert.Contains(t, failure.Message, skipped[0][3])
		assert.Equal(t, []string{`[] {"id": 1, "age": 30}`, `[] {"id": 2, "age": 40}`}, s.vertices(), c.message)
		assert.Equal(t, []string{`1 "EDGE" {} 2`}, s.edges())
	}
}

func TestFilesThatCannotBeImported(t *testing.T) {
	s := open(t, nil)
	for _, c := range []struct{ text, options, message string }{
		{"", "nodes: 'f'", `cannot import "f": it is empty`},
		{" \n", "nodes: 'f', format: 'json'", `cannot import "f": it is empty`},
		{"\" \"\n", "nodes: 'f'", `cannot import "f": it is empty`},
		{strings.Repeat(",", 20_001) + "a", "nodes: 'f', delimiter: ','", "it has more than 20000 columns"},
		{"source target \"a\t\"b\n1 2\n", "files: 'f'", "ends after 2 of the 4 columns"},
		{"[{}]", "edges: 'f'", "edges need the columns source and target"},
		{"1,2\n3,4", "edges: 'f'", "line 1 looks like data"},
		{"a,b\nx,y", "edges: 'f'", "edges need the columns source and target"},
		{"a,b,a\n1,2,3", "nodes: 'f'", `columns 1 and 3 of line 1 are both named "a"`},
		{"a,,c\n1,2,3", "nodes: 'f'", "column 2 has values, but no name"},
		{":START_ID,:END_ID\n1,2", "nodes: 'f'", "it was given as nodes"},
		{"a\n1", "nodes: 'f', id: 'b'", `it has no column "b" for the id; its columns are a`},
		{"a\n1", "nodes: 'f', types: {b: 'int'}", `a type is given for the column "b"`},
		{"a\n1", "nodes: 'f', types: {a: 'itn'}", `there is no type "itn"`},
		{"a\n1", "nodes: 'f', lable: 'A'", `IMPORT has no option "lable"`},
		{"a\n1", "nodes: 'f', label: 1", "label must be a string, not an integer"},
		{"a:date\n01/02/2024", "nodes: 'f'", "may have its day or its month first"},
		{"a:float,b\n\"1,234\",x", "nodes: 'f'", "may mark decimals or thousands"},
		{`[{"a": 1}, {"a": 2}`, "nodes: 'f', skipBadRows: true", "but the file ends"},
		{`{"a": [{}], "b": [{}]}`, "nodes: 'f'", "it has the lists a, b"},
		{"PK\x03\x04...", "nodes: 'f'", "it is a workbook or an archive"},
	} {
		s.write(files{"f": c.text})
		assert.Contains(t, s.Fail("IMPORT {"+c.options+"}").Message, c.message)
	}
	assert.Empty(t, s.vertices())
}

func TestStatementsReadOnlyTheirFolder(t *testing.T) {
	s, outside := open(t, nil), filepath.Join(t.TempDir(), "secret.csv")
	require.NoError(t, os.WriteFile(outside, []byte("a\n1\n"), 0o644))
	climbing, err := filepath.Rel(s.dir, outside)
	require.NoError(t, err)
	require.NoError(t, os.Symlink(climbing, filepath.Join(s.dir, "link.csv")))
	require.NoError(t, os.Symlink(filepath.Dir(outside), filepath.Join(s.dir, "folder")))
	for _, name := range []string{
		outside, climbing, "file:///" + climbing, "file://" + outside, "file:///" + replace(climbing, "..", "%2e%2E"),
		"link.csv", "folder/secret.csv", "https://example.invalid/a.csv",
	} {
		for _, statement := range []string{"IMPORT {nodes: $name}", "LOAD CSV FROM $name AS row RETURN row"} {
			assert.Equal(t, "FileError", s.Fail(statement, map[string]any{"name": name}).Class, name)
		}
	}
}

func TestAnImportObeysTheRules(t *testing.T) {
	s := open(t, files{"ok": "id,owner\n1,red\n2,blue", "twin": "id,owner\n3,red\n1,red\n4,red", "blue": "id,owner\n5,red\n6,blue",
		"made": "id,twice\n7,\n8,1", "e": "source,target\n1,2"})
	s.script(`CREATE CONSTRAINT one FOR (d:Doc) REQUIRE d.id IS UNIQUE;
		CREATE GENERATED twice FOR (d:Doc) ON (d.twice) AS (2 * d.id) STORED;
		CREATE TRIGGER log FOR (d:Doc) AFTER INSERT EXECUTE { CREATE (:Log {of: d.twice}) };
		CREATE ROLE red; CREATE POLICY own FOR (d:Doc) USING (d.owner = current_role())`)
	s.Query("IMPORT {nodes: 'ok', label: 'Doc'}")
	assert.Equal(t, []string{"2", "4"}, s.lines("MATCH (l:Log) RETURN l.of"))
	assert.Contains(t, s.Fail("IMPORT {nodes: 'twin', label: 'Doc'}").Message, `"twin", line 3: the constraint one on (:Doc) is broken`)
	assert.Contains(t, s.Fail("IMPORT {nodes: 'made', label: 'Doc'}").Message, "the property twice of (:Doc) is generated")

	s.Query("SET ROLE red")
	assert.Contains(t, s.Fail("IMPORT {nodes: 'blue', label: 'Doc'}").Message, `"blue", line 3: the policies for (:Doc) do not let the role red`)
	assert.Equal(t, "UnknownID", s.Fail("IMPORT {edges: 'e'}").Code, "the other end is hidden")
	s.script("RESET ROLE; BEGIN; IMPORT {edges: 'e'}")
	assert.Len(t, s.edges(), 1)
	s.Query("ROLLBACK")
	assert.Empty(t, s.edges())
	assert.Equal(t, []string{"1", "2"}, s.lines("MATCH (d:Doc) WHERE d.id > 0 RETURN d.id"))
}
