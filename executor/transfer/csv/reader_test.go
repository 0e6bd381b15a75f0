package csv

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/ctx"
	"github.com/ebbgraph/ebb/executor/transfer/textfile"
)

const chunkSize = textfile.ChunkSize

type records = [][]string

func newMemory(t testing.TB) *ctx.Context {
	arena := ctx.NewArena(1 << 30)
	t.Cleanup(arena.Close)
	return arena.Root()
}

func textOf(file io.ReaderAt, name string) textfile.Text {
	return textfile.Text{ReaderAt: file, Name: name, Encoding: "utf-8", Option: "the option"}
}

func openWith(mem *ctx.Context, file io.ReaderAt, name string, separator rune) *Reader {
	return Open(mem, textOf(file, name), Dialect{Separator: separator})
}

func readAll(mem *ctx.Context, file io.ReaderAt, separator rune) (read records, lines []int, failure *fault.Error) {
	defer mem.Reset()
	failure = fault.Catch(func() {
		for r := openWith(mem, file, "data.csv", separator); r.Next(); {
			var record []string
			for i := range r.Len() {
				text, _ := r.Field(i)
				record = append(record, strings.Clone(text))
			}
			read, lines = append(read, record), append(lines, r.Line())
		}
	})
	return read, lines, failure
}

func TestRecords(t *testing.T) {
	mem := newMemory(t)
	for _, test := range []struct {
		text      string
		separator rune
		want      records
		lines     []int
	}{
		{"", ',', nil, nil},
		{"\n\r\n\r", ',', nil, nil},
		{"a,b\nc\r\nd,e,f\rg", ',', records{{"a", "b"}, {"c"}, {"d", "e", "f"}, {"g"}}, []int{1, 2, 3, 4}},
		{"\n\r\na\n\n\rb\r", ',', records{{"a"}, {"b"}}, []int{3, 6}},
		{",\na,", ',', records{{"", ""}, {"a", ""}}, []int{1, 2}},
		{" a ,\tb\t\n \n\t \n\" \"", ',', records{{" a ", "\tb\t"}, {" "}}, []int{1, 4}},
		{"a\n \nb", ',', records{{"a"}, {" "}, {"b"}}, []int{1, 2, 3}},
		{`"a,b","say ""hi""","""",""`, ',', records{{"a,b", `say "hi"`, `"`, ""}}, []int{1}},
		{"\"a\nb\r\nc\rd\",e\nf", ',', records{{"a\nb\r\nc\rd", "e"}, {"f"}}, []int{1, 5}},
		{`5" disk,a""b, "c"`, ',', records{{`5" disk`, `a""b`, ` "c"`}}, []int{1}},
		{"\"a\"  ,\"b\" \n\"c\" ", ',', records{{"a", "b"}, {"c"}}, []int{1, 2}},
		{`"a"  "b"`, ' ', records{{"a", "", "b"}}, []int{1}},
		{"a,b\t\"c\td\"", '\t', records{{"a,b", "c\td"}}, []int{1}},
		{"é→\"→\"→↓\uFFFD😀", '→', records{{"é", "→", "↓\uFFFD😀"}}, []int{1}},
		{"\uFEFF\"a\",b", ',', records{{"a", "b"}}, []int{1}},
		{"sep=;\r\na,b;c", ',', records{{"a,b", "c"}}, []int{2}},
		{"\uFEFF\"SEP=§\"\na§b", ',', records{{"a", "b"}}, []int{2}},
		{"sep=;", ',', nil, nil},
		{"sep=", ',', records{{"sep="}}, []int{1}},
		{"sep=\n\nsep=;", ',', records{{"sep="}, {"sep=;"}}, []int{1, 3}},
		{"sep=a,b", ',', records{{"sep=a", "b"}}, []int{1}},
	} {
		plain := strings.TrimPrefix(test.text, "\uFEFF")
		for _, text := range []string{plain, "\uFEFF" + plain} {
			got, lines, failure := readAll(mem, strings.NewReader(text), test.separator)
			require.Nil(t, failure, "%q", text)
			assert.Equal(t, test.want, got, "%q", text)
			assert.Equal(t, test.lines, lines, "%q", text)
		}
	}
}

func TestAQuotedEmptyFieldIsToldApart(t *testing.T) {
	r := openWith(newMemory(t), strings.NewReader(`,""`), "data.csv", ',')
	require.True(t, r.Next())
	_, first := r.Field(0)
	_, second := r.Field(1)
	assert.Equal(t, []bool{false, true}, []bool{first, second})
	assert.False(t, r.Next())
	assert.False(t, r.Next())
}

func TestBadInput(t *testing.T) {
	mem := newMemory(t)
	for _, test := range []struct{ text, code, message string }{
		{"é\nb,caf\xE9 noir", "InvalidEncoding", "line 2, field 2: the byte 0xE9 is not valid UTF-8; save the file as UTF-8"},
		{"é,\"b\n\xFF\"", "InvalidEncoding", "line 2, field 2"},
		{"\uFEFFa\xE2\x82", "InvalidEncoding", "line 1, field 1"},
		{"a\n\xCF\xF0\xE8\xE2\xE5\xF2", "InvalidEncoding", "line 2, field 1"}, // Windows-1251
		{"a,b\x00", "NulByte", "line 1, field 2"},
		{"\n\"\x00\"", "NulByte", "line 2, field 1"},
		{`a,"b" c`, "TextAfterQuote", `line 1, field 2: 'c' follows the closing quote`},
		{"\"a,b\n\"c\",d", "TextAfterQuote", "line 2, field 1: 'c' follows the quote that closes a field opened on line 1"},
		{"a\n\"b\nb\",\"c\nd\ne\"\"", "UnclosedQuote", "line 3, field 2"},
	} {
		_, _, failure := readAll(mem, strings.NewReader(test.text), ',')
		require.NotNil(t, failure, "%q", test.text)
		assert.Equal(t, fault.File, failure.Class)
		assert.Equal(t, test.code, failure.Code)
		assert.Contains(t, failure.Message, `"data.csv", `+test.message)
	}
	for _, separator := range []rune{0, '"', '\n', '\r', 0xD800, -1} {
		_, _, failure := readAll(mem, strings.NewReader("a"), separator)
		require.NotNil(t, failure)
		assert.Equal(t, "InvalidSeparator", failure.Code)
	}
}

