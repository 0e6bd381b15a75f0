package sql

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/core/wire"
	"github.com/ebbgraph/ebb/lexer"
	"github.com/ebbgraph/ebb/tests/harness"
)

const rows = 3000

// shop has customers, and for each of the first half of them, two orders.
func shop(t *testing.T, options ...harness.Option) *harness.DB {
	t.Helper()
	db := harness.Open(t, options...)
	db.Query("CREATE TABLE customer (id int PRIMARY KEY, name text NOT NULL UNIQUE)")
	db.Query("CREATE TABLE orders (id int PRIMARY KEY, customer int REFERENCES customer ON DELETE CASCADE ON UPDATE CASCADE, note text)")
	db.Query("INSERT INTO customer SELECT n, 'the customer ' || n FROM generate_series(1, $n) n", harness.Params{"n": rows})
	db.Query("INSERT INTO orders SELECT n, (n + 1) / 2, 'the order ' || n FROM generate_series(1, $n) n", harness.Params{"n": rows})
	return db
}

func TestPlansUseIndexesAndHashing(t *testing.T) {
	db := shop(t)
	for text, want := range map[string][]string{
		"SELECT * FROM customer WHERE id = $1":                                                  {"Index lookup"},
		"SELECT * FROM customer WHERE id IN (1, 2)":                                             {"Unwind", "Index lookup"},
		"SELECT * FROM customer WHERE name LIKE 'the%'":                                         {"Index scan"},
		"SELECT * FROM customer WHERE id BETWEEN 5 AND 9":                                       {"Index scan"},
		"SELECT * FROM customer ORDER BY id DESC LIMIT 1":                                       {"Index scan", "Limit"},
		"SELECT * FROM customer c, orders o WHERE c.id = o.customer AND o.id = 7":               {"Index lookup", "Index lookup"},
		"SELECT * FROM customer c LEFT JOIN orders o ON c.id = o.customer":                      {"Scan", "Optional", "Hash lookup"},
		"SELECT * FROM customer JOIN (SELECT DISTINCT customer FROM orders) o ON id = customer": {"Scan", "Hash join", "Scan", "Distinct"},
		"WITH c AS (SELECT name, id FROM customer) SELECT * FROM c WHERE id = 1":                {"Index lookup"},
		"UPDATE customer SET name = 'x' WHERE id = 3":                                           {"Index lookup", "Set"},
	} {
		var got []string
		for _, step := range db.Query("EXPLAIN " + text).Plan.Steps {
			if !slices.Contains([]string{"Project", "Filter", "Recheck"}, step.Operator) {
				got = append(got, step.Operator)
			}
		}
		assert.Equal(t, want, got, text)
	}
}

func TestNoQueryReadsATableOnceForEachRow(t *testing.T) {
	db := shop(t)
	for _, condition := range []string{
		"id IN (SELECT customer FROM orders)",
		"id - 1500 NOT IN (SELECT customer FROM orders)",
		"EXISTS (SELECT FROM orders o WHERE o.customer = c.id)",
		"id <= (SELECT max(customer) FROM orders)",
		"(SELECT count(*) FROM orders o WHERE o.customer = c.id) = 2",
		"(id, 'the order ' || 2 * id) IN (SELECT customer, note FROM orders)",
	} {
		result := db.Query("SELECT count(*) FROM customer c WHERE " + condition)
		assert.Equal(t, [][]any{{int64(rows / 2)}}, result.Rows, condition)
		assert.Less(t, result.Work, int64(100*rows), condition)
	}
}

func TestAPreparedQueryTakesNoMemoryToRunAgain(t *testing.T) {
	db := shop(t)
	db.Query("PREPARE one AS SELECT 1")
	db.Query("PREPARE find AS SELECT * FROM customer WHERE id = $1")
	for text, want := range map[string][]any{"EXECUTE one": {int64(1)}, "EXECUTE find(7)": {int64(7), "the customer 7"}} {
		db.Query(text)
		result, failure := db.Try(t.Context(), client.Statement{Text: text, RefuseBlock: 1})
		require.Nil(t, failure, text)
		assert.Equal(t, [][]any{want}, result.Rows)
	}
	db.Query("ALTER TABLE customer ADD vip boolean DEFAULT true")
	assert.Equal(t, [][]any{{int64(7), "the customer 7", true}}, db.Query("EXECUTE find(7)").Rows)
}

