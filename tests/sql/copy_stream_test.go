package sql

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
	"github.com/ebbgraph/ebb/tests/harness"
)

func copyIn(t *testing.T, db *harness.DB, text string, data io.Reader) (harness.Result, *wire.Error) {
	t.Helper()
	return db.Try(t.Context(), client.Statement{Text: text, Input: data})
}

func copyOut(db *harness.DB, text string) string {
	var lines strings.Builder
	for _, row := range db.Query(text).Rows {
		lines.WriteString(row[0].(string) + "\n")
	}
	return lines.String()
}

// The lines here are those that PostgreSQL 15 writes for these rows.
func TestCopyWritesAndReadsPostgresLines(t *testing.T) {
	db := harness.Open(t)
	const columns = "(s text, b boolean, j jsonb, a int[], c char(3), twice int GENERATED ALWAYS AS (a[1] * 2) STORED)"
	db.Query("CREATE TABLE t " + columns)
	db.Query("CREATE TABLE u " + columns)
	db.Query(`INSERT INTO t VALUES (E'a\tb\\c\nd,"e"\r', true, '"x"', '{1,NULL}', 'é'), ('', false, 'null', '{}', NULL), (NULL, NULL, NULL, NULL, NULL), ('\N', NULL, NULL, NULL, '\.')`)
	for options, lines := range map[string]string{
		"":                                    "a\\tb\\\\c\\nd,\"e\"\\r\tt\t\"x\"\t{1,NULL}\té  \n\tf\tnull\t{}\t\\N\n\\N\t\\N\t\\N\t\\N\t\\N\n\\\\N\t\\N\t\\N\t\\N\t\\\\. \n",
		"(DELIMITER ',', NULL '-')":           "a\\tb\\\\c\\nd\\,\"e\"\\r,t,\"x\",{1\\,NULL},é  \n,f,null,{},-\n-,-,-,-,-\n\\\\N,-,-,-,\\\\. \n",
		"CSV HEADER":                          "s,b,j,a,c\n\"a\tb\\c\nd,\"\"e\"\"\r\",t,\"\"\"x\"\"\",\"{1,NULL}\",é  \n\"\",f,null,{},\n,,,,\n\\N,,,,\\. \n",
		`(FORMAT csv, QUOTE '|', ESCAPE '\')`: "|a\tb\\\\c\nd,\"e\"\r|,t,\"x\",|{1,NULL}|,é  \n||,f,null,{},\n,,,,\n\\N,,,,\\. \n",
	} {
		assert.Equal(t, lines, copyOut(db, "COPY t TO STDOUT "+options), options)
		db.Query("TRUNCATE u")
		_, failure := copyIn(t, db, "COPY u FROM STDIN "+options, iotest.OneByteReader(strings.NewReader(lines)))
		require.Nil(t, failure, options)
		assert.Equal(t, db.Texts("TABLE t"), db.Texts("TABLE u"), options)
	}
	assert.Equal(t, "n,v\n\"3\",\"\"\"x\"\"\"\n\"2\",\"\"\"x\"\"\"\n",
		copyOut(db, `COPY (SELECT n, '"x"'::agtype AS v FROM generate_series(1, 3) n ORDER BY n DESC LIMIT 2) TO STDOUT (FORMAT csv, HEADER, FORCE_QUOTE *)`))
}

func TestCopyReadsEachSpelling(t *testing.T) {
	for _, c := range []struct {
		options, data string
		want          [][]any
	}{
		{"", "\\101\\x42\\x\\q\\303\\251\r\n\n\\N\na\\\nb\n\\.\n", [][]any{{"ABxqé"}, {""}, {nil}, {"a\nb"}}},
		{"", "\ufeffa", [][]any{{"\ufeffa"}}},
		{"CSV", "\ufeffsep=;\n\n\"\"\n\"\\.\"\na\"b,\"c\n\\.\n", [][]any{{"sep=;"}, {nil}, {""}, {`\.`}, {"ab,c"}}},
		{"(FORMAT csv, FORCE_NULL (s), FORCE_NOT_NULL (s))", "\n\"\"\n", [][]any{{""}, {nil}}},
	} {
		db := harness.Open(t)
		db.Query("CREATE TABLE t (s text)")
		_, failure := copyIn(t, db, "COPY t FROM STDIN "+c.options, strings.NewReader(c.data))
		require.Nil(t, failure, c.data)
		assert.Equal(t, c.want, db.Query("TABLE t").Rows, c.data)
	}
}

