package memory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

// openWithLargeAfterSmall has 300 texts of 64 kB and 8,192 spaces, after enough short ones for batches to be full.
func openWithLargeAfterSmall(t *testing.T) *harness.DB {
	db := harness.Open(t)
	db.Query("UNWIND range(1, 2400) AS i CREATE (:Doc {k: i, text: 'Short'})")
	db.Query("WITH reduce(s = 'Letters ', i IN range(1, 13) | s + s) AS text UNWIND range(2401, 2700) AS i CREATE (:Doc {k: i, text: text})")
	return db
}

func TestABatchIsCutWhenItsRowsTurnOutLarge(t *testing.T) {
	const words = 2400 + 300*8193
	db := openWithLargeAfterSmall(t)
	db.Query("CREATE (h:Hub) WITH h UNWIND range(1, 3000) AS i CREATE (h)-[:E]->(:Leaf)")
	for statement, want := range map[string]int64{
		"RETURN sum(size(split(d.text, ' ')))":                                                   words,
		"WHERE toLower(d.text) STARTS WITH 'letters' RETURN sum(d.k)":                            300 * (2401 + 2700) / 2,
		"RETURN sum(size(d.text + '!') - size(d.text))":                                          2700,
		"RETURN sum(size([i IN range(1, size(d.text) / 32) | i]))":                               300 * 2048,
		"WHERE any(i IN [1, 2] WHERE toUpper(d.text) + i ENDS WITH ' 2') RETURN count(*)":        300,
		"RETURN sum(size(reduce(s = '', i IN [1, 2] | s + d.text)) / size(d.text))":              2 * 2700,
		"RETURN sum(size(COLLECT { MATCH (:Hub WHERE d.k > 2400)-->(x) RETURN [x, d.k] }))":      300 * 3000,
		"WITH d.k AS k, split(d.text, ' ') AS w LIMIT 2600 RETURN sum(k * size(w))":              2400*2401/2 + 8193*200*(2401+2600)/2,
		"WITH size(split(d.text, ' ')) / (2601 - d.k) AS n LIMIT 2600 RETURN max(n)":             8193,
		"SET d.words = size(split(d.text, ' ')) RETURN sum(d.words)":                             words,
		"CREATE (c:Count {k: d.k, n: size(split(d.text, ' '))}) RETURN sum(c.n * c.k / d.k)":     words,
		"CALL (d) { RETURN 1 AS one } RETURN sum(one * size(split(toLower(d.text), 'letters')))": words,
	} {
		result := db.Query("MATCH (d:Doc) " + statement)
		assert.Equal(t, [][]any{{want}}, result.Rows, statement)
		assert.Less(t, result.Memory.PeakWorkBytes, int64(4*miB), statement)
	}
}

func TestCuttingABatchRepeatsLittleWork(t *testing.T) {
	db := openWithLargeAfterSmall(t)
	const statement = "MATCH (d:Doc) WHERE d.k > $skipped RETURN sum(size(split(d.text, ' ')))"
	db.Set("batch_rows", 1)
	least := db.Query(statement, harness.Params{"skipped": 2400}).Work
	db.Query("RESET batch_rows")
	assert.Less(t, db.Query(statement, harness.Params{"skipped": 0}).Work, least*5/4)
}

func TestASequenceIsNotAdvancedTwice(t *testing.T) {
	db := harness.Open(t)
	db.Query("CREATE TABLE t (id serial)")
	require.EqualValues(t, 2500, db.Value(`SELECT max(nextval('t_id_seq') + 0 * length(repeat('x', CASE WHEN i > 2400 THEN 50000 ELSE 1 END)))
		FROM generate_series(1, 2500) i`))
}

func TestARulesBatchIsCutToo(t *testing.T) {
	const count = "size(split(d.text, ' '))"
	db := openWithLargeAfterSmall(t)
	for _, statement := range []string{
		"CREATE GENERATED kept FOR (d:Doc) ON (d.kept) AS (" + count + ") STORED",
		"CREATE GENERATED words FOR (d:Doc) ON (d.words) AS ([" + count + "]) VIRTUAL",
		"CREATE ROLE reader",
		"CREATE POLICY long FOR (d:Doc) USING (" + count + " > 1)",
		"SET ROLE reader",
	} {
		assert.Less(t, db.Query(statement).Memory.PeakWorkBytes, int64(4*miB), statement)
	}
	result := db.Query("MATCH (d:Doc) RETURN sum(d.words[0] + d.kept)")
	assert.Equal(t, [][]any{{int64(2 * 300 * 8193)}}, result.Rows)
	assert.Less(t, result.Memory.PeakWorkBytes, int64(4*miB))
}
