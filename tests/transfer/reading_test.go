package transfer

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const clean = "id,name,score,born,active\n1,Mazatlán,1234.5,1990-05-21,true\n2,\"Doe, \"\"J\"\"\",-0.25,2001-12-01,false\n"

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// savedWays are those that leave each field's text as it is.
func savedWays() map[string]string {
	separated := func(by string) string { return replace(clean, "Doe,", "Doe,", ",", by) }
	return map[string]string{
		"byte-order mark": "\uFEFF" + clean, "UTF-16": inUTF16(clean),
		"CRLF": replace(clean, "\n", "\r\n"), "CR": replace(clean, "\n", "\r"), "no last line break": strings.TrimSpace(clean),
		"semicolons": separated(";"), "tabs": separated("\t"), "bars": separated("|"), "spaces after commas": separated(", "),
		"blank rows": "\n" + replace(clean, "\n", "\n\n,,,,\n  \n"), "a last empty column": replace(clean, "\n", ",\n"),
		"a title": "Our people\n" + clean, "details above": "Made by,Ann\nOn,Monday\n\n" + clean,
		"as Excel saves Unicode text": inUTF16("People\t\t\t\t\r\n" + replace(separated("\t"), "\n", "\r\n")),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	ways := savedWays()
	ways["capitals"] = replace(clean, "id,name,score", "ID,Name, SCORE ", "true", "TRUE")
	ways["stray spaces"] = replace(clean, "Mazatlán", " Mazatlán\u00A0", "1234.5", " 1234.5 ", "1,M", " 1 ,M")
	ways["decimal commas"] = replace(ways["semicolons"], "1234.5", "1.234,5", "-0.25", "−0,25")
	ways["thousands"] = replace(clean, "1234.5", `"1,234.5"`)
	ways["day first"] = replace(clean, "1990-05-21", "21.05.1990", "2001-12-01", "01.12.2001")
	ways["month first"] = replace(clean, "1990-05-21", "5/21/1990", "2001-12-01", "12/1/2001")
	ways["months by name"] = replace(clean, "1990-05-21", "21 May 1990", "2001-12-01", `"December 1, 2001"`)
	ways["all quoted"] = `"id","name","score","born","active","none"` + "\n" + `"1","Mazatlán","1234.5","1990-05-21","true",""` + "\n" +
		`"2","Doe, ""J""","-0.25","2001-12-01","false",""`
	first := `{"id": 1, "name": "Mazatl\u00e1n", "score": 1234.5, "born": "1990-05-21", "active": true, "none": null}`
	second := `{"active":false,"born":"2001-12-01","score":-25e-2,"name":"Doe, \"J\"","id":2}`
	ways["JSON"], ways["JSON Lines"] = "[\n"+first+",\n"+second+"\n]", inUTF16(first+"\r\n\r\n"+second)
	ways["JSON in an object"] = `{"count": 2, "about": {"x": ["]"]}, "results": [` + first + "," + second + `], "next": null}`

	s := open(t, nil)
	for name, text := range ways {
		s.reset(files{"data": text}).Query("IMPORT {nodes: 'data'}")
		assert.Equal(t, []string{
			`[] {"id": 1, "born": "1990-05-21"::date, "name": "Mazatlán", "score": 1234.5, "active": true}`,
			`[] {"id": 2, "born": "2001-12-01"::date, "name": "Doe, \"J\"", "score": -0.25, "active": false}`,
		}, s.vertices(), name)
	}
}

func TestLoadCSVSharesTheReader(t *testing.T) {
	s := open(t, nil)
	for name, text := range savedWays() {
		s.write(files{"data": text})
		assert.Equal(t, []string{`"1" "Mazatlán" "true"`, `"2" "Doe, \"J\"" "false"`},
			s.lines("LOAD CSV WITH HEADERS FROM 'data' AS row RETURN row.id, row.name, row.active"), name)
	}
}

func TestTypesComeFromTheWholeColumn(t *testing.T) {
	s := open(t, nil)
	for _, c := range []struct{ cells, options, want, note string }{
		{"1 -2 0", "", `1 -2 0`, ""},
		{"1 2.5 1e3 NaN", "", `1.0 2.5 1000.0 NaN`, ""},
		{"12 007", "", `"12" "007"`, `"007" on line 3 would not stay the same`},
		{"1 4111111111111111", "", `"1" "4111111111111111"`, "would not stay the same"},
		{"+4412345 +331", "", `"+4412345" "+331"`, "would not stay the same"},
		{"1 2 three", "", `"1" "2" "three"`, `"three" on line 4 is unlike the other values`},
		{"1 true", "", `"1" "true"`, `"true" on line 3 is unlike`},
		{"1 n/a 3", "", `1 null 3`, `"n/a" on line 3 and its like are read as missing`},
		{"EU NA", "", `"EU" "NA"`, ""},
		{"NA NaN", "", `"NA" "NaN"`, ""},
		{"12E345 1E5", "", `"12E345" "1E5"`, "is unlike"},
		{"1.5 (2.5) 3-", "", `1.5 -2.5 -3.0`, `"(2.5)" on line 3 and its like are read as negative`},
		{"(1) (2)", "", `"(1)" "(2)"`, ""},
		{"１２．５ -３", "", `12.5 -3.0`, ""},
		{"1,5 2", "", `1.5 2.0`, ""},
		{"1,234 5", "", `"1,234" "5"`, "may mark decimals or thousands"},
		{"1,234 5", "decimal: ','", `1.234 5.0`, ""},
		{"1,234 5", "decimal: '.'", `1234 5`, ""},
		{"1,234,567 1,234", "", `1234567 1234`, ""},
		{"1.234 5.678", "", `1.234 5.678`, ""},
		{"1.5 2,5", "", `"1.5" "2,5"`, `"2,5" on line 3 is unlike`},
		{"01/02/2024 03/03/2024", "", `"01/02/2024" "03/03/2024"`, `"01/02/2024" on line 2 may have its day or its month first`},
		{"01/02/2024", "dates: 'mdy'", `"2024-01-02"::date`, ""},
		{"01/02/2024 13/02/2024", "", `"2024-02-01"::date "2024-02-13"::date`, ""},
		{"13/02/2024 02/13/2024", "", `"13/02/2024" "02/13/2024"`, "is unlike"},
		{"2024-01-31 2023-02-29", "", `"2024-01-31" "2023-02-29"`, "is unlike"},
		{"2024-01-31T09:30 2024-02-01", "", `"2024-01-31T09:30"::localdatetime "2024-02-01T00:00"::localdatetime`, ""},
		{"2024-01-31T09:30:01+02:00", "", `"2024-01-31T09:30:01+02:00"::datetime`, ""},
		{"1.2.3 10.0.0.1", "", `"1.2.3" "10.0.0.1"`, ""},
		{"007 12.0", "types: {X: 'int'}", `7 12`, ""},
		{"1 2", "types: {x: 'string'}", `"1" "2"`, ""},
		{"1 2", "types: {`*`: 'string', n: 'int'}", `"1" "2"`, ""},
		{"1 2", "types: {x: 'skip'}", `null null`, ""},
		{"1,50", "types: {x: 'numeric'}", `1.50::numeric`, ""},
		{"yes N", "types: {x: 'boolean'}", `true false`, ""},
		{"1;2 3", "types: {x: 'int[]'}", `[1, 2] [3]`, ""},
	} {
		text := "n|x\n"
		for i, cell := range strings.Fields(c.cells) {
			text += string(rune('1'+i)) + "|" + cell + "\n"
		}
		report := s.reset(files{"data": text}).Query("IMPORT {" + strings.TrimSuffix("nodes: 'data', "+c.options, ", ") + "}")
		var got []string
		for _, row := range s.Texts("MATCH (v) RETURN v.x ORDER BY v.n") {
			got = append(got, row[0])
		}
		assert.Equal(t, c.want, strings.Join(got, " "), c.cells)
		note, _ := events(report, "column")[1][3].(map[string]any)["note"].(string)
		assert.Contains(t, note, c.note, c.cells)
		assert.Equal(t, c.note == "", note == "", "%s: %s", c.cells, note)
	}
}

func TestJSONKeepsItsOwnTypes(t *testing.T) {
	s := open(t, files{"a.jsonl": `{"Text": "1", "big": 9007199254740993, "huge": 123456789012345678901, "mixed": 1, "deep": {"a": [1]}, "": ""}
{"mixed": "x", "late": [true]}`})
	s.Query("IMPORT {nodes: 'a.jsonl'}")
	assert.Equal(t, []string{
		`[] {"": "", "big": 9007199254740993, "Text": "1", "deep": {"a": [1]}, "huge": "123456789012345678901", "mixed": 1}`,
		`[] {"late": [true], "mixed": "x"}`,
	}, s.vertices())
}

func TestKeysOfHeaders(t *testing.T) {
	s := open(t, files{"a.csv": ",First Name,lastName,A,a,Kept:string,AGE:INT,dc:title,rdf:type\n0,b,c,d,e,f,7,\"h\ni\",\"\"\n"})
	s.Query("IMPORT {nodes: 'a.csv'}")
	assert.Equal(t, []string{
		`[] {"A": "d", "a": "e", "age": 7, "Kept": "f", "dc:title": "h\ni", "lastName": "c", "rdf:type": "", "first name": "b"}`,
	}, s.vertices())
	s.reset(files{"a.csv": "ID,Name\n1,Ann"}).Query("IMPORT {nodes: 'a.csv', keepCase: true}")
	assert.Equal(t, []string{`[] {"ID": 1, "Name": "Ann"}`}, s.vertices())
}

func TestQuotesThatAreOnlyText(t *testing.T) {
	s := open(t, files{"a.tsv": "id\ttitle\n1\t\"Best\" film\n"})
	assert.Contains(t, s.Fail("IMPORT {nodes: 'a.tsv'}").Message, "give the option noQuotes")
	s.Query("IMPORT {nodes: 'a.tsv', noQuotes: true}")
	assert.Equal(t, `"Best" film`, s.Value("MATCH (n) RETURN n.title"))
}

func TestAPreviewReportsAndChangesNothing(t *testing.T) {
	s := open(t, files{"a.csv": "Staff\n\nID;Pay\nA1;2,5\n2;3;4\nTotal;2,5\n"})
	report := s.Query("IMPORT {files: 'a.csv', label: 'P', preview: true}")
	assert.Equal(t, [][]any{{"a.csv", int64(3), nil, map[string]any{
		"as": "nodes", "format": "csv", "encoding": "utf-8", "delimiter": ";", "label": "P", "rows": int64(2), "skipped": int64(1),
	}}}, events(report, "file"))
	assert.Equal(t, [][]any{
		{"a.csv", nil, "ID", map[string]any{"role": "id", "key": "id", "type": "string", "note": "line 6 looks like a row of totals, but is read like any other"}},
		{"a.csv", nil, "Pay", map[string]any{"role": "property", "key": "pay", "type": "float", "note": nil}},
	}, events(report, "column"))
	require.Len(t, events(report, "sample"), 2)
	assert.Equal(t, []any{"A1", 2.5}, events(report, "sample")[0][3])
	assert.Equal(t, int64(5), events(report, "skipped")[0][1])
	assert.Empty(t, s.vertices())
}

func TestARowOfTotalsIsNoVertex(t *testing.T) {
	s := open(t, nil)
	for _, text := range []string{"n,sum\n1,2\n2,3\nTotal,5\n", "name,city,sum\nA,Oslo,2\nB,Rome,3\nTOTAL,,5\n"} {
		assert.Equal(t, "RowOfTotals", s.reset(files{"f": text}).Fail("IMPORT {files: 'f'}").Code)
		assert.Len(t, events(s.load("files: 'f', skipBadRows: true"), "skipped"), 1)
		assert.Equal(t, []string{"2 5"}, s.lines("MATCH (v) WHERE coalesce(v.n, 1) > 0 RETURN count(*), sum(v.sum)"))
		assert.Equal(t, int64(3), s.Query("IMPORT {files: 'f', types: {`*`: 'string'}}").Changes.VerticesCreated)
	}
}
