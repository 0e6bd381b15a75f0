package durable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVersion1JSONBColumnsOpenAsAgtype(t *testing.T) {
	d := diskWith(readTestdata(t, "version1_jsonb.ebb"))
	db := open(t, d)
	assert.Empty(t, db.Conn.Warning)
	const made = `{"a": [1, "x"]}`
	assert.Equal(t, [][]string{
		{`{"n": 1, "none": null, "price": 19.9}`, `{"n": 1.5}`, made, `[[1], "a"]`, "2"},
		{`"text"`, `{"n": 1.5}`, made, "null", "null"},
		{"[1.0, NaN, 1.50::numeric]", `{"n": 1.5}`, made, "[]", "null"},
	}, db.Texts("SELECT * FROM doc"))
	assert.Equal(t, [][]string{{"1", `"text"`, `"P1D"::duration`}, {"2", "null", `"PT24H"::duration`}}, db.Texts("SELECT * FROM note"))
	assert.Equal(t, [][]string{{"1", `{"at": "2024-05-01"::date}`}}, db.Texts("SELECT * FROM odd"))
	assert.Equal(t, [][]string{{`{"n": 1.5}`, `"19.9"`}}, db.Texts("SELECT * FROM GRAPH_TABLE (view_of_docs MATCH (d IS doc WHERE d.price > '') COLUMNS (d.extra, d.price))"))

	// Its defaults, generated columns, indexes and keys still work.
	assert.Equal(t, [][]string{{`{"n": 1.5}`, made, "8"}}, db.Texts(`INSERT INTO doc (j) VALUES ('{"n": 7}') RETURNING extra, made, n`))
	assert.EqualValues(t, 4, db.Value(`SELECT count(*) FROM doc WHERE extra = '{"n": 1.5}'`))
	assert.EqualValues(t, 2, db.Value(`SELECT n FROM doc WHERE j = '{"n": 1, "price": 19.9, "none": null}'`))
	assert.Equal(t, "UniquenessViolation", db.Fail(`INSERT INTO doc (j) VALUES ('"text"')`).Code)
	assert.Equal(t, "CheckViolation", db.Fail(`INSERT INTO doc (j, extra) VALUES ('1', '[]')`).Code)
	assert.Equal(t, "ForeignKeyViolation", db.Fail(`INSERT INTO note VALUES (3, '"other"')`).Code)
	db.Query(`DELETE FROM doc WHERE j = '"text"'`)
	assert.EqualValues(t, 1, db.Value("SELECT count(*) FROM note"))

	// A cast to jsonb of what is not JSON fails only where it is used, and can be replaced.
	assert.Contains(t, db.Fail("INSERT INTO odd (id) VALUES (2)").Message, "invalid input syntax for type json")
	assert.Contains(t, db.Fail("SELECT * FROM GRAPH_TABLE (view_of_docs MATCH (o IS odd) COLUMNS (o.nan))").Message, "invalid input syntax for type json")
	db.Query("DROP PROPERTY GRAPH view_of_docs")
	db.Query(`ALTER TABLE odd ALTER j SET DEFAULT 'null', ALTER j TYPE jsonb`)
	db.Query("INSERT INTO odd (id) VALUES (2)")
	assert.Equal(t, [][]string{{`"{\"at\": \"2024-05-01\"}"`}, {`"null"`}}, open(t, diskWith(d.content)).Texts("SELECT j::text FROM odd"))
}

func TestJSONBIsStoredExactly(t *testing.T) {
	d := diskWith(nil)
	db := open(t, d)
	db.Query("CREATE TABLE doc (j jsonb UNIQUE, several jsonb[])")
	db.Query(`INSERT INTO doc VALUES ('null', ARRAY['null'::jsonb, NULL, '[null]']), (NULL, NULL), ('[19.90, 1.0, 12345678901234567890]', '{}')`)
	assert.Equal(t, [][]string{{`"null"`, `"{\"null\",NULL,[null]}"`}, {"null", "null"}, {`"[19.90, 1.0, 12345678901234567890]"`, `"{}"`}},
		open(t, diskWith(d.content)).Texts("SELECT j::text, several::text FROM doc"))
}
