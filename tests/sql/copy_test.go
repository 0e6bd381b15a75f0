package sql

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

func withFile(t *testing.T, content string) *harness.DB {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "t.csv"), []byte(content), 0o644))
	db := harness.Open(t, harness.WithFiles(dir))
	db.Query("CREATE TABLE t (id int PRIMARY KEY, s text, d date DEFAULT '2000-01-01')")
	return db
}

func TestCopyReads(t *testing.T) {
	want := [][]string{{"1", `"a,é"`, `"2024-05-01"::date`}, {"2", `""`, "null"}, {"3", "null", "null"}}
	for _, c := range []struct{ options, content string }{
		{"WITH (FORMAT csv)", "1,\"a,é\",2024-05-01\n2,\"\",\n3,,\n"},
		{"(FORMAT csv, HEADER match)", "\ufeffid,s,d\r\n1,\"a,é\",2024-05-01\r\n2,\"\",\"\"\r\n,,\r\n3,,"},
		{"CSV HEADER ENCODING 'LATIN1'", "n;text;day\n1;a,\xe9;2024-05-01\n2;\"\";\n3;;;\n"},
		{`DELIMITER E'\t' NULL 'NA' CSV`, "1\ta,é\t2024-05-01\n2\t\tNA\n3\tNA\tNA\n"},
	} {
		db := withFile(t, c.content)
		db.Query("COPY t FROM 't.csv' " + c.options)
		assert.Equal(t, want, db.Texts("SELECT * FROM t ORDER BY id"), c.options)
	}

	db := withFile(t, "x,9\n")
	db.Query("COPY t (s, id) FROM 'file:///t.csv' CSV")
	assert.Equal(t, [][]string{{"9", `"x"`, `"2000-01-01"::date`}}, db.Texts("TABLE t"))
}

func TestCopyNamesWhatIsWrongAndLoadsNothing(t *testing.T) {
	for content, message := range map[string]string{
		"id,s,d\n1,a,\nx,b,\n":           `invalid input syntax for type integer: "x" (COPY t, line 3, column id)`,
		"id,s,d\n1,a,\n2,b,2023-02-29\n": `date/time field value out of range: "2023-02-29" (COPY t, line 3, column d)`,
		"id,s,d\n1,a,\n,b,\n":            `null value in column "id" of relation "t" violates not-null constraint (COPY t, line 3, column id)`,
		"id,s,d\n1,a\n":                  `missing data for column "d" (COPY t, line 2, column d)`,
		"id,s,d\n1,a,,more\n":            "extra data after last expected column (COPY t, line 2)",
		"id,s,d\n1,a,\n1,b,\n":           `duplicate key value violates unique constraint "t_pkey": Key (id)=(1) already exists`,
		"id,d,s\n":                       `column name mismatch in header line field 2: got "d", expected "s" (COPY t, line 1)`,
	} {
		db := withFile(t, content)
		assert.Equal(t, message, db.Fail("COPY t FROM 't.csv' (FORMAT csv, HEADER match)").Message)
		assert.Empty(t, db.Texts("TABLE t"))
	}
	assert.Equal(t, "FileNotFound", withFile(t, "").Fail("COPY t FROM 'absent.csv' CSV").Code)
}
