package transfer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestGraphsInJSON(t *testing.T) {
	s := open(t, nil)
	const ann, bob = `{"type":"node","id":"7","labels":[],"properties":{"name":"Ann"}}`, `{"type":"node","id":"8","properties":{"name":"Bob"}}`
	const knows = `{"type":"relationship","id":"7","label":"EDGE","properties":{"w":2},"start":{"id":"8"},"end":{"id":"7"}}`
	const first, second, link = `{"data":{"id":"a","name":"Ann"},"selected":false}`, `{"data":{"id":"b","name":"Bob"}}`, `{"data":{"source":"b","target":"a","w":2}}`
	for name, text := range map[string]string{
		"APOC's lines":        knows + "\n" + ann + "\n" + bob,
		"APOC's lists":        `{"nodes":[` + ann + "," + bob + `],"rels":[` + knows + "]}",
		"Cytoscape's list":    "[" + first + "," + link + "," + second + "]",
		"Cytoscape's groups":  `{"data":[],"elements":{"edges":[` + link + `],"nodes":[` + first + "," + second + "]}}",
		"Cytoscape's element": `{"elements":[` + first + "," + link + "," + second + "]}",
		"D3 by position":      `{"nodes":[{"name":"Ann"},{"name":"Bob"}],"links":[{"source":1,"target":0,"w":2}]}`,
		"D3 beside ids":       `{"nodes":[{"id":"x","name":"Ann"},{"id":"y","name":"Bob"}],"links":[{"source":1,"target":0,"w":2}]}`,
		"D3 by name":          `{"nodes":[{"name":"Ann"},{"name":"Bob"}],"links":[{"source":"Bob","target":"Ann","w":2}]}`,
		"NetworkX":            `{"graph":{},"nodes":[{"id":1,"name":"Ann"},{"id":0,"name":"Bob"}],"edges":[{"source":0,"target":1,"w":2}]}`,
	} {
		report := s.reset(files{"f.json": text}).load("files: 'f.json'")
		assert.Equal(t, []string{`"Bob" "EDGE" {"w": 2} "Ann"`}, s.links(), name)
		assert.Len(t, s.vertices(), 2, name)
		assert.Empty(t, events(report, "note"), name)
	}
}

func TestEdgeLists(t *testing.T) {
	s := open(t, nil)
	for _, text := range []string{
		"# From, and to\n# From\tTo\n1\t2\n2\t3\n", "% sym\r\n 1  2\r\n\r\n2 3", "1 2 {}\n2 3 {}\n", "source target\n1 2\n2 3\n", "origin,destination\n1,2\n2,3\n",
		"Stop.id|Stop.id\n1|2\n2|3\n",
	} {
		s.reset(files{"f.txt": text}).load("files: 'f.txt'")
		assert.Equal(t, []string{`1 "EDGE" {} 2`, `2 "EDGE" {} 3`}, s.edges(), text)
		assert.Len(t, s.vertices(), 3, text)
	}
	s.reset(files{"f": "a b 0.5\nb c 2"}).load("files: 'f', format: 'edgelist'")
	assert.Equal(t, []string{`"a" "EDGE" {"weight": 0.5} "b"`, `"b" "EDGE" {"weight": 2.0} "c"`}, s.edges())
	s.reset(files{"f": "Person.id|Post.id\n1|1\n"}).load("files: 'f'")
	assert.Equal(t, []string{`["Person"] {"id": 1}`, `["Post"] {"id": 1}`}, s.vertices())
}

