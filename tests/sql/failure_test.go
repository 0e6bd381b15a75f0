package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

func TestSpillingChangesNoAnswer(t *testing.T) {
	db := shop(t)
	for _, text := range []string{
		"SELECT c.name, o.* FROM customer c JOIN (SELECT customer, max(note), count(*) FROM orders GROUP BY customer) o ON o.customer = c.id",
		"SELECT c.name, o.* FROM customer c, (SELECT upper(note), id FROM orders) o WHERE c.id < 3",
		"SELECT * FROM customer c FULL JOIN (SELECT id + 9 AS n, note FROM orders) o ON n = c.id",
		"SELECT name FROM customer WHERE name NOT IN (SELECT 'the customer ' || id * 2 FROM orders)",
		"SELECT name FROM customer EXCEPT SELECT 'the customer ' || customer FROM orders",
		"WITH r AS (SELECT id, note, random() FROM orders) SELECT a.id, b.note FROM r a JOIN r b ON a.random = b.random AND a.id = b.id",
		"SELECT jsonb_build_object('note', note, 'id', id / 7.0)::text::jsonb AS j FROM orders ORDER BY j",
		"SELECT DISTINCT ON (customer) customer, note FROM orders ORDER BY customer, note DESC",
	} {
		db.Set("work_mem", "16MB")
		want := db.Query(text).Rows
		db.Set("work_mem", "64kB")
		got := db.Query(text)
		assert.Positive(t, got.Memory.SpilledBytes, text)
		assert.NotEmpty(t, want, text)
		assert.Equal(t, want, got.Rows, text)
	}
}

// contents reads both tables through their indexes.
func contents(db *harness.DB) [][]string {
	return append(db.Texts("SHOW TABLES"), db.Texts(`SELECT count(*), sum(c.id), sum(length(c.name)), count(o.id), max(o.note)
		FROM (SELECT * FROM orders ORDER BY id) o JOIN customer c ON c.id = o.customer`)...)
}

func TestAWriteThatRunsOutOfMemoryChangesNothing(t *testing.T) {
	for _, text := range []string{
		"INSERT INTO orders SELECT id + 5000, customer, note FROM orders",
		"INSERT INTO customer SELECT id * 2, name || '!' FROM customer ON CONFLICT (id) DO UPDATE SET name = excluded.name",
		"UPDATE customer SET id = -id, name = name || '!'",
		"DELETE FROM customer WHERE id % 2 = 0",
		"ALTER TABLE orders ADD n serial UNIQUE, DROP note",
		"CREATE TABLE copied AS TABLE orders",
		"TRUNCATE customer CASCADE",
		"DROP TABLE orders, customer",
	} {
		t.Run(text, func(t *testing.T) {
			db := shop(t)
			before := contents(db)
			for block := 1; ; block += 1 + block/harness.Size(2, 16) {
				_, failure := db.Try(t.Context(), client.Statement{Text: text, RefuseBlock: block})
				if failure == nil {
					require.Greater(t, block, 1)
					break
				}
				require.Equal(t, "MemoryLimitExceeded", failure.Code, failure.Message)
				require.Equal(t, before, contents(db), "with block %d refused", block)
			}
		})
	}
}
