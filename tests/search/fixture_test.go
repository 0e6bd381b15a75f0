package search

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

const vectorIndex = "CREATE VECTOR INDEX near FOR (d:Doc) ON d.v"

// clusters draws vectors around some centres.
type clusters struct {
	*rand.Rand
	centres [][]float32
}

func newClusters(seed uint64, count, dimensions int) clusters {
	c := clusters{Rand: rand.New(rand.NewPCG(seed, 1))}
	for range count {
		c.centres = append(c.centres, c.around(make([]float32, dimensions), 1))
	}
	return c
}

func (c clusters) around(centre []float32, spread float64) []float32 {
	vector := make([]float32, len(centre))
	for i, x := range centre {
		vector[i] = x + float32(spread*c.NormFloat64())
	}
	return vector
}

func (c clusters) draw() []float32 { return c.around(c.centres[c.IntN(len(c.centres))], 0.6) }

// load makes the Docs from one id up to another.
func (c clusters) load(db *harness.DB, from, to int) {
	for ; from < to; from += 5000 {
		var rows []any
		for id := from; id < min(to, from+5000); id++ {
			rows = append(rows, []any{id, c.draw()})
		}
		db.Query("UNWIND $rows AS row CREATE (:Doc {id: row[0], v: row[1]})", harness.Params{"rows": rows})
	}
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return (1 + ab/math.Sqrt(aa*bb)) / 2
}

// file is a database that can be closed and opened again.
type file struct {
	*harness.DB
	t    *testing.T
	path string
}

func newFile(t *testing.T) *file {
	path := filepath.Join(t.TempDir(), "search.ebb")
	return &file{harness.Open(t, harness.WithPath(path)), t, path}
}

func (f *file) reopen() {
	require.NoError(f.t, f.Conn.Close())
	f.DB = harness.Open(f.t, harness.WithPath(f.path))
}

// bytesOf sums a column of ebb.memory() over the contexts whose name or parent matches a pattern.
func bytesOf(db *harness.DB, column, pattern string) int64 {
	return db.Value("CALL ebb.memory() YIELD name, parent, "+column+" WHERE name =~ $p OR parent =~ $p RETURN sum("+column+")",
		harness.Params{"p": pattern}).(int64)
}

const indexContexts = ".* index .*|entries"
