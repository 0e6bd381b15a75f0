package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

type doc struct {
	vector    []float32
	words     [2][]string // of the title and the body
	isCovered bool
}

// model is what a database should hold, beside the database.
type model struct {
	*file
	clusters
	docs   map[int64]doc
	nextID int64
	// saved has the docs at BEGIN, and then at each savepoint.
	saved []map[int64]doc
}

var modelIndexes = map[string]string{"near": vectorIndex, "words": textIndex}

func (m *model) newDoc() (doc, harness.Params) {
	d := doc{vector: m.draw(), words: [2][]string{m.words(2), m.words(12)}, isCovered: true}
	properties := harness.Params{"v": d.vector, "title": strings.Join(d.words[0], " "), "body": strings.Join(d.words[1], " ")}
	switch m.IntN(12) {
	case 0:
		d.vector, properties["v"] = nil, []any{nil, "text", []any{0, 0, 0, 0}, []any{1, 2}, []any{1, "2", 3, 4}}[m.IntN(5)]
	case 1, 2:
		properties["v"] = []any{d.vector[0], d.vector[1], d.vector[2], d.vector[3]}
	}
	return d, properties
}

// some picks a few of the docs, or now and then about half.
func (m *model) some() (ids []int64) {
	share := []float64{0.02, 0.02, 0.1, 0.5}[m.IntN(4)]
	for _, id := range slices.Sorted(maps.Keys(m.docs)) {
		if m.Float64() < share {
			ids = append(ids, id)
		}
	}
	return ids
}

func (m *model) write() {
	var rows []any
	switch ids, action := m.some(), m.IntN(6); action {
	case 0, 1:
		for range 1 + m.IntN(90) {
			d, properties := m.newDoc()
			m.nextID++
			m.docs[m.nextID], rows = d, append(rows, []any{m.nextID, properties})
		}
		m.Query("UNWIND $rows AS row CREATE (d:Doc {id: row[0]}) SET d += row[1]", harness.Params{"rows": rows})
	case 2:
		for _, id := range ids {
			d, properties := m.newDoc()
			d.isCovered = m.docs[id].isCovered
			m.docs[id], rows = d, append(rows, []any{id, properties})
		}
		m.Query("UNWIND $rows AS row MATCH (d {id: row[0]}) SET d += row[1]", harness.Params{"rows": rows})
	case 3:
		for _, id := range ids {
			delete(m.docs, id)
		}
		m.Query("MATCH (d) WHERE d.id IN $ids DELETE d", harness.Params{"ids": ids})
	default:
		for _, id := range ids {
			d := m.docs[id]
			d.isCovered = action == 4
			m.docs[id] = d
		}
		m.Query("MATCH (d) WHERE d.id IN $ids "+[]string{"SET", "REMOVE"}[action-4]+" d:Doc", harness.Params{"ids": ids})
	}
}

func (m *model) step() {
	depth := len(m.saved)
	switch action := m.IntN(16); {
	case action < 2:
		m.Query([]string{"BEGIN", fmt.Sprint("SAVEPOINT s", depth)}[min(depth, 1)])
		m.saved = append(m.saved, maps.Clone(m.docs))
	case action == 2 && depth > 0:
		m.Query("COMMIT")
		m.saved = nil
	case action == 3 && depth > 0:
		m.Query("ROLLBACK")
		m.docs, m.saved = m.saved[0], nil
	case action == 4 && depth > 1:
		to := 1 + m.IntN(depth-1)
		m.Query(fmt.Sprint("ROLLBACK TO s", to))
		m.docs, m.saved = maps.Clone(m.saved[to]), m.saved[:to+1]
	case action == 5:
		m.reopen()
		if depth > 0 {
			m.docs, m.saved = m.saved[0], nil
		}
	case action == 6 && depth == 0:
		m.Fail("MATCH (d) SET d = {id: d.id, v: [1, 1, 1, 1], body: 'aax'} WITH count(*) AS n UNWIND range(1, 4) AS i " +
			"CALL db.index.fulltext.queryNodes('words', 'aax') YIELD node WITH count(*) AS n RETURN 1 / (n - n)")
	case action == 7:
		name := slices.Sorted(maps.Keys(modelIndexes))[m.IntN(len(modelIndexes))]
		m.Query("DROP INDEX " + name)
		m.write()
		m.Query(modelIndexes[name])
	case action == 8: // enough searches to make a transaction absorb its writes
		m.Query("UNWIND range(1, 520) AS i CALL db.index.vector.queryNodes('near', 0, [1, 1, 1, i]) YIELD node RETURN count(*)")
	default:
		m.write()
	}
}

// agrees holds rows of an id and a score to the best of some scores.
func agrees(t *testing.T, scores map[int64]float64, most int, rows [][]any, context ...any) {
	t.Helper()
	best := slices.SortedFunc(maps.Values(scores), func(a, b float64) int { return cmp.Compare(b, a) })
	require.Len(t, rows, min(most, len(best)), context...)
	for i, row := range rows {
		require.Contains(t, scores, row[0], context...)
		require.InDelta(t, scores[row[0].(int64)], row[1], 1e-5*(1+best[i]), context...)
		require.InDelta(t, best[i], row[1], 1e-5*(1+best[i]), context...)
		delete(scores, row[0].(int64))
	}
}

// check searches as the owner or as a role that sees two docs in three, and among all or some.
func (m *model) check() {
	isRole, among, options := m.IntN(3) == 0, m.some(), "{}"
	if m.IntN(3) == 0 {
		options = "{among: COLLECT { MATCH (d) WHERE d.id IN $among RETURN d }}"
	} else {
		among = slices.Collect(maps.Keys(m.docs))
	}
	visible := maps.Clone(m.docs)
	maps.DeleteFunc(visible, func(id int64, d doc) bool { return !d.isCovered || isRole && id%3 == 0 })
	if isRole {
		m.Query("SET ROLE some")
		defer m.Query("RESET ROLE")
	}

	query, k, scores := m.draw(), []int{1, 10, 10_000}[m.IntN(3)], map[int64]float64{}
	for _, id := range among {
		if vector := visible[id].vector; vector != nil {
			scores[id] = cosine(query, vector)
		}
	}
	params := harness.Params{"q": query, "k": k, "among": among}
	agrees(m.t, scores, k, m.Query("CALL db.index.vector.queryNodes('near', $k, $q, "+options+") YIELD node, score RETURN node.id, score", params).Rows)

	text, scores := m.textQuery(visible, m.IntN(3))
	maps.DeleteFunc(scores, func(id int64, _ float64) bool { return !slices.Contains(among, id) })
	params["q"] = text
	agrees(m.t, scores, k, m.Query("CALL db.index.fulltext.queryNodes('words', $q, "+options+") YIELD node, score RETURN node.id, score LIMIT $k", params).Rows, text)
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{file: newFile(t), clusters: newClusters(seed, 5, 4), docs: map[int64]doc{}}
	m.Query("CREATE ROLE some")
	m.Query("CREATE POLICY some FOR (d:Doc) USING (d.id % 3 > 0)")
	for _, statement := range modelIndexes {
		m.Query(statement)
	}
	return m
}

func TestSearchesAgreeWithAModel(t *testing.T) {
	for seed := range uint64(harness.Size(3, 100)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newModel(t, seed)
			for range 150 {
				m.step()
				m.check()
			}
			require.Greater(t, m.nextID, int64(200))
		})
	}
}
