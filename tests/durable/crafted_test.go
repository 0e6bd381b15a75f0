package durable

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/core/client"
	"github.com/ebbgraph/ebb/tests/harness"
)

// This file writes the format from its description in docs/storage.md.
const headerBytes = 124

const (
	graph = iota + 1
	dropGraph
	home
	vertices
	edges
	property
	labels
	deletion
	lastID
	schema
	definition
	counter
	revision
	keep
)

// fileOf makes a file whose snapshot is one frame.
func fileOf(records []byte) []byte {
	le := binary.LittleEndian
	frame := append(le.AppendUint32(nil, uint32(len(records))|1<<31), records...)
	frame = le.AppendUint64(frame, xxhash.Sum64(frame))
	end := uint64(headerBytes + len(frame))
	var root []byte
	for _, field := range []uint64{0, 0, headerBytes, end, end, end} {
		root = le.AppendUint64(root, field)
	}
	root = le.AppendUint64(root, xxhash.Sum64(root))
	return slices.Concat([]byte("\x89EBB\r\n\x1a\n\x01\x00\x00\x00"), root, root, frame)
}

type rec = []any

func encode(records ...rec) (b []byte) {
	for _, record := range records {
		var err error
		if b, err = msgp.AppendIntf(b, record); err != nil {
			panic(err)
		}
	}
	return b
}

const firstA, firstR = 3<<48 + 1, 4<<48 + 1

// twoLinked is a sound start: (:A)-[:R]->(:A).
var twoLinked = encode(rec{graph, "main"}, rec{home, 3, "vertex", "A"}, rec{home, 4, "edge", "R"},
	rec{vertices, rec{"A"}, firstA, 1}, rec{edges, firstR, firstA, firstA + 1})

// oneRow is a sound table.
var oneRow = encode(rec{graph, ""}, rec{home, 3, "vertex", "t"}, rec{vertices, rec{"t"}, firstA},
	rec{definition, "", "", "CREATE TABLE t (id serial, s text, list text[])"}, rec{counter, "t_id_seq", 41})

func typedText(name, text string) *msgp.RawExtension {
	return &msgp.RawExtension{Type: 4, Data: encode(rec{name, text})}
}

func raw(b string) msgp.Raw { return msgp.Raw(b) }

func TestAFileWrittenFromTheManualOpens(t *testing.T) {
	db := open(t, diskWith(fileOf(slices.Concat(twoLinked, encode(
		// Paris has no such offset now, as when a zone's rules have changed since a file was written.
		rec{property, "at", firstA, typedText("datetime", "2030-07-01T12:00+01:00[Europe/Paris]"), 1, 7},
		rec{labels, rec{"B", "A"}, firstA + 1}, rec{lastID, firstA + 9},
		rec{schema}, rec{definition, "main", "mine", "CREATE INDEX FOR (n:A) ON (n.at)"}), oneRow))))
	assert.Equal(t, [][]string{{`"2030-07-01T12:00+01:00[Europe/Paris]"::datetime`, "7", `["B", "A"]`}},
		db.Texts("MATCH (a)-[:R]->(b) RETURN a.at, b.at, labels(b)"))
	assert.Equal(t, int64(firstA+10), db.Value("CREATE (a:A) RETURN id(a)"))
	assert.Equal(t, int64(42), db.Value("INSERT INTO t (s) VALUES ('x') RETURNING id"))
	assert.Equal(t, "mine", db.Query("SHOW INDEXES YIELD name").Rows[0][0])
}

func TestBytesThatAreNoTextAreReplaced(t *testing.T) {
	db := open(t, diskWith(fileOf(slices.Concat(twoLinked, encode(rec{property, "k\xff", firstA, "a\xe2\x82"})))))
	assert.Equal(t, map[string]any{"k\uFFFD": "a\uFFFD"}, db.Value("MATCH (a)-->() RETURN properties(a)"))
}

