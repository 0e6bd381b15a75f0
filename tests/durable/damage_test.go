package durable

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

// history is a file with a snapshot and a log, and the database at each length at which a commit ends.
type history struct {
	closed, killed, beforeLast []byte
	ends                       []int
	states                     []string
}

func makeHistory(t *testing.T) (h history) {
	db := open(t, &disk{})
	db.Query("CREATE (:A {s: 'in the snapshot'})-[:R]->()")
	d := saved(t, db)
	db = open(t, d)
	for _, statement := range []string{"RETURN 1", "CREATE (:B {k: 1})", "CREATE ROLE r", "MATCH (b:B) SET b.k = 'last'"} {
		h.beforeLast = slices.Clone(d.content)
		db.Query(statement)
		h.ends, h.states = append(h.ends, len(d.content)), append(h.states, dump(db))
	}
	h.killed = slices.Clone(d.content)
	require.NoError(t, db.Conn.Close())
	h.closed = d.content
	return h
}

func flipped(content []byte, at int) []byte {
	content = slices.Clone(content)
	content[at] ^= 1 << (at % 8)
	return content
}

func TestEveryFlippedByteIsNoticed(t *testing.T) {
	h := makeHistory(t)
	for at := range h.closed {
		switch content := flipped(h.closed, at); {
		case at < 8:
			assert.Equal(t, "NotADatabase", refusal(t, content).Code)
		case at < 12:
			assert.Contains(t, []string{"NewerFormat", "DamagedDatabase"}, refusal(t, content).Code)
		case at < headerBytes: // the other root serves
			same(t, h.states[3], dumpOf(t, content), "byte ", at)
		default:
			assert.Equal(t, "DamagedDatabase", refusal(t, content).Code, "byte %d", at)
		}
	}
	for at := headerBytes; at < len(h.killed); at++ {
		assert.Equal(t, "DamagedDatabase", refusal(t, flipped(h.killed, at)).Code, "byte %d", at)
	}
	assert.Equal(t, "DamagedDatabase", refusal(t, flipped(flipped(h.closed, 20), 80)).Code)
}

func TestAFileThatWasCutShortIsRefused(t *testing.T) {
	h := makeHistory(t)
	oneCommit := &disk{}
	open(t, oneCommit).Query("CREATE ()")
	for _, content := range [][]byte{h.closed, h.killed, oneCommit.content, readTestdata(t, "version1.ebb")} {
		for size := len(content) - 1; size > 0; size -= 1 + len(content)/500 {
			failure := refusal(t, content[:size])
			assert.Equal(t, "DamagedDatabase", failure.Code)
			assert.Contains(t, failure.Message, "cut short")
		}
	}
}

// salvage returns what can be recovered from a file, and what is said to be missing.
func salvage(t *testing.T, content []byte) (recovered, missing string, err error) {
	d := &disk{source: diskWith(content)}
	db, err := harness.TryOpenNative(t, harness.WithStorage(d), func(o *client.Options) { o.Salvage = true })
	require.Empty(t, d.source.changes)
	if err != nil {
		return "", "", err
	}
	require.NoError(t, db.Conn.Close())
	return dumpOf(t, d.content), db.Conn.Warning, nil
}

func TestTheWholeCommitsCanBeRecovered(t *testing.T) {
	h := makeHistory(t)
	for at := headerBytes; at < len(h.closed); at++ {
		whole, _ := slices.BinarySearch(h.ends, at+1)
		for cause, content := range map[string][]byte{"cut short": h.closed[:at], "checksum fails": flipped(h.closed, at)} {
			recovered, missing, err := salvage(t, content)
			if whole == 0 {
				require.ErrorContains(t, err, "nothing can be recovered")
				continue
			}
			require.NoError(t, err)
			same(t, h.states[whole-1], recovered, cause, " at ", at)
			assert.Contains(t, missing, cause)
			assert.Contains(t, missing, fmt.Sprintf("the last %d bytes is missing", len(h.closed)-h.ends[whole-1]))
		}
	}
	recovered, missing, err := salvage(t, h.closed)
	require.NoError(t, err)
	same(t, h.states[3], recovered)
	assert.Empty(t, missing)
}

func TestOnlyAWholeCopyReplacesADatabase(t *testing.T) {
	h := makeHistory(t)
	for _, source := range [][]byte{h.closed[:len(h.closed)/2], h.closed[:len(h.closed)-1], slices.Concat(h.closed, []byte{9, 0})} {
		d := &disk{content: slices.Clone(h.closed), source: diskWith(source)}
		_, err := harness.TryOpen(t, harness.WithStorage(d))
		assert.Equal(t, "DamagedDatabase", client.Describe(err).Code)
		assert.Empty(t, d.changes)
	}
	for _, damaged := range [][]byte{
		h.closed[:len(h.closed)-1], h.closed[:90], h.closed[:3], flipped(h.closed, 150), flipped(flipped(h.closed, 20), 80), fileOf(encode(rec{99})),
	} {
		d := &disk{content: slices.Clone(damaged), source: diskWith(h.closed)}
		db := open(t, d)
		same(t, h.states[3], dumpOf(t, d.content))
		db.Query("CREATE (:Next)")
		same(t, dump(db), dumpOf(t, d.content))
	}
	d := &disk{content: []byte("a letter"), source: diskWith(h.closed)}
	_, err := harness.TryOpen(t, harness.WithStorage(d))
	assert.Equal(t, "NotADatabase", client.Describe(err).Code)
	assert.Empty(t, d.changes)
}

func TestATornTailIsDropped(t *testing.T) {
	h := makeHistory(t)
	for size := h.ends[2] + 1; size < len(h.closed); size++ {
		d := diskWith(slices.Concat(h.beforeLast, h.closed[h.ends[2]:size]))
		db := openNative(t, d)
		same(t, h.states[2], dump(db), "size ", size)
		assert.Contains(t, db.Conn.Warning, "unfinished write")
		assert.Empty(t, d.changes, "reading leaves even a torn file alone")
		db.Query("CREATE (:Next)")
		same(t, dump(db), dumpOf(t, d.content), "size ", size)
		require.NoError(t, db.Conn.Close())
	}
	for _, tail := range [][]byte{{0}, make([]byte, 5000), bytes.Repeat([]byte{0xff}, 50), h.closed[h.ends[0]:]} {
		same(t, h.states[3], dumpOf(t, slices.Concat(h.closed, tail)))
	}
	assert.Empty(t, open(t, diskWith(h.closed)).Conn.Warning)
}

func TestOtherFilesAreRefused(t *testing.T) {
	h := makeHistory(t)
	for _, content := range [][]byte{
		[]byte("\n"), []byte("CREATE (:A);\n"), []byte("SQLite format 3\x00"), make([]byte, 4096),
		bytes.ReplaceAll(h.closed, []byte("\r\n"), []byte("\n")),
	} {
		assert.Equal(t, "NotADatabase", refusal(t, content).Code, "%.20q", content)
	}
	newer := slices.Clone(h.closed)
	newer[8] = 3
	for _, content := range [][]byte{newer, newer[:12]} {
		d := diskWith(content)
		_, err := harness.TryOpen(t, harness.WithStorage(d))
		assert.Equal(t, "NewerFormat", client.Describe(err).Code)
		assert.ErrorContains(t, err, "version 3")
		assert.Empty(t, d.changes)
	}
	_, err := harness.TryOpen(t, harness.WithStorage(&disk{content: h.closed, readFails: true}))
	assert.Equal(t, "ReadFailed", client.Describe(err).Code)
}
