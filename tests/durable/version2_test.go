package durable

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ebbgraph/ebb/lexer"
	"github.com/ebbgraph/ebb/tests/harness"
)

// The sample's last two commits came after the images of its indexes.
func TestVersion2Opens(t *testing.T) {
	db, remade := open(t, diskWith(readTestdata(t, "version2.ebb"))), harness.Open(t)
	assert.Empty(t, db.Conn.Warning)
	for _, statement := range lexer.Split(string(readTestdata(t, "version2.txt"))) {
		remade.Query(statement.Text)
	}
	same(t, dump(remade), dump(db))

	for statement, want := range map[string][][]string{
		"CALL db.index.vector.queryNodes('near', 1, [0, 0, 2]) YIELD node, score RETURN node.id, score":                  {{"39", "1.0"}},
		"CALL db.index.vector.queryNodes('near', 1, [1, 0, 0]) YIELD node RETURN node.v":                                 {{"[38.0, 10.0, 0.10000000149011612]"}},
		"CALL db.index.vector.queryRelationships('cited', 5, [0.1, 1]) YIELD relationship AS c, score RETURN c.v, score": {{"[0.1, 2]", "0.5"}},
		"CALL db.index.fulltext.queryNodes('words', 'tide') YIELD node RETURN collect(node.id)":                          {{"[39, 4, 8, 12, 16, 20, 24, 28, 32, 36]"}},
	} {
		assert.Equal(t, want, db.Texts(statement), statement)
	}
	// Only an index that came from its image has tombstones.
	const size = "CALL ebb.memory() YIELD name, used_bytes WHERE name = 'points and links' RETURN sum(used_bytes)"
	assert.Equal(t, remade.Value(size), db.Value(size))
}
