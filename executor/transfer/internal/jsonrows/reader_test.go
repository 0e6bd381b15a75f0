package jsonrows

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

func newMemory(t testing.TB) *ctx.Context {
	arena := ctx.NewArena(1 << 30)
	t.Cleanup(arena.Close)
	return arena.Root()
}

func fileOf(text string) File {
	return File{Text: textfile.Text{ReaderAt: strings.NewReader(text), Name: "data.json", Encoding: "utf-8"}, Spend: func(int) {}}
}

// row has each member's text, or a string's content.
type row = map[string]string

func readAll(mem *ctx.Context, text, list string) (rows []row, lines []int, failure *fault.Error) {
	defer mem.Reset()
	failure = fault.Catch(func() {
		for r := fileOf(text).Open(mem, list); r.Next(); {
			read := row{}
			for i := range r.Len() {
				key, value, text := r.Member(i)
				if value.Kind() == datum.KindString {
					text = value.Str()
				}
				read[strings.Clone(key)] = strings.Clone(text)
			}
			rows, lines = append(rows, read), append(lines, r.Line())
		}
	})
	return rows, lines, failure
}

func TestEveryPlaceOfAChunkBoundary(t *testing.T) {
	const rest = `\"]}", "rows": [` + "\r\n" + `{"a": "é\"😀", "b": [1, {"c": "]"}]},` + "\r" + `{},` + "\n" + `{"n": -12.5}], "more": []}`
	mem := newMemory(t)
	for shift := range len(rest) + 10 {
		for _, margin := range []int{0, longestKey} {
			text := `{"x": "` + strings.Repeat("x", textfile.ChunkSize-margin-shift) + rest
			require.Equal(t, []string{"rows", "more"}, fileOf(text).Lists(mem))
			rows, lines, failure := readAll(mem, text, "rows")
			require.Nil(t, failure)
			require.Equal(t, []row{{"a": `é"😀`, "b": `[1, {"c": "]"}]`}, {}, {"n": "-12.5"}}, rows)
			require.Equal(t, []int{2, 3, 4}, lines)

			rows, _, failure = readAll(mem, text, "")
			require.Nil(t, failure)
			require.Len(t, rows[0], 3, "as one row")
		}
	}
}

func TestBadInput(t *testing.T) {
	mem := newMemory(t)
	for text, message := range map[string]string{
		"[1]":                     "line 1, column 2: expected an object for each row, but found '1'",
		"{}\n{a: 1}":              "line 2, column 2: expected a key in double quotes",
		"{\"a\": }":               "line 1, column 7: expected a value",
		"{\"a\": tru}":            `line 1, column 7: "tru" is not a JSON value`,
		"{\"a\": [1 2]}":          `line 1, column 7: "[1 2]" is not a JSON value`,
		"{\"a\": \"b\n\"}":        "line 1, column 9: expected a closing quote",
		"[{}":                     "line 1, column 4: expected an object for each row, but the file ends",
		"{\"a\": [":               "line 1, column 8: expected a closing bracket, but the file ends",
		"{\"éé\": \"a\xFFb\"}":    "line 1, column 10: the byte 0xFF is not valid UTF-8",
		"{\"a\": \"\\ud800\"}":    "surrogate pair",
		"{\"a\": 1}\x00{\"a\":1}": `line 1, column 9: expected an object for each row, but found '\x00'`,
	} {
		_, _, failure := readAll(mem, text, "")
		require.NotNil(t, failure, "%q", text)
		assert.Contains(t, failure.Message, message)
	}
}

// FuzzReader insists on the rows of encoding/json, wherever that reads an array of objects.
func FuzzReader(f *testing.F) {
	for _, text := range []string{`[{"a": 1, "b": "c\u00e9\n"}, {"d": [{"e": null}], "a": -1e3}]`, "{\"a\":true}\r\n{}", `{"rows": [{}]}`} {
		f.Add(text, uint8(0))
		f.Add(text, uint8(9))
	}
	mem := newMemory(f)
	f.Fuzz(func(t *testing.T, text string, boundary uint8) {
		if boundary > 0 {
			text = strings.Repeat(" ", textfile.ChunkSize-int(boundary)) + text
		}
		for _, list := range fileOf(text).Lists(mem) {
			_, _, _ = readAll(mem, text, list)
		}
		got, _, failure := readAll(mem, text, "")
		var objects []map[string]json.RawMessage
		var values []map[string]any
		// The peer mends bad characters, takes null for an object, and nests deeper.
		if json.Unmarshal([]byte(text), &values) != nil || !utf8.ValidString(text) || strings.Contains(strings.ToLower(text), `\ud`) ||
			strings.Count(text, "[")+strings.Count(text, "{") > datum.MaxDepth || values == nil {
			return
		}
		require.NoError(t, json.Unmarshal([]byte(text), &objects))
		var want []row
		for i, object := range objects {
			if object == nil {
				return
			}
			want = append(want, row{})
			for key, raw := range object {
				want[i][key] = string(raw)
				if raw[0] == '"' {
					want[i][key] = values[i][key].(string)
				}
			}
		}
		require.Nil(t, failure)
		require.Equal(t, want, got)
	})
}
