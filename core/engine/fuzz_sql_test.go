package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/wire"
)

var smallTables = []string{
	`CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL UNIQUE, "Floor" smallint CHECK ("Floor" < 9))`,
	`CREATE TABLE emp (id serial PRIMARY KEY, name varchar(20), dept int REFERENCES dept ON DELETE CASCADE, boss int REFERENCES emp,
		pay numeric(8,2) DEFAULT 1, hired date, score float, big bigint)`,
	"INSERT INTO dept VALUES (1, 'ops', 1), (2, 'dev', null)",
	"INSERT INTO emp (name, dept, boss, hired) VALUES ('ann', 1, null, '2020-01-15'), ('bob', 2, 1, null), (null, null, 1, 'today')",
}

func (s subject) tables() string {
	return s.must("SHOW TABLES") + s.must("SELECT * FROM emp FULL JOIN dept ON dept.id = dept ORDER BY 1")
}

// FuzzSQL starts from the statements that are compared with PostgreSQL.
func FuzzSQL(f *testing.F) {
	scripts, err := filepath.Glob("../../tests/postgres/testdata/*.sql")
	require.NoError(f, err)
	require.NotEmpty(f, scripts)
	for _, name := range scripts {
		script, err := os.ReadFile(name)
		require.NoError(f, err)
		for line := range strings.Lines(string(script)) {
			f.Add(line)
		}
	}
	params := binaryForm(f, map[string]any{"1": 2, "2": "x", "3": []any{1.5, nil}})
	f.Fuzz(func(t *testing.T, text string) {
		s := newSubject(t)
		for _, statement := range smallTables {
			s.must(statement)
		}
		before := s.tables()
		if _, failure := s.run(wire.Request{Text: text, Params: params}, fuzzSteps); failure != nil {
			require.Equal(t, before, s.tables(), "the tables after %s", failure.Message)
		}
	})
}

// FuzzCopy reads any bytes as the data of a COPY, which must load whole or not at all.
func FuzzCopy(f *testing.F) {
	f.Add("1\ta\\tb\\x41\\101\t{{1,2},{3,4}}\n\\N\t\t{}\r\n", uint8(0))
	f.Add("1,\"a,\"\"b\n\",\"{1,NULL}\"\n,,\n", uint8(1))
	f.Add("n;s;a\n1;'it\\'s';{}\n", uint8(2))
	f.Fuzz(func(t *testing.T, data string, format uint8) {
		options := [...]string{"", "CSV", `(FORMAT csv, HEADER, DELIMITER ';', QUOTE '''', ESCAPE '\')`}[format%3]
		s := newSubject(t)
		s.must("CREATE TABLE t (n int, s text, a int[])")
		empty := s.must("TABLE t")
		if _, failure := s.run(wire.Request{Text: "COPY t FROM STDIN " + options + ";\n" + strings.TrimSuffix(data, "\n") + "\n\\."}, fuzzSteps); failure != nil {
			require.Equal(t, empty, s.must("TABLE t"), "the table after %s", failure.Message)
		}
		s.must("COPY t TO STDOUT " + options)
	})
}