func TestParametersTakeTheTypeOfTheirPlace(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (n int, x numeric(4,1), d date, s text, a agtype)")
	db.Query("INSERT INTO t VALUES ($1, $2, $3, $4, $5)", harness.Params{"1": "2", "2": 1.25, "3": "2024-05-01", "4": 7, "5": map[string]any{"k": "v"}})
	assert.Equal(t, [][]string{{"2", "1.3::numeric", `"2024-05-01"::date`, `"7"`, `{"k": "v"}`}}, db.Texts("TABLE t"))
	assert.EqualValues(t, 1, db.Value("SELECT count(*) FROM t WHERE n > $least AND n = ANY ($among)", harness.Params{"least": 1.5, "among": []any{2, 3}}))
	assert.Contains(t, db.Fail("SELECT n + $1 FROM t", harness.Params{"1": 0.5}).Message, `invalid input syntax for type integer: "0.5"`)
}

func TestChangesAreCountedInRows(t *testing.T) {
	db := shop(t)
	upsert := "INSERT INTO customer VALUES (1, 'a'), (2, 'b'), (0, 'c') ON CONFLICT (id) DO UPDATE SET name = excluded.name"
	assert.Equal(t, wire.Changes{RowsInserted: 1, RowsUpdated: 2}, db.Query(upsert).Changes)
	assert.Equal(t, wire.Changes{RowsDeleted: 3}, db.Query("DELETE FROM customer WHERE id = 1").Changes)
}

func TestTablesAndGraphsStayApart(t *testing.T) {
	db := shop(t)
	db.Query("CREATE (:customer {id: 1})")
	assert.EqualValues(t, 1, db.Value("MATCH (n) RETURN count(n)"))
	assert.Len(t, db.Query("SHOW GRAPHS").Rows, 1)
	db.Query("DROP GRAPH main")
	assert.EqualValues(t, rows, db.Value("SELECT count(*) FROM customer"))

	db.Query("CREATE ROLE clerk")
	db.Query("SET ROLE clerk")
	assert.Equal(t, "NotTheOwner", db.Fail("DROP TABLE orders").Code)
}

func TestADefinitionMakesItsTableAgain(t *testing.T) {
	first, second := harness.Open(t), harness.Open(t)
	first.Query(`CREATE TABLE "a ""b""" (id bigserial PRIMARY KEY, up int REFERENCES "a ""b""" ON DELETE SET NULL INITIALLY DEFERRED,
		c char(2) DEFAULT 'x' || 'y' UNIQUE, p numeric(4,1) CHECK (p > 0 -- or else
		), g int[] GENERATED ALWAYS AS (ARRAY[up]) STORED, at timestamptz NOT NULL DEFAULT now())`)
	first.Query(`CREATE UNIQUE INDEX ON "a ""b""" (p, c)`)
	want := first.Query("SHOW TABLES").Rows
	for _, statement := range lexer.Split(want[0][3].(string)) {
		second.Query(statement.Text)
	}
	assert.Equal(t, want, second.Query("SHOW TABLES").Rows)
}

func TestAVolatileCommonTableSpillsAndIsFilledForEachRun(t *testing.T) {
	db := shop(t)
	db.Query("SET work_mem = '64kB'")
	db.Query(`PREPARE pairs AS WITH r AS (SELECT id, gen_random_uuid() AS code FROM customer)
		SELECT count(*), min(a.code::text) FROM r a WHERE a.code IN (SELECT code FROM r)`)
	first, second := db.Query("EXECUTE pairs"), db.Query("EXECUTE pairs")
	assert.EqualValues(t, rows, first.Rows[0][0])
	assert.EqualValues(t, rows, second.Rows[0][0])
	assert.NotEqual(t, first.Rows[0][1], second.Rows[0][1])
	assert.Positive(t, db.Query("WITH r AS (SELECT name, random() FROM customer) SELECT count(*) FROM r").Memory.SpilledBytes)
}
