package lexer_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/lexer"
)

func scan(text string) (tokens []lexer.Token) {
	scanner := lexer.NewScanner(text)
	for t := scanner.Next(); t.Kind != lexer.EOF; t = scanner.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

func TestTokenBoundaries(t *testing.T) {
	for text, want := range map[string]string{
		"(a)<-[r*1..3]-(b)":                "( a ) < - [ r * 1 .. 3 ] - ( b )",
		"a<>b!=c<=d=~e+=f":                 "a <> b != c <= d =~ e += f",
		"a#>>b#>c?|d?&e?f@>g<@h||i::j":     "a #>> b #> c ?| d ?& e ? f @> g <@ h || i :: j",
		"1.5e-3-.5 1.x l[..2]":             "1.5e-3 - .5 1 . x l [ .. 2 ]",
		"a// one\rb/* two\n*/c/d":          "a b c / d",
		"\uFEFFgröße\u00a0名前 _x$1":         "größe 名前 _x$1",
		`'a\'b'"c\\"'//'` + "`d``e`$`f`$0": `'a\'b' "c\\" '//' ` + "`d``e` $`f` $0",
	} {
		var got []string
		for _, token := range scan(text) {
			assert.NotEqual(t, lexer.Invalid, token.Kind, text)
			got = append(got, text[token.Offset:token.End])
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

func TestEverySymbolAndKeywordScans(t *testing.T) {
	for kind := lexer.Comma; kind < lexer.KindCount; kind++ {
		assert.Equal(t, []lexer.Token{{End: len(kind.String()), Kind: kind}}, scan(kind.String()))
	}
	assert.True(t, slices.IsSorted(lexer.Keywords()))
	for _, word := range lexer.Keywords() {
		assert.Equal(t, word, scan(strings.ToLower(word))[0].Keyword.String())
		assert.Equal(t, lexer.NoKeyword, scan(word + "_")[0].Keyword)
		assert.Equal(t, lexer.NoKeyword, scan("`" + word + "`")[0].Keyword)
	}
}

func TestFlaws(t *testing.T) {
	for text, want := range map[string]lexer.Flaw{
		"12ab": lexer.MalformedNumber, "0x": lexer.MalformedNumber, "0x1G": lexer.MalformedNumber,
		"0o8": lexer.MalformedNumber, "1e": lexer.MalformedNumber, "1__0": lexer.MalformedNumber,
		"'a; b": lexer.UnclosedString, `"a\`: lexer.UnclosedString, "`a``": lexer.UnclosedName, "/*/": lexer.UnclosedComment,
		"#": lexer.StrayCharacter, "$": lexer.StrayCharacter, "—": lexer.StrayCharacter, "\x00": lexer.StrayCharacter,
		"\xff": lexer.InvalidUTF8,
	} {
		assert.Equal(t, []lexer.Token{{End: len(text), Kind: lexer.Invalid, Flaw: want}}, scan(text), text)
	}
	assert.Equal(t, -1, lexer.FindInvalidUTF8("é\uFFFD"))
	assert.Equal(t, 6, lexer.FindInvalidUTF8("'é\uFFFD\xc3'"))
}

func TestStringValues(t *testing.T) {
	for text, want := range map[string]string{
		`''`: "", `"a'b"`: "a'b", `'\\\'\"\/'`: `\'"/`, `'\b\f\n\r\t\N'`: "\b\f\n\r\t\n",
		`'\u00e9a'`: "éa", `'\uD83D\uDE00'`: "😀", `'\U0001F600'`: "😀",
	} {
		got, flaw, _ := lexer.StringValue(text)
		assert.Equal(t, lexer.NoFlaw, flaw, text)
		assert.Equal(t, want, got)
	}
	for escape, want := range map[string]lexer.Flaw{
		`\d`: lexer.UnknownEscape, `\u12`: lexer.MalformedUnicodeEscape, `\u+123`: lexer.MalformedUnicodeEscape,
		`\uD83D`: lexer.LoneSurrogate, `\uD83D\u0041`: lexer.LoneSurrogate,
		`\U00110000`: lexer.MalformedUnicodeEscape, `\UFFFFFFFF`: lexer.MalformedUnicodeEscape,
	} {
		_, flaw, offset := lexer.StringValue(`'a\n` + escape + `'`)
		assert.Equal(t, want, flaw, escape)
		assert.Equal(t, 4, offset, escape)
	}
}

func TestNumberAndNameValues(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "1_000": -1000, "0XfF": -255, "0o17": -15, "017": -15, "9223372036854775808": math.MinInt64} {
		got, err := lexer.IntegerValue(text, true)
		assert.NoError(t, err)
		assert.Equal(t, want, got)
	}
	value, ok := lexer.FloatValue("1_0.5e1")
	assert.True(t, ok)
	assert.Equal(t, 105.0, value)
	assert.Equal(t, "a`b", lexer.NameValue("$`a``b`"))
}

func TestSplit(t *testing.T) {
	at := func(text string, offset, line, column int, terminated bool) lexer.Statement {
		return lexer.Statement{Text: text, Offset: offset, Line: line, Column: column, Terminated: terminated}
	}
	for script, want := range map[string][]lexer.Statement{
		"":                       nil,
		" ;; // a;\n/* b; */":    nil,
		"a ';' `;` /*;*/ b //;":  {at("a ';' `;` /*;*/ b", 0, 1, 1, false)},
		"\uFEFFé ; b;\r\n//\r c": {at("é", 3, 1, 1, true), at("b", 8, 1, 5, true), at("c", 16, 3, 2, false)},
		"a; b 'c;\n":             {at("a", 0, 1, 1, true), at("b 'c;\n", 3, 1, 4, false)},
		"a; /* b;":               {at("a", 0, 1, 1, true), at("/* b;", 3, 1, 4, false)},
		"\xff '\\d';#;":          {at("\xff '\\d'", 0, 1, 1, true), at("#", 7, 1, 8, true)},
	} {
		assert.Equal(t, want, lexer.Split(script), script)
	}
}

func TestLocate(t *testing.T) {
	long := strings.Repeat("é", 100)
	for _, c := range []struct {
		before, after string
		line, column  int
		excerpt       string
	}{
		{"", "", 1, 1, "\n^"},
		{"a\r\nb\rc\n\td", "e\r\nf", 4, 3, " de\n  ^"},
		{"a\n", "", 2, 1, "\n^"},
		{"\x1b\xff\u202e", "x", 1, 4, "\uFFFD\uFFFD\uFFFDx\n   ^"},
		{"名e\u0301", "x", 1, 4, "名e\u0301x\n   ^"},
		{"a\xc3", "\xa9", 1, 2, "aé\n ^"},
		{long, long, 1, 101, "..." + long + "...\n" + strings.Repeat(" ", 63) + "^"},
	} {
		line, column, excerpt := lexer.Locate(c.before+c.after, len(c.before))
		assert.Equal(t, []any{c.line, c.column, c.excerpt}, []any{line, column, excerpt})
	}
}

func FuzzLexer(f *testing.F) {
	for _, seed := range []string{"MATCH (a)-[*1..]->(b) RETURN $`x`;\r\n// c\n0x1F; 1.5e3", `'\uD83D\uDE00\n'; "\`, "\uFEFF/* \xff */ 名;`", "\\restrict k\nCOPY t FROM stdin;\n';\n\\.\n\\c x"} {
		f.Add(seed, 7)
	}
	f.Fuzz(func(t *testing.T, text string, offset int) {
		end := 0
		for _, token := range scan(text) {
			require.True(t, end <= token.Offset && token.Offset < token.End && token.End <= len(text))
			end = token.End
			if token.Kind == lexer.String && utf8.ValidString(text) {
				value, _, _ := lexer.StringValue(text[token.Offset:end])
				require.True(t, utf8.ValidString(value))
			}
		}
		for _, statement := range lexer.Split(text) {
			require.True(t, strings.HasPrefix(text[statement.Offset:], statement.Text))
			copied, _ := lexer.CutCopy(statement.Text)
			endsItself := copied.End > 0 || statement.Text[0] == '\\'
			require.Equal(t, []lexer.Statement{{Text: statement.Text, Line: 1, Column: 1, Terminated: endsItself}}, lexer.Split(statement.Text))
			line, column, _ := lexer.Locate(text, statement.Offset)
			require.Equal(t, []int{line, column}, []int{statement.Line, statement.Column})
		}
		_, _, excerpt := lexer.Locate(text, offset)
		require.True(t, utf8.ValidString(excerpt) && strings.HasSuffix(excerpt, "^"))
		require.Less(t, utf8.RuneCountInString(excerpt), 250)
		require.False(t, strings.ContainsFunc(strings.Replace(excerpt, "\n", "", 1), unicode.IsControl))
	})
}
