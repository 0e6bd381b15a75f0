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
