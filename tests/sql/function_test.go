package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func TestAnArraySurvivesItsText(t *testing.T) {
	db := harness.Open(t)
	for _, item := range []string{"\u00a0a\u3000", "\u2003", "\va\f", " a ", `a\`, `"`, "{,}", "null", ""} {
		assert.Equal(t, []any{item}, db.Value("SELECT ARRAY['"+item+"']::text::text[]"), "%q", item)
	}
}

func TestArrayLiterals(t *testing.T) {
	db := harness.Open(t)
	for literal, want := range map[string][]any{
		`{a\,b}`:              {"a,b"},
		`{\NULL, NULL ,a b }`: {"NULL", nil, "a b"},
		`{\ a\  ,\}\\}`:       {" a ", `}\`},
		`{ "a\"b " , ""}`:     {`a"b `, ""},
		"{\n{a},\n{b}\n}":     {[]any{"a"}, []any{"b"}},
	} {
		assert.Equal(t, want, db.Value("SELECT '"+literal+"'::text[]"), literal)
	}
	for _, literal := range []string{`{a\}`, `{a\`, `{"a}`, `{"a\"}`, `{a,}`, `{,a}`, `{"a"b}`} {
		assert.Contains(t, db.Fail("SELECT '"+literal+"'::text[]").Message, "malformed array literal", literal)
	}
}

func TestDatesAsText(t *testing.T) {
	db := harness.Open(t)
	for expression, want := range map[string]string{
		"date '9999-12-31' + 1":                                         "10000-01-01",
		"(date '9999-12-31' + 1)::text::timestamp":                      "10000-01-01 00:00:00",
		"date '2024-01-01 23:59:59.9999999'":                            "2024-01-01",
		"timestamp '2024-01-01 23:59:59.9999999'":                       "2024-01-02 00:00:00",
		"date_part('hour', date '2024-05-06')":                          "0",
		"date_part('doy', date '2024-02-01')":                           "32",
		"to_char(timestamp '2024-05-06 07:08', 'yyyy fmmm DDD ID|TZ|')": "2024 5 127 1||",
		`to_char(timestamptz '2024-05-06 07:08', 'DD"th of" Mon TZ')`:   "06th of May UTC",
	} {
		assert.Equal(t, want, db.Value("SELECT ("+expression+")::text"), expression)
	}
}

func TestToCharRefusesThePatternsThatItLacks(t *testing.T) {
	db := harness.Open(t)
	for _, pattern := range []string{"FMDDth", "SSSS", "SS.FF3", "OF", "TZH", "CC", "RM", "ww", "d", "FMD", "IDDD", "YYY", "A.M.", "BC", "TMMonth"} {
		assert.Equal(t, "UnsupportedFeature", db.Fail("SELECT to_char(timestamp '2024-05-06', '"+pattern+"')").Code, pattern)
	}
}

func TestValueTypeOfJSONNull(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id int PRIMARY KEY, j jsonb)")
	db.Query("INSERT INTO t VALUES (1, 'null')")
	db.Query("CREATE PROPERTY GRAPH g VERTEX TABLES (t)")
	assert.Equal(t, "NULL", db.Value("USE g MATCH (n) RETURN valueType(n.j)"))
}