func TestLinksAreProposedByNamesAndValues(t *testing.T) {
	const crew = "Sailor ID,Name\n11,Ann\n12,Bob\n13,Cy\n"
	s := open(t, files{
		"crew.csv": crew, "trained-by.csv": "Sailor ID,Mentor ID,Year\n12,11,1990\n",
		"tree.csv": "id,name,parent_id,dept_id\n2,Bob,1,1\n1,Ann,,2\n", "loose.csv": "id,name,parent_id\n2,Bob,1\n1,Ann,9\n",
		"staff.csv": "Clerk ID,Name,Manager,Mentor ID\n1,Ann,,\n2,Bob,Ann,1\n",
		"ships.csv": "id,name\n11,Tern\n", "berths.csv": "sailor_id,ship_id\n12,11\n", "logs.csv": "log_id,ship_id,name\n5,11,May\n",
		"ports.csv": "iata,name\nOSL,Oslo\nFCO,Rome\n", "hops.csv": "from,to\nFCO,OSL\n", "trees.csv": "id|name\n1|Ash\n2|Elm\n", "shades.csv": "Tree.id|Tree.id\n2|1\n",
	})
	for options, want := range map[string][]string{
		"files: ['trained-by.csv', 'crew.csv']":                                                      {`"Bob" "TRAINED_BY" {"year": 1990} "Ann"`},
		"files: 'crew.csv'; files: 'trained-by.csv'":                                                 {`"Bob" "TRAINED_BY" {"year": 1990} "Ann"`},
		"nodes: 'crew.csv', label: 'S'; edges: 'trained-by.csv'":                                     {`"Bob" "EDGE" {"year": 1990} "Ann"`},
		"files: ['trained-by.csv', {file: 'crew.csv', model: '(:S {no: `Sailor ID`, name: Name})'}]": {`"Bob" "TRAINED_BY" {"year": 1990} "Ann"`},
		"files: ['ports.csv', 'hops.csv']":                                                           {`"Rome" "EDGE" {} "Oslo"`},
		"files: 'staff.csv'":                                                                         {`"Bob" "MANAGER" {} "Ann"`},
		"files: 'tree.csv'":                                                                          {`"Bob" "PARENT" {} "Ann"`},
		"files: ['crew.csv', 'ships.csv', 'berths.csv']":                                             {`"Bob" "BERTHS" {} "Tern"`},
		"files: ['logs.csv', 'ships.csv']":                                                           {`"May" "SHIP" {} "Tern"`},
		"files: 'ships.csv', label: 'Ship'; files: 'logs.csv'":                                       {`"May" "SHIP" {} "Tern"`},
		"files: ['trees.csv', 'shades.csv']":                                                         {`"Elm" "EDGE" {} "Ash"`},
		"nodes: 'tree.csv'":                                                                          nil,
		"files: 'loose.csv'":                                                                         nil,
		"files: 'logs.csv'; files: 'logs.csv'":                                                       nil,
		"files: 'trained-by.csv'; files: 'trained-by.csv'":                                           nil,
	} {
		s.reset(nil)
		for step := range strings.SplitSeq(options, "; ") {
			s.load(step)
		}
		assert.Equal(t, want, s.links(), options)
		assert.Zero(t, s.Value("MATCH (n)--() WHERE n.name IS NULL RETURN count(*)"), "invented by %s", options)
	}
}

func TestNoRoleDependsOnTheNumberOfRows(t *testing.T) {
	s := open(t, nil)
	for _, rows := range []int{1, 3, 150} {
		nodes, edges := "Id,Label\n"+harness.Joined(rows, "%d,name%[1]d", "\n"), "Source,Target,Type\n"+harness.Joined(rows, "%d,0,T%[1]d", "\n")
		s.reset(files{"n": nodes, "e": edges}).Query("IMPORT {files: ['n', 'e']}")
		assert.Equal(t, []string{fmt.Sprint(rows, " 0 ", rows)}, s.lines("MATCH (n)-[r]->() RETURN count(n.label), sum(size(labels(n))), count(DISTINCT type(r))"))
	}
	s.reset(files{"e": "Source,Target,Type\n1,2,Directed\n"}).Query("IMPORT {files: 'e'}")
	assert.Equal(t, []string{`1 "EDGE" {"type": "Directed"} 2`}, s.edges())
}

func TestAFirstRowOfDataIsNoHeader(t *testing.T) {
	s := open(t, nil)
	for _, text := range []string{"4,\"Pier\",\\N\n5,\"Quay\",x\n", "A1,3,,0\nA1,4,Y,0\n", "Ann,Bob\nBob,Cy\n", "Ann,1990\nBob,1985\n", "Ann,2024-01-31\nBob,2024-02-01\n"} {
		s.reset(files{"f": text})
		assert.Regexp(t, "line 1 looks like data.*the option names.*the option headerLine", s.Fail("IMPORT {files: 'f'}").Message, text)
		names := []any{"a", "b", "c", "d"}[:1+strings.Count(text, ",")/2]
		assert.Equal(t, int64(2), s.Query("IMPORT {files: 'f', names: $names}", harness.Params{"names": names}).Changes.VerticesCreated, text)
	}
	s.reset(files{"years": "country,2019,2020\nPeru,1.5,2\n", "f": "name,7\nAnn,8\n"}).Query("IMPORT {files: ['years', {file: 'f', headerLine: 1}]}")
	assert.Equal(t, []string{`["f"] {"7": 8, "name": "Ann"}`, `["years"] {"2019": 1.5, "2020": 2, "country": "Peru"}`}, s.vertices())
}

func TestOtherKindsAreRefusedByName(t *testing.T) {
	s := open(t, nil)
	for name, c := range map[string][2]string{
		"g.dot": {"digraph {\na,b\n}", "does not read .dot files"}, "notes.log": {"one\ntwo\n", "does not read .log files"},
		"page": {"<!DOCTYPE html>\n<p>a,b", "XML or HTML"}, "g.graphml": {"<graphml/>", "give the file itself to ebb import"},
		"t.arrow": {"ARROW1\x00\x00", "does not read .arrow files"},
		"doc":     {"%PDF-1.7\n", "it is a PDF"}, "words.txt": {"ann bob\nbob cy\n", "the option format as csv or edgelist"},
		"nx.json": {`{"nodes": [{"id": 1}], "adjacency": [[]]}`, "adjacency lists"},
	} {
		s.write(files{name: c[0]})
		assert.Contains(t, s.Fail("IMPORT {files: $name}", harness.Params{"name": name}).Message, c[1])
	}
}

