package sql

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/lexer"
	"github.com/ebbgraph/ebb/tests/harness"
)

// The two files are pg_dump 15's of one database: as it writes by default, and with
// --clean --if-exists --column-inserts --rows-per-insert=2 --quote-all-identifiers.
func readDump(t *testing.T, name string) []lexer.Statement {
	t.Helper()
	script, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return lexer.Split(string(script))
}

func TestADumpLoadsAsItIsAndIsKept(t *testing.T) {
	for _, name := range []string{"shop.dump.sql", "shop.inserts.sql"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "shop.ebb")
			db := harness.Open(t, harness.WithPath(path))
			for _, statement := range readDump(t, name) {
				db.Query(statement.Text)
			}
			require.NoError(t, db.Conn.Close())
			checkShop(t, harness.Open(t, harness.WithPath(path)))
		})
	}
}

func checkShop(t *testing.T, db *harness.DB) {
	t.Helper()
	tables := 0
	for _, statement := range readDump(t, "shop.dump.sql") {
		if c, isCopy := lexer.CutCopy(statement.Text); isCopy {
			assert.Equal(t, c.Data, copyOut(db, strings.Replace(c.Statement, "FROM stdin", "TO STDOUT", 1)))
			tables++
		}
	}
	assert.Equal(t, 4, tables)
	assert.Equal(t, [][]string{{`"Ada"`, "24.50::numeric"}}, db.Texts("SELECT * FROM spending WHERE spent > 0"))
	assert.Equal(t, [][]any{{int64(5), "none", "new"}}, db.Query("INSERT INTO customer (name) VALUES ('Bo') RETURNING id, code, status").Rows)
	assert.Equal(t, [][]string{{"3", "1010", "10.0000::numeric"}}, db.Texts(`INSERT INTO "Order" (customer, total) VALUES (5, 8) RETURNING id, invoice, gross`))
	assert.Equal(t, [][]any{{int64(2)}, {int64(1)}, {int64(3)}}, db.Query("SELECT nextval('countdown') FROM generate_series(1, 3)").Rows)
	for text, code := range map[string]string{
		"INSERT INTO customer (name) VALUES ('Ada')":       "UniquenessViolation",
		"UPDATE customer SET status = 'lost'":              "CheckViolation",
		"INSERT INTO line (parent) VALUES (99)":            "ForeignKeyViolation",
		`INSERT INTO "Order" (id, customer) VALUES (9, 1)`: "GeneratedAlways",
		"DROP SEQUENCE invoice_number":                     "DependentObjectsStillExist",
	} {
		assert.Equal(t, code, db.Fail(text).Code, text)
	}
	assert.Equal(t, [][]any{{"By name"}, {"For the books"}, {"In fives"}, {"It's unique"}, {"No refunds"}, {"Who buys"}},
		db.Query("SELECT description FROM pg_description ORDER BY 1").Rows)
}

func TestAnExportMakesADumpsDatabaseAgain(t *testing.T) {
	first, second := harness.Open(t), harness.Open(t)
	for _, statement := range readDump(t, "shop.dump.sql") {
		first.Query(statement.Text)
	}
	var script strings.Builder
	for _, row := range first.Query("EXPORT {format: 'cypher'}").Rows {
		text, _ := row[1].(string)
		script.WriteString(text)
	}
	for _, statement := range lexer.Split(script.String()) {
		second.Query(statement.Text)
	}
	checkShop(t, second)
}

func TestWhatADumpNeedsAndEbbLacksIsNamed(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id int, j jsonb)")
	for text, feature := range map[string]string{
		"CREATE SCHEMA billing": `"billing"`,
		"CREATE EXTENSION IF NOT EXISTS postgis WITH SCHEMA public": `"postgis"`,
		"CREATE DOMAIN public.year AS integer":                      "CREATE DOMAIN",
		"CREATE INDEX i ON public.t USING gin (j)":                  "index methods",
		"ALTER TABLE public.t ENABLE ROW LEVEL SECURITY":            "row security",
		"COMMENT ON FUNCTION public.f() IS 'x'":                     "COMMENT ON FUNCTION",
		"REVOKE USAGE ON SCHEMA public FROM PUBLIC":                 "privileges on anything but tables",
	} {
		failure := db.Fail(text)
		assert.Equal(t, "UnsupportedFeature", failure.Code, text)
		assert.Contains(t, failure.Message, feature, text)
	}
}
