package search

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

const textIndex = "CREATE FULLTEXT INDEX words FOR (d:Doc) ON EACH [d.title, d.body]"

// word draws one of some hundreds, the first of them most often.
func (c clusters) word() string {
	n := int(math.Pow(400, c.Float64())) - 1
	return string([]byte{'a' + byte(n%20), 'a' + byte(n/20), 'x'})
}

func (c clusters) words(most int) []string {
	words := make([]string, c.IntN(most+1))
	for i := range words {
		words[i] = c.word()
	}
	return words
}

// bm25 scores a phrase, which may be of one word, in one field or in both.
func bm25(docs map[int64]doc, phrase []string, fields ...int) map[int64]float64 {
	scores := map[int64]float64{}
	for _, field := range fields {
		var count, total, idf float64
		having := make([]float64, len(phrase))
		for _, d := range docs {
			count, total = count+float64(min(len(d.words[field]), 1)), total+float64(len(d.words[field]))
			for i, word := range phrase {
				if slices.Contains(d.words[field], word) {
					having[i]++
				}
			}
		}
		for _, n := range having {
			idf += math.Log(1 + (count-n+0.5)/(n+0.5))
		}
		for id, d := range docs {
			words, frequency := d.words[field], 0.0
			for at := 0; at+len(phrase) <= len(words); at++ {
				if slices.Equal(words[at:][:len(phrase)], phrase) {
					frequency++
				}
			}
			if frequency > 0 {
				scores[id] += idf * frequency / (frequency + 1.2*(0.25+0.75*float64(len(words))*count/total))
			}
		}
	}
	return scores
}

// textQuery draws a query, with the scores that it should give.
func (c clusters) textQuery(docs map[int64]doc, depth int) (string, map[int64]float64) {
	a, b := c.word(), c.word()
	switch c.IntN(4 + 2*depth) {
	case 0:
		return strings.ToUpper(a), bm25(docs, []string{a}, 0, 1)
	case 1:
		return "title:" + a, bm25(docs, []string{a}, 0)
	case 2:
		return `"` + a + " " + b + `"`, bm25(docs, []string{a, b}, 0, 1)
	case 3:
		scores := map[int64]float64{}
		for id, d := range docs {
			if slices.ContainsFunc(d.words[1], func(word string) bool { return word[0] == a[0] }) {
				scores[id] = 1
			}
		}
		return "body:" + a[:1] + "*", scores
	}
	left, leftScores := c.textQuery(docs, depth-1)
	right, rightScores := c.textQuery(docs, depth-1)
	form, scores := c.IntN(5), map[int64]float64{}
	for id := range docs {
		x, isLeft := leftScores[id]
		y, isRight := rightScores[id]
		if []bool{isLeft || isRight, isLeft || isRight, isLeft && isRight, isLeft && !isRight, isRight}[form] {
			scores[id] = 2 * (x + y)
		}
	}
	return "((" + left + ")" + []string{" ", " OR ", " AND ", " NOT ", " +"}[form] + "(" + right + "))^2", scores
}

func TestRankingIsPlainBM25(t *testing.T) {
	f, c, docs := newFile(t), newClusters(1, 1, 1), map[int64]doc{}
	var rows []any
	for id := range int64(harness.Size(5000, 100_000)) {
		docs[id] = doc{words: [2][]string{c.words(3), c.words(25)}}
		rows = append(rows, []any{id, strings.Join(docs[id].words[0], " "), strings.Join(docs[id].words[1], ", ")})
	}
	f.Query("UNWIND $rows AS row CREATE (:Doc {id: row[0], title: row[1], body: row[2]})", harness.Params{"rows": rows})
	f.Query(textIndex)
	for round := range 40 {
		if round == 20 {
			f.reopen()
		}
		query, scores := c.textQuery(docs, 2)
		limit := []int{10, 1000}[round%2]
		found := f.Query("CALL db.index.fulltext.queryNodes('words', $q, {limit: $limit}) YIELD node, score RETURN node.id, score", harness.Params{"q": query, "limit": limit})
		agrees(t, scores, limit, found.Rows, query)
	}
}

func TestHiddenDocsChangeNoScore(t *testing.T) {
	whole, part := harness.Open(t), harness.Open(t)
	for _, db := range []*harness.DB{whole, part} {
		db.Query(textIndex)
		db.Query("UNWIND ['red fox', 'a box of red wax', 'grey wolf'] AS body CREATE (:Doc {body: body})")
	}
	whole.Query("UNWIND range(0, 99) AS i CREATE (:Doc {body: 'red fox fo' + toString(i % 10) + ' f' + toString(i / 10) + 'x ' + toString(i) + 'ox', secret: true})")
	whole.Query("CREATE ROLE reader")
	whole.Query("CREATE POLICY open FOR (d:Doc) USING (d.secret IS NULL)")
	whole.Query("SET ROLE reader")
	for _, query := range []string{"red", `"red fox"`, "fox~", "f*", "wolf -red"} {
		const search = "CALL db.index.fulltext.queryNodes('words', $q) YIELD node, score RETURN node.body, score"
		want := part.Query(search, harness.Params{"q": query}).Rows
		require.NotEmpty(t, want)
		assert.Equal(t, want, whole.Query(search, harness.Params{"q": query}).Rows, query)
	}
}

func TestVacuumTakesDeletedWordsOutOfTheFile(t *testing.T) {
	f := newFile(t)
	f.Query("CREATE (:Doc {body: 'Kept'}), (:Doc {body: 'Xylophone'})")
	f.Query(textIndex)
	f.Query("MATCH (d {body: 'Xylophone'}) DELETE d")
	f.Query("VACUUM")
	content, err := os.ReadFile(f.path)
	require.NoError(t, err)
	assert.Contains(t, string(content), "kept")
	assert.NotContains(t, string(content), "ylophone")
}