func TestCopyOfBadDataLoadsNothing(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id int, s text)")
	for data, message := range map[string]string{
		"1\ta\nx\tb\n":      `invalid input syntax for type integer: "x" (COPY t, line 2, column id)`,
		"1\ta\n2\n":         `missing data for column "s" (COPY t, line 2, column s)`,
		"1\ta\t\n":          "extra data after last expected column (COPY t, line 1)",
		"1\t\\377\n":        `invalid byte sequence for encoding "UTF8" (COPY t, line 1)`,
		"1\ta\r2\tb\r":      `literal carriage return found in data; write it as \r (COPY t, line 1)`,
		"1\ta\n\\.\n2\tb\n": `more data follows the end-of-data marker \. (COPY t, line 2)`,
	} {
		_, failure := copyIn(t, db, "COPY t FROM STDIN", strings.NewReader(data))
		require.NotNil(t, failure, data)
		assert.Equal(t, message, failure.Message)
	}
	_, failure := copyIn(t, db, "COPY t FROM STDIN", io.MultiReader(strings.NewReader("1\ta\n"), iotest.ErrReader(errors.New("unplugged"))))
	require.NotNil(t, failure)
	assert.Contains(t, failure.Message, "unplugged")
	assert.Contains(t, db.Fail("COPY t FROM STDIN;\n").Message, "has no data")
	assert.Contains(t, db.Fail("COPY t FROM STDIN;\n1\ta\n").Message, "cut short")
	assert.Empty(t, db.Texts("TABLE t"))
}

func TestCopyDataFollowsItsStatement(t *testing.T) {
	const script = "\\restrict key\nCREATE TABLE t (s text);\nCOPY t FROM stdin; -- rows\r\nit's; /*\r\n\\\\.\r\n\\.\r\nCOPY t FROM stdin;\n\\.\n\\unrestrict key\nTABLE t"
	raw := harness.OpenRaw(t)
	raw.Send(wire.Request{Op: wire.OpOpen})
	db := harness.Open(t)
	statements := lexer.Split(script)
	require.Len(t, statements, 4)
	var last wire.Reply
	for _, statement := range statements {
		db.Query(statement.Text)
		last = raw.Send(wire.Request{Op: wire.OpStart, Text: statement.Text})
		require.Nil(t, last.Error)
	}
	assert.Equal(t, [][]any{{"it's; /*"}, {`\.`}}, db.Query("TABLE t").Rows)
	assert.Equal(t, 2, last.RowCount)
	assert.Contains(t, db.Fail(lexer.Split("\\connect shop\nSELECT 1")[0].Text).Message, `\connect`)
}

func TestCopyMemoryIsLevel(t *testing.T) {
	peaks := func(rows int) (in, out int64) {
		db := harness.Open(t)
		db.Query("CREATE TABLE t (id int, s text)")
		var data strings.Builder
		for i := range rows {
			fmt.Fprintf(&data, "%d\trow\\t%[1]d\n", i)
		}
		read := db.Query("COPY t FROM STDIN;\n" + data.String() + `\.`)
		written := db.Query("COPY t TO STDOUT")
		require.Len(t, written.Rows, rows)
		return read.Memory.PeakWorkBytes, written.Memory.PeakWorkBytes
	}
	rows := harness.Size(100_000, 2_000_000) // the larger is past the limit on a statement's text
	smallIn, smallOut := peaks(rows / 10)
	largeIn, largeOut := peaks(rows)
	t.Logf("peak working bytes: in %d and %d, out %d and %d", smallIn, largeIn, smallOut, largeOut)
	assert.Less(t, largeIn, 2*smallIn)
	assert.Less(t, largeOut, 2*smallOut)
}