func TestEveryPlaceOfAChunkBoundary(t *testing.T) {
	const tail = "\r\n\r\né😀→\"a\"\"\r\n😀\"  →\r\"\"\r\nlast"
	want := records{{"é😀", "a\"\r\n😀", ""}, {""}, {"last"}}
	mem := newMemory(t)
	for shift := range len(tail) + 2 {
		long := strings.Repeat("x", chunkSize-shift)
		for filler, text := range map[string]string{long: long + tail, long[3:]: "\uFEFF" + long[3:] + tail} {
			got, lines, failure := readAll(mem, strings.NewReader(text), '→')
			require.Nil(t, failure)
			require.Equal(t, []int{1, 3, 5, 6}, lines)
			require.Len(t, got[0][0], len(filler))
			require.Equal(t, want, got[1:])
		}
	}
}

func TestTheLimitOnARecord(t *testing.T) {
	mem := newMemory(t)
	longest := strings.Repeat("x", maxRecordSize-2) + ",y"
	got, _, failure := readAll(mem, strings.NewReader("a\n"+longest+"\r\nb"), ',')
	require.Nil(t, failure)
	assert.Len(t, got[1][0], maxRecordSize-2)
	assert.Equal(t, []string{"b"}, got[2])

	for _, text := range []string{longest + "y\n", `b,"` + strings.Repeat("and on, and on, and on\n", 1<<20)} {
		_, _, failure = readAll(mem, strings.NewReader("a\n"+text), ',')
		require.NotNil(t, failure)
		assert.Contains(t, failure.Message, "line 2, field 2: the record is longer than the limit of 16 MB")
	}
}

// trickle gives three bytes a read, and then an error.
type trickle struct {
	text string
	err  error
}

func (f trickle) ReadAt(p []byte, offset int64) (int, error) {
	if int(offset) >= len(f.text) {
		return 0, f.err
	}
	return copy(p[:min(len(p), 3)], f.text[offset:]), nil
}

func TestAFailedReadIsNeverTheEndOfTheFile(t *testing.T) {
	mem := newMemory(t)
	for _, text := range []string{"a,b\nc,d", "\uFEFFa,b\nc,d"} {
		for message, err := range map[string]error{"disk on fire": errors.New("disk on fire"), "multiple Read calls": nil} {
			got, _, failure := readAll(mem, trickle{text, err}, ',')
			assert.Equal(t, records{{"a", "b"}}, got)
			require.NotNil(t, failure)
			assert.Contains(t, failure.Message, "line 2, field 2: the file could not be read: "+message)
		}
	}
}

const airport = `3,airport,AUS,KAUS,"Austin, ""Bergstrom"" International",US-TX,2,12250,542,São Paulo,30.1944999694824` + "\r\n"

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	mem := newMemory(t)
	r := openWith(mem, strings.NewReader(strings.Repeat(airport, 50_000)), "data.csv", ',')
	require.True(t, r.Next())
	before := mem.Stats()
	assert.Zero(t, testing.AllocsPerRun(4, func() {
		for range 9000 {
			r.Next()
		}
	}))
	assert.Equal(t, 45_001, r.Line())
	assert.Equal(t, before, mem.Stats())
	assert.Less(t, before.Total, int64(2*chunkSize))
}

func readWith(t *testing.T, text string, dialect Dialect) (read records) {
	for r := Open(newMemory(t), textOf(strings.NewReader(text), "data"), dialect); r.Next(); {
		var record []string
		for i := range r.Len() {
			text, _ := r.Field(i)
			record = append(record, strings.Clone(text))
		}
		read = append(read, record)
	}
	return read
}

func TestBackslashesEscapeQuotesOnlyWhereTheyMust(t *testing.T) {
	for text, want := range map[string]records{
		`"say \"hi\", ok",x`:            {{`say "hi", ok`, "x"}},
		`"C:\dir\",x`:                   {{`C:\dir\`, "x"}},
		`"5\""` + "\n" + `"a\\","b""c"`: {{`5"`}, {`a\\`, `b"c`}},
		`"5\""`:                         {{`5"`}},
	} {
		assert.Equal(t, want, readWith(t, text, Dialect{Separator: ',', Backslashes: true}), text)
	}
}

func TestWordsAcrossAChunkBoundary(t *testing.T) {
	const tail = "\n 1 \t é2\r\n% c\n\n\t\n3\t4 5"
	for shift := range len(tail) + 2 {
		got := readWith(t, "#"+strings.Repeat("x", chunkSize-shift)+tail, Dialect{Words: true})
		require.Equal(t, records{{"1", "é2"}, {"3", "4", "5"}}, got)
	}
}
