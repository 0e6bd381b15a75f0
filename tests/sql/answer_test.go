package sql

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/tests/harness"
)

func openItems(t *testing.T) *harness.DB {
	db := harness.Open(t)
	db.Query("CREATE TABLE item (id int PRIMARY KEY, n int, code char(3))")
	db.Query("INSERT INTO item VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 10, 'c')")
	return db
}

// answer has commas between a statement's cells, and semicolons between its rows.
func answer(db *harness.DB, text string) string {
	var rows []string
	for _, row := range db.Texts(text) {
		rows = append(rows, strings.Join(row, ", "))
	}
	return strings.Join(rows, "; ")
}

func TestLessCommonFormsHaveTheirMeaning(t *testing.T) {
	db := openItems(t)
	for text, want := range map[string]string{
		"SELECT ~1 + 2, ~2 * 3, ~1 & 3, ~1 = -2": "-4, -7, 2, true",
		"SELECT 1.e-3::text, 1.E+3::int":         `"0.001", 1000`,
		"SELECT char 'abc', 'abc'::char":         `"abc", "a"`,

		"SELECT jsonb_agg(code), jsonb_agg(code::text) FROM item WHERE id = 1":                              `["a  "], ["a"]`,
		"SELECT 'all' AS k, count(*) FROM item GROUP BY ROLLUP (k) ORDER BY k":                              `"all", 3; null, 3`,
		"SELECT 1 AS k, lag(count(*)) OVER (ORDER BY grouping(1)) FROM item GROUP BY ROLLUP (k) ORDER BY k": "1, null; null, 3",
		"SELECT count(*) FROM item GROUP BY ROLLUP (id), n, n ORDER BY 1":                                   "1; 1; 1; 1; 2",
		"SELECT string_agg(DISTINCT code, '' ORDER BY code DESC) FROM item":                                 `"cba"`,
	} {
		assert.Equal(t, want, answer(db, text), text)
	}
}

func TestMistakesAreRefusedByName(t *testing.T) {
	db := openItems(t)
	db.Query("CREATE TABLE numbered (id int GENERATED ALWAYS AS IDENTITY)")
	db.Query("CREATE VIEW next AS SELECT nextval('numbered_id_seq')")
	for text, message := range map[string]string{
		"SELECT _missing(1)": "function _missing does not exist",

		"SELECT array_agg(DISTINCT n ORDER BY id) FROM item":                            "must appear in argument list",
		"SELECT (SELECT count(*) FILTER (WHERE item.n = 10)) FROM item":                 "outer query",
		"SELECT generate_series(1, 3) FILTER (WHERE false)":                             "not an aggregate function",
		"EXPLAIN (ANALYZE never) DELETE FROM item":                                      `boolean option "analyze"`,
		"COPY item FROM STDIN (FORMAT csv, HEADER 'none');\n4,40,d\n\\.":                `boolean option "header"`,
		"ALTER TABLE item ALTER id TYPE bigint USING n + id, ALTER n TYPE int USING id": `reads column "id"`,
		"ALTER TABLE numbered ALTER id DROP IDENTITY":                                   "view next",
	} {
		assert.Contains(t, db.Fail(text).Message, message, text)
	}
}

func TestAnOptionThatIsOffIsOff(t *testing.T) {
	db := openItems(t)
	db.Query("EXPLAIN (ANALYZE no) DELETE FROM item")
	db.Query("EXPLAIN (ANALYZE 'FALSE') DELETE FROM item")
	db.Query("COPY item FROM STDIN (FORMAT csv, HEADER 'no');\n4,40,d\n\\.")
	assert.Equal(t, "4", answer(db, "SELECT count(*) FROM item"))
}

func TestASubqueryInReturningSeesTheOldRows(t *testing.T) {
	db := openItems(t)
	const old = " RETURNING n, (SELECT n FROM item o WHERE o.id = item.id)"
	assert.Equal(t, "11, 10", answer(db, "UPDATE item SET n = n + 1 WHERE id = 1"+old))
	assert.Equal(t, "5, 20; 6, null", answer(db, "INSERT INTO item VALUES (2, 5), (4, 6) ON CONFLICT (id) DO UPDATE SET n = excluded.n"+old))
	assert.Equal(t, "6, 6", answer(db, "DELETE FROM item WHERE id = 4"+old))

	// These span several batches.
	assert.Equal(t, strings.Repeat("; 3", 3000)[2:], answer(db, "INSERT INTO item SELECT generate_series(101, 3100), 1 RETURNING (SELECT count(*) FROM item)"))
	assert.Equal(t, strings.Repeat("; 1", 2999)[2:], answer(db, "UPDATE item SET n = 2 WHERE id > 101 RETURNING (SELECT n FROM item o WHERE o.id = item.id - 1)"))
}

func TestAFunctionInFromIsCalledOnceUnlessItReadsTheRow(t *testing.T) {
	db := openItems(t)
	db.Query("CREATE SEQUENCE s")
	assert.Equal(t, "1; 1; 1", answer(db, "SELECT drawn FROM item, nextval('s') drawn"))
	assert.Equal(t, "2; 2; 2", answer(db, "SELECT drawn FROM item LEFT JOIN nextval('s') drawn ON true"))
	assert.Equal(t, "1, 9", answer(db, "SELECT count(DISTINCT u), count(*) FROM item, gen_random_uuid() u, generate_series(1, nextval('s'))"))
	assert.Equal(t, "3", answer(db, "SELECT count(DISTINCT u) FROM item, concat(id * 0, gen_random_uuid()) u"))
}
