package prompt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/peterh/liner"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
)

func TestCompletionFitsThePlace(t *testing.T) {
	names := func() []wire.Name {
		return []wire.Name{
			{Kind: "keyword", Name: "MATCH"}, {Kind: "keyword", Name: "MERGE"}, {Kind: "function", Name: "max"},
			{Kind: "procedure", Name: "ebb.memory"}, {Kind: "label", Name: "Mammal"}, {Kind: "type", Name: "MADE BY"},
			{Kind: "property", Name: "mass"}, {Kind: "label", Name: "Ma\x1b[2J"},
		}
	}
	for typed, want := range map[string][]string{
		"mat":           {"MATCH"},
		"M":             {"MATCH", "MERGE"},
		"Ma":            {"MaTCH", "Max"},
		"MATCH (n:":     {"MATCH (n:Mammal", "MATCH (n:`MADE BY`"},
		"()-[:mad":      {"()-[:`MADE BY`"},
		"RETURN n.ma":   {"RETURN n.mass"},
		"(n {mas":       {"(n {mass"},
		"CALL eb":       {"CALL ebb.memory"},
		"CALL ebb.me":   {"CALL ebb.memory"},
		"RETURN zz":     nil,
		"RETURN 'a mat": {"RETURN 'a mat "},
		"":              {" "},
	} {
		head, words := complete(typed, names)
		for i := range words {
			words[i] = head + words[i]
		}
		assert.ElementsMatch(t, want, words, typed)
	}
}

func TestEntryEndsAtASemicolon(t *testing.T) {
	for entry, whole := range map[string]bool{
		"RETURN 1":              false,
		"RETURN\n1; // done":    true,
		"RETURN ';":             false,
		"RETURN 1; RETURN":      false,
		"// nothing":            true,
		"/* open":               false,
		"RETURN 1; /* a\n b */": true,
	} {
		assert.Equal(t, whole, isWhole(strings.Split(entry, "\n")), entry)
	}
}

func TestHistoryJoinsLinesOnlyIfThatKeepsTheMeaning(t *testing.T) {
	assert.Equal(t, []string{"MATCH (n) RETURN '//';"}, historyLines([]string{"MATCH (n)", "", "  RETURN '//';"}))
	assert.Equal(t, []string{"MATCH (a)--(b) RETURN b;"}, historyLines([]string{"MATCH (a)--(b)", "RETURN b;"}))
	assert.Empty(t, historyLines([]string{" "}))
	for _, lines := range [][]string{{"MATCH (n) // all", "RETURN n;"}, {"RETURN 'a", " b';"}, {"SELECT 1 -- one", ";"}, {"COPY t FROM STDIN;", "1\ta", `\.`}} {
		assert.Equal(t, lines, historyLines(lines))
	}
}

func TestHistoryKeepsNoPassword(t *testing.T) {
	for _, entry := range []string{
		"CREATE ROLE r PASSWORD 'secret';",
		"alter role r\nwith password\n'secret';",
		"CREATE USER r PASWORD 'secret';",
		"CREATE ROLE r PASSWORD 'secret",
		"// it's new\nCREATE ROLE r PASSWORD 'secret';",
		`RETURN 'it\'s'; CREATE ROLE r PASSWORD 'secret';`,
	} {
		assert.Empty(t, historyLines(strings.Split(entry, "\n")), entry)
	}
	for _, entry := range []string{"CREATE ROLE r;", "MATCH (u:User) RETURN u.password;", "SELECT password FROM account;"} {
		assert.Equal(t, []string{entry}, historyLines([]string{entry}))
	}
}

func TestHistoryFileKeepsTheLatest(t *testing.T) {
	file := history(filepath.Join(t.TempDir(), "history"))
	require.NoError(t, os.WriteFile(string(file), []byte(strings.Repeat("old;\n", 2*liner.HistoryLimit)), 0o600))
	file.add("new;")
	file.load()
	lines := file.load()
	assert.Len(t, lines, liner.HistoryLimit)
	assert.Equal(t, "new;", lines[len(lines)-1])
}
