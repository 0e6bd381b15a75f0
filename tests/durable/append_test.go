package durable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValuesThatGrewInPlaceAreCommittedWholeAndOnce(t *testing.T) {
	d := &disk{}
	db := open(t, d)
	run(db, "UNWIND [1, 2] AS id CREATE (:Log {id: id, items: range(1, 10), text: ''})")
	before := len(d.content)
	run(db, "UNWIND range(1, 1000) AS i MATCH (g:Log) SET g.items = g.items + toString(i), g.text = g.text + 'line ' + i")
	same(t, dump(db), dumpOf(t, d.content))
	assert.Equal(t, int64(2*1010), open(t, diskWith(d.content)).Value("MATCH (g:Log) RETURN sum(size(g.items))"))
	// The values take 24 kB. The file has each again for every version that was too small to be a draft.
	assert.Less(t, len(d.content)-before, 150<<10)
}