func TestNeo4jsOptionsAndTheNullMarker(t *testing.T) {
	s := open(t, files{"f": "k:ID(P){label:Keeper},at:datetime{timezone:Asia/Tokyo},t:time{timezone:+01:00},note:string,code\n" +
		"a,2020-01-02T09:00,10:00,  as is ,\\N\nb,2020-01-02T09:00Z,,\\N,\"\\N\"\n"})
	s.Query("IMPORT {nodes: 'f', label: 'A:B'}")
	assert.Equal(t, []string{
		`["A", "B", "Keeper"] {"k": "a", "t": "10:00+01:00"::time, "at": "2020-01-02T09:00+09:00[Asia/Tokyo]"::datetime, "note": "  as is "}`,
		`["A", "B", "Keeper"] {"k": "b", "at": "2020-01-02T09:00Z"::datetime, "code": "\\N"}`,
	}, s.vertices())
}

func TestAnEncodingIsNamedAndNeverGuessed(t *testing.T) {
	s := open(t, files{"f": "name\nplain\n\xA3\xF3d\x9F\n", "head": "caf\xE9,b\nx,y\nz,w\n", "jis": "name\n\x93\x8C\x8B\x9E\n", "cut": "name\nok\n\x93\n", "bare16": inUTF16("name\nx\n")[2:],
		"half": inUTF16("name\n\uFFFD\n") + "\x00\xD8\n\x00", "kept": inUTF16("name\n\uFFFD\n")})
	s.Query("CREATE TABLE t (name text)")
	for statement, message := range map[string]string{
		"IMPORT {nodes: 'f', skipBadRows: true}":          "line 3, field 1: the byte 0xA3 .* the option encoding",
		"IMPORT {nodes: 'bare16', skipBadRows: true}":     "line 1, .* utf-16le, to be named with the option encoding",
		"IMPORT {nodes: 'cut', encoding: 'shift_jis'}":    "line 3, field 1: the text is not valid shift_jis",
		"IMPORT {nodes: 'head'}":                          "line 1, field 1: the byte 0xE9",
		"LOAD CSV WITH HEADERS FROM 'head' AS r RETURN r": "line 1, field 1: the byte 0xE9",
		"IMPORT {nodes: 'half'}":                          "the text is not valid utf-16le",
		"IMPORT {nodes: 'f', encoding: 'klingon'}":        `no encoding "klingon"`,
		"LOAD CSV FROM 'f' AS row RETURN row":             "line 3, .* SET csv_encoding",
		"COPY t FROM 'f' (FORMAT csv)":                    "line 3, .* ENCODING",
	} {
		assert.Regexp(t, message, s.Fail(statement).Message)
	}
	s.Query("IMPORT {label: 'N', nodes: [{file: 'f', encoding: 'windows-1250'}, {file: 'jis', encoding: 'Shift_JIS'}, {file: 'kept', encoding: 'latin1'}]}")
	assert.Equal(t, []string{`"plain"`, `"Łódź"`, `"東京"`, "\"\uFFFD\""}, s.lines("MATCH (n) RETURN n.name"))
	s.script("COPY t FROM 'f' (FORMAT csv, HEADER, ENCODING 'WIN1250'); SET csv_encoding = 'windows-1250'")
	assert.Equal(t, []string{`"plain"`, `"Łódź"`}, s.lines("SELECT name FROM t"))
	assert.Equal(t, []string{`"plain"`, `"Łódź"`}, s.lines("LOAD CSV WITH HEADERS FROM 'f' AS row RETURN row.name"))
}

func TestLoadCSVReadsAsNeo4jDoes(t *testing.T) {
	s := open(t, files{"bars": "1,a|b|c\n2,d|e|f\n", "one": "tags\na|b\nc|d\n", "quotes": `1,"a \"b\", c"`, "ragged": "a,b\n1,x, y\n"})
	assert.Equal(t, []string{`["1", "a|b|c"]`, `["2", "d|e|f"]`}, s.lines("LOAD CSV FROM 'bars' AS row RETURN row"))
	assert.Equal(t, []string{`"a|b"`, `"c|d"`}, s.lines("LOAD CSV WITH HEADERS FROM 'one' AS row RETURN row.tags"))
	assert.Equal(t, `a "b", c`, s.Value("LOAD CSV FROM 'quotes' AS row RETURN row[1]"))
	s.script("CREATE TABLE t (tags text); COPY t FROM 'one' (FORMAT csv, HEADER)")
	assert.Equal(t, []string{`"a|b"`, `"c|d"`}, s.lines("SELECT tags FROM t"))

	const ragged = "LOAD CSV WITH HEADERS FROM 'ragged' AS row RETURN row"
	assert.Contains(t, s.Fail(ragged).Message, "SET csv_extra_fields = ignore")
	s.Query("SET csv_extra_fields = ignore")
	assert.Equal(t, []string{`{"a": "1", "b": "x"}`}, s.lines(ragged))
}