// crafted has right checksums around wrong records, each of which follows twoLinked.
var crafted = map[string][]byte{
	"a number in a text column":  slices.Concat(oneRow, encode(rec{property, "s", firstA, 1 << 20})),
	"a number in a text array":   slices.Concat(oneRow, encode(rec{property, "list", firstA, rec{"a", 1 << 20}})),
	"a value with no column":     slices.Concat(oneRow, encode(rec{property, "later", firstA, 1})),
	"a row of two tables":        slices.Concat(oneRow, encode(rec{labels, rec{"t", "u"}, firstA})),
	"a row with no table":        slices.Concat(oneRow, encode(rec{schema})),
	"a table made by a query":    encode(rec{definition, "", "", "CREATE TABLE t AS SELECT 1 AS x"}),
	"an unknown record":          encode(rec{99}),
	"no array":                   {1},
	"an empty record":            encode(rec{}),
	"too many values":            encode(rec{graph, "main", 1}),
	"an endless record":          []byte("\xdd\xff\xff\xff\xff\x08"),
	"an endless name":            encode(rec{graph, raw("\xdb\xff\xff\xff\xff")}),
	"endless labels":             encode(rec{vertices, raw("\xdd\xff\xff\xff\xff")}),
	"an endless list":            encode(rec{property, "k", firstA, raw("\xdd\x0f\xff\xff\xff")}),
	"an endless map":             encode(rec{property, "k", firstA, raw("\xdf\xff\xff\xff\xff")}),
	"an endless extension":       encode(rec{property, "k", firstA, raw("\xc9\xff\xff\xff\xff\x04")}),
	"a bottomless list":          encode(rec{property, "k", firstA, msgp.Raw(bytes.Repeat([]byte{0x91}, 100_000))}),
	"a huge numeric":             encode(rec{property, "k", firstA, typedText("numeric", "1e999999999")}),
	"a vertex as a value":        encode(rec{property, "k", firstA, &msgp.RawExtension{Type: 1, Data: encode(rec{1, rec{}, map[string]any{}})}}),
	"a property with no value":   encode(rec{property, "k", firstA}),
	"a property of nothing":      encode(rec{property, "k", firstA + 5, 1}),
	"a negative id":              encode(rec{property, "k", -1, 1}),
	"an id of the unused table":  encode(rec{vertices, rec{}, 2<<48 + 1}),
	"an id of no table":          encode(rec{vertices, rec{}, 9<<48 + 1}),
	"an id given twice":          encode(rec{vertices, rec{}, firstA}),
	"a sequence near its end":    encode(rec{lastID, 4<<48 - 1}),
	"a sequence that goes back":  encode(rec{lastID, firstA}),
	"a vertex among edges":       encode(rec{vertices, rec{}, firstR + 1}),
	"an edge among vertices":     encode(rec{edges, firstA + 2, firstA, firstA}),
	"an edge to nowhere":         encode(rec{edges, firstR + 1, firstA, firstA + 7}),
	"an edge to an edge":         encode(rec{edges, firstR + 1, firstA, firstR}),
	"an edge left dangling":      encode(rec{deletion, firstA}),
	"an edge with labels":        encode(rec{labels, rec{}, firstR}),
	"a label given twice":        encode(rec{labels, rec{"A", "B", "A"}, firstA}),
	"a table given twice":        encode(rec{home, 5, "vertex", "A"}),
	"a table out of turn":        encode(rec{home, 30000, "vertex", "Z"}),
	"a table in use, retired":    encode(rec{home, 3, "null", ""}),
	"more definitions than were": slices.Concat(oneRow, encode(rec{revision}, rec{keep, 0, 2})),
	"a definition kept twice":    slices.Concat(oneRow, encode(rec{revision}, rec{keep, 0, 1}, rec{keep, -1, 1})),
	"a table of paths":           encode(rec{home, 5, "path", "Z"}),
	"a record with no graph":     encode(rec{dropGraph, "main"}, rec{deletion, firstA}),
	"a query as a definition":    encode(rec{definition, "", "", "LOAD CSV FROM 'file:///x' AS row CREATE ({row: row})"}),
	"a setting as a definition":  encode(rec{definition, "", "", "SET memory_limit = '2GB'"}),
	"nonsense as a definition":   encode(rec{definition, "", "", "CREATE INDEX ("}),
	"a definition with no graph": encode(rec{definition, "nowhere", "x", "CREATE INDEX FOR (n:A) ON (n.k)"}),
}

func TestCraftedFilesAreRefused(t *testing.T) {
	for name, records := range crafted {
		t.Run(name, func(t *testing.T) {
			failure := refusal(t, fileOf(slices.Concat(twoLinked, records)))
			assert.Equal(t, "DamagedDatabase", failure.Code, failure.Message)
		})
	}
}

func TestAFileCannotTakeMoreThanTheCeiling(t *testing.T) {
	// Each id is alone on its page of the map from ids to rows, which is the most memory that a byte can ask for.
	sparse := append(rec{vertices, rec{"A"}, firstA + 254}, slices.Repeat(rec{256}, 20_000)...)
	d := diskWith(fileOf(slices.Concat(twoLinked, encode(sparse))))
	_, err := harness.TryOpen(t, harness.WithStorage(d), harness.WithMemoryCeiling(4<<20))
	assert.Equal(t, "MemoryLimitExceeded", client.Describe(err).Code)
	assert.Empty(t, d.changes)
	assert.Equal(t, int64(20_003), open(t, d).Value("MATCH (a:A) RETURN count(a)"))
}

// FuzzFile reads any bytes as a file or, since the fuzzer cannot guess a checksum, as the
// records of one. Whatever opens must be a sound database, which can be changed and kept.
func FuzzFile(f *testing.F) {
	version1 := readTestdata(f, "version1.ebb")
	f.Add(version1, false)
	f.Add(version1[headerBytes+4:][:binary.LittleEndian.Uint32(version1[headerBytes:])&^(1<<31)], true) // its snapshot
	f.Add(slices.Concat(twoLinked, oneRow), true)
	for _, records := range crafted {
		f.Add(slices.Concat(twoLinked, records[:min(len(records), 300)]), true)
	}
	f.Fuzz(func(t *testing.T, content []byte, isRecords bool) {
		if isRecords {
			content = fileOf(content)
		}
		d := diskWith(content)
		db, err := harness.TryOpenNative(t, harness.WithStorage(d), harness.WithMemoryCeiling(32<<20))
		if err != nil {
			require.Contains(t, []string{"FileError", "LimitExceeded"}, client.Describe(err).Class, err)
			require.Empty(t, d.changes)
			return
		}
		defer db.Conn.Close()
		db.Query("SET statement_timeout = 2000") // a trigger may do anything
		for _, statement := range []string{
			"SELECT upper(s), list FROM t", "MATCH (n)-[r]-() SET r.k = properties(n)", "CREATE (:A {k: 1})-[:R]->(:New)", "MATCH (n) WITH n LIMIT 1 DETACH DELETE n",
		} {
			if failure := try(t, db, statement); failure != nil {
				require.NotContains(t, []string{"InternalError", "FileError"}, failure.Class, failure.Message)
			}
		}
		same(t, dump(db), dumpOf(t, d.content))
	})
}
